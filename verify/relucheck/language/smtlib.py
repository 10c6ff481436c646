"""The terms of SMT-LIB, in which VNN-LIB is written: its brackets, and the abbreviations `let` and `define-fun`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from relucheck.base.errors import InputError

MAX_NESTING, MAX_GROWTH = 40, 2**22

_TOKEN = re.compile(r';[^\r\n]*|"[^"]*"|\|[^|]*\||[()]|[^\s();\[]*\s*\[[^\]();]{0,200}\]|[^\s();]+')
_SYMBOL = re.compile(r"[^\d\s()|\"\[\]+.\-*/<>=!][^\s()|\"\[\]]*|\.[a-zA-Z_][^\s()|\"\[\]]*")
_RESERVED = {"and", "or", "not", "true", "false", "distinct", "let"}


class Term(NamedTuple):
    """A word, or a list of terms in brackets."""

    line: int
    word: str = ""
    parts: Any = ()

    @property
    def head(self) -> str:
        return self.parts[0].word.lower() if self.parts else ""

    def fault(self, message: str) -> InputError:
        return InputError(f"line {self.line}: {message}")


def terms(text: str) -> list[Term]:
    stack, line, seen = [Term(1, "", [])], 1, 0
    for match in _TOKEN.finditer(text):
        line, seen = line + text.count("\n", seen, match.start()), match.start()
        if match[0] == "(":
            stack[-1].parts.append(term := Term(line, "", []))
            stack.append(term)
            if len(stack) > MAX_NESTING:
                raise term.fault(f"this is nested more than {MAX_NESTING} levels deep")
        elif match[0] == ")":
            if stack.pop() and not stack:
                raise InputError(f"line {line}: this bracket closes nothing")
        elif match[0][0] != ";":
            stack[-1].parts.append(Term(line, match[0].strip()))
    if len(stack) > 1:
        raise stack[1].fault("this bracket is never closed: the file may be truncated")
    return list(stack[0].parts)


class _Definition(NamedTuple):
    """In the body, the k-th parameter is the word "(k", which no file can hold."""

    arity: int
    body: Term


class Abbreviations:
    """Writes out `let`, and the functions that have been defined. Their names are told apart by case."""

    def __init__(self) -> None:
        self.defined: dict[str, _Definition] = {}
        self._growth = 0

    def define(self, command: Term) -> None:
        parts = [*command.parts[1:]]
        if command.head == "define-const":
            parts.insert(1, Term(command.line))
        if len(parts) != 4 or parts[1].word:
            raise command.fault("expected (define-fun NAME ((PARAMETER Real) ...) Real TERM)")
        name, parameters = _name(parts[0]), _bindings(parts[1])
        if any(sort.word.lower() not in ("real", "bool") for sort in (parts[2], *parameters.values())):
            raise command.fault("the parameters and the value of a function are Real or Bool")
        if name in self.defined:
            raise command.fault(f"{name!r:.40} is defined twice")
        places = {parameter: Term(command.line, f"({k}") for k, parameter in enumerate(parameters)}
        self.defined[name] = _Definition(len(places), self.written_out(parts[3], places))

    def written_out(self, term: Term, bound: Mapping[str, Term] = {}) -> Term:
        if term.head == "let":
            if len(term.parts) != 3 or not term.parts[1].parts:
                raise term.fault("expected (let ((NAME TERM) ...) TERM)")
            values = {name: self.written_out(value, bound) for name, value in _bindings(term.parts[1]).items()}
            self._grow(term, len(bound))
            return self.written_out(term.parts[2], {**bound, **values})
        name = (term.parts[0] if term.parts else term).word.strip("|")
        arguments = [self.written_out(part, bound) for part in term.parts[1:]]
        if found := _Definition(0, bound[name]) if name in bound else self.defined.get(name):
            if len(arguments) != found.arity or (term.parts and not arguments):
                raise term.fault(f"{name!r:.40} takes {found.arity} arguments")
            return self._copied(found.body, {f"({k}": value for k, value in enumerate(arguments)}, term, 0)
        if name.swapcase() in bound:  # The variables are read in either case, so this could mean two things.
            raise term.fault(f"{name!r:.40} differs from the name {name.swapcase()!r:.40} only in case")
        return term._replace(parts=[term.parts[0], *arguments]) if term.parts else term

    def _copied(self, body: Term, arguments: Mapping[str, Term], use: Term, depth: int) -> Term:
        """The body with the arguments put in. Copying measures it, so that the result is within the limits."""
        self._grow(use, 2 + len(body.word))
        if depth > MAX_NESTING:
            raise use.fault(f"written out, this is nested more than {MAX_NESTING} levels deep")
        if body.word in arguments:
            return self._copied(arguments[body.word], {}, use, depth)
        return Term(body.line, body.word, [self._copied(part, arguments, use, depth + 1) for part in body.parts])

    def _grow(self, term: Term, characters: int) -> None:
        self._growth += characters
        if self._growth > MAX_GROWTH:
            raise term.fault(f"written out, the abbreviations take more than {MAX_GROWTH:,} characters")


def _bindings(term: Term) -> dict[str, Term]:
    if any(len(pair.parts) != 2 for pair in term.parts):
        raise term.fault("expected a list of pairs, such as ((a Real) (b Real))")
    pairs = {_name(pair.parts[0]): pair.parts[1] for pair in term.parts}
    if len(pairs) < len(term.parts):
        raise term.fault("a name stands twice in this list")
    return pairs


def _name(term: Term) -> str:
    if not _SYMBOL.fullmatch(name := term.word.strip("|")) or name.lower() in _RESERVED:
        raise term.fault(f"{term.word!r:.40} cannot be the name of an abbreviation")
    return name
