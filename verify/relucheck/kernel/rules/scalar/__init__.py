"""Rule `scalar`: a tree of steps, from `steps.STEPS`, that decides a statement without networks.

The proof is `{"rule": "scalar", "terms": TABLE, "steps": [[STEP, ARGUMENT, ...], ...]}`. The steps are listed depth
first: each is applied to the first sequent that is still open, and its premises take that sequent's place.
`"lemmas": [[STATEMENT, PROOF], ...]` lists what the step `use` may cite. A lemma's own proof may cite those before it.
In the place of a proof, `{"rule": "premise"}` says that the statement was given with this one as a premise.

With `"at": [VALUES, LINK, UNDEFINED]` the steps show instead that one link fails, or is undefined, at a point. That
is for witnesses that evaluation cannot confirm: irrational ones, and those at which two irrational sides are equal.
With `"zero": [NAME, TERM, LOW, HIGH]` as well, the variable NAME is a zero of TERM that lies from LOW to HIGH.
"""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from relucheck.kernel.arithmetic.derivatives import regular
from relucheck.kernel.arithmetic.domains import defined, whole
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.points import written
from relucheck.kernel.rules.scalar.context import Context, Deferred, Sequent
from relucheck.kernel.rules.scalar.steps import STEPS, assumptions, conclusion, stated
from relucheck.kernel.rules.scalar.terms import Table
from relucheck.kernel.verdicts import Judgement, Law, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.expr import MEASURES, make, num, substitute, var, variables, walk
from relucheck.language.recursion import EXISTS

Subproof = Callable[[Statement, Proof], frozenset[str]]
MEASURABLE = Law("every function that is integrated, and every event, is measurable")
AGAIN = "again"
"""The step for a sequent whose proof is complete already."""
_NAMES = (*STEPS, AGAIN)
_METHODS = {
    "cases": "case splits",
    "lemma": "lemmas",
    "instance": "lemmas",
    "use": "lemmas",
    "specialise": "instances of the hypotheses",
    "order": "comparison term by term",
    "factor": "independence",
    "fundamental": "antiderivatives",
    "monotone": "derivatives",
    "induction": "induction",
    "telescope": "telescoping sums",
    "z3": "Z3",
    "subdivide": "interval subdivision",
}


def root(statement: Statement) -> Sequent:
    """Where the hypotheses are defined and true, the conclusion is defined and true."""
    return Sequent(Context.of(*assumptions(statement)), plain(conclusion(statement)))


def failure(statement: Statement, values: Sequence[Expr], link: int, undefined: bool) -> Expr:
    """The hypotheses hold at the values, and the link is undefined there, or defined and false."""
    if statement.is_general or statement.operations & {*MEASURES, "call"}:
        raise Refusal("a witness for this statement is a model")
    if len(values) != len(statement.variables) or not 0 <= link < len(statement.links):
        raise Refusal("a witness gives a value to each variable, and names a link")
    formula, (integers, hypotheses) = statement.links[link].formula, assumptions(statement)
    needed = [*map(whole, map(var, integers)), *hypotheses]
    needed += [make("not", defined(formula))] if undefined else [defined(statement.conclusion), make("not", formula)]
    there = substitute(make("and", *needed), dict(zip(map(var, statement.variables), values, strict=True)))
    return plain(make("and", *map(defined, values), there))


def at_zero(formula: Expr, name: str, term: Expr, low: Expr, high: Expr) -> list[Sequent]:
    """The intermediate value theorem: the term is continuous and changes its sign, and the formula holds at a zero."""
    x, nothing = var(name), Context.of([], [])
    if variables(low, high) or variables(term, formula) != [name]:
        raise Refusal("a zero lies between two numbers, and is that of a term in one variable")
    segment = nothing.assuming(make("le", low, x), make("le", x, high))
    product = substitute(term, {x: low}) * substitute(term, {x: high})
    return [
        Sequent(nothing, plain(make("and", defined(low - high), make("le", low, high), make("le", product, num(0))))),
        Sequent(segment, plain(make("and", defined(term), regular(term, x, differentiable=False)))),
        Sequent(segment.assuming(make("eq", term, num(0))), formula),
    ]


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    if "at" in proof:
        return _refutation(statement, proof, Table(proof.get("terms")))
    lemmas, rests_on = set[str](), frozenset[str]()
    for text, own in proof.get("lemmas", ()):
        if own["rule"] != "premise":
            cited = _cited(own, lemmas)
            rests_on |= _lemma(text, json.dumps(own), cited, tuple(statement.premises.items()), subproof)
        elif text not in statement.premises.values():
            raise Refusal("the proof uses a premise that was not given")
        elif any(part.op == "call" and part.value.endswith(EXISTS) for part in walk(*stated(text).hypotheses)):
            # The definitions say where a member exists, and not where it does not.
            raise Refusal("the hypotheses of a premise cannot speak of a recursion of networks")
        lemmas.add(text)
    judgement = _proved(statement, proof, lemmas)
    return replace(judgement, rests_on=rests_on | judgement.rests_on)


@lru_cache(maxsize=2048)
def _lemma(
    text: str, proof: str, cited: frozenset[str], premises: tuple[tuple[str, str], ...], subproof: Subproof
) -> frozenset[str]:
    """Check a lemma's proof from lemmas that are proved, once in a process, and return what it rests on."""
    lemma, own = replace(stated(text), premises=dict(premises)), json.loads(proof)
    alone = own["rule"] != "scalar" or "lemmas" in own or "at" in own
    return subproof(lemma, own) if alone else _proved(lemma, own, cited).rests_on


def _proved(statement: Statement, proof: Proof, lemmas: Collection[str]) -> Judgement:
    integers, hypotheses = assumptions(statement)
    data, cited = json.dumps([proof.get("terms"), proof.get("steps")]), _cited(proof, lemmas)
    used, written_ops = _followed(tuple(integers), tuple(hypotheses), conclusion(statement), data, cited)
    *first, last = dict.fromkeys(["normal forms", *(text for step, text in _METHODS.items() if step in used)])
    detail = f"by {', '.join(first)} and {last}" if first else f"by {last}"
    ops = statement.operations | written_ops
    measures = ops & {"expect", "surely"} or ("call" in ops and ops & {"area", "integral"})
    return Judgement(Verdict.PROVED, detail, frozenset({"arb", *used & {"z3"}, *[MEASURABLE] * bool(measures)}))


def _cited(proof: Proof, lemmas: Collection[str]) -> frozenset[str]:
    steps = proof.get("steps") if proof["rule"] == "scalar" else None
    uses = [step[1:2] for step in steps if isinstance(step, list) and "use" in step[:1]] if type(steps) is list else []
    return frozenset(text for text in lemmas if [text] in uses)


@lru_cache(maxsize=1024)
def _followed(
    integers: tuple[str, ...], hypotheses: tuple[Expr, ...], goal: Expr, proof: str, lemmas: frozenset[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """The steps and the operations of a proof. One that was checked is not checked again when it serves as a lemma."""
    terms, steps = json.loads(proof)
    table = Table(terms)
    used = _follow([Sequent(Deferred.of(integers, hypotheses), plain(goal))], table, steps, lemmas)
    return frozenset(used), frozenset(part.op for part in table.nodes)


def _refutation(statement: Statement, proof: Proof, table: Table) -> Judgement:
    values, link, undefined = table.arguments(("terms", "count", "flag"), proof["at"])
    formula, shown = failure(statement, values, link, undefined), list(map(str, values))
    goals = [Sequent(Context.of([], []), formula)]
    if "zero" in proof:
        name, term, low, high = table.arguments(("name", "term", "term", "term"), proof["zero"])
        goals = at_zero(formula, name, term, low, high)
        shown = [f"a zero of {term} in [{low}, {high}]" if x is var(name) else str(x) for x in values]
        values = [x for x in values if x is not var(name)]
    if variables(*values):
        raise Refusal("a witness gives a number for each variable")
    used, text = _follow(goals, table, proof.get("steps")), statement.links[link].text
    verdict, how = (Verdict.ERROR, "is undefined") if undefined else (Verdict.REFUTED, "fails")
    witness = written(statement, dict(zip(statement.variables, shown, strict=True)))
    return Judgement(verdict, f"{text} {how}", frozenset({"arb", *used & {"z3"}}), witness, text)


def _follow(goals: Sequence[Sequent], table: Table, steps: object, lemmas: Collection[str] = ()) -> set[str]:
    """Check that the steps prove the goals, and return their names."""
    if not isinstance(steps, list):
        raise Refusal("the proof has no steps")
    pending, begun, closed = list(reversed(goals)), list[tuple[int, Sequent]](), set[Sequent]()
    for step in steps:
        if not (pending and isinstance(step, list) and step and step[0] in _NAMES):
            raise Refusal("the proof has an unknown step, or a step too many")
        if step[0] == "use" and step[1] not in lemmas:
            raise Refusal("the proof uses a lemma that it has not proved")
        sequent = pending.pop()
        begun.append((len(pending), sequent))
        if step[0] != AGAIN:
            apply, kinds = STEPS[step[0]]
            pending += reversed(apply(sequent, *table.arguments(kinds, step[1:])))
        elif sequent not in closed:
            raise Refusal("the proof repeats a goal that it has not proved")
        while begun and begun[-1][0] == len(pending):
            closed.add(begun.pop()[1])
    if pending:
        raise Refusal("the proof leaves a goal open")
    return {step[0] for step in steps}
