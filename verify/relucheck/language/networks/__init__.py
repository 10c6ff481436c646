"""Networks as objects of statements: arbitrary ones, and those that a construction gives at every size."""
