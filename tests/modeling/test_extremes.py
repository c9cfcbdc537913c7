"""No size of number erases a column."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from data_quality_project import InputError, audit
from data_quality_project.evaluation.evaluate import score_rows
from data_quality_project.modeling import scaler
from data_quality_project.modeling.chain import fit_chain
from tests.modeling.helpers import prepared
from tests.tables import split_of


def some(value, every=50):
    return lambda column: column.mask(column.index % every == 3, value)


FAULTS = {
    "1e18": some(1e18),
    "1e39": some(1e39),
    "1e300": some(1e300),
    "both ends": lambda column: some(-1.7e308, 41)(some(1.7e308)(column)),
    "no data": some(-3.4e38, 10),
    "tiny": lambda column: column * 1e-50,
    "huge": lambda column: column * 1e300,
    "offset": lambda column: column + 1e9,
}
RECIPES = [
    {"model": "linear", "scale": "standard", "impute": "mean"},
    {"model": "boosting", "scale": "robust", "impute": "regression"},
    {"model": "forest", "scale": "none"},
    {"model": "neighbours", "scale": "minmax"},
]


def table(fault=None, column="a"):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 2)).round(4), columns=["a", "b"])
    frame["y"] = 2 * frame.a + frame.b + rng.normal(size=400)
    frame.loc[::17, "a"] = np.nan
    return frame.assign(**{column: FAULTS[fault](frame[column])}) if fault else frame


@cache
def score(fault, column="a", **settings):
    frame = table(fault, column)
    split = split_of(frame[:300], frame[300:], **settings)
    return score_rows(fit_chain(split.train), split.test)


@pytest.mark.slow
@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe["model"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_column_still_counts(fault, recipe):
    assert score(fault, **recipe) > score(None, **recipe) - 0.12 > 0.5


def test_an_offset_survives_a_table_kept_in_single_precision(monkeypatch):
    monkeypatch.setattr(scaler, "SINGLE_PRECISION_CELLS", 0)
    assert prepared(table("offset"), scale="none").X.a.nunique() > 300


@pytest.mark.parametrize("model", ["boosting", "forest"])
@pytest.mark.parametrize("fault", ["tiny", "offset"])
def test_so_does_the_target(fault, model):
    assert score(fault, "y", model=model) == pytest.approx(score(None, model=model), abs=0.02)


@pytest.mark.slow
def test_a_target_too_large_to_square_is_refused_by_name(shop):
    shop.set_table(table("1e300", "y"))
    with pytest.raises(InputError, match=r"'y' reaches 1e\+300"):
        shop.make()


@pytest.mark.parametrize(
    "values",
    [np.arange(400) % 2, np.where(np.arange(400) % 3, np.float32(-3.4e38), table().b)],
    ids=["a flag", "mostly no data"],
)
def test_other_shapes_of_column_keep_their_values_apart(values):
    column = pd.Series(values, dtype=float)
    column[:200:20] = np.arange(1, 11) * 1e30
    scaled = prepared(table().assign(a=column)).X.a
    assert scaled.nunique() == column.nunique() and scaled.max() - scaled.min() < 20


def test_a_long_real_tail_is_left_alone():
    frame = table().assign(a=np.exp(4 * table().b))
    assert sorted(prepared(frame, scale="none").X.a) == sorted(frame.a)


@pytest.mark.slow
@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe["model"])
@pytest.mark.parametrize("trained", [None, "1e39", "tiny"])
def test_such_cells_in_later_rows_change_no_other_prediction(trained, recipe):
    split = split_of(table(trained), **recipe)
    chain, rows = fit_chain(split.train), split.test.frame
    wild = rows[:4].assign(a=[1e39, -1.7e308, 1e-320, np.nan], b=1e300)
    predicted = chain.predict(pd.concat([rows, wild]))
    assert np.isfinite(predicted).all()
    assert predicted[:-4] == pytest.approx(chain.predict(rows), abs=1e-12)


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("column", ["a", "y"])
@pytest.mark.parametrize("fault", FAULTS)
def test_no_check_ends_in_an_error(fault, column):
    assert not [f.message for f in audit(table(fault, column), "y").findings if f.status in ("error", "fail")]


@pytest.mark.slow
def test_such_cells_hide_no_leak():
    frame = table().assign(b=lambda frame: 10 * frame.b)
    frame = frame.assign(rest=frame.y - frame.b, b=FAULTS["1e39"](frame.b))
    assert set(audit(frame, "y")["target_leakage"].columns) == {"b", "rest"}
