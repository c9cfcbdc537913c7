"""Refusing a split on which no score would mean anything."""

from ..errors import InputError
from .sides import Split


def require_usable(split: Split) -> None:
    train, test = split.train, split.test
    if not len(train) or not len(test):
        reasons = "".join(f" {count} rows were left out: {why}." for why, count in split.left_out.items())
        raise InputError(
            f"The {split.method} split leaves {len(train)} training and {len(test)} test rows.{reasons}"
        )
    if train.y.nunique() < 2:
        raise InputError(f"The target {split.schema.target!r} has one value only in the training rows.")
    if not train.features:
        raise InputError("No column can be a feature.")
