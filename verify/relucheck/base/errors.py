"""What relucheck raises on bad input."""


class InputError(ValueError):
    """Something that the user gave is not valid. The message says what, and how to mend it."""


class StatementError(InputError):
    """A statement is malformed. The message has a caret under the fault."""

    @classmethod
    def at(cls, message: str, text: str, position: int) -> "StatementError":
        start = max(text.rfind("\n", 0, position) + 1, position - 70)
        line = "".join(c if c.isprintable() else " " for c in text[start : position + 40].split("\n")[0])
        return cls(f"{message}\n  {line}\n  {' ' * (position - start)}^")
