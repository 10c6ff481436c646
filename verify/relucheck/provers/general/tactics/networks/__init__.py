"""Tactics for networks: closed forms for their sizes, the laws of the calculus, and induction along a recursion."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import PREDICATES, conjuncts, free_indices, make, node, num, opened, var, variables, walk
from relucheck.language.networks import terms
from relucheck.provers.general.goals import Fact, Goal, Move, Source, Tactic
from relucheck.provers.general.tactics.networks import lipschitz, rules
from relucheck.provers.general.tactics.networks.closed_forms import ClosedForms, is_for_a_form
from relucheck.provers.general.tactics.networks.equalities import filled, needed
from relucheck.provers.general.tactics.networks.induction import by_induction, counters, for_all, replacing, unfolding
from relucheck.provers.general.tactics.networks.invariants import readings, with_invariants
from relucheck.provers.general.tactics.networks.recursions import members, recursions
from relucheck.provers.general.tactics.networks.rules import is_observation, speaks_of_networks
from relucheck.provers.general.tactics.networks.simplifier import Simplifier, guarded
from relucheck.provers.general.tactics.sequences.citing import cited
from relucheck.provers.general.tactics.sequences.induction import is_inside
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, continued, step


@lru_cache(maxsize=50_000)
def _is_ours(expr: Expr) -> bool:
    """Whether it speaks of networks, or has a sum that picks its terms by an indicator, as a sparse matrix does."""
    totals = [part for part in walk(expr) if part.op == "sum"]
    if any(map(guarded, totals)):
        return True
    inside = (part for total in totals for part in walk(total.args[0]))
    return speaks_of_networks(expr) or any(x.op == "ind" and free_indices(x) and _is_of_indices(x) for x in inside)


def _is_of_indices(indicator: Expr) -> bool:
    return not any(part.op in ("call", "entry") for part in walk(indicator))


def _stated(context: Context) -> list[Expr]:
    """The comparisons among the hypotheses that speak of networks, and are no definitions."""
    definitions = {h for recursion in recursions(context).values() for h in recursion.formulas}
    own = (h for h in context.facts if speaks_of_networks(h) and h not in definitions)
    return [h for h in own if not rules.of_hypothesis(h)]


def _simplified(goal: Goal) -> Sketch | None:
    if goal.formula.op == "or":
        return None
    new, parts = Simplifier(goal.context).formula(make("and", *(_opaque(part) for part in conjuncts(goal.formula))))
    changed = {part.old: part.new for part in parts if _is_ours(part.old)}
    new = _with(goal.formula, changed)
    return filled(goal.step("convert", new, False), parts) if new is not goal.formula else None


def _opaque(formula: Expr) -> Expr:
    """An `or` is taken apart first, since its later parts may be undefined where an earlier one holds."""
    return make("and") if formula.op == "or" or not _is_ours(formula) else formula


def _with(formula: Expr, sides: dict[Expr, Expr]) -> Expr:
    if formula.op == "and":
        return node("and", tuple(_with(part, sides) for part in formula.args))
    is_comparison = formula.args and formula.op not in (*PREDICATES, "or", "not")
    return node(formula.op, tuple(sides.get(x, x) for x in formula.args)) if is_comparison else formula


def _hypotheses(goal: Goal) -> Sketch | None:
    """The simplified forms of those that are comparisons."""
    simplifier, facts = Simplifier(goal.context), []
    for hypothesis in _stated(goal.context):
        new, parts = simplifier.formula(hypothesis)
        if plain(new) is new and not goal.context.evident(new):
            sketch = filled(Goal(Sequent(goal.context, new), 0, goal.prove).step("convert", hypothesis, True), parts)
            facts.append(Fact(new, sketch))
    known = list(goal.established(facts))
    return goal.using(known) if known else None


def _quantified(goal: Goal) -> Sketch | None:
    """The first of those with `all` that has a simpler form gives way to that."""
    for hypothesis in goal.context.predicates:
        for fact in goal.established([_throughout(goal.context, hypothesis)]):
            kept = [h for h in (*goal.context.hypotheses, fact.formula) if h is not hypothesis]
            return continued(goal.using([fact]), None, partial(_keeping, kept))
    return None


def _keeping(kept: list[Expr], sequent: Sequent) -> Sketch | None:
    return step(sequent, "keep", kept)


def _throughout(context: Context, hypothesis: Expr) -> Fact | None:
    """A hypothesis with `all`, in which the values of networks that are put together are simplified."""
    values = (part for part in walk(hypothesis) if terms.name_of(part) == "preactivation")
    if hypothesis.op != "all" or not any(terms.name_of(part.args[0]) for part in values):
        return None
    xs = [(var(f"#each {len(context.hypotheses)}.{k}"), kind) for k, kind in enumerate(kinds(hypothesis))]
    guard, body = at(hypothesis, "all", [x for x, _ in xs])
    inner = context.other([*context.integers, *(x.value for x, kind in xs if kind == "int")], context.hypotheses)
    parts = conjuncts(Simplifier(inner.assuming(guard)).formula(body)[0])
    new = for_all(xs, opened(hypothesis, *(x for x, _ in xs)).args[1], make("and", *parts))
    if parts == conjuncts(body) or context.evident(new) or any("#each" in x for x in variables(*context.facts)):
        return None
    sketch = needed(step(Sequent(context, new), "arbitrary", [x.value for x, _ in xs]))
    return Fact(new, sketch.then(0, lambda one: step(one, "specialise", hypothesis, [x for x, _ in xs])))


def _spelled_out(goal: Goal, *names: str) -> Sketch | None:
    """These measures by their definitions, as sums over the layers."""
    wanted = [term for term in goal.terms if terms.name_of(term) in names]
    return replacing(goal.sequent, wanted, lambda own, term: own.by_rule(rules.lemma(str(terms.name_of(term))), term))


def _ahead(goal: Goal) -> list[Expr]:
    """The members that come a fixed number of steps after another one in the goal."""
    own = [(r, m) for r, m in members(goal.context, goal.formula) if not free_indices(m)]
    gaps = ((m, goal.context.poly(r.level(m) - r.level(other)).constant) for r, m in own for s, other in own if s is r)
    return list(dict.fromkeys(m for m, gap in gaps if gap is not None and gap > 0))


def _has_supremum(formula: Expr) -> bool:
    return any(part.op == "greatest" for part in walk(formula))


def _hides_outputs(goal: Goal) -> bool:
    """Whether it leaves out an output of a member, on which the next member is likely to depend."""
    simplifier, own = Simplifier(goal.context), readings(goal.context, goal.formula)
    read = {term.args[3] for term in goal.terms if terms.name_of(term) == "preactivation"}
    sizes = (simplifier.value(terms.outputs(reading.member)) for reading in own)
    return any(x.op == "num" and x.value > len(read) for x in sizes)


def _alone(goal: Goal) -> Sketch | None:
    """The goal without the definitions and the closed forms, once they have nothing more to say."""
    context, known = goal.context, recursions(goal.context)
    spent = {h for recursion in known.values() for h in recursion.formulas}
    spent |= {h for h in context.hypotheses if speaks_of_networks(h) and rules.is_closed_form(h)}
    kept = [h for h in context.hypotheses if h not in spent]
    is_built = any(terms.name_of(part) in terms.CONSTRUCTORS for part in walk(goal.formula))
    return goal.step("keep", kept) if spent and not is_built and not _hides_members(goal) else None


def _hides_members(goal: Goal) -> bool:
    """Whether a quantifier, a supremum or a mean has to be opened first."""
    shut = (
        part
        for part in walk(goal.formula)
        if part.op in (*PREDICATES, "greatest", "expect", "area", "limit", "series", "or")
    )
    return any(map(speaks_of_networks, shut))


def moves(goal: Goal) -> Iterator[Move]:
    context, formula = goal.context, goal.formula
    stated = _stated(context) if any(map(speaks_of_networks, context.hypotheses)) else []
    if formula.op == "all" or not (_is_ours(formula) or stated or recursions(context)):
        return
    if formula.op == "or" and speaks_of_networks(formula):
        yield Move(_either(goal), 0)
        return
    if recursions(context):
        forms = ClosedForms(goal)
        forms.cover(formula, *stated)
        yield Move(forms.sketch(), 0, forced=True)
    if bounds := lipschitz.bounds(goal):
        yield Move(goal.using(bounds), 0)
    yield Move(
        _simplified(goal), 0, forced=bool(recursions(context)) and (is_inside(context) or is_for_a_form(context))
    )
    yield Move(_hypotheses(goal) if stated else None, 0)
    yield Move(None if is_inside(context) else _quantified(goal), 0)
    yield Move(unfolding(goal.sequent, _ahead(goal)), 0)
    if formula.op != "and" and not any(members(context, formula)):
        yield Move(_spelled_out(goal, "params", "neurons"), 0)
        yield Move(_spelled_out(goal, "nonzeros", "maxweight"), 1)
    if formula.op != "and":
        splits = [pair[0] for term in goal.terms if (pair := guarded(term)) and speaks_of_networks(pair[1])]
        splits += [x.args[0] for x in goal.terms if x.op == "ind" and recursions(context) and _is_of_indices(x)]
        for condition in (c for c in splits if context.truth(plain(c)) is None):
            yield Move(goal.step("cases", _by_order(context, condition)), 0, forced=True)
    links = [part for part in conjuncts(formula) if any(members(context, part))]
    if any(map(_has_supremum, links)):
        return
    if links and not is_inside(context):
        ways = (
            (by_induction(goal, make("and", *links), x) for x in counters(goal)),
            with_invariants(goal),
        )
        yield from (Move(sketch, 0) for way in ways[:: -1 if _hides_outputs(goal) else 1] for sketch in way)
        yield Move(unfolding(goal.sequent, [m for _, m in members(context, formula) if not free_indices(m)][-1:]), 1)
    elif formula.op != "and":
        yield Move(_alone(goal), 0, forced=True)


def _by_order(context: Context, condition: Expr) -> Expr:
    """For an equation between integers, an inequality that is still open. Bounds add up, where `!=` does not."""
    sides = condition.args if condition.op == "eq" and context.integer(context.gap(condition)) else ()
    orders = (make("lt", *sides[::way]) for way in (1, -1) if sides)
    return next((order for order in orders if context.truth(order) is None), condition)


def _either(goal: Goal) -> Sketch | None:
    """Where the first part fails, the rest."""
    first, *rest = goal.formula.args
    sketch = goal.step("cases", first)
    return sketch and sketch.then(0, lambda _: EVIDENT).then(
        1, lambda case: Goal(case, 0, goal.prove).step("know", [make("or", *rest)])
    )


def positions(goal: Goal) -> Iterator[Move]:
    """The cases of an indicator that tells some positions of a vector from the others."""
    context = goal.context
    for term in (x for x in goal.near if x.op == "ind" and goal.formula.op in ("le", "lt", "eq") and _is_of_indices(x)):
        named = {*variables(term)}
        if (
            any(x.startswith("#") for x in named)
            and named <= context.integers
            and context.truth(plain(term.args[0])) is None
        ):
            yield Move(goal.step("cases", _by_order(context, term.args[0])), 0, forced=True)
            return


def measures(goal: Goal, near: Sequence[Expr]) -> Iterator[Fact | None]:
    """How the entries and the measures of some layers compare with those of the whole network."""
    for term in filter(is_observation, near):
        name, (code, *places) = terms.name_of(term), term.args
        if terms.is_size(term) and any(part.op == "mul" for part in goal.terms):
            yield Fact(make("le", num(1), term), EVIDENT)
        elif name in terms.MEASURES:
            yield cited(goal, f"{'params' if name == 'neurons' else name}-part", P=code, a=places[0], b=places[1])
        elif name in ("weight", "bias") and any(terms.name_of(other) == "maxweight" for other in near):
            yield cited(goal, f"{name}-bound", C=code, **dict(zip("kij", places, strict=False)))


FIRST: list[Tactic] = [moves, positions]
SOURCES: list[Source] = [measures]
