"""TeX's tokens, each with the file and the line that it comes from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

PARAGRAPH = "\\par"
COMMENT, FAULT = "%", "\0"
"""What begins the token of a `% relucheck:` comment, and that of a macro which could not be expanded."""

_FOR_US = re.compile(r"[%\s]*relucheck\s*:(.*)", re.IGNORECASE)
_LETTERS = re.compile(r"[a-zA-Z@]*")
_UNREAD = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|tikzpicture|thebibliography"
_VERBATIM = re.compile(
    rf"\\begin\s*\{{((?:{_UNREAD})\*?)\}}(?s:.*?)(?:\\end\s*\{{\1\}}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^\w\s{\[]).*?\2|\\(?:url|href)\{[^{}\n]*\}"
)
_UNREAD_AFTER = {"begin", "verb", "lstinline", "url", "href"}


class Token(NamedTuple):
    text: str
    file: str
    line: int

    def at(self, text: str) -> "Token":
        """Another token at this place."""
        return Token(text, self.file, self.line)


def tokens_of(text: str, file: str, *, style: bool = False) -> list[Token]:
    """Ordinary comments and verbatim text are left out. In a `style` file, @ is a letter."""
    text = re.sub(r"(?m)^[^\S\n]+$", "", text)
    walker = LatexWalker(text, latex_context=LatexContextDb())
    state, found, position, line = walker.make_parsing_state(), list[Token](), 0, 1
    while True:
        try:
            token = walker.get_token(position, environments=False, parsing_state=state)
        except LatexWalkerEndOfStream:
            return found
        if token.pre_space:
            found.append(Token(" ", file, line))
            line += token.pre_space.count("\n")
        position, texts = token.pos + token.len, [token.arg]
        if token.tok == "macro":
            name = token.arg
            if style and (whole := _LETTERS.match(text, token.pos + 1)) and "@" in whole[0]:
                name, position = whole[0], whole.end()
            style = name == "makeatletter" or (style and name != "makeatother")
            texts = ["\\ " if name.isspace() else f"\\{name}"]
            if name in _UNREAD_AFTER and (unread := _VERBATIM.match(text, token.pos)):
                texts, position = [], unread.end()
        elif token.tok == "comment":
            texts = [COMMENT + ours[1].strip()] if (ours := _FOR_US.match(token.arg)) else []
        elif token.arg in ("$$", "\n\n", FAULT):
            texts = {"$$": ["$", "$"], "\n\n": [PARAGRAPH], FAULT: []}[token.arg]
        found += [Token(part, file, line) for part in texts]
        line += text.count("\n", token.pos, position)


def is_word(text: str) -> bool:
    """Whether it is a command that a following letter would lengthen."""
    return text[0] == "\\" and text[-1].isalpha()


def spelled(tokens: Sequence[Token]) -> Iterator[str]:
    """The text of each token, with a space where one is needed."""
    for k, token in enumerate(tokens, 1):
        yield token.text + " " * (is_word(token.text) and k < len(tokens) and tokens[k].text[0].isalnum())


def joined(tokens: Iterable[Token]) -> str:
    return "".join(spelled(list(tokens))).strip()


class Unclosed(Exception):
    """An argument does not end."""


class Stream:
    """Tokens that are read from the front, and that can be put back."""

    MAX_ARGUMENT = 100_000

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.stack = list(reversed(tokens))
        self.scanned = 0
        """How many tokens were looked at in search of the end of an argument."""

    def __bool__(self) -> bool:
        return bool(self.stack)

    def pop(self) -> Token:
        if not self.stack:
            raise Unclosed
        return self.stack.pop()

    def push(self, tokens: Sequence[Token]) -> None:
        self.stack.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not a space."""
        k = len(self.stack) - 1
        while k >= 0 and self.stack[k].text == " ":
            k -= 1
        return self.stack[k].text if k >= 0 else ""

    def next(self) -> Token:
        while (token := self.pop()).text == " ":
            pass
        return token

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(self.next())

    def until(self, *ending: str) -> list[Token]:
        """The tokens before these, outside all braces. If they never come, nothing is taken."""
        depth, stack, size = 0, self.stack, len(ending)
        for k in range(len(stack) - 1, max(len(stack) - self.MAX_ARGUMENT, 0) - 1, -1):
            text = stack[k].text
            self.scanned += 1
            if (
                not depth
                and text == ending[0]
                and [t.text for t in stack[max(k + 1 - size, 0) : k + 1]] == [*ending[::-1]]
            ):
                found = stack[:k:-1]
                del stack[k + 1 - size :]
                return found
            if (depth := depth + (text == "{") - (text == "}")) < 0:
                break
        raise Unclosed

    def argument(self) -> list[Token]:
        """A group without its braces, or one token."""
        while self.peek().startswith(COMMENT):
            self.next()
        if self.peek() == "}":
            raise Unclosed
        return self.until("}") if (token := self.next()).text == "{" else [token]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None

    def name(self) -> str:
        return joined(self.argument())
