"""Hints: first steps that an author suggests. The kernel checks them like any other, so a wrong one only costs time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from relucheck.base.errors import InputError
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.signs import POSITIVE
from relucheck.kernel.rules.scalar.steps import assumptions
from relucheck.language import Expr, Statement, parse
from relucheck.language.expr import var, variables
from relucheck.language.values import Misuse, condition, scalar
from relucheck.provers.scalar.goals import nonnegative
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.tactics.integers import inductions
from relucheck.provers.scalar.tactics.variables import changed, generalised

Hint = Callable[[Sequent], tuple[Sketch | None, Sequence[int]]]
"""It gives a sketch, and the places of the premises to which the later hints apply."""

FORMS = (
    "'cases CONDITION', 'lemma CONDITION', 'lemma HYPOTHESES => CONCLUSION at x := VALUE; y := VALUE', "
    "'substitute t := TERM', 'substitute t := TERM for x' or 'induction n'"
)


def read(statement: Statement, hints: Sequence[str]) -> list[Hint]:
    found = []
    for text in hints:
        word, rest = [*text.split(None, 1), "", ""][:2]
        reader = _READERS.get(word.lower().rstrip(":"))
        if reader is None or not rest:
            raise InputError(f"the hint {text!r:.80} is not one of {FORMS}")
        try:
            hint, statement = reader(statement, rest.strip())
        except (Misuse, InputError) as error:
            raise InputError(f"in the hint {text!r:.80}: {error}") from None
        found.append(hint)
    return found


def sketched(sequent: Sequent, hints: Sequence[Hint]) -> Sketch | None:
    """The hints one after another. One that does not apply is passed over."""
    if not hints:
        return None
    sketch, onwards = hints[0](sequent)
    for k in onwards if sketch else ():
        assert sketch
        sketch.then(k, partial(sketched, hints=hints[1:]))
    return sketch or sketched(sequent, hints[1:])


def _cases(statement: Statement, text: str) -> tuple[Hint, Statement]:
    formula = plain(condition(statement.read(text)))
    return lambda s: (step(s, "cases", formula), (0, 1)), statement


def _lemma(statement: Statement, text: str) -> tuple[Hint, Statement]:
    if not re.search("=>|⇒|⟹", text):
        formula = condition(statement.read(text))
        return lambda s: (step(s, "have", [formula]), (-1,)), statement
    body, place = [*re.split(r"\s+at\s+", text, maxsplit=1), ""][:2]
    lemma = parse(body)
    pairs = [item.partition(":=") for item in re.split(r"[;,](?=\s*\w+\s*:=)", place) if item]
    texts = {name: name for name in lemma.variables} | {name.strip(): value for name, _, value in pairs}
    if unknown := texts.keys() - lemma.variables.keys():
        raise Misuse(f"the lemma has no variable {min(unknown)!r:.40}")
    values = [scalar(statement.read(value)) for value in texts.values()]
    integers, hypotheses = assumptions(lemma)
    return lambda s: (
        step(s, "instance", integers, hypotheses, lemma.conclusion, list(texts), values),
        (-1,),
    ), statement


def _substitute(statement: Statement, text: str) -> tuple[Hint, Statement]:
    match = re.fullmatch(r"(\w+)\s*:=\s*(.*?)(?:\s+for\s+(\w+))?", text, re.DOTALL)
    if not match or not match[1].isidentifier() or match[1] in statement.scope or match[1] in ("e", "pi"):
        raise Misuse("write 'substitute t := TERM' with a new name t")
    z, term = var(match[1]), scalar(statement.read(match[2]))
    if match[3] and match[3] not in variables(term):
        raise Misuse(f"the term does not depend on {match[3]}")

    def hint(s: Sequent) -> tuple[Sketch | None, Sequence[int]]:
        value = s.context.poly(term)
        for x in [match[3]] if match[3] else reversed(variables(term)):
            if solved := changed(s, value, x, z):
                return generalised(s, var(x), solved[0], z, value), (0,)
        atom = value.atom
        facts = [nonnegative(p, signs == POSITIVE) for p, signs in defining(atom)] if atom else []
        return generalised(s, value.expr, z, z, value, facts), (0,)

    return hint, replace(statement, scope={**statement.scope, z.value: z})


def _induction(statement: Statement, text: str) -> tuple[Hint, Statement]:
    x: Expr = scalar(statement.read(text))
    if x.op != "var" or statement.variables.get(x.value, "int") != "int":
        raise Misuse("induction needs an integer variable")
    return lambda s: (next(inductions(s, x.value), None), (0, 1)), statement


_READERS = {"cases": _cases, "lemma": _lemma, "substitute": _substitute, "induction": _induction}
