"""The table of verdicts, for a README and for a paper's appendix. It has every qualifier that the page has."""

import re
import unicodedata
from collections.abc import Iterator

from relucheck.base.text import printable
from relucheck.report.findings import Findings
from relucheck.report.results import HOLDING, ClaimResult

SIGNATURE = "Verdicts from relucheck"
COLUMNS = ("Claim", "Verdict", "Covered, or witness", "Remarks")
MAX_CELL = 400
"""A longer list of cases is given by its count, and a longer witness is cut."""

_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau"
_MATH = {
    **dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", f"{_GREEK} upsilon varphi chi psi omega".split(), strict=True)),
    **dict(
        zip(
            "ΓΔΘΛΞΠΣΥΦΨΩ",
            ["Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"],
            strict=True,
        )
    ),
    **{"ϵ": "epsilon", "ϑ": "vartheta", "ϕ": "phi", "µ": "mu", "ℓ": "ell", "∞": "infty", "≈": "approx", "±": "pm"},
    **{"≤": "le", "≥": "ge", "≠": "ne", "∈": "in", "×": "times", "·": "cdot", "→": "to", "⇒": "Rightarrow"},
    **{"√": "surd", "∑": "sum", "‖": "|", "∀": "forall", "∃": "exists", "⊂": "subset", "∇": "nabla", "∂": "partial"},
}
_LATEX = {
    **{sign: f"$\\{name}$" for sign, name in _MATH.items()},
    **dict(zip("οΑΒΕΖΗΙΚΜΝΟΡΤΧ", "oABEZHIKMNOPTX", strict=True)),
    **{
        sign: f"\\{name}{{}}"
        for sign, name in zip("ßłŁøØæÆœŒı§", ["ss", "l", "L", "o", "O", "ae", "AE", "oe", "OE", "i", "S"], strict=True)
    },
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*`"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "/": r"/\allowbreak{}", '"': r'\texttt{"}', "…": r"\dots{}"},
    **{"–": "--{}", "—": "---{}", "−": "$-$", "‘": "{`}", "’": "'", "“": "{``}", "”": "''"},
    **{sign: f"$^{{{k}}}$" for k, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{sign: f"$_{{{k}}}$" for k, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{sign: rf"$\mathbf{{{letter}}}$" for sign, letter in zip("ℕℤℚℝ", "NZQR", strict=True)},
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)


def _covered(result: ClaimResult) -> str:
    if result.where:
        return result.where if len(result.where) <= MAX_CELL else f"{result.where[:MAX_CELL]} ..."
    listed = " | ".join(result.coverage)
    return f"{len(result.cases):,} cases" if result.covered and len(listed) > MAX_CELL else listed


def _remarks(result: ClaimResult) -> Iterator[str]:
    if result.where and result.coverage:
        yield f"holds at {len(result.cases):,} cases"
    if result.givens and (result.covered or result.vacuous or not result.coverage):
        yield f"with {', '.join(result.givens)}"
    if result.assumes and result.verdict not in HOLDING:
        yield f"given {'; '.join(result.assumes)}"
    if result.rests_on:
        yield f"rests on {', '.join(result.rests_on)}"
    if result.control:
        yield "control caught" if result.control["caught"] else "its control was not caught"
    if result.repair:
        yield f"repaired by {result.repair}"
    if result.mark:
        yield result.mark


def _rows(findings: Findings) -> Iterator[list[str]]:
    yield list(COLUMNS)
    for result in findings:
        verdict = result.reading + f", expected {result.expected}" * (result.verdict is not result.expected)
        cells = (result.id, verdict, _covered(result), "; ".join(_remarks(result)))
        yield [" ".join(printable(cell).split()) for cell in cells]


def _caption(findings: Findings) -> str:
    left_out = f" Claims that were not selected: {findings.left_out}." * bool(findings.left_out)
    return f"Checked in the {findings.profile} profile.{left_out}"


def markdown(findings: Findings) -> str:
    head, *rows = ([re.sub(r"[\\`*_{}\[\]<>|&~$!#@]", r"\\\g<0>", cell) for cell in row] for row in _rows(findings))
    lines = (f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])
    return "\n".join([f"<!-- {SIGNATURE} -->", "", *lines, "", _caption(findings), ""])


def latex(findings: Findings) -> str:
    head, *rows = (" & ".join(map(_typeset, row)) + r" \tabularnewline" for row in _rows(findings))
    rows = [r"\raggedright " + row.replace(" & ", r" & \raggedright ") for row in rows]
    columns = "".join(rf"p{{{share}\linewidth}}" for share in (0.22, 0.2, 0.22, 0.22))
    start = [rf"% {SIGNATURE}. It needs \usepackage{{longtable}}.", rf"\begin{{longtable}}{{{columns}}}"]
    end = [rf"\hline\multicolumn{{{len(COLUMNS)}}}{{l}}{{{_caption(findings)}}}", r"\end{longtable}", ""]
    return "\n".join([*start, head, r"\hline\endhead", *rows, *end])


def _typeset(text: str) -> str:
    """In ASCII, for LaTeX without packages. A sign that it cannot draw is given by its name."""
    return "".join(map(_sign, unicodedata.normalize("NFC", text)))


def _sign(sign: str) -> str:
    if sign in _LATEX or sign.isascii():
        return _LATEX.get(sign, sign)
    letter, *marks = list(unicodedata.normalize("NFD", sign))
    if not (letter.isascii() and letter.isalpha() and all(mark in _ACCENTS for mark in marks)):
        return f"({unicodedata.name(sign, '?').lower()})"
    for mark in marks:
        letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
    return letter
