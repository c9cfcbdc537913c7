"""What every treatment and every model must do."""

import dataclasses
import json
from functools import cache
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectFdr
from sklearn.impute import KNNImputer
from sklearn.preprocessing import QuantileTransformer
from sklearn.svm import LinearSVC

from data_quality_project.config.errors import LeakageError
from data_quality_project.config.recipe import MODELS, SCALES
from data_quality_project.config.treatments import RANKINGS, Encoding, Fence, Fill
from data_quality_project.modeling.chain import Chain, Fitting, fit_chain
from data_quality_project.storage.estimators import read_step, write_step
from tests.modeling.helpers import KINDS, mixed
from tests.tables import split_of

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]

FEATURES = [
    {"name": "per visit", "ratio": ["income", "visits"], "assumption": "Spending is even"},
    {"name": "tenure", "duration": ["joined", "renewed"], "assumption": "Loyalty grows"},
]
RECIPES = {
    **{f"impute={how}": {"impute": {"method": how, "draws": 2}} for how in get_args(Fill)},
    **{f"outliers={how}": {"outliers": how} for how in get_args(Fence)[1:]},
    **{f"encode={how}": {"encode": how} for how in get_args(Encoding)[1:]},
    **{f"scale={how}": {"scale": how} for how in SCALES[1:]},
    **{f"select={how}": {"select": {"k": 8, "method": how}} for how in RANKINGS},
    **{f"balance={how}": {"balance": how} for how in ("weights", "oversample", "undersample", "smote")},
    **{f"model={name}": {"model": name} for name in MODELS if name != "linear"},
    "features": {"features": FEATURES},
    "jitter": {"augment": "jitter"},
    "grid": {"augment": {"grid": ["age", "income", "height", "visits"]}},
    "own imputer": {"impute": KNNImputer()},
    "own scaler": {"scale": QuantileTransformer()},
    "own transformer": {"transform": PCA(5)},
    "own selector": {"select": SelectFdr(alpha=0.5)},
    "own model": {"model": LinearSVC()},
    "everything": {
        "features": FEATURES,
        "outliers": "cap",
        "impute": {"method": "multiple", "draws": 2},
        "augment": "jitter",
        "encode": "target",
        "select": 10,
        "balance": "smote",
    },
}
TRAIN, TEST = mixed(150), mixed(30, seed=1)
each_recipe = pytest.mark.parametrize("name", RECIPES)


def split_for(name, test=TEST):
    return split_of(TRAIN, test, kinds=KINDS, **{"model": "linear"} | RECIPES[name])


def fit(split):
    return Fitting.start(split.train).prepared().then("model")


@cache
def fitted(name):
    split = split_for(name)
    fitting = fit(split)
    return split, fitting, Chain(fitting.parts).output(split.test.frame)


def state(value):
    """Everything that a fitted object holds, as values that compare with `==`."""
    if isinstance(value, np.ndarray):
        return state(value.tolist()) if value.dtype == object else repr(value.tolist())
    if isinstance(value, dict):
        return {key: state(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [state(item) for item in value]
    if isinstance(value, np.random.Generator):
        return value.bit_generator.state
    return state(vars(value)) if hasattr(value, "__dict__") else repr(value).partition(" at 0x")[0]


@each_recipe
def test_every_test_row_gets_probabilities(name):
    split, fitting, output = fitted(name)
    assert output.shape == (len(split.test), 2)
    assert (output >= 0).all()
    assert output.sum(axis=1) == pytest.approx(1)
    assert np.isfinite(fitting.X.to_numpy()).all()
    assert len(fitting.y) == len(fitting.X)


@each_recipe
def test_a_prediction_depends_on_its_own_row_alone(name):
    split, fitting, output = fitted(name)
    assert Chain(fitting.parts).output(split.test.X.iloc[[7, 2]]) == pytest.approx(output[[7, 2]], abs=1e-6)


@each_recipe
def test_other_test_rows_change_nothing_fitted(name):
    other = mixed(40, seed=2).assign(income=1e9, region="moon", blank=1.0)
    assert state(fit(split_for(name, other)).parts) == state(fitted(name)[1].parts)


@each_recipe
def test_stored_parts_resume_and_predict_the_same(name, tmp_path):
    split, fitting, output = fitted(name)
    parts = []
    for part in fitting.parts:
        write_step(part, tmp_path)
        assert not any(b"data_quality_project" in path.read_bytes() for path in tmp_path.iterdir())
        parts.append(read_step(tmp_path))
    assert np.array_equal(Chain(parts).output(split.test.frame), output)
    resumed = Fitting.resume(split.train, parts[:-1])
    pd.testing.assert_frame_equal(resumed.X, fitting.X, check_exact=True)


@each_recipe
def test_parts_follow_the_steps_and_describe_themselves(name):
    split, fitting, _ = fitted(name)
    assert [part.step for part in fitting.parts] == [step.name for step in split.study.steps()]
    columns = split.train.features
    for part in fitting.parts:
        assert json.loads(json.dumps(part.summary, allow_nan=False)) == part.summary
        assert {source for sources in part.columns.values() for source in sources} <= set(columns)
        columns = list(part.columns)


@each_recipe
def test_fitting_leaves_the_training_rows_as_they_were(name):
    pd.testing.assert_frame_equal(fitted(name)[0].train.frame, split_for(name).train.frame)


@pytest.mark.parametrize("task", ["multiclass", "regression"])
@pytest.mark.parametrize("name", ["everything", "select=model", "select=mutual_information", *MODELS[2:]])
def test_the_other_tasks(task, name):
    recipe = RECIPES.get(name, {"model": name}) | ({"balance": "none"} if task == "regression" else {})
    split = split_of(mixed(task=task), kinds=KINDS, **{"model": "linear"} | recipe)
    predicted = fit_chain(split.train).predict(split.test.frame)
    assert len(predicted) == len(split.test)
    assert len(set(predicted)) > 1
    assert np.isfinite(predicted).all() if task == "regression" else set(predicted) <= set(split.train.y)


def test_only_training_rows_can_be_fitted_on():
    split, fitting, _ = fitted("features")
    for rows in (split.test, split.train.frame):
        for attempt in (Fitting.start, fit_chain, Chain(fitting.parts).fit):
            with pytest.raises(LeakageError):
                attempt(rows)


def test_parts_of_other_rows_or_settings_are_refused():
    split, fitting, _ = fitted("impute=mean")
    with pytest.raises(LeakageError, match="other rows"):
        Fitting.resume(split.train.part(np.arange(100)), fitting.parts[:1])
    with pytest.raises(LeakageError, match="other settings"):
        Fitting.resume(split_for("impute=median").train, fitting.parts[:1])
    with pytest.raises(LeakageError, match="next step"):
        Fitting.resume(split.train, fitting.parts[1:])
    another_model = dataclasses.replace(split.train, study=split.study.with_(model="forest"))
    assert Fitting.resume(another_model, fitting.parts[:-1]).remaining == ["model"]


CELLS = {
    "age": st.none() | st.floats(),
    "income": st.floats(),
    "region": st.none() | st.text(max_size=5),
    "town": st.sampled_from(["town 1", "nowhere"]),
    "note": st.none() | st.text(max_size=30),
    "y": st.sampled_from(["left", "stayed"]),
}
KEPT = 12


@settings(max_examples=15)
@given(
    name=st.sampled_from(["everything", "model=auto", "impute=regression", "outliers=drop"]),
    rows=st.lists(st.fixed_dictionaries(CELLS), min_size=1, max_size=len(TEST) - KEPT),
    labels=st.permutations(TEST["y"][:KEPT].tolist()),
)
def test_changing_test_values_and_labels_at_will_changes_no_part_and_no_prediction(name, rows, labels):
    changed = TEST[KEPT : KEPT + len(rows)].assign(**{key: [row[key] for row in rows] for key in CELLS})
    split = split_for(name, pd.concat([TEST[:KEPT].assign(y=labels), changed]))
    _, original, output = fitted(name)
    fitting = fit(split)
    assert state(fitting.parts) == state(original.parts)
    now = Chain(fitting.parts).output(split.test.frame)
    assert now[:KEPT] == pytest.approx(output[:KEPT], abs=1e-6)
    assert np.isfinite(now).all()
