import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.group_overlap import group_overlap
from tests.tables import customers, finding_of


def visits(name, label):
    rng = np.random.default_rng(0)
    people = customers(200, task="regression").assign(**{name: [label(n) for n in rng.permutation(200)]})
    rows = pd.concat([people] * 5, ignore_index=True)
    for column in ("income", "height", "y"):
        rows[column] += rng.normal(0, 0.4 * rows[column].std(), len(rows))
    return rows


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("patient_id", int),
        ("k", "K{:04}".format),
        ("k", lambda n: 5000 + 13 * n),
        ("k", lambda n: chr(0x4E00 + n)),
    ],
)
def test_an_undeclared_subject_warns_until_it_is_declared(name, label):
    finding = finding_of(group_overlap, visits(name, label), split={"by": "random"})
    assert (finding.status, finding.columns, finding.fix) == ("warn", [name], {"group": name})
    assert finding_of(group_overlap, visits(name, label), **finding.fix).status == "pass"


def test_a_given_split_that_breaks_a_declared_group_fails():
    rows = visits("who", int)
    train, test = rows[rows.who < 150], rows[rows.who >= 150]
    assert finding_of(group_overlap, train, test).status == "pass"
    assert finding_of(group_overlap, train, test, group="who").status == "pass"
    finding = finding_of(group_overlap, train, pd.concat([test, train[:3]]), group="who")
    assert (finding.status, finding.rows) == ("fail", 3)


def test_ordinary_categories_and_whole_measurements_are_not_subjects():
    rng, rows = np.random.default_rng(0), customers(3000, task="regression")
    state = rng.integers(50, size=3000)
    rows = rows.assign(
        state=[f"S{n}" for n in state], y=rows.y + state / 3, shop_id=rng.integers(300, size=3000)
    )
    rows = rows.assign(months=(rows.age * 12).round(), score=(rows.y * 5 + rng.normal(0, 20, 3000)).round())
    assert finding_of(group_overlap, rows, split={"by": "random"}).status == "pass"
