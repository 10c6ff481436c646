"""Hints: first steps that an author suggests. The kernel checks them like any other, so a wrong one only costs time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from relucheck.base.errors import InputError
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.signs import POSITIVE
from relucheck.kernel.rules.scalar.steps import assumptions, conclusion
from relucheck.language import Expr, Statement, parse
from relucheck.language.domains import defined, total
from relucheck.language.expr import make, var, variables
from relucheck.language.values import Misuse, condition, scalar
from relucheck.provers.scalar.goals import nonnegative
from relucheck.provers.scalar.placing import CALLED, names_of, placed
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.tactics.integers import inductions
from relucheck.provers.scalar.tactics.variables import changed, generalised

Hint = Callable[[Sequent], tuple[Sketch | None, Sequence[int | Sequent]]]
"""It gives a sketch, and the places of the premises, or the open goals, to which the later hints apply."""
Reader = Callable[[Statement, str], tuple[Hint, Statement]]
"""It also gives the statement in whose names the later hints are read."""

FORMS = (
    "'cases CONDITION', 'lemma CONDITION', 'lemma HYPOTHESES => CONCLUSION at x := VALUE; y := VALUE', "
    "'substitute t := TERM', 'substitute t := TERM for x', 'induction n', 'invariant CONDITION' or "
    "'use NAME at x := TERM'"
)


def read(statement: Statement, hints: Sequence[str], **more: Reader) -> list[Hint]:
    """`more` has the readers of further forms, by their first words."""
    found = []
    for text in hints:
        word, rest = [*text.split(None, 1), "", ""][:2]
        reader = (_READERS | more).get(word.lower().rstrip(":"))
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
    if not sketch:
        return sketched(sequent, hints[1:])
    goals = [sketch.premises[k] if isinstance(k, int) else k for k in onwards if sketch.premises]
    return _continued(sketch, goals, hints[1:])


def _continued(sketch: Sketch, goals: Sequence[Sketch | Sequent], hints: Sequence[Hint]) -> Sketch:
    for k, premise in enumerate(sketch.premises):
        if isinstance(premise, Sketch):
            _continued(premise, goals, hints)
        elif premise in goals:
            sketch.premises[k] = sketched(premise, hints) or premise
    return sketch


def _cases(statement: Statement, text: str) -> tuple[Hint, Statement]:
    formula = plain(total(condition(statement.read(text))))
    return lambda s: (step(s, "cases", formula), (0, 1)), statement


def _lemma(statement: Statement, text: str) -> tuple[Hint, Statement]:
    if not re.search("=>|⇒|⟹", text):
        formula = condition(statement.read(text))
        if statement.is_general:
            whole = total(make("and", defined(formula), formula))
            return lambda s: (step(s, "know", [whole]), (-1,)), statement
        return lambda s: (step(s, "have", [total(formula)]), (-1,)), statement
    body, place = at_and_after(text)
    lemma = parse(body)
    if "dominated" in lemma.operations:
        raise Misuse("a lemma cannot have <~")
    values = placed(lemma, statement, place)
    same = [name for name in names_of(lemma) if name not in values and f"{name}[0]" not in values]
    same = [name for name in same if lemma.variables.get(name) not in CALLED]
    values = placed(lemma, statement, "; ".join(f"{name} := {name}" for name in same)) | values
    args = *assumptions(lemma), conclusion(lemma) if lemma.is_general else total(lemma.conclusion)
    return lambda s: (step(s, "instance", *args, list(values), list(values.values())), (-1,)), statement


def at_and_after(text: str) -> tuple[str, str]:
    body, place = [*re.split(r"\s+at\s+", text, maxsplit=1), ""][:2]
    return body, place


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


def _use(statement: Statement, text: str) -> tuple[Hint, Statement]:
    raise Misuse(
        "a lemma cannot be named for this kind of statement: write it out, as 'lemma HYPOTHESES => CONCLUSION'"
    )


_READERS: dict[str, Reader] = {
    "use": _use,
    "cases": _cases,
    "lemma": _lemma,
    "invariant": _lemma,
    "substitute": _substitute,
    "induction": _induction,
}
