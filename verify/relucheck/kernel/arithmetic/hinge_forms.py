"""The hinge normal form: each expression as a linear combination of atoms. Equal forms are equal functions.

An atom is the constant 1, a variable, a hinge relu(a), or a curve: any other operation on forms. A hinge's argument
is scaled so that its newest atom has coefficient 1, by relu(c a) = c relu(a) and relu(-a) = relu(a) - a, and equal
atoms are entered once. So the form of a network does not depend on the order or the scale of its neurons.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from math import prod
from typing import Any, NamedTuple, TypeVar, cast

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr
from relucheck.language.arithmetic import MAX_BITS, ONE, ZERO, bits, multiply
from relucheck.language.operations import OPERATIONS

Form = dict[int, fmpq]
"""The non-zero coefficients, by atom. Atom 0 is the constant 1. A form is never changed once it is made."""

Bounds = tuple[fmpq | None, fmpq | None]
"""A lower and an upper bound, where None is infinite."""

MINUS = fmpq(-1)
MAX_LEAVES = 10**6

Method = TypeVar("Method", bound=Callable[..., Any])


class Atom(NamedTuple):
    op: str
    """`one`, `var`, `relu`, `straight` (see `folded`), an operation of the language, or else `opaque`."""
    args: tuple[Form, ...] = ()
    """Forms in older atoms."""
    expr: Expr | None = None
    curved: bool = False
    """Whether it is, or depends on, anything but variables and hinges."""


class Leaves(NamedTuple):
    forms: list[Form]
    places: dict[Hashable, int]
    """The number of each of the forms, by its `key`."""


def remembered(method: Method) -> Method:
    """A method on a form, whose results are kept in `self.results`. The form is kept too, so its id stays its own."""

    @wraps(method)
    def once(self: Any, form: Form, *args: Hashable) -> Any:
        if (name := (method, id(form), *args)) not in self.results:
            self.results[name] = form, method(self, form, *args)
        return self.results[name][1]

    return cast(Method, once)


def combine(terms: Iterable[tuple[fmpq, Form]], start: Form | None = None) -> Form:
    """The sum of coefficient * form. It is added to `start`, which is used up."""
    total = start or {}
    for factor, form in terms:
        for atom, c in form.items():
            total[atom] = total[atom] + factor * c if atom in total else factor * c
    return total if all(total.values()) else {atom: c for atom, c in total.items() if c}


def minus(a: Form, b: Form) -> Form:
    return combine(((ONE, a), (MINUS, b)))


def key(form: Form) -> Hashable:
    """Equal exactly for equal forms."""
    return frozenset([(atom, c.p, c.q) for atom, c in form.items()])


def constant(form: Form) -> fmpq | None:
    """The value of a form without variables."""
    return form.get(0, ZERO) if len(form) == (0 in form) else None


def _plain_atoms(forms: list[Form]) -> list[int]:
    """For each form its atom, if it is just that atom and no later form is, and else -1. Such terms never add up."""
    places = {next(iter(form)): j for j, form in enumerate(forms) if list(form.values()) == [ONE]}
    atoms = dict(zip(places.values(), places, strict=True))
    return [atoms.get(j, -1) for j in range(len(forms))]


class Forms:
    """The atoms of one statement, and the forms of its expressions. A form equals its expression where that is defined.

    With a `box` of bounds on the variables, a hinge that keeps its sign there is dropped, and forms hold in the box.
    """

    def __init__(self, box: dict[Expr, Bounds] | None = None) -> None:
        self.atoms = [Atom("one")]
        self.box = box
        self.bounds: list[Bounds] = [(ONE, ONE)]
        self.size = 0
        """The number of coefficients in all the atoms."""
        self.results: dict[Hashable, Any] = {}
        self._numbers: dict[Hashable, int] = {}
        self._forms: dict[Expr, Any] = {}
        self._any_curve = False

    def of(self, expr: Expr) -> Form:
        if expr not in self._forms:
            self._forms[expr] = self.lower(expr)
        return self._forms[expr]  # type: ignore[no-any-return]

    def lower(self, expr: Expr) -> Any:
        op = expr.op
        if op == "num":
            return {0: expr.value} if expr.value else {}
        if op in ("var", "index"):
            return {self._enter(expr, "var", (), expr, (self.box or {}).get(expr, (None, None))): ONE}
        if op == "output":
            return self.of(expr.args[0])[expr.value]
        if op not in OPERATIONS and op != "apply":
            return {self._enter(expr, "opaque", (), expr): ONE}
        args = [self.of(arg) for arg in expr.args]
        if op == "apply":
            return self._network(expr.value.network, args)
        if op in ("add", "neg"):
            return combine([(ONE if op == "add" else MINUS, arg) for arg in args])
        if op == "abs":
            return combine(((fmpq(2), self.relu(args[0])), (MINUS, args[0])))
        if op in ("max", "min"):
            return self._tournament(args, ONE if op == "max" else MINUS)
        if op == "div" and (divisor := constant(args[1])):
            return combine([(1 / divisor, args[0])])
        factor = ONE
        if op == "mul":
            factor = multiply(*(c for c in map(constant, args) if c is not None)) or ZERO
            args = [arg for arg in args if constant(arg) is None]
            if len(args) < 2:
                return combine([(factor, args[0] if args else {0: ONE})])
            leads = [arg[max(arg)] for arg in args]
            factor = prod(leads, start=factor)
            args = sorted((combine([(1 / lead, arg)]) for lead, arg in zip(leads, args, strict=True)), key=sorted)
        return combine([(factor, {self._enter((op, *map(key, args)), op, tuple(args), expr): ONE})])

    def _enter(
        self, name: Hashable, op: str, args: tuple[Form, ...], expr: Expr | None, bounds: Bounds = (None, None)
    ) -> int:
        number = self._numbers.setdefault(name, len(self.atoms))
        if number == len(self.atoms):
            curved = op not in ("var", "relu", "straight") or (self._any_curve and any(map(self.is_curved, args)))
            self._any_curve |= curved
            self.atoms.append(Atom(op, args, expr, curved))
            self.bounds.append(bounds)
            self.size += 1 + sum(map(len, args))
        return number

    def is_curved(self, form: Form) -> bool:
        return self._any_curve and any([self.atoms[atom].curved for atom in form])

    def relu(self, form: Form) -> Form:
        newest = max(form, default=0)
        if not newest:
            return form if form and form[0] > ZERO else {}
        low, high = self.enclosure(form) if self.box is not None else (None, None)
        if low is not None and low >= ZERO:
            return form
        if high is not None and high <= ZERO:
            return {}
        lead = form[newest]
        budget.spend(4 + len(form) * (1 + lead.height_bits() / 200))
        if bits(lead) > MAX_BITS // 100:
            raise Refusal("the exact coefficients grow too large")
        scaled = form if lead == ONE else {atom: c / lead for atom, c in form.items()}
        top = high if lead > ZERO else low
        hinge = self._enter(key(scaled), "relu", (scaled,), None, (ZERO, None if top is None else top / lead))
        return {hinge: lead} if lead > ZERO else {**form, hinge: -lead}

    def enclosure(self, form: Form) -> Bounds:
        """Bounds on a form, from the bounds on its atoms."""
        low: Any = ZERO
        high: Any = ZERO
        for atom, c in form.items():
            least, most = self.bounds[atom] if c > ZERO else self.bounds[atom][::-1]
            low = None if low is None or least is None else low + c * least
            high = None if high is None or most is None else high + c * most
            if low is None and high is None:
                break
        return low, high

    def _tournament(self, forms: list[Form], sign: fmpq) -> Form:
        """max(a, b) = b + relu(a - b) and min(a, b) = b - relu(b - a), in rounds, which keeps the forms short."""
        while len(forms) > 1:
            pairs = zip(forms[::2], forms[1::2], strict=False)
            winners = [combine(((ONE, b), (sign, self.relu(combine(((sign, a), (-sign, b))))))) for a, b in pairs]
            forms = winners + forms[2 * len(winners) :]
        return forms[0]

    def _network(self, network: Any, forms: list[Form]) -> list[Form]:
        layers = network.lowered().layers
        for k, layer in enumerate(layers, start=1):
            inputs, forms = forms, []
            atoms, inner = _plain_atoms(inputs), self.box is not None and k > 1
            for row, bias in layer.neurons():
                form = {atoms[j]: weight for j, weight in row}
                terms = [(weight, inputs[j]) for j, weight in row if atoms[j] < 0] if form.pop(-1, None) else []
                budget.spend(2 + len(row) / 8 + (len(terms) * (1 + len(terms[0][1]) / 4) if terms else 0))
                form = combine([*terms, (bias, {0: ONE})] if bias else terms, form)
                if k == len(layers) or (inner and bias >= ZERO and all(w > ZERO for _, w in row)):
                    forms.append(form)  # The last layer has no ReLU, and one on a sum of ReLUs does nothing.
                elif inner and bias <= ZERO and all(w < ZERO for _, w in row):
                    forms.append({})
                else:
                    forms.append(self.relu(form))
        return forms

    def under(self, *forms: Form) -> list[int]:
        """The atoms that the forms depend on, oldest first."""
        found = set[int]().union(*forms)
        pending = list(found)
        while pending:
            new = set[int]().union(*self.atoms[pending.pop()].args) - found
            found |= new
            pending += new
        return sorted(found)

    def folded(self, form: Form) -> Form:
        """The same function, with each sum of straight atoms, here and inside curves, made one `straight` atom."""
        straight = {atom: c for atom, c in form.items() if not self.atoms[atom].curved}
        parts = [(ONE, straight)]
        if any(self.atoms[atom].op == "relu" for atom in straight):
            parts = [(ONE, {self._enter(("straight", key(straight)), "straight", (straight,), None): ONE})]
        for atom in sorted(form.keys() - straight.keys()):
            op, args, expr, _ = self.atoms[atom]
            name = ("folded", atom)
            copy = self._numbers.get(name) or self._enter(name, op, tuple(map(self.folded, args)), expr)
            parts.append((form[atom], {copy: ONE}))
        return combine(parts)

    def branches(self, form: Form, atom: int) -> tuple[Form, Form]:
        """g and g + c a, for form = g + c relu(a). The form is their maximum if c > 0, and their minimum if c < 0."""
        rest = dict(form)
        c = rest.pop(atom)
        return rest, combine(((ONE, rest), (c, self.atoms[atom].args[0])))

    @remembered
    def leaves(self, form: Form, kind: str) -> Leaves:
        """Forms whose "max" or "min" is `form`: the `branches` at the newest atom, for as long as they are such."""
        if kind not in ("max", "min"):
            raise Refusal("a form is unfolded into a max or a min")
        leaves, pending = Leaves([], {}), [(key(form), form)]
        seen = {pending[0][0]}
        while pending:
            name, form = pending.pop()
            newest = max(form, default=0)
            if self.atoms[newest].op != "relu" or (form[newest] > ZERO) != (kind == "max"):
                leaves.places[name] = len(leaves.forms)
                leaves.forms.append(form)
                continue
            budget.spend(5 + 2 * len(form))
            if len(seen) > MAX_LEAVES:
                raise Refusal("a form has too many leaves")
            for branch in self.branches(form, newest):
                if (name := key(branch)) not in seen:
                    seen.add(name)
                    pending.append((name, branch))
        return leaves


def box_of(hypotheses: Iterable[Expr]) -> dict[Expr, Bounds]:
    """The bounds on single variables that hypotheses such as 0 <= x state."""
    box: dict[Expr, Bounds] = {}
    for formula in hypotheses:
        if formula.op not in ("lt", "le", "eq"):
            continue
        for a, b in (formula.args, formula.args[::-1])[: 1 + (formula.op == "eq")]:
            if a.op == "num" and b.op in ("var", "index"):
                low, high = box.get(b, (None, None))
                box[b] = (a.value if low is None else max(low, a.value), high)
            if b.op == "num" and a.op in ("var", "index"):
                low, high = box.get(a, (None, None))
                box[a] = (low, b.value if high is None else min(high, b.value))
    return box
