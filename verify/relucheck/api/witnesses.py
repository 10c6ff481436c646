"""Witnesses as text."""

import re
from collections.abc import Mapping
from typing import Any


def witness_text(witness: Mapping[str, Any]) -> str:
    """A witness on one line. A long vector is given by the entries that differ from its commonest one."""

    def text(name: str, value: Any) -> str:
        if isinstance(value, list) and len(value) > 8:
            usual = max(dict.fromkeys(value), key=value.count)
            if 2 * value.count(usual) > len(value):
                odd = [f"{name}[{i}] = {x}, " for i, x in enumerate(value) if x != usual]
                return "".join(odd) + f"{name}[i] = {usual} for {'the other' if odd else 'all'} i"
        return f"{name} = ({', '.join(map(str, value))})" if isinstance(value, list) else f"{name} = {value}"

    line = ", ".join(text(name, value) for name, value in witness.items())
    return re.sub(r"(?<![\w.])\d{16,}(?![\w.])", lambda found: _with_power(found[0]), line)


def _with_power(digits: str) -> str:
    head = digits.rstrip("0")
    zeros = len(digits) - len(head)
    return digits if zeros < 15 else f"10^{zeros}" if head == "1" else f"({head}*10^{zeros})"
