"""A study's schedule, and how long it may go without a score before it shows as stale."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import available_timezones

import dagster as dg
from croniter import CroniterError, croniter

from ..config.errors import InputError, suggestion
from ..config.study import Schedule, Study

TICKS_EXAMINED = 1500
"""Enough to span a day of a schedule that ticks every minute in office hours."""


def schedule_of(study: Study, schedule: Schedule, job: str) -> dg.ScheduleDefinition:
    if schedule.timezone != "UTC" and schedule.timezone not in (zones := available_timezones()):
        raise InputError(
            f"schedule: there is no time zone {schedule.timezone!r}.{suggestion(schedule.timezone, zones)}"
        )
    try:
        return dg.ScheduleDefinition(
            name=f"{study.name}_schedule",
            job_name=job,
            cron_schedule=schedule.cron,
            execution_timezone=schedule.timezone,
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description="Reruns the study. If nothing changed, nothing is refitted or scored again.",
        )
    except dg.DagsterInvalidDefinitionError:
        raise _not_cron(schedule) from None


def freshness_of(schedule: Schedule) -> dg.FreshnessPolicy:
    """Warn once a tick is well overdue, and fail once two have been missed."""
    if len(schedule.cron.split()) > 5:  # croniter takes a field of seconds, and Dagster does not.
        raise _not_cron(schedule)
    try:
        ticks = croniter(schedule.cron, datetime(2024, 1, 1, tzinfo=UTC))
        times = [ticks.get_next(float)]
        while len(times) < 3 or (len(times) < TICKS_EXAMINED and times[-1] - times[0] < 62 * 86400):
            times.append(ticks.get_next(float))
    except CroniterError:
        raise _not_cron(schedule) from None
    longest = timedelta(seconds=max(later - earlier for earlier, later in pairwise(times)))
    return dg.FreshnessPolicy.time_window(warn_window=1.5 * longest, fail_window=2.5 * longest)


def _not_cron(schedule: Schedule) -> InputError:
    return InputError(f"schedule: {schedule.cron!r} is not a cron line of five fields, such as `0 6 * * *`.")
