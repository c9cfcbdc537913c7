"""Leaks through one column: its values, its order, its gaps or its words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....data.arrays import Positions
from .probes import FEW_VALUES, HEAP_SHARE, Probe
from .sample import Leak, Limits, Sample, is_peer
from .subjects import sounds_like_subject
from .target import Target
from .words import telling_words

EXACT_BINS = 0.95
ROUGH_BINS, SEVERAL_BINS = 0.8, 4
"""Two or three honest kinds may lie apart in the target. So many are bins, even with some mistakes."""
BEYOND_PEERS = 0.96
"""A column that explains this much is reported even if others do nearly as well."""
GOOD_MEASURE, COMPANY = 0.4, 3
"""A target is honestly easy if so many smooth measurements each explain this share of it."""
STILL_PREDICTS = 0.15
MOST_WITNESSES, AS_WELL, SAME_ROWS = 10, 0.9, 0.5
MAJORITY, WEAK_FORM, WEAK_END = 0.6, 3, 2
"""Giving away a majority class, and one end of a number, count at so many times the usual share."""


def single_leaks(sample: Sample, limits: Limits) -> list[Leak]:
    """The plainest leak of each column that has one."""
    scores = {name: score for name, score in sample.scores.items() if 0 < score < limits.near_exact}
    smooth = {n for n in scores if scores[n] >= GOOD_MEASURE and _is_smooth(sample, n)}
    honest = smooth if len(smooth) >= COMPANY else set()
    found: dict[str, Leak] = {}
    # Honest predictors of an easy target come in company. A leak is no company, so look again without those.
    for names in (sample.columns, [name for name in scores if scores[name] >= limits.strong]):
        best = sorted(scores.keys() - found.keys(), key=lambda name: -scores[name])[:2]
        for name in [name for name in names if name not in found]:
            rival = max((scores[other] for other in best if other != name), default=0.0)
            if leak := next(_leaks_of(sample, name, limits, rival, honest=name in honest), None):
                found[name] = leak
    return list(found.values())


def _is_smooth(sample: Sample, name: str) -> bool:
    sizes = sample.probes[name].sizes
    return (
        sample.kind(name) == "number"
        and len(sizes) > FEW_VALUES
        and sizes.max() < 5 * HEAP_SHARE * sizes.sum()
    )


def _leaks_of(sample: Sample, name: str, limits: Limits, rival: float, *, honest: bool) -> Iterator[Leak]:
    """Every form of leak, plainest first."""
    kind, probe, score, target = sample.kind(name), sample.probes[name], sample.scores[name], sample.name
    many = len(probe.sizes) > FEW_VALUES
    flags = list(_of_gaps_and_words(sample, name, limits))
    yield from (leak for leak in flags if leak.near_exact)

    numbered = kind == "identifier" or (many and sounds_like_subject(name) and probe.sizes.max() == 1)
    if numbered and score >= limits.identifier:
        how = f"The order of the identifier {name} explains {score:.0%} of {target}"
        yield Leak([name], how, score, limits.identifier)
    if score >= limits.near_exact:
        how = f"{name} alone reproduces {target}: it explains {score:.1%} of it"
        subjects = many and len(probe.sizes) > 2 * sample.target.distinct
        if subjects and (not probe.ordered or sounds_like_subject(name)):
            yield Leak(
                [name], f"{how}, as it would if it named subjects for `group`", score, limits.near_exact
            )
        if kind == "date" and not sample.target.classes:
            yield Leak([name], f"{how}, as it would in a series that needs `time`", score, limits.near_exact)
        yield Leak([name], how, score, limits.near_exact, near_exact=True)
    limit = ROUGH_BINS if len(probe.sizes) >= SEVERAL_BINS else EXACT_BINS
    if score and (binning := sample.sure(probe.is_binning())) >= limit:
        how = f"{name} is {target} cut into {len(probe.sizes)} bins, and explains {score:.0%} of it"
        yield Leak([name], how, binning, limit, near_exact=binning >= EXACT_BINS and score >= limits.strong)
    if score >= limits.strong and (score >= BEYOND_PEERS or not (honest or is_peer(rival, score))):
        yield Leak(
            [name],
            f"{name} alone explains {score:.0%} of {target}, far more than is usual",
            score,
            limits.strong,
        )

    yield from flags
    if not honest:
        yield from _of_region(sample, name, probe, limits)
    if kind == "number" and not sample.target.classes:
        yield from _of_some_rows(sample, name, limits)


def _of_gaps_and_words(sample: Sample, name: str, limits: Limits) -> Iterator[Leak]:
    if (gaps := np.isnan(sample.values[name])).any():
        yield from _of_flag(sample, name, gaps, (f"{name} is present", f"{name} is missing"), limits)
    if sample.columns[name].dtype.kind == "O" and len(sample.probes[name].sizes) > FEW_VALUES:
        words, tries = telling_words(sample.columns[name], sample.target)
        for word, held in words.items():
            facts = f"{name} lacks the word {word!r}", f"{name} holds the word {word!r}"
            yield from _of_flag(sample, name, held, facts, limits, tries)


def _of_flag(
    sample: Sample, name: str, flag: NDArray[np.bool_], facts: tuple[str, str], limits: Limits, tries: int = 1
) -> Iterator[Leak]:
    """A yes-or-no fact about a column, such as a gap or a word. `facts` put its no and its yes in words."""
    probe = Probe(flag.astype(float), sample.target, ordered=False)
    for event, outcome in sample.target.readings.items():
        score = sample.sure(Probe(probe.values, outcome, ordered=False).explains(), tries)
        if score >= limits.gap_or_word:
            how = f"Knowing where {facts[1]} explains {score:.1%} of {sample.about(event)}"
            yield Leak([name], how, score, limits.gap_or_word, score >= limits.near_exact and not event)
    if (binning := sample.sure(probe.is_binning(), tries)) >= EXACT_BINS:
        yield Leak(
            [name],
            f"Knowing where {facts[1]} tells whether {sample.name} is high or low",
            binning,
            EXACT_BINS,
        )
    yield from _of_region(sample, name, probe, limits, facts, tries)


def _of_region(
    sample: Sample, name: str, probe: Probe, limits: Limits, facts: tuple[str, ...] = (), tries: int = 1
) -> Iterator[Leak]:
    for region in probe.pure_regions():
        base_rate = region.purity * len(region.rows) / region.coverage / len(sample.rows)
        weak = WEAK_FORM if base_rate > MAJORITY else 1 if sample.target.classes else WEAK_END
        limit = limits.given_away * weak
        if region.coverage < limit or not sample.beyond_chance(region.nats, tries):
            continue
        tail = probe.ordered and region.coverage < MAJORITY and _is_smooth(sample, name)
        if tail and _explains_rest(probe, region.rows):
            continue
        if _has_other_cause(sample, name, region.rows, limits):
            continue
        cells = sample.columns[name].iloc[region.rows]
        where = (
            facts[int(probe.values[region.rows[0]])]
            if facts
            else f"{name} is {_described(cells, probe.ordered)}"
        )
        how = (
            f"Where {where}, {sample.name} {region.event} in {region.purity:.0%} of {len(cells):,} rows, "
            f"which gives away {region.coverage:.0%} of such rows"
        )
        yield Leak([name], how, region.coverage, limit, rows=region.rows)


def _has_other_cause(sample: Sample, name: str, region: Positions, limits: Limits) -> bool:
    """What is written down from the outcome follows the outcome best. A real kind shows in other numbers too.

    A number that gives rows away itself is no witness, or two leaks would clear each other.
    """
    target = sample.target
    inside = Target(
        np.bincount(region, minlength=len(sample.rows)).astype(float), ["no", "yes"], target.units
    )
    by_target = Probe(target.values, inside, ordered=not target.classes).explains().score
    witnesses = sorted(sample.scores.keys() - {name}, key=lambda other: (-sample.scores[other], other))
    return any(
        sample.kind(other) == "number"
        and sample.scores[other] < limits.near_exact
        and sample.where_present(sample.values[other], inside) > max(AS_WELL * by_target, 0)
        and not any(
            np.isin(own.rows, region).mean() > SAME_ROWS for own in sample.probes[other].pure_regions()
        )
        for other in witnesses[:MOST_WITNESSES]
    )


def _explains_rest(probe: Probe, region: Positions) -> bool:
    """An honest measurement goes on predicting outside its pure range."""
    rest = np.ones(len(probe.values), bool)
    rest[region] = False
    return Probe(probe.values[rest], probe.target.part(rest)).explains().score >= STILL_PREDICTS


def _of_some_rows(sample: Sample, name: str, limits: Limits) -> Iterator[Leak]:
    """A numeric target given away in part of the rows, with zeros, gaps or other numbers in the rest."""
    values, y, probe = sample.values[name], sample.target.values, sample.probes[name]
    if len(probe.sizes) > FEW_VALUES and (zero := values == 0).mean() > 0.5:
        yield from _of_region(
            sample,
            name,
            Probe(zero * 1.0, sample.target, False),
            limits,
            (f"{name} is not 0", f"{name} is 0"),
        )
    equal, present = values == y, ~np.isnan(values)
    # Rows that are merely close in two rounded columns are as often one step apart as equal.
    share = equal.mean() - (values == sample.target.next_value).mean() * WEAK_FORM
    if share >= limits.given_away and len(np.unique(y[equal])) > FEW_VALUES:
        how = f"{name} equals {sample.name} in {equal.mean():.0%} of the rows"
        yield Leak([name], how, equal.mean(), limits.given_away, rows=np.flatnonzero(equal))
    if sample.target.distinct > FEW_VALUES and (share := sample.sure(probe.in_step())) >= limits.given_away:
        how = f"In part of the rows, {name} follows {sample.name} exactly, over {share:.0%} of its values"
        yield Leak([name], how, share, limits.given_away)
    if not present.all() and (score := sample.where_present(values, sample.target)) >= limits.near_exact:
        how = f"Where {name} is present, it explains {score:.1%} of {sample.name}"
        yield Leak([name], how, score, limits.near_exact, rows=np.flatnonzero(present))


def _described(cells: pd.Series, ordered: bool) -> str:
    present = cells.dropna()
    if present.empty:
        return "missing"
    if cells.dtype.kind in "fM":
        low, high = (
            f"{end:g}" if cells.dtype.kind == "f" else str(end) for end in (present.min(), present.max())
        )
        return low if low == high else f"from {low} to {high}"
    if ordered:
        return "within one stretch of its order"
    levels = present.astype("str").value_counts().index
    return " or ".join(map(repr, levels[:3])) + (
        f" or one of {len(levels) - 3} more" if len(levels) > 3 else ""
    )
