"""A Dask cluster as an executor."""

import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from mmsat.errors import InputError

CONNECT_SECONDS = 10


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the scheduler at `address`, and how many calls it makes at once."""
    from distributed import Client

    # Dask logs tracebacks for failures that the caller is told of, and objects to large traces.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach a scheduler at {address}: {error}") from None
    with client:
        # Pure calls would be hashed whole, and equal ones would share one failure.
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
