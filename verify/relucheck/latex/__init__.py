"""From LaTeX to the statement language. Part of the trusted base."""

import re

from relucheck.language.syntax import COMMENT


def is_latex(text: str) -> bool:
    """Whether the text, outside the comments of the statement language, has a sign that only LaTeX has."""
    return bool(re.search(r"[\\$]|[\^_]\s*\{|\)_\+", COMMENT.sub("", text)))
