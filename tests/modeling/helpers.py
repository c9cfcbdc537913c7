import numpy as np
import pandas as pd

from data_quality_project.checks.runner import run_check
from data_quality_project.evaluation.cross_validation import cross_validate
from data_quality_project.modeling.chain import Fitting
from data_quality_project.modeling.fitted import Fitted
from tests.tables import customers, split_of


def mixed(rows=200, seed=0, task="binary"):
    """Customers with every kind of column, and missing values in each."""
    rng, frame = np.random.default_rng(seed), customers(rows, seed, task)
    frame["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 20_000, rows), unit="h")
    frame["renewed"] = frame["joined"] + pd.to_timedelta(rng.integers(1, 400, rows), unit="D")
    frame["town"] = [f"town {n}" for n in rng.integers(0, 30, rows)]
    frame["note"] = [" ".join(rng.choice(["late", "kind", "call", "bill", "slow"], 6)) for _ in range(rows)]
    for name in ("age", "region", "joined", "note"):
        frame[name] = frame[name].mask(rng.random(rows) < 0.08)
    return frame.assign(blank=np.nan)


KINDS = {"note": "text", "town": "category", "blank": "number"}


def train_on(frame, **settings):
    """All of `frame` as training rows."""
    return split_of(frame, frame, **settings).train


def prepared(frame, **settings):
    return Fitting.start(train_on(frame, **settings)).prepared()


def fit(train):
    return Fitting.start(train).prepared().then("model")


def finding(check, frame, test=None, **settings):
    """Run one check of the stage "fitted"."""
    split = split_of(frame, test, model="linear", **settings)
    selections = cross_validate(split.train).fold_selections if split.study.select else []
    return run_check(check, Fitted(split, fit(split.train), selections), split)
