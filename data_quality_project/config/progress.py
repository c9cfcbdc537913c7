"""Saying what long work is busy with. Short work stays silent."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

QUIET_SECONDS = 5
"""How long to wait before the first line, and between lines."""


@dataclass
class _Listener:
    say: Callable[[str], None]
    activities: list[str] = field(default_factory=list)
    last_line: float = field(default_factory=time.monotonic)


_listener: ContextVar[_Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reported_to(say: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(_Listener(say))
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def doing(activity: str) -> Iterator[None]:
    listener = _listener.get()
    activities = listener.activities if listener else []
    activities.append(activity)
    tell()
    try:
        yield
    finally:
        activities.pop()


def tell(*details: str) -> None:
    """Name the activities under way, if a line is due."""
    listener = _listener.get()
    if listener and time.monotonic() - listener.last_line >= QUIET_SECONDS:
        listener.last_line = time.monotonic()
        listener.say(": ".join([*listener.activities, *details]))
