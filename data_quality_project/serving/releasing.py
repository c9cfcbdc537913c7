"""From a scored model to a release: refitted if the study says so, then put in use or held back."""

from pathlib import Path

from ..config import progress
from ..data.splitting.split import all_rows
from ..evaluation.results import Decision, Use
from ..modeling.chain import fit_chain
from ..storage import formats, releases
from ..storage.estimators import write_step
from ..storage.run import Run
from .gate import objection
from .released import REFIT, Released


def decide(run: Run) -> Decision:
    store, use = run.store, formats.read_use(run.folder("evaluation"))
    number, current = _listed_as(run, use) or releases.add(store, _lineage(run), use), releases.current(store)
    reason = None
    if not current or current.number != number:
        reason = _warnings(run, "evaluation") or (
            current
            and objection(
                run.load("model").chain, run.load("split"), run.load("evaluation"), Released(store, current)
            )
        )
    if reason:
        releases.hold(store, number, reason)
        return Decision(
            number=number, current=False, held=True, reason=f"Release {number} is held back: {reason}."
        )
    releases.promote(store, run.id, number, use.model)
    Released.of(store).reference(
        run.engine, run.study.scheduler
    )  # Stored now, so that no prediction waits for it.
    in_use = releases.require_current(store).number
    if in_use != number:
        reason = f"This is release {number}, but release {in_use} was chosen since and stays in use."
    else:
        reason = f"Release {number} is in use{', refitted on all rows' if _refits(run) else ''}."
    return Decision(number=number, current=in_use == number, held=False, reason=reason)


def accept_table(run: Run) -> Decision:
    """Without a target there is no model, and the release is the table that batches are judged against."""
    split = run.artifact("split")
    number = releases.add(run.store, split.lineage, None)
    if reason := _warnings(run, "split"):
        releases.hold(run.store, number, reason)
        return Decision(
            number=number, current=False, held=True, reason=f"Release {number} is held back: {reason}."
        )
    releases.promote(run.store, run.id, number, split.key)
    in_use = releases.require_current(run.store).number
    return Decision(
        number=number,
        current=in_use == number,
        held=False,
        reason=f"Batches are judged against release {in_use}.",
    )


def _refits(run: Run) -> bool:
    return run.load("split").method == "time" if run.study.refit is None else run.study.refit


def _listed_as(run: Run, use: Use) -> int | None:
    """The same model may come of another artifact, such as the same rows in another order."""
    for release in releases.releases(run.store):
        if release.score == use.score and (REFIT in release.lineage) == _refits(run):
            listed = Released(run.store, release)
            then = formats.read_use(listed.folder("evaluation"))
            if (then.model, then.test, listed.schema) == (use.model, use.test, run.load("split").schema):
                return release.number
    return None


def _lineage(run: Run) -> dict[str, str]:
    """That of the scored model, or of its refit. No score is ever taken of the refit on these rows."""
    if not _refits(run):
        return run.artifact("evaluation").lineage

    @progress.doing("refitting on all rows")
    def write(folder: Path) -> None:
        rows = all_rows(run.load("raw"), run.load("split"))
        for step in fit_chain(rows, run.load("model").chain.choice).parts:
            (folder / step.step).mkdir()
            write_step(step, folder / step.step)

    artifact = run.new_artifact(REFIT, ["evaluation"])
    run.store.put(artifact, write)
    return artifact.lineage


def _warnings(run: Run, end: str) -> str | None:
    names = [f.name for asset in run.artifact(end).lineage for f in run.findings(asset) if f.alarms]
    return f"the run was strict, and {', '.join(names)} warned" if run.strict and names else None
