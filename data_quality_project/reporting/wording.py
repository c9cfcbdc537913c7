"""The sentences that the terminal, the report and the Dagster UI share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import yaml

from ..checks.finding import Finding, worst_first
from ..config.study import Study
from ..data.splitting.sides import Split
from .result import Result
from .text import counted, figure, listed, one_line, score

TOP_FEATURES = 5
_INFLATE_THE_SCORE = (
    "target_leakage",
    "duplicates_across_split",
    "group_overlap",
    "time_order",
    "suspicious_score",
    "holdout_reuse",
)
_METHODS = {
    "random": "split at random",
    "group": "split by {group}",
    "time": "split in order of {time}",
    "given": "split as given",
    "batch": "with a new batch as the test rows",
}


@dataclass(frozen=True)
class Verdict:
    status: Literal["fail", "warn", "pass"]
    headline: str
    advice: str


@dataclass(frozen=True)
class Score:
    """The score to show for a result: on test rows, or else from cross-validation."""

    source: str
    metric: str
    value: float
    interval: tuple[float, float] | None
    baseline: float | None

    def written(self, value: float | None) -> str:
        return score(value, self.metric)

    @property
    def context(self) -> str:
        parts = []
        if self.interval:
            parts.append(f"95% interval {self.written(self.interval[0])} to {self.written(self.interval[1])}")
        if self.baseline is not None:
            parts.append(f"baseline {self.written(self.baseline)}")
        return ", ".join(parts)


def in_reading_order(findings: list[Finding]) -> list[Finding]:
    """Worst first, and among equals those that make a score look better than it is."""
    return worst_first(sorted(findings, key=lambda finding: finding.name not in _INFLATE_THE_SCORE))


def verdict(result: Result) -> Verdict:
    blocking = [finding.name for finding in result.findings if finding.blocks]
    warnings = counted(sum(finding.status == "warn" for finding in result.findings), "warning")
    scored, has_target = best_score(result) is not None, bool(result.split.schema.target)
    if blocking:
        harm = "No score from this table can be believed" if has_target else "Do not use this table"
        advice = f"{harm} until that is fixed."
        return Verdict("fail", f"Stopped by {listed(blocking)}", advice)
    if any(finding.alarms for finding in result.findings):
        use = "quote this score" if scored else "train on this table" if has_target else "use this table"
        headline = f"Read {warnings} before you {use}"
        return Verdict("warn", headline, "Fix each one, or waive it with your reason.")
    headline = "No check found a reason to doubt this " + ("score" if scored else "table")
    if waived := sum(finding.status == "waived" for finding in result.findings):
        headline = f"Nothing is open, with {counted(waived, 'check')} waived"
    advice = "Only you can know whether each feature exists at prediction time."
    return Verdict("pass", headline, advice if has_target else "")


def best_score(result: Result) -> Score | None:
    candidates = {
        "Test score": result.evaluation,
        "Cross-validated score": None if result.stopped else result.extras.get("cross_validation"),
    }
    for source, found in candidates.items():
        if found and found.get("score") is not None:
            interval, baseline = found.get("interval"), found.get("baseline")
            return Score(source, found["metric"], found["score"], interval, baseline)
    return None


def why_no_score(result: Result) -> str:
    if not result.split.schema.target:
        return "No score: without a target, only the table is checked."
    if result.stopped:
        return "No score: a failed check stops the run before a model is scored."
    return "No score: only the data and the split were checked."


def score_notes(result: Result) -> list[str]:
    """What a reader must know beside the score. They hold `settings`, and none of the user's words."""
    evaluation = result.evaluation or {}
    notes = list(result.extras.get("cross_validation", {}).get("notes", []))
    if (fitted := evaluation.get("fitted_rows")) and fitted < len(result.split.train):
        sample = f"a sample of {fitted:,} of the {len(result.split.train):,} training rows"
        notes.insert(0, f"The model was fitted on {sample}; `fit_rows` sets its size.")
    if evaluation and not evaluation.get(
        "model"
    ):  # It was fitted elsewhere, and these say what is not known.
        notes += [one_line(note) for note in evaluation.get("notes", []) if "`" not in note]
    if evaluation.get("copied_rows"):
        copies = counted(evaluation["copied_rows"], "test row")
        inflated = score(evaluation.get("inflated_score"), evaluation["metric"])
        notes.insert(0, f"Left out as copies of training rows: {copies}. With them the score is {inflated}.")
    if interval := evaluation.get("prediction_interval"):
        level, coverage = interval["level"], interval["coverage"]
        notes.append(
            f"Each prediction has a {level:.0%} interval, which held in {coverage:.0%} of test rows."
        )
    if (cost := evaluation.get("cost")) is not None:
        notes.append(f"At the threshold that `costs` choose, a test row costs {figure(cost)} on average.")
    return [*_about_the_split(evaluation), *notes]


def _about_the_split(evaluation: Mapping[str, Any]) -> Iterator[str]:
    written = partial(score, metric=evaluation.get("metric", ""))
    if evaluation and not evaluation["interval"]:
        yield f"No interval can be given: {evaluation['interval_method']}."
    if (claimed := evaluation.get("random_split_score")) is not None:
        yield f"A random split of the training rows would have claimed {written(claimed)}."
    if subjects := evaluation.get("subjects"):
        each = (
            f"{written(s['score']) or 'none'} on {counted(s['rows'], 'row')} of {s['kind']} ones"
            for s in subjects
        )
        yield f"By subject, the score is {' and '.join(each)}."


def top_features(result: Result) -> str:
    """Empty if no column helps the model."""
    names = [each["column"] for each in (result.evaluation or {}).get("importance", []) if each["drop"] > 0]
    return (
        f"Top features: {listed(names[:TOP_FEATURES])}. Is each one known when you predict?" if names else ""
    )


def split_sentence(split: Split) -> str:
    if split.method in ("none", "scored"):
        return f"{counted(len(split.train), 'row')} and {counted(len(split.schema.columns), 'column')}."
    how = _METHODS[split.method].format(group=subjects_of(split.study), time=time_of(split.study))
    left_out = ", ".join(f"{count:,} ({why})" for why, count in split.left_out.items())
    sentence = f"{len(split.train):,} training and {counted(len(split.test), 'test row')}, {how}."
    return f"{sentence} Left out: {left_out}." if left_out else sentence


def why_this_split(split: Split, is_audit: bool = False) -> str:
    """Empty unless the split was inferred."""
    return f"{reason_for_split(split)} {how_to_overrule(is_audit)}" if split.inferred else ""


def reason_for_split(split: Split) -> str:
    return f"The table calls for this split. {one_line(split.inferred.reason)}" if split.inferred else ""


def how_to_overrule(is_audit: bool) -> str:
    where, setting = settings_to_paste({"split": {"by": "random"}}, is_audit)
    return f"`{setting}` in {where} overrules it."


def subjects_of(study: Study) -> str:
    return one_line(study.group or "runs of like rows")


def time_of(study: Study) -> str:
    return one_line(study.time or "the rows' places")


def release_sentence(result: Result) -> str:
    """Empty if nothing was released, or if the check `replaces_release` has said why."""
    release = result.extras.get("release")
    return one_line(release["reason"]) if release and not release["held"] else ""


def settings_to_paste(fix: Mapping[str, Any], is_audit: bool) -> tuple[str, str]:
    """Where settings go, and how they are written there."""
    if is_audit:
        return "the call to audit()", ",\n".join(f"{key}={value!r}" for key, value in fix.items())
    return "study.yaml", study_lines(fix)


def study_lines(fix: Mapping[str, Any]) -> str:
    """Settings as lines of a study file. YAML's own escapes make any column name safe to paste."""

    def flow(value: Any) -> str:
        text = yaml.dump([value], Dumper=_Dumper, default_flow_style=True, sort_keys=False, **_UNFOLDED)
        return text.strip()[1:-1]

    lines = []
    for key, value in fix.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            lines += [f"{key}:", *(f"  - {flow(item)}" for item in value)]
        else:
            lines.append(f"{key}: {flow(value)}")
    return "\n".join(lines)


_UNFOLDED: dict[str, Any] = {"allow_unicode": True, "width": 10**9}


class _Dumper(yaml.SafeDumper):
    """Writes any character that a terminal could act on as an escape."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if data.isprintable() else '"')

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        self.allow_unicode = False
        super().write_double_quoted(text, split)
        self.allow_unicode = True


_Dumper.add_representer(str, _Dumper.represent_str)
