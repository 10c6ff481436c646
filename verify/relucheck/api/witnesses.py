"""Witnesses as text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from relucheck.base.text import printable
from relucheck.kernel.rules.model.witness import LAW, OTHERWISE

MAX_OUTCOMES = 16
"""The others are only in the JSON."""


def witness_lines(witness: Mapping[str, Any]) -> list[str]:
    """The values of the variables on one line, and a line for each outcome if some are random."""
    return [line.replace("`", "") for line in witness_prose(witness)]


def witness_prose(witness: Mapping[str, Any]) -> list[str]:
    """The same lines, with each formula between backticks."""
    rows = witness.get(LAW, [])
    lines = [_values({name: value for name, value in witness.items() if name != LAW})]
    lines += [f"{_values(row['values'])} with probability `{row['probability']}`" for row in rows[:MAX_OUTCOMES]]
    lines += [f"and {len(rows) - MAX_OUTCOMES} more outcomes"] * (len(rows) > MAX_OUTCOMES)
    return [
        re.sub(r"(?<![\w.])\d{16,}(?![\w.])", lambda found: _with_power(found[0]), printable(x)) for x in lines if x
    ]


def witness_text(witness: Mapping[str, Any]) -> str:
    """A witness on one line."""
    return "; ".join(witness_lines(witness))


def _values(values: Mapping[str, Any]) -> str:
    return ", ".join(_value(name, value) for name, value in values.items())


def _value(name: str, value: Any) -> str:
    """A long vector is given by the entries that differ from its commonest one."""
    if isinstance(value, Mapping) and OTHERWISE in value:
        return ", ".join(_cells(name, value, []))
    if isinstance(value, str) and "->" in value:
        parameters, _, formula = value.partition("->")
        return f"`{name}({parameters.strip()}) = {formula.strip()}`"
    if isinstance(value, list) and len(value) > 8:
        entries = list(map(_nested, value))
        usual, count = Counter(entries).most_common(1)[0]
        if 2 * count > len(value):
            odd = [f"`{name}[{i}] = {x}`, " for i, x in enumerate(entries) if x != usual]
            return "".join(odd) + f"`{name}[i] = {usual}` for {'the other' if odd else 'all'} `i`"
    return f"`{name} = {_nested(value)}`"


def _nested(value: Any) -> str:
    return f"({', '.join(map(_nested, value))})" if isinstance(value, list) else str(value)


def _cells(name: str, table: Any, keys: list[str], rest: Any = None) -> Iterator[str]:
    """The entries of a table. `rest` is what the table around it says of the other arguments."""
    if not (isinstance(table, Mapping) and OTHERWISE in table):
        yield f"`{name}({', '.join(keys)}) = {_nested(table)}`"
        return
    for key in (key for key in table if key != OTHERWISE):
        yield from _cells(name, table[key], [*keys, key], table[OTHERWISE])
    if table[OTHERWISE] != rest:
        head = f"{name}({', '.join(keys)}, ...)" if keys else name
        yield f"{_value(head, table[OTHERWISE])} elsewhere"


def _with_power(digits: str) -> str:
    head = digits.rstrip("0")
    zeros = len(digits) - len(head)
    return digits if zeros < 15 else f"10^{zeros}" if head == "1" else f"({head}*10^{zeros})"
