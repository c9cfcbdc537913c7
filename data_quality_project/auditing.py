"""The data and split checks on their own: nothing is trained and nothing is stored."""

from typing import Any

from .checks.catalog import checks_at, require_known_checks
from .checks.runner import run_checks
from .result import Result
from .splitting.ledger import Ledger
from .splitting.split import make_split
from .study import Study
from .tables.profile import Profile
from .tables.raw import Raw, read_raw
from .tables.reading import Source


def audit(
    frame_or_path: Source,
    target: str,
    test: Source | None = None,
    task: str | None = None,
    time: str | None = None,
    group: str | None = None,
    id: str | None = None,
    **settings: Any,
) -> Result:
    """Check a table and its split. `settings` are any other keys of a study file.

    Raises `InputError` if the table or the settings cannot be used.
    """
    study = Study.of(source="", target=target, task=task, time=time, group=group, id=id, **settings)
    return audit_raw(read_raw(study, frame_or_path, test))


def audit_raw(raw: Raw, ledger: Ledger | None = None) -> Result:
    require_known_checks(raw.study)
    split, _ = make_split(raw, ledger)
    return Result(split, run_checks(checks_at("table", "split"), Profile(split), split))
