"""Telling a column that names subjects from an ordinary category or measurement."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd

from ....data.arrays import Positions, run_lengths
from ....data.duplicates.matching import Floats
from ....data.splitting.sides import Train

SAMPLE_ROWS, SAMPLE_PAIRS, RANK_STEPS = 50_000, 4000, 200
MOST_CANDIDATES, MOST_WITNESSES = 12, 40
FEWEST_PAIRS = 15
FEWEST_NAMED, FEWEST_UNNAMED = 8, 30
"""How many subjects a column must hold, if its name suggests subjects and if it does not."""
LARGEST_SHARE = 0.05
"""No subject holds more of the rows than this, or than four times an even share."""
FEW_ROWS_EACH = 25
STANDARD_ERRORS = 4
FAINT = 0.05
NUMBERED_SLACK = 1.2
"""Subjects numbered from 0 or 1 leave few numbers out."""

_SUBJECT_NAME = re.compile(
    r"(^|_)(id|uid|uuid|guid|key|mrn|ref|subj|subject|patient|person|participant|respondent|user|customer|"
    r"client|member|account|household|student|employee|speaker|device|session)(_?(id|no|nr|num|number|code))?$"
)


@dataclass(frozen=True)
class Subject:
    column: str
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
    rows_each: float
    triples: Positions
    """A row, another with its value, and one without.

    For a number the last holds the next value, since close measurements make alike rows too.
    """


def find_subject(train: Train, names: list[str], min_likeness: float) -> Subject | None:
    """The one column among `names` that most plainly names subjects, if any does."""
    rows = np.random.default_rng(0).choice(len(train), min(len(train), SAMPLE_ROWS), replace=False)
    glance = train.fetch(rows[:RANK_STEPS], names)
    names = [
        name for name, column in glance.items() if column.dtype.kind != "f" or not (column % 1 > 0).any()
    ]
    needed = {*names, *train.features[:MOST_WITNESSES], train.schema.target}
    sample = train.fetch(rows, sorted(needed))

    @cache
    def likeness_in(name: str) -> Callable[[_Candidate], float]:
        column = sample[name]
        return partial(_likeness, _comparable(column), column.dtype.kind in "fM")

    outcome = likeness_in(train.schema.target)
    candidates = [found for name in names if (found := _candidate(train, name, sample[name], rows))]
    candidates = [c for c in candidates if c.named or not c.numeric or outcome(c) >= FAINT]
    candidates.sort(key=lambda c: (not c.named, c.numeric, -outcome(c)))
    subjects = []
    for found in candidates[:MOST_CANDIDATES]:
        alike = np.array([likeness_in(n)(found) for n in train.features[:MOST_WITNESSES] if n != found.name])
        alike = alike[~np.isnan(alike)]
        subject = Subject(found.name, alike.sum() / max(len(alike), 1), np.nan_to_num(outcome(found)))
        recognisable = found.name in train.features or subject.likeness > 0
        if recognisable and _is_subject(found, subject, int((alike >= min_likeness).sum()), min_likeness):
            rank = found.named, not found.numeric, subject.likeness + subject.outcome_likeness
            subjects.append((rank, subject))
    return max(subjects, key=lambda ranked: ranked[0])[1] if subjects else None


def sounds_like_subject(name: str) -> bool:
    return bool(_SUBJECT_NAME.search(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def _is_subject(found: _Candidate, subject: Subject, traits: int, limit: float) -> bool:
    """The less a column looks like an identifier, the more its rows must resemble each other.

    `traits` counts the other columns in which they reach the `limit` of likeness.
    """
    matters, small = subject.outcome_likeness >= FAINT, found.rows_each <= FEW_ROWS_EACH
    if found.named:
        return matters or traits >= 1
    if found.coded and matters and (small or traits >= 2):
        return True
    if traits >= 2 and subject.likeness >= limit:
        return True
    return subject.outcome_likeness >= limit and small and (traits >= 1 or not found.numeric)


def _candidate(train: Train, name: str, column: pd.Series, sample: Positions) -> _Candidate | None:
    """`column` holds the rows `sample`."""
    named, numeric = sounds_like_subject(name), column.dtype.kind == "f"
    values = column.to_numpy() if numeric else pd.factorize(column)[0]
    rows = np.flatnonzero(column.notna())
    ordered = np.sort(values[rows])
    sizes = run_lengths(ordered)
    if not (FEWEST_NAMED if named else FEWEST_UNNAMED) <= len(sizes) <= len(rows) - FEWEST_PAIRS:
        return None
    if sizes.max() > len(rows) * max(LARGEST_SHARE, 4 / len(sizes)):
        return None

    rows = rows[values[rows].argsort(kind="stable")]
    starts = np.flatnonzero(ordered[:-1] == ordered[1:])
    starts = starts[:: 1 + len(starts) // SAMPLE_PAIRS]
    after = np.repeat(np.arange(1, len(sizes) + 1), sizes)[starts] % len(sizes)
    reach = sizes[after] if numeric and not named else len(rows)
    strangers = (sizes.cumsum() - sizes)[after] + np.random.default_rng(0).integers(reach, size=len(after))
    triples = rows[np.array([starts, starts + 1, strangers % len(rows)])]
    first, second = train.units[sample[triples[:2]]]
    kept = first != second  # copies are alike for another reason
    kept |= (named or not numeric) and kept.mean() < 0.5  # unless being alike is what made them copies
    if kept.sum() < FEWEST_PAIRS:
        return None
    if numeric:
        coded = (
            ordered[0] in (0, 1)
            and ordered[-1] < NUMBERED_SLACK * len(sizes)
            and sizes.std() < sizes.mean() / 2
        )
    else:
        coded = column.iloc[triples[0, :RANK_STEPS]].astype("str").str.fullmatch(r"\S*\d\S*").all()
    each = 1 + (sizes @ (sizes - 1)) / len(rows) * len(train) / len(sample)
    return _Candidate(name, named, numeric, bool(coded), len(sizes), each, triples[:, kept])


def _comparable(column: pd.Series) -> Floats:
    """Rough ranks for numbers and dates, codes for the rest."""
    if column.dtype.kind not in "fM":
        return pd.factorize(column)[0].astype(float)
    values = column.to_numpy()
    steps = np.sort(values[:RANK_STEPS])
    return (steps.searchsorted(values) + steps.searchsorted(values, "right")) / 2


def _likeness(values: Floats, ranked: bool, found: _Candidate) -> float:
    """How much less rows differ within a value than between values; 0 unless that is beyond chance."""
    first, *others = values[found.triples]
    apart = first - np.array([*others, np.roll(first, len(first) // 2)])
    near, far, anyone = np.square(apart) if ranked else (apart != 0).astype(float)
    if not far.any():
        return np.nan
    gain = far - near
    if gain.mean() * min(len(gain), FEW_ROWS_EACH * found.count) ** 0.5 <= STANDARD_ERRORS * gain.std():
        return 0.0
    measure = found.numeric and not found.named
    return float(gain.mean() / max(far.mean(), anyone.mean() * measure))
