import numpy as np
import pytest

from data_quality_project.checks.schema import schema
from tests.checks.helpers import batch_finding, verdict
from tests.tables import customers, finding_of


def test_a_clean_table_passes():
    assert finding_of(schema, customers()).status == "pass"


def test_what_reading_lost_is_counted():
    test = customers(200, 1).astype({"age": object}).assign(surplus=1)
    test.loc[[3, 9], "age"] = "twelve"
    test.loc[:1, "height"] = [np.inf, -np.inf]
    test.loc[5, "y"] = None
    finding = finding_of(schema, customers(), test)
    assert verdict(finding) == ("warn", ["age", "height", "surplus"]) and finding.issues[-1].columns == ["y"]
    assert finding.offending == {"train": [], "test": [3, 9]}


@pytest.mark.parametrize(("spoilt", "status"), [(0, "pass"), (5, "warn"), (80, "fail")])
def test_a_batch_fails_when_a_feature_is_mostly_unreadable(spoilt, status):
    batch = customers(100, 1).astype({"age": object})
    batch.loc[batch.index < spoilt, "age"] = "twelve"
    assert batch_finding(schema, customers(), batch).status == status
