from collections.abc import Iterator
from functools import partial

import numpy as np

from ...config.settings import digest
from ...data.profile import Profile
from ..check import Fault, Outcome, check
from ..disguised_missing import without_codes
from ..stats.drift.departures import is_timed
from ..stats.drift.ordinary import as_drift
from ..wording import counted
from .applying import Input, judge, validated
from .by_parts import verdict_on
from .declared import declared_rules
from .learned import Learned, learned_rules
from .rule import LONGEST_ARGUMENT, Rule, Verdict

MAX_LEARNED_JUDGED = 25
"""Great Expectations is slow, so it is given only this many of the learned rules, the most broken."""


@check(
    "table",
    measure="share of rows that offend",
    remedy="Mend the rows at their source. If the rule is too strict, change it or give it a `mostly` under "
    "`expectations`; a learned one can be waived for its column.",
    on_batches=True,
)
def expectations(profile: Profile) -> Outcome:
    """Guards against data that breaks what is known about it. What you state under `expectations` must hold,
    or the run stops; what the training rows suggest only warns.

    Great Expectations applies your entries to the whole table, and to a test table or a batch, where those
    that depend on a table's size are left out. An entry with `only: batches` judges batches alone, their size
    too. An entry with `severity: warning` only warns. The learned expectations are each feature's range with
    a margin, its levels, and that it has no missing values. Each allows for the few new values that any
    random split brings. Where a table has a time, its own periods judge a batch in their place.
    """
    declared = declared_rules(profile.study, profile.schema)
    learned = [] if is_timed(profile) else learned_rules(profile)
    faults = [_declared_fault(profile, *case) for case in judge(profile, declared) if not case[2].held]
    masked = without_codes(profile).masked
    faults += as_drift(
        profile, _learned_faults(profile, [one for one in learned if one.rule.columns[0] not in masked])
    )
    summary = f"All expectations hold: {len(declared)} from the study and {len(learned):,} learned."
    return Outcome(faults, summary, details={"declared": len(declared), "learned": len(learned)})


def _declared_fault(profile: Profile, rule: Rule, table: Input, verdict: Verdict) -> Fault:
    columns = [] if rule.concerns_table else rule.columns
    count = len(verdict.rows)
    where = f"{' and '.join(columns)} in {table.name}" if columns else table.name.capitalize()
    message = f"{where} {'break' if len(columns) > 1 else 'breaks'} {rule}"
    if count:
        message += f" in {counted(count, 'row')}"
    elif verdict.observed is not None:
        message += f": found {str(verdict.observed)[: 2 * LONGEST_ARGUMENT]}"
    train, test = (
        np.flatnonzero(side.frame.index.isin(verdict.rows)) if side in table.sides else ()
        for side in (profile.split.train, profile.split.test)
    )
    return Fault(
        f"{message}.",
        columns,
        observed=count / table.notes.rows if count else None,
        limit=1 - rule.arguments.get("mostly", 1) if count else None,
        status="warn" if rule.arguments.get("severity") in ("warning", "info") else "fail",
        train_rows=train,
        test_rows=test,
        kind=f"declared {digest(str(rule))}",
    )


def _learned_faults(profile: Profile, learned: list[Learned]) -> Iterator[Fault]:
    broken = sorted((one for one in learned if one.excess >= 1), key=lambda one: -one.excess)
    frame = profile.split.test.frame
    for rule in (one.rule for one in broken[:MAX_LEARNED_JUDGED]):
        verdict = verdict_on(profile.split.test, rule, partial(validated, rule, profile.schema))
        if verdict.error:
            raise RuntimeError(verdict.error)
        if not verdict.held:
            message = (
                f"{rule.columns[0]} breaks {rule}, learned from the training rows, in "
                f"{len(verdict.rows):,} of {len(frame):,} {profile.test_name} rows."
            )
            limit, rows = 1 - rule.arguments["mostly"], np.flatnonzero(frame.index.isin(verdict.rows))
            yield Fault(message, rule.columns, len(rows) / len(frame), limit, test_rows=rows, kind="learned")
