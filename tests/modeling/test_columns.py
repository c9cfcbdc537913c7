import numpy as np
import pytest

from data_quality_project.modeling.columns import quantiles

pytestmark = pytest.mark.filterwarnings("error")


def test_quantiles_agree_with_numpy():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((40, 6)) < 0.3, np.nan, rng.normal(size=(40, 6)))
    assert quantiles(values, [0.25, 0.5]) == pytest.approx(np.nanquantile(values, [0.25, 0.5], axis=0))
