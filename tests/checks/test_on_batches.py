import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_quality_project.checks.catalog import CHECKS
from tests.checks.helpers import batch_finding
from tests.tables import customers


@pytest.mark.slow
@given(st.integers(1, 40), st.integers(0, 99))
def test_a_clean_batch_without_its_target_passes_every_check(rows, seed):
    batch = customers(rows, seed + 1).drop(columns="y")
    findings = [batch_finding(check, customers(300), batch) for check in CHECKS if check.on_batches]
    assert not [finding.message for finding in findings if finding.alarms]


def test_faults_of_the_training_rows_are_not_the_batchs():
    train = customers().assign(age=lambda f: f.age.mask(f.index < 30, -999))
    findings = [batch_finding(check, train, customers(50, 1)) for check in CHECKS if check.on_batches]
    assert not [finding.message for finding in findings if finding.alarms]
