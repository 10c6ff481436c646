"""Two bounds of one's own, held against training runs. Run it with `relucheck run examples/own_bound.py`.

The network is one clipped neuron, clip(w x + b). The target is an affine map from [0, 1] to [0, 1], without noise.
The theorem bounds the expected squared L2 error of the selected network by two terms.

Search. A start lies within t of the target's parameters, in the 1-norm, with probability at least t^2/(8 c^2), and its
empirical risk is then at most t^2. So the least empirical risk of K starts has a mean of at most 8 c^2/(K + 1).

Sampling. The squared residual has a total variation of at most 4. By Koksma's inequality the risk exceeds the empirical
risk by at most 4 times the discrepancy of the sample, whose mean is at most sqrt(pi/(2 M)) by the inequality of
Dvoretzky, Kiefer and Wolfowitz.
"""

from relucheck import Bound, Experiment, Formula, Paper, Training, prove
from relucheck.experiments import Study

paper = Paper("neuron", "Learning a line with one neuron")


def is_affine(target):
    return prove("x in [0, 1] => f(x) == (1 - x)*f(0) + x*f(1)", {"f": Formula(target)})


SIZES = {"c": "c", "K": "restarts", "M": "samples"}
SETTING = {
    "the architecture must be (1, 1)": lambda e: e.architecture == (1, 1),
    "the domain and the range must be [0, 1]": lambda e: e.domain == e.range == (0, 1),
    "the target must be affine, without noise": lambda e: not e.noise and is_affine(e.target),
}
theorem = paper.bound(
    Bound(
        "thm-1",
        "c >= 1; K int >= 1; M int >= 1",
        {"search": "8*c^2/(K + 1)", "sampling": "4*sqrt(pi/(2*M))"},
        says="The expected squared L2 error of the selected neuron",
        trivial="1",
        training=Training("squared L2", SIZES, requires=SETTING),
    )
)
# A first draft took the distance to the nearest start to fall like 1/K, as it does for a single parameter.
draft = paper.bound(
    Bound(
        "thm-1-draft",
        "c >= 1; K int >= 1; M int >= 1",
        {"search": "8*c^2/(K + 1)^2"},
        says="The expected empirical risk of the selected neuron",
        trivial="1",
        training=Training("empirical risk", SIZES, requires=SETTING),
    )
)

study = Study(
    Experiment(
        target="x/2 + 1/4",
        lipschitz="1/2",
        architecture=[1, 1],
        c=1,
        restarts=1000,
        steps=0,
        samples=10**4,
        repetitions=20,
    )
)
paper.experiment(
    "thm-1/run",
    lambda: study.against(theorem),
    says="The bound is 0.058, so a run could miss it.",
    control=lambda: study.against(theorem, times=1e-4),
)
paper.experiment(
    "thm-1-draft/run",
    lambda: study.against(draft),
    says="With two parameters the distance falls only like `1/sqrt(K)`.",
    expected="rejected",
)
