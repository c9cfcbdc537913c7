"""New files: checked against the training rows, then scored by the released model."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..checks.catalog import CHECKS
from ..checks.finding import Finding
from ..checks.runner import run_checks
from ..config.errors import InputError, Stopped
from ..config.settings import digest
from ..config.study import Study
from ..data.profile import Profile
from ..data.splitting.sides import Holdout, Split, sides
from ..evaluation.evaluate import score_rows
from ..io.engine import IN_MEMORY, Engine, LazyCells
from ..io.raw import typed
from ..io.reading import Cells, open_cells
from ..io.schema import Table
from ..storage import history
from ..storage.splits import stored_split
from ..storage.store import Artifact, Store
from .arrivals import batch_folder, file_version
from .predicting import Predicted, write_predictions
from .released import Released

BATCH_CHECKS = tuple(check for check in CHECKS if check.on_batches)
_CHANGED = "The file changed while it was being read."


@dataclass
class Batch:
    study: Study
    store: Store
    run: str
    name: str
    """The file's name within the study's batch folder."""
    engine: Engine = IN_MEMORY

    def __post_init__(self) -> None:
        self.released = Released.of(self.store)
        self.path = batch_folder(self.study) / self.name
        if self.path.name != self.name or not self.path.is_file():
            raise InputError(f"{self.path.parent} has no file {self.name!r}.")
        self.version = file_version(self.path)
        self.asset = f"batch-{digest(self.name)}"
        self._model = self.released.release.lineage["model"]

    @property
    def published(self) -> Path:
        """Where the predictions go. The input's name stays whole, so two inputs never share an output."""
        keeps_format = self.path.suffix in (".csv", ".parquet")
        return self.store.root / "predictions" / (self.name if keeps_format else f"{self.name}.out.csv")

    @property
    def done(self) -> bool:
        """Whether this version of the file has been predicted or refused, under any release."""
        last = self._last()
        return bool(last and last.settings == self.version and (last.blockers or self.published.exists()))

    def check(self) -> Artifact:
        """A batch that fails, or that corrects an earlier version, withdraws that version's predictions."""
        if not self.done:
            self.published.unlink(missing_ok=True)
        if isinstance(self._read, InputError):
            findings = [self._unreadable(self._read)]
        else:
            earlier = history.missing_before(self.store, "batch", self.name, self.split.study)
            findings = run_checks(BATCH_CHECKS, Profile(self.split, earlier), self.split)
            history.record(self.store, "batch", self.name, history.Point.of(self.split, findings))
        key = digest(self.run, self.version, self._model)
        lineage = {"model": self._model, self.asset: key}
        artifact = Artifact(
            asset=self.asset, key=key, settings=self.version, lineage=lineage, findings=findings
        )
        if artifact.blockers:
            self.published.unlink(missing_ok=True)
        self.store.put(artifact, lambda folder: None)
        self.store.record_step(self.run, artifact)
        return artifact

    def checked(self) -> Artifact:
        artifact = self._last()
        if artifact is None or (artifact.settings, artifact.lineage["model"]) != (self.version, self._model):
            raise Stopped(
                "This version of the file has not been checked for this release. Materialize batch first."
            )
        return artifact

    def predict(self) -> tuple[Predicted, float | None]:
        """Publish the predictions. Returns them, and the score on labelled rows that were not fitted on."""
        if blockers := self.checked().blockers:
            raise Stopped(f"The batch failed {', '.join(blockers)}, so it gets no predictions.")
        split = self.split
        predictions = write_predictions(self.released, self._readable()[0], self.published)
        if file_version(self.path) != self.version and isinstance(self._readable()[0], LazyCells):
            self.published.unlink()  # Workers read the file again, and not the version that was checked.
            raise InputError(_CHANGED)
        labelled = split.test.y.notna().to_numpy()
        rows = split.test.frame[labelled & split.fresh] if labelled.any() else ()
        score = (
            score_rows(self.released.chain, Holdout(rows, split.schema, split.study)) if len(rows) else None
        )
        history.record_score(self.store, "batch", self.name, score)
        return predictions, score

    @cached_property
    def split(self) -> Split:
        """The released model's training rows, with the batch as their test side.

        The columns have the roles that they were trained with, and the checks have today's settings.
        """
        now = {
            key: getattr(self.study, key) for key in ("expectations", "thresholds", "waivers", "scheduler")
        }
        release, (_, table) = self.released.release, self._readable()
        train = stored_split(self.store, release.lineage, self.engine, **now, metric=release.metric).train
        return Split(
            *sides(train.frame, table.frame, train.schema, train.study), "batch", {"test": table.notes}
        )

    @cached_property
    def _read(self) -> tuple[Cells | LazyCells, Table] | InputError:
        """The file's rows, or what is wrong with the file: that is a finding, unlike a fault in the study."""
        try:
            options = self.released.read_options(self.study.read)
            cells = open_cells(self.path, options, Path(), self.engine)
            table = typed(cells, self.released.schema, self.released.optional, self.engine)
            if file_version(self.path) != self.version:
                raise InputError(_CHANGED)
            return cells, table
        except InputError as error:
            return error

    def _readable(self) -> tuple[Cells | LazyCells, Table]:
        if isinstance(self._read, InputError):
            raise self._read
        return self._read

    def _unreadable(self, error: InputError) -> Finding:
        return Finding(
            name="schema",
            stage="table",
            status="fail",
            message=str(error),
            remedy="Correct the file and save it under the same name.",
            columns=[name for name in self.released.chain.inputs if repr(name) in str(error)],
        )

    def _last(self) -> Artifact | None:
        key = self.store.keys_seen_by(self.run).get(self.asset)
        return self.store.artifact(self.asset, key) if key else None
