"""`dq fix` and `dq clean`."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..auditing import audit_study
from ..checks.finding import Fault
from ..config.editing import edited
from ..config.errors import InputError
from ..config.settings import digest
from ..config.workspace import Workspace
from ..io.atomic import replace_text
from ..io.writing import with_numbers, write_table
from ..mending import clean as clean_study
from ..reporting.result import Result
from ..reporting.text import counted, one_line, plain
from ..reporting.wording import study_lines
from .main import DONE
from .outputs import output_path

SHOWN = 400
"""The characters of an edit that are shown. The study file has it whole."""
QUESTIONS = {
    "unavailable": "Is it still unknown at the moment when you predict?",
    "group": "Will the model meet new subjects?",
}


def fix(arguments: Namespace) -> int:
    """One edit can uncover or settle another fault, so the table is checked again after edits."""
    workspace, offered, applied = Workspace.at(), set[str](), 0
    name = workspace.study(arguments.study).name
    path = workspace.study_files()[name]
    while True:
        result = audit_study(workspace.study(name), workspace)
        accepted = next(filter(None, _accepted(result, offered, arguments.yes)), None)
        if not accepted:
            break
        _apply(accepted, path)
        applied += len(accepted)
    print(plain(f"Made {counted(applied, 'edit')} to {path.relative_to(workspace.root)}."))
    for finding in (finding for finding in result.findings if finding.alarms):
        hint = f" `dq fix {name}` asks about it." if finding.fix and arguments.yes else ""
        print(f"Still open: {finding.name}. {one_line(finding.message)}{hint}")
    return DONE


def clean(arguments: Namespace) -> int:
    workspace = Workspace.at()
    out = output_path(arguments.out, "--out", workspace)
    log = arguments.log and output_path(arguments.log, "--log", workspace)
    if log and log.resolve() == out.resolve():
        raise InputError("--out and --log name the same file.")
    cleaned = clean_study(arguments.study)
    write_table(with_numbers(cleaned.table) if out.suffix.lower() == ".parquet" else cleaned.table, out)
    if log:
        write_table(cleaned.log, log)
    rows, changes = counted(len(cleaned.table), "row"), counted(len(cleaned.log), "change")
    print(plain(f"Wrote {rows} to {out}, after {changes}."))
    return DONE


def _accepted(result: Result, offered: set[str], safe_ones: bool) -> Iterator[list[Fault]]:
    """For each check in turn, those of its edits that are taken. None is offered twice."""
    for finding in sorted(result.findings, key=lambda finding: "clean" not in finding.fix):
        taken = []
        for fault in finding.issues:
            is_new = fault.fix and fault.status in ("warn", "fail") and digest(fault.fix) not in offered
            if is_new and (fault.safe or not safe_ones):
                offered.add(digest(fault.fix))
                print(
                    f"{finding.name}: {one_line(fault.message)}\n  {one_line(study_lines(fault.fix), SHOWN)}"
                )
                if safe_ones or _agrees(QUESTIONS.get(next(iter(fault.fix)), "Apply it?")):
                    taken.append(fault)
        yield taken


def _agrees(question: str) -> bool:
    try:
        return input(f"  {question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False


def _apply(faults: list[Fault], path: Path) -> None:
    text = path.read_text("utf-8-sig")
    for fault in faults:
        text = edited(text, fault.fix)
    replace_text(path, text)
