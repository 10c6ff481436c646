"""Numbers for people to read."""

from flint import arb, fmpq

from relucheck.base.precision import precision


def decimal(value: fmpq | arb, digits: int = 15) -> str:
    """Exact if that is short, and otherwise rounded, after a tilde."""
    if isinstance(value, fmpq) and value.height_bits() < 700:
        return str(value)
    with precision(4 * digits + 32):
        ball = arb(value)
        return "~" + ball.str(digits, radius=ball.rel_accuracy_bits() < 8)
