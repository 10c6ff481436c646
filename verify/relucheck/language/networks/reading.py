"""The calls in a statement that build a network or ask something of one."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, reduce

from flint import arb

from relucheck.language import arrays, functions, ranges, recursion
from relucheck.language.context import Context
from relucheck.language.domains import defined
from relucheck.language.evident import provided
from relucheck.language.expr import FORMULAS, PI, TRUE, Expr, make, num, walk
from relucheck.language.networks import calculus, explicit, forms, observers, prelude, terms
from relucheck.language.operations import OPERATIONS
from relucheck.language.syntax import Syntax, names, spelled, syntax
from relucheck.language.values import Arbitrary, Array, Function, Misuse, Value, condition, entries, scalar


@cache
def _definitions() -> list[Syntax]:
    return list(syntax(prelude.DEFINITIONS).children[0].children[::2])


def defined_in_prelude(context: Context, name: str) -> Value | None:
    scope = context.notes.prelude
    if not scope and f"{name}(" in prelude.DEFINITIONS:
        scope.update(recursion.announced(_definitions()))
        for head, body in (item.children for item in _definitions()):
            if isinstance(own := scope.get(spelled(head.children[0])), recursion.Recurrence):
                own.name = terms.OWN + spelled(head.children[0])
                recursion.record(own, head, body, prelude.DEFINITIONS, scope)
            else:
                parameters = tuple(spelled(part.children[0]) for part in head.children[1].children)
                scope[spelled(head.children[0])] = Function(parameters, body, prelude.DEFINITIONS, scope)
    return scope.get(name)


def may_build(tree: Syntax) -> bool:
    """Whether a text names something that gives a network."""
    words = {functions.canonical(name) for name in names(tree)}
    constructions = any(f"\n{word}(" in prelude.DEFINITIONS for word in words)
    return constructions or not words.isdisjoint({*calculus.BUILDERS, "networks"})


def _check_count(name: str, ways: str, args: list[Value]) -> None:
    if not ("..." in ways and args) and len(args) not in (way.count(",") + 1 for way in ways.split(";")):
        raise Misuse("write " + " or ".join(f"{name}({way.strip()})" for way in ways.split(";")))


def built_in(
    context: Context, name: str, args: list[Value], apply: Callable[[Value, list[Value]], Value]
) -> Value | None:
    """The value of a call, unless it has nothing to do with networks. `apply` calls a function."""
    known = context.known
    if name in calculus.BUILDERS:
        _check_count(name, calculus.BUILDERS[name][0], args)
        return calculus.BUILDERS[name][1](known, *args)
    if name in observers.OBSERVERS:
        _check_count(name, observers.OBSERVERS[name][0], args)
        return observers.observation(known, name, *args)
    if name in ("floor", "ceil") and context.notes.networks and len(args) == 1 and isinstance(args[0], Expr):
        return _rounded(name, args[0])
    if name == "ind" and context.notes.networks and len(args) == 1 and isinstance(args[0], Expr):
        return None if args[0].op not in FORMULAS or (truth := _decided(args[0])) is None else num(int(truth))
    if name not in ("realize", "preactivation"):
        return None
    _check_count(name, "P, k, x; P, k, a, x" if name == "preactivation" else "P, a, x, ...", args)
    network, *rest = args
    layer = rest.pop(0) if name == "preactivation" else None
    if name == "preactivation" and len(rest) == 1:
        return observers.preactivation(known, network, layer, rest[0], None)
    if len(rest) < 2 or not isinstance(activation := rest[0], Function | Arbitrary):
        raise Misuse(f"write {name}(N, {'k, ' * (layer is not None)}a, x), after 'a function' or 'a(t) := ...'")
    if isinstance(activation, Arbitrary):
        apply(activation, [PI])  # This fixes its argument, even if the network has no hidden layer.
    return observers.preactivation(known, network, layer, _joined(context, rest[1:]), lambda z: apply(activation, [z]))


def _decided(formula: Expr) -> bool | None:
    """The truth of a condition that only compares rational numbers, so that a weight with it is a number."""
    if formula.op not in ("and", "or", "not"):
        return bool(truth.value) if (truth := make("ind", formula)).op == "num" else None
    if None in (parts := list(map(_decided, formula.args))):
        return None
    return all(parts) if formula.op == "and" else any(parts) if formula.op == "or" else not parts[0]


def _rounded(op: str, term: Expr) -> Expr | None:
    """A fixed size such as ceil(lg(5)), so that the network can be built."""
    balls: dict[Expr, arb] = {}
    for part in walk(term):
        if part.op not in ("num", "add", "neg", "mul", "div", "pow", "sqrt", "exp", "ln", "lg"):
            return None
        operation, args = part.op != "num" and OPERATIONS[part.op].ball, [balls[arg] for arg in part.args]
        balls[part] = arb(part.value) if not operation else reduce(operation, args) if args[1:] else operation(*args)
        if not balls[part].is_finite():
            return None
    whole = OPERATIONS[op].ball(balls[term]).unique_fmpz() if abs(balls[term]) < 2**32 else None
    return None if whole is None else num(whole)


def _joined(context: Context, args: list[Value]) -> Value:
    if not arrays.among(*args):
        return tuple(entries(*args))
    return args[0] if len(args) == 1 and isinstance(args[0], Array) else arrays.builtin(context.known, "concat", args)


def applied(context: Context, network: Value, args: list[Value]) -> Value:
    return observers.preactivation(context.known, network, None, _joined(context, args), None)


def is_over_range(context: Context, name: str, first: Syntax) -> bool:
    """Whether a call joins a symbolic number of networks."""
    joins = name in ("compose", "parallel", "from_layers") and first.data == "comprehension"
    return joins and not ranges.is_fixed(context, ranges.clauses_of(first))


def ifelse(context: Context, args: list[Syntax]) -> Value:
    """One of two numbers or networks. The other is not read."""
    if len(args) != 3:
        raise Misuse("write ifelse(CONDITION, A, B)")
    formula = condition(context(args[0]))
    if (truth := _decided(formula)) is not None:
        return context(args[1 if truth else 2])
    cases = (formula, _denied(formula))
    values = [
        replace(context, known=context.known.under(c).after_condition)(a) for c, a in zip(cases, args[1:], strict=True)
    ]
    nets = list(map(forms.as_term, values)) if any(map(forms.is_network, values)) else []
    parts = [net.code for net in nets] or map(scalar, values)
    either = explicit.added(*(explicit.where(case, lambda: part) for case, part in zip(cases, parts, strict=True)))  # noqa: B023
    either = provided(either, *[defined(formula)] * (defined(formula) is not TRUE))
    sizes = {forms.fixed_outputs(context.known, net) for net in nets}
    return forms.sealed(either, outputs=sizes.pop() if len(sizes) == 1 else None) if nets else either


def _denied(formula: Expr) -> Expr:
    opposite = {"le": "lt", "lt": "le"}.get(formula.op)
    return make(opposite, *formula.args[::-1]) if opposite else make("not", formula)
