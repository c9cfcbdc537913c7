import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_quality_project.checks.conflicting_labels import conflicting_labels
from data_quality_project.checks.duplicate_rows import duplicate_rows
from data_quality_project.checks.duplicates_across_split import duplicates_across_split
from data_quality_project.config.study import Study
from data_quality_project.data.duplicates.copies import find_copies
from data_quality_project.io.raw import read_raw
from tests.tables import customers, finding_of, split_of


def records(frame, **settings):
    raw = read_raw(Study.of(source="", target="y", **settings), frame.reset_index(drop=True), None)
    return find_copies(raw.table.frame, raw.schema, raw.study).record


def measured(rows, seed=0):
    rng = np.random.default_rng([seed, 1])
    return customers(rows, seed).assign(weight=rng.normal(75, 12, rows), balance=rng.normal(900, 300, rows))


def survey(rows, seed=0, questions=6):
    rng = np.random.default_rng(seed)
    answers = {f"q{n}": rng.choice(["low", "mid", "high"], rows, p=[0.6, 0.3, 0.1]) for n in range(questions)}
    return pd.DataFrame(answers).assign(y=rng.integers(2, size=rows))


DISGUISES = {
    "exact": lambda rows: rows,
    "reformatted": lambda rows: rows.assign(
        region=rows.region.str.upper() + " ", income=rows.income * 1.0001
    ),
    "rounded": lambda rows: rows.round({"weight": 1, "balance": 0, "height": 1}),
    "rounded to tens": lambda rows: rows.round({"income": -2, "balance": -1}),
    "jittered": lambda rows: rows.assign(weight=rows.weight + 0.08, balance=rows.balance - 2),
    "edited": lambda rows: rows.assign(income=rows.income + 5000),
    "blanked": lambda rows: rows.assign(balance=np.nan),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_copies_under_a_fresh_id_are_found_and_paired(disguise):
    train = measured(1000)
    test = pd.concat([DISGUISES[disguise](train[100:130]), measured(270, seed=1)], ignore_index=True)
    train["row_id"], test["row_id"] = range(1000), range(1000, 1300)
    finding = finding_of(duplicates_across_split, train, test)
    assert finding.status == "warn"
    assert [(p["test_row"], p["train_row"]) for p in finding.details["pairs"]] == [
        (n, n + 100) for n in range(30)
    ]
    assert finding.offending["test"] == list(range(30))


def test_one_exact_copy_warns_but_one_near_copy_is_only_left_out_of_the_score():
    train, test = measured(1000), measured(400, seed=1)
    assert finding_of(duplicates_across_split, train, test).status == "pass"
    assert finding_of(duplicates_across_split, train, pd.concat([test, train[:1]])).rows == 1
    near = pd.concat([test, DISGUISES["edited"](train[:1])])
    assert finding_of(duplicates_across_split, train, near).status == "pass"
    assert np.flatnonzero(~split_of(train, near).fresh).tolist() == [400]


def test_declared_repeats_are_no_alarm():
    train = measured(300)
    assert finding_of(duplicates_across_split, train, train[:50], repeats_are_real=True).status == "skipped"


@pytest.mark.parametrize("check", [duplicates_across_split, duplicate_rows, conflicting_labels])
def test_a_coarse_survey_repeats_by_chance(check):
    assert survey(3000).duplicated().mean() > 0.5
    assert finding_of(check, survey(3000), survey(1000, seed=1)).status == "pass"


def test_columns_that_say_the_same_thing_are_one_coincidence():
    rng = np.random.default_rng(0)
    products = pd.DataFrame(rng.normal(size=(300, 6)), columns=list("abcdef"))
    shops = pd.DataFrame(rng.normal(size=(40, 4)), columns=list("ghij"))
    drawn = [
        table.sample(4000, replace=True, random_state=rng, ignore_index=True) for table in (products, shops)
    ]
    sales = pd.concat(drawn, axis=1).assign(y=rng.integers(2, size=4000))
    assert sales.duplicated().sum() > 100
    assert len(set(records(sales))) == 4000


def test_identical_survey_rows_are_copies_when_they_share_an_identifier():
    people = survey(500).assign(person=[f"P{n}" for n in range(500)])
    record = records(pd.concat([people, people[:10]]), id="person")
    assert len(set(record)) == 500
    assert (record[500:] == record[:10]).all()


def test_numbering_that_starts_again_joins_nothing():
    both = pd.concat([survey(500, seed).assign(row_id=range(500)) for seed in (0, 1)])
    assert len(set(records(both, id="row_id"))) == 1000


def test_edits_do_not_chain():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(500, 8)), columns=[*"abcdefg", "y"])
    for row in range(1, 60):
        table.iloc[row] = table.iloc[row - 1]
        table.iloc[row, row % 7] = rng.normal()
    assert 2 <= np.bincount(records(table)).max() <= 3


@pytest.mark.slow
@given(st.integers(0, 10_000))
def test_row_order_changes_nothing(seed):
    rng, rows = np.random.default_rng(seed), customers(200, seed)
    copies = [rows[:20], rows[10:40].assign(visits=30), rows[30:50].round({"height": 0})]
    table = pd.concat([rows, *copies], ignore_index=True)
    order = rng.permutation(len(table))
    assert (pd.factorize(records(table)[order])[0] == records(table.iloc[order])).all()


def test_the_own_split_keeps_near_copies_together():
    rows = measured(600)
    split = split_of(pd.concat([rows, DISGUISES["rounded"](rows[:200])], ignore_index=True))
    assert not set(split.train.frame.index % 600) & set(split.test.frame.index % 600)


def test_duplicate_rows_counts_each_extra_row():
    rows = measured(500)
    assert finding_of(duplicate_rows, rows).status == "pass"
    finding = finding_of(duplicate_rows, pd.concat([rows, *[rows[:2]] * 15]))
    assert (finding.status, finding.rows) == ("warn", 30)


def test_a_gap_equals_a_gap():
    table = pd.DataFrame(
        {"a": [1.5, *np.arange(1.5, 30)], "b": [None, None, *[1.0, 2.5] * 14], "y": [0, 0, *[0, 1] * 14]}
    )
    assert finding_of(duplicate_rows, table).rows == 1


def test_duplicates_among_many_categories():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.choice(list("abcdefgh"), (47, 12))).add_prefix("c").assign(y=np.arange(47) % 2)
    assert finding_of(duplicate_rows, pd.concat([rows, rows[:3]])).rows == 3


def test_copies_with_two_labels_conflict():
    rows = measured(500)
    flipped = rows[:5].assign(y=np.where(rows.y[:5] == "left", "stayed", "left"))
    assert finding_of(conflicting_labels, pd.concat([rows, rows[5:15]])).status == "pass"
    finding = finding_of(conflicting_labels, pd.concat([rows, rows[5:15], flipped]))
    assert (finding.status, finding.rows) == ("warn", 10)


def test_exact_copies_are_found_in_a_narrow_table_where_many_rows_are_close():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": rng.normal(size=3000), "b": rng.normal(size=3000), "y": np.arange(3000) % 2})
    assert finding_of(duplicates_across_split, rows[:2000], pd.concat([rows[2000:], rows[:100]])).rows >= 100
