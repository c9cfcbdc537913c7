"""Makes format_1.tar.xz: a workspace as commit 92a9845 left it, and the answers that it gave.

git worktree add ../old 92a9845
PYTHONPATH=../old python tests/storage/make_format_1.py
"""

import contextlib
import importlib
import json
import os
import shutil
import socket
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import yaml
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectFdr
from sklearn.impute import KNNImputer
from sklearn.preprocessing import QuantileTransformer
from sklearn.svm import LinearSVC
from tests.fitting.helpers import KINDS, mixed

from data_quality_project import Study, run
from tests.tables import customers
from tests.workspaces import dq

ARCHIVE = Path(__file__).absolute().with_name("format_1.tar.xz")
LONG_AGO = 1_700_000_000
"""A batch is known by its file's time, of which an archive keeps only whole seconds exactly."""

OWN_MODEL = """from sklearn.linear_model import LogisticRegression


class OwnModel(LogisticRegression):
    pass
"""
FEATURES = [
    {"name": operation, operation: inputs, "assumption": "It matters"}
    for operation, inputs in {
        "product": ["age", "height"],
        "ratio": ["income", "visits"],
        "difference": ["height", "age"],
        "sum": ["age", "visits"],
        "duration": ["joined", "renewed"],
        "count": ["region", "member"],
    }.items()
]
STUDIES = {
    "treated": {
        "features": FEATURES,
        "outliers": {"method": "cap", "columns": {"income": "missing", "height": "drop"}},
        "impute": {
            "method": "multiple",
            "draws": 2,
            "columns": {"income": "mean", "region": "most_frequent", "sum": "stochastic"},
        },
        "augment": "jitter",
        "encode": {"columns": {"region": "ordinal", "town": "target"}},
        "select": 30,
        "balance": "smote",
        "model": "linear",
    },
    "blended": {
        "task": "multiclass",
        "impute": "regression",
        "augment": {"grid": ["age", "income", "height", "visits"]},
        "scale": "minmax",
        "select": {"k": 25, "method": "mutual_information"},
        "balance": "weights",
        "model": "blend",
    },
    "timed": {"task": "regression", "time": "renewed", "scale": "none", "model": "boosting"},
    "forest": {
        "impute": "complete_cases",
        "encode": "one_hot",
        "scale": "robust",
        "balance": "oversample",
        "threshold": 0.4,
        "model": "forest",
    },
    "neighbours": {
        "impute": {"method": "most_frequent", "indicators": False},
        "select": {"k": 6, "method": "model"},
        "balance": "undersample",
        "model": "neighbours",
    },
    "automatic": {"task": "regression", "source": "table.xlsx"},
}


def table(name, rows, seed):
    frame = mixed(rows, seed, STUDIES.get(name, {}).get("task", "binary"))
    if name == "timed":  # Numbers that single precision cannot hold as they are.
        extreme = frame.income.mask(frame.index % 40 == 3, 1e39)
        frame = frame.assign(income=extreme, height=frame.height * 1e-9, y=frame.y + 1e9)
    return frame


def write_study(name, frame, **settings):
    folder = Path("data", name)
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"source": "table.csv", "target": "y"} | settings
    write = frame.to_excel if settings["source"].endswith(".xlsx") else frame.to_csv
    write(folder / settings["source"], index=False)
    (folder / "study.yaml").write_text(yaml.safe_dump(settings))


def command(*arguments, status=0):
    answer = dq(".", *arguments)
    assert answer.status == status, (arguments, answer)
    return answer.out


def predict(name, release, frame):
    frame.drop(columns="y").to_csv(f"expected/{name}.csv", index=False)
    command("predict", name, f"expected/{name}.csv", "--out", f"expected/{name}-{release}.csv")


def new_rows(name):
    frame = table(name, 25, seed=1)
    frame.loc[0, ["region", "town"]] = "nowhere"
    frame.loc[1, ["income", "height"]] = np.nan
    frame.loc[2, ["age", "income"]] = 500, 1e40
    return frame


def make_shop():
    """Two releases with the first restored, a good and a failed batch, and an alert that nobody took."""
    frame = customers(360).assign(number=[f"c{n}" for n in range(360)])
    frame.to_csv("expected/shop-grown.csv", index=False)
    new = customers(60, seed=1).assign(number=[f"n{n}" for n in range(60)])
    for release, rows in ((1, 240), (2, 300)):
        write_study("shop", frame[:rows], id="number", model="linear")
        result = run("shop")
        predict("shop", release, new)
    command("releases", "shop", "--restore", 1)
    Path("data/shop/batches").mkdir()
    for name, batch in (("good.csv", new), ("bad.csv", new.drop(columns="age"))):
        batch.to_csv(path := f"data/shop/batches/{name}", index=False)
        os.utime(path, (LONG_AGO, LONG_AGO))
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        os.environ["DQ_ALERT_URLS"] = f"json://127.0.0.1:{refusing.getsockname()[1]}"
        command("batch", "shop", status=1)
        del os.environ["DQ_ALERT_URLS"]
    return result


def make_workspace():
    Path("expected").mkdir()
    Path("own_model.py").write_text(OWN_MODEL)
    sys.path.append(os.getcwd())
    from_python = {
        "library": {
            "impute": KNNImputer(),
            "scale": QuantileTransformer(n_quantiles=20),
            "transform": PCA(12),
            "select": SelectFdr(alpha=0.5),
            "model": LinearSVC(),
        },
        "own": {"model": importlib.import_module("own_model").OwnModel()},
    }
    results = {}
    for name in [*STUDIES, *from_python]:
        write_study(name, table(name, 200, seed=0), kinds=KINDS, **STUDIES.get(name, {}))
        results[name] = run(Study.load(f"data/{name}/study.yaml", **from_python.get(name, {})))
        predict(name, 1, new_rows(name))
    results["shop"] = make_shop()
    split = results["shop"].split
    facts = {
        "releases": {name: command("releases", name) for name in results},
        "findings": {
            name: [[f.name, f.status, f.message] for f in result.findings] for name, result in results.items()
        },
        "sides": {"train": split.train.frame.number.tolist(), "test": split.test.frame.number.tolist()},
        "alerts": command("alerts"),
    }
    Path("expected/facts.json").write_text(json.dumps(facts))


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=int(member.mtime), deep=False)


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        make_workspace()
        shutil.rmtree(".dq/dagster")
        files = [path for path in Path().rglob("*") if path.is_file()]
        assert not [path for path in files if folder.encode() in path.read_bytes()]
        with tarfile.open(ARCHIVE, "w:xz", preset=9) as archive:
            archive.add(".", filter=anonymous)
