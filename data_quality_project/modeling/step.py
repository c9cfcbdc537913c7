"""One fitted step, with the record of what it was fitted on."""

from dataclasses import dataclass
from typing import Any, Self

from ..config.recipe import STEP_SETTINGS
from ..config.settings import digest
from ..data.splitting.sides import Train

SUMMARY_ROWS = 50
"""The longest table that a step or a check shows."""


@dataclass(frozen=True)
class Provenance:
    rows: str
    """The fingerprint of the training rows."""
    count: int
    settings: str
    """A digest of the settings of this step and of all before it."""

    @classmethod
    def of(cls, train: Train, step: str) -> Self:
        steps = list(STEP_SETTINGS)
        keys = {key for name in steps[: steps.index(step) + 1] for key in STEP_SETTINGS[name]}
        study = train.study.model_dump(
            mode="json", include=keys | {"target", "time", "group", "repeats_are_real"}
        )
        kinds = {name: train.schema.kind(name) for name in train.features}
        settings = digest(study, kinds, train.schema.task, train.study.split.seed)
        return cls(train.fitted.fingerprint, len(train.fitted), settings)


@dataclass(frozen=True, eq=False)
class FittedStep:
    step: str
    estimator: Any
    provenance: Provenance
    summary: dict[str, Any]
    """JSON values for the UI. A list of flat dicts is a table."""
    columns: dict[str, list[str]]
    """Each output column, and the input columns that it comes from."""
    inputs: list[str]

    def mismatch(self, train: Train) -> str | None:
        """Why this step does not belong with `train`, if it does not."""
        expected = Provenance.of(train, self.step)
        if (self.provenance.rows, self.provenance.count) != (expected.rows, expected.count):
            return (
                f"The {self.step} was fitted on other rows ({self.provenance.count:,}) "
                f"than this split's training rows ({expected.count:,})."
            )
        if self.provenance.settings != expected.settings:
            return f"The {self.step} was fitted with other settings than the study now has."
        return None
