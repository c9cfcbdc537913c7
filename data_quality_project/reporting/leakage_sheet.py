"""The eight kinds of leakage that Kapoor and Narayanan list, each answered from one run's evidence."""

from dataclasses import dataclass

from ..checks.finding import Finding, worst_first
from . import wording
from .result import Result
from .text import counted, listed


@dataclass(frozen=True)
class Answer:
    kind: str
    fact: str
    """What the run itself did about it."""
    findings: list[Finding]
    """The checks that bear on it, worst first."""
    question: str
    """What no table can show, for the reader to answer."""
    settled: bool = False
    """Whether `fact` answers it even when no check ran."""

    @property
    def status(self) -> str:
        if self.findings:
            return self.findings[0].status
        return "pass" if self.settled else "skipped"

    @property
    def label(self) -> str:
        labels = {"pass": "no sign", "warn": "signs", "fail": "found", "waived": "waived", "note": "handled"}
        return labels.get(self.status, "not checked")


def leakage_sheet(result: Result) -> list[Answer]:
    split, study = result.split, result.split.study
    is_ours = not result.evaluation or bool(result.evaluation.get("model"))

    def checks(*names: str) -> list[Finding]:
        return worst_first([finding for finding in result.findings if finding.name in names])

    return [
        Answer(
            "No test set",
            f"The run held out {counted(len(split.test), 'test row')}." if is_ours else "",
            checks("holdout_reuse"),
            "Did these test rows guide your choices outside this study?",
            settled=is_ours,
        ),
        Answer(
            "Preprocessing on training and test rows",
            _fitted(result),
            checks("fitted_on_train_only"),
            "Was the table filled in, scaled or resampled before it was saved?",
        ),
        Answer(
            "Feature selection on training and test rows",
            _selection(result),
            checks("fitted_on_train_only"),
            "Were these columns picked by looking at the target in all the rows?",
        ),
        Answer(
            "Duplicates",
            "The study declares that repeats are real." if study.repeats_are_real else "",
            checks("duplicates_across_split"),
            "Could one record appear twice with most of its fields changed?",
        ),
        Answer(
            "Illegitimate features",
            f"Declared unavailable: {listed(study.unavailable) or 'no column'}.",
            checks("target_leakage", "suspicious_score"),
            "Is every feature known at the moment of prediction? A weak leak looks like an honest predictor.",
        ),
        Answer(
            "Time",
            f"Time is told by {wording.time_of(study)}."
            if study.is_ordered
            else "No time is declared or found.",
            checks("time_order"),
            "Will the model predict the future? Was any value revised after the fact?",
        ),
        Answer(
            "Rows that are not independent",
            f"Subjects are told by {wording.subjects_of(study)}."
            if study.is_grouped
            else "No subjects are declared or found.",
            checks("group_overlap"),
            "Do rows share a person, device or place that the table does not name?",
        ),
        Answer(
            "Sampling bias",
            f"The split left out {counted(sum(split.left_out.values()), 'row')}." if split.left_out else "",
            checks("distribution_shift", "label_shift", "missingness_shift"),
            "Do these rows resemble the ones the model will meet? Who never made it into the table?",
        ),
    ]


def _fitted(result: Result) -> str:
    steps = list(result.extras.get("fitted", {}))
    return f"Fitted in this run: {listed(steps)}." if steps else "Nothing was fitted in this run."


def _selection(result: Result) -> str:
    if selector := result.extras.get("fitted", {}).get("selector"):
        return f"The selector saw {counted(selector['rows'], 'training row')}."
    return "No selector was fitted."
