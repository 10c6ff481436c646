"""The training algorithm of Jentzen and Riekert, for many restarts at once, on a CPU or a GPU.

>>> problem = Problem(target=lambda x: abs(x[:, 0] - 0.5), dimension=1)
>>> algorithm = Algorithm(architecture=(1, 8, 1), c=2, beta=2, restarts=100, steps=50, samples=64)
>>> len(train(Run(problem, algorithm, seed=0)).selected.theta)
25
"""

from relunet.training.algorithm import Algorithm, Run
from relunet.training.block import train_block
from relunet.training.devices import choose_device, device_name, room_on
from relunet.training.layout import blocks
from relunet.training.problem import Problem, Sample
from relunet.training.selection import Iterate, Outcome
from relunet.training.workers import Workers, local_workers, train

__all__ = [
    "Algorithm",
    "Iterate",
    "Outcome",
    "Problem",
    "Run",
    "Sample",
    "Workers",
    "blocks",
    "choose_device",
    "device_name",
    "local_workers",
    "room_on",
    "train",
    "train_block",
]
