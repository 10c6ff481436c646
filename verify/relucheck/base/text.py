"""Users' text, made safe to show."""


def printable(text: object) -> str:
    """Text without control characters, so that nothing in it can steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else ascii(c)[1:-1] for c in str(text))
