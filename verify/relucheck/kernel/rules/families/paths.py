"""Running a recipe on symbolic sizes, once for each way that its comparisons can go."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from relucheck.base import budget
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.verdicts import Refusal
from relucheck.language import families
from relucheck.language.arithmetic import RELATIONS
from relucheck.language.expr import TRUE, Expr, conjuncts, make, node, num, var, walk
from relucheck.language.printing import show
from relunet.recipes import Member
from relunet.shapes import Arithmetic, Shape, Size, Stretch

T = TypeVar("T")

MAX_PATHS = 2000
_RELATIONS = {"==": "eq", "<=": "le", "<": "lt"}


def term(size: Size) -> Expr:
    return size if isinstance(size, Expr) else num(size)


def member_of(of: Expr) -> Member:
    return Member(families.family(of.value), of.args)


def _over(a: Size, b: Size) -> Expr:
    return term(a) if term(b) is num(1) else term(a) / term(b)


class Path(Arithmetic):
    """Answers the first comparisons as it is told, and the later ones with yes."""

    def __init__(self, answers: Sequence[bool]) -> None:
        self.trusting = False
        """While it is set, what a recipe requires is left to a proof for the whole family."""
        self.answers = list(answers)
        self.facts: list[Expr] = []
        """What the answers so far say."""
        self.required: list[tuple[tuple[Expr, ...], Expr]] = []
        """Formulas to prove, each with the facts that were known when it came up."""
        self.unknowns: dict[Expr, Expr] = {}
        """A variable for each size of a member that was not unfolded."""
        self._variables: dict[Expr, Expr] = {}
        self.members: list[Member] = []
        """The members of recursive families that were named."""

    def floor(self, a: Size, b: Size = 1) -> Expr:
        return make("floor", _over(a, b))

    def ceil(self, a: Size, b: Size = 1) -> Expr:
        return make("ceil", _over(a, b))

    def ceil_log2(self, a: Size, b: Size = 1) -> Expr:
        return make("ceil", make("lg", _over(a, b)))

    def power(self, base: Size, exponent: Size) -> Expr:
        return term(base) ** term(exponent)

    def sum(self, body: Callable[[Size], Size], first: Size, last: Size) -> Expr:
        taken = [part.value for part in walk(term(body(num(0))), term(first), term(last)) if part.op == "index"]
        i = node("index", (), max(taken, default=-1) + 1)
        return node("sum", (term(body(i)), node("range", (i, term(first), term(last)))))

    def at_most(self, a: Size, b: Size) -> bool:
        a, b = term(a), term(b)
        if a.op == b.op == "num":
            return bool(a.value <= b.value)
        yes, no = make("le", a, b), make("lt", b, a)
        if yes not in self.facts and no not in self.facts:
            self.need(defined(yes))
            self.answers += [True] * (len(self.answers) == len(self.facts))
            self.facts.append(yes if self.answers[len(self.facts)] else no)
        return yes in self.facts

    def require(self, a: Size, relation: str, b: Size, what: str = "") -> None:
        a, b, op = term(a), term(b), _RELATIONS[relation]
        if not (self.trusting or (a.op == b.op == "num" and RELATIONS[op](a.value, b.value))):
            self.need(make(op, a, b))

    def need(self, formula: Expr) -> None:
        self.required += [(tuple(self.facts), part) for part in conjuncts(formula) if part is not TRUE]

    def unknown(self, size: Expr) -> Expr:
        return self.unknowns.setdefault(size, self.variable(size))

    def variable(self, size: Expr) -> Expr:
        """No statement can declare its name, which has brackets. Different sizes that print alike get primes."""
        if size not in self._variables:
            name = show(size)
            while var(name) in self._variables.values():
                name += "'"
            self._variables[size] = var(name)
        return self._variables[size]

    def recursion(self, member: Member) -> Shape:
        """Its declared inputs and outputs, and unknown hidden layers. `obligations` checks the declaration."""
        assert member.family.ends
        sizes = tuple(map(term, member.sizes))
        self.members.append(member)
        if all(size.op == "num" for size in sizes):
            return super().recursion(member)
        member.require_sizes(self)
        name = next(name for name in families.FAMILIES if families.family(name) is member.family)
        of, (inputs, outputs) = node("family", sizes, name), member.family.ends(*sizes)
        hidden = self.unknown(node("hidden", (of,)))

        def width(i: Size) -> Expr:
            return self.unknown(node("width", (of, term(i))))

        def within() -> Any:
            return self.unknown(node("params", (of,))) - width(1) * (inputs + 1) - outputs * (width(hidden) + 1)

        return Shape(inputs, [Stretch(1, hidden, width, within)], outputs)


def paths(follow: Callable[[Path], T]) -> Iterator[tuple[Path, T]]:
    """Each path with its result. At any point, the facts of exactly one path hold, if what is required does."""
    answers: list[bool] = []
    for _ in range(MAX_PATHS):
        budget.spend(500)
        path = Path(answers)
        yield path, follow(path)
        answers = path.answers[:]
        while answers and not answers[-1]:
            answers.pop()
        if not answers:
            return
        answers[-1] = False
    raise Refusal(f"the statement splits into more than {MAX_PATHS:,} cases")
