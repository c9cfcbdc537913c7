"""New files: checked against the training rows, then scored by the released model."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..checks.catalog import CHECKS
from ..checks.finding import Finding
from ..checks.runner import run_checks
from ..errors import InputError, Stopped
from ..evaluation.evaluate import score_rows
from ..settings import digest
from ..splitting.sides import Holdout, Split, Train, sides
from ..storage import history
from ..storage.store import Artifact, Store
from ..study import Study
from ..tables.profile import Profile
from ..tables.reading import read_cells
from ..tables.writing import write_table
from .arrivals import batch_folder, file_version
from .released import Released
from .results import stored_split

BATCH_CHECKS = tuple(check for check in CHECKS if check.on_batches)


@dataclass
class Batch:
    study: Study
    store: Store
    run: str
    name: str
    """The file's name within the study's batch folder."""

    def __post_init__(self) -> None:
        self.released = Released.of(self.store)
        self.path = batch_folder(self.study) / self.name
        if self.path.name != self.name or not self.path.is_file():
            raise InputError(f"{self.path.parent} has no file {self.name!r}.")
        self.version = file_version(self.path)
        self.asset = f"batch-{digest(self.name)}"
        self._split: Split | None = None

    @property
    def published(self) -> Path:
        """Where the predictions go. The input's name stays whole, so two inputs never share an output."""
        keeps_format = self.path.suffix in (".csv", ".parquet")
        return self.store.root / "predictions" / (self.name if keeps_format else f"{self.name}.out.csv")

    def check(self) -> Artifact:
        """A batch that fails also withdraws the predictions of its earlier version."""
        try:
            split = self.split()
            earlier = history.gaps_before(self.store, "batch", self.name, split.study)
            findings = run_checks(BATCH_CHECKS, Profile(split, earlier), split)
            history.record(self.store, "batch", self.name, history.Point.of(split, findings))
        except InputError as error:
            remedy = "Correct the file and save it under the same name."
            named = [name for name in self.released.chain.inputs if repr(name) in str(error)]
            findings = [
                Finding(
                    name="schema",
                    stage="table",
                    status="fail",
                    message=str(error),
                    remedy=remedy,
                    columns=named,
                )
            ]
        key = digest(self.run, self._identity())
        artifact = Artifact(
            asset=self.asset, key=key, settings=self._identity(), lineage={}, findings=findings
        )
        if artifact.blockers:
            self.published.unlink(missing_ok=True)
        self.store.put(artifact, lambda folder: None)
        self.store.write("INSERT INTO steps (run, asset, key) VALUES (?, ?, ?)", self.run, self.asset, key)
        return artifact

    def checked(self) -> Artifact:
        key = (self.store.latest_keys() | self.store.keys_of(self.run)).get(self.asset)
        artifact = self.store.artifact(self.asset, key) if key else None
        if artifact is None or artifact.settings != self._identity():
            raise Stopped(
                "This version of the file has not been checked for this release. Materialize batch first."
            )
        return artifact

    def predict(self) -> tuple[pd.DataFrame, float | None]:
        """Publish the predictions. Returns them, and the score on labelled rows that were not fitted on."""
        if blockers := self.checked().blockers:
            raise Stopped(f"The batch failed {', '.join(blockers)}, so it gets no predictions.")
        split = self.split()
        predictions = self.released.predictions(self._cells, self._table)
        write_table(predictions, self.published)
        labelled = split.test.y.notna().to_numpy()
        rows = split.test.frame[labelled & split.fresh] if labelled.any() else ()
        score = (
            score_rows(self.released.chain, Holdout(rows, split.schema, split.study)) if len(rows) else None
        )
        history.record_score(self.store, "batch", self.name, score)
        return predictions, score

    def split(self) -> Split:
        """The released model's training rows, with the batch as their test side."""
        if self._split is None:
            self._cells = read_cells(self.path, self.study.read)
            if file_version(self.path) != self.version:
                raise InputError("The file changed while it was being read.")
            self._table = self.released.typed(self._cells)
            train = self._train()
            both = sides(train.frame, self._table.frame, train.schema, train.study)
            self._split = Split(*both, "batch", {"test": self._table.notes})
        return self._split

    def _train(self) -> Train:
        """The columns have the roles they were trained with; the checks have today's settings."""
        now = {key: getattr(self.study, key) for key in ("expectations", "thresholds", "waivers")}
        release = self.released.release
        return stored_split(self.store, release.lineage, **now, metric=release.metric).train

    def _identity(self) -> str:
        return digest(self.version, self.released.release.number)
