"""The rules. Each follows the choices that a proof states, and makes none of its own."""
