import numpy as np
import pandas as pd
import pytest

from data_quality_project.config.study import Study
from data_quality_project.data.splitting.folds import folds
from data_quality_project.data.splitting.split import make_split
from data_quality_project.evaluation.cross_validation import cross_validate
from data_quality_project.io.raw import read_raw
from data_quality_project.modeling.rows import TrainingRows
from tests.tables import split_of


def noise(rows=400):
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.normal(size=(rows, 6))).add_prefix("x").assign(y=rng.integers(2, size=rows))


def copied(copies=3):
    """Each record is at several sites."""
    return pd.concat(noise().assign(site=[f"s{n // 4}-{copy}" for n in range(400)]) for copy in range(copies))


def chained():
    """Two rows of each of 30 sites are also at the next."""
    frame = noise(1200).assign(site=np.arange(1200) // 40)
    return pd.concat([frame, frame[::20].assign(site=(frame.site + 1) % 30)])


def shares(frame, first, second, name):
    return bool(set(frame[name].iloc[first]) & set(frame[name].iloc[second]))


@pytest.mark.parametrize(
    "frame",
    [copied(), copied(12), copied().assign(x5=np.random.default_rng(1).normal(size=1200))],
    ids=["three copies", "twelve copies", "one more field differs"],
)
def test_groups_and_copies_stay_whole_together(frame):
    split = split_of(frame, group="site")
    train = split.train
    assert not set(train.frame.x0) & set(split.test.frame.x0)
    assert 0.15 < len(split.test) / len(frame) < 0.25
    for fit, held in [*folds(train), *TrainingRows.of(train).inner_folds(5)]:
        assert len(fit) + len(held) == len(train)
        assert not shares(train.frame, fit, held, "x0") and not shares(train.frame, fit, held, "site")


def test_random_labels_cross_validate_at_chance_beside_a_given_test_table():
    test = noise(500)[400:].assign(site="elsewhere")
    assert cross_validate(split_of(copied(), test, group="site", model="neighbours").train).score < 0.62


def test_a_few_copies_that_chain_all_groups_leave_a_usable_split_and_honest_folds():
    split = split_of(frame := chained(), group="site")
    train = split.train
    assert 0.15 < len(split.test) / len(frame) < 0.25
    assert not set(train.frame.site) & set(split.test.frame.site)
    assert split.fresh.tolist() == (~split.test.frame.x0.isin(train.frame.x0)).tolist()
    assert len(folds(train)) == 5
    for fit, held in [*folds(train), *TrainingRows.of(train).inner_folds(5)]:
        assert len(fit) > 0.7 * len(train)
        assert not shares(train.frame, fit, held, "x0") and not shares(train.frame, fit, held, "site")


def test_rows_that_merely_coincide_join_no_groups():
    rng = np.random.default_rng(0)
    survey = pd.DataFrame({name: rng.choice(["a", "b", "c"], 2000) for name in ("p", "q", "r", "y")})
    split = split_of(survey.assign(site=np.arange(2000) // 10), group="site")
    assert split.fresh.all() and split.train.units.max() + 1 == split.train.frame.site.nunique()


def test_folds_in_time_score_no_copy_from_another_group():
    frame = noise(600).assign(day=np.arange(600.0), site=np.arange(600) // 5)
    again = frame[:300:2].assign(day=frame.day + 200.5, site=frame.site + 1000)
    train = split_of(pd.concat([frame, again]), group="site", time="day").train
    assert len(folds(train)) == 5
    assert not any(shares(train.frame, fit, held, "x0") for fit, held in folds(train))


def test_a_new_group_joins_the_side_of_its_copies():
    study = Study.of(source="", target="y", group="site")
    first, ledger = make_split(read_raw(study, copied(1)))
    grown, _ = make_split(read_raw(study, copied(3)), ledger)
    assert set(grown.test.frame.x0) == set(first.test.frame.x0)
    assert not set(grown.train.frame.x0) & set(first.test.frame.x0)
