"""The same rows, exported again, keep their sides."""

import numpy as np
import pandas as pd
import pytest

from tests.tables import customers, split_of

pytestmark = pytest.mark.slow

ROWS = 500


def counter(frame, number):
    return frame.assign(row=np.arange(len(frame)) + 1)


def uuids(frame, number):
    return frame.assign(
        row=[f"u{n:x}" for n in np.random.default_rng(number).integers(2**60, size=len(frame))]
    )


def stamps(frame, number):
    return frame.assign(exported=pd.date_range(f"202{number}", periods=len(frame), freq="s"))


def everything(frame, number):
    frame = stamps(counter(frame, number), number)
    return frame.assign(age=frame.age + number, visits=frame.visits + number, page=frame.row // 50)


def sites(frame, number):
    """Pseudonyms that are handed out afresh, in order of appearance."""
    return frame.assign(site=pd.factorize(frame.income.round() % 90)[0])


def sides(shop, frame):
    shop.set_table(frame)
    split = shop.make("raw", "split").load("split")
    return set(split.train.frame.income), set(split.test.frame.income)


@pytest.mark.parametrize(
    ("export", "settings"),
    [
        (counter, {}),
        (counter, {"id": "row"}),
        (counter, {"kinds": {"row": "number"}}),
        (uuids, {}),
        (uuids, {"id": "row"}),
        (stamps, {}),
        (everything, {"id": "row"}),
        (sites, {"group": "site"}),
    ],
)
def test_no_row_changes_side(shop, export, settings):
    shop.set_study(**settings)
    frame = customers(ROWS + 100)
    train, test = sides(shop, export(frame[100:], 0))
    assert sides(shop, export(frame[100:].sort_values("height"), 1)) == (train, test)
    now_train, now_test = sides(shop, export(frame[:-50], 2))  # New rows on top, and the oldest dropped.
    assert not train & now_test and not test & now_train
    assert 0.15 < len(now_test) / (ROWS + 50) < 0.25
    assert sides(shop, export(frame[:-50], 2)) == (now_train, now_test)


def test_a_first_split_does_not_depend_on_a_row_counter():
    frames = customers(ROWS), customers(ROWS).sort_values("height")
    first, second = (set(split_of(counter(frame, 0)).test.frame.income) for frame in frames)
    assert first == second


def test_a_broken_export_in_between_loses_no_row(shop):
    shop.set_table(counter(frame := customers(ROWS), 0))
    shop.set_study(id="row")
    test = set(shop.make("raw", "split", "train", "cross_validation").load("split").test.frame.income)
    sides(shop, counter(frame[-40:], 1))
    assert sides(shop, counter(frame.sort_values("height"), 2))[1] == test


def survey(seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({name: rng.integers(4, size=ROWS) for name in "pqr"}).assign(y=np.arange(ROWS) % 2)


def held_out(shop, frame, columns):
    shop.set_table(frame)
    return sorted(map(tuple, shop.make("raw", "split").load("split").test.frame[columns].to_numpy()))


@pytest.mark.parametrize(("export", "settings"), [(counter, {"id": "row"}), (stamps, {})])
def test_a_coarse_table_keeps_its_test_rows(shop, export, settings):
    shop.set_study(**settings)
    before = held_out(shop, export(survey(), 0), list("pqry"))
    assert held_out(shop, export(survey().sort_values("p"), 1), list("pqry")) == before


def test_a_true_id_outweighs_a_chance_likeness(shop):
    shop.set_study(id="row")
    frame = counter(survey(), 0)
    assert held_out(shop, frame, ["row"]) == held_out(shop, frame.assign(p=survey(1).p), ["row"])
