"""Writing a proof by blocks: the range of each neuron, and the model of each block.

The model of a form is a polynomial that equals it, in functions without networks and in errors, of which only the
range is kept. The remainder of a chain of folds is an error, so a model stays small however long the chains are.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from math import prod
from typing import Any

from flint import fmpq

from relucheck.kernel import Proof
from relucheck.kernel.arithmetic.hinge_forms import key
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.rules.blocks.facts import has_network
from relucheck.kernel.rules.blocks.ledger import PLUS, SIZE, Kink
from relucheck.kernel.rules.blocks.polynomials import Polynomial, add, degrees, horner
from relucheck.language import Statement
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.provers.blocks.folds import Folds, Moves, Quadratic, Telescoped

MAX_COEFFICIENTS = 300
LUMPED = 2
"""Products of this many errors become one error."""


def _straddles(values: Interval) -> bool:
    return bool(values.low < ZERO < values.high)


def _times(c: fmpq, identity: int | None) -> Moves:
    return [[str(c), identity]] if c and identity is not None else []


class Models(Folds):
    """A ledger that makes its own choices, and writes them down for the kernel."""

    def __init__(self, statement: Statement) -> None:
        super().__init__(statement)
        self.entries: list[Proof] = []
        self._unwritten: list[Any] = []
        self._known: dict[Hashable, Any] = {}
        self._blocks: dict[int, tuple[Polynomial, int]] = {}
        """For each atom that names a block: its form, and the identity that says so."""
        self._joints: set[int] = set()
        """The atoms of blocks and of products."""

    def _once(self, name: Hashable, find: Callable[[], Any]) -> Any:
        if name not in self._known:
            self._known[name] = find()
        return self._known[name]

    def _let(self, *identity: Any) -> int:
        self.identities.append(self.identity(stated := list(identity)))
        self._unwritten.append(stated)
        return len(self.identities) - 1

    def entry(self, use: Moves, bounds: list[Any]) -> dict[str, Any]:
        if not (self._unwritten or bounds):
            return {"use": use} if use else {}
        fields, self._unwritten = {"let": self._unwritten, "use": use, "bounds": bounds}, []
        return {name: field for name, field in fields.items() if field}

    def lower(self, expr: Any) -> Any:
        form = super().lower(expr)
        if expr.op in ("mul", "pow"):
            self._joints |= {atom for atom in form if self.multiplied(atom) is not None}
        return form

    def relu(self, form: Polynomial, which: int = PLUS) -> Polynomial:
        result = self._hinge(*self.reflected(form), which)
        self.reflecting |= result.keys() if which == SIZE else set()
        return result

    def _hinge(self, form: Polynomial, moves: Moves, which: int) -> Polynomial:
        values, bounds = horner(form, self.ranges), list[Any]()
        if _straddles(values) and not self._is_hopeless(form):
            values, bounds = self.narrowed(form, values)
        self.entries.append(self.entry(moves, bounds))
        return self.hinge(form, values, which)

    def _is_hopeless(self, form: Polynomial) -> bool:
        """Whether the form is a multiple of one atom, plus a constant, or of the argument of a kink."""
        if len(form) - (0 in form) == 1:
            return self._joints.isdisjoint(form)
        return key(add({}, 1 / form[max(form)], form)) in self._sizes

    def activated(self, layer: list[Polynomial]) -> list[Polynomial]:
        """Each neuron that ends a block gets an atom, so that its range is not lost in sums."""
        forms = [self.reflected(form) for form in layer]
        continued = {max(form) for form, _ in forms if len(form) - (0 in form) == 1}
        names = [self._block(form, continued) for form, _ in forms]
        outputs = []
        for (form, moves), name in zip(forms, names, strict=True):
            if name in self._known:
                naming = _times(form[max(form)], self._known[name])
                form, moves = self.moved(form, naming), moves + naming
            outputs.append(self._hinge(form, moves, PLUS))
        if not all(atom in self.ranges for form in outputs if len(form) == 1 for atom in form):
            raise Unbounded("a neuron has no known bounds")
        return outputs

    def _block(self, form: Polynomial, continued: set[int]) -> Hashable:
        """A block ends with the sum over a chain that no neuron continues, or with a sum of blocks that has a sign."""
        if len(form) - (0 in form) < 2:
            return None
        kinks = (atom for atom in sorted(form, reverse=True) if atom in self.kinks)
        last = next((atom for atom in kinks if self.parent(self.kinks[atom]) in form), 0)
        if last in continued or not (last or self._joins(form)):
            return None
        block = add({}, 1 / form[max(form)], {atom: c for atom, c in form.items() if atom})
        name = ("block", key(block))
        if name not in self._known and (last or self._has_hidden_sign(form)):
            bounds = self.narrowed(block, horner(block, self.ranges), fully=True)[1]
            self._known[name] = self._let("name", [[atom, str(c)] for atom, c in block.items()], {"bounds": bounds})
            self._blocks[len(self.atoms) - 1] = block, self._known[name]
            self._joints.add(len(self.atoms) - 1)
        return name

    def _joins(self, form: Polynomial) -> bool:
        sizes = (self.kinks[atom].size for atom in form if atom in self.kinks)
        return not self._joints.isdisjoint(form) and self.reflecting.isdisjoint(sizes)

    def _has_hidden_sign(self, form: Polynomial) -> bool:
        return _straddles(values := horner(form, self.ranges)) and not _straddles(self.narrowed(form, values)[0])

    def narrowed(self, form: Polynomial, values: Interval, fully: bool = False) -> tuple[Interval, list[Any]]:
        """Narrower values, and the bounds that show them. Unless `fully`, it stops when the sign is settled."""

        def find() -> tuple[Interval, list[Any]]:
            (low, high), lower, upper = values, None, None
            for (least, most), stated in self._bounds(form):
                low, lower = (least, stated) if least > low else (low, lower)
                high, upper = (most, stated) if most < high else (high, upper)
                if not (fully or low < ZERO < high):
                    break
            return Interval(low, high), [stated() for stated in dict.fromkeys((lower, upper)) if stated]

        return self._once(("values", key(form), fully), find)  # type: ignore[no-any-return]

    def _bounds(self, form: Polynomial) -> Iterator[tuple[Interval, Callable[[], list[Any]]]]:
        """Bounds, the cheapest first, each with a function that states it."""
        form, first = self.reflected(form, eagerly=True)
        if first:
            yield horner(form, self.ranges), lambda: [first, False]
        _, rest, parts = whole = self.telescoped(form)
        if parts and all(part.kink.size in self.ranges for part in parts):
            values = sum((part.kink.quadratic(*part[1:4]) for part in parts), horner(rest, self.ranges))
            yield values, lambda: [first + self._folded(whole) + [self._as_error(part) for part in parts], False]
        if any(part.square for part in parts) or not self._joints.isdisjoint(form):
            p = self.moved(form, moves := self.modelled(form))
            yield self.bound(p, sharply := self.is_small(p)), lambda: [first + moves, sharply]

    def is_small(self, p: Polynomial, most: int = MAX_COEFFICIENTS) -> bool:
        """Whether it is worth working out the Bernstein coefficients of its terms without errors."""
        main = {m: c for m, c in p.items() if self.errors.isdisjoint(m if type(m) is tuple else (m,))}
        powers = degrees(main) if 1 < len(main) - (0 in main) <= most else {}
        return 1 < prod(n + 1 for n in powers.values()) <= most and powers.keys() <= self.ranges.keys()

    def _folded(self, whole: Telescoped) -> Moves:
        squares = ((c, ("square", atom)) for atom, c in whole.factors.items())
        return [[str(c), self._once(name, partial(self._let, *name, []))] for c, name in squares]

    def _sum(self, moves: Moves) -> int | None:
        return self._let("sum", moves, LUMPED) if moves else None

    def _as_error(self, part: Quadratic) -> list[Any]:
        """The move that makes it an error. Its multiples share that error."""
        scale = part.square or part.size
        stated = ("quadratic", part.kink.size, *(str(c / scale) for c in part[1:4]))
        return [str(scale), self._once(stated, partial(self._let, *stated))]

    def modelled(self, form: Polynomial) -> Moves:
        """The moves that turn a form into its model."""
        return _times(ONE, self._once(("model", key(form)), lambda: self._sum(self._model(form))))

    def _model(self, form: Polynomial) -> Moves:
        _, rest, parts = whole = self.telescoped(form)
        moves = self._folded(whole) + [move for atom, c in rest.items() for move in _times(c, self._of_atom(atom))]
        for part in parts:
            moves += [self._as_error(part)] if part.is_remainder else self._of_part(*part[:4])
        return moves

    def _of_part(self, kink: Kink, square: fmpq, size: fmpq, slope: fmpq) -> Moves:
        inner = self.modelled(kink.argument)
        moves = _times(slope, inner[0][1] if inner else None) + _times(size, self._of_atom(kink.size) if size else None)
        return moves + [[str(square), ["square", kink.size, inner]]] * bool(square)

    def _of_atom(self, atom: int) -> int | None:
        """The identity that turns an atom into its model, unless it is its own."""
        return self._once(("atom", atom), partial(self._identity_of, atom))  # type: ignore[no-any-return]

    def _identity_of(self, atom: int) -> int | None:
        if atom in self._blocks:
            block, naming = self._blocks[atom]
            return self._sum(self.modelled(block) + _times(-ONE, naming))
        if (args := self.multiplied(atom)) is not None:
            each = [first + self.modelled(form) for form, first in map(self.reflected, args)]
            return self._sum([["1", ["product", atom, each]]])
        if atom in self.kinks and (moves := self.modelled(a := self.kinks[atom].argument)):
            return self._let("hinge", atom, moves, self.is_small(self.moved(a, moves)))
        if atom in self.exprs and has_network(self.exprs[atom]):
            raise Unbounded("a function of a network has no model")
        return None
