import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.selection_stability import selection_stability
from tests.modeling.helpers import finding

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.slow
def test_a_selection_from_noise_is_unstable_and_one_of_signal_is_not():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 400))).add_prefix("x")
    noise = finding(selection_stability, frame.assign(y=np.arange(100) % 2), select=15)
    assert noise.status == "warn"
    assert set(noise.columns) < set(frame)
    assert (
        finding(selection_stability, frame.assign(y=frame.x1 + frame.x2 + frame.x3), select=3).status
        == "pass"
    )
