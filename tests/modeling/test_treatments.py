"""What each treatment does in particular."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.inspection import permutation_importance
from sklearn.metrics import r2_score, roc_auc_score

from data_quality_project.config.errors import InputError
from data_quality_project.lessons.bench import through, training_rows
from data_quality_project.modeling.chain import Chain, Choice, Fitting, candidates, fit_chain
from data_quality_project.modeling.columns import quantiles
from tests.modeling.helpers import KINDS, mixed, prepared, train_on
from tests.tables import customers, split_of

pytestmark = pytest.mark.filterwarnings("error")


def test_quantiles_agree_with_numpy():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((40, 6)) < 0.3, np.nan, rng.normal(size=(40, 6)))
    assert quantiles(values, [0.25, 0.5]) == pytest.approx(np.nanquantile(values, [0.25, 0.5], axis=0))


def test_declared_features():
    frame = mixed()
    declared = {
        "product": ["age", "height"],
        "ratio": ["income", "visits"],
        "difference": ["height", "age"],
        "sum": ["age", "visits"],
        "duration": ["joined", "renewed"],
        "count": ["region", "member"],
    }
    features = [{"name": how, how: inputs, "assumption": "It matters"} for how, inputs in declared.items()]
    made = Fitting.start(train_on(frame, kinds=KINDS, features=features)).then("features")
    expected = {
        "product": frame.age * frame.height,
        "ratio": frame.income / frame.visits.replace(0, np.nan),
        "difference": frame.height - frame.age,
        "sum": frame.age + frame.visits,
        "duration": (frame.renewed - frame.joined).dt.days,
        "count": frame.region.notna().astype(int) + frame.member,
    }
    pd.testing.assert_frame_equal(made.X[list(declared)], pd.DataFrame(expected, dtype=float))
    assert made.parts[0].columns["ratio"] == ["income", "visits"]


def test_fills_by_column_with_indicators():
    frame = mixed()
    impute = {"method": "mean", "columns": {"region": "most_frequent"}}
    X = Fitting.start(train_on(frame, kinds=KINDS, impute=impute)).then("imputer").X
    assert X.age[frame.age.isna()].to_numpy() == pytest.approx(frame.age.mean())
    assert set(X.region[frame.region.isna()]) == {frame.region.mode()[0]}
    assert X["age (missing)"].tolist() == frame.age.isna().tolist()
    assert "blank" not in X


@pytest.mark.parametrize("method", ["stochastic", "multiple"])
def test_noisy_fills_keep_variance_and_correlation(method):
    rng = np.random.default_rng(0)
    z = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 5000)
    z[rng.random(5000) < 0.4, 0] = np.nan
    X = through("imputer", z, impute=method).X
    assert X.x0.var() == pytest.approx(1, abs=0.06)
    assert X.x0.corr(X.x1) == pytest.approx(0.6, abs=0.03)


def test_multiple_imputation_pools_a_model_for_each_draw():
    split = split_of(mixed(), kinds=KINDS, impute="multiple", model="linear")
    chain, gappy = fit_chain(split.train), split.test.frame.assign(age=np.nan)
    each = np.array([chain.model.output(chain.transform(gappy, draw=n), n) for n in range(5)])
    assert each.std(axis=0).mean() > 0.01
    assert chain.predict_proba(gappy) == pytest.approx(each.mean(axis=0))


def test_fences_come_from_training_rows_and_never_drop_new_ones():
    values, new = [12, 13, 13, 14, 15, 15, 16, 17, 18, 95], training_rows([-50, 15, 500]).frame
    for method, expected in {
        "cap": [8, 15, 22],
        "missing": [np.nan, 15, np.nan],
        "drop": [-50, 15, 500],
    }.items():
        treated = Chain(through("fences", values, outliers=method).parts).transform(new)
        assert treated.x0.tolist() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("settings", [{}, {"augment": {"jitter": 0.1, "copies": 3}}, {"impute": "multiple"}])
def test_a_training_row_is_never_encoded_from_its_own_label_or_its_copies(settings):
    frame = mixed(600).assign(town=[f"t{n // 2}" for n in range(600)])
    frame["y"] = np.random.default_rng(1).permutation(frame.y)
    frame["note"] = [f"word{n // 2} term{n // 3}" for n in range(600)]
    fitting = prepared(frame, kinds=KINDS, **settings)
    for name in ("town (mean of stayed)", "note (words for stayed)"):
        assert roc_auc_score(fitting.y == "stayed", fitting.X[name]) == pytest.approx(0.5, abs=0.08)


def test_target_means_do_not_pass_between_rows_of_one_group():
    frame = customers(600).assign(person=np.arange(600) // 6, home=[f"h{n // 6}" for n in range(600)])
    X = prepared(frame, group="person", kinds={"home": "category"}).X
    assert X["home (mean of stayed)"].nunique() == 1


def test_many_levels_text_and_dates_carry_their_signal():
    rng, rows = np.random.default_rng(0), 3000
    town, angry = rng.integers(0, 150, rows), rng.random(rows) < 0.5
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 700, rows), unit="D")
    note = [" ".join([*map("w{}".format, rng.integers(0, 500, 8)), "refund" * bool(a)]) for a in angry]
    y = town % 2 + angry + (when.day_of_week >= 5) + rng.normal(0, 0.1, rows)
    frame = pd.DataFrame({"town": [f"t{n}" for n in town], "note": note, "when": when, "y": y})
    split = split_of(frame, kinds={"town": "category", "note": "text"})
    assert r2_score(split.test.y, fit_chain(split.train).predict(split.test.frame)) > 0.9


@pytest.mark.parametrize("method", ["auto", "one_hot", "ordinal", "target"])
def test_unseen_levels_are_all_alike(method):
    split = split_of(customers(), customers(50).assign(region=["moon", "mars"] * 25), encode=method)
    X = Chain(Fitting.start(split.train).prepared().parts).transform(split.test.frame)
    assert len(X.filter(like="region").drop_duplicates()) == 1


def test_made_names_never_replace_a_real_column():
    frame = mixed().assign(**{"age (missing)": np.arange(200) % 7, "region=north": np.arange(200) % 5})
    X = prepared(frame, kinds=KINDS, scale="none").X
    assert X.columns.is_unique
    assert (X["age (missing)"].max(), X["region=north"].max()) == (6, 4)


@pytest.mark.parametrize("method", ["f_test", "mutual_information", "model"])
def test_selection_finds_the_signal(method):
    X = np.random.default_rng(0).normal(size=(300, 12))
    assert through("selector", X, X[:, 3] - X[:, 8], select={"k": 2, "method": method}).selected == [
        "x3",
        "x8",
    ]


def test_selecting_from_noise_scores_at_chance():
    scores = []
    for seed in range(20):
        X = np.random.default_rng(seed).standard_normal((50, 5000))
        table = training_rows(X, np.arange(50) % 2, select={"k": 20})
        chain, test = fit_chain(table.part(np.arange(40))), table.held_out(np.arange(40, 50))
        scores.append(roc_auc_score(test.y, chain.predict_proba(test.frame)[:, 1]))
    assert np.mean(scores) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("method", ["weights", "oversample", "undersample", "smote"])
def test_balancing_evens_the_classes_and_keeps_the_base_rate(method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 3))
    y = (X[:, 0] + rng.logistic(size=4000) > 3.3).astype(int)
    fitting = through("model", X, y, balance=method, model="linear")
    assert np.average(fitting.y == "1", weights=fitting.rows.weight) == pytest.approx(0.5)
    chain = Chain(fitting.parts)
    assert chain.positive == "1"
    assert chain.predict_proba(fitting.train.frame)[:, 1].mean() == pytest.approx(y.mean(), abs=0.01)


def test_the_threshold_decides_and_the_study_s_own_wins():
    for own, used in ((None, 0.2), (0.7, 0.7)):
        train = split_of(customers(), threshold=own).train
        chain = fit_chain(train, Choice(model="linear", threshold=0.2))
        stated = chain.predict_proba(train.frame)[:, list(chain.classes_).index(chain.positive)]
        assert chain.threshold == used
        assert ((chain.predict(train.frame) == chain.positive) == (stated >= used)).all()


def test_rare_classes_count_evenly_unless_the_metric_says_otherwise():
    X, y = make_blobs([600, 100, 30], centers=[[0, 0], [1, 0], [0, 1]], random_state=0)
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": np.array(["p", "q", "r"])[y]})
    trains = [train_on(frame, model="linear", metric=metric) for metric in (None, "accuracy")]
    even, plain = ((fit_chain(train).predict(train.frame)[y == 2] == "r").mean() for train in trains)
    assert even > 0.4 > plain


def test_the_blend_is_the_mean_of_the_candidates():
    split = split_of(customers(300))
    outputs = [
        fit_chain(split.train, Choice(model=name)).output(split.test.X) for name in candidates(split.train)
    ]
    assert fit_chain(split.train).output(split.test.X) == pytest.approx(np.mean(outputs, axis=0))


def test_a_chain_is_a_scikit_learn_estimator():
    split = split_of(customers(), model="linear")
    found = permutation_importance(fit_chain(split.train), split.test.X, split.test.y, scoring="roc_auc")
    assert split.test.features[found.importances_mean.argmax()] == "age"


def over_time(effect):
    frame = customers(1500, task="regression")
    return split_of(
        frame.assign(day=pd.date_range("2023-01-01", periods=1500, freq="4h"), y=frame.y + effect), time="day"
    )


@pytest.mark.parametrize("model", ["linear", "boosting"])
def test_a_last_minute_spike_is_not_carried_into_the_future(model):
    split = over_time(np.where(abs(np.arange(1500) - 1185) < 15, 40, 0))
    assert r2_score(split.test.y, fit_chain(split.train, Choice(model=model)).predict(split.test.X)) > 0.2


def test_a_trend_is_followed_only_so_far():
    split = over_time(np.arange(1500) / 15)
    chain = fit_chain(split.train, Choice(model="linear"))
    assert r2_score(split.test.y, chain.predict(split.test.X)) > 0.4
    assert chain.predict(split.test.X.assign(day=pd.Timestamp("2090-01-01"))).max() < 300


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_handful_of_rows_is_enough(task, rows):
    split = split_of(mixed(60, task=task), kinds=KINDS, impute="stochastic", select=3)
    assert np.isfinite(fit_chain(split.train.part(np.arange(rows))).output(split.test.frame)).all()


@pytest.mark.parametrize("column", ["age", "region", "joined", "note", "blank"])
def test_one_column_of_any_kind_is_enough(column):
    split = split_of(
        mixed(60), kinds=KINDS, impute="multiple", outliers="cap", augment="jitter", model="linear"
    )
    ignored = [name for name in split.train.features if name != column]
    train = type(split.train)(split.train.frame, split.schema, split.study.with_(ignore=ignored))
    chain = fit_chain(train)
    assert chain.inputs == [column]
    assert np.isfinite(chain.output(split.test.frame)).all()
    assert chain.predict(split.test.frame[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"impute": {"columns": {"region": "mean"}}}, "needs numbers"),
        ({"outliers": {"columns": {"region": "cap"}}}, "not a numeric feature"),
        ({"encode": {"columns": {"age": "target"}}}, "holds categories"),
        ({"augment": {"grid": ["age", "income", "height", "region"]}}, "'region' is not one"),
        ({"features": [{"name": "f", "ratio": ["age", "region"], "assumption": "a"}]}, "needs number"),
        ({"features": [{"name": "age", "count": "region", "assumption": "a"}]}, "already has"),
        ({"balance": "weights", "model": "neighbours"}, "takes no weights"),
    ],
)
def test_a_setting_that_cannot_work_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        fit_chain(split_of(customers(100), **settings).train)


@pytest.mark.parametrize("settings", [{"balance": "smote"}, {"threshold": 0.3}])
def test_a_regression_has_no_classes(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        fit_chain(split_of(customers(100, task="regression"), **settings).train)


def test_complete_cases_with_none_left():
    with pytest.raises(InputError, match="leaves no training rows"):
        through("imputer", [[1, np.nan], [np.nan, 2]], impute="complete_cases")
