"""VNN-LIB properties, versions 1 and 2, as statements.

A property describes the bad inputs, so its statement says that there are none: `proved` is unsat, `refuted` is sat.
The translation is trusted, like the parser. Decimals pass through as text, so they stay exact.
"""

import math
import re
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from relucheck.base.errors import InputError
from relucheck.language.smtlib import Abbreviations, Term, terms

if TYPE_CHECKING:
    from relunet import Network

_MOST_DISTINCT = 50

_NUMBER = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(e[+-]?\d+)?", re.ASCII)
_NAME = re.compile(r"([xy])_(0|[1-9]\d{0,8})", re.ASCII)
_NO_HYPOTHESIS = re.compile(r"Y| / (?!-?[0.]*[1-9])")
"""An assertion on the outputs, or one that may divide by 0: a hypothesis drops the inputs at which it is undefined."""
_RELATIONS = {"<=": "<=", ">=": ">=", "<": "<", ">": ">", "=": "==", "==": "==", "!=": "!="}
_IGNORED = ("set-logic", "set-info", "set-option", "check-sat", "get-model", "exit", "vnnlib-version")


class _Tensor(NamedTuple):
    """An input or output that version 2 declares: its declaration, its vector, its first entry there and its shape."""

    title: str
    vector: str
    start: int
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Translation:
    """A property of one network, as a statement."""

    statement: str
    network: "Network"
    tensors: tuple[_Tensor, ...] = ()

    @property
    def given(self) -> dict[str, Any]:
        return {"N": self.network}


def translated(text: str, network: "Network") -> Translation:
    """The property in a text, for this network."""
    reader, assertions, asked = _Reader(), [], False
    short = Abbreviations()
    abbreviates = re.search(r"let|define-", text, re.IGNORECASE)
    for command in terms(text):
        asked = asked or command.head in ("check-sat", "exit")
        if command.head == "assert" and asked:
            raise command.fault("this assertion stands after (check-sat) or (exit), so it is no part of the property")
        if command.head == "assert" and len(command.parts) == 2:
            assertions += reader.conjuncts(short.written_out(command.parts[1]) if abbreviates else command.parts[1])
        elif command.head in ("define-fun", "define-const"):
            short.define(command)
        elif command.head not in _IGNORED:
            reader.declare(command)
    if clash := [name for name in short.defined if name.lower() in reader.names or name in reader.tensors]:
        raise InputError(f"{clash[0]!r:.40} is both declared and defined")
    for vector, kind, size in (("X", "inputs", network.inputs), ("Y", "outputs", network.outputs)):
        if reader.sizes[vector] != size:
            raise InputError(f"the property declares {reader.sizes[vector]} {kind}, and the network has {size}")
    if not assertions:
        raise InputError("the property asserts nothing: the file may be truncated")
    domain = (part for part in assertions if not _NO_HYPOTHESIS.search(part))
    hypotheses = [f"X in R^{network.inputs}", *domain, "Y := N(X)"]
    bad = " and ".join(filter(_NO_HYPOTHESIS.search, assertions))
    return Translation(
        f"{'; '.join(hypotheses)} => {f'not ({bad})' if bad else 'false'}", network, tuple(reader.tensors.values())
    )


def _indexed(term: Term, word: str) -> tuple[str, tuple[int, ...]]:
    """X[0, 1] as a name and numbers."""
    name, bracket, rest = word.partition("[")
    fields = rest.removesuffix("]").split(",") if rest.strip("] ") else []
    if (bracket and not rest.endswith("]")) or not all(re.fullmatch(r"\s*[0-9]{1,9}\s*", field) for field in fields):
        raise term.fault(f"{word!r:.60} is not a name with whole numbers in square brackets")
    return name.strip(), tuple(map(int, fields))


class _Reader:
    def __init__(self) -> None:
        self.sizes = {"X": 0, "Y": 0}
        self.names: dict[str, str] = {}
        self.tensors: dict[str, _Tensor] = {}

    def declare(self, command: Term) -> None:
        words = [part.word for part in command.parts[1:]]
        if command.head == "declare-network" and not (self.names or self.tensors):
            for part in command.parts[2:]:
                self._tensor(part)
        elif command.head in ("declare-const", "declare-fun") and not self.tensors:
            match = _NAME.fullmatch(words[0].lower()) if len(words) == 2 + (command.head == "declare-fun") else None
            if not match or words[-1].lower() != "real" or match[0] in self.names or command.parts[-2].parts:
                raise command.fault("each variable is declared once, as in (declare-const X_0 Real), with X or Y")
            self.names[match[0]] = f"{match[1].upper()}[{match[2]}]"
            self.sizes[match[1].upper()] = max(self.sizes[match[1].upper()], int(match[2]) + 1)
        elif command.head.startswith("declare-"):
            raise command.fault("a property declares either the variables X_i and Y_i, or one network")
        else:
            raise command.fault(
                f"expected (declare-const ...) or (assert CONDITION), got {command.head or command.word!r:.40}"
            )

    def _tensor(self, term: Term) -> None:
        vector = {"declare-input": "X", "declare-output": "Y"}.get(term.head)
        if not vector or len(term.parts) < 3 or term.parts[1].word in self.tensors:
            raise term.fault("a network declares only its inputs and outputs, as in (declare-input X float32 [5])")
        if len(term.parts) > 3:
            raise term.fault(
                f"{term.parts[3].word!r:.40} is not read: a declaration ends with its shape, as in float32 [1, 5]. "
                "Declare the inputs and outputs in the order of the model, without their names there"
            )
        name, (kind, shape) = term.parts[1].word, _indexed(term, term.parts[2].word)
        if not re.fullmatch(r"real|b?float\d*|double", kind.lower()):
            raise term.fault(f"the type {kind!r:.40} is not read: the variables are real numbers")
        self.tensors[name] = _Tensor(f"{name} {kind} [{','.join(map(str, shape))}]", vector, self.sizes[vector], shape)
        self.sizes[vector] += math.prod(shape)

    def conjuncts(self, term: Term) -> list[str]:
        if term.head == "and" and len(term.parts) > 1:
            return [text for part in term.parts[1:] for text in self.conjuncts(part)]
        return [self._condition(term)]

    def _condition(self, term: Term) -> str:
        head, args = term.head, term.parts[1:]
        if term.word.lower() in ("true", "false"):
            return term.word.lower()
        if head in ("and", "or") and args:
            return f"({f' {head} '.join(map(self._condition, args))})"
        if head == "not" and len(args) == 1:
            return f"(not {self._condition(args[0])})"
        if head == "=>" and len(args) == 2:
            return f"(not {self._condition(args[0])} or {self._condition(args[1])})"
        if head == "distinct" and 2 <= len(args) <= _MOST_DISTINCT:
            return f"({' and '.join(f'{a} != {b}' for a, b in combinations(map(self._number, args), 2))})"
        if head in _RELATIONS and (len(args) == 2 or (len(args) > 2 and head != "!=")):
            links = [f"{a} {_RELATIONS[head]} {b}" for a, b in pairwise(map(self._number, args))]
            return links[0] if len(links) == 1 else f"({' and '.join(links)})"
        raise term.fault(
            f"expected a condition such as (<= X_0 1), got {head or term.word!r:.40} with {len(args)} arguments"
        )

    def _number(self, term: Term) -> str:
        head, args = term.head, term.parts[1:]
        if head in ("+", "-", "*", "/") and len(args) > (head in "*/"):
            texts = list(map(self._number, args))
            return f"({head}{texts[0]})" if len(args) == 1 else f"({f' {head} '.join(texts)})"
        if match := _NUMBER.fullmatch(term.word.lower()):
            return f"{match[1].strip('+')}{match[2] or 0}{f'.{match[3]}' if match[3] else ''}{match[4] or ''}"
        if term.word.lower() in self.names:
            return self.names[term.word.lower()]
        name, index = _indexed(term, term.word)
        if not (tensor := self.tensors.get(name)):
            raise term.fault(f"{head or term.word!r:.40} is not a number, a declared variable or one of + - * /")
        if len(index) != len(tensor.shape) or any(i >= n for i, n in zip(index, tensor.shape, strict=True)):
            raise term.fault(f"{term.word!r:.60} is not an entry of {tensor.title!s:.80}")
        return (
            f"{tensor.vector}[{tensor.start + sum(i * math.prod(tensor.shape[k + 1 :]) for k, i in enumerate(index))}]"
        )
