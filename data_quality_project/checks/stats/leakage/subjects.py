"""Telling a column that names subjects from an ordinary category or measurement.

Rows of one subject resemble each other. Likeness measures by how much: 0 if they differ as much as rows of
different subjects do, and 1 if they are identical.
"""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ....data.arrays import Positions, run_lengths
from ....data.duplicates.matching import Floats
from ....data.splitting.sides import Train

MOST_ROWS = 50_000
"""A sample must be large to hold two rows of the same subject."""
MOST_PAIRS = 4000
"""Enough pairs of rows to measure a likeness to a few hundredths."""
FEWEST_PAIRS = 15
"""With fewer, a standard error means little."""
SCREENING_ROWS = 200
"""Enough to see that a number has fractions, and to rank it roughly."""
MOST_CANDIDATES = 12
"""Only the likeliest columns are tried as the subject, which bounds the time."""
MOST_COMPARED = 40
"""Likeness is measured in so many features, for the same reason."""
FEWEST_NAMED = 8
"""A column whose name suggests subjects must hold this many."""
FEWEST_UNNAMED = 30
"""Any other must hold this many, or it is an ordinary category."""
LARGEST_SHARE = 0.05
"""A value in more of the rows than this, and in four times an even share, is a category's."""
FEW_ROWS_EACH = 25
"""A category with more rows for each value may honestly predict the target."""
STANDARD_ERRORS = 4
"""A likeness must be this significant, since many columns are tried."""
FAINT = 0.05
"""A smaller likeness in the target cannot inflate a score by much."""

_SUBJECT_NAME = re.compile(
    r"(^|_)(id|uid|uuid|guid|key|mrn|ref|subj|subject|patient|person|participant|respondent|user|customer|"
    r"client|member|account|household|student|employee|speaker|device|session)(_?(id|no|nr|num|number|code))?$"
)


@dataclass(frozen=True)
class Subject:
    column: str
    feature_likeness: float
    target_likeness: float


@dataclass(frozen=True)
class _Candidate:
    name: str
    named: bool
    """Whether its name suggests subjects."""
    numeric: bool
    rows_each: float
    triples: Positions
    """Three arrays: a row, another with the same value, and one with another value."""


def find_subject(train: Train, names: list[str], min_likeness: float) -> Subject | None:
    """The one column among `names` that most plainly names subjects, if any does."""
    rows = np.random.default_rng(0).choice(len(train), min(len(train), MOST_ROWS), replace=False)
    first = train.fetch(rows[:SCREENING_ROWS], names)
    names = [name for name, column in first.items() if column.dtype.kind != "f" or not (column % 1 > 0).any()]
    features, target = train.features[:MOST_COMPARED], train.schema.target
    sample = train.fetch(rows, sorted({*names, *features, target}))
    comparable = cache(lambda name: _comparable(sample[name]))

    def likeness(candidate: _Candidate, name: str) -> float:
        return _likeness(*comparable(name), candidate.triples)

    candidates = [found for name in names if (found := _candidate(train, name, sample[name], rows))]
    in_target = {c.name: np.nan_to_num(likeness(c, target)) for c in candidates}
    candidates = [c for c in candidates if c.named or not c.numeric or in_target[c.name] >= FAINT]
    candidates.sort(key=lambda c: (not c.named, c.numeric, -in_target[c.name]))
    subjects = []
    for candidate in candidates[:MOST_CANDIDATES]:
        alike = np.array([likeness(candidate, name) for name in features if name != candidate.name])
        alike = alike[~np.isnan(alike)]
        subject = Subject(candidate.name, alike.mean() if len(alike) else 0, in_target[candidate.name])
        model_can_tell = candidate.name in train.features or subject.feature_likeness > 0
        if model_can_tell and _is_subject(candidate, subject, (alike >= min_likeness).sum(), min_likeness):
            rank = candidate.named, not candidate.numeric, subject.feature_likeness + subject.target_likeness
            subjects.append((rank, subject))
    return max(subjects, key=lambda ranked: ranked[0])[1] if subjects else None


def _is_subject(candidate: _Candidate, subject: Subject, alike_features: int, limit: float) -> bool:
    """`alike_features` counts the features in which the likeness reaches `limit`."""
    if candidate.named:
        return subject.target_likeness >= FAINT or alike_features >= 1
    if alike_features >= 2 and subject.feature_likeness >= limit:
        return True
    return subject.target_likeness >= limit and candidate.rows_each <= FEW_ROWS_EACH


def _candidate(train: Train, name: str, column: pd.Series, sampled: Positions) -> _Candidate | None:
    """`column` holds the `sampled` rows. None unless it has many values that each repeat a little."""
    named = bool(_SUBJECT_NAME.search(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).lower()))
    numeric = column.dtype.kind == "f"
    values = column.to_numpy() if numeric else pd.factorize(column)[0]
    rows = np.flatnonzero(column.notna())
    ordered = np.sort(values[rows])
    sizes = run_lengths(ordered)
    if not (FEWEST_NAMED if named else FEWEST_UNNAMED) <= len(sizes) <= len(rows) - FEWEST_PAIRS:
        return None
    if sizes.max() > len(rows) * max(LARGEST_SHARE, 4 / len(sizes)):
        return None

    rows = rows[values[rows].argsort(kind="stable")]
    pairs = np.flatnonzero(ordered[:-1] == ordered[1:])
    pairs = pairs[:: 1 + len(pairs) // MOST_PAIRS]
    rng = np.random.default_rng(0)
    if numeric and not named:
        # It may be a measurement. Then rows with the next value are as alike, and equal values may be copies.
        pairs = pairs[train.units[sampled[rows[pairs]]] != train.units[sampled[rows[pairs + 1]]]]
        following = np.repeat(np.arange(1, len(sizes) + 1), sizes)[pairs] % len(sizes)
        others = (sizes.cumsum() - sizes)[following] + rng.integers(sizes[following])
    else:
        others = rng.integers(len(rows), size=len(pairs))
    if len(pairs) < FEWEST_PAIRS:
        return None
    rows_each = 1 + (sizes @ (sizes - 1)) / len(rows) * len(train) / len(sampled)
    return _Candidate(name, named, numeric, rows_each, rows[np.array([pairs, pairs + 1, others])])


def _comparable(column: pd.Series) -> tuple[Floats, bool]:
    """Rough ranks for numbers and dates, and codes for the rest; and whether they are ranks."""
    if column.dtype.kind not in "fM":
        return pd.factorize(column)[0].astype(float), False
    values = column.to_numpy()
    steps = np.sort(values[:SCREENING_ROWS])
    return (steps.searchsorted(values) + steps.searchsorted(values, "right")) / 2, True


def _likeness(values: Floats, ranked: bool, triples: Positions) -> float:
    """0 unless it is significant, and NaN if no rows differ."""
    differences = values[triples[0]] - values[triples[1:]]
    within, between = np.square(differences) if ranked else (differences != 0).astype(float)
    if not between.any():
        return np.nan
    gain = between - within
    if gain.mean() <= STANDARD_ERRORS * gain.std() / np.sqrt(len(gain)):
        return 0.0
    return float(gain.mean() / between.mean())
