import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_quality_project import InputError, Study
from data_quality_project.data.fingerprints import row_hashes
from data_quality_project.data.splitting.folds import folds
from data_quality_project.data.splitting.split import make_split
from data_quality_project.io.raw import read_raw
from tests.tables import customers, split_of


def tracked(rows, task="binary"):
    frame = customers(rows, task=task)
    return frame.assign(
        ref=[f"R{n:05d}" for n in range(rows)],
        family=[f"F{n % 150}" for n in range(rows)],
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) // 10, "D"),
    )


def sides_of(frame, ledger=None, **settings):
    split, ledger = make_split(read_raw(Study.of(source="", target="y", **settings), frame), ledger)
    return set(split.train.frame.ref), set(split.test.frame.ref), ledger


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"group": "family"}, {"time": "day"}, {"id": "ref"}])
@pytest.mark.parametrize("task", ["binary", "regression"])
def test_reordering_rows_or_columns_moves_no_row(settings, task):
    frame = tracked(500, task)
    shuffled = frame.sample(frac=1, random_state=1).iloc[:, ::-1]
    assert sides_of(frame, **settings)[:2] == sides_of(shuffled, **settings)[:2]


@pytest.mark.slow
@given(
    sizes=st.lists(st.integers(60, 600), min_size=2, max_size=3),
    settings=st.sampled_from([{}, {"group": "family"}, {"id": "ref"}]),
    task=st.sampled_from(["binary", "multiclass", "regression"]),
)
def test_appending_rows_moves_no_row(sizes, settings, task):
    frame, train, test, ledger = tracked(600, task), set(), set(), None
    for size in sorted(sizes):
        grown = frame.head(size).sample(frac=1, random_state=size)
        now_train, now_test, ledger = sides_of(grown, ledger, **settings)
        assert train <= now_train and test <= now_test
        train, test = now_train, now_test
    assert 0.1 < len(test) / max(sizes) < 0.3


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.assign(extra=1.5),
        lambda frame: pd.concat([frame, frame.tail(1).assign(ref="new", member="maybe", visits=np.nan)]),
        lambda frame: pd.concat([frame, frame.head(200)]),
    ],
    ids=["a new column", "a column changes kind", "repeated rows"],
)
def test_other_growth_moves_no_row(change):
    frame = tracked(400).astype({"member": str})
    train, test, ledger = sides_of(frame)
    now_train, now_test, _ = sides_of(change(frame), ledger)
    assert (now_train - {"new"}, now_test - {"new"}) == (train, test)


def test_a_row_with_an_id_keeps_its_side_when_corrected():
    frame = tracked(400)
    train, test, ledger = sides_of(frame, id="ref")
    assert sides_of(frame.assign(age=frame.age + 1), ledger, id="ref")[:2] == (train, test)


@pytest.mark.slow
def test_an_id_declared_later_takes_over_and_a_repeated_one_follows_its_row():
    frame = tracked(400)
    train, test, ledger = sides_of(frame)
    ledger = sides_of(frame, ledger, id="ref")[2]
    edited = pd.concat([frame.assign(age=frame.age + 1), frame.head(100).assign(income=1.0)])
    assert sides_of(edited, ledger, id="ref")[:2] == (train, test)


def test_older_rows_do_not_move_the_time_boundary_back():
    frame = tracked(600)
    train, _, ledger = sides_of(frame.tail(300), time="day")
    backfilled_train, _, ledger = sides_of(frame, ledger, time="day")
    assert train <= backfilled_train


def test_ties_fall_on_one_side_and_the_gap_is_left_out():
    split = split_of(tracked(505), time="day", split={"gap": "3d"})
    assert split.test.frame.day.min() - split.train.frame.day.max() == pd.Timedelta(days=4)
    assert split.left_out == {"in the gap": 30}


@pytest.mark.parametrize("gap", [7, "soon", "-1 days"])
def test_a_gap_that_is_no_span_is_refused(gap):
    with pytest.raises(InputError, match=r"split\.gap"):
        split_of(tracked(200), time="day", split={"gap": gap})


def test_classes_keep_their_shares_and_a_rare_one_reaches_both_sides():
    frame = customers(1000, task="multiclass")
    frame.loc[:1, "y"] = "rare"
    split = split_of(frame)
    assert (split.test.y.value_counts() - 0.2 * frame.y.value_counts()).abs().max() < 1
    assert "rare" in set(split.train.y) & set(split.test.y)


def test_copies_stay_together():
    frame = customers(600)
    split = split_of(pd.concat([frame, frame.head(200)]))
    assert not set(split.train.frame.income) & set(split.test.frame.income)


def test_big_sets_of_copies_are_no_likelier_to_be_tested():
    frame = customers(2000)
    split = split_of(pd.concat([frame, *[frame.head(200)] * 9]))
    assert 0.12 < (split.test.frame.income.value_counts() >= 10).sum() / 200 < 0.28


def test_rows_that_merely_coincide_are_split_freely():
    rng = np.random.default_rng(0)
    survey = pd.DataFrame({name: rng.choice(["a", "b", "c"], 2000) for name in ("p", "q", "y")})
    split = split_of(survey)
    assert len(split.train.frame.drop_duplicates()) == len(split.test.frame.drop_duplicates()) == 27
    assert split.fresh.all()


def test_withheld_columns_are_never_features():
    split = split_of(tracked(300), group="family", ignore="age", unavailable=["income"])
    assert split.train.features == ["height", "visits", "region", "member", "day"]


def test_the_training_side_knows_nothing_of_a_given_test_table():
    frame, test = customers(300), customers(100, seed=1)
    odd = test.assign(region="moon", visits="many", age=test.age * 100)
    first, second = split_of(frame, test), split_of(frame, odd)
    assert first.schema == second.schema
    pd.testing.assert_frame_equal(first.train.frame, second.train.frame)


@pytest.mark.parametrize(("settings", "column"), [({"group": "family"}, "family"), ({}, "income")])
def test_folds_keep_groups_and_copies_together(settings, column):
    frame = tracked(400)
    train = split_of(pd.concat([frame, frame.head(150)]), **settings).train
    made = folds(train)
    assert sorted(np.concatenate([score for _, score in made])) == list(range(len(train)))
    for fit, score in made:
        assert not set(train.frame[column].iloc[fit]) & set(train.frame[column].iloc[score])


def test_folds_run_forward_in_time():
    train = split_of(tracked(600), time="day", split={"gap": "2 days"}).train
    leads = [
        train.frame.day.iloc[score].min() - train.frame.day.iloc[fit].max() for fit, score in folds(train)
    ]
    assert leads == [pd.Timedelta(days=3)] * 5


def test_row_keys_never_change():
    """Stored ledgers hold these. If a library upgrade changed them, rows would change sides."""
    frame = pd.DataFrame(
        {
            "n": [1.5, np.nan],
            "c": pd.Categorical(["a", "7"]),
            "d": pd.to_datetime(["2020-01-01", None]).as_unit("us"),
        }
    )
    assert row_hashes(frame, across_kinds=True).tolist() == [9981532584091052900, 12279850179421892504]
