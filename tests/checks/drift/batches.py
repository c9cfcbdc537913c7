"""Running one check on a new batch."""

from data_quality_project.checks.runner import run_check
from data_quality_project.data.profile import Profile
from data_quality_project.data.splitting.sides import Holdout, Split
from tests.tables import split_of


def batch_finding(check, frame, batch, history=(), **settings):
    train = split_of(frame, frame, **settings).train
    table = train.schema.apply(batch.reset_index(drop=True), train.study.withheld)
    split = Split(train, Holdout(table.frame, train.schema, train.study), "batch", {"test": table.notes})
    return run_check(check, Profile(split, history), split)


def verdict(finding):
    return finding.status, finding.columns
