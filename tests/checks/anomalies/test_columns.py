import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.category_variants import category_variants
from data_quality_project.checks.class_imbalance import class_imbalance
from data_quality_project.checks.schema import schema
from data_quality_project.checks.stats.anomalies.spelling import variants
from data_quality_project.checks.useless_columns import useless_columns
from tests.checks.drift.batches import batch_finding, verdict
from tests.tables import customers, finding_of


@pytest.mark.parametrize("check", [category_variants, class_imbalance, schema, useless_columns])
def test_a_clean_table_passes(check):
    assert finding_of(check, customers()).status == "pass"


@pytest.mark.parametrize(
    "pair", [("New York", "new_york"), ("Zürich", "Zurich"), ("U.S.", "US"), ("California", "Califronia")]
)
def test_spellings_of_one_thing(pair):
    assert variants(pd.Series([100, 2], pair), 20) == [list(pair)]


@pytest.mark.parametrize(
    "pair",
    [
        ("A+", "A-"),
        ("C", "C++"),
        ("1.5", "15"),
        ("<5", ">5"),
        ("Ireland", "Iceland"),
        ("Class II", "Class I"),
    ],
)
def test_different_things(pair):
    assert variants(pd.Series([100, 2], pair), 20) == []


def test_the_rarer_spelling_offends():
    frame = customers()
    frame.loc[:6, "region"] = "NORTH"
    finding = finding_of(category_variants, frame)
    assert (*verdict(finding), finding.rows) == ("warn", ["region"], 7)


def test_blank_constant_and_repeated_columns():
    frame = customers().assign(
        blank=np.nan,
        same="x",
        years=lambda f: f.age,
        zone=lambda f: f.region.str[0],
        ticked=lambda f: np.where(f.visits > 4, "x", None),
    )
    finding = finding_of(useless_columns, frame)
    assert verdict(finding) == ("warn", ["blank", "same", "years", "zone"])
    assert finding_of(useless_columns, frame, **finding.fix).status == "pass"


def test_texts_repeat_each_other_only_if_they_say_the_same():
    frame = customers().assign(
        subject=[f"a question about order {n}" for n in range(1000)],
        reply=[f"we have sent parcel {n}" for n in range(1000)],
    )
    assert finding_of(useless_columns, frame).status == "pass"
    assert verdict(finding_of(useless_columns, frame.assign(again=frame.reply))) == ("warn", ["again"])


def test_a_rare_class():
    finding = finding_of(class_imbalance, customers().assign(y=np.arange(1000) < 10))
    assert verdict(finding) == ("warn", ["y"])
    assert finding.observed == pytest.approx(10 / 990)


def test_a_class_that_one_side_lacks():
    whole = customers(task="multiclass")
    lacking = whole.query("y != 'low'")
    assert "No test row has y 'low'" in finding_of(class_imbalance, whole, lacking).message
    assert "No training row has y 'low'" in finding_of(class_imbalance, lacking, whole).message


def test_what_reading_lost_is_counted():
    test = customers(200, 1).astype({"age": object}).assign(surplus=1)
    test.loc[[3, 9], "age"] = "twelve"
    test.loc[:1, "height"] = [np.inf, -np.inf]
    test.loc[5, "y"] = None
    finding = finding_of(schema, customers(), test)
    assert verdict(finding) == ("warn", ["age", "height", "surplus", "y"])
    assert finding.offending == {"train": [], "test": [3, 9]}


@pytest.mark.parametrize(("spoilt", "status"), [(0, "pass"), (5, "warn"), (80, "fail")])
def test_a_batch_fails_when_a_feature_is_mostly_unreadable(spoilt, status):
    batch = customers(100, 1).astype({"age": object})
    batch.loc[batch.index < spoilt, "age"] = "twelve"
    assert batch_finding(schema, customers(), batch).status == status
