"""The commands that define macros, and how a macro takes its arguments."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from relucheck.documents.tokens import Stream, Token, Unclosed, joined, tokens_of


class Parameter(NamedTuple):
    kind: str
    """As in xparse: m is mandatory, o optional and s a star. u reaches up to the `tokens`, and t only skips them."""
    tokens: Sequence[str] = ()
    """For o, the default."""


@dataclass(frozen=True)
class Macro:
    body: Sequence[str]
    parameters: Sequence[Parameter] = ()
    primitive: bool = False
    """Whether the body is one of TeX's own commands, as it was before any later definition."""

    def expanded(self, call: Token, stream: Stream) -> list[Token]:
        """The tokens of the body stand at the place of the call, and those of the arguments keep their own."""
        arguments = [found for each in self.parameters if (found := _argument(each, call, stream)) is not None]
        result, body = list[Token](), iter(self.body)
        for text in body:
            if text == "#" and (text := next(body, "#")).isdecimal() and 0 < int(text) <= len(arguments):
                result += arguments[int(text) - 1]
                if len(result) > Stream.MAX_ARGUMENT:
                    raise Unclosed
            else:
                result.append(call.at(text))
        return result


def _argument(parameter: Parameter, call: Token, stream: Stream) -> list[Token] | None:
    match parameter.kind:
        case "m":
            return stream.argument()
        case "u":
            return stream.until(*parameter.tokens)
        case "s":
            return [call.at("\\BooleanTrue" if stream.take("*") else "\\BooleanFalse")]
        case "o":
            return [*map(call.at, parameter.tokens)] if (given := stream.option()) is None else given
        case "size":
            _ = stream.take("*") or stream.option()
        case _:
            if not all(map(stream.take, parameter.tokens)):
                raise Unclosed
    return None


Definitions = Iterator[tuple[str, Macro]]


@cache
def texts(tex: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokens_of(tex, "", style=True))


def _body(stream: Stream) -> list[str]:
    return [token.text for token in stream.argument()]


def _counted(stream: Stream) -> list[Parameter]:
    """`[n]` and `[default]`, as after `\\newcommand`."""
    count = joined(stream.option() or ()) or "0"
    if not re.fullmatch("[0-9]", count):
        raise Unclosed
    default = stream.option()
    first = [] if default is None else [Parameter("o", [token.text for token in default])]
    return [*first, *[Parameter("m")] * (int(count) - len(first))]


def _command(stream: Stream) -> Definitions:
    stream.take("*")
    name, parameters = stream.name(), _counted(stream)
    yield name, Macro(_body(stream), parameters)


def _def(stream: Stream) -> Definitions:
    name = stream.next().text
    before, *parts = "\n".join(token.text for token in stream.until("{")).split("#")
    parameters = [Parameter("t", before.split())] * bool(before.split())
    for part in parts:
        ending = [text for text in part.split("\n") if text][1:]
        parameters.append(Parameter("u", ending) if ending else Parameter("m"))
    yield name, Macro([token.text for token in stream.until("}")], parameters)


def _document_command(stream: Stream) -> Definitions:
    name, specification, body = stream.name(), Stream(stream.argument()), _body(stream)
    parameters = []
    while specification.peek():
        match specification.next().text:
            case "m" | "s" as kind:
                parameters.append(Parameter(kind))
            case "o":
                parameters.append(Parameter("o", ["\\NoValue"]))
            case "O":
                parameters.append(Parameter("o", _body(specification)))
            case "+" | "!":
                pass
            case _:
                return
    yield name, Macro(body, parameters)


def _operator(stream: Stream) -> Definitions:
    star = ["*"] * stream.take("*")
    yield stream.name(), Macro(["\\operatorname", *star, "{", *_body(stream), "}"])


def _paired(stream: Stream, *, own_body: bool = False, framed: bool = False) -> Definitions:
    name = stream.name()
    parameters = _counted(stream) if own_body else [Parameter("m")]
    before, left, right, after = (_body(stream) if wanted else [] for wanted in (framed, True, True, framed))
    inside = [text for text in _body(stream) if text != "\\delimsize"] if own_body else ["#", "1"]
    body = [*before, "\\left", *(left or "."), *inside, "\\right", *(right or "."), *after]
    yield name, Macro(body, [Parameter("size"), *parameters])


def _environment(stream: Stream) -> Definitions:
    stream.take("*")
    name, parameters = stream.name(), _counted(stream)
    yield f"\\begin{{{name}}}", Macro(_body(stream), parameters)
    yield f"\\end{{{name}}}", Macro(_body(stream))


def _environ(stream: Stream) -> Definitions:
    """An environment that takes its content as `\\BODY`."""
    name, parameters, body = stream.name(), _counted(stream), _body(stream)
    k = body.index("\\BODY") if "\\BODY" in body else len(body)
    yield f"\\begin{{{name}}}", Macro(body[:k], parameters)
    yield f"\\end{{{name}}}", Macro(body[k + 1 :])


def _switch(stream: Stream) -> Definitions:
    name = stream.next().text
    yield name, Macro(["\\iffalse"], primitive=True)
    for value in ("true", "false"):
        yield f"\\{name[3:]}{value}", Macro(["\\global", "\\let", name, f"\\if{value}"])


DEFINERS: dict[str, Callable[[Stream], Definitions]] = {
    **{f"\\{name}": _def for name in ("def", "gdef", "edef", "xdef")},
    **{f"\\{name}command": _command for name in ("new", "renew", "provide")},
    **{f"\\{name}DocumentCommand": _document_command for name in ("New", "Renew", "Provide", "Declare")},
    **dict.fromkeys(("\\DeclareRobustCommand", "\\newrobustcmd"), _command),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _environment),
    "\\NewEnviron": _environ,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _paired,
    "\\DeclarePairedDelimiterX": lambda stream: _paired(stream, own_body=True),
    "\\DeclarePairedDelimiterXPP": lambda stream: _paired(stream, own_body=True, framed=True),
    "\\newif": _switch,
}


def _table(**bodies: str) -> dict[str, Macro]:
    """The number of arguments is the greatest that the body names. What follows a ~ is dropped."""
    counts = {name: max(map(int, re.findall(r"#(\d)", body)), default=0) for name, body in bodies.items()}
    kept = {name: texts(body.partition("~")[0]) for name, body in bodies.items()}
    return {f"\\{name}": Macro(kept[name], [Parameter("m")] * counts[name]) for name in bodies}


def _fenced(**fences: tuple[str, str]) -> dict[str, Macro]:
    parameters = [Parameter("size"), Parameter("m")]
    return {f"\\{name}": Macro(texts(rf"\left{a} #1\right{b}"), parameters) for name, (a, b) in fences.items()}


def built_in() -> dict[str, Macro]:
    """Commands of LaTeX and of common packages that only decorate, or that choose among their arguments."""
    silent = "xspace protect relax long outer protected makeatletter makeatother allowdisplaybreaks ignorespaces unskip"
    option, mandatory = Parameter("o"), Parameter("m")
    return {
        **_table(**dict.fromkeys(silent.split(), "")),
        **_table(texorpdfstring="#1~#2", mathchoice="#1~#4", index="~#1", hyperlink="#2", AtBeginDocument="#1"),
        **_table(typeout="~#1", message="~#1", mathpalette=r"#1\displaystyle{#2}", ifstrempty=r"\ifblank"),
        "\\color": Macro((), [option, mandatory]),
        "\\textcolor": Macro(texts("{#3}"), [option, mandatory, mandatory]),
        "\\todo": Macro((), [option, mandatory]),
        **{name: Macro((), [option, mandatory]) for name in ("\\caption", "\\marginpar")},
    }


def of_package(name: str) -> dict[str, Macro]:
    """What a package that is not among the document's files is known to define."""
    if name in ("physics", "commath"):
        return _fenced(abs=("|", "|"), norm=(r"\|", r"\|"))
    return {}
