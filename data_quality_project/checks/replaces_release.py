from ..evaluation.results import Decision
from .check import Fault, Outcome, check


@check(
    "release",
    measure="models held back",
    remedy="Look for what changed in the table or the study. To put the model in use all the same, "
    "run `dq releases STUDY --restore N` with its number.",
)
def replaces_release(decision: Decision) -> Outcome:
    """Guards against a worse model replacing a good one. It warns when a model is held back, which leaves
    the current release in use. A waiver silences the warning and releases nothing.

    A model is held back if it does not beat the baseline and the current one did; if its own score falls
    clearly short of the current one's; if it is significantly worse on test rows that neither was fitted
    on; or if a check warned under `--strict`.
    """
    return Outcome(
        [Fault(decision.reason, observed=1, limit=0)] if decision.held else [], decision.reason, 0, 0
    )
