"""Expanding the author's macros, and reading in the files that the document names. TeX itself is never run."""

import operator
import posixpath
import re
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy

from relucheck.base.errors import InputError
from relucheck.documents.counters import usual_theorem
from relucheck.documents.definitions import DEFINERS, Macro, built_in, of_package, texts
from relucheck.documents.files import STYLES, Files
from relucheck.documents.tokens import COMMENT, FAULT, Stream, Token, Unclosed, joined, tokens_of

MAX_PER_LINE = 200_000
"""The tokens that the macros on one line of the source may produce or scan."""
MAX_TOKENS = 6_000_000
MAX_INPUTS = 2_000
MAX_GROUPS = 255

_OURS = re.compile(
    r"\\(begin|end|(sub)*section|chapter|(sub)?paragraph|appendix|label|(eq|c|C|auto)?ref|item|par|input|include"
    r"|footnote|title|maketitle|newtheorem|cite[a-z]*|left|right|tag|nonumber|notag|qed|caption|[][()\\]"
    r"|(begin|end)\{(document|abstract|proof|itemize|enumerate|(equation|align|gather|multline|eqnarray|split)\*?)\})"
)
"""Style files define these anew, in TeX's own terms. They keep their meaning."""
_STANDARD = re.compile(
    "ams(math|symb|fonts|thm|opn|text|bsy)|bm|bbm|dsfont|mathtools|nicefrac|physics|commath|hyperref|cleveref|x?color"
)
"""Authors send copies of these packages along. Their commands keep their meaning too."""
_UNDECIDED = re.compile(r"\\if(@.*|cat|dim|odd|[hv]mode|inner|void|[hv]box|eof|case|csname|pdf|xetex|luatex)?")
_DOCUMENT = re.compile(r"(?s)\A.*?\\begin\s*\{document\}|\\end\s*\{document\}.*")
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_LETTERS = re.compile(r"([a-zA-Z]),(?:[a-zA-Z],)?\.\.\.,([a-zA-Z])")
_END_OF_FILE = "\\end of file"
_FORMULA = re.compile(r"\\(begin|end)\{(equation|(x|fl)?align(at)?|gather|multline|eqnarray|(display|d)?math)\*?\}")


class Expander:
    """Iterating gives the tokens that TeX would typeset. `\\begin{name}` and `\\end{name}` are one token each."""

    def __init__(self, files: Files, tokens: list[Token]) -> None:
        self.files, self.stream = files, Stream(tokens)
        self.macros: ChainMap[str, Macro] = ChainMap(built_in())
        self.problems: list[tuple[Token, str]] = []
        self.open_files, self.packages, self.inputs = [files.main], set[str](), 0
        self.spent: Counter[tuple[str, int]] = Counter()
        self.total, self.in_formula, self.in_dollars, self.globally = 0, False, False, False
        self.commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(("\\input", "\\include", "\\subfile", "\\import", "\\subimport"), self._input),
            **dict.fromkeys(("\\usepackage", "\\RequirePackage", "\\documentclass", "\\LoadClass"), self._package),
            **dict.fromkeys(("\\begin", "\\end"), self._environment),
            **dict.fromkeys(("\\iftrue", "\\iffalse", "\\ifnum", "\\ifx", "\\ifdefined", "\\ifmmode"), self._if),
            **{
                f"\\If{test}{ways}": self._choose
                for test in ("Boolean", "NoValue", "Value")
                for ways in ("T", "F", "TF")
            },
            **dict.fromkeys(
                ("\\@ifstar", "\\@ifnextchar", "\\ifblank", "\\@ifundefined", "\\ifthenelse"), self._choose
            ),
            "\\foreach": self._foreach,
            "\\forcsvlist": self._forcsvlist,
            "\\let": self._let,
            "\\global": lambda _: setattr(self, "globally", True),
            "\\else": lambda _: self._skip("\\fi"),
            "\\fi": lambda _: None,
            "\\csname": self._csname,
            "\\expandafter": self._expandafter,
            "\\ensuremath": self._ensuremath,
            "\\endinput": self._endinput,
            _END_OF_FILE: lambda _: self.open_files.pop(),
        }

    def __iter__(self) -> Iterator[Token]:
        stack, last = self.stream.stack, ""
        while stack:
            token = stack.pop()
            if token.text[0] == "\\" and self._acted(token):
                continue
            if len(token.text) > 1 or token.text in "${}":
                token = self._noted(token, last)
            last = token.text
            yield token

    def _noted(self, token: Token, last: str) -> Token:
        """Follow the groups, which bound definitions, and whether this is inside a formula."""
        text = token.text
        if text in ("{", "\\begingroup") or text.startswith("\\begin{"):
            self.macros.maps[:0] = [{}] * (len(self.macros.maps) < MAX_GROUPS)
        elif (text in ("}", "\\endgroup") or text.startswith("\\end{")) and len(self.macros.maps) > 1:
            del self.macros.maps[0]
        if text.startswith(COMMENT) and "\\" in text:
            return token.at(COMMENT + self._expanded_comment(token))
        if text == "$" and last != "$":
            self.in_dollars = not self.in_dollars
        elif text in ("\\[", "\\(", "\\]", "\\)") or _FORMULA.fullmatch(text):
            self.in_formula = text in ("\\[", "\\(") or text.startswith("\\begin")
        elif text == "\\par":
            self.in_dollars = False
        return token.at(text.removesuffix("\1")) if text.endswith("\1") else token

    def _expanded_comment(self, comment: Token) -> str:
        """It is expanded by itself, so that a stray brace or definition in it cannot reach the document."""
        inner = copy(self)
        tokens = [comment.at(token.text) for token in tokens_of(comment.text[1:], comment.file)]
        inner.stream, inner.macros, inner.in_formula = Stream(tokens), self.macros.new_child(), True
        inner.commands = {"\\ensuremath": inner._ensuremath}
        expanded = joined(token for token in inner if not token.text.startswith(FAULT))
        self.total = inner.total
        return expanded

    def _acted(self, token: Token) -> bool:
        """Expand or obey a command, if it is one that has a meaning here."""
        text, stream = token.text, self.stream
        macro = next((scope[text] for scope in self.macros.maps if text in scope), None)
        if macro and macro.primitive:
            token, macro = token.at(macro.body[0]), None
        command = self.commands.get(token.text) or (self._if if _UNDECIDED.fullmatch(token.text) else None)
        if not macro and not command:
            if token.text != text:
                stream.push([token.at(token.text + "\1" * (token.text[0] == "\\"))])  # The mark stops its expansion.
            return token.text != text
        place, before = (token.file, token.line), stream.scanned
        if self.spent[place] > MAX_PER_LINE and text != _END_OF_FILE:
            stream.push([token.at(f"{FAULT}the expansion of {text} does not end, or is too long")])
            return True
        produced = []
        try:
            if macro:
                stream.push(produced := macro.expanded(token, stream))
            elif command:
                command(token)
        except (Unclosed, RecursionError):
            stream.push([token.at(f"{FAULT}the arguments of {text} are not complete")])
        self.spent[place] += (cost := 10 + len(produced) + stream.scanned - before)
        self._charge(cost)
        return True

    def _charge(self, cost: int) -> None:
        self.total += cost
        if self.total > MAX_TOKENS:
            raise InputError(f"{self.files.main} is too long: with its macros it has more than {MAX_TOKENS:,} tokens")

    def _set(self, name: str, macro: Macro, *, globally: bool = False) -> None:
        environment = re.fullmatch(r"\\(?:begin|end)\{(.*)\}", name)
        if environment and usual_theorem(environment[1]):
            return  # It is a theorem however the author has it typeset.
        if not _OURS.fullmatch(name) and name not in self.commands and name.startswith("\\"):
            for scope in self.macros.maps if globally or self.globally else self.macros.maps[:1]:
                scope[name] = macro
        self.globally = False

    def _define(self, token: Token) -> None:
        for name, macro in DEFINERS[token.text](self.stream):
            if token.text in ("\\edef", "\\xdef"):
                body = [part for text in macro.body for part in self._plain(text) if part != "\\noexpand"]
                macro = Macro(body, macro.parameters)
            if name not in self.macros or not token.text.lower().startswith("\\provide"):
                self._set(name, macro, globally=token.text in ("\\gdef", "\\xdef"))

    def _plain(self, text: str) -> list[str]:
        """The body of a macro without arguments."""
        return list(macro.body) if (macro := self.macros.get(text)) and not macro.parameters else [text]

    def _let(self, _: Token) -> None:
        name = self.stream.next().text
        self.stream.take("=")
        other = self.stream.next().text
        if other in ("\\relax", "\\undefined", "\\@undefined"):  # It is about to be defined anew.
            self.macros.maps[0].pop(name, None)
        else:
            self._set(name, self.macros.get(other) or Macro([other], primitive=True))

    def _foreach(self, token: Token) -> None:
        r"""Only the loop over letters, `\foreach \x in {A,...,Z}`, with which authors define `\cA` to `\cZ`."""
        name, _, _ = (self.stream.next().text for _ in "xin")
        if self.stream.peek() == "{" and (found := _LETTERS.fullmatch(self.stream.name().replace(" ", ""))):
            body, first, last = self.stream.argument(), *map(ord, found.groups())
            self._charge(len(body) * max(last - first, 0))
            self.stream.push([token.at(chr(k)) if t.text == name else t for k in range(first, last + 1) for t in body])

    def _forcsvlist(self, token: Token) -> None:
        handler, items = self.stream.argument(), self.stream.name().split(",")
        self._charge(len(items) * len(handler))
        calls = ([*handler, *map(token.at, texts(f"{{{item.strip()}}}"))] for item in items)
        self.stream.push([part for call in calls for part in call])

    def _environment(self, token: Token) -> None:
        name = f"{token.text}{{{self._text(self.stream.argument())}}}"
        self.stream.push([token.at(name)])

    def _text(self, tokens: list[Token]) -> str:
        """A name, which may be made of macros without arguments."""
        parts = [token.text for token in tokens]
        for _ in range(4):
            parts = [part for text in parts for part in self._plain(text)][:500]
        return "".join(parts).strip()

    def _csname(self, token: Token) -> None:
        name = self._text(self.stream.until("\\endcsname")) or "relax"
        self.stream.push([token.at(f"\\{name}")])

    def _expandafter(self, _: Token) -> None:
        first, second = self.stream.next(), self.stream.next()
        if second.text in DEFINERS or not self._acted(second):
            self.stream.push([second])
        self.stream.push([first])

    def _ensuremath(self, token: Token) -> None:
        dollar = [] if self.in_formula or self.in_dollars else [token.at("$")]
        self.stream.push([*dollar, *self.stream.argument(), *dollar])

    def _if(self, token: Token) -> None:
        """A condition that only TeX could decide counts as false."""
        stream, holds = self.stream, token.text == "\\iftrue"
        if token.text == "\\ifnum":
            left, sign, right = self._number(), stream.next().text, self._number()
            holds = left is not None and right is not None and sign in _COMPARISONS and _COMPARISONS[sign](left, right)
        elif token.text == "\\ifx":
            a, b = (self._meaning(stream.next().text) for _ in "ab")
            holds = a == b
        elif token.text == "\\ifdefined":
            holds = stream.next().text in self.macros
        elif token.text == "\\ifmmode":
            holds = self.in_formula or self.in_dollars
        elif token.text == "\\if":
            a, b = (self._text([stream.next()])[:1] for _ in "ab")
            holds = a == b
        if not holds:
            self._skip("\\else", "\\fi")

    def _meaning(self, text: str) -> object:
        return self.macros.get(text) or ("undefined" if text[0] == "\\" else text)

    def _number(self) -> int | None:
        digits = self._text([self.stream.next()])
        while digits[-1:] in "-0123456789" and self.stream and self.stream.stack[-1].text.isdecimal():
            digits += self.stream.pop().text
        return int(digits) if re.fullmatch(r"-?[0-9]{1,9}", digits) else None

    def _skip(self, *endings: str) -> None:
        depth, stream = 0, self.stream
        while stream and stream.stack[-1].text != _END_OF_FILE:
            text = stream.pop().text
            if (macro := self.macros.get(text)) and macro.primitive:
                text = macro.body[0]
            if not depth and text in endings:
                return
            if text == "\\newif":
                stream.next()
            depth += (self.commands.get(text) == self._if or bool(_UNDECIDED.fullmatch(text))) - (text == "\\fi")

    def _choose(self, token: Token) -> None:
        """The conditionals that take their branches as arguments."""
        stream, name = self.stream, token.text
        test = "*" if name == "\\@ifstar" else stream.name()
        ways = "TF" if not name.startswith("\\If") or name.endswith("TF") else name[-1]
        branches = {way: stream.argument() for way in ways}
        if name in ("\\@ifstar", "\\@ifnextchar"):
            holds = stream.take("*") if name == "\\@ifstar" else stream.peek() == test
        elif name == "\\@ifundefined":
            holds = f"\\{test}" not in self.macros
        elif name == "\\ifthenelse":
            holds = bool(re.fullmatch(r"\\isempty\{\}|\\equal\{(.*)\}\{\1\}", test))
        elif "Value" in name:
            holds = (test == "\\NoValue") == ("NoValue" in name)
        else:
            holds = test == ("" if name == "\\ifblank" else "\\BooleanTrue")
        stream.push(branches.get("T" if holds else "F", []))

    def _input(self, token: Token) -> None:
        stream = self.stream
        folder = self._text(stream.argument()) if token.text.endswith("import") else ""
        if stream.peek() == "{":
            name = self._text(stream.argument())
        else:
            parts = [stream.next()]
            while stream and re.fullmatch(r"[\w./-]", stream.stack[-1].text):
                parts.append(stream.pop())
            name = joined(parts)
        name = posixpath.join(folder, name.strip('"'))
        beside = posixpath.relpath(f"/{posixpath.dirname(token.file)}", f"/{posixpath.dirname(self.files.main)}")
        names = [posixpath.join(start, name) + ending for start in ("", beside) for ending in (".tex", "")]
        if found := next(filter(None, map(self.files.find, names)), None):
            self._read(found, token)
        elif not token.file.endswith(STYLES):
            self.problems.append((token, f"{name:.80} was not read: it is not a file in the document's folder"))

    def _package(self, token: Token) -> None:
        self.stream.option()
        ending = ".cls" if token.text.lower().endswith("class") else ".sty"
        for name in reversed(self._text(self.stream.argument()).replace(" ", "").split(",")):
            if name + ending not in self.packages:
                self.packages.add(name + ending)
                if not _STANDARD.fullmatch(name) and (found := self.files.find(name + ending)):
                    self._read(found, token)
                else:
                    self.macros.maps[-1].update(of_package(name))

    def _read(self, name: str, token: Token) -> None:
        self.inputs += 1
        if name in self.open_files or self.inputs > MAX_INPUTS:
            why = "it includes itself" if name in self.open_files else f"more than {MAX_INPUTS:,} files are included"
            self.problems.append((token, f"{name} was not read again: {why}"))
            return
        try:
            text = self.files.text(name)
        except OSError as error:
            self.problems.append((token, f"{name} was not read: {error.strerror}"))
            return
        if token.text == "\\subfile":
            text = _DOCUMENT.sub(lambda found: "%\n" * found[0].count("\n"), text)
        tokens = tokens_of(text, name, style=name.endswith(STYLES))
        self._charge(len(tokens))
        self.open_files.append(name)
        self.stream.push([*tokens, token.at(" "), token.at(_END_OF_FILE)])

    def _endinput(self, _: Token) -> None:
        with suppress(Unclosed):
            while (token := self.stream.pop()).text != _END_OF_FILE:
                pass
            self.stream.push([token])
