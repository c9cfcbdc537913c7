"""Tables with a planted structure get the split that it calls for, and their clean twins a random one."""

import numpy as np
import pandas as pd
import pytest

from data_quality_project import audit
from data_quality_project.config.errors import InputError
from data_quality_project.config.study import Study
from data_quality_project.evaluation.structure.choice import first_split, infer_structure
from data_quality_project.io.raw import read_raw
from tests.tables import customers, visits


def found_in(frame, **settings):
    return infer_structure(read_raw(Study.of(source="", target="y", **settings), frame))


def drifting(rows=1200):
    """The target wanders in time, and so does a feature that has no bearing on it."""
    rng = np.random.default_rng(0)
    level, gauge = rng.normal(size=(2, rows)).cumsum(axis=1)
    return pd.DataFrame({"gauge": gauge, "x": (x := rng.normal(size=rows)), "y": level + 3 * x})


def overlapping(ahead):
    rng, parts = np.random.default_rng(0), []
    for number in range(40):
        steps = pd.Series(rng.normal(size=220))
        part = pd.DataFrame({"account": f"a{number}", "day": pd.date_range("2024", periods=220)})
        future = steps.rolling(ahead).sum().shift(-ahead)
        parts.append(part.assign(month=steps.rolling(30).sum(), y=(future > 0) * 1)[30:150])
    return pd.concat(parts)


@pytest.mark.parametrize("code", [lambda n: "P" + n.astype(str), lambda n: 7 * n + 1000])
def test_a_subject_column_of_any_name_and_type(code):
    frame = visits().sample(frac=1, random_state=0)
    assert found_in(frame.assign(q7=code(frame.pop("person")))).group == "q7"


def test_subjects_without_a_column_stay_on_one_side():
    frame = visits()
    split = first_split(read_raw(Study.of(source="", target="y"), frame.drop(columns="person")))
    train, test = (set(frame.person[side.frame.index]) for side in (split.train, split.test))
    assert split.inferred.by == "runs" and len(train & test) < 0.05 * len(test)


@pytest.mark.parametrize(
    ("name", "times"), [("at", pd.date_range("2020", periods=1200)), ("year", 1980 + np.arange(1200) // 40)]
)
def test_time_as_a_date_or_a_year(name, times):
    assert found_in(drifting().assign(**{name: times}).sample(frac=1, random_state=0)).time == name


def test_time_as_the_order_of_the_rows():
    assert found_in(drifting()).by == "order"
    assert found_in(drifting().sample(frac=1, random_state=0)) is None


@pytest.mark.slow
@pytest.mark.parametrize("task", ["binary", "regression"])
def test_independent_rows_keep_their_random_split(task):
    frame, rng = customers(task=task), np.random.default_rng(1)
    frame["birth_date"] = pd.Timestamp("2024") - pd.to_timedelta((frame.age * 365).round(), "D")
    frame["joined"] = pd.Timestamp("2020") + pd.to_timedelta(rng.integers(900, size=len(frame)), "D")
    frame["town"] = [f"t{number}" for number in rng.integers(60, size=len(frame))]
    assert [found_in(table) for table in (frame, frame.sort_values("y"), frame.sort_values("age"))] == [
        None
    ] * 3


@pytest.mark.slow
def test_overlapping_labels_get_a_gap_and_daily_ones_none():
    assert 25 <= pd.Timedelta(found_in(overlapping(30), time="day").gap).days <= 45
    assert found_in(overlapping(1), time="day") is None
    assert found_in(overlapping(30), time="day", split={"gap": 0}) is None


def test_what_the_study_says_wins():
    assert found_in(visits(), split={"by": "random"}) is None
    assert found_in(visits()).test_size == 0.3
    assert found_in(visits(), split={"test_size": 0.2}).test_size is None
    with pytest.raises(InputError, match="cannot go with"):
        Study.of(source="", target="y", group="person", split={"by": "runs"})


@pytest.mark.slow
def test_a_stray_code_in_a_numeric_subject_column_stops_nothing():
    frame = visits().astype({"person": str})
    result = audit(frame.assign(person=frame.person.replace(["3", "4", "5"], "136A")), "y")
    assert result.split.study.group == "person" and not result.stopped
