"""One numbering of bound indices, so that a term is the same tree wherever it stands in a statement."""

from collections.abc import Mapping

from relucheck.language.expr import BINDERS, Expr, free_indices, node, walk


def renumbered(expr: Expr) -> Expr:
    """The same expression, in which each binder has the least indices above all those that are bound inside it."""
    floor = 1 + max((index.value for index in free_indices(expr)), default=-1)
    above: dict[Expr, int] = {}
    for part in walk(expr):
        own = above[part.args[0]] + len(part.args) - 1 if part.op in BINDERS else floor
        above[part] = max([own, *(above[arg] for arg in part.args)])
    done: dict[tuple[Expr, frozenset[tuple[Expr, Expr]]], Expr] = {}

    def visit(part: Expr, new: Mapping[Expr, Expr], key: frozenset[tuple[Expr, Expr]]) -> Expr:
        if not part.args:
            return new.get(part, part)
        if (part, key) not in done:
            if part.op in BINDERS:
                body, *spans = part.args
                own = {span.args[0]: node("index", (), above[body] + k) for k, span in enumerate(spans)}
                inner = {index: new[index] for index in free_indices(part) if index in new} | own
                args = [visit(body, inner, frozenset(inner.items()))]
                for span in spans:
                    ends = (visit(end, new, key) for end in span.args[1:])
                    args.append(node("range", (own[span.args[0]], *ends), span.value))
            else:
                args = [visit(arg, new, key) for arg in part.args]
            done[part, key] = node(part.op, tuple(args), part.value)
        return done[part, key]

    return visit(expr, {}, frozenset())
