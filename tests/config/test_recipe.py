import subprocess
import sys

import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from data_quality_project.config.errors import InputError
from data_quality_project.config.study import Study

RATIO = {"name": "share", "ratio": ["a", "b"], "assumption": "Only the proportion matters"}


def study(**settings):
    return Study.of(source="table.csv", target="y", **settings)


def test_optional_steps_appear_only_when_set():
    assert [step.name for step in study().steps()] == ["imputer", "scaler", "selector", "model"]
    steps = study(features=[RATIO], outliers="cap", augment="jitter", balance="smote").steps()
    assert (
        " ".join(step.name for step in steps)
        == "features fences imputer augmenter scaler selector balancer model"
    )
    assert "share = ratio(a, b), assuming: Only the proportion matters." in steps[0].description


def test_short_forms_and_a_round_trip():
    short = study(impute="mean", select=20, outliers="cap", features=[RATIO])
    assert short == study(
        impute={"method": "mean"}, select={"k": 20}, outliers={"method": "cap"}, features=[RATIO]
    )
    assert Study.of(**short.model_dump(mode="json")) == short


def test_names_are_bound_to_the_table_s_spelling():
    bound = study(features=[RATIO], impute={"columns": {"a": "mean", "share": "mean"}}).bound_to(
        ["A", "B", "y"]
    )
    assert bound.features[0].inputs == ["A", "B"]
    assert list(bound.impute.columns) == ["A", "share"]


@pytest.mark.parametrize("source", ["y", "Y", "later", "LATER"])
def test_a_feature_of_the_target_or_an_unavailable_column_is_refused(source):
    with pytest.raises(InputError, match="no model may see"):
        study(features=[RATIO | {"ratio": ["a", source]}], unavailable="later").bound_to(["a", "later", "y"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "os.system"}, "choose from auto, linear"),
        ({"impute": "medain"}, "choose from median"),
        ({"transform": "pca"}, "from Python"),
        ({"select": "f_test"}, "give `k`"),
        ({"augment": {"grid": ["a", "b", "c"]}}, "square"),
        ({"features": [{"name": "f", "ratio": ["a", "b"]}]}, "assumption"),
        ({"features": [RATIO | {"sum": ["a", "b"]}]}, "exactly one"),
        ({"features": [RATIO, RATIO]}, "twice"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        study(**settings)


def test_an_estimator_is_dumped_as_text_that_follows_its_class_and_parameters():
    def texts():
        functions = [FunctionTransformer(lambda X: X + 1), FunctionTransformer(abs)]
        models = [Ridge(), Ridge(alpha=2), Lasso(), *(make_pipeline(step, Ridge()) for step in functions)]
        return [study(model=model).model_dump(mode="json")["model"] for model in models]

    assert texts() == texts()
    assert len(set(texts())) == 5
    assert "0x" not in " ".join(texts())


@pytest.mark.slow
@pytest.mark.parametrize(("module", "heavy"), [("config.recipe", "pandas"), ("checks.catalog", "sklearn")])
def test_imports_stay_light(module, heavy):
    code = f"import sys, data_quality_project.{module}; sys.exit({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
