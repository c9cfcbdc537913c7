"""Batches judged by the periods before them."""

import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.catalog import batch_checks
from data_quality_project.checks.runner import run_checks
from data_quality_project.checks.stats.drift.remembering import remembered
from data_quality_project.data.periods.past import Past, Period
from data_quality_project.data.profile import Profile
from data_quality_project.data.splitting.sides import Holdout, Split
from tests.tables import split_of


def day(n, rows=None):
    """Weekends are quiet, prices climb, the weather is the same all day, and gaps come and go."""
    rng, date = np.random.default_rng(n), pd.Timestamp("2024-01-01") + pd.Timedelta(days=n)
    rows = rows or rng.poisson(40 if date.weekday() > 4 else 240)
    size = rng.normal(50, 8, rows).round(1)
    return pd.DataFrame(
        {
            "at": date + pd.to_timedelta(rng.integers(8 * 3600, 18 * 3600, rows), "s"),
            "price": (rng.lognormal(3, 0.3, rows) * 1.01**n).round(2),
            "warmth": (rng.normal(12, 4) + rng.normal(0, 1, rows)).round(1),
            "size": size,
            "weight": (2 * size + rng.normal(0, 5, rows)).round(1),
            "tip": np.where(
                rng.random(rows) < rng.uniform(0.05, 0.25), np.nan, rng.gamma(4, 1, rows).round(2)
            ),
            "shop": rng.choice(["north", "south", "east"], rows),
        }
    )


class Feed:
    def __init__(self, train):
        self.train, self.earlier = train, []

    def send(self, rows):
        """The alarms, with their columns."""
        train, name = self.train, f"{len(self.earlier)}.csv"
        table = train.schema.apply(rows.reset_index(drop=True))
        split = Split(train, Holdout(table.frame, train.schema, train.study), "batch", {"test": table.notes})
        profile = Profile(
            split, past=Past.of(split.test, Period.of(name, 0, split.test), train, self.earlier)
        )
        self.found = {f.name: f for f in run_checks(batch_checks(train.study), profile, split)}
        self.earlier.append(remembered(profile, list(self.found.values())))
        return {f.name: f.columns for f in self.found.values() if f.alarms}


@pytest.fixture(scope="module")
def source():
    return split_of(pd.concat(map(day, range(70)), ignore_index=True), target=None, time="at").train


def test_ordinary_days_are_quiet_from_the_first_and_their_drift_is_a_note(source):
    feed = Feed(source)
    assert [feed.send(day(n)) for n in range(70, 77)] == [{}] * 7
    assert feed.found["distribution_shift"].status == "note"


@pytest.mark.parametrize(
    ("spoil", "alarms"),
    [
        (lambda d: d.assign(tip=d.tip.where(d.index % 5 == 0)), {"missingness_shift": ["tip"]}),
        (lambda d: d.assign(price=d.price * 3), {"distribution_shift": ["price"]}),
        (lambda d: d.assign(warmth=12.0), {"distribution_shift": ["warmth"]}),
        (lambda d: d.assign(shop="east"), {"distribution_shift": ["shop"]}),
        (lambda d: d.assign(shop=d.shop + " 2"), {"unseen_categories": ["shop"]}),
        (lambda d: d.assign(price=d.price.mask(d.index % 2 == 0, 0)), {"disguised_missing": ["price"]}),
        (lambda d: d[:40], {"batch_volume": []}),  # That would be usual on a Sunday.
        (lambda d: pd.concat([d[:120], d[:120]]), {"repeated_batch": []}),
    ],
)
def test_a_broken_monday_gives_one_alarm(source, spoil, alarms):
    assert Feed(source).send(spoil(day(70))) == alarms


def test_values_on_the_wrong_rows_are_seen(source):
    rows = day(70)
    assert (
        "weight" in Feed(source).send(rows.assign(weight=rows.weight.to_numpy()[::-1]))["distribution_shift"]
    )


def test_a_feed_that_stays_broken_never_becomes_usual_and_its_mend_is_quiet(source):
    feed = Feed(source)
    assert all(feed.send(day(n).assign(size=np.nan)) for n in range(70, 76))
    assert not feed.send(day(76))


def test_a_new_level_is_reported_once(source):
    feed = Feed(source)
    opened = [(rows := day(n)).assign(shop=rows.shop.mask(rows.index < 9, "west")) for n in (70, 71)]
    assert [feed.send(rows) for rows in opened] == [{"unseen_categories": ["shop"]}, {}]


def test_without_a_time_the_earlier_batches_are_the_history():
    def draw(seed, rows=300):
        return day(seed, rows)[["size", "weight", "shop"]]

    feed = Feed(split_of(draw(0, 2000), target=None).train)
    assert [feed.send(draw(seed)) for seed in (1, 2, 3)] == [{}] * 3
    assert feed.send(draw(4, 12)) == {"batch_volume": []}
    assert feed.send(draw(2)) == {"repeated_batch": []}
    assert "very rows of 1.csv" in feed.found["repeated_batch"].message
    assert feed.send(pd.concat([draw(3)[:200], draw(5, 100)])) == {"repeated_batch": []}
    assert not feed.send(draw(6))
