"""What a worker does with a task."""

import pickle
import threading
from contextlib import nullcontext

import cloudpickle
import pyarrow as pa

_ONE_AT_A_TIME = threading.Lock()


def answered(task: bytes, item: bytes, alone: bool) -> bytes:
    """The task's answer and its error, pickled. With `alone`, the worker's other threads wait their turn."""
    with _ONE_AT_A_TIME if alone else nullcontext():
        answer = error = None
        try:
            answer = pickle.loads(task)(pickle.loads(item))
        except Exception as raised:
            error = raised
        pa.default_memory_pool().release_unused()  # Dask judges a worker by what the process holds.
        return cloudpickle.dumps((answer, error))
