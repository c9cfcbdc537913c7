"""Telling a column that names subjects from an ordinary category or measurement."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..splitting.sides import Train
from ..tables.fingerprints import mix
from ..tables.matching import Field, Rows, run_lengths

SAMPLE_ROWS = 10_000
MOST_CANDIDATES, MOST_WITNESSES = 12, 40
FEWEST_PAIRS = 15
FEWEST_NAMED, FEWEST_UNNAMED = 8, 30
"""How many subjects a column must hold, if its name suggests subjects and if it does not."""
LARGEST_SHARE = 0.05
"""No subject holds more of the rows than this, or than four times an even share."""
FEW_ROWS_EACH = 25
STANDARD_ERRORS = 4
FAINT = 0.05

_SUBJECT_NAME = re.compile(
    r"(^|_)(id|uid|uuid|guid|key|mrn|ref|subj|subject|patient|person|participant|respondent|user|customer|"
    r"client|member|account|household|student|employee|speaker|device|session)(_?(id|no|nr|num|number|code))?$"
)


@dataclass(frozen=True)
class Subject:
    column: str
    count: int
    likeness: float
    """How alike a subject's rows are in the other columns: 0 as strangers, 1 identical."""
    outcome_likeness: float


@dataclass(frozen=True)
class _Candidate:
    name: str
    named: bool
    numeric: bool
    coded: bool
    count: int
    within: Rows
    """Pairs of rows that share a value."""
    between: Rows
    """Pairs that do not. For numbers they hold adjacent values, as close measurements make alike rows too."""


def find_subject(train: Train, names: list[str], min_likeness: float) -> Subject | None:
    """The one column among `names` that most plainly names subjects, if any does."""
    candidates = [found for name in names if (found := _candidate(train, name))]
    outcomes = {found.name: _likeness(train.y, found) for found in candidates}
    candidates.sort(key=lambda c: (not c.named, c.numeric, -outcomes[c.name]))
    subjects = []
    for found in candidates[:MOST_CANDIDATES]:
        others = [name for name in train.features if name != found.name][:MOST_WITNESSES]
        alike = np.array([_likeness(train.frame[name], found) for name in others])
        alike, outcome = alike[~np.isnan(alike)], np.nan_to_num(outcomes[found.name])
        likeness = float(alike.mean()) if len(alike) else 0.0
        if _is_subject(found, alike, outcome, len(train) / found.count, min_likeness):
            subject = Subject(found.name, found.count, likeness, outcome)
            subjects.append(((found.named, not found.numeric, likeness + outcome), subject))
    return max(subjects, key=lambda ranked: ranked[0])[1] if subjects else None


def sounds_like_subject(name: str) -> bool:
    return bool(_SUBJECT_NAME.search(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def _is_subject(found: _Candidate, alike: np.ndarray, outcome: float, each: float, limit: float) -> bool:
    """The less a column looks like an identifier, the more its rows must resemble each other."""
    traits = int((alike >= limit).sum())
    if found.named:
        return outcome >= FAINT or traits >= 1
    if found.coded and each <= FEW_ROWS_EACH and outcome >= FAINT:
        return True
    if traits >= 2 and alike.mean() >= limit:
        return outcome >= FAINT or not found.numeric
    if found.coded and traits >= 2:
        return outcome >= FAINT
    return outcome >= limit and each <= FEW_ROWS_EACH and (traits >= 1 or not found.numeric)


def _candidate(train: Train, name: str) -> _Candidate | None:
    column = train.frame[name]
    numeric = column.dtype.kind == "f"
    if numeric and (column.to_numpy()[:SAMPLE_ROWS] % 1 > 0).any():
        return None
    values = column.to_numpy() if numeric else pd.factorize(column)[0].astype(float)
    rows = np.flatnonzero(column.notna())
    sizes = run_lengths(np.sort(values[rows]))
    named = sounds_like_subject(name)
    if not (FEWEST_NAMED if named else FEWEST_UNNAMED) <= len(sizes) <= len(rows) - FEWEST_PAIRS:
        return None
    if sizes.max() > len(rows) * max(LARGEST_SHARE, 4 / len(sizes)):
        return None
    if len(sizes) > SAMPLE_ROWS:  # sample whole subjects
        rows = rows[mix(values[rows].view(np.uint64)) % np.uint64(len(sizes) // SAMPLE_ROWS + 1) == 0]
    rng = np.random.default_rng(0)
    rows = rng.permutation(rows[rng.random(len(rows)) * len(rows) < 10 * SAMPLE_ROWS])
    rows = rows[values[rows].argsort(kind="stable")]
    pairs = np.array([rows[:-1], rows[1:]])
    same = values[pairs[0]] == values[pairs[1]]
    starts = np.flatnonzero(same)
    within = pairs[:, starts[:: 1 + len(starts) // SAMPLE_ROWS]]
    # Each of those rows is also set against a row of the next value, or of any value.
    after = values[rows].searchsorted(values[within[0]], "right")
    strangers = rows[(after + rng.integers(len(rows), size=len(after)) * (named or not numeric)) % len(rows)]
    record = train.units
    kept = record[within[0]] != record[within[1]]  # copies are alike for another reason
    if kept.sum() < FEWEST_PAIRS:
        return None
    if numeric:
        coded = np.ptp(values[rows]) < 1.1 * len(sizes) and values[rows].min() in (0, 1)
    else:
        coded = column.iloc[within[0, :100]].astype("str").str.fullmatch(r"\S*\d\S*").all()
    between = np.array([within[0], strangers])
    return _Candidate(name, named, numeric, bool(coded), len(sizes), within[:, kept], between[:, kept])


def _likeness(column: pd.Series, found: _Candidate) -> float:
    """One minus the difference within a value over that between values; 0 unless it is beyond chance."""
    rows = np.concatenate([found.within.ravel(), found.between[1]])
    values = Field(column.iloc[rows]).values
    if column.dtype.kind in "fM":
        first, second, stranger = pd.Series(values).rank().to_numpy().reshape(3, -1)
        near, far = np.square(first - second), np.square(first - stranger)
    else:
        first, second, stranger = values.reshape(3, -1)
        near, far = (first != second).astype(float), (first != stranger).astype(float)
    if not far.any():
        return np.nan
    gain = far - near
    independent = min(len(gain), FEW_ROWS_EACH * found.count)
    return (
        float(gain.mean() / far.mean())
        if gain.mean() * independent**0.5 > STANDARD_ERRORS * gain.std()
        else 0.0
    )
