import dataclasses

import pandas as pd
import pytest

from data_quality_project.checks.fitted_on_train_only import fitted_on_train_only
from data_quality_project.checks.runner import run_check
from data_quality_project.data.splitting.sides import Train
from data_quality_project.modeling.fitted import Fitted
from tests.modeling.helpers import fit
from tests.tables import customers, split_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("given", [None, customers(200, seed=1)], ids=["random", "given"])
def test_fitting_on_test_rows_fails(given):
    split = split_of(customers(), given, model="linear")
    leaky = Train(pd.concat([split.train.frame, split.test.frame[:30]]), split.schema, split.study)
    found = run_check(fitted_on_train_only, Fitted(split, fit(leaky)), split)
    assert (found.status, found.rows) == ("fail", 30)


def test_one_part_from_another_split_fails():
    split = split_of(customers(), model="linear")
    own, other = fit(split.train), fit(split_of(customers(), model="linear", split={"seed": 1}).train)
    swapped = dataclasses.replace(own, parts=(other.parts[0], *own.parts[1:]))
    found = run_check(fitted_on_train_only, Fitted(split, swapped), split)
    assert found.status == "fail"
    assert [issue.message.split()[1] for issue in found.issues] == ["imputer"]
