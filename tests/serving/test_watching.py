import os
import time

import pytest

from data_quality_project.config.errors import InputError
from data_quality_project.config.study import Study
from data_quality_project.serving.watching import overdue

DAY = 86400
WEEKDAYS = [day for day in range(26) if day % 7 < 5]


@pytest.mark.parametrize(
    ("days", "waited", "interval", "status"),
    [
        (range(10), 1.2, None, "pass"),
        (range(10), 1.7, None, "warn"),
        (range(10), 1.7, "never", "pass"),
        (WEEKDAYS, 3.2, None, "pass"),
        (WEEKDAYS, 5, None, "warn"),
        ([n / DAY for n in range(30)], 5, None, "pass"),  # They were copied in together.
        ([0], 0.5, "6 hours", "warn"),
    ],
)
def test_a_batch_is_overdue_after_longer_than_usual(shop, days, waited, interval, status):
    shop.set_study(batch_interval=interval)
    (shop.folder / "batches").mkdir()
    for n, day in enumerate(days):
        (file := shop.folder / "batches" / f"{n}.csv").touch()
        os.utime(file, (time.time() - (max(days) - day + waited) * DAY,) * 2)
    assert overdue(shop.study, shop.store).status == status


def test_an_interval_needs_a_unit():
    with pytest.raises(InputError, match="such as `30 minutes`"):
        Study.of(source="t.csv", batch_interval="daily")
