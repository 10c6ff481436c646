"""From LaTeX to the statement language. Part of the trusted base."""
