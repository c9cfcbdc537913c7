"""Telling a column that names subjects from an ordinary category or measurement."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ...data.arrays import Positions, run_lengths
from ...data.likeness import MOST_COMPARED, Comparable, at_random
from ...data.splitting.sides import Side

MOST_ROWS = 50_000
"""A sample must be large to hold two rows of the same subject."""
FEWEST_PAIRS = 15
"""With fewer, a standard error means little."""
MOST_CANDIDATES = 12
"""Only the likeliest columns are compared in every feature, which bounds the time."""
MOST_TRIED = 2
"""So many columns are returned, since each is then cross-validated."""
FEWEST_SUBJECTS = 8
"""Fewer values cannot be split into a test side and folds."""
MANY_SUBJECTS = 30
"""Fewer values are an ordinary category, unless their name or their layout says otherwise."""
LARGEST_SHARE = 0.05
"""A value in more of the rows than this, and in four times an even share, is a category's."""
FEW_ROWS_EACH = 25
"""A category with more rows for each value may honestly predict the target."""
ALIKE = 0.5
FAINT = 0.05
"""A smaller likeness in the target cannot inflate a score by much."""
MOSTLY = 0.9

_SUBJECT_NAME = re.compile(
    r"(^|_)(id|uid|uuid|guid|key|mrn|ref|subj|subject|patient|person|participant|respondent|user|customer|"
    r"client|member|account|household|student|employee|speaker|device|session)(_?(id|no|nr|num|number|code))?$"
)


@dataclass(frozen=True)
class Subject:
    """A column whose values each mark some rows that resemble each other."""

    column: str
    named: bool
    """Whether its name suggests subjects."""
    numeric: bool
    balanced: bool
    """Whether most values have the same number of rows, as in a panel."""
    count: int
    rows_each: float
    pairs: tuple[Positions, Positions, Positions]
    """Rows, others with the same value, and controls."""
    together: bool
    """Whether each value's rows follow each other in the source."""


def subjects_in(side: Side, names: list[str], alike: float = ALIKE) -> list[str]:
    """The columns among `names` that may name subjects, the plainest first. `alike` is a clear likeness."""
    rows = np.sort(at_random(np.arange(len(side)))[:MOST_ROWS])
    features, target = side.features[:MOST_COMPARED], side.schema.target
    names = [name for name in names if side.schema.kind(name) not in ("date", "boolean")]
    sample = side.fetch(rows, list(dict.fromkeys([*names, *features, target]))).sort_index()
    comparable = cache(lambda name: Comparable.of(sample[name]))

    found = [each for name in _repeating(sample[names]) if (each := _candidate(sample[name], len(side)))]
    in_target = {each.column: comparable(target).likeness(*each.pairs) for each in found}
    found = [each for each in found if each.named or each.together or in_target[each.column] >= FAINT]
    found.sort(key=lambda each: (not each.named, each.numeric, not each.together, -in_target[each.column]))

    def is_subject(each: Subject) -> bool:
        in_features = np.array(
            [comparable(name).likeness(*each.pairs) for name in features if name != each.column]
        )
        return _is_subject(each, in_target[each.column], in_features, alike)

    subjects = list(filter(is_subject, found[:MOST_CANDIDATES]))
    # Beside a plainer column, an unnamed number is a trait of those subjects, such as their age.
    return [each.column for each in subjects if each is subjects[0] or each.named or not each.numeric][
        :MOST_TRIED
    ]


def _is_subject(each: Subject, in_target: float, in_features: np.ndarray, alike: float) -> bool:
    traits = int((in_features >= alike).sum())
    if each.named or (each.together and (each.balanced or each.count >= MANY_SUBJECTS)):
        return in_target >= FAINT or traits >= 1
    if each.count < MANY_SUBJECTS:
        return False
    if traits >= 2 and in_features.mean() >= alike:
        return True
    return in_target >= alike and each.rows_each <= FEW_ROWS_EACH


def _repeating(sample: pd.DataFrame) -> list[str]:
    """All but the numbers that seldom repeat, which in a wide table are ruled out at once."""
    numbers = sample.select_dtypes("float")
    repeats = (np.diff(np.sort(numbers.to_numpy(), axis=0), axis=0) == 0).sum(axis=0)
    return list(sample.columns.difference(numbers.columns[repeats < FEWEST_PAIRS], sort=False))


def _candidate(column: pd.Series, table_rows: int) -> Subject | None:
    """None unless the sampled `column` has many values that each repeat a little."""
    name, numeric = str(column.name), column.dtype.kind == "f"
    named = bool(_SUBJECT_NAME.search(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).lower()))
    values = column.to_numpy() if numeric else pd.factorize(column)[0]
    rows = np.flatnonzero(column.notna())
    stretches = len(run_lengths(values[rows]))
    rows = at_random(rows)
    rows = rows[values[rows].argsort(kind="stable")]
    sizes = run_lengths(values[rows])
    if not FEWEST_SUBJECTS <= len(sizes) <= len(rows) - FEWEST_PAIRS:
        return None
    if sizes.max() > len(rows) * max(LARGEST_SHARE, 4 / len(sizes)):
        return None

    pairs = np.flatnonzero(np.diff(values[rows]) == 0)
    controls = at_random(np.arange(len(rows)))[pairs]
    if numeric and not named:  # It may be a measurement, and then rows with the next value are as alike.
        following = np.repeat(np.arange(1, len(sizes) + 1), sizes)[pairs] % len(sizes)
        controls = (sizes.cumsum() - sizes)[following] + controls % sizes[following]
    rows_each = 1 + (sizes @ (sizes - 1)) / len(rows) * table_rows / len(column)
    together = stretches - len(sizes) <= (1 - MOSTLY) * len(pairs) and stretches < 2 * len(sizes)
    balanced = bool(np.median(sizes) > 1 and (sizes == np.median(sizes)).mean() > 1 / 2)
    if numeric and not (named or balanced) and (values[rows] % 1).any():
        return None
    paired = rows[pairs], rows[pairs + 1], rows[controls]
    return Subject(name, named, numeric, balanced, len(sizes), rows_each, paired, together)
