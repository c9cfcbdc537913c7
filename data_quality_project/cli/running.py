"""`dq run` and `dq check`."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

from rich.console import Console

from ..auditing import audit_raw
from ..reporting.junit import junit_xml
from ..reporting.terminal import show
from ..result import Result
from ..storage.atomic import replace_text
from ..storage.ledgers import stored_ledger
from ..storage.store import Store
from ..study import Study
from ..tables.raw import read_raw
from ..workspace import Workspace
from .main import DONE, FOUND_FAULTS, complain
from .subjects import is_table, study_names, table_study


def run(arguments: Namespace) -> int:
    workspace = Workspace.at()
    if is_table(arguments, workspace):
        study, settings = table_study(arguments, workspace)
        read_raw(study)  # A table that cannot be used leaves no study behind.
        path = workspace.write_study(study.name, settings)
        _say(f"Wrote {path.relative_to(workspace.root)}. Edit it, then `dq run {study.name}`.")
        names = [study.name]
    else:
        names = study_names(arguments, workspace)

    def launch(name: str) -> Result:
        study, began = workspace.study(name), time.monotonic()
        _say(f"Running {name}")
        from ..orchestration import launch

        def progress(asset: str) -> None:
            _say(f"{time.monotonic() - began:7.1f} s  {asset}")

        result = launch.run(study, workspace.root, cv_only=arguments.cv_only, progress=progress)
        if result.evaluation or result.stopped:
            _say(f"Report: {Store(workspace, name).report.relative_to(workspace.root)}. Lineage: `dq ui`.")
        return result

    return _each(names, launch, arguments)


def check(arguments: Namespace) -> int:
    workspace = Workspace.at()

    def audit(study: Study) -> Result:
        _say(f"Checking {study.name}")
        raw = read_raw(study)
        return audit_raw(
            raw, stored_ledger(Store(workspace, study.name), raw.study) if arguments.target is None else None
        )

    if is_table(arguments, workspace):
        study, _ = table_study(arguments, workspace)
        return _each([study.name], lambda _: audit(study), arguments)
    return _each(study_names(arguments, workspace), lambda name: audit(workspace.study(name)), arguments)


def _each(names: list[str], work: Callable[[str], Result], arguments: Namespace) -> int:
    """One study's trouble does not stop the next. The exit status is the worst of them."""
    results, status = [], DONE
    for name in names:
        try:
            with redirect_stdout(sys.stderr):
                result = work(name)
        except Exception as error:
            status = max(status, complain(error, name))
            continue
        results.append(result)
        if result.stopped or (arguments.strict and any(finding.alarms for finding in result.findings)):
            status = max(status, FOUND_FAULTS)
        if not arguments.json:
            show(result, Console())
    if arguments.json and (results or len(names) > 1):
        objects = [result.to_dict() for result in results]
        print(json.dumps(objects if len(names) > 1 else objects[0], indent=2, allow_nan=False))
    if arguments.junit:
        replace_text(Path(arguments.junit), junit_xml(results, arguments.strict))
    return status


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
