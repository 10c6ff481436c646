"""Rule `hinges`: compare normal forms, unfolded into maxima and minima as the proof says. It works in any dimension."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import Bounds, Form, Forms, box_of, combine, minus
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.choices import Choices, Subproof, picked
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, RELATIONS, ZERO
from relucheck.language.expr import conjuncts


class Order(NamedTuple):
    """The claim that left <= right, or left < right."""

    left: Form
    right: Form
    strict: bool


class Junction(NamedTuple):
    """Every one of the parts holds, or else some part does."""

    every: bool
    parts: list[Any]


class MergedForms(Forms):
    """The proof may unfold each maximum, minimum and output. Those with the same leaves then share one form."""

    def __init__(self, box: dict[Expr, Bounds] | None, choices: Choices | None) -> None:
        super().__init__(box)
        self.choices, self._merged = choices, dict[Hashable, Form]()

    def lower(self, expr: Expr) -> Any:
        form = super().lower(expr)
        if self.choices and expr.op in ("output", "max", "min") and (kind := self.choices.next("merge", self, form)):
            return self._merged.setdefault((kind, frozenset(self.leaves(form, kind).places)), form)
        return form


def sides(forms: Forms, left: Expr, right: Expr) -> tuple[Form, Form]:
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
    a = combine([(-c, forms.of(term)) for term, c in terms.items() if c < ZERO])
    return a, combine([(c, forms.of(term)) for term, c in terms.items() if c > ZERO])


def _claim(forms: Forms, formula: Expr) -> Order | Junction:
    if formula.op == "not" or (formula.op in ("lt", "le") and formula.args[0].op == "abs"):
        formula = plain(formula)
    if (op := formula.op) not in RELATIONS:
        return Junction(op in ("and", "true"), [_claim(forms, arg) for arg in formula.args])
    a, b = sides(forms, *formula.args)
    if op in ("lt", "le"):
        return Order(a, b, op == "lt")
    return Junction(op == "eq", [] if a == b else [Order(a, b, op == "ne"), Order(b, a, op == "ne")])


def by_bounds(forms: Forms, claim: Order) -> bool:
    """Whether the bounds on the atoms show it."""
    budget.spend(5 + len(claim.left) + len(claim.right))
    gap = ZERO if claim.left == claim.right else forms.enclosure(minus(claim.right, claim.left))[0]
    return gap is not None and (gap > ZERO or (gap == ZERO and not claim.strict))


def _follow(forms: Forms, claim: Order | Junction, reason: Any) -> None:
    match claim, reason:
        case Junction(True, parts), list() if len(reason) == len(parts):
            for part, why in zip(parts, reason, strict=True):
                _follow(forms, part, why)
        case Junction(False, parts), [number, why]:
            _follow(forms, picked(parts, number), why)
        case Order(a, b, strict), ["left", "max", whys]:
            _follow(forms, Junction(True, [Order(leaf, b, strict) for leaf in forms.leaves(a, "max").forms]), whys)
        case Order(a, b, strict), ["right", "min", whys]:
            _follow(forms, Junction(True, [Order(a, leaf, strict) for leaf in forms.leaves(b, "min").forms]), whys)
        case Order(a, b, strict), ["left", "min", number, why]:
            _follow(forms, Order(picked(forms.leaves(a, "min").forms, number), b, strict), why)
        case Order(a, b, strict), ["right", "max", number, why]:
            _follow(forms, Order(a, picked(forms.leaves(b, "max").forms, number), strict), why)
        case _ if not (isinstance(claim, Order) and reason == "bounds" and by_bounds(forms, claim)):
            raise Refusal("the normal forms do not show what the proof says")


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """`choices` has a reason for each conjunct. With `box`, the variables' bounds count. `merge` is `MergedForms`."""
    choices = Choices(proof.get("choices", []))
    forms = MergedForms(box_of(statement.hypotheses) if proof.get("box") else None, proof.get("merge") and choices)
    for formula in conjuncts(statement.conclusion, defined(statement.conclusion)):
        if (claim := _claim(forms, formula)) != (True, []):
            _follow(forms, claim, choices.next("reason", forms, claim))
    choices.finish()
    unfolded = any(why != "bounds" for why in choices.taken)
    how = "unfolding into maxima and minima" if unfolded else "the hinge normal form"
    count = sum(atom.op == "relu" for atom in forms.atoms)
    return Judgement(Verdict.PROVED, f"by {how}, with {count:,} hinge{'s' * (count != 1)}")
