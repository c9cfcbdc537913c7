import dataclasses

import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.catalog import checks_at
from data_quality_project.checks.fitted_on_train_only import fitted_on_train_only
from data_quality_project.checks.imputation_distortion import imputation_distortion
from data_quality_project.checks.runner import run_check
from data_quality_project.checks.scaling_range import scaling_range
from data_quality_project.checks.selection_stability import selection_stability
from data_quality_project.data.splitting.sides import Train
from data_quality_project.evaluation.cross_validation import cross_validate
from data_quality_project.modeling.chain import Fitting
from data_quality_project.modeling.fitted import Fitted
from tests.modeling.helpers import KINDS, mixed
from tests.tables import customers, split_of

pytestmark = pytest.mark.filterwarnings("error")


def fit(train):
    return Fitting.start(train).prepared().then("model")


def finding(check, frame, test=None, **settings):
    split = split_of(frame, test, model="linear", **settings)
    selections = cross_validate(split.train).fold_selections if split.study.select else []
    return run_check(check, Fitted(split, fit(split.train), selections), split)


def hidden(frame, name, share):
    return frame.assign(**{name: frame[name].mask(np.random.default_rng(1).random(len(frame)) < share)})


@pytest.mark.parametrize("check", checks_at("fitted"), ids=lambda check: check.name)
@pytest.mark.parametrize("impute", ["median", "complete_cases", "multiple"])
def test_a_clean_table_passes(check, impute):
    assert finding(check, mixed(600), kinds=KINDS, select=2, impute=impute).status == "pass"


@pytest.mark.parametrize("given", [None, customers(200, seed=1)], ids=["random", "given"])
def test_fitting_on_test_rows_fails(given):
    split = split_of(customers(), given, model="linear")
    leaky = Train(pd.concat([split.train.frame, split.test.frame[:30]]), split.schema, split.study)
    found = run_check(fitted_on_train_only, Fitted(split, fit(leaky)), split)
    assert (found.status, found.rows) == ("fail", 30)


def test_one_part_from_another_split_fails():
    split = split_of(customers(), model="linear")
    own, other = fit(split.train), fit(split_of(customers(), model="linear", split={"seed": 1}).train)
    swapped = dataclasses.replace(own, parts=(other.parts[0], *own.parts[1:]))
    found = run_check(fitted_on_train_only, Fitted(split, swapped), split)
    assert found.status == "fail"
    assert [issue.message.split()[1] for issue in found.issues] == ["imputer"]


def test_a_mean_fill_costs_variance_and_its_fix_mends_that():
    frame = hidden(hidden(customers(), "age", 0.45), "height", 0.05)
    found = finding(imputation_distortion, frame, impute="mean")
    assert (found.status, found.columns) == ("warn", ["age"])
    assert found.observed == pytest.approx(0.45, abs=0.04)
    assert finding(imputation_distortion, frame, **found.fix).status == "pass"


def test_a_fill_that_weakens_a_correlation():
    frame = customers(2000)
    frame["weight"] = frame.height + np.random.default_rng(2).normal(0, 4, 2000)
    found = finding(imputation_distortion, hidden(frame, "weight", 0.28))
    assert (found.status, found.columns) == ("warn", ["weight"])
    assert "correlation with height" in found.message


def test_dropping_rows_that_differ_shifts_the_table():
    frame = customers()
    biased = frame.assign(height=frame.height.mask(frame.visits > 4))
    found = finding(imputation_distortion, biased, impute="complete_cases")
    assert (found.status, found.columns) == ("warn", ["visits"])
    assert (
        finding(imputation_distortion, hidden(frame, "height", 0.4), impute="complete_cases").status == "pass"
    )


def test_values_outside_the_training_range():
    test = customers(200, seed=1)
    test.loc[:39, "height"] += 100
    found = finding(scaling_range, customers(), test)
    assert (found.status, found.columns) == ("warn", ["height"])
    assert set(range(40)) <= set(found.offending["test"])


@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_one_extreme_crushes_a_column_until_it_is_capped(scale):
    train, test = customers(), customers(200, seed=1)
    train.loc[5, "height"] = 17_000
    found = finding(scaling_range, train, test, scale=scale)
    assert (found.status, found.columns, found.offending["train"]) == ("warn", ["height"], [5])
    assert finding(scaling_range, train, test, scale=scale, **found.fix).status == "pass"


def test_short_tables_and_the_time_column_raise_no_alarm():
    assert {finding(scaling_range, customers(40, seed)).status for seed in range(10)} == {"pass"}
    assert finding(scaling_range, customers().assign(day=np.arange(1000.0)), time="day").status == "pass"


def test_a_selection_from_noise_is_unstable_and_one_of_signal_is_not():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 400))).add_prefix("x")
    noise = finding(selection_stability, frame.assign(y=np.arange(100) % 2), select=15)
    assert noise.status == "warn"
    assert set(noise.columns) < set(frame)
    assert (
        finding(selection_stability, frame.assign(y=frame.x1 + frame.x2 + frame.x3), select=3).status
        == "pass"
    )


@pytest.mark.parametrize("check", [imputation_distortion, selection_stability], ids=lambda check: check.name)
def test_nothing_to_judge_is_skipped(check):
    assert finding(check, customers(200)).status == "skipped"
