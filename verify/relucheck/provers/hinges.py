"""The search for the rule `hinges`: which side to unfold, and which leaf to hold against which."""

from collections.abc import Hashable
from typing import Any

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms
from relucheck.kernel.rules.hinges import Junction, Order, by_bounds
from relucheck.language import Statement
from relucheck.provers.attempts import Found, attempt_choosing
from relucheck.provers.choosing import Chooser, few_leaves

DEPTH = 6


def search(statement: Statement, *, box: bool = False, merge: bool = False) -> Found | None:
    return attempt_choosing(statement, {"rule": "hinges", "box": box, "merge": merge, "choices": _Matcher()})


class _Matcher(Chooser):
    def reason(self, forms: Forms, claim: Order | Junction) -> Any:
        self.forms = forms
        if (reason := self._why(claim)) is None:
            raise Refusal("the two sides have different normal forms")
        return reason

    def _why(self, claim: Order | Junction) -> Any:
        if isinstance(claim, Order):
            return self._below(claim, DEPTH)
        whys = map(self._why, claim.parts)
        return _all(whys) if claim.every else next(([k, why] for k, why in enumerate(whys) if why is not None), None)

    def _below(self, claim: Order, depth: int) -> Any:
        """A reason from the order of maxima and minima and from the atoms' bounds, or None."""
        if by_bounds(self.forms, claim):
            return "bounds"
        if not depth:
            return None
        a, b, strict = claim
        lefts, rights = few_leaves(self.forms, a, "max"), few_leaves(self.forms, b, "min")
        if lefts.forms == [a] and rights.forms == [b]:
            return self._by_one_leaf(claim, depth)

        def row(left: Form, name: Hashable) -> Any:
            pairs = zip(rights.forms, rights.places, strict=True)
            whys = _all(self._pair(Order(left, right, strict), name, other, depth) for right, other in pairs)
            return whys and (whys[0] if rights.forms == [b] else ["right", "min", whys])

        rows = _all(map(row, lefts.forms, lefts.places))
        return rows and (rows[0] if lefts.forms == [a] else ["left", "max", rows])

    def _pair(self, claim: Order, left: Hashable, right: Hashable, depth: int) -> Any:
        """One side may be a leaf of the other. `left` and `right` are their keys."""
        for side, form, kind, name in (("right", claim.right, "max", left), ("left", claim.left, "min", right)):
            if not claim.strict and name in (places := few_leaves(self.forms, form, kind).places):
                return "bounds" if left == right else [side, kind, places[name], "bounds"]
        return self._below(claim, depth - 1)

    def _by_one_leaf(self, claim: Order, depth: int) -> Any:
        a, b, strict = claim
        above, below = few_leaves(self.forms, b, "max").forms, few_leaves(self.forms, a, "min").forms
        options = [(Order(a, leaf, strict), ["right", "max", k]) for k, leaf in enumerate(above) if leaf != b]
        options += [(Order(leaf, b, strict), ["left", "min", k]) for k, leaf in enumerate(below) if leaf != a]
        options.sort(key=lambda option: len(option[0].left.keys() ^ option[0].right.keys()))
        return next(([*step, why] for order, step in options if (why := self._below(order, depth - 1))), None)


def _all(whys: Any) -> list[Any] | None:
    found = []
    for why in whys:
        if why is None:
            return None
        found.append(why)
    return found
