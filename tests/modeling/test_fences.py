import numpy as np
import pytest

from data_quality_project.lessons.bench import through, training_rows
from data_quality_project.modeling.chain import Chain

pytestmark = pytest.mark.filterwarnings("error")


def test_fences_come_from_training_rows_and_never_drop_new_ones():
    values, new = [12, 13, 13, 14, 15, 15, 16, 17, 18, 95], training_rows([-50, 15, 500]).frame
    for method, expected in {
        "cap": [8, 15, 22],
        "missing": [np.nan, 15, np.nan],
        "drop": [-50, 15, 500],
    }.items():
        treated = Chain(through("fences", values, outliers=method).parts).transform(new)
        assert treated.x0.tolist() == pytest.approx(expected, nan_ok=True)
