import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import data_quality_project
from data_quality_project.config.errors import InputError
from data_quality_project.modeling.chain import fit_chain
from data_quality_project.storage.estimators import read_step, write_step
from tests.modeling.helpers import KINDS, mixed
from tests.tables import customers, split_of

PREDICT = """
import sys
from pathlib import Path
import pandas as pd
from data_quality_project.moved.chain import Chain
from data_quality_project.storage.estimators import read_step

chain = Chain([read_step(Path(step)) for step in sys.argv[1:]])
print(chain.output(pd.read_parquet("rows.parquet")).tolist())
"""


@pytest.mark.slow
def test_a_stored_model_loads_after_its_modules_have_moved(tmp_path, monkeypatch):
    split = split_of(mixed(), kinds=KINDS, impute="regression", outliers="cap")
    chain = fit_chain(split.train)
    for part in chain.parts:
        (tmp_path / part.step).mkdir()
        write_step(part, tmp_path / part.step)
    split.test.frame.to_parquet(tmp_path / "rows.parquet")

    package = shutil.copytree(Path(data_quality_project.__file__).parent, tmp_path / "data_quality_project")
    (package / "modeling").rename(package / "moved")
    for path in package.rglob("*.py"):
        path.write_text(path.read_text("utf-8").replace(".modeling", ".moved"), "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    command = [sys.executable, "-c", PREDICT, *(part.step for part in chain.parts)]
    printed = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert printed.strip() == str(chain.output(split.test.frame).tolist())


def test_a_user_s_selector_is_not_needed_to_load_the_model(tmp_path):
    selector = SelectKBest(lambda X, y: X.std(axis=0), k=2)
    stored = fit_chain(split_of(customers(100), select=selector, model="linear").train).parts[-2]
    write_step(stored, tmp_path)
    assert read_step(tmp_path).estimator.kept_ == stored.estimator.kept_


def test_a_model_that_cannot_be_loaded_is_refused_when_it_is_saved(tmp_path):
    model = make_pipeline(FunctionTransformer(lambda X: X * 2), LogisticRegression())
    fitted = fit_chain(split_of(customers(100), model=model).train).parts[-1]
    with pytest.raises(InputError, match="model cannot be stored, since Pipeline could not be loaded"):
        write_step(fitted, tmp_path)
