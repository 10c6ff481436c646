"""Rule `constant`: statements with `A <~ B`, which says that one positive constant C gives A <= C*B everywhere.

The proof has one of three forms.
- `constant` is a positive number C, and `proof` shows the statement with each such link read as A <= C*B.
- `path` is `[NAME, VALUES, LINK]`, in the table `terms`. It gives each variable a value that depends on a whole number
  NAME >= 1, and `proofs` show that the values are of the right kind, and that no constant serves along them.
- `otherwise` shows that the statement fails even if each such link asks only that its sides be defined.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from flint import fmpq

from relucheck.kernel.choices import rational
from relucheck.kernel.rules.points import written
from relucheck.kernel.rules.scalar.terms import Table
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Link, Statement
from relucheck.language.domains import defined, whole
from relucheck.language.expr import TRUE, make, num, opened, substitute, symbol, var, variables, walk

CALLED = ("function", "random")


def _read_as(statement: Statement, reading: Callable[[Expr, Expr], Expr]) -> Statement:
    links = (Link(text, reading(*f.args) if f.op == "dominated" else f) for text, f in statement.links)
    return replace(statement, links=tuple(links))


def with_constant(statement: Statement, c: fmpq) -> Statement:
    return _read_as(statement, lambda a, b: make("le", a, b if c == 1 else num(c) * b))


def sides_defined(statement: Statement) -> Statement:
    return _read_as(statement, lambda a, b: make("and", make("eq", a, a), make("eq", b, b)))


def along(statement: Statement, name: str, values: Mapping[str, Expr], link: int) -> list[Statement]:
    """For each whole C >= 1 the values are defined, the hypotheses hold at them, and A > C*B. Then A > c*B for every c
    from 1/C to C, if also A >= 0 or A > B/C."""
    kinds, c = statement.variables, var(name)
    put = {(symbol if kinds[x] in CALLED else var)(x): value for x, value in values.items()}
    a, b = (substitute(side, put) for side in statement.links[link].formula.args)
    numbers = [whole(y) if kinds[x] == "int" else make("eq", y, y) for x, y in values.items() if kinds[x] not in CALLED]
    fails = [make("lt", c * b, a), make("or", make("le", num(0), a), make("lt", b / c, a))]
    # A function may ignore an argument that is undefined, so the conditions are formed before it is put in.
    needed = [*map(defined, (*statement.hypotheses, statement.links[link].formula)), *statement.hypotheses]
    there = [*(substitute(formula, put) for formula in needed if formula is not TRUE), *fails]
    start = (make("le", num(1), c),)
    left = {name: "int"} | {x: kind for x, kind in kinds.items() if x not in values}
    definitions = tuple(substitute(equation, put) for equation in statement.definitions)
    return [
        Statement({name: "int"}, start, (Link("the values", make("and", *numbers)),)),
        Statement(left, start, tuple(Link("the path", formula) for formula in there), definitions=definitions),
    ]


def check(statement: Statement, proof: Proof, judge: Callable[[Statement, Proof], Judgement]) -> Judgement:
    if "path" in proof:
        return _unbounded(statement, proof, judge)
    if "otherwise" in proof:
        judgement = judge(sides_defined(statement), proof["otherwise"])
        if judgement.verdict is Verdict.PROVED:
            raise Refusal("the proof shows only that the sides are defined")
        return judgement
    c = rational(proof.get("constant"))
    if c <= 0 or (judgement := judge(with_constant(statement, c), proof["proof"])).verdict is not Verdict.PROVED:
        raise Refusal("the statement is not proved for a positive constant")
    return replace(judgement, detail=f"with the constant {c}, {judgement.detail}")


def _unbounded(statement: Statement, proof: Proof, judge: Callable[[Statement, Proof], Judgement]) -> Judgement:
    name, listed, link = Table(proof.get("terms")).arguments(("name", "values", "count"), proof["path"])
    kinds = {x: kind for x, kind in statement.variables.items() if kind != "recursive"}
    if name in statement.variables or len(listed) != len(kinds) or set(variables(*listed)) - {name}:
        raise Refusal("a path gives each variable a value in one new variable")
    if not 0 <= link < len(statement.links) or statement.links[link].formula.op != "dominated":
        raise Refusal("a path refutes a link with <~")
    values = dict(zip(kinds, listed, strict=True))
    parts = list(walk(*statement.hypotheses, *statement.definitions, statement.conclusion))
    if (
        any((y.op == "function") != (kinds[x] in CALLED) for x, y in values.items())
        or any(p.op == "call" and p.value in values and len(p.args) != len(values[p.value].args) - 1 for p in parts)
        or any(part.op == "call" for part in walk(*listed))
    ):
        raise Refusal("a value of the path does not fit its variable")
    needed, proofs = along(statement, name, values, link), proof["proofs"]
    judgements = list(map(judge, needed, proofs))
    if [judgement.verdict for judgement in judgements] != [Verdict.PROVED] * len(needed):
        raise Refusal("the path is not proved to leave every constant behind")
    text, rests_on = statement.links[link].text, judgements[0].rests_on | judgements[1].rests_on
    detail = f"{text} fails: for each whole {name} >= 1, the smaller side exceeds {name} times the other"
    witness = written(replace(statement, variables=kinds), {x: _shown(y) for x, y in values.items()})
    return Judgement(Verdict.REFUTED, detail, rests_on, witness, text)


def _shown(value: Expr, depth: int = 0) -> str:
    if value.op not in ("function", "pack"):
        return str(value)
    places = [f"i{depth + k}" for k in range(1, len(value.args))]
    return f"({', '.join(places)} -> {_shown(opened(value, *map(var, places)), depth + len(places))})"
