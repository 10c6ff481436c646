"""Users' text, made safe to show."""

import os
import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_FOLDERS = re.compile(r"(?<![\w.)\]/])(/[\w.-]+|[A-Z]:)(?:[/\\]+[\w.@+~ -]+)*[/\\]+(?=[\w.-])")


def printable(text: object) -> str:
    """Text without control characters, so that nothing in it can steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else ascii(c)[1:-1] for c in str(text))


def without_controls(markup: str) -> str:
    """The same for a page, which keeps its thin spaces and invisible operators."""
    return _CONTROL.sub(lambda found: printable(found[0]), markup)


def without_folders(text: str) -> str:
    """Text in which each absolute path on this machine is cut to its last name."""
    return _FOLDERS.sub(lambda found: "" if os.path.isdir(found[1]) else found[0], text)
