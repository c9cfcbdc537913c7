"""Tables on which no score would mean anything get a clear answer."""

import numpy as np
import pandas as pd
import pytest

from data_quality_project import InputError, audit
from tests.tables import customers

FRAME = customers(200)
REFUSED = {
    "one row": (FRAME.head(1), {}, "only 1 usable row"),
    "one class": (FRAME.assign(y="left"), {}, "one class only"),
    "one number": (FRAME.assign(y=2.5), {"task": "regression"}, "one value only"),
    "no target at all": (FRAME.assign(y=None), {}, "empty in every row"),
    "a class of one row": (FRAME.assign(y=[1] + [0] * 199), {}, r"'1' \(1 row\).*too rare"),
    "no other column": (FRAME[["y"]], {}, "only column|Too few rows differ"),
    "no usable feature": (
        FRAME[["y"]].assign(id=range(200), same=1),
        {},
        "identifiers: 'id'; constant.*'same'",
    ),
    "one group": (FRAME.assign(site="a"), {"group": "site"}, "too few groups"),
    "codes as target": (FRAME.assign(y=[f"c{n}" for n in range(200)]), {}, "looks like an identifier"),
    "a counter as target": (FRAME.assign(y=range(200)), {}, "looks like an identifier"),
    "dates as target": (FRAME.assign(y=pd.date_range("2024", periods=200)), {}, "holds dates"),
    "words to regress on": (FRAME, {"task": "regression"}, "needs numbers"),
    "three classes as binary": (customers(200, task="multiclass"), {"task": "binary"}, "has 3 classes"),
    "other labels in test": (FRAME, {"test": FRAME.assign(y=FRAME.y.str[:2])}, "Spell them alike"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_the_answer_names_the_cause(case):
    frame, settings, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        audit(frame, "y", **settings)


def test_one_very_rare_class_among_several_still_runs():
    frame = customers(200, task="multiclass")
    frame.loc[0, "y"] = "unheard of"
    assert not audit(frame, "y").stopped


def test_a_given_test_table_of_one_class_is_left_to_the_checks():
    test = customers(200, seed=1).query("y == 'left'")
    assert audit(FRAME, "y", test=test)["label_shift"].status == "warn"


def test_more_columns_than_rows_still_runs():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 150))).assign(y=np.arange(40) % 2)
    result = audit(frame, "y")
    assert len(result.split.train.features) == 150
    assert not result.stopped
