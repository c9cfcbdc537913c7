import numpy as np

from data_quality_project.checks.calibration import calibration
from tests.evaluation.scoring import linear, verdict
from tests.tables import customers


def test_rows_that_miss_together_are_not_taken_for_miscalibration():
    people = customers(150).assign(person=np.arange(150))
    visits = people.loc[people.index.repeat(30)].assign(visit=np.tile(np.arange(30), 150))
    finding = verdict(calibration, linear(visits, group="person"))
    assert finding.status == "pass"
    assert finding.observed > calibration.thresholds["largest_gap"]
