"""The user's code can depend on anything, so what it made is never reused."""

import uuid

import dagster as dg
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from data_quality_project.config.study import Study
from data_quality_project.orchestration.sensors import study_version
from data_quality_project.pipeline.run import Run
from data_quality_project.storage import releases

KEPT = {"columns": ["age"]}


class Keep(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X[KEPT["columns"]]


def make(shop, *, alone=False, **settings):
    run = None
    study = Study.load(shop.folder / "study.yaml", **settings)
    for name in Run(study, shop.store, "").nodes:
        if alone or run is None:
            run = Run(study, shop.store, str(uuid.uuid4()))
        run.materialize(name)
    return run


@pytest.mark.parametrize("alone", [False, True])
def test_a_changed_global_changes_the_score_and_the_release(shop, monkeypatch, alone):
    good = make(shop, alone=alone, transform=Keep())
    releases.restore(shop.store, 1)
    monkeypatch.setitem(KEPT, "columns", ["height"])
    poor = make(shop, alone=alone, transform=Keep())
    for name in ("cross_validation", "evaluation"):
        assert poor.value(name).score < good.value(name).score - 0.1
    assert releases.current(shop.store).score == poor.value("evaluation").score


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


def test_changed_code_counts_as_another_model_and_a_rerun_does_not(shop, monkeypatch):
    counts = []
    for column in ("age", "age", "height", "age"):
        monkeypatch.setitem(KEPT, "columns", [column])
        counts.append(make(shop, transform=Keep()).result("evaluation")["holdout_reuse"].observed)
    assert counts == [1, 1, 2, 2]


def test_a_run_gives_the_sensor_nothing_new(shop):
    def version():
        with dg.DagsterInstance.ephemeral() as instance:
            return study_version(Study.load(shop.folder / "study.yaml", transform=Keep()), instance)

    before = version()
    make(shop, transform=Keep())
    assert version() == before
