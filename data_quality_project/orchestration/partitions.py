"""Batch files as Dagster partitions."""

import os
from urllib.parse import quote, unquote

from ..config.study import Study


def partitions_name(study: Study, which: str = "batches") -> str:
    return f"{study.name}_{which}"


def partition_key(name: str) -> str:
    """The file's name, with what Dagster reads as a range or a list of partitions escaped."""
    kept = (c if c.isalpha() else quote(os.fsencode(c), safe=" ()+=") for c in name)
    return "".join(kept).replace("..", ".%2E")


def batch_name(partition_key: str) -> str:
    return unquote(partition_key, errors="surrogateescape")
