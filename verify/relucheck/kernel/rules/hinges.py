"""Rule `hinges`: compare normal forms, unfolded into maxima and minima if they differ. It works in any dimension."""

from collections.abc import Hashable
from typing import Any

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import Bounds, Form, Forms, box_of, combine, key, minus
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.language.expr import FALSE, TRUE

MAX, MIN = 1, -1


class Unfolder(Forms):
    """Forms that can be unfolded. With `merge`, expressions that unfold to the same leaves get the same form."""

    def __init__(self, box: dict[Expr, Bounds] | None = None, merge: bool = False) -> None:
        super().__init__(box)
        self.merge = merge
        self.unfolded = False
        self._leaves: dict[Hashable, dict[Hashable, Form]] = {}
        self._merged: dict[Hashable, Form] = {}

    def lower(self, expr: Expr) -> Any:
        form = super().lower(expr)
        if self.merge and expr.op in ("output", "max", "min"):
            for kind in (MAX, MIN):
                if len(leaves := self.leaves(form, kind)) > 1:
                    return self._merged.setdefault((kind, frozenset(leaves)), form)
        return form

    def leaves(self, form: Form, kind: int) -> dict[Hashable, Form]:
        """Forms whose maximum (or minimum) is `form`, by key. If there would be too many, the form itself."""
        start = key(form)
        if (start, kind) not in self._leaves:
            self._leaves[start, kind] = self._unfold(start, form, kind) or {start: form}
        return self._leaves[start, kind]

    def _unfold(self, start: Hashable, form: Form, kind: int) -> dict[Hashable, Form] | None:
        leaves, seen, pending = {}, {start}, [(start, form)]
        allowance = 20 * self.size + 2000
        while pending:
            name, form = pending.pop()
            newest = max(form, default=0)
            if self.atoms[newest].op != "relu" or (form[newest] > ZERO) != (kind == MAX):
                leaves[name] = form
                continue
            budget.spend(5 + 2 * len(form))
            allowance -= len(form)
            if allowance < 0:
                return None
            for branch in self.branches(form, newest):
                if (name := key(branch)) not in seen:
                    seen.add(name)
                    pending.append((name, branch))
        return leaves

    def below(self, a: Form, b: Form, strictly: bool, depth: int = 6) -> bool:
        """Whether a <= b, or a < b, follows from the order of maxima and minima and from the atoms' bounds."""
        budget.spend(5 + len(a) + len(b))
        gap = self.enclosure(minus(b, a))[0]
        if gap is not None and (gap > ZERO or (gap == ZERO and not strictly)):
            return True
        if not depth:
            return False
        self.unfolded = True
        lefts, rights = self.leaves(a, MAX), self.leaves(b, MIN)
        if list(lefts.values()) != [a] or list(rights.values()) != [b]:
            return all(
                (not strictly and (left in self.leaves_of(right, MAX) or right[0] in self.leaves(lefts[left], MIN)))
                or self.below(lefts[left], right[1], strictly, depth - 1)
                for right in rights.items()
                for left in lefts
            )
        options = [(a, leaf) for leaf in self.leaves(b, MAX).values() if leaf != b]
        options += [(leaf, b) for leaf in self.leaves(a, MIN).values() if leaf != a]
        options.sort(key=lambda pair: len(pair[0].keys() ^ pair[1].keys()))
        return any(self.below(left, right, strictly, depth - 1) for left, right in options)

    def leaves_of(self, named: tuple[Hashable, Form], kind: int) -> dict[Hashable, Form]:
        """`leaves`, for a form whose key is at hand."""
        return self._leaves.get((named[0], kind)) or self.leaves(named[1], kind)

    def sides(self, left: Expr, right: Expr) -> tuple[Form, Form]:
        """Forms a and b with b - a = right - left. Terms that are subtracted change sides, and common ones cancel."""
        terms: dict[Expr, fmpq] = {}
        pending = [(-ONE, left), (ONE, right)]
        while pending:
            budget.spend(1)
            c, term = pending.pop()
            if term.op in ("add", "neg"):
                pending += [(c if term.op == "add" else -c, arg) for arg in term.args]
            else:
                terms[term] = terms.get(term, ZERO) + c
        a = combine([(-c, self.of(term)) for term, c in terms.items() if c < ZERO])
        return a, combine([(c, self.of(term)) for term, c in terms.items() if c > ZERO])

    def shows(self, formula: Expr, truth: bool = True) -> bool:
        """Whether the formula certainly has this truth value wherever it is defined."""
        op, args = formula.op, formula.args
        if formula in (TRUE, FALSE):
            return (formula is TRUE) == truth
        if op == "not":
            return self.shows(args[0], not truth)
        if op in ("and", "or"):
            return (all if (op == "and") == truth else any)(self.shows(arg, truth) for arg in args)
        if op in ("lt", "le"):
            return self._less(*args, strictly=op == "lt") if truth else self._less(*args[::-1], strictly=op == "le")
        a, b = self.sides(*args)
        if (op == "eq") == truth:
            return a == b or (self.below(a, b, False) and self.below(b, a, False))
        return self.below(a, b, True) or self.below(b, a, True)

    def _less(self, left: Expr, right: Expr, *, strictly: bool) -> bool:
        if left.op == "abs":
            return all(self._less(side, right, strictly=strictly) for side in (left.args[0], -left.args[0]))
        return self.below(*self.sides(left, right), strictly)


def check(statement: Statement, proof: Proof) -> Judgement:
    """With `box`, use the variables' bounds from the hypotheses. With `merge`, see `Unfolder`."""
    forms = Unfolder(box_of(statement.hypotheses) if proof.get("box") else None, bool(proof.get("merge")))
    if not (forms.shows(statement.conclusion) and forms.shows(defined(statement.conclusion))):
        raise Refusal("the two sides have different normal forms")
    how = "unfolding into maxima and minima" if forms.unfolded or forms.merge else "the hinge normal form"
    count = sum(atom.op == "relu" for atom in forms.atoms)
    return Judgement(Verdict.PROVED, f"by {how}, with {count:,} hinge{'s' * (count != 1)}")
