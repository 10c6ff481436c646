"""Networks from the literature, each built as its source defines it."""
