"""The conditions that fitting and predicting run under."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

THREADED_CELLS = 5_000_000
"""On a smaller table threads wait for one another more than they work, above all on a busy machine."""


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def quietly(cells: int) -> Iterator[None]:
    """No library warnings, and one thread unless the table is large."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), ExitStack() as stack:
        if cells < THREADED_CELLS:
            stack.enter_context(_thread_pools().limit(limits=1))
        yield
