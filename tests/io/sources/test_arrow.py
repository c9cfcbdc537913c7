import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from data_quality_project import InputError, Study, audit, load_model, run
from tests.tables import customers


def table():
    frame = customers(200).assign(
        day=pd.date_range("2020", periods=200)[::-1], key=2**60 + pd.RangeIndex(200)
    )
    return frame.assign(age=frame.age.mask(frame.index < 9), region=frame.region.mask(frame.index > 190))


def categorical(frame):
    return pl.from_pandas(frame).cast({"region": pl.Categorical, "day": pl.Date})


@pytest.mark.parametrize("convert", [pl.from_pandas, categorical, pa.table])
def test_it_gives_the_same_findings_as_pandas(convert):
    assert audit(convert(table()), "y").to_dict() == audit(table(), "y").to_dict()


def test_a_lazy_frame_is_named():
    with pytest.raises(InputError, match=r"this is a polars\.LazyFrame"):
        audit(pl.from_pandas(table()).lazy(), "y")


@pytest.mark.slow
def test_a_study_of_a_frame_is_released_and_predicts_one(tmp_path):
    frame = pl.from_pandas(table())
    run(Study.of(name="mine", source=frame, target="y", model="linear"), tmp_path)
    model = load_model("mine", tmp_path)
    assert (model.predict_proba(frame) == model.predict_proba(table())).all()
