"""Choosing the split that a table calls for. Of all that is learned, only this sees the whole table."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ...config import progress
from ...data.splitting.by_time import instants
from ...data.splitting.sides import Side, Split
from ...data.splitting.split import make_split
from ...data.splitting.structure import Structure
from ...io.frames import is_missing
from ...io.raw import Raw
from .overlap import overlap_of
from .subjects import MANY_SUBJECTS, subjects_in
from .times import follows_time, serial_likeness, time_in

if TYPE_CHECKING:
    from .optimism import Optimism, Probe

FEWEST_ROWS = 60
"""In fewer rows, no drop in a score can be told from noise."""
ALIKE = 0.3
"""The order of the rows is examined if consecutive ones are this alike."""
SERIES = 0.75
"""A target that is this alike from one moment to the next is a time series, whatever the score says."""
TEST_SUBJECTS = 100
TEST_SHARES = 0.2, 0.3
"""Subjects, not rows, decide how wide an interval is. So with few of them, a larger share is held out."""
MICROSECONDS = {"days": 86_400e6, "hours": 3600e6, "minutes": 60e6, "seconds": 1e6}


def first_split(raw: Raw) -> Split:
    """The split of a study that has no history."""
    return make_split(raw, inferred=infer_structure(raw))[0]


@progress.doing("looking for subjects and times")
def infer_structure(raw: Raw) -> Structure | None:
    """None where the study's own settings stand: they are declared, or the rows are independent."""
    study, frame = raw.study, raw.table.frame
    if study.split.by != "auto" or not study.target or raw.given_test or (study.group and not study.time):
        return None
    side = Side(frame[~is_missing(frame, study.target)], raw.schema, study)
    if len(side) < FEWEST_ROWS or not side.features:
        return None
    search = _Search(side)
    found = Structure(time=study.time) if study.time else search.harshest()
    if found and (found.time or found.by == "order") and study.split.gap is None:
        found = search.with_gap(found)
    elif found and (found.group or found.by == "runs") and "test_size" not in study.split.model_fields_set:
        share = np.clip(TEST_SUBJECTS / search.count_subjects(found), *TEST_SHARES)
        found = found.model_copy(update={"test_size": round(float(share), 2)})
    return None if found == Structure(time=study.time) else found


class _Search:
    def __init__(self, side: Side) -> None:
        self.side, study = side, side.study
        self.names = [
            name for name in side.frame if name not in (study.target, study.time, *study.unavailable)
        ]
        self.time = study.time or time_in(side, self.names)
        self.subjects = cache(self._subjects)
        self.probe = cache(self._probe)

    def harshest(self) -> Structure | None:
        """The candidate with the greatest optimism, so that the score holds for the others too."""
        found = dict(self._that_matter(self._columns()))
        found |= self._without_a_column(list(found))
        if not found:
            return self._series()
        chosen = next(iter(found))
        for other, optimism in found.items():  # A later one is less plain, so it must be clearly harsher.
            if replace(optimism, claimed=optimism.claimed - found[chosen].drop).matters:
                chosen = other
        reason = f"In cross-validation on {_held_out(chosen)}, {found[chosen]}."
        if others := [_held_out(other) for other in found if other != chosen]:
            reason += f" It falls no further on {' or on '.join(others)}."
        return chosen.model_copy(update={"reason": reason})

    def with_gap(self, found: Structure) -> Structure:
        study = found.applied_to(self.side.study)
        dated = replace(self.side, study=study)
        dated = replace(dated, frame=dated.frame[~np.isnan(instants(dated.frame, study))])
        for series in [study.group] if study.group else [*self.subjects(), None]:
            if len(dated) >= FEWEST_ROWS and (width := overlap_of(dated, series)):
                gap = (
                    _span(width)
                    if study.time and dated.schema.kind(study.time) == "date"
                    else _rounded(width)
                )
                parted = found.model_copy(update={"gap": gap})
                if (optimism := self.probe().optimism(parted, against=found)) and optimism.matters:
                    reason = f"Labels less than {gap} apart are alike, and with that gap {optimism}."
                    return parted.model_copy(update={"reason": f"{found.reason} {reason}".strip()})
        return found

    def count_subjects(self, found: Structure) -> int:
        return int(replace(self.side, study=found.applied_to(self.side.study)).groups.max()) + 1

    def _columns(self) -> list[Structure]:
        groups = [Structure(group=name) for name in self.subjects()]
        return [*groups, Structure(time=self.time)] if self.time else groups

    def _without_a_column(self, known: list[Structure]) -> dict[Structure, Optimism]:
        if any(each.group for each in known):
            return {}
        in_target, in_features = serial_likeness(self.side)
        alike, runs = in_features.mean() >= ALIKE, Structure(by="runs")
        found = dict(self._that_matter([runs] if alike and self.count_subjects(runs) > MANY_SUBJECTS else []))
        # Classes in long stretches, beside features that show no order, have merely been sorted.
        is_series = in_target >= SERIES and (alike or self.side.schema.task == "regression")
        if not known and (is_series or (alike and in_target >= ALIKE and not found)):
            found |= self._that_matter([Structure(by="order")])
        return found

    def _that_matter(self, candidates: Iterable[Structure]) -> Iterator[tuple[Structure, Optimism]]:
        for candidate in candidates:
            optimism = self.probe().optimism(candidate)
            if optimism and optimism.matters:
                yield candidate, optimism

    def _series(self) -> Structure | None:
        name = self.time
        likeness = follows_time(self.side, name) if name and self.side.schema.kind(name) == "date" else 0
        if likeness >= SERIES and self.probe().optimism(Structure(time=name)):
            return Structure(time=name, reason=f"{name} alone explains {likeness:.0%} of the target.")
        return None

    def _subjects(self) -> list[str]:
        taken = {self.time, *self.side.study.treated_columns}
        return subjects_in(self.side, [name for name in self.names if name not in taken])

    def _probe(self) -> Probe:
        from .optimism import Probe  # It needs scikit-learn, which is slow to import.

        return Probe(self.side)


def _held_out(structure: Structure) -> str:
    if structure.group or structure.time:
        return f"new values of {structure.group}" if structure.group else f"later values of {structure.time}"
    return "new runs of like rows" if structure.by == "runs" else "later rows"


def _span(microseconds: float) -> str:
    """Rounded up, in the longest unit that it holds several of."""
    unit = next((unit for unit, length in MICROSECONDS.items() if microseconds >= 2 * length), "seconds")
    return f"{math.ceil(microseconds / MICROSECONDS[unit])} {unit}"


def _rounded(width: float) -> float:
    return float(math.ceil(width)) if width >= 1 else float(f"{width:.2g}")
