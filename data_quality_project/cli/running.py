"""`dq run` and `dq check`."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stdout

from rich.console import Console

from ..auditing import audit_split, audit_study
from ..checks.custom import with_workspace_checks
from ..config.errors import InputError, describe
from ..config.study import Study
from ..config.workspace import Workspace
from ..distributed.engine import engine_for
from ..evaluation.structure.choice import first_split
from ..io.atomic import replace_text
from ..io.raw import Raw, read_raw
from ..reporting.junit import junit_xml
from ..reporting.result import Result
from ..reporting.terminal import show
from ..storage.ownership import require_free_name
from ..storage.store import Store
from .main import DONE, FOUND_FAULTS, complain
from .outputs import output_path
from .subjects import is_named, is_table, study_names, table_study

Work = tuple[list[str], Callable[[str], Result]]
"""The names of some studies, and what gives the result of each."""


def run(arguments: Namespace) -> int:
    return _each(_runs, arguments)


def check(arguments: Namespace) -> int:
    return _each(_checks, arguments)


def _runs(arguments: Namespace, workspace: Workspace) -> Work:
    if not is_table(arguments, workspace):
        return study_names(arguments, workspace), lambda name: _launch(name, workspace, arguments)
    study, settings = table_study(arguments, workspace)
    if not is_named(arguments):
        require_free_name(study, Store(workspace, study.name))

    def write_study() -> None:
        path = workspace.write_study(study.name, settings)
        _say(f"Wrote {path.relative_to(workspace.root)}. To change it, edit it and `dq run {study.name}`.")

    try:
        raw = read_raw(study, engine=engine_for(study, workspace))
    except InputError as error:
        if "`read:" in str(error):  # The remedy needs a file to go in. Any other mistake leaves none behind.
            write_study()
        raise
    write_study()
    return [study.name], lambda name: _launch(name, workspace, arguments, raw)


def _launch(name: str, workspace: Workspace, arguments: Namespace, raw: Raw | None = None) -> Result:
    began = time.monotonic()
    _say(f"Running {name}")
    from ..orchestration.launch import load_study, run_study

    if not (study := load_study(name, workspace)).target:
        _say("There is no target, so the table is checked and no model is trained.")

    def progress(asset: str) -> None:
        _say(f"{time.monotonic() - began:7.1f} s  {asset}")

    result = run_study(
        study, workspace, cv_only=arguments.cv_only, strict=arguments.strict, raw=raw, say=progress
    )
    if result.evaluation or result.stopped or not study.target:
        _say(f"Report: {Store(workspace, study.name).report.relative_to(workspace.root)}. Lineage: `dq ui`.")
    return result


def _checks(arguments: Namespace, workspace: Workspace) -> Work:
    def audit(study: Study) -> Result:
        _say(f"Checking {study.name}")
        report = arguments.report and output_path(
            arguments.report, "--report", workspace, study.source, study.test
        )
        result = _audited(study, workspace, of_table, arguments.predictions)
        if report:
            result.save_report(report)
        return result

    if of_table := is_table(arguments, workspace):
        study, _ = table_study(arguments, workspace)
        return [study.name], lambda _: audit(study)
    return study_names(arguments, workspace), lambda name: audit(workspace.study(name))


def _audited(study: Study, workspace: Workspace, of_table: bool, predictions: list[str] | None) -> Result:
    if not (of_table or predictions):
        return audit_study(study, workspace)
    study = with_workspace_checks(study, workspace)
    if not predictions:
        return audit_split(first_split(read_raw(study, engine=engine_for(study, workspace))))
    from ..judging import judge

    return judge(study, study.source, study.test, predictions, None)


def _each(plan: Callable[[Namespace, Workspace], Work], arguments: Namespace) -> int:
    """One study's trouble does not stop the next. The exit status is the worst of them."""
    workspace, junit = Workspace.at(), None
    if arguments.junit:
        junit = output_path(arguments.junit, "--junit", workspace, arguments.subject, arguments.test)
    try:
        names, work = plan(arguments, workspace)
    except Exception as error:
        if junit:
            replace_text(junit, junit_xml([], arguments.strict, {arguments.subject or "dq": describe(error)}))
        raise
    results, errors, status = [], {}, DONE
    for name in names:
        try:
            with redirect_stdout(sys.stderr):
                result = work(name)
        except Exception as error:
            errors[name] = describe(error)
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
    if junit:
        replace_text(junit, junit_xml(results, arguments.strict, errors))
    return status


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
