"""Taking a displayed formula from the tokens: where it ends, its rows, and their numbers."""

import re
from collections.abc import Callable
from itertools import accumulate

from relucheck.documents.elements import Comment, Displayed, DisplayRow
from relucheck.documents.tokens import COMMENT, FAULT, PARAGRAPH, Stream, Token, spelled

_ONE_NUMBER = "equation|multline|dmath|displaymath"
_MANY_NUMBERS = "(?:fl)?align|x{0,2}alignat|gather|(?:IEEE)?eqnarray|empheq"
DISPLAY = re.compile(rf"\\begin\{{((?:{_ONE_NUMBER}|{_MANY_NUMBERS})\*?)\}}")
_OUTSIDE = re.compile(r"\\(?:(?:sub)*section|chapter|item|(?:begin|end)\{(?:proof|document|theorem|lemma)\})")
_TAG = re.compile(r"\\(?:tag\*?\s*\{\$?((?:[^{}$]|\{[^{}]*\}){1,20})\$?\}|eqno\s*\{?\((.{1,20}?)\))")


def displayed(opening: Token, stream: Stream, next_number: Callable[[], str]) -> Displayed:
    """The display that the token opens. One that is not closed ends where the text evidently goes on."""
    name = found[1] if (found := DISPLAY.fullmatch(opening.text)) else ""
    if re.search("alignat|IEEE|empheq", name):
        stream.option()
        argument = stream.name()
        name = argument if name == "empheq" else name
    body, fault = _body(opening, stream)
    comments = [Comment(token.text[1:], token) for token in body if token.text.startswith(COMMENT)]
    while stream.peek().startswith(COMMENT) and _next_line(stream) == (body or [opening])[-1].line:
        comments.append(Comment((token := stream.next()).text[1:], token))
    fault = next((token.text[1:] for token in body if token.text.startswith(FAULT)), fault)
    body = [token for token in body[:-1] if not token.text.startswith((COMMENT, FAULT, PARAGRAPH))]
    texts = list(spelled(body))
    tex, starts = "".join(texts), list(accumulate(map(len, texts), initial=0))[:-1]
    rows = _rows(body, starts) if re.match(_MANY_NUMBERS, name) else [DisplayRow(0)]
    for row, end in zip(rows, [*(row.start for row in rows[1:]), len(tex)], strict=True):
        text = tex[row.start : end]
        row.label = label[1].strip() if (label := re.search(r"\\label\s*\{([^{}]*)\}", text)) else ""
        numbered = name and name != "displaymath" and not name.endswith("*")
        if "\\stepcounter{equation}" in text or "\\addtocounter{equation}{1}" in text:
            row.number = next_number()
        elif tag := _TAG.search(text):
            row.number = tag[1] or tag[2]
        elif numbered and not re.search(r"\\(?:nonumber|notag|tag)(?![a-zA-Z])", text):
            row.number = next_number()
    return Displayed(tex, opening, body, starts, rows, comments, fault)


def _next_line(stream: Stream) -> int:
    return next(token.line for token in reversed(stream.stack) if token.text != " ")


def _body(opening: Token, stream: Stream) -> tuple[list[Token], str | None]:
    """The tokens, of which the last is the closing one; and the fault if there is no such token."""
    closing = {"$": "$", "\\[": "\\]"}.get(opening.text) or opening.text.replace("begin", "end", 1)
    body: list[Token] = []
    while stream and not (_OUTSIDE.fullmatch(text := stream.stack[-1].text) or text == opening.text != "$"):
        if DISPLAY.fullmatch(text) and opening.text != "$":
            break
        body.append(token := stream.pop())
        if token.text == closing and (closing != "$" or (stream and stream.stack[-1].text == "$" and stream.pop())):
            return body, None
        if token.text == PARAGRAPH and closing == "$":
            break
    end = next((k for k, token in enumerate(body) if token.text == PARAGRAPH), len(body))
    stream.push(body[end:])
    return [*body[:end], opening], "the display is not closed"


def _rows(body: list[Token], starts: list[int]) -> list[DisplayRow]:
    rows, depth = [DisplayRow(0)], 0
    for token, start in zip(body, starts, strict=True):
        depth += (token.text == "{" or token.text.startswith("\\begin{")) - (
            token.text == "}" or token.text.startswith("\\end{")
        )
        if token.text == "\\\\" and not depth:
            rows.append(DisplayRow(start + 2))
    return rows
