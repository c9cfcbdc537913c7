"""A result in the terminal. Everything is printed as `Text`, so users' words never act as markup."""

from functools import partial

from rich.console import Console
from rich.text import Text

from ..checks.finding import Finding
from . import wording
from .result import Result
from .text import counted, listed, one_line

STYLES = {"error": "bold red", "fail": "bold red", "warn": "bold yellow", "waived": "cyan", "pass": "green"}
INDENT = 7
LISTED_ISSUES = 4


def show(result: Result, console: Console) -> None:
    split = result.split
    question = f": predicting {one_line(split.schema.target)} ({split.schema.task})"
    console.print(Text.assemble((split.study.name, "bold"), question if split.schema.target else ""))
    _say(console, Text(wording.split_sentence(split)))
    if why := wording.why_this_split(split, result.is_audit):
        _say(console, Text(why))
    for finding in wording.in_reading_order(result.findings):
        if finding.alarms or finding.status == "waived":
            _show_finding(finding, result, console)
    console.print()
    for finding in (finding for finding in result.findings if finding.status == "note"):
        line = Text.assemble("NOTE".ljust(INDENT), (finding.name, "bold"), f"  {one_line(finding.message)}")
        console.print(line, style="dim", no_wrap=True, overflow="ellipsis")
    _show_passed(result, console)
    _show_score(result, console)
    if released := wording.release_sentence(result):
        _say(console, Text(released))
    verdict = wording.verdict(result)
    console.print(Text(f"{verdict.headline}.", STYLES[verdict.status]))


def _say(console: Console, text: Text, indent: int = 0) -> None:
    for line in text.wrap(console, max(console.width - indent, 20)):
        line.rstrip()
        console.print(Text(" " * indent) + line)


def _show_finding(finding: Finding, result: Result, console: Console) -> None:
    say = partial(_say, console, indent=INDENT)
    label = (finding.status.upper().ljust(INDENT), STYLES[finding.status])
    rows = f"  {counted(finding.rows, 'row')}" if finding.rows else ""
    console.print()
    console.print(Text.assemble(label, (finding.name, "bold"), (rows, "dim")))
    issues = [issue for issue in finding.issues if issue.status != "note"]
    messages = [issue.message for issue in issues] or [finding.message]
    for message in messages[:LISTED_ISSUES]:
        say(Text(one_line(message)))
    if rest := issues[LISTED_ISSUES:]:
        columns = listed(list(dict.fromkeys(name for issue in rest for name in issue.columns)))
        more = f"And {len(rest):,} more"
        say(Text(f"{more}: {columns}." if columns else f"{more}.", "dim"))
    if finding.alarms and finding.remedy:
        say(Text.assemble(("What to do: ", "bold"), one_line(finding.remedy)))
    if "clean" in finding.fix and not result.is_audit:
        say(Text(f"`dq fix {result.split.study.name}` proposes the rules that mend it.", "cyan"))
    elif finding.fix:
        where, settings = wording.settings_to_paste(finding.fix, result.is_audit)
        say(Text(f"In {where}:", "bold"))
        # Not indented or folded, so that the lines can be pasted as they are.
        console.print(Text(settings, "cyan"), soft_wrap=True)


def _show_passed(result: Result, console: Console) -> None:
    passed, skipped = (sum(f.status == status for f in result.findings) for status in ("pass", "skipped"))
    rest = f"; {skipped} did not apply" if skipped else ""
    console.print(Text.assemble(("PASS".ljust(INDENT), STYLES["pass"]), counted(passed, "check"), rest))
    console.print()


def _show_score(result: Result, console: Console) -> None:
    best = wording.best_score(result)
    if best is None:
        console.print(Text(wording.why_no_score(result)))
        return
    context = f" ({best.context})" if best.context else ""
    _say(
        console,
        Text.assemble(f"{best.source}: ", (f"{best.metric} {best.written(best.value)}", "bold"), context),
    )
    for note in filter(None, [*wording.score_notes(result), wording.top_features(result)]):
        _say(console, Text(one_line(note), "dim"))
