import numpy as np
import pandas as pd
import pytest

from data_quality_project.modeling.chain import Fitting
from tests.modeling.helpers import KINDS, mixed, train_on

pytestmark = pytest.mark.filterwarnings("error")


def test_declared_features():
    frame = mixed()
    declared = {
        "product": ["age", "height"],
        "ratio": ["income", "visits"],
        "difference": ["height", "age"],
        "sum": ["age", "visits"],
        "duration": ["joined", "renewed"],
        "count": ["region", "member"],
    }
    features = [{"name": how, how: inputs, "assumption": "It matters"} for how, inputs in declared.items()]
    made = Fitting.start(train_on(frame, kinds=KINDS, features=features)).then("features")
    expected = {
        "product": frame.age * frame.height,
        "ratio": frame.income / frame.visits.replace(0, np.nan),
        "difference": frame.height - frame.age,
        "sum": frame.age + frame.visits,
        "duration": (frame.renewed - frame.joined).dt.days,
        "count": frame.region.notna().astype(int) + frame.member,
    }
    pd.testing.assert_frame_equal(made.X[list(declared)], pd.DataFrame(expected, dtype=float))
    assert made.parts[0].columns["ratio"] == ["income", "visits"]
