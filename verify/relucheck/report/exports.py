"""The table of verdicts, for a README and for a paper's appendix."""

import re
import unicodedata
from collections.abc import Iterator
from textwrap import shorten

from relucheck.claims.cases import block_text
from relucheck.claims.run import Findings
from relucheck.kernel import Verdict

SIGNATURE = "Verdicts from relucheck"
COLUMNS = ("Claim", "Verdict", "Covered, or witness")

_LATEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "/": r"/\allowbreak{}"},
}


def _rows(run: Findings) -> Iterator[tuple[str, str, str]]:
    for outcome in run:
        verdict = outcome.reading + f", expected {outcome.expected}" * (outcome.verdict is not outcome.expected)
        covered = outcome.where or " | ".join(map(block_text, outcome.covered))
        if outcome.covered and not outcome.where and len(covered) > 120:
            covered = f"{len(outcome.cases)} cases"
        covered = covered or (f"{outcome.samples:,} samples" if outcome.samples else "")
        covered = covered or ("all values" if outcome.verdict is Verdict.PROVED else "")
        yield outcome.id, " ".join(verdict.split()), shorten(covered, 160, placeholder=" ...")


def markdown(run: Findings) -> str:
    rows = ([re.sub(r"[\\`*_{}\[\]<>|&~$!#@]", r"\\\g<0>", cell) for cell in row] for row in _rows(run))
    lines = (f"| {' | '.join(row)} |" for row in [COLUMNS, ["---"] * len(COLUMNS), *rows])
    return "\n".join([f"<!-- {SIGNATURE} -->", "", *lines, ""])


def latex(run: Findings) -> str:
    head, *rows = (" & ".join("".join(map(_sign, cell)) for cell in row) + r" \\" for row in [COLUMNS, *_rows(run)])
    columns = "".join(rf"p{{{share}\linewidth}}" for share in (0.34, 0.22, 0.34))
    start = [rf"% {SIGNATURE}. It needs \usepackage{{longtable}}.", rf"\begin{{longtable}}{{{columns}}}"]
    return "\n".join([*start, head, r"\hline\endhead", *rows, r"\end{longtable}", ""])


def _sign(sign: str) -> str:
    """pdfLaTeX reads Latin letters with accents, and stops at most other signs."""
    if sign.isprintable() and (sign.isascii() or (sign.isalpha() and "À" <= sign <= "ý" and sign not in "Ðð")):
        return _LATEX.get(sign, sign)
    return f"({unicodedata.name(sign, '?').lower().removeprefix('greek small letter ')})"
