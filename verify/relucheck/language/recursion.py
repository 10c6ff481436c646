"""Recursive definitions. They become equations only after a check that some function meets those equations.

A definition has base cases at consecutive integers, and one step for all the integers after them. Definitions that name
each other form a group, and are ranked by the place of their steps in the text. An equation may use the group only at
earlier integers, or at the same integer and a lower rank. So the values can be computed one after the other. Each
equation is asserted only where its right side is defined, and a use is defined only if all the equations up to it are.

The equations of networks are asserted everywhere, since a term has some value even where it is undefined. A second
function is 1 wherever the right side is defined, and a use is defined only where that function is 1.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from relucheck.language import arbitrary, arrays
from relucheck.language.binders import OVER_INTEGERS, bare, fresh_index, function, inside, quantified
from relucheck.language.chance import OUTCOME, outcomes
from relucheck.language.context import Context, bindable
from relucheck.language.domains import defined, total
from relucheck.language.evident import ONE, ZERO, Known, provided, shifted
from relucheck.language.expr import (
    BINDERS,
    TRUE,
    Expr,
    Named,
    conjuncts,
    free_indices,
    make,
    node,
    num,
    opened,
    substitute,
    walk,
)
from relucheck.language.networks import forms, terms
from relucheck.language.networks.building import MAX_SIZE, Built, TooMany
from relucheck.language.numbering import renumbered
from relucheck.language.syntax import Syntax, names, spelled
from relucheck.language.values import Array, Function, Misuse, Net, Recursive, Value, describe, scalar

FORM = "a recursive definition has a base, such as w(0) := 1, and a step, such as w(k + 1) := 2*w(k)"
EXISTS = " exists"
"""Ends the name of the function that is 1 where a network is defined."""
_COUNTER = node("index", (), 0)


@dataclass(eq=False)
class Recurrence(Recursive):
    position: int
    """Which argument counts."""
    arity: int
    unread: int
    """How many of its equations are still to come in the text."""
    rank: int
    group: "Group"
    bases: dict[int, Function] = field(default_factory=dict)
    step: Function | None = None
    offset: int = 0
    """The step defines the value at k + offset."""
    shape: Value | None = None
    """The value at the first base."""
    domain: Expr | None = None
    """A `function` of the arguments, which says that the equations up to there are defined."""


@dataclass(eq=False)
class Group:
    members: list[Recurrence] = field(default_factory=list)
    parameters: list[Value] | None = None
    """What stands for the further arguments in the equations. The first use fixes their shapes."""
    random: bool = False
    networks: bool | None = None
    """Whether its values are networks. That is known from the first use on."""
    built: Built = field(default_factory=Built)
    reading: tuple[Recurrence, Expr, list[Value]] | None = None
    """The member whose equation is being read, the integer at which it defines that member, and the parameters."""


class _Equation(NamedTuple):
    member: Recurrence
    level: Expr
    formula: Expr
    domain: Expr


def _literal(tree: Syntax) -> int | None:
    if tree.data == "sign":
        size = _literal(tree.children[1])
        return size and (size if tree.children[0] == "+" else -size)
    digits = str(tree.children[0]) if tree.data == "number" else ""
    return int(digits) if digits.isdigit() and len(digits) < 19 else None


def _stepped(tree: Syntax) -> tuple[object, int]:
    """The name and the offset in `k + 1`."""
    if tree.data == "name":
        return tree.children[0], 0
    if tree.data == "sum" and len(tree.children) == 3 and tree.children[1] == "+":
        for name, number in (tree.children[::2], tree.children[::-2]):
            if name.data == "name" and (offset := _literal(number)) is not None:
                return name.children[0], offset
    raise Misuse(FORM)


def announced(definitions: list[Syntax]) -> dict[str, Recurrence]:
    """The recursive ones among a statement's definitions, still without their equations."""
    heads: dict[str, list[Syntax]] = {}
    uses: dict[str, set[str]] = {}
    for head, body in (item.children for item in definitions if item.children[0].data in ("call", "name")):
        uses.setdefault(spelled(head.children[0]), set()).update(map(spelled, names(body)))
        if head.data == "call":
            heads.setdefault(spelled(head.children[0]), []).append(head)
    found: dict[str, Recurrence] = {}
    for name, own in heads.items():
        lists = [head.children[1].children for head in own]
        counting = [k for args in lists for k, arg in enumerate(args) if arg.data in ("number", "sign", "sum")]
        for position in counting[:1]:
            steps = [head for head, args in zip(own, lists, strict=True) if any(names(args[position % len(args)]))]
            mutual = (other for other in found.values() if _reaches(uses, name, other.name, both_ways=True))
            group = next((other.group for other in mutual), Group())
            found[name] = Recurrence(name, position, len(lists[0]), len(own), (steps or own)[0].meta.start_pos, group)
            group.members = sorted([*group.members, found[name]], key=lambda member: member.rank)
    return found


def _reaches(uses: Mapping[str, set[str]], start: str, goal: str, both_ways: bool = False) -> bool:
    seen, frontier = set[str](), {start}
    while frontier:
        seen |= (frontier := set[str]().union(*(uses.get(name, ()) for name in frontier)) - seen)
    return goal in seen and (not both_ways or _reaches(uses, goal, start))


def record(member: Recurrence, head: Syntax, body: Syntax, text: str, scope: Mapping[str, Value]) -> None:
    """Take note of one equation."""
    others = list(head.children[1].children)
    if len(others) != member.arity or member.position >= member.arity:
        raise Misuse(f"all the equations of {member.name} need the same number of arguments")
    counter = others.pop(member.position)
    if any(other.data != "name" for other in others):
        raise Misuse(f"only one argument of {member.name} can count, and the others are names: {FORM}")
    parameters, base = [bindable(other.children[0]) for other in others], _literal(counter)
    if (member.step if base is None else member.bases.get(base)) is not None:
        raise Misuse(f"this case of {member.name} is defined twice: {FORM}")
    if base is None:
        name, member.offset = _stepped(counter)
        parameters.insert(0, bindable(name))
        member.step = Function(tuple(parameters), body, text, scope)
    else:
        member.bases[base] = Function(tuple(parameters), body, text, scope)
    if len(set(parameters)) < len(parameters):
        raise Misuse("the parameters of a function need different names")
    member.unread -= 1
    if not member.unread and not (member.step and member.bases):
        raise Misuse(f"{member.name} has no {'step' if member.bases else 'base at a fixed integer'}: {FORM}")
    if not member.unread and max(member.bases) - min(member.bases) >= len(member.bases):
        raise Misuse(f"the bases of {member.name} must be at consecutive integers")


def applied(context: Context, member: Recurrence, args: list[Value]) -> Value:
    group, known, name = member.group, context.known, member.name
    if any(other.unread for other in group.members):
        raise Misuse(f"{name} is used before its definition is complete")
    if len(args) != member.arity:
        raise Misuse(f"{name} takes {member.arity} argument(s), got {len(args)}")
    others = list(args)
    level, first = scalar(others.pop(member.position)), num(min(member.bases))
    if gives_networks(context, group, others) and level.op == "num" and known.missing(level, first):
        return forms.unfit(known, _outside(member, level))
    if (
        gives_networks(context, group, others)
        and not group.reading
        and (built := _built(context, member, level, others))
    ):
        return built
    others = [arbitrary.argument(known, arg) for arg in others]
    if group.parameters is None and not group.reading:
        solve(context, group, others)
    for expected, given in zip(group.reading[2] if group.reading else group.parameters or (), others, strict=True):
        if not _alike(known, expected, given):
            raise Misuse(f"{name} takes {describe(expected)} elsewhere, and here {describe(given)}")
    if group.reading:
        reader, current, _ = group.reading
        last, sure = current if member.rank < reader.rank else shifted(current, -1), replace(known, hypotheses=())
        if member.shape is None or not sure.at_most(level, last):
            raise Misuse(f"this recursion may not end: an equation of {reader.name} can use only earlier values")
        if not sure.at_most(first, level):
            raise Misuse(f"this may use {name} before its base at {first}: give it more base cases")
        return _value(member, level, others)
    assert member.domain
    if level.op == "num" and known.missing(level, first):
        raise Misuse(_outside(member, level))
    ready = opened(member.domain, level, *arbitrary.passed(*others))
    needed = known.missing(level, first) + [ready] * (ready is not TRUE)
    if isinstance(value := _value(member, level, others), Net):
        return forms.sealed(value.code, *needed, outputs=value.outputs)
    return arrays.entrywise(known, lambda x: provided(x, *needed), value)


def _outside(member: Recurrence, level: Expr) -> str:
    return f"{member.name.lstrip(terms.OWN)} is defined at the integers from {min(member.bases)} on, and not at {level}"


def _apart(context: Context) -> Context:
    """The context without what holds only at this place of the statement."""
    return replace(context, declared=None, known=replace(context.known, integers=frozenset(), guards=()))


def gives_networks(context: Context, group: Group, others: list[Value]) -> bool:
    """The first base of a group shows it."""
    if group.networks is None:
        group.networks, first = False, min(group.members, key=lambda member: min(member.bases))
        if context.notes.networks and len(others) + 1 == first.arity:
            case, group.reading = first.bases[min(first.bases)], (first, num(min(first.bases)), others)
            try:
                group.networks = forms.is_network(_apart(context).inside(case, others)(case.body))
            finally:
                group.reading = None
    return group.networks


def _built(context: Context, member: Recurrence, level: Expr, others: list[Value]) -> Value | None:
    """The network at a fixed integer, unless it is too large."""
    if level.op != "num" or level.value.q != 1 or not 0 <= level.value - min(member.bases) <= MAX_SIZE:
        return None
    n, built = int(level.value.p), member.group.built
    case, args = (member.bases[n], others) if n in member.bases else (member.step, [level - member.offset, *others])
    assert case

    def read() -> Value:
        if not forms.is_network(value := _apart(context).inside(case, args)(case.body)):
            raise Misuse(f"{member.name} is a network at its base, and at {n} {describe(value)}")
        return Named(f"{member.name.lstrip(terms.OWN)}({n})", value.network) if isinstance(value, Named) else value

    outermost = not built.pending
    try:
        return built.member((n, member.rank), tuple(others), read)
    except TooMany:
        if outermost:
            return None
        raise


def _alike(known: Known, a: Value, b: Value) -> bool:
    sizes = zip(a.sizes, b.sizes, strict=False) if isinstance(a, Array) and isinstance(b, Array) else ()
    return arbitrary.kind(a) == arbitrary.kind(b) and all(known.equal(*pair) for pair in sizes)


def _call(member: Recurrence, level: Expr, others: list[Value]) -> Expr:
    args = arbitrary.passed(*others[: member.position], level, *others[member.position :])
    return node("call", (*args, *[OUTCOME] * member.group.random), member.name)


def _exists(call: Expr) -> Expr:
    return make("eq", node("call", call.args, call.value + EXISTS), num(1))


def _value(member: Recurrence, level: Expr, others: list[Value]) -> Value:
    call, shape = _call(member, level, others), member.shape
    if isinstance(shape, Net):
        return Net(provided(call, _exists(call)), shape.outputs)
    if isinstance(shape, tuple):
        return tuple(node("entry", (call, num(i))) for i in range(len(shape)))
    return arrays.of_code(call, shape.sizes) if isinstance(shape, Array) else call


def _check_sizes(value: Value) -> None:
    if isinstance(value, Array) and (outcomes(*value.sizes) or any(map(free_indices, value.sizes))):
        raise Misuse("the sizes in a recursive definition cannot vary")


def solve(context: Context, group: Group, examples: list[Value]) -> None:
    """Read the equations of a group, for further arguments of the same shapes as the examples."""
    if len({member.arity for member in group.members}) > 1:
        raise Misuse("recursive definitions that use each other need the same number of arguments")
    indices, parameters = list[Expr](), list[Value]()
    for example in examples:
        _check_sizes(example)
        new = tuple(node("index", (), len(indices) + 1 + k) for k in range(len(arbitrary.passed(example))))
        indices += new
        coded = arrays.of_code(new[0], example.sizes) if isinstance(example, Array) else None
        parameters.append(
            coded or (new if isinstance(example, tuple) else Net(new[0]) if isinstance(example, Net) else new[0])
        )
    context, shapes = replace(_apart(context), indices=len(indices) + 1), None
    try:
        while shapes != (shapes := [member.shape for member in group.members]):
            equations = list(_equations(context, group, parameters))
            shapes = shapes if group.networks else [member.shape for member in group.members]
        if outcomes(*(equation.formula for equation in equations)):
            group.random = True
            equations = list(_equations(context, group, parameters))
        if not group.networks and any(equation.domain is not TRUE for equation in equations):
            _check_unchanged(group, parameters, equations)
    finally:
        group.reading = None
    group.parameters = parameters
    context.notes.definitions += [_closed(equation, indices) for equation in equations]
    for member in group.members:
        needed = (_needed(equation, member) for equation in equations if equation.domain is not TRUE)
        member.domain = function(TRUE if group.networks else make("and", *needed), _COUNTER, *indices)


def _start(member: Recurrence) -> Expr:
    """The first k to which the step applies."""
    return num(max(member.bases) + 1 - member.offset)


def _equations(context: Context, group: Group, parameters: list[Value]) -> Iterator[_Equation]:
    bases = sorted((base, rank) for rank, member in enumerate(group.members) for base in member.bases)
    cases = [(group.members[rank], num(base), group.members[rank].bases[base]) for base, rank in bases]
    cases += [(member, shifted(_COUNTER, member.offset), member.step) for member in group.members if member.step]
    for member, level, case in cases:
        group.reading, args, known = (member, level, parameters), parameters, context.known
        if case is member.step:
            args, known = [_COUNTER, *parameters], known.under(make("le", _start(member), _COUNTER), _COUNTER)
        inner = replace(context, known=known).inside(case, args)
        try:
            value = arbitrary.argument(known, inner(case.body))
            _check_sizes(value)
            if isinstance(value, Net) != group.networks:
                raise Misuse("the definitions of one recursion give networks in all their cases, or in none")
            member.shape = _shape(known, member.shape, value)
            if not _alike(known, member.shape, value):
                raise Misuse(f"{member.name} is {describe(member.shape)} at its base, and here {describe(value)}")
            if isinstance(value, Net):
                _check_earlier(replace(known, hypotheses=()), member, level, parameters, total(value.code))
        except Misuse as error:
            raise inner.fault(str(error), case.body) from None
        sure, call = replace(known, hypotheses=()), _call(member, level, parameters)
        if isinstance(value, Net):
            yield _Equation(member, level, make("eq", call, total(value.code)), TRUE)
            formula, domain = _exists(call), defined(value.code)
        else:
            domain = defined(formula := arrays.compare(known, "==", _value(member, level, parameters), value))
        needed = (part for part in conjuncts(domain) if part is not TRUE and not sure.holds(part))
        yield _Equation(member, level, formula, make("and", *needed))


def _check_earlier(known: Known, reader: Recurrence, level: Expr, parameters: list[Value], code: Expr) -> None:
    """A network's equation holds where it is undefined too, so it must use only earlier values even there. A list of
    earlier values that is read beyond its end would not."""
    members, uses = {member.name: member for member in reader.group.members}, set[Expr]()
    for part in walk(code):
        if (part.op == "call" and part.value in members) or not uses.isdisjoint(part.args):
            uses.add(part)
    for part in dict.fromkeys(code.args):
        if part not in uses:
            continue
        inner, tests = known, [factor.args[0] for factor in code.args if code.op == "mul" and factor.op == "ind"]
        if code.op in BINDERS and part is code.args[0]:
            fresh = fresh_index(code, level, *known.guards, *known.integers).value
            indices = [node("index", (), fresh + k) for k in range(len(code.args) - 1)]
            part = opened(code, *indices)
            if code.op in OVER_INTEGERS:
                inner, ends = known.under(inside(code, indices[0]), indices[0]), code.args[1].args[1:]
                tests = [ends[1].args[0]] if ends[0] is ONE and ends[1].op == "ind" else []
        inner = inner.under(make("and", *tests)) if part.op != "ind" else inner
        _check_earlier(inner, reader, level, parameters, part)
    if code.op == "call" and (member := members.get(code.value)):
        place = code.args[len(arbitrary.passed(*parameters[: member.position]))]
        if not known.at_most(place, level if member.rank < reader.rank else shifted(level, -1)):
            raise Misuse(f"this recursion may not end: an equation of {reader.name} can use only earlier values")


def _shape(known: Known, earlier: Value | None, value: Value) -> Value:
    """That of the first base. A network's number of outputs is part of it as long as all the cases agree on one."""
    if not isinstance(value, Net):
        return value if earlier is None else earlier
    outputs = forms.fixed_outputs(known, value)
    return Net(ZERO, outputs if earlier in (None, Net(ZERO, outputs)) else None)


def _check_unchanged(group: Group, parameters: list[Value], equations: list[_Equation]) -> None:
    """Where a value is defined can be told only if it rests on values at the same further arguments."""
    members = {member.name: member for member in group.members}
    for equation in equations:
        apart = renumbered(make("and", equation.formula, _COUNTER, *arbitrary.passed(*parameters)))
        for call in (part for part in walk(apart) if part.op == "call" and part.value in members):
            pairs = zip(call.args, _call(members[call.value], ZERO, parameters).args, strict=True)
            if any(renumbered(a) is not renumbered(b) for a, b in pairs if b is not ZERO):
                raise Misuse(
                    f"an equation of {call.value} may be undefined, so the recursion must pass its other arguments on "
                    "unchanged, and cannot take the expectation of its own values"
                )


def _closed(equation: _Equation, indices: list[Expr]) -> Expr:
    """An equation, for all arguments and outcomes at which its right side is defined."""
    member, level, formula, domain = equation
    step = level.op != "num"
    guard = make("and", *[make("le", _start(member), _COUNTER)] * step, *[domain] * (domain is not TRUE))
    outcome = fresh_index(formula, guard, _COUNTER, *indices)
    spans = [bare(_COUNTER, "int")] * step + [*map(bare, indices)] + [bare(outcome)] * member.group.random
    if not spans:
        return formula if domain is TRUE else make("or", make("not", domain), formula)
    return node("all", (substitute(node("where", (formula, guard)), {OUTCOME: outcome}), *spans))


def _needed(equation: _Equation, user: Recurrence) -> Expr:
    """That an equation is defined, as far as the value of `user` at the counter comes after it."""
    member, level, _, domain = equation
    last = _COUNTER if member.rank <= user.rank else shifted(_COUNTER, -1)
    if level.op == "num":
        first = member is user and level.value == min(user.bases)
        return domain if first else make("or", make("lt", last, level), domain)
    k = fresh_index(domain, _COUNTER, *arbitrary.passed(*user.group.parameters or ()))
    guard = make("and", make("le", _start(member), k), make("le", k, shifted(last, -member.offset)))
    return quantified("all", k, "int", guard, substitute(domain, {_COUNTER: k}))
