import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_quality_project.data.column_profile import ColumnProfile
from data_quality_project.data.fences import tukey_fences


def test_tukey_fences_give_the_textbook_figures():
    values = [12, 13, 13, 14, 15, 15, 16, 17, 18, 95]
    column = ColumnProfile(pd.Series([*values, None], dtype=float), "number")
    assert tukey_fences([*values, np.nan]) == column.fences == (8, 22)
    assert column.count_outside(*column.fences) == 1


@given(st.lists(st.floats(-1e6, 1e6), min_size=1), st.floats(0, 1))
def test_quantiles_agree_with_numpy(values, share):
    found = ColumnProfile(pd.Series(values), "number").quantile(share)
    assert found == pytest.approx(np.quantile(values, share), abs=1e-6)
