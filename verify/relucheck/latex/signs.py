"""The signs of LaTeX that the reader knows. A sign that is not in these tables is refused."""

import re

from relucheck.language.functions import ALIASES, NAMES
from relucheck.language.syntax import GREEK

BUILT_IN = NAMES.union(ALIASES)
OPERATOR_NAMES = BUILT_IN & {
    *("arccos", "arcsin", "arctan", "cos", "cosh", "cot", "coth", "csc", "exp", "lg", "ln", "log", "sec", "sin"),
    *("sinh", "tan", "tanh"),
}
"""The functions for which LaTeX has a command, and which are written with or without brackets."""
KEYWORDS = {"int", "integer", "real", "function", "in", "and", "or", "not", "for"}
COMPARISONS = {"<", "<=", "==", "!=", ">=", ">", ":=", "=:", "<~", ">~", "≍", "⪯", "⪰"}
RELATIONS = COMPARISONS | {"in", "∉", "→", "∼", "≈"}
"""The sign ≈ stands for every relation that has no reading."""

LINED = "equation|displaymath|align|aligned|alignat|alignedat|flalign|eqnarray|split|gather|gathered|multline|multlined"
"""The environments that only break a formula into lines."""
TEXT_FONTS = "text|textrm|textup|textit|textnormal|textsf|texttt|textsc|textbf|mbox|hbox"

_DECORATIONS = {
    **{name: name for name in ("hat", "widehat", "bar", "overline", "tilde", "widetilde", "vec", "dot", "ddot")},
    **{name: name for name in ("check", "breve", "underline")},
    **{f"math{name}": name for name in ("bf", "cal", "scr", "frak", "bb", "bbm", "ds", "ring")},
    **{"boldsymbol": "bm", "bm": "bm", "pmb": "pmb", "Vec": "vec", "Hat": "hat", "Bar": "bar", "Tilde": "tilde"},
}
_OTHER_FUNCTIONS = {"arccos", "arcsin", "cot", "coth", "csc", "sec", "det", "dim", "ker", "deg", "gcd", "Re", "Im"}

_SPELLINGS = {
    ("operator", "<="): r"<= ≤ ⩽ \le \leq \leqslant \leqq",
    ("operator", ">="): r">= ≥ ⩾ \ge \geq \geqslant \geqq",
    ("operator", "<"): r"< \lt",
    ("operator", ">"): r"> \gt",
    ("operator", "=="): "= ==",
    ("operator", "!="): r"!= ≠ \ne \neq \not=",
    ("operator", ":="): r":= ≔ ≜ \coloneqq \coloneq \triangleq",
    ("operator", "=:"): r"=: \eqqcolon",
    ("operator", "<~"): r"≲ \lesssim",
    ("operator", ">~"): r"≳ \gtrsim",
    ("operator", "≍"): r"≍ \asymp",
    ("operator", "⪯"): r"⪯ \preceq \preccurlyeq",
    ("operator", "⪰"): r"⪰ \succeq \succcurlyeq",
    ("operator", "in"): r"∈ \in",
    ("operator", "∉"): r"∉ \notin \not\in",
    ("operator", "→"): r"→ \to \rightarrow \longrightarrow \downarrow \uparrow \searrow \nearrow",
    ("operator", "∼"): r"∼ \sim",
    ("operator", "≈"): r"""≈ \approx \simeq \cong \equiv \doteq \propto \ll \gg \prec \succ \subset \subseteq \supset
        \supseteq \mapsto \gets \leftarrow \lessapprox \gtrapprox""",
    ("operator", "=>"): r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
    ("operator", "⇔"): r"⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow \Leftarrow \Longleftarrow \impliedby",
    ("operator", "and"): r"∧ \land \wedge",
    ("operator", "or"): r"∨ \lor \vee",
    ("operator", "not"): r"¬ \lnot \neg",
    ("operator", "-"): "- −",
    ("operator", "±"): r"± ∓ \pm \mp",
    ("operator", "*"): r"* ∗ · ⋅ × \cdot \times \ast",
    ("operator", "/"): r"/ ÷ \div",
    ("operator", "⊙"): r"⊙ \odot",
    ("operator", "∘"): r"∘ ⊗ \circ \otimes \star \bullet \diamond \oslash",
    ("operator", "∪"): r"∪ \cup",
    ("operator", "∩"): r"∩ \cap",
    ("operator", "∖"): r"\setminus \backslash \oplus \triangle \perp \bot \bmod \mod \pmod",
    ("operator", "|"): r"\mid \parallel",
    ("operator", "…"): r"... … \dots \ldots \cdots \dotsc \dotsb \dotsm \vdots",
    ("operator", ":"): r": \colon",
    ("operator", "∀"): r"∀ \forall",
    ("operator", "∃"): r"∃ \exists",
    **{("operator", sign): sign for sign in ["+", ",", ";", "..", ".", "!"]},
    ("prime", "'"): r"' ′ \prime",
    ("script", "^"): "^",
    ("script", "_"): "_",
    ("begin", "{"): "{",
    ("end", "}"): "}",
    ("open", "("): "(",
    ("open", "["): r"[ \lbrack",
    ("open", "{"): r"\{ \lbrace",
    ("open", "⌊"): r"⌊ \lfloor",
    ("open", "⌈"): r"⌈ \lceil",
    ("open", "⟨"): r"⟨ \langle",
    ("open", "|"): r"\lvert",
    ("open", "‖"): r"\lVert",
    ("close", ")"): ")",
    ("close", "]"): r"] \rbrack",
    ("close", "}"): r"\} \rbrace",
    ("close", "⌋"): r"⌋ \rfloor",
    ("close", "⌉"): r"⌉ \rceil",
    ("close", "⟩"): r"⟩ \rangle",
    ("close", "|"): r"\rvert",
    ("close", "‖"): r"\rVert",
    ("bar", "|"): r"| \vert",
    ("bar", "‖"): r"‖ \| \Vert",
    ("size", "open"): r"\left \mleft \bigl \Bigl \biggl \Biggl",
    ("size", "close"): r"\right \mright \bigr \Bigr \biggr \Biggr",
    ("size", "bar"): r"\big \Big \bigg \Bigg",
    ("size", "operator"): r"\middle \bigm \Bigm \biggm \Biggm",
    ("construct", "fraction"): r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
    ("construct", "binomial"): r"\binom \tbinom \dbinom",
    ("construct", "root"): r"\sqrt",
    ("infix", "fraction"): r"\over",
    ("infix", "binomial"): r"\choose",
    ("binder", "sum"): r"∑ \sum",
    ("binder", "prod"): r"∏ \prod",
    ("binder", "integral"): r"∫ \int",
    ("binder", "sup"): r"\sup",
    ("binder", "inf"): r"\inf",
    ("binder", "limit"): r"\lim",
    ("binder", "expect"): r"𝔼 \E \mathbb{E} \mathds{E} \mathbbm{E}",
    ("binder", "prob"): r"ℙ \Pr \mathbb{P} \mathds{P} \mathbbm{P}",
    ("binder", "variance"): r"\Var",
    (
        "binder",
        "other",
    ): r"""\limsup \liminf \arg \argmin \argmax \iint \iiint \oint \bigcup \bigcap \bigoplus \bigotimes
        \bigvee \bigwedge""",
    ("gradient", "∇"): r"∇ \nabla",
    ("mark", "⊤"): r"⊤ \top \intercal",
    ("mark", "∂"): r"∂ \partial",
    ("mark", "other"): r"\dagger \dag \emptyset \varnothing \# \sharp \flat \natural \aleph \hbar \angle \complement",
    ("constant", "ℝ"): r"ℝ \R \mathbb{R} \mathds{R} \mathbbm{R}",
    ("constant", "ℤ"): r"ℤ \Z \mathbb{Z} \mathds{Z} \mathbbm{Z}",
    ("constant", "ℕ"): r"ℕ \N \mathbb{N} \mathds{N} \mathbbm{N}",
    ("constant", "inf"): r"∞ \infty",
    ("function", "ind"): r"𝟙 𝟏 \mathbb{1} \mathbf{1} \mathds{1} \mathbbm{1} \boldsymbol{1} \bm{1} \mathbb{I}",
    **{("function", name): f"\\{name}" for name in [*OPERATOR_NAMES, "max", "min"]},
    **{("word", name): f"\\{name}" for name in _OTHER_FUNCTIONS - OPERATOR_NAMES},
    **{("name", letter): f"\\{name} {letter}" for name, letter in GREEK.items() if name != "pi"},
    ("name", "pi"): r"\pi π",
    ("name", "ell"): r"\ell ℓ",
    ("name", "e"): r"e \mathrm{e}",
    ("gap", "&"): "&",
    ("gap", "gap"): r"$ \\ \[ \] \( \) \quad \qquad \hfill",
    ("space", "~"): r"~ \; \: \> \enspace \thickspace \medspace",
    ("nothing", ""): r"""\, \! \thinspace \nonumber \notag \limits \nolimits \displaystyle \textstyle \scriptstyle
        \footnotemark \qedhere \allowbreak \boxed \smash \mathclap \mathllap \mathrlap \ensuremath \mathop \mathrel
        \mathbin \mathopen \mathclose \mathord \mathstrut \negthinspace \negmedspace \negthickspace \scriptscriptstyle
        \displaybreak \relax \protect \xspace""",
}
MEANINGS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
MEANINGS |= {f"\\{command}": ("decoration", name) for command, name in _DECORATIONS.items()}
"""The kind of each sign, and what it means."""
LETTERS = {text: spellings.split()[0] for (kind, text), spellings in _SPELLINGS.items() if kind == "name"}
"""The usual spelling of each letter that has several."""

_ADVICE = {
    r"\pm \mp ± ∓": "state each of the two cases",
    r"\iff \Leftrightarrow \Longleftrightarrow \Leftarrow \impliedby ⇔ ⟺": "state each direction as an implication",
    r"\to \rightarrow \mapsto →": r"write \lim for a limit, and \implies for an implication",
    r"\mid \nmid \bmod \mod \pmod | \vert": r"write |x| with a bracket on each side, and \operatorname{mod}(a, b)",
    r"\not": r"write \ne, or \lnot before the whole condition",
    r"\approx ≈ \simeq \sim \propto \ll \gg": "it makes no exact claim",
    r"... … \dots \ldots \cdots": r"dots stand only in a range such as \{1, \dots, n\}, so write \sum for a sum",
    ".": r"a full stop is part of a number, so write \cdot for a product",
    "!": "it is not the factorial of anything, and n!! has two readings",
    r": \colon": r"a colon stands only after the range of a quantifier",
}


def meaning(spelling: str) -> str:
    """What one sign means, or nothing if it is not known."""
    return MEANINGS.get(re.sub(r"\s", "", spelling), ("", ""))[1]


def refusal(spelling: str) -> str:
    advice = next((text for signs, text in _ADVICE.items() if spelling in signs.split()), None)
    return f"{spelling} is not read: {advice or 'write it in plain letters and known signs'}"


def stacked(label: str, relation: str) -> str:
    """The relation with a label on it. A bare letter or sign, as in equality in law, may change its meaning."""
    plain = re.sub(rf"\\(?:{TEXT_FONTS}|math(?:rm|sf|cal|clap)|tiny|scriptsize|small|[,;! ])|[\s{{}}$]", "", label)
    if relation == "==" and re.fullmatch(r"def\.?|\\Delta|\\triangle", plain):
        return ":="
    changes = r"\\?[A-Za-z]|\W|law|dist\w*\.?|\\(?:cdot|times|sim|approx|rm.*)|i\.?i\.?d\.?|asym.*|w\.?h?\.?p.*|st|sym"
    return "≈" if re.fullmatch(changes, plain) or re.search(r"\\to|\\infty|\\rightarrow", plain) else relation
