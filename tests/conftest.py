import gc
import signal
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

gc.set_threshold(100_000)  # As the command does: each collection walks through the kernel's caches.

_TESTS = count()


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's cache of links."""
    monkeypatch.setenv("RELUCHECK_CACHE", str(tmp_path_factory.getbasetemp() / f"cache-{next(_TESTS)}"))


@pytest.fixture(autouse=True, scope="module")
def settled_caches():
    """Later collections pass over what has survived a file of tests."""
    yield
    gc.collect()
    gc.freeze()
