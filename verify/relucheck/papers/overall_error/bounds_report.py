"""The paper's bounds as the report shows them, and what it takes for them to beat the trivial bound."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from relucheck import Control, Plot, Section, Series, Table
from relucheck.bounds import Bound, Plan
from relucheck.papers.overall_error import bounds as b

section = Section("The bounds, and when they say something")

for declared in vars(b).values():
    if isinstance(declared, Bound):
        section.bound(declared)

SETTINGS: dict[Bound, dict[str, int]] = {
    b.THM_1_1: {"d": 1, "c": 2},
    b.COR_6_4_FIRST: {"L": 1, "a": 0, "b": 1, "u": 0, "v": 1, "c": 2, "beta": 2, "p": 2},
}


@cache
def plan(bound: Bound) -> Plan:
    return bound.plan(1, SETTINGS[bound])


def planned(bound: Bound) -> dict[str, Any]:
    """The values of the plan, under the names that the bound uses."""
    values: dict[str, Any] = dict(plan(bound).evaluation.parameters)
    if "l" in values:
        l = [int(width) for width in values.pop("l").split(",")]
        values |= {"d": l[0], "D": len(l) - 1, "W": max(l) + 1, "k": min(l[1:-1])}
    return values


def figures(bound: Bound) -> list[Table | Plot]:
    found = plan(bound)
    assert found.evenly
    choices = {f"{name} alone": choice for name, choice in found.alone.items()}
    choices |= {"equal shares": found.evenly, "cheapest": found.best}
    rows = [
        (name, *choice.design.values(), *(choice.log10.get(resource, "unlimited") for resource in "KM"))
        for name, choice in choices.items()
    ]
    at = {**found.evaluation.parameters, **({"d": 1} if bound.architecture else {})}
    assert bound.designs
    designs = [bound.designs(n, *[1] * bound.architecture) for n in range(2, 41)]
    widths = [design["l"][1] if "l" in design else design["ell"] for design in designs if design.get("l") != (1, 1)]
    plots = [along(bound, at, "hidden width", widths, designs[-len(widths) :], "approximation")]
    for name, term in [("K", "optimization"), ("M", "generalization")]:
        powers = sorted({round(float(found.best.log10[name]) * j / 30) for j in range(40)})
        plots.append(along(bound, at, f"log10 {name}", powers, [{name: f"10^{power}"} for power in powers], term))
    return [Table("What an error of at most 1 takes", ("", *found.best.design, "log10 K", "log10 M"), rows), *plots]


def along(bound: Bound, at: Mapping[str, Any], label: str, x: list[int], changes: list[Any], term: str) -> Plot:
    values = [float(bound.evaluate({**at, **change}, digits=6).terms[term]) for change in changes]
    trivial = Series("the trivial bound", [x[0], x[-1]], [1, 1], "dashed")
    return Plot(
        f"The {term} term, with the rest as in the cheapest plan", [Series(term, x, values), trivial], label, log_y=True
    )


for bound, name, where, K in [
    (b.THM_1_1, "Theorem 1.1", "`d == 1` and `c == 2`", "10^12239"),
    (
        b.COR_6_4_FIRST,
        "The first bound of Corollary 6.4",
        "unit intervals, `L == 1` and `c == beta == p == 2`",
        "10^190",
    ),
]:
    section.claim(
        f"{bound.id}/plan",
        f"{bound.total} <= 1",
        says=f"{name} reaches the trivial bound 1 at the values that `relucheck plan` finds for {where}. It needs "
        f"more than `{K}` restarts, so no training run can contradict it.",
        given=lambda bound=bound: planned(bound),
        control=Control(given=lambda bound=bound, K=K: planned(bound) | {"K": K}, says=f"With `K == {K}`."),
        show=lambda bound=bound: figures(bound),
    )
