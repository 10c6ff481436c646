"""The witness of a general statement. It describes each variable as a function, and a number is one of no arguments.

| Description | Meaning |
|---|---|
| `"3/2"` | this term, whatever the arguments are |
| `"s, t -> abs(s - t)"` | this formula; an argument may be a vector |
| `{"1": A, "2": B, "otherwise": C}` | A of the other arguments if the first is 1, B if it is 2, else C of them all |
| `[A, B]` | the same for the first argument 0 and 1, with 0 otherwise: a vector, or the rows of a matrix |

The random variables stand together under `LAW`, with one `{"probability": P, "values": {NAME: A, ...}}` to an outcome.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from flint import fmpq

from relucheck.base.errors import StatementError
from relucheck.kernel.choices import rational
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Statement
from relucheck.language.expr import GENERAL, make, node, num, substitute, var, walk
from relucheck.language.values import Misuse, scalar

LAW, OTHERWISE = "joint law", "otherwise"

Value = Any
"""An `Expr`, or for a vector a tuple of values."""


def described(statement: Statement, witness: Any, free: Sequence[str]) -> tuple[dict[str, Any], list[fmpq], list[Any]]:
    """The description of each variable that is not random, and the probability and the values of each outcome."""
    random = {name for name, kind in statement.variables.items() if kind == "random"}
    if not isinstance(witness, Mapping) or (LAW in witness) != bool(random):
        raise Refusal("a witness gives a value to each variable, and a joint law to those that are random")
    given = {name: name for name in free if name in statement.variables} | dict(witness)
    rows = given.pop(LAW, [{"probability": "1", "values": {}}])
    for name, length in statement.vectors.items():
        if isinstance(entries := given.pop(name, None), list) and len(entries) == length:
            given |= {f"{name}[{i}]": entry for i, entry in enumerate(entries)}
    if given.keys() != {name for name, kind in statement.variables.items() if kind not in ("random", "recursive")}:
        raise Refusal("the witness does not give a value to each variable of the statement, and to nothing else")
    if not (isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows)):
        raise Refusal("a joint law is a list of outcomes")
    if not all(isinstance(row.get("values"), Mapping) and row["values"].keys() == random for row in rows):
        raise Refusal("each outcome gives a value to each random variable")
    chances = [rational(row.get("probability")) for row in rows]
    if sum(chances) != 1 or min(chances) <= 0:
        raise Refusal("the probabilities are not positive with the sum 1")
    return given, chances, [row["values"] for row in rows]


def applied(description: Any, args: Sequence[Value], formula: Callable[[str, Sequence[Value]], Expr]) -> Expr:
    """The value of a description at some arguments. `formula` gives that of a text."""
    if isinstance(description, str):
        return formula(description, args)
    if isinstance(description, list) and args and isinstance(args[0], Expr) and args[0].op == "num":
        listed = args[0].value.q == 1 and 0 <= args[0].value < len(description)
        return applied(description[int(args[0].value.p)], args[1:], formula) if listed else num(0)
    if isinstance(description, list):
        description = {str(k): entry for k, entry in enumerate(description)} | {OTHERWISE: "0"}
    if not (isinstance(description, Mapping) and OTHERWISE in description and args and isinstance(args[0], Expr)):
        raise Refusal("a table needs an argument that is a number, and says what holds otherwise")
    rows = {num(rational(key)): row for key, row in description.items() if key != OTHERWISE}
    if args[0] in rows:
        return applied(rows[args[0]], args[1:], formula)
    rest = applied(description[OTHERWISE], args, formula)
    if args[0].op == "num":
        return rest
    changes = (
        make("ind", make("eq", args[0], k)) * (applied(row, args[1:], formula) - rest) for k, row in rows.items()
    )
    return make("add", rest, *changes)


def read(text: str, args: Sequence[Value], free: Sequence[str]) -> tuple[Expr, dict[Expr, Expr]]:
    """A formula in indices, and the value of each: first the free variables, and then the entries of the arguments."""
    head, arrow, body = text.rpartition("->")
    names = [name.strip() for name in head.split(",")] if arrow else []
    if arrow and not len(set(names)) == len(names) == len(args):
        raise Refusal(f"{text!r:.60} does not have one name for each argument")
    values: dict[Expr, Expr] = {}

    def holes(value: Value) -> Value:
        if isinstance(value, tuple):
            return tuple(map(holes, value))
        values[hole := var(f"#{len(values)}")] = value
        return hole

    scope = {name: holes(value) for name, value in [*((x, var(x)) for x in free), *zip(names, args, strict=False)]}
    try:
        term = scalar(Statement({}, (), (), scope=scope).read(body))
    except (StatementError, Misuse) as error:
        raise Refusal(f"the witness cannot be read: {error}") from None
    if any(part.op in GENERAL or part.op == "call" for part in walk(term)):
        raise Refusal(f"{text!r:.60} is not an elementary formula")
    indices = {hole: node("index", (), -1 - k) for k, hole in enumerate(values)}
    return substitute(term, indices), {indices[hole]: value for hole, value in values.items()}
