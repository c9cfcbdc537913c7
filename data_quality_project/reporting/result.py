"""What an audit or a run found."""

import io
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rich.console import Console

from ..checks.finding import Finding, worst_first
from ..config.errors import InputError, suggestion
from ..data.splitting.repeats import repeats
from ..data.splitting.sides import Split
from ..io.atomic import replace_text

LISTED_ROWS = 20
"""How many offending rows of a side `to_dict` lists. `Result.rows` has them all."""


@dataclass(frozen=True, repr=False)
class Result:
    split: Split
    findings: list[Finding]
    evaluation: dict[str, Any] | None = None
    """The test score, or None when no model was scored."""
    extras: dict[str, Any] = field(default_factory=dict)
    """Further results by asset name, such as `cross_validation`."""
    ran_at: datetime | None = field(default=None, compare=False)
    """When the run took its last step; None if this comes of no stored run."""

    @property
    def is_audit(self) -> bool:
        """Whether its settings are the arguments of `audit`, with no study file behind them."""
        return not (self.ran_at or self.split.study.source)

    @property
    def stopped(self) -> bool:
        """Whether a check failed or ended in an error."""
        return any(finding.blocks for finding in self.findings)

    def __getitem__(self, check: str) -> Finding:
        by_name = {finding.name: finding for finding in self.findings}
        if check not in by_name:
            raise InputError(f"No check {check!r} was run.{suggestion(check, by_name)}")
        return by_name[check]

    def _repr_html_(self) -> str:
        from .page import render_summary

        return render_summary(self)

    def save_report(self, path: Path | str, values: bool = True) -> None:
        """Write the HTML report. With `values` false it holds no cell value."""
        from .page import render_report

        replace_text(Path(path), render_report(self, values))

    def __repr__(self) -> str:
        from .terminal import show

        # In a notebook, Rich would display each line itself and write nothing to the file.
        console = Console(file=(text := io.StringIO()), width=100, force_jupyter=False)
        show(self, console)
        return text.getvalue()

    def rows(self, check: str) -> pd.DataFrame:
        """The rows that offend `check`, indexed by side and by position in the source.

        Under `duplicate_rows`, each record's first row comes too, followed by its copies. Those of
        `label_errors` come worst first, with the `likelier` label.
        """
        offending = self[check].offending
        if check == "duplicate_rows":
            return self._beside_their_twins(offending)
        if check == "label_errors" and offending:
            return self._ranked(pd.DataFrame(self[check].details["suspects"]).set_index("row"))
        rows = {}
        for name, side in (("train", self.split.train), ("test", self.split.test)):
            wanted = side.frame.index.isin(offending.get(name, []))
            rows[name] = side.fetch(wanted.nonzero()[0]).sort_index()
        return pd.concat(rows, names=["side", "row"])

    def _ranked(self, suspects: pd.DataFrame) -> pd.DataFrame:
        train = self.split.train
        rows = train.fetch(train.frame.index.get_indexer(suspects.index))
        return pd.concat(
            {"train": rows.join(suspects[["likelier", "doubt"]], lsuffix="_")}, names=["side", "row"]
        )

    def _beside_their_twins(self, offending: dict[str, list[int]]) -> pd.DataFrame:
        sides, (record, _) = {"train": self.split.train, "test": self.split.test}, repeats(self.split)
        copies = np.concatenate(
            [side.frame.index.isin(offending.get(name, [])) for name, side in sides.items()]
        )
        shown = np.isin(record, record[copies])
        parts = zip(sides.items(), np.split(shown, [len(self.split.train)]), strict=True)
        rows = pd.concat(
            {name: side.fetch(np.flatnonzero(part)) for (name, side), part in parts}, names=["side", "row"]
        )
        return rows.iloc[np.lexsort((rows.index.get_level_values("row"), record[shown]))]

    def to_dict(self) -> dict[str, Any]:
        split, notes = self.split, self.split.notes.values()
        return {
            "study": split.study.name,
            "target": split.schema.target or None,
            "task": split.schema.task,
            "split": {
                "method": split.method,
                "group": split.study.group,
                "time": split.study.time,
                "gap": split.study.split.gap,
                "by": split.study.split.by,
                "inferred": split.inferred is not None,
                "reason": split.inferred and split.inferred.reason,
                "train_rows": len(split.train),
                "test_rows": len(split.test),
                "left_out": split.left_out,
            },
            "columns": {
                name: {"kind": column.kind, "missing": sum(note.missing.get(name, 0) for note in notes)}
                for name, column in split.schema.columns.items()
            },
            "features": split.train.features,
            "checks": [_brief(finding) for finding in worst_first(self.findings)],
            "evaluation": self.evaluation,
            **self.extras,
        }


def _brief(finding: Finding) -> dict[str, Any]:
    first = {side: rows[:LISTED_ROWS] for side, rows in finding.offending.items()}
    return finding.model_copy(update={"offending": first}).model_dump(mode="json")
