"""Row counts, missing rates, outlier rates and scores, for each distinct run and batch."""

from functools import reduce
from operator import add
from typing import Any, Literal, Self

from pydantic import BaseModel

from ..checks.finding import Finding
from ..config.cleaning import Cleaning
from ..config.settings import digest
from ..config.study import Study
from ..data.periods.past import MOST_PERIODS, Period
from ..data.splitting.sides import Split
from .store import Store

Kind = Literal["run", "batch"]
JUDGED_AGAINST = 60
"""How many of the latest points missingness is judged against."""


class Point(BaseModel):
    rows: int
    missing: dict[str, int]
    """Missing values in each feature."""
    outlier_rate: float | None
    """The share of the cells of numeric features that lie outside the Tukey fences."""
    reading: str
    """A digest of the settings that decide what counts as missing."""
    score: float | None = None
    metric: str | None = None

    @classmethod
    def of(cls, split: Split, findings: list[Finding]) -> Self:
        """A batch counts its own rows, and a run both sides."""
        sides = {"test": split.test} | ({} if split.method == "batch" else {"train": split.train})
        rows = sum(map(len, sides.values()))
        missing = reduce(add, (side.missing_counts(side.features) for side in sides.values()))
        fenced = [row for finding in findings for row in finding.details.get("tukey", [])]
        numeric = sum(split.schema.kind(name) == "number" for name in split.train.features)
        outside = sum(row[side] for row in fenced for side in sides)
        rate = outside / (rows * numeric) if numeric else None
        return cls(rows=rows, missing=dict(missing), outlier_rate=rate, reading=_reading(split.study))

    @property
    def missing_rate(self) -> float:
        return sum(self.missing.values()) / max(1, self.rows * len(self.missing))


def record(store: Store, kind: Kind, name: str, point: Point) -> None:
    """A name that is recorded again keeps its place in the order."""
    store.write(
        "INSERT INTO history (kind, name, point) VALUES (?, ?, ?) "
        "ON CONFLICT (kind, name) DO UPDATE SET point = excluded.point",
        *(kind, name, point.model_dump_json()),
    )


def record_score(store: Store, kind: Kind, name: str, score: float | None, metric: str) -> None:
    store.write(
        "UPDATE history SET point = json_set(point, '$.score', ?, '$.metric', ?) WHERE kind = ? AND name = ?",
        *(score, metric, kind, name),
    )


def run_name(split: Split) -> str:
    """A run's name in the history. Runs on the same rows share it, so retries do not count as evidence."""
    return digest(split.train.fingerprint, split.test.fingerprint)


def point_of(store: Store, kind: Kind, name: str) -> Point | None:
    rows = store.read("SELECT point FROM history WHERE kind = ? AND name = ?", kind, name)
    return Point.model_validate_json(rows[0]["point"]) if rows else None


def missing_before(store: Store, kind: Kind, name: str, study: Study) -> list[dict[str, tuple[int, int]]]:
    """`Profile.history` for the run or batch called `name`: earlier ones that were read as `study` reads."""
    rows = store.read(
        "SELECT point FROM history WHERE kind = ?1 "
        "AND id < coalesce((SELECT id FROM history WHERE kind = ?1 AND name = ?2), 1e18) "
        "ORDER BY id DESC LIMIT ?3",
        *(kind, name, JUDGED_AGAINST),
    )
    points = [Point.model_validate_json(row["point"]) for row in reversed(rows)]
    points = [point for point in points if point.reading == _reading(study)]
    return [{column: (count, point.rows) for column, count in point.missing.items()} for point in points]


def record_period(store: Store, period: Period) -> None:
    """A batch that is recorded again keeps its place in the order."""
    store.write(
        "INSERT INTO periods (name, period) VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET period = excluded.period",
        *(period.name, period.model_dump_json()),
    )


def periods_before(store: Store, name: str) -> list[Period]:
    """The batches that came before the one called `name`, oldest first."""
    rows = store.read(
        "SELECT period FROM periods WHERE id < coalesce((SELECT id FROM periods WHERE name = ?), 1e18) "
        "ORDER BY id DESC LIMIT ?",
        *(name, MOST_PERIODS),
    )
    return [Period.model_validate_json(row["period"]) for row in reversed(rows)]


def period_of(store: Store, name: str) -> Period | None:
    rows = store.read("SELECT period FROM periods WHERE name = ?", name)
    return Period.model_validate_json(rows[0]["period"]) if rows else None


def arrivals(store: Store) -> dict[str, float]:
    """When each batch's file was written, as it first came."""
    return dict(map(tuple, store.read("SELECT name, json_extract(period, '$.arrived') FROM periods")))


def timeline(store: Store) -> list[dict[str, Any]]:
    """Every point, oldest first, as flat rows."""
    rows = store.read("SELECT * FROM history ORDER BY id")
    points = [Point.model_validate_json(row["point"]) for row in rows]
    return [
        {key: row[key] for key in ("at", "kind", "name")}
        | point.model_dump(exclude={"missing", "reading"})
        | {"missing_rate": point.missing_rate}
        for row, point in zip(rows, points, strict=True)
    ]


def _reading(study: Study) -> str:
    return study.with_(clean=Cleaning(missing=study.clean.missing)).digest({"read", "kinds", "clean"})
