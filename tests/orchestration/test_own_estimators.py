"""The user's code can depend on anything, so what it made is never reused."""

import dagster as dg
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from data_quality_project.config.study import Study
from data_quality_project.orchestration.sensors import study_version
from data_quality_project.reporting.stored import run_result
from data_quality_project.storage import releases

KEPT = {"columns": ["age"]}


class Keep(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X[KEPT["columns"]]


def make(shop, *, alone=False, **settings):
    if not alone:
        return shop.make(**settings)
    names = ["raw", "split", "train", "test", "cross_validation", "imputer", "scaler", "transformer"]
    return [shop.make(name, **settings) for name in [*names, "selector", "model", "evaluation", "release"]][
        -1
    ]


@pytest.mark.slow
@pytest.mark.parametrize("alone", [False, True])
def test_a_changed_global_changes_the_score_and_the_release(shop, monkeypatch, alone):
    good = make(shop, alone=alone, transform=Keep())
    releases.restore(shop.store, 1)
    monkeypatch.setitem(KEPT, "columns", ["height"])
    poor = make(shop, alone=alone, transform=Keep())
    for name in ("cross_validation", "evaluation"):
        assert poor.load(name).score < good.load(name).score - 0.1
    assert releases.current(shop.store).score == poor.load("evaluation").score


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"impute": SimpleImputer()},
        {"scale": StandardScaler()},
        {"select": SelectKBest(k=3)},
        {"model": LogisticRegression()},
    ],
    ids=str,
)
def test_only_the_rows_are_reused(shop, settings):
    make(shop, **settings)
    assert make(shop, **settings).reused == {"train", "test"}


@pytest.mark.slow
def test_changed_code_counts_as_another_model_and_a_rerun_does_not(shop, monkeypatch):
    counts = []
    for column in ("age", "age", "height", "age"):
        monkeypatch.setitem(KEPT, "columns", [column])
        counts.append(run_result(make(shop, transform=Keep()), "evaluation")["holdout_reuse"].observed)
    assert counts == [1, 1, 2, 2]


@pytest.mark.slow
def test_a_run_gives_the_sensor_nothing_new(shop):
    def version():
        with dg.DagsterInstance.ephemeral() as instance:
            return study_version(Study.load(shop.folder / "study.yaml", transform=Keep()), instance)

    before = version()
    make(shop, transform=Keep())
    assert version() == before
