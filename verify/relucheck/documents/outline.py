"""From tokens to the elements of a document: words, formulas, headings, theorems and proofs, with their numbers."""

import re
from collections.abc import Callable
from contextlib import suppress

from pylatexenc.latex2text import LatexNodes2Text

from relucheck.documents.counters import SECTIONS, Counters, Theorem, usual_theorem
from relucheck.documents.displays import DISPLAY, displayed
from relucheck.documents.elements import Block, Comment, Displayed, Element, Heading, Inline, Mark, Reference
from relucheck.documents.files import STYLES
from relucheck.documents.tokens import COMMENT, FAULT, PARAGRAPH, Stream, Token, Unclosed, joined

MAX_DEPTH = 50

_REFERENCE = re.compile(r"\\(?:eq|c|C|auto|name|v|thm|lem)?ref\*?")
_REFERENCES = re.compile(rf"({_REFERENCE.pattern})\s*\{{([^{{}}]*)\}}")
_CITATION = re.compile(r"\\(?:paren|text|auto)?[cC]ite[a-z]*")
_LISTS = re.compile(r"(?:itemize|enumerate|description|compact\w+|inpara\w+|list)\*?")
_ASIDES = re.compile(r"(?:abstract|(?:wrap|sub)?(?:figure|table)|algorithm\w*|footnote|quote|quotation)\*?")
_PROOFS = re.compile(r"\w*proof\w*\*?|pf\*?", re.IGNORECASE)
_SKIPPED = re.compile(
    r"\\(?:[vh]space|includegraphics|bibliography\w*|author|thanks|date|setlength|addcontentsline|[sx]out|deleted)"
)
_EMPHASIS = ("\\textbf", "\\textit", "\\emph", "\\textsc", "\\paragraph")
_HEAD = re.compile(
    r"(Proof)\b(.*)|(Theorem|Lemma|Proposition|Corollary|Claim|Assumption|Definition|Remark|Example)"
    r"(\s+[A-Z]?[\d.]*\d)?\s*(?:\(.*\))?[.:]?"
)
_GOES_ON = re.compile(r"(?:[\s&]|\\q?quad|\\[,; ])*(?:\+|\\(?:times|cdot)(?![a-z]))")
_BREAKS_OFF = re.compile(r"(?<![_^])(?:[-+]|\\times|\\cdot)\s*$")
_ENDS_PROOF = ("\\qed", "\\blacksquare", "\\square", "\\Box", "∎", "□")


class Outline:
    """`elements` are those of the document's body. `numbers` and `blocks` are by label."""

    def __init__(self, tokens: list[Token]) -> None:
        tokens = [t for t in tokens if not (t.text.endswith("{document}") and t.file.endswith(STYLES))]
        self.stream, self.counters = Stream(tokens), Counters()
        self.elements: list[Element] = []
        self.theorems: dict[str, Theorem] = {}
        self.numbers: dict[str, str] = {}
        self.blocks: dict[str, Block] = {}
        self.title, self.last_number, self.word = "", "", ""
        self.open: list[tuple[str, Block]] = []
        """The environments. One that is only a bold word, as in Markdown, has no name."""
        self.footnotes: list[Token] = []
        self.subequations: list[str] = []
        self.in_body = all(token.text != "\\begin{document}" for token in tokens)
        self.commands: dict[str, Callable[[], object]] = {
            "\\newtheorem": self._newtheorem,
            "\\spnewtheorem": self._newtheorem,
            "\\declaretheorem": self._declaretheorem,
            "\\numberwithin": lambda: self.counters.parents.update([self._pair()]),
            "\\counterwithin": lambda: self.counters.parents.update([self._pair()]),
            "\\counterwithout": lambda: self.counters.parents.pop(self._pair()[0], None),
            "\\newaliascnt": lambda: self.counters.aliases.update([self._pair()]),
            "\\setcounter": self._setcounter,
            "\\title": self._title,
            "\\icmltitle": self._title,
            "\\begin{document}": lambda: setattr(self, "in_body", True),
        }
        while self.stream and (token := self.stream.pop()).text != "\\end{document}":
            with suppress(Unclosed):
                self._take(token)
        self._end_word()
        self._close(0)

    def printed(self, tex: str) -> str:
        """A title or a note as plain text, with its formulas between dollars."""

        def number(found: re.Match[str]) -> str:
            label = found[2].strip()
            if label in self.blocks and found[1].lower() in ("\\cref", "\\autoref"):
                return self.blocks[label].name
            return ("({})" if found[1] == "\\eqref" else "{}").format(self.numbers.get(label, "??"))

        tex = _REFERENCES.sub(number, re.sub(r"\\(?:label|thanks|footnote)\s*\{[^{}]*\}", "", tex[:500]))
        with suppress(Exception):  # The library fails in many ways on arguments that are missing.
            tex = LatexNodes2Text(math_mode="verbatim").latex_to_text(tex) if re.search(r"[\\{~]", tex) else tex
        return " ".join(tex.split())

    def _take(self, token: Token) -> None:
        text = token.text
        if len(text) == 1 and (text.isalnum() or (text in "-'" and self.word)):
            self.word += text * self.in_body
            return
        if text not in "{}":
            self._end_word()
        if text in self.commands:
            self.commands[text]()
        elif text.startswith(COMMENT):
            self.elements.append(Comment(text[1:], token))
        elif self.in_body and text != " ":
            self._in_body(token)

    def _in_body(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if self.footnotes and (text in (PARAGRAPH, "\\item") or text[1:] in SECTIONS or self._is_boundary(text)):
            stream.push([*self.footnotes, token])
            self.footnotes = []
        elif text == "\\[" or DISPLAY.fullmatch(text) or (text == "$" and stream and stream.stack[-1].text == "$"):
            self._display(stream.pop() if text == "$" else token)
        elif text in ("$", "\\("):
            self._inline(token)
        elif text.startswith("\\begin{"):
            self._begin(text[7:-1])
        elif text.startswith("\\end{"):
            self._end(text[5:-1])
        elif text in _EMPHASIS and self._begins_block():
            pass
        elif text[1:] in SECTIONS:
            self._heading(text[1:])
        elif _REFERENCE.fullmatch(text) or _CITATION.fullmatch(text) or _SKIPPED.fullmatch(text):
            stream.take("*"), stream.option(), stream.option()
            labels = [label.strip() for label in stream.name().split(",")]
            self.elements += map(Reference, labels) if _REFERENCE.fullmatch(text) else ["citation"] * ("ite" in text)
        elif text in _ENDS_PROOF:
            self._end("")
        elif text in tuple(".,;:!?()"):
            self.elements.append(text)
        else:
            self._other(token)

    def _other(self, token: Token) -> None:
        match token.text:
            case "\\par":
                last = self.elements[-1] if self.elements else None
                ended = last == "." or (isinstance(last, Displayed) and last.tex.rstrip().endswith("."))
                if ended and self.open and not self.open[-1][0] and self.open[-1][1].kind != "proof":
                    self._end("")
                self.elements.append(Mark("paragraph"))
            case "\\item":
                label = self.stream.option() or []
                self.elements.append(Mark("item"))
                self.stream.push([*label, token.at(" ")] if "$" in joined(label) else [])
            case "\\label":
                self._label(self.stream.name())
            case "\\appendix":
                self.counters.begin_appendix()
            case "\\footnote":
                self.stream.option()
                self.footnotes += [token.at("\\begin{footnote}"), *self.stream.argument(), token.at("\\end{footnote}")]
            case text if text.startswith(FAULT):
                self.elements.append("unreadable")

    def _is_boundary(self, text: str) -> bool:
        return text.startswith("\\end{") and any(name == text[5:-1] for name, _ in self.open)

    def _end_word(self) -> None:
        if self.word:
            self.elements.append(self.word)
            self.word = ""

    def _inline(self, opening: Token) -> None:
        closing, body, depth = "$" if opening.text == "$" else "\\)", list[Token](), 0
        while self.stream and (text := self.stream.stack[-1].text) != PARAGRAPH and not DISPLAY.fullmatch(text):
            token = self.stream.pop()
            if (depth := depth + (text == "{") - (text == "}")) <= 0 and text == closing:
                break
            if text.startswith(COMMENT):
                self.elements.append(Comment(text[1:], token))
            else:
                body.append(token.at("\\unreadable") if text.startswith(FAULT) else token)
        tex = joined(body)
        if tex in _ENDS_PROOF:
            self._end("")
        elif formula := re.sub(r"(?<![.\\])[.,;:]$", "", tex).strip():
            self.elements += [Inline(formula, opening), *tex[len(formula) :].split()]

    def _display(self, opening: Token) -> None:
        display = displayed(opening, self.stream, self._next_equation)
        last = self.elements[-1] if self.elements else None
        if isinstance(last, Displayed) and (_GOES_ON.match(display.tex) or _BREAKS_OFF.search(last.tex[-40:])):
            last.fault = display.fault = "one formula runs over two displays"
        self.elements.append(display)
        self.numbers |= {row.label: row.number for row in display.rows if row.label}

    def _next_equation(self) -> str:
        if self.subequations:
            self.subequations.append(self.subequations[0] + chr(ord("a") + (len(self.subequations) - 1) % 26))
        return self.subequations[-1] if self.subequations else self.counters.step("equation")

    def _begin(self, name: str) -> None:
        stream, kind = self.stream, name
        title = joined(stream.option() or ()) if name.startswith("restatable") else None
        if title is not None:
            kind, _ = stream.name(), stream.name()
        if name == "subequations":
            self.subequations = [self.counters.step("equation")]
            self.last_number = self.subequations[0]
        elif name in ("appendix", "appendices"):
            self.counters.begin_appendix()
        elif _PROOFS.fullmatch(name):
            title = joined(stream.option() or (stream.argument() if "of" in name[5:] and stream.peek() == "{" else ()))
            self._open(name, Block("proof", "Proof", title))
        elif theorem := self.theorems.get(kind) or usual_theorem(kind):
            self.last_number = self.counters.step(theorem.counter) if theorem.counter else ""
            title = title or joined(stream.option() or ())
            self._open(name, Block(theorem.kind, f"{theorem.title} {self.last_number}".strip(), title))
        elif _LISTS.fullmatch(name) or _ASIDES.fullmatch(name):
            stream.option()
            self._open(name, Block("list" if _LISTS.fullmatch(name) else "remark"))

    def _begins_block(self) -> bool:
        """Whether a paragraph begins with a bold "Lemma 2." or "Proof.", in place of an environment."""
        ends_sentence = not self.elements or self.elements[-1] == "." or not isinstance(self.elements[-1], str | Inline)
        if not ends_sentence or self.stream.peek() != "{":
            return False
        argument = self.stream.argument()
        head = _HEAD.fullmatch(joined(argument).replace("~", " "))
        if head and (head[1] or head[0][-1] in ".:)" or re.fullmatch(r"[.:(A-Z]", self.stream.peek())):
            self._open_informal(head)
            return True
        self.stream.push([argument[0].at("{"), *argument, argument[0].at("}")] if argument else [])
        return False

    def _open_informal(self, head: re.Match[str]) -> None:
        self._end("")
        name = "Proof" if head[1] else f"{head[3]} {(head[4] or '').strip()}".strip()
        self._open("", Block(Theorem(name, None).kind, name, head[0] if head[1] else ""))
        if self.stream.take("("):
            self.stream.until(")")
        _ = self.stream.take(".") or self.stream.take(":")

    def _open(self, name: str, block: Block) -> None:
        if block.kind in ("statement", "proof"):
            self._end("")
        block.references = _labels_in(block.title)
        if len(self.open) < MAX_DEPTH:
            self.open.append((name, block))
            self.elements.append(block)

    def _end(self, name: str) -> None:
        self.subequations = [] if name == "subequations" else self.subequations
        names = [other for other, _ in self.open]
        if name in names:
            self._close(len(names) - 1 - names[::-1].index(name))

    def _close(self, depth: int) -> None:
        self.elements += [Mark("end")] * (len(self.open) - depth)
        del self.open[depth:]

    def _heading(self, name: str) -> None:
        starred, _, tokens = self.stream.take("*"), self.stream.option(), self.stream.argument()
        title = joined(tokens)
        if name == "chapter":
            self.counters.have_chapters()
        if not starred and "paragraph" not in name:
            self.last_number = self.counters.step(name)
        if self.open and self.open[0][0]:  # Inside a proof, a heading only begins a step.
            self.elements.append(Mark("paragraph"))
            self.stream.push([*tokens, *(last.at(".") for last in tokens[-1:])])
            return
        self._close(0)
        number = "" if starred or "paragraph" in name else self.last_number
        self.elements.append(Heading(SECTIONS.index(name), f"{number} {title}".strip(), _labels_in(title)))
        if starred and (head := _HEAD.fullmatch(title)) and not (head[1] and head[2].strip(" .:")):
            self._open_informal(head)

    def _label(self, label: str) -> None:
        self.numbers.setdefault(label, self.last_number)
        if self.open and not (block := self.open[-1][1]).label and block.kind not in ("list", "proof"):
            block.label, self.blocks[label] = label, block
            self.numbers[label] = block.name.rpartition(" ")[2]

    def _pair(self) -> tuple[str, str]:
        self.stream.take("*"), self.stream.option()
        return self.stream.name(), self.stream.name()

    def _setcounter(self) -> None:
        name, value = self._pair()
        if re.fullmatch(r"-?[0-9]{1,9}", value):
            self.counters.values[name] = int(value)

    def _title(self) -> None:
        self.stream.option()
        self.title = self.stream.name()

    def _newtheorem(self) -> None:
        stream = self.stream
        starred, name, shared, title = stream.take("*"), stream.name(), joined(stream.option() or ()), stream.name()
        self._declare(name, title, None if starred else shared or name, "" if shared else joined(stream.option() or ()))

    def _declaretheorem(self) -> None:
        before, name, after = self.stream.option(), self.stream.name(), self.stream.option()
        keys = dict(re.findall(r"(\w+)\s*=\s*\{?([^,{}]*)", joined(before or after or ())))
        title, shared, parent = (
            next((keys[key].strip() for key in names.split() if key in keys), "")
            for names in ("name title heading", "sibling numberlike sharenumber", "parent numberwithin within")
        )
        self._declare(
            name, title or name.capitalize(), None if keys.get("numbered") == "no" else shared or name, parent
        )

    def _declare(self, name: str, title: str, counter: str | None, parent: str) -> None:
        usual = usual_theorem(name)
        self.theorems[name] = Theorem(self.printed(title) or (usual.title if usual else name.capitalize()), counter)
        if parent:
            self.counters.parents[name] = parent


def _labels_in(tex: str) -> list[str]:
    return [label.strip() for _, labels in _REFERENCES.findall(tex) for label in labels.split(",")]
