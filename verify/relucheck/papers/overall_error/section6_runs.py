"""Theorem 1.1 and Sections 6.2 to 6.5: the algorithm as it is stated, and real runs beside each bound."""

from dataclasses import replace
from functools import partial

import relunet as rn
from relucheck import Control, Evidence, Formula, Section
from relucheck.experiments import Experiment, Study
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error.section6_replay import trained_and_replayed

section = Section("Theorem 1.1 and Sections 6.2 to 6.5: training runs")

LINE = Experiment(
    target="2*abs(x - 1/2)",
    lipschitz=2,
    architecture=[1, 16, 1],
    c=4,
    restarts=512,
    steps=200,
    samples=128,
    learning_rate=0.02,
    repetitions=8,
)
PLANE = Experiment(
    target="abs(x[0] - x[1])",
    lipschitz=1,
    noise=0.1,
    architecture=[2, 6, 4, 1],
    c=2,
    restarts=128,
    steps=80,
    samples=128,
    learning_rate=0.02,
    select_every=10,
    repetitions=8,
)
SCHEDULES = {"batch": [8 + n // 4 for n in range(80)], "learning_rate": [1 / (20 + n) for n in range(80)]}
SMALL_LINE = LINE.but(architecture=[1, 6, 1], restarts=128, steps=80, noise=0.1, select_every=10)


def run(name: str, experiment: Experiment, says: str, *, bounds: tuple[str, ...] = (), pictured: bool = False) -> None:
    names = [f"{name}/{part}" for part in bounds] or [name]

    def sized(profile: str) -> Study:
        larger = experiment.but(restarts=4 * experiment.restarts, repetitions=32)
        return Study(experiment if profile == "quick" else larger)

    section.experiment(
        f"{name}/run",
        lambda profile: sized(profile).against(*names, pictured=pictured),
        says=says,
        control=lambda profile: sized(profile).against(*names, times=1e-10),
        instance_of=name,
    )


def algorithm(name: str, experiment: Experiment, seeds: list[int], says: str) -> None:
    """The seeds include one that selects a late step, and one whose best iterate lies outside the cube."""
    section.claim(
        f"{name}/algorithm",
        "k == k_exact; n == n_exact; norminf(Theta - Theta_exact) <= 10^-12",
        says=f"{says} The trainer selects the same restart `k` and step `n` as a replay in exact arithmetic.",
        over={"seed": seeds},
        full={"seed": range(24)},
        compute=lambda seed: trained_and_replayed(experiment.but(seed=seed)),
        control=Control(
            compute=lambda seed: trained_and_replayed(experiment.but(seed=seed), confined=False),
            says="The replay also selects outside the cube.",
        ),
    )


TINY = Experiment(
    target="x/2 + 1/4",
    lipschitz=1,
    architecture=[1, 3, 1],
    c=2,
    dtype="float64",
    restarts=4,
    steps=3,
    samples=4,
    learning_rate=1,
)
TINY_SGD = TINY.but(batch=[2, 1, 3], learning_rate=[1, 2, 0.5], select_every=[1, 3], noise=0.2)
TINY_PLANE = TINY_SGD.but(target="mean(x)", architecture=[2, 2, 1])

algorithm("thm-1.1", TINY, [4, 6, 14], "The run is full-batch gradient descent, and selects by (4).")
run(
    "thm-1.1",
    LINE,
    "The exact L1 error of the best of `K` runs of gradient descent stays below the bound (5).",
    pictured=True,
)


SWEPT = LINE.but(architecture=[1, 8, 1], c=2, restarts=256, steps=100, samples=32, learning_rate=0.05)


def rates(profile: str, steeper_by: float = 0) -> Evidence:
    """The quick profile spends its runs on the two sweeps that are tested, and makes few for those that are shown."""
    tested = {"restarts": [16, 64, 256, 1024], "samples": [2, 4, 8, 16, 32, 64]}
    shown = {"steps": [0, 10, 100, 1000], "width": [2, 4, 8, 16, 32], "depth": [2, 3, 4, 5]}
    if profile == "full":
        return Study(SWEPT.but(repetitions=32, sweep=tested | shown)).rates(*tested, steeper_by=steeper_by)
    short = SWEPT.but(steps=20, samples=16, repetitions=28, sweep={"restarts": [16, 256], "samples": [2, 16]})
    found = Study(short).rates(*tested, steeper_by=steeper_by)
    few = Study(SWEPT.but(repetitions=4, sweep={"steps": [0, 10, 100], "width": [2, 8, 32], "depth": [2, 3]}))
    return replace(found, exhibits=[*found.exhibits, *few.rates().exhibits])


section.experiment(
    "thm-1.1/rates",
    rates,
    says="While `K` or `M` is what limits the error, it falls at least at the rate of the matching term of (5). The "
    "bound does not depend on `N`, and so hides what the gradient steps gain.",
    control=partial(rates, steeper_by=3),
)

BUMP, RIDGE = Formula("min(x, 1 - x, abs(x - 1/2) + 1/8)"), Formula("abs(2*mean(x) - 1)/2")
section.claim(
    "thm-6.2/approximation",
    "a := 0; b := 1; L := 1; c := 2*L => maxweight(N) <= c;"
    f" sup(abs(N(x) - f(x)) for x in [a, b])^2 <= {b.THM_6_2.terms['approximation']}",
    says="(142): some network in the cube of the starts meets the first term of (139).",
    over=[{"A": A, "l": l} for A, l in [(1, (1, 3, 1)), ("5/2", (1, 5, 2, 1)), (7, (1, 9, 1)), (13, (1, 16, 4, 4, 1))]],
    given=lambda A, l: {"f": BUMP, "N": rn.embed(rn.interpolant(BUMP, A=A), l).clipped(0, 1)},
    control=("/A^2", "/A^4"),
    ratio=True,
)
ADAM = {"optimizer": "adam", "learning_rate": 0.05}
run("thm-6.2", SMALL_LINE.but(**ADAM), "The squared L2 error stays below (139), here with Adam.")
run(
    "cor-6.4",
    SMALL_LINE.but(**ADAM),
    "The L2 error of runs with Adam stays below both bounds (148).",
    bounds=("first", "second"),
)
algorithm(
    "cor-6.5",
    TINY_SGD,
    [4, 6, 8],
    "The run is SGD with its own batch size and step size at each step, and selects by (153).",
)
run(
    "cor-6.5",
    SMALL_LINE.but(**SCHEDULES),
    "The L2 error of SGD with growing batches and shrinking steps stays below (154).",
)

section.claim(
    "thm-6.6/approximation",
    "a := 0; b := 1; L := 1; c := 2 => maxweight(N) <= c;"
    f" sup(abs(N(x) - f(x)) for x in [a, b]^d)^2 <= {b.THM_6_6.terms['approximation']}",
    says="(159): some network in the cube of the starts meets the first term of (157).",
    over=[{"d": d, "A": A} for d, A in [(1, 6), (1, 7), (1, 20), (2, 36), (2, 37)]],
    given=lambda d, A: {"f": RIDGE, "N": rn.approximant(RIDGE, d=d, A=A, lipschitz=1, clip=(0, 1))},
    control=("9*d^2*", ""),
    ratio=True,
)
MOMENTUM = PLANE.but(optimizer="momentum")
run("thm-6.6", MOMENTUM, "The squared L2 error in two dimensions stays below (157), here with momentum.", pictured=True)
run(
    "cor-6.7", MOMENTUM, "The L2 error of runs with momentum stays below both bounds (162).", bounds=("first", "second")
)
run("cor-6.8", MOMENTUM, "The L1 error of runs with momentum stays below (171).")
algorithm(
    "cor-6.9",
    TINY_PLANE.but(domain=[-1, 1], range=[-1, 1], beta="21/10"),
    [1, 4, 10],
    "The run is SGD on any cube, and selects by (174).",
)
run("cor-6.9", PLANE.but(**SCHEDULES), "The L2 error of SGD in two dimensions stays below (175).")
algorithm("cor-6.10", TINY_PLANE, [1, 2, 9], "The run is SGD on the unit cube, and selects by (177).")
run("cor-6.10", PLANE.but(**SCHEDULES), "The L1 error of SGD in two dimensions stays below (178).")
