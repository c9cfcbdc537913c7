"""Where the work on a table is done."""

from ..distributed.workers import Cluster as Engine

__all__ = ["Engine"]
