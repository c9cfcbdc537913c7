"""New files: checked against the released table and the earlier batches, then predicted."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from ..checks.catalog import batch_checks
from ..checks.finding import Finding
from ..checks.harmful_inputs import Serving
from ..checks.runner import run_check
from ..checks.stats.drift.remembering import remembered
from ..config.errors import InputError, Stopped
from ..config.settings import digest
from ..config.study import CHECK_SETTINGS, SplitOptions
from ..data.cleaning import cleaned
from ..data.periods.past import Past, Period, inputs_fingerprint
from ..data.profile import Profile
from ..data.reference import Reference
from ..data.splitting.sides import Split, sides
from ..data.splitting.split import whole_table
from ..evaluation.estimation import estimated_score
from ..evaluation.metrics import METRICS
from ..io.engine import LazyCells
from ..io.raw import Raw, typed
from ..io.reading import Cells, open_cells
from ..io.schema import Table
from ..storage import history
from ..storage.batches import CHECKED, SERVED, BatchRecord, Served
from ..storage.run import Run
from ..storage.samples import SAMPLE
from ..storage.store import Artifact, Store
from ..storage.waivers import remembering_waivers
from .arrivals import batch_folder, file_version
from .labels import served_rows
from .predicting import Predicted, write_predictions
from .released import Released

_CHANGED = "The file changed while it was being read."

type Read = tuple[Cells | LazyCells, Table] | InputError
"""The file's rows, or what is wrong with the file: that is a finding, unlike a fault in the study."""


def is_done(store: Store, file: Path) -> bool:
    """Whether this version of the file has been predicted or refused, under any release."""
    record = BatchRecord(store, file.name)
    if not (checked := record.checked) or checked.settings != file_version(file):
        return False
    if checked.blockers or "model" not in checked.lineage:
        return True
    served = record.served
    return record.published.exists() and (served is None or served.settings == checked.settings)


class Batch:
    """The file called `name` in the study's batch folder. Once it is processed, it may be moved away."""

    def __init__(self, run: Run, name: str) -> None:
        self.run, self.study, self.store, self.name = run, run.study, run.store, name
        self.current, self.record = Released.of(self.store), BatchRecord(self.store, name)
        self.path, self.published = batch_folder(self.study) / name, self.record.published
        self.is_gone = self.path.name != name or not self.path.is_file()
        if not self.is_gone:
            self.version = file_version(self.path)
        elif checked := self.record.checked:
            self.version = checked.settings
        else:
            raise InputError(f"{self.path.parent} has no file {name!r}.")
        self._reads: dict[int, Read] = {}

    @cached_property
    def released(self) -> Released:
        """Served predictions are a record: the same inputs stay with the release that first answered them."""
        return self._answered_by or self.current

    def check(self) -> Artifact:
        """A batch that fails, or whose inputs were corrected, withdraws its earlier predictions."""
        try:
            self.name.encode()
        except UnicodeError:
            raise InputError(f"The name of the batch {self.name!a} is not UTF-8. Rename the file.") from None
        self.store.record_run(self.run.id, self.name)
        if self.is_gone:
            self.store.record_steps(self.run.id, artifact := self.checked())
            return artifact
        if not self._answered_by and not is_done(self.store, self.path):
            self.published.unlink(missing_ok=True)
        read, asset = self._read(self.released), self.record.asset(CHECKED)
        findings = [self._unreadable(read)] if isinstance(read, InputError) else self._findings()
        key = digest(self.run.id, self.version, self.released.key)
        lineage = {"model" if self.released.has_model else "table": self.released.key, asset: key}
        artifact = Artifact(asset=asset, key=key, settings=self.version, lineage=lineage, findings=findings)
        if artifact.blockers:
            self.published.unlink(missing_ok=True)
        self.store.put(artifact)
        self.store.record_steps(self.run.id, artifact)
        return artifact

    def checked(self) -> Artifact:
        artifact = self.record.checked
        if not artifact or not (
            self.is_gone
            or (artifact.settings == self.version and self.released.key in artifact.lineage.values())
        ):
            raise Stopped(
                "This version of the file has not been checked for this release. Materialize batch first."
            )
        return artifact

    def predict(self) -> Predicted | None:
        """Publish the predictions and put them on record. None if those that were served before stand."""
        if blockers := self.checked().blockers:
            raise Stopped(f"The batch failed {', '.join(blockers)}, so it gets no predictions.")
        if self.is_gone:
            return None
        cells, written = self._readable()[0], None
        if not (self._answered_by and self.published.exists()):
            written = write_predictions(self.released, cells, self.published, self._reference)
        if file_version(self.path) != self.version and isinstance(cells, LazyCells):
            self.published.unlink()  # Workers read the file again, and not the version that was checked.
            raise InputError(_CHANGED)
        self._record_served()
        return written

    @cached_property
    def split(self) -> Split:
        """The released model's training rows, with the batch as their test side."""
        train, (_, table) = self.released.fitted_on(*self._tables), self._readable()
        return Split(
            *sides(train.frame, cleaned(table.frame, train.study.clean), train.schema, train.study),
            "batch",
            {"test": table.notes},
        )

    @cached_property
    def _tables(self) -> tuple[Raw, Split]:
        """The columns have the roles that they were trained with, and the checks have today's settings."""
        now = {key: getattr(self.study, key) for key in (*CHECK_SETTINGS, "scheduler")}
        return self.released.tables(self.run.engine, **now, metric=self.released.release.metric or None)

    @cached_property
    def _reference(self) -> Reference:
        return self.released.reference(self.run.engine, self.study.scheduler)

    @cached_property
    def _answered_by(self) -> Released | None:
        """The release that has served these very inputs, if one has."""
        if not (artifact := self.record.served):
            return None
        served = Served(**self.record.value_of(artifact))
        then = Released.numbered(self.store, served.release)
        if self.is_gone:
            return then
        read = self._read(then)
        is_same = not isinstance(read, InputError) and served.inputs == inputs_fingerprint(
            read[1].frame, then.schema
        )
        return then if is_same else None

    def _findings(self) -> list[Finding]:
        split, store, findings = self.split, self.store, list[Finding]()
        # Batches take turns, so that each is judged against all that came before it.
        with FileLock(store.root / "batch.lock"), remembering_waivers(store) as waivers:
            missing = history.missing_before(store, "batch", self.name, split.study)
            profile = Profile(split, missing, past=self._past())
            for check in batch_checks(self.study):
                if check.stage != "prediction":
                    findings.append(run_check(check, profile, split, waivers, findings))
                elif self.released.has_model:
                    serving = Serving(profile, self.released.chain, self._reference)
                    findings.append(run_check(check, serving, split, waivers, findings))
            history.record_period(store, remembered(profile, findings))
            history.record(store, "batch", self.name, history.Point.of(split, findings))
        return findings

    def _past(self) -> Past:
        source = whole_table(*self._tables)
        if self._tables[1].method == SAMPLE:  # It has too few rows to show what a period is like.
            source = replace(source, study=source.study.with_(time=None, split=SplitOptions()))
        arrived = history.arrivals(self.store).get(self.name, self.path.stat().st_mtime)
        period = Period.of(self.name, arrived, self.split.test)
        return Past.of(self.split.test, period, source, history.periods_before(self.store, self.name))

    def _record_served(self) -> None:
        released, batch, test = self.released, self.split.test, self._tables[1].test
        metric, asset = METRICS[released.release.metric], self.record.asset(SERVED)
        served = Served(
            release=released.release.number,
            inputs=inputs_fingerprint(self._readable()[1].frame, released.schema),
            rows=len(batch),
            has_labels=bool(batch.y.notna().any()),
            metric=metric.name,
            estimated_score=estimated_score(metric, released.scored_chain, test, released.chain, batch),
        )
        key = digest(self.version, released.key, served.inputs)
        artifact = Artifact(asset=asset, key=key, settings=self.version, lineage={asset: key})
        self.record.put(self.run.id, artifact, served.model_dump(), served_rows(released.chain, self.split))

    def _read(self, released: Released) -> Read:
        if (number := released.release.number) not in self._reads:
            try:
                cells = open_cells(self.path, released.read_options(self.study.read), Path(), self.run.engine)
                self._reads[number] = cells, typed(cells, released.schema, released.optional, self.run.engine)
                if file_version(self.path) != self.version:
                    raise InputError(_CHANGED)
            except InputError as error:
                self._reads[number] = error
        return self._reads[number]

    def _readable(self) -> tuple[Cells | LazyCells, Table]:
        if isinstance(read := self._read(self.released), InputError):
            raise read
        return read

    def _unreadable(self, error: InputError) -> Finding:
        return Finding(
            name="schema",
            stage="table",
            status="fail",
            message=str(error),
            remedy="Correct the file and save it under the same name.",
            columns=[name for name in self.released.inputs if repr(name) in str(error)],
        )
