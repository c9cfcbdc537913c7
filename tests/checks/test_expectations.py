import json
from datetime import date

import great_expectations as gx
import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.expectations.check import expectations
from data_quality_project.checks.expectations.suite import suite_json
from data_quality_project.config.errors import InputError
from data_quality_project.data.profile import Profile
from tests.checks.helpers import batch_finding, verdict
from tests.tables import customers, finding_of, split_of

pytestmark = pytest.mark.slow  # importing Great Expectations takes seconds


def table(seed=0):
    frame = customers(400, seed)
    return frame.assign(day=pd.date_range("2020-01-01", periods=400), y=(frame.y == "left") * 1)


def entry(name, column=None, **arguments):
    return {"type": f"expect_{name}", **({"column": column} if column else {}), **arguments}


@pytest.mark.parametrize(
    ("name", "column", "holds", "breaks"),
    [
        ("column_values_to_be_between", "age", {"min_value": -50}, {"min_value": 30}),
        ("column_values_to_be_between", "day", {"min_value": date(2020, 1, 1)}, {"max_value": "2020-06-30"}),
        ("column_values_to_be_between", "y", {"max_value": 1}, {"max_value": 0}),
        ("column_values_to_be_in_set", "y", {"value_set": [0, 1]}, {"value_set": [1, 2]}),
        ("column_values_to_be_in_set", "member", {"value_set": [True, False]}, {"value_set": [True]}),
        ("column_values_to_not_be_in_set", "region", {"value_set": ["up"]}, {"value_set": ["east"]}),
        ("column_values_to_match_regex", "visits", {"regex": r"^\d+$"}, {"regex": "^[1-3]$"}),
        ("column_values_to_be_of_type", "visits", {"type_": "int64"}, {"type_": "str"}),
        ("column_values_to_be_of_type", "age", {"type_": "float"}, {"type_": "int"}),
        ("column_mean_to_be_between", "height", {"min_value": 160}, {"min_value": 180}),
        ("column_max_to_be_between", "day", {"max_value": "2022-01-01"}, {"max_value": "2020-02-01"}),
        ("table_row_count_to_equal", None, {"value": 400}, {"value": 320}),
        ("table_columns_to_match_set", None, {"column_set": list(table())}, {"column_set": ["age"]}),
    ],
)
def test_a_declared_expectation_holds_or_fails(name, column, holds, breaks, capfd):
    assert finding_of(expectations, table(), expectations=[entry(name, column, **holds)]).status == "pass"
    broken = finding_of(expectations, table(), expectations=[entry(name, column, **breaks)])
    assert verdict(broken) == ("fail", [column] if column else [])
    assert capfd.readouterr() == ("", "")


def test_offending_rows_come_from_both_sides():
    train, test = table(), table(1)
    rule = entry("column_values_to_be_between", "age", min_value=50)
    finding = finding_of(expectations, train, test, expectations=[rule])
    assert finding.offending == {
        "train": list(train.query("age < 50").index),
        "test": list(test.query("age < 50").index),
    }
    assert finding_of(expectations, train, expectations=[rule | {"severity": "warning"}]).status == "warn"


def test_rows_without_a_target_and_empty_columns_do_not_slip_through():
    frame = table().assign(y=lambda f: f.y.mask(f.index < 3), empty=np.nan)
    for rule in (
        entry("column_values_to_not_be_null", "y"),
        entry("column_values_to_be_between", "empty", min_value=0),
    ):
        assert finding_of(expectations, frame, expectations=[rule]).status == "fail"


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (entry("column_values_to_be_betwen", "age"), "Did you mean 'expect_column_values_to_be_between'"),
        (entry("column_values_to_be_between", "agee", min_value=0), "Did you mean 'age'"),
        (entry("column_values_to_be_between", "age", min=0), "Did you mean 'min_value'"),
        (entry("column_values_to_be_between", "age", min_value="young"), "'young'"),
        (entry("column_values_to_be_between", "region", min_value=0), "does not hold numbers"),
        (entry("column_values_to_not_be_null", "age", mostly=95), "mostly"),
        (entry("column_values_to_not_be_null"), "column: field required"),
        (entry("column_values_to_match_regex", "region", regex="("), "cannot be applied"),
        (entry("column_values_to_match_regex", "day", regex="^2"), "kinds"),
        (entry("column_values_to_not_be_null", "age", row_condition="age > 1"), "run as code"),
        (entry("column_values_to_be_between", "age", min_value={"$PARAMETER": "x"}), "written out"),
        (
            entry("column_values_to_match_json_schema", "region", json_schema={"$ref": "other.json"}),
            "written out",
        ),
        ({"type": "unexpected_rows_expectation"}, "needs a database"),
    ],
)
def test_a_bad_entry_is_refused(rule, said):
    with pytest.raises(InputError, match=said):
        finding_of(expectations, table(), expectations=[rule])


@pytest.mark.parametrize("rows", [1, 100])
def test_a_batch_need_not_have_its_target_or_unavailable_columns(rows):
    rules = [entry("column_values_to_not_be_null", name) for name in ("y", "income", "age")]
    rules += [
        entry("column_values_to_be_in_set", "y", value_set=[0, 1]),
        entry("column_mean_to_be_between", "y", min_value=0.2, max_value=0.6),
        entry("column_pair_values_a_to_be_greater_than_b", column_A="income", column_B="age"),
        entry("table_row_count_to_be_between", min_value=400),
    ]
    settings = {"expectations": rules, "unavailable": ["income"]}
    batch = table(1)[:rows].assign(income=lambda f: f.income.mask(f.index % 2 == 0)).drop(columns="y")
    assert batch_finding(expectations, table(), batch, **settings).status == "pass"
    assert verdict(batch_finding(expectations, table(), batch.assign(age=np.nan), **settings)) == (
        "fail",
        ["age"],
    )


@pytest.mark.parametrize("seed", range(10))
def test_learned_expectations_tolerate_a_random_split(seed):
    frame = customers(150, seed).assign(wealth=np.random.default_rng(seed).pareto(1, 150))
    assert finding_of(expectations, frame).status == "pass"


@pytest.mark.parametrize(
    ("column", "value"), [("income", -np.arange(1, 31)), ("height", np.nan), ("region", "centre")]
)
def test_a_learned_expectation_warns_as_the_exported_suite_does(column, value):
    train, test = customers(), customers(300, 1)
    test.loc[:29, column] = value
    finding = finding_of(expectations, train, test)
    assert (*verdict(finding), finding.rows) == ("warn", [column], 30)

    source = gx.get_context(mode="ephemeral").data_sources.add_pandas("elsewhere")
    suite = gx.ExpectationSuite(**json.loads(json.dumps(suite_json(Profile(split_of(train, test))))))
    rows = (
        source.add_dataframe_asset("test")
        .add_batch_definition_whole_dataframe("all")
        .get_batch({"dataframe": test})
    )
    results = rows.validate(suite).results
    assert [one.expectation_config.kwargs["column"] for one in results if not one.success] == [column]


@pytest.mark.parametrize("column", ["y", "age", "region", "day"])
def test_the_share_of_filled_cells_counts_every_row_in_any_kind_of_column(column):
    frame = table().assign(y=lambda f: f.y.mask(f.index < 100))
    frame[column] = frame[column].mask(frame.index.isin(range(80, 120)))
    share = frame[column].notna().mean()

    def status(name, **arguments):
        return finding_of(expectations, frame, expectations=[entry(name, column, **arguments)]).status

    proportion = "column_proportion_of_non_null_values_to_be_between"
    assert status(proportion, min_value=share - 0.001, max_value=share + 0.001) == "pass"
    assert status(proportion, min_value=share + 0.001) == "fail"
    assert status("column_values_to_not_be_null", mostly=share - 0.001) == "pass"
    assert status("column_values_to_not_be_null", mostly=share + 0.001) == "fail"


@pytest.mark.parametrize(("column", "holds", "breaks"), [("day", 0.9, 0.1), ("region", 0.001, 0.0001)])
def test_a_share_is_not_read_as_a_value_of_the_column(column, holds, breaks):
    name = "column_proportion_of_unique_values_to_be_between"
    rules = entry(name, column, min_value=holds), entry(name, column, max_value=breaks)
    assert [finding_of(expectations, table(), expectations=[rule]).status for rule in rules] == [
        "pass",
        "fail",
    ]


def test_a_sum_across_columns_is_judged_in_a_batch():
    frame = table().assign(rest=lambda f: 100 - f.visits)
    rules = [entry("multicolumn_sum_to_equal", column_list=["visits", "rest"], sum_total=100)]
    assert batch_finding(expectations, frame, frame[:50], expectations=rules).status == "pass"
    assert (
        batch_finding(expectations, frame, frame[:50].assign(visits=0), expectations=rules).status == "fail"
    )
