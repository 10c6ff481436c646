"""Linear arithmetic in which each monomial is an unknown: finding the rows that clash, and proving the goal by them."""

import re
from collections.abc import Sequence

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import solver
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Monomial
from relucheck.kernel.rules.scalar.signs import AT_LEAST, AT_MOST, NEGATIVE, POSITIVE, ZERO
from relucheck.kernel.rules.scalar.smt import MAX_RLIMIT
from relucheck.language import Expr
from relucheck.language.expr import make, num, substitute, var
from relucheck.provers.general.rows import Literal, Row
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, step
from relucheck.provers.scalar.tactics.facts import REPLAY_MARGIN

RLIMIT = 200_000
_RELATIONS = {POSITIVE: ">", AT_LEAST: ">=", ZERO: "=", NEGATIVE: "<", AT_MOST: "<="}
_ZERO = num(0)


def _number(c: fmpq) -> str:
    size = f"{abs(c.p)}" if c.q == 1 else f"(/ {abs(c.p)} {c.q})"
    return size if c >= 0 else f"(- {size})"


def clashing(context: Context, rows: Sequence[Row], answers: dict[str, list[int] | None]) -> list[Row] | None:
    """A few of the rows that cannot all hold, if there are such. `answers` remembers what Z3 said."""
    names: dict[Monomial, str] = {}

    def written(literal: Literal) -> str:
        terms = (f"(* {_number(c)} {names.setdefault(m, f'x{len(names)}') if m else 1})" for m, c in literal.poly)
        return f"({'>' if literal.strict else '>='} (+ 0 0 {' '.join(terms)}) 0)"

    said = [f"(assert (! (or false {' '.join(map(written, row.literals))}) :named r{k}))" for k, row in enumerate(rows)]
    lines = [f"(set-option :rlimit {RLIMIT})(set-option :produce-unsat-cores true)(set-logic QF_LRA)"]
    for m, x in names.items():
        relation = _RELATIONS.get(context.monomial(m)[1])
        lines.append(f"(declare-const {x} Real)" + f"(assert ({relation} {x} 0))" * bool(relation))
    script = "\n".join([*lines, *said, "(check-sat)(get-unsat-core)"])
    budget.spend(len(script) / 10)
    if script not in answers:
        verdict, _, rest = solver.ask(script, 1.5).partition("\n")
        answers[script] = sorted(map(int, re.findall(r"r(\d+)", rest))) if verdict == "unsat" else None
        budget.spend(4000 + len(script))
    core = answers[script]
    return None if core is None else [rows[k] for k in core]


def origins(rows: Sequence[Row]) -> list[Expr]:
    """The formulas that the rows rest on."""
    return list(dict.fromkeys(part.origin for row in rows for part in row.factors or [row] if part.origin))


def by_z3(sequent: Sequent, formulas: Sequence[Expr], method: str, rlimit: int = RLIMIT) -> Sketch | None:
    """The step `z3`. Its premises are open, unless they are evident."""
    sketch = step(sequent, "z3", formulas, method, rlimit)
    if sketch:
        sketch.args = (formulas, method, min(REPLAY_MARGIN * rlimit, MAX_RLIMIT))
    return settled(sketch)


def settled(sketch: Sketch | None) -> Sketch | None:
    """The sketch, with its evident premises closed."""
    for k, premise in enumerate(sketch.premises if sketch else ()):
        if sketch and isinstance(premise, Sequent) and premise.context.evident(premise.goal):
            sketch.premises[k] = EVIDENT
    return sketch


def _filled(sketch: Sketch | None, formulas: Sequence[Expr]) -> Sketch | None:
    """Its open premises follow from these hypotheses."""
    for k, premise in enumerate(sketch.premises if sketch else ()):
        if sketch and isinstance(premise, Sequent):
            proof = EVIDENT if premise.context.evident(premise.goal) else by_z3(premise, formulas, "linear")
            proof = proof or by_z3(premise, formulas, "real", RLIMIT // 10)
            if not proof or any(proof.leaves()):
                return None
            sketch.premises[k] = proof
    return sketch


def _said(row: Row, terms: Sequence[Expr], equation: bool = False) -> Expr:
    ops = ["eq" if equation else "lt" if strict else "le" for _, strict in row.literals]
    return make("or", *(make(op, _ZERO, term) for op, term in zip(ops, terms, strict=True)))


def _product(context: Context, row: Row) -> tuple[Expr, Sketch | None]:
    """The product as a formula, and its proof: as a statement about variables, if it is not evident."""
    assert row.factors
    first, second = row.factors
    q, own = var("#q"), [var(f"#p{k}") for k in range(len(first.literals))]
    changed = (a.poly is not b.poly for a, b in zip(first.literals, row.literals, strict=True))
    general = _said(row, [p * q if scaled else p for p, scaled in zip(own, changed, strict=True)])
    values = dict(zip([*own, q], [p.expr for p, _ in (*first.literals, *second.literals)], strict=True))
    formula = plain(substitute(general, values))
    if context.evident(formula):
        return formula, EVIDENT
    hypotheses = [_said(first, own, first.equation), *[_said(second, [q])] * (not first.equation)]
    names = [x.value for x in values]
    sketch = step(Sequent(context, formula), "instance", [], hypotheses, general, names, list(values.values()))
    if sketch and isinstance(alone := sketch.premises[0], Sequent) and not alone.context.evident(alone.goal):
        sketch.premises[0] = by_z3(alone, hypotheses, "real") or alone
    return formula, _filled(sketch, origins([row]))


def by_rows(sequent: Sequent, core: Sequence[Row], negation: Expr) -> Sketch | None:
    """A proof from rows that clash. Each rests on hypotheses, or on the `negation` of the goal."""
    multiples = [row for row in core if row.factors or (row.equation and not row.origin)]
    if negation in origins(multiples) and (cases := step(sequent, "cases", sequent.goal)):
        holds, fails = cases.premises
        assert isinstance(holds, Sequent) and isinstance(fails, Sequent)
        proof = EVIDENT if fails.context.evident(fails.goal) else by_rows(fails, core, sequent.goal)
        return proof and Sketch(cases.name, cases.args, [EVIDENT, proof])
    proofs = dict(
        _product(sequent.context, row) if row.factors else (_said(row, [row.literals[0].poly.expr]), EVIDENT)
        for row in multiples
    )
    stated = [formula for formula in origins([row for row in core if not row.factors]) if formula is not negation]
    sketch = by_z3(sequent, [*stated, *proofs], "linear") if all(proofs.values()) else None
    for formula, proof in proofs.items() if sketch else ():
        sketch = sketch and sketch.then(formula, lambda _: proof)  # noqa: B023
    return _filled(sketch, origins(core))
