"""A classifier trained by gradient descent on a surrogate loss. The paper claims nothing of it."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from relucheck import Plot, Series
from relucheck.papers.classification.learning.distributions import NODES
from relucheck.papers.classification.learning.rates import RateStudy
from relucheck.papers.classification.learning.sets import set_plot
from relunet.network import Network
from relunet.numbers import exact

if TYPE_CHECKING:
    from torch import Tensor


def surrogate_classifier(
    points: ArrayLike, labels: ArrayLike, *, width: int = 24, steps: int = 400, seed: int = 0
) -> Network:
    """A network with two hidden layers, trained by Adam on the logistic loss. It predicts 1 where it is at least 0."""
    import torch
    from torch import nn

    x, y = torch.tensor(np.asarray(points)).float(), torch.tensor(np.asarray(labels)).float()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        layers = [nn.Linear(2, width), nn.Linear(width, width), nn.Linear(width, 1)]
        batches = torch.randint(len(x), (steps, 512))
    model = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    optimiser = torch.optim.Adam(model.parameters())
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = 0.03 * (1 - step / steps)
        optimiser.zero_grad()
        loss: Tensor = nn.functional.binary_cross_entropy_with_logits(model(4 * x[batch] - 2)[:, 0], y[batch])
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    centring = Network([([[4, 0], [0, 4]], [-2, -2])])
    return Network((exact(layer.weight), exact(layer.bias)) for layer in layers) @ centring


def surrogate_plots(study: RateStudy, sizes: tuple[int, ...]) -> list[Plot]:
    """The trained classifier beside the exact minimiser on the same samples: d_f at each size, and the last sets."""
    across, up = NODES[64::128], (np.arange(1024) + 0.5) / 1024
    grid = np.stack(np.meshgrid(across, up, indexing="ij"), axis=-1)
    margin = study.distribution.margin(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    exact_risks, trained_risks = [], []
    for n in sizes:
        sample = study.distribution.sample(n, study.seed)
        minimiser = study.polylines(n).minimise(*sample)
        inside = surrogate_classifier(*sample, seed=study.seed).evaluate(grid)[..., 0] >= 0
        exact_risks.append(study.distribution.polyline_distances(minimiser.heights).d_f)
        trained_risks.append(float((abs(margin) * (inside != (margin >= 0))).mean()))
    columns, rows = np.nonzero(inside[:, 1:] != inside[:, :-1])
    label = "torch, logistic loss (illustration)"
    edge = Series(label, across[columns][::3].tolist(), up[rows][::3].tolist(), "points")
    risks = [
        Series(name, sizes, y, "line and points")
        for name, y in (("exact minimiser", exact_risks), (label, trained_risks))
    ]
    return [
        set_plot(minimiser.network, study.distribution, edge, title=f"The exact minimiser's set for n = {sizes[-1]:,}"),
        Plot("Illustration only: one sample for each n", risks, "n", "d_f", log_x=True, log_y=True),
    ]
