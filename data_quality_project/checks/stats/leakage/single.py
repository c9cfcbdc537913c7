"""Leaks through one column: its values, its order, where it is missing, or its words."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ....data.arrays import Positions
from .neighbours import FEW_VALUES, SortedColumn
from .regions import pure_regions
from .search import Leak, LeakSearch, Limits, is_nearly_as_good
from .target import Mask, Target
from .words import telling_words

EASY_COLUMNS = 3
"""A target is honestly easy if so many columns explain it nearly equally well."""
SHARED_ERROR = 0.15
"""Their errors correlate at least this much. Those of noisy copies of the target do not."""
FEW_ROWS = 40
"""An honest measurement often has a pure stretch of fewer rows."""
RARE = 0.15
"""An honest column hardly ever settles that a row has a class with under this share of the rows."""
EXACT_BINS = 0.95
"""A column is the target cut into bins if the target explains this much of it."""
ROUGH_BINS = 0.8
"""The same for a column of `SEVERAL_BINS` levels, which allows for mistakes."""
SEVERAL_BINS = 4
"""Two or three honest kinds may lie far apart in the target. So many seldom do."""
MAJORITY = 0.6
"""Honest columns often have a pure region of a class that holds over this share of the rows."""
MOST_COMPARED = 10
"""Another cause of a pure region is sought among so many of the strongest columns."""
AS_WELL = 0.9
"""Such a cause must explain the region at least this fraction as well as the target does."""


def single_leaks(search: LeakSearch, limits: Limits) -> list[Leak]:
    """For each column that leaks, the plainest way in which it does."""
    leaks = []
    for name, column in search.columns.items():
        flags = list(_of_flags(search, name, limits))
        forms = chain(
            [leak for leak in flags if leak.fails],
            _of_all_rows(search, name, limits),
            flags,
            _of_region(search, name, column, limits),
            _of_some_rows(search, name, limits),
        )
        if leak := next(forms, None):
            leaks.append(leak)
    return leaks


def _of_all_rows(search: LeakSearch, name: str, limits: Limits) -> Iterator[Leak]:
    kind, column, score = search.kind(name), search.columns[name], search.scores[name]
    target, levels = search.target_name, len(column.sizes)
    if kind == "identifier" and score >= limits.identifier:
        how = f"The order of the identifier {name} explains {score:.0%} of {target}"
        yield Leak([name], how, score, limits.identifier)

    if score >= limits.near_exact:
        how = f"{name} alone reproduces {target}: it explains {score:.1%} of it"
        if not column.ordered and levels > max(FEW_VALUES, 2 * search.target.distinct):
            yield Leak(
                [name],
                f"{how}, as it would if it named subjects, and should be the group",
                score,
                limits.near_exact,
            )
        elif kind == "date" and not search.target.classes:
            yield Leak(
                [name],
                f"{how}, as it would in a series that should be split by time",
                score,
                limits.near_exact,
            )
        else:
            yield Leak([name], how, score, limits.near_exact, fails=True)

    if score and not search.target.classes and not column.has_many_values:
        bins = Target(column.values, [str(level) for level in range(levels)], search.target.units)
        binning = search.score(replace(search.by_target, target=bins).explains())
        if binning >= (limit := ROUGH_BINS if levels >= SEVERAL_BINS else EXACT_BINS):
            how = f"{name} is {target} cut into {levels} bins, and explains {score:.0%} of it"
            yield Leak([name], how, binning, limit, fails=binning >= EXACT_BINS and score >= limits.strong)

    if score >= limits.strong:
        alike = [
            other
            for other, s in search.scores.items()
            if 0 < s < limits.near_exact and is_nearly_as_good(s, score)
        ]
        if len(alike) < EASY_COLUMNS or not any(
            _err_together(search, name, other) for other in alike if other != name
        ):
            how = f"{name} alone explains {score:.0%} of {target}, far more than is usual"
            yield Leak([name], how, score, limits.strong)


def _err_together(search: LeakSearch, *names: str) -> bool:
    """Whether two columns are still related among rows that have nearly the same target."""
    steps = []
    for column in (search.columns[name] for name in names):
        step = np.diff(rankdata(column.values)[search.by_target.order])
        steps.append(step if column.ordered else step != 0)
    return not abs(np.corrcoef(steps)[0, 1]) < SHARED_ERROR


def _of_flags(search: LeakSearch, name: str, limits: Limits) -> Iterator[Leak]:
    """Leaks through a yes-or-no fact about the cells: being missing, or holding a word."""

    def leaks_of(flag: Mask, no: str, yes: str, tries: int = 1) -> Iterator[Leak]:
        column = SortedColumn(flag.astype(float), search.target, ordered=False)
        for event, outcome in search.target.outcomes.items():
            score = search.score(replace(column, target=outcome).explains(), tries)
            if score >= limits.missing_or_word:
                how = f"Knowing where {name} {yes} explains {score:.1%} of {search.about(event)}"
                yield Leak(
                    [name], how, score, limits.missing_or_word, score >= limits.near_exact and not event
                )
        yield from _of_region(search, name, column, limits, (no, yes), tries)

    if (missing := np.isnan(search.values[name])).any():
        yield from leaks_of(missing, "is present", "is missing")
    if search.cells[name].dtype.kind == "O" and search.columns[name].has_many_values:
        words, tries = telling_words(search.cells[name], search.target)
        for word, held in words.items():
            yield from leaks_of(held, f"lacks the word {word!r}", f"holds the word {word!r}", tries)


def _of_region(
    search: LeakSearch,
    name: str,
    column: SortedColumn,
    limits: Limits,
    labels: tuple[str, str] | None = None,
    tries: int = 1,
) -> Iterator[Leak]:
    """If `column` is a flag, `labels` put its no and its yes into words."""
    for region in pure_regions(column, search.by_target):
        # Honest columns more often settle a majority class or one end of a number, so those need more rows.
        is_rare = len(search.target.classes) == 2 and region.base_rate < RARE
        if is_rare:
            limit = limits.given_away / 4
        elif region.base_rate > MAJORITY:
            limit = 3 * limits.given_away
        else:
            limit = limits.given_away if search.target.classes else 2 * limits.given_away
        if region.coverage < limit or not search.is_significant(region.evidence, tries):
            continue
        if not is_rare and _has_other_cause(search, name, region.rows, limits):
            continue
        if labels:
            where = labels[int(column.values[region.rows[0]])]
        else:
            where = f"is {_described(search.cells[name].iloc[region.rows], column.ordered)}"
        how = (
            f"Where {name} {where}, {search.target_name} {region.event} in {region.purity:.0%} of "
            f"{len(region.rows):,} rows, which gives away {region.coverage:.0%} of such rows"
        )
        is_usual = not labels and (
            search.is_easy([name]) or (column.has_many_values and len(region.rows) < FEW_ROWS)
        )
        yield Leak([name], how, region.coverage, limit, rows=region.rows, is_usual=is_usual)


def _has_other_cause(search: LeakSearch, name: str, region: Positions, limits: Limits) -> bool:
    """Whether time or another number picks out the region's rows about as well as the target does.

    Then they are a real kind, such as senior staff, and were not marked after the outcome. A number whose
    own pure region is mostly the same rows does not count, or two leaks would excuse each other.
    """
    inside = np.isin(np.arange(len(search.rows)), region)
    membership = search.target.yes_or_no(inside)
    needed = AS_WELL * replace(search.by_target, target=membership).explains().score
    if search.series and replace(search.series, target=membership).explains().score > needed:
        return True
    others = sorted(search.scores.keys() - {name}, key=lambda other: (-search.scores[other], other))
    for other in others[:MOST_COMPARED]:
        if search.kind(other) != "number" or search.scores[other] >= limits.near_exact:
            continue
        if search.score_where_present(search.values[other], membership) > needed:
            regions = pure_regions(search.columns[other], search.by_target)
            if not any(inside[own.rows].mean() > 0.5 for own in regions):
                return True
    return False


def _of_some_rows(search: LeakSearch, name: str, limits: Limits) -> Iterator[Leak]:
    """A numeric target that is copied into part of the rows, with anything else in the rest."""
    if search.kind(name) != "number" or search.target.classes:
        return
    values, y, target = search.values[name], search.target.values, search.target_name
    equal, present = values == y, ~np.isnan(values)
    if len(np.unique(y[equal])) > FEW_VALUES:
        # Two rounded columns that are merely close are about as often one step apart as equal.
        one_above = values == np.append(np.unique(y)[1:], np.nan)[search.target.dense_ranks]
        if equal.mean() - 3 * one_above.mean() >= limits.given_away:
            how = f"{name} equals {target} in {equal.mean():.0%} of the rows"
            yield Leak([name], how, equal.mean(), limits.given_away, rows=np.flatnonzero(equal))
    share = search.score(search.columns[name].follows_exactly())
    if share >= limits.given_away and search.by_target.has_many_values:
        how = f"In part of the rows, {name} follows {target} exactly, over {share:.0%} of its values"
        yield Leak([name], how, share, limits.given_away)
    if (
        not present.all()
        and (score := search.score_where_present(values, search.target)) >= limits.near_exact
    ):
        how = f"Where {name} is present, it explains {score:.1%} of {target}"
        yield Leak([name], how, score, limits.near_exact, rows=np.flatnonzero(present))


def _described(cells: pd.Series, ordered: bool) -> str:
    present = cells.dropna()
    if present.empty:
        return "missing"
    if cells.dtype.kind in "fM":
        low, high = (
            f"{end:g}" if cells.dtype.kind == "f" else str(end) for end in present.agg(["min", "max"])
        )
        return low if low == high else f"from {low} to {high}"
    if ordered:
        return "within one stretch of its order"
    levels = present.astype("str").value_counts().index
    listed = " or ".join(map(repr, levels[:3]))
    return f"{listed} or one of {len(levels) - 3} more" if len(levels) > 3 else listed
