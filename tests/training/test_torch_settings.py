"""A seeded run does not depend on the settings of torch, and leaves them as they were."""

from contextlib import contextmanager

import pytest
import torch

from relunet import training


@contextmanager
def setting(setter, value, usual):
    setter(value)
    try:
        yield
    finally:
        setter(usual)


def settings():
    precisions = [b.fp32_precision for b in (torch.backends, torch.backends.mkldnn.matmul, torch.backends.cuda.matmul)]
    modes = torch.is_grad_enabled(), torch.is_autocast_enabled("cpu"), torch.get_default_device()
    return precisions, modes, torch.get_default_dtype(), torch.get_num_threads(), torch.get_rng_state().tolist()


SETTINGS = {
    "medium": lambda: setting(torch.set_float32_matmul_precision, "medium", "highest"),
    "tf32": lambda: setting(lambda on: setattr(torch.backends.cuda.matmul, "allow_tf32", on), True, False),
    "bf16": lambda: setting(lambda name: setattr(torch.backends.mkldnn.matmul, "fp32_precision", name), "bf16", "none"),
    "float64": lambda: setting(torch.set_default_dtype, torch.float64, torch.float32),
    "bfloat16": lambda: setting(torch.set_default_dtype, torch.bfloat16, torch.float32),
    "device": lambda: setting(torch.set_default_device, "meta", None),
    "threads": lambda: setting(torch.set_num_threads, 3, torch.get_num_threads()),
    "denormals": lambda: setting(torch.set_flush_denormal, True, False),
    "no mkldnn": lambda: setting(lambda on: setattr(torch.backends.mkldnn, "enabled", on), False, True),
    "autocast": lambda: torch.autocast("cpu"),
    "no gradients": torch.no_grad,
}


def outcomes():
    for architecture, samples in [((8, 64, 64, 1), 128), ((1, 16, 1), 64), ((1, 16, 1), 2000), ((1, 4, 1), 8)]:
        problem = training.Problem(target=lambda x: x.mean(axis=1), dimension=architecture[0])
        algorithm = training.Algorithm(architecture=architecture, c=0.2, beta=9, restarts=40, steps=4, samples=samples)
        outcome = training.train(training.Run(problem, algorithm), device="cpu", workers=2)
        yield outcome, outcome.selected.theta


@pytest.mark.parametrize("name", SETTINGS)
def test_a_run_is_the_same(name):
    expected = list(outcomes())
    with SETTINGS[name]():
        before = settings()
        assert list(outcomes()) == expected
        assert settings() == before


def test_products_are_in_full_precision_while_a_run_lasts():
    """Only some processors have the instructions that would let the test above notice."""
    seen = set()

    def target(x):
        seen.update(backend.fp32_precision for backend in (torch.backends.mkldnn.matmul, torch.backends.cuda.matmul))
        return x[:, 0]

    algorithm = training.Algorithm(architecture=(1, 4, 1), c=1, beta=1, restarts=4, steps=2, samples=8)
    with SETTINGS["medium"]():
        training.train(training.Run(training.Problem(target=target, dimension=1), algorithm), device="cpu")
        assert seen == {"ieee"} and torch.get_float32_matmul_precision() == "medium"
