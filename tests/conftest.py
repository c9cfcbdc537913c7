import os

os.environ.setdefault("OMP_NUM_THREADS", "1")  # Tests run side by side; set before NumPy loads.

import pytest
from hypothesis import settings

from tests.workspaces import Shop

for name in ("DAGSTER_HOME", "DQ_WORKSPACE", "DQ_ALERT_URLS", "DQ_UI_URL", "DQ_DEBUG"):
    os.environ.pop(name, None)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and (item.config.getoption("--no-skips")):
        report.outcome, report.longrepr = "failed", f"Skipping is not allowed here: {report.longrepr}"
    return report
