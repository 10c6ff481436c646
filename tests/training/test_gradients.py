import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from relunet.training import room_on
from relunet.training.layout import Risks
from relunet.training.ranks import Ranks
from relunet.training.risk import DenseRisk
from relunet.training.sorted_risk import SortedRisk
from relunet.training.stack import Stack
from relunet.training.tabled_risk import TabledRisk
from training import oracle


def compare(run, vectors, kind, *, gradients=True):
    sample, stack = run.sample(), Stack.of(run.algorithm.architecture, vectors)
    risk, gradient = Risks(run, stack, room_on("cpu")).on(sample), stack.empty_like()
    assert isinstance(risk, kind)
    scores = risk(stack, gradient, census=True)
    expected = torch.stack([oracle.risk(run, theta, sample) for theta in vectors])
    torch.testing.assert_close(scores.risk, expected, rtol=1e-10, atol=1e-11)
    torch.testing.assert_close(risk(stack).risk, scores.risk, rtol=0, atol=0)
    if gradients:
        slopes = torch.stack([oracle.gradient(run, theta, sample) for theta in vectors])
        torch.testing.assert_close(gradient.vectors(torch.arange(len(vectors))), slopes, rtol=1e-9, atol=1e-10)
        assert scores.alive.tolist() == slopes.any(dim=1).tolist()


@given(st.lists(st.integers(1, 6), min_size=1, max_size=5), st.sampled_from([1, 7, 40]), st.integers(0, 99))
def test_written_out_gradient_is_autograds(widths, samples, seed):
    run = oracle.make_run((*widths, 1), samples=samples, seed=seed, noise=0.1)
    compare(run, torch.from_numpy(run.starts(range(6))), DenseRisk)


@pytest.mark.parametrize("architecture", [(2, 1), (2, 3, 1), (1, 3, 2, 1)])
def test_samples_beyond_one_chunk_all_count(architecture):
    run = oracle.make_run(architecture, samples=2500, restarts=10**4)
    compare(run, torch.from_numpy(run.starts(range(20))), DenseRisk)


@given(
    st.sampled_from([(1, 1), (1, 1, 1), (1, 5, 1), (1, 9, 1), (1, 10, 1), (1, 40, 1)]),
    st.sampled_from([(0, 1), (-2, 1), (30, 31)]),
    st.sampled_from([(0, 1), (-3, 2)]),
    st.integers(0, 99),
)
def test_sorted_samples_give_autograds_gradient(architecture, domain, clip, seed):
    run = oracle.make_run(architecture, samples=300, seed=seed, domain=domain, clip=clip, c=2, beta=2, noise=0.05)
    compare(run, torch.from_numpy(run.starts(range(8))), TabledRisk if architecture[1] >= 10 else SortedRisk)


@pytest.mark.parametrize(
    ("architecture", "kind"), [((1, 1), SortedRisk), ((1, 2, 1), SortedRisk), ((1, 10, 1), TabledRisk)]
)
def test_sorted_samples_cope_with_zero_weights_and_outputs_on_the_clip(architecture, kind):
    run = oracle.make_run(architecture, samples=300)
    values = np.random.default_rng(0).choice([-1.0, -0.0, 0.0, 0.5, 1.0], (300, run.algorithm.parameters))
    compare(run, torch.from_numpy(values), kind, gradients=False)


def test_steep_networks_are_kept_from_prefix_sums():
    run = oracle.make_run((1, 4, 1), samples=300, c=1000, beta=1000)
    compare(run, torch.from_numpy(run.starts(range(8))), DenseRisk)


@given(st.sampled_from([np.float32, np.float64]), st.data())
def test_ranks_are_those_of_bisection(dtype, data):
    numbers = st.floats(-(2.0**50), 2.0**50, width=32) | st.sampled_from([0.0, 1.0, 1 + 2.0**-23])
    sample = np.sort(np.array(data.draw(st.lists(numbers, min_size=1, max_size=40)), dtype))
    queries = np.array([*data.draw(st.lists(numbers)), *sample, *np.nextafter(sample, np.inf), np.inf, -np.inf], dtype)
    ranks = Ranks(sample, torch.device("cpu"))
    assert ranks(torch.from_numpy(queries)).tolist() == np.searchsorted(sample, queries).tolist()
    assert ranks(torch.from_numpy(np.array([np.nan], dtype))).tolist() == [0]
