"""Equations that say what a term about networks is: those of the library, and those among the hypotheses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from relucheck import library
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.kernel.rules.scalar.steps import stated
from relucheck.language import Expr
from relucheck.language.binders import function
from relucheck.language.domains import total
from relucheck.language.expr import conjuncts, free_indices, make, node, num, substitute, symbol, var, walk
from relucheck.language.networks import terms
from relucheck.language.recursion import EXISTS
from relucheck.language.values import scalar
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.general.patterns import names_in
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, step

_FAMILY = {"m": "outputs(F(0))", "u": "floor(i/m)", "s": "sum(inputs(F(t)) for t in 0..u-1)"}
_BLOCK = {"m": "width(F(0), k)", "u": "floor(i/m)"}
_READ = {"n": "max(1, ceil(sum(l[t]*(l[t - 1] + 1) for t in 1..D)))"}
LEMMAS: dict[str, Mapping[str, str]] = {
    **{
        f"{kind}-{what}": {}
        for kind in ("compose", "parallel", "chain")
        for what in ("depth", "width", "weight", "bias")
    },
    **{f"network-{what}": _READ for what in ("depth", "width", "weight", "bias")},
    "family-bias": _BLOCK,
    "family-weight": _BLOCK | {"w": "width(F(0), k - 1)"},
    **{name: {} for name in ("family-depth", "family-width", "params-layer", "neurons-layer")},
    **{name: {} for name in ("compose-nonzeros-layer", "compose-maxweight-layer", "parallel-twice", "family-copies")},
    **{f"compose-{what}": {} for what in terms.MEASURES},
    **{f"{kind}-{what}": {} for kind in ("parallel", "family") for what in ("neurons", "nonzeros", "maxweight")},
    **{f"{kind}-value{end}": {} for kind in ("compose", "parallel") for end in ("", "-activated")},
    **{f"family-value{end}": _FAMILY for end in ("", "-activated")},
}
"""The first that fits is taken. Each has terms for those of its variables that its left side does not fix."""
OF_MEMBERS = {
    terms.OWN + "tunnel": [
        f"tunnel-{what}" for what in ("depth", "inputs", "outputs", "width", "value", "neurons", "params")
    ],
    terms.OWN + "max_net": [
        f"max-net-{what}"
        for what in ("depth", "inputs", "outputs", "first-width", "width", "value", "bias", "maxweight", "maxweights")
    ],
    **{
        terms.OWN + f"_{name}": [f"{name}-{what}" for what in ("depth", "inputs", "outputs", "width", "params")]
        for name in ("pooled", "tapered")
    },
}
"""The recursions of the prelude whose closed forms are lemmas. The first of these also shows that a member exists."""
WITH_TUNNELS = {"preactivation": [f"{name}-value" for name in ("maxout", "add", "residual", "fan", "stack")]}
"""By observer, the laws of the prelude's networks that hold a tunnel. They spare the rewriting of the parts."""

Values = dict[Expr, Expr]


class Rule(NamedTuple):
    """An equation whose unknowns are variables, and the `symbol`s of functions."""

    left: Expr
    right: Expr
    unknowns: frozenset[Expr]
    proof: Callable[[Sequent, Values], Sketch | None]
    """Of an instance. Its conditions are open goals."""
    guard: Expr | None = None
    """The rule is passed over where this evidently fails."""
    further: Sequence[tuple[Expr, Expr]] = ()
    lemma: str | None = None

    @property
    def is_usable(self) -> bool:
        return not self.lemma or bool(proof_for(self.lemma))


def is_member(code: Expr) -> bool:
    """Whether a network is the value of a function that is recursive or arbitrary."""
    return code.op == "call" and not terms.name_of(code)


def is_observation(term: Expr) -> bool:
    return terms.name_of(term) in terms.OBSERVERS or (term.op == "call" and term.value.endswith(EXISTS))


@lru_cache(maxsize=50_000)
def speaks_of_networks(expr: Expr) -> bool:
    return bool(terms.name_of(expr)) or is_observation(expr) or any(map(speaks_of_networks, expr.args))


@cache
def lemma(name: str) -> Rule:
    text = library.LEMMAS[name].statement
    statement = stated(text)
    names = {(symbol if "function" in kind else var)(x): x for x, kind in statement.variables.items()}

    def proof(sequent: Sequent, values: Values) -> Sketch | None:
        return step(sequent, "use", text, [names[x] for x in values], list(values.values()))

    further = [(var(x), total(scalar(statement.read(term)))) for x, term in LEMMAS.get(name, {}).items()]
    left, right = total(statement.conclusion).args
    return Rule(left, right, frozenset(names), proof, further=further, lemma=text)


@cache
def of_the_library(observer: str, constructor: str | None) -> list[Rule]:
    """Those for this observer of such a network."""
    kinds = ("compose", "parallel", "family", "chain", "network")
    wanted = "network" if constructor == "read" else constructor
    word = "value" if observer == "preactivation" else observer
    names = (x for x in LEMMAS if x.partition("-")[0] in (wanted, observer) or x.partition("-")[0] not in kinds)
    likely = (x for x in names if word in x.split("-") or (word == "params" and x.endswith(("twice", "copies"))))
    return [lemma(name) for name in likely]


def of_joined(observer: str, code: Expr) -> list[Rule]:
    """Those for a network that the prelude may have put together with a tunnel."""
    names = WITH_TUNNELS.get(observer, ())
    is_likely = names and any(part.op == "call" and part.value == terms.OWN + "tunnel" for part in walk(code))
    return list(map(lemma, names)) if is_likely and not is_member(code) else []


@cache
def of_members(name: str) -> list[Rule]:
    """Those for the members of a recursion."""
    own = list(map(lemma, OF_MEMBERS.get(name, ())))
    exists = (rule._replace(left=node("call", rule.left.args[0].args, name + EXISTS), right=num(1)) for rule in own[:1])
    return [*exists, *own]


@lru_cache(maxsize=4096)
def of_hypothesis(formula: Expr) -> list[Rule]:
    """Its equations that have an observation or a network on the left, or else on the right."""
    return list(_equations(formula, formula, [], []))


def is_closed_form(formula: Expr) -> bool:
    """Whether it only says what the sizes or the entries of some members are."""
    own = of_hypothesis(formula)
    return (
        bool(own)
        and all(terms.name_of(rule.left) != "preactivation" for rule in own)
        and len(own) == _count(formula)
        and any(is_member(rule.left) or is_member(rule.left.args[0]) for rule in own)
    )


def _count(formula: Expr) -> int:
    return sum(map(_count, conjuncts(formula.args[0].args[0]))) if formula.op == "all" else 1


def _equations(whole: Expr, formula: Expr, path: list[tuple[Expr, list[Expr]]], guards: list[Expr]) -> Iterator[Rule]:
    unknowns = frozenset(x for _, own in path for x in own)
    if formula.op == "all":
        own = [var(f"#rule {len(unknowns) + k}") for k in range(len(formula.args) - 1)]
        guard, body = at(formula, "all", own)
        for part in conjuncts(body):
            yield from _equations(whole, part, [*path, (formula, own)], [*guards, guard])
    elif formula.op == "or" and not path and formula.args[-1].op == "eq" and is_observation(formula.args[-1].args[0]):
        left, right = formula.args[-1].args
        if not terms.name_of(left):
            yield Rule(left, right, unknowns, lambda sequent, _: _otherwise(sequent, formula))
    elif formula.op == "eq":
        left, right = sorted(formula.args, key=_weight, reverse=True) if not path else formula.args
        fixed = {x.value for x in unknowns} <= names_in(left)
        if fixed and (is_observation(left) or is_member(left)) and not _recurs(left, right, bool(path)):
            guard = make("and", *(part for part in conjuncts(*guards) if not speaks_of_networks(part)))
            yield Rule(left, right, unknowns, lambda sequent, values: _specialised(sequent, path, values), guard)


def _weight(term: Expr) -> tuple[bool, bool, int]:
    """A hypothesis that equates two observations is read from the more intricate to the simpler."""
    return is_observation(term), is_member(term), term.height


def _recurs(left: Expr, right: Expr, quantified: bool) -> bool:
    """Whether the right side could be rewritten by the same equation."""
    if is_member(left) and not is_observation(left):
        return False
    return any(part is left or (quantified and _is_like(part, left)) for part in walk(right))


def _is_like(a: Expr, b: Expr) -> bool:
    return a.op == "call" and a.value == b.value and a.args[0].value == b.args[0].value


def _otherwise(sequent: Sequent, either: Expr) -> Sketch | None:
    """The last part of an `or`, whose other parts are to be refuted."""
    sketch = step(sequent, "know", [plain(make("or", *either.args[:-1]), False)])
    return sketch and Sketch(sketch.name, sketch.args, [sketch.premises[0], EVIDENT])


def _specialised(sequent: Sequent, path: Sequence[tuple[Expr, list[Expr]]], values: Values) -> Sketch | None:
    if not path:
        return EVIDENT
    (formula, own), *rest = path
    sketch = step(sequent, "specialise", plain(formula), [values[x] for x in own])
    if not rest or not sketch:
        return sketch
    put = {x: values[x] for x in own}
    inner = [(substitute(part, put), later) for part, later in rest]
    return sketch.then(-1, lambda onwards: _specialised(onwards, inner, values))


def matched(context: Context, rule: Rule, term: Expr) -> Values | None:
    """Values at which the left side may be the term. The parts that fix no unknown are not compared yet."""
    values: Values = {}

    def visit(pattern: Expr, part: Expr, is_network: bool) -> bool:
        head = pattern.args[0] if pattern.op in ("pack", "function") else pattern
        if pattern in rule.unknowns:
            return values.setdefault(pattern, part) is part or not is_network
        if head is not pattern and head.op == "call" and symbol(head.value) in rule.unknowns:
            if part.op == pattern.op:
                values[symbol(head.value)] = function(part.args[0], part.args[1].args[0])
            return part.op == pattern.op
        if pattern.op == "pack" and head in rule.unknowns:
            return part.op == "pack" and not free_indices(part.args[0]) and visit(head, part.args[0], True)
        if pattern.op == "add" and pattern.args[0] in rule.unknowns and pattern.args[0] not in values:
            return visit(pattern.args[0], context.poly(part - make("add", *pattern.args[1:])).expr, False)
        if not is_network:
            return True
        if pattern.op != "call" or (part.op, part.value, len(part.args)) != ("call", pattern.value, len(pattern.args)):
            return pattern is part
        name = terms.name_of(pattern)
        inner = {"compose": 2, "parallel": 2, "list": 0, "read": 0, "layers": 0, None: 0}.get(name, 1)
        pairs = enumerate(zip(pattern.args, part.args, strict=True))
        return all(visit(a, b, k < inner or (terms.name_of(a) == terms.name_of(b) == "list")) for k, (a, b) in pairs)

    return values if visit(rule.left, term, True) else None
