"""Tables and shortcuts that the tests of several checks share."""

import numpy as np
import pandas as pd

from data_quality_project.checks.distribution_shift import distribution_shift
from data_quality_project.checks.expectations.check import expectations
from data_quality_project.checks.label_shift import label_shift
from data_quality_project.checks.missingness_shift import missingness_shift
from data_quality_project.checks.runner import run_check
from data_quality_project.checks.unseen_categories import unseen_categories
from data_quality_project.data.profile import Profile
from data_quality_project.data.splitting.sides import Holdout, Split
from tests.tables import customers, split_of

SHIFT_CHECKS = distribution_shift, label_shift, missingness_shift, unseen_categories, expectations


def batch_finding(check, frame, batch, history=(), **settings):
    train = split_of(frame, frame, **settings).train
    table = train.schema.apply(batch.reset_index(drop=True), train.study.withheld)
    split = Split(train, Holdout(table.frame, train.schema, train.study), "batch", {"test": table.notes})
    return run_check(check, Profile(split, history), split)


def verdict(finding):
    return finding.status, finding.columns


def with_missing(share, rows=1000, seed=0):
    frame = customers(rows, seed)
    frame.loc[frame.index < share * rows, "height"] = np.nan
    return frame


def dated(rows=2000):
    at = pd.Series(pd.date_range("2021-01-01", "2021-12-31", rows))
    return customers(rows).assign(
        at=at,
        due=at + pd.Timedelta(days=9),
        month=at.dt.month,
        name=at.dt.month_name(),
        served=np.arange(rows) // 7,
    )
