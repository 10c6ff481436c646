"""The functions that users call on one statement or one expression: `prove`, `replay`, `best` and the extrema."""
