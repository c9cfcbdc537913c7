"""New files: checked against the training rows, then scored by the released model."""

from functools import cached_property
from pathlib import Path

from ..checks.catalog import checks_of
from ..checks.check import Check
from ..checks.finding import Finding
from ..checks.runner import run_checks
from ..config.errors import InputError, Stopped
from ..config.settings import digest
from ..config.study import CHECK_SETTINGS, Study
from ..data.cleaning import cleaned
from ..data.profile import Profile
from ..data.splitting.sides import Holdout, Split, sides
from ..evaluation.evaluate import score_rows
from ..io.engine import LazyCells
from ..io.raw import typed
from ..io.reading import Cells, open_cells
from ..io.schema import Table
from ..storage import history
from ..storage.run import Run
from ..storage.store import Artifact, Store
from ..storage.waivers import remembering_waivers
from .arrivals import batch_folder, file_version
from .predicting import Predicted, write_predictions
from .released import Released

_CHANGED = "The file changed while it was being read."


def batch_checks(study: Study) -> list[Check]:
    return [check for check in checks_of(study) if check.on_batches]


def is_done(store: Store, file: Path) -> bool:
    """Whether this version of the file has been predicted or refused, under any release."""
    asset = _asset_name(file.name)
    key = store.latest_keys().get(asset)
    last = store.artifact(asset, key) if key else None
    if last is None or last.settings != file_version(file):
        return False
    return bool(last.blockers) or _predictions_path(store, file).exists()


class Batch:
    """The file called `name` in the study's batch folder."""

    def __init__(self, run: Run, name: str) -> None:
        self.run, self.study, self.store, self.name = run, run.study, run.store, name
        self.released = Released.of(self.store)
        self.path = batch_folder(self.study) / name
        if self.path.name != name or not self.path.is_file():
            raise InputError(f"{self.path.parent} has no file {name!r}.")
        self.version = file_version(self.path)
        self.published = _predictions_path(self.store, self.path)
        self._asset = _asset_name(name)
        self._model = self.released.key

    def check(self) -> Artifact:
        """A batch that fails, or that corrects an earlier version, withdraws that version's predictions."""
        try:
            self.name.encode()
        except UnicodeError:
            raise InputError(f"The name of the batch {self.name!a} is not UTF-8. Rename the file.") from None
        if not is_done(self.store, self.path):
            self.published.unlink(missing_ok=True)
        if isinstance(self._read, InputError):
            findings = [self._unreadable(self._read)]
        else:
            earlier = history.missing_before(self.store, "batch", self.name, self.split.study)
            with remembering_waivers(self.store) as waivers:
                findings = run_checks(
                    batch_checks(self.study), Profile(self.split, earlier), self.split, waivers
                )
            history.record(self.store, "batch", self.name, history.Point.of(self.split, findings))
        key = digest(self.run.id, self.version, self._model)
        lineage = {"model": self._model, self._asset: key}
        artifact = Artifact(
            asset=self._asset, key=key, settings=self.version, lineage=lineage, findings=findings
        )
        if artifact.blockers:
            self.published.unlink(missing_ok=True)
        self.store.put(artifact)
        self.store.record_steps(self.run.id, artifact)
        return artifact

    def checked(self) -> Artifact:
        key = self.store.keys_seen_by(self.run.id).get(self._asset)
        artifact = self.store.artifact(self._asset, key) if key else None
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
        now = {key: getattr(self.study, key) for key in (*CHECK_SETTINGS, "scheduler")}
        release, (_, table) = self.released.release, self._readable()
        train = self.released.fitted_on(self.run.engine, **now, metric=release.metric)
        return Split(
            *sides(train.frame, cleaned(table.frame, train.study.clean), train.schema, train.study),
            "batch",
            {"test": table.notes},
        )

    @cached_property
    def _read(self) -> tuple[Cells | LazyCells, Table] | InputError:
        """The file's rows, or what is wrong with the file: that is a finding, unlike a fault in the study."""
        try:
            options = self.released.read_options(self.study.read)
            cells = open_cells(self.path, options, Path(), self.run.engine)
            table = typed(cells, self.released.schema, self.released.optional, self.run.engine)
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


def _asset_name(file_name: str) -> str:
    return f"batch-{digest(file_name)}"


def _predictions_path(store: Store, file: Path) -> Path:
    """The input's name stays whole, so two inputs never share an output."""
    keeps_format = file.suffix in (".csv", ".parquet")
    return store.root / "predictions" / (file.name if keeps_format else f"{file.name}.out.csv")
