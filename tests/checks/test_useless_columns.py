import numpy as np
import pytest

from data_quality_project.checks.useless_columns import useless_columns
from tests.checks.helpers import verdict
from tests.tables import customers, finding_of


def test_a_clean_table_passes():
    assert finding_of(useless_columns, customers()).status == "pass"


def test_blank_constant_and_repeated_columns():
    frame = customers().assign(
        blank=np.nan,
        same="x",
        years=lambda f: f.age,
        zone=lambda f: f.region.str[0],
        ticked=lambda f: np.where(f.visits > 4, "x", None),
    )
    finding = finding_of(useless_columns, frame)
    assert verdict(finding) == ("warn", ["blank"])
    assert [i.columns for i in finding.issues if i.status == "note"] == [["same"], ["years"], ["zone"]]
    assert finding_of(useless_columns, frame, **finding.fix).status == "note"


@pytest.mark.slow
def test_texts_repeat_each_other_only_if_they_say_the_same():
    frame = customers().assign(
        subject=[f"a question about order {n}" for n in range(1000)],
        reply=[f"we have sent parcel {n}" for n in range(1000)],
    )
    assert finding_of(useless_columns, frame).status == "pass"
    assert verdict(finding_of(useless_columns, frame.assign(again=frame.reply))) == ("note", ["again"])
