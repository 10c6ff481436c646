"""Workers on a dask.distributed cluster."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from relucheck.base.errors import InputError
from relunet.training import Workers, choose_device, room_on

CONNECT_SECONDS = 10
BACKLOG = 2048
"""Blocks that wait at the scheduler, so that workers who join later find work."""


@contextmanager
def cluster_workers(address: str, device: str = "auto") -> Iterator[Workers]:
    """Connects to a running scheduler, and waits until it has a worker to ask for its device."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs dask: pip install 'relucheck[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a dask scheduler at {address}: {error}") from None
    with client:
        executor = client.get_executor(pure=False)
        try:
            device = executor.submit(choose_device, device).result()
            yield Workers(executor, device, executor.submit(room_on, device).result(), BACKLOG)
        except KilledWorker as error:
            raise InputError(f"dask workers keep dying, perhaps for lack of memory: {error}") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise InputError(
                f"lost the dask scheduler at {address}. Finished blocks are kept if there is a folder for the "
                "output: start a scheduler again, and repeat the command without --overwrite"
            ) from None
        finally:
            executor.shutdown(wait=False)
