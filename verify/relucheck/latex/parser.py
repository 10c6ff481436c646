r"""From the parts of a formula to its terms: sums and products. Conditions, factors and binders have their own files.

What a reader could take in two ways is a fault: `a/bc`, `\ln 2x`, `2\frac{1}{2}`, `\sum_{i=1}^n i + 1`.
"""

from collections import deque
from dataclasses import replace
from itertools import islice

from relucheck.latex import binders, conditions, factors, named
from relucheck.latex.dots import is_dots, pattern
from relucheck.latex.parsing import Parser
from relucheck.latex.parts import Part, Row, has, is_name, is_round, spelling, split
from relucheck.latex.reach import addends, is_binder
from relucheck.latex.signs import KEYWORDS, RELATIONS, refusal
from relucheck.latex.terms import Opaque, Term, stand_in
from relucheck.latex.tokens import Fault, ambiguous

NUMBER_ADVICE = "write a decimal point, and nothing between thousands"
_OF_SETS = ("∪", "∩", "∖", "|")
_LOOSE = {*RELATIONS, *_OF_SETS, *KEYWORDS, "=>", "⇔", "∀", "∃", ":", ";", ",", ".."}
"""The operators that bind less tightly than a plus sign."""


class Grammar(Parser):
    def formula(self, row: Row) -> Term:
        return conditions.formula(self, row)

    def condition(self, row: Row) -> Term:
        return conditions.condition(self, row)

    def container(self, row: Row) -> Term:
        return conditions.container(self, row)

    def sealed(self, row: Row, fault: Fault) -> Term:
        """An arbitrary term for a row that has no reading, if the row is one term at all."""
        words = [part for part in row if part.kind == "prose"]
        if not (self.printed or isinstance(fault, Opaque)) or (
            words and row[1:] and not is_binder(row[0]) and _apart(row)
        ):
            raise fault
        if not row or (row[0].kind == "operator" and row[0].text not in "+-…") or has(row[-1:], "+-*/∘⊙∪∩"):
            raise fault
        return stand_in(row, place=self.source)

    def term(self, row: Row) -> Term:
        if not row:
            raise Fault("a term is missing", self.whole[-1].end if self.whole else 0)
        if loose := [part for part in row if has([part], _LOOSE)]:
            if loose[0].text == ",":
                raise ambiguous("this part", NUMBER_ADVICE, row[0].start)
            fault = (Opaque if loose[0].text in ("∪", "∩") else Fault)(refusal(loose[0].written), loose[0].start)
            if all(part.text in _OF_SETS or part.written in (r"\wedge", r"\vee") for part in loose):
                return self._extremum(row) or self.sealed(row, fault)
            raise fault
        try:
            found = addends(row, self.whole)
            if dots := next((term for _, term in found if is_dots(term)), None):
                return self._dotted(row, found[0][0] is None and {s.text for s, _ in found[1:] if s} == {"+"}, dots)
            terms = tuple(self._addend(term) for _, term in found)
            for (sign, _), term in zip(found, terms, strict=True):
                if sign and sign.text == "±" and term.op != "order":
                    raise Fault(refusal(sign.written), sign.start)
        except Fault as fault:
            if has(row, ("±",)):
                raise
            return self.sealed(row, fault)
        if len(found) == 1 and not found[0][0]:
            return terms[0]
        return Term("add", "", terms, tuple(sign.text if sign else "" for sign, _ in found), row)

    def _dotted(self, row: Row, adds: bool, dots: Row) -> Term:
        if not (adds and (found := pattern(split(row, ("+",))[0]))):
            raise Fault(refusal(dots[0].written), dots[0].start)
        return replace(binders.over(self, "sum", found, self.term), parts=row)

    def _addend(self, row: Row) -> Term:
        try:
            if has(row, ("⊙",)) and not any(map(is_binder, row)):
                return Term("hadamard", "", tuple(map(self._product, split(row, ("⊙",))[0])), parts=row)
            return self._product(row)
        except Fault as fault:
            return self.sealed(row, fault)

    def _product(self, row: Row) -> Term:
        """Factors side by side, or with signs between them."""
        pending, terms, signs = deque(row), list[Term](), list[str]()
        last = None
        factors.check_runs(self, row)
        while pending or not terms:
            sign = self._times(pending.popleft() if terms and has([pending[0]], ("*", "/")) else None, terms, pending)
            negated = bool(sign and pending and has([pending[0]], ("-",)) and pending.popleft())
            if not pending:
                raise Fault("a term is missing", row[-1].end if row else 0)
            if last and not sign:
                if signs[-1] == "/":
                    raise ambiguous("this division", r"write \frac, or use brackets", pending[0].start)
                factors.check_neighbours(self, last, pending)
            last = pending[0]
            term = (sign != "/" and self._dotted_factors(pending)) or factors.factor(self, pending, sign == "/")
            factors.check_grouping(self, last, term, bool(terms or pending))
            terms.append(Term("add", "", (term,), ("-",)) if negated else term)
            signs.append(sign)
        return terms[0] if len(terms) == 1 else Term("product", "", tuple(terms), tuple(signs), row)

    def _dotted_factors(self, pending: deque[Part]) -> Term | None:
        r"""`a_1 \cdots a_n`. Capitals may be matrices, and f, g and their like functions."""
        for count in (4, 3):
            row = list(islice(pending, count + 1))
            if not (is_name(row[0]) and row[0].letter.islower() and not named.names_function(self, row[0])):
                return None
            ends = len(row) == count or not is_round(row[-1])
            if row[count - 1 :] and ends and (found := pattern([[part] for part in row[:count]])):
                taken = [pending.popleft() for _ in range(count)]
                return replace(binders.over(self, "prod", found, self.term), parts=taken)
        return None

    def _extremum(self, row: Row) -> Term | None:
        r"""`a \vee b` and `a \wedge b`, between single factors: how tightly these signs bind is not agreed."""
        pieces, signs = split(row, ("and", "or"))
        calls = (len(piece) == 1 or (len(piece) == 2 and is_name(piece[0]) and is_round(piece[1])) for piece in pieces)
        if {sign.written for sign in signs} not in ({r"\vee"}, {r"\wedge"}) or not (self.printed and all(calls)):
            return None
        args = tuple(map(self.term, pieces))
        if any(arg.op == "product" for arg in args):
            return None
        return Term("call", "max" if signs[0].text == "or" else "min", args, parts=row)

    def _times(self, sign: Part | None, before: list[Term], pending: deque[Part]) -> str:
        """The sign before a factor: nothing, a slash, a dot, or x for those that mean more between other things."""
        if not sign or sign.text == "/":
            return "/" * bool(sign)
        if pending and has([pending[0]], ("*",)):
            raise Fault("** is not LaTeX: write a power as x^{2}", sign.start)
        numeral = before[-1].op == "number" or (pending and pending[0].kind == "number")
        if self.printed and sign.written in ("*", r"\ast", "∗") and not numeral:
            raise ambiguous(spelling([sign]), "it may be a convolution", sign.start)
        return "." if sign.written in (r"\cdot", "·", "⋅") else "x"


def _apart(row: Row) -> bool:
    """Whether the words in a row may be a remark, and not the name of a function."""
    named = (k for k, part in enumerate(row) if part.kind == "prose" and " " not in part.text)
    calls = [k for k in named if row[k + 1 :] and row[k + 1].kind == "group"]
    return len(calls) < sum(part.kind == "prose" for part in row)
