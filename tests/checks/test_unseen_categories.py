import numpy as np

from data_quality_project.checks.unseen_categories import unseen_categories
from tests.checks.helpers import batch_finding, verdict
from tests.tables import customers, finding_of


def test_a_renamed_level_is_unseen():
    test = customers(300, 1).replace({"region": {"north": "N"}})
    finding = finding_of(unseen_categories, customers(), test)
    assert verdict(finding) == ("warn", ["region"])
    assert finding.offending["test"] == list(test.index[test.region == "N"])


def test_a_long_tail_of_levels_always_brings_new_ones():
    frame = customers(3000).assign(job=[f"job {n}" for n in np.random.default_rng(0).zipf(1.5, 3000)])
    finding = finding_of(unseen_categories, frame)
    assert finding.status == "pass"
    assert finding.details["unseen"][0]["rows"] > 10


def test_one_new_level_in_a_batch_where_the_levels_are_settled():
    batch = customers(200, 1)
    batch.loc[0, "region"] = "centre"
    assert verdict(batch_finding(unseen_categories, customers(), batch)) == ("warn", ["region"])
