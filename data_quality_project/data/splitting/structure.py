"""What a table's rows were found to depend on, and the split that this calls for."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...config.errors import InputError
from ...config.study import Study


class Structure(BaseModel):
    """Settings that the study left open."""

    model_config = ConfigDict(frozen=True)

    group: str | None = None
    time: str | None = None
    by: Literal["auto", "order", "runs"] = "auto"
    gap: float | str | None = None
    test_size: float | None = None
    reason: str = ""
    """What was measured, in a sentence or two. It names columns, but no cell."""

    def applied_to(self, study: Study) -> Study:
        """The study as if it had declared these settings."""
        if self.group in study.treated_columns:
            raise InputError(
                f"The split is by {self.group!r}, which names subjects, so it cannot be used as a feature. "
                "Remove it from the study's treatments, or set `split: {by: random}`."
            )
        split = study.split.with_(by=self.by, gap=self.gap, test_size=self.test_size or study.split.test_size)
        return study.with_(group=self.group or study.group, time=self.time or study.time, split=split)
