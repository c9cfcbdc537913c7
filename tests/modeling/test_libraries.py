"""A user's LightGBM, XGBoost or CatBoost model."""

import subprocess
import sys

import pandas as pd
import pytest
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.pipeline import make_pipeline
from xgboost import XGBClassifier, XGBRegressor

from data_quality_project import load_model
from data_quality_project.config.errors import InputError
from data_quality_project.evaluation.cross_validation import cross_validate
from data_quality_project.modeling.chain import Chain, fit_chain
from data_quality_project.modeling.libraries import has_lightgbm, silenced
from data_quality_project.serving.batches import Batch
from data_quality_project.storage.estimators import read_step, write_step
from tests.tables import customers, split_of
from tests.workspaces import Shop

CLASSIFIERS = [LGBMClassifier, XGBClassifier, CatBoostClassifier]
REGRESSORS = [LGBMRegressor, XGBRegressor, CatBoostRegressor]


def awkward(rows, seed=0, task="binary"):
    """Its encoded columns have names that LightGBM and XGBoost refuse."""
    frame = customers(rows, seed, task)
    return frame.assign(region=frame.region.replace({"north": "[0, 5)", "south": '<5: "few"'}))


@pytest.mark.parametrize(
    ("kind", "task"), [*((c, "multiclass") for c in CLASSIFIERS), *((r, "regression") for r in REGRESSORS)]
)
def test_a_model_fits_in_silence_and_is_stored_whole(kind, task, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    split = split_of(awkward(200, task=task), model=kind(n_estimators=5))
    chain = fit_chain(split.train)
    output = chain.output(split.test.frame)
    assert capfd.readouterr() == ("", "")
    assert not list(tmp_path.iterdir())
    write_step(chain.parts[-1], tmp_path)
    stored = Chain([*chain.parts[:-1], read_step(tmp_path)])
    assert (stored.output(split.test.frame) == output).all() and output.std(axis=0).all()


def test_a_library_that_is_not_installed_is_named(tmp_path, monkeypatch):
    write_step(
        fit_chain(split_of(customers(100), model=XGBClassifier(n_estimators=1)).train).parts[-1], tmp_path
    )
    monkeypatch.setitem(sys.modules, "xgboost.sklearn", None)
    with pytest.raises(InputError, match="needs xgboost"):
        read_step(tmp_path)


def test_a_model_within_another_is_silenced_unless_asked_to_speak():
    assert silenced(make_pipeline(CatBoostRegressor()))[0].get_params()["verbose"] is False
    assert silenced(LGBMRegressor(verbose=1)).get_params()["verbose"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_release_predicts_in_a_process_that_never_imported_its_library(kind, tmp_path):
    shop, new = Shop(tmp_path, awkward(300)), awkward(30, seed=1)
    shop.make(model=kind(n_estimators=10))
    expected = pytest.approx(load_model("shop", tmp_path).predict_proba(new))
    command = [sys.executable, "-m", "data_quality_project", "predict", "shop", "--out", "out.csv"]
    subprocess.run([*command, shop.set_table(new, "batches/new.csv")], cwd=tmp_path, check=True)
    batch = Batch(shop.start().run, "new.csv")
    batch.check()
    batch.predict()
    for path in (tmp_path / "out.csv", batch.published):
        assert pd.read_csv(path).filter(like="probability").to_numpy() == expected


def test_without_openmp_scikit_learn_boosts(tmp_path, monkeypatch, request):
    (tmp_path / "lightgbm.py").write_text("raise OSError('libgomp.so.1: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    has_lightgbm.cache_clear()
    request.addfinalizer(has_lightgbm.cache_clear)
    found = cross_validate(split_of(customers(300), model="boosting").train)
    assert found.score > 0.6 and "install libgomp1" in found.notes[0]
