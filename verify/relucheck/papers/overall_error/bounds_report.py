"""The paper's bounds as the report shows them, and what it takes for them to beat the trivial bound."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from relucheck import Bound, Control, Plot, Section, Series, Table
from relucheck.bounds import Plan, architectures
from relucheck.papers.overall_error import bounds as b

section = Section("The bounds, and when they say something")

section.note(
    "bound/notation",
    "An architecture `l` has `d` inputs, `D` affine layers and one output. `W` is `max(l) + 1`, `k` is its least "
    "hidden width, and a hypothesis on `l_i` is meant for each `i >= 2`. The target maps `[a, b]^d` to `[u, v]` with "
    "Lipschitz constant `L`. Training makes `K` starts with entries in `[-c, c]`, has `M` samples, and selects among "
    "iterates with entries in `[-beta, beta]`.",
)
for declared in vars(b).values():
    if isinstance(declared, Bound):
        section.bound(declared)

SETTINGS: dict[Bound, dict[str, int]] = {
    b.THM_1_1: {"d": 1, "c": 2},
    b.COR_6_4_FIRST: {"L": 1, "a": 0, "b": 1, "u": 0, "v": 1, "c": 2, "beta": 2, "p": 2},
}
WIDTHS = {
    b.THM_1_1: {n: b.box_design(n, 1, 0) for n in range(3, 41)},
    b.COR_6_4_FIRST: {n: {"ell": n} for n in range(3, 41)},
}


@cache
def plan(bound: Bound) -> Plan:
    return bound.plan(1, SETTINGS[bound])


def planned(bound: Bound, **changes: int) -> dict[str, Any]:
    """The values of the plan, under the names that the bound uses. K is m*10^n."""
    values: dict[str, Any] = dict(plan(bound).evaluation.parameters)
    values["m"], values["n"] = values.pop("K").split("*10^")
    sizes = architectures.summary([*map(int, values.pop("l").split(","))]) if bound.architecture else {}
    return values | sizes | changes


def figures(bound: Bound) -> list[Table | Plot]:
    found = plan(bound)
    assert found.evenly
    choices = {f"{name} alone": choice for name, choice in found.alone.items()}
    choices |= {"equal shares": found.evenly, "cheapest": found.best}
    rows = [
        (name, *choice.design.values(), *(choice.log10.get(resource, "unlimited") for resource in "KM"))
        for name, choice in choices.items()
    ]
    plots = [along(bound, "approximation", "hidden width, at the least depth that uses it", WIDTHS[bound])]
    for name, term in [("K", "optimization"), ("M", "generalization")]:
        powers = (round(float(found.best.log10[name]) * j / 30) for j in range(40))
        label = f"log10 {name}, with the rest as in the cheapest plan"
        plots.append(along(bound, term, label, {power: {name: f"10^{power}"} for power in powers}))
    return [Table("What an error of at most 1 takes", ("", *found.best.design, "log10 K", "log10 M"), rows), *plots]


def along(bound: Bound, term: str, label: str, changes: Mapping[int, Mapping[str, Any]]) -> Plot:
    x, at = list(changes), plan(bound).evaluation.parameters
    y = [float(bound.evaluate({**at, **change}, digits=6).terms[term]) for change in changes.values()]
    trivial = Series("the trivial bound", [x[0], x[-1]], [1, 1], "dashed")
    return Plot(f"The {term} term", [Series(term, x, y), trivial], label, log_y=True)


for bound, name, where, power in [
    (b.THM_1_1, "Theorem 1.1", "`d == 1` and `c == 2`", 12239),
    (b.COR_6_4_FIRST, "The first bound of Corollary 6.4", "unit intervals, `L == 1` and `c == beta == p == 2`", 190),
]:
    section.claim(
        f"{bound.id}/plan",
        f"K := m*10^n => {bound.total} <= 1",
        says=f"{name} reaches the trivial bound 1 at the cheapest plan for {where}.",
        given=lambda bound=bound: planned(bound),
        control=Control(given=lambda bound=bound, n=power: planned(bound, m=1, n=n), says=f"With `K == 10^{power}`."),
        show=lambda bound=bound: figures(bound),
    )

ON_A_LINE = b.THM_1_1.at(d=1, c=2)
_, SEARCH, SAMPLING = ON_A_LINE.terms.values()
SIZES = "D int >= 1; W int >= 2; k int in 1..W; D == 1 or k < W"
SMALL = "x >= 1 or D >= 4 and k >= 13; x >= 12/13 or k >= 14; x > 0"
NARROW = "D < 4 or W < 14 or {0} > 1/13; D < 4 or W < 15 or {0} > 1"
section.claim(
    "thm-1.1/vacuous",
    f"{SIZES}; K int in 1..10^12239; M int >= 1 => {ON_A_LINE.total} > 1",
    says="With `d == 1`, `c == 2` and up to `10^12239` restarts, Theorem 1.1 is above the trivial bound for every "
    "architecture and every `M`. So no training run can contradict it.",
    hints=[
        f"lemma D >= 1; W >= 1; 1 <= K <= 10^12239 => {NARROW.format(SEARCH)}",
        f"lemma D int >= 1; k int >= 1; x := 12/min(2^D, k) => {SMALL}",
        f"lemma {SIZES}; {SMALL}; y > 0; z > 0; {NARROW.format('y')} => x + y + z > 1 "
        f"at x := 12/min(2^D, k); y := {SEARCH}; z := {SAMPLING}",
    ],
    control=Control(f"{SIZES}; K := 10^12240; M := 10^40 => {ON_A_LINE.total} > 1", over=[{"D": 4, "W": 14, "k": 13}]),
)
