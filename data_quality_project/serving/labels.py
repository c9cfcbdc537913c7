"""Scoring the predictions that were served, as their labels arrive."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..checks.catalog import checks_of
from ..checks.runner import run_checks
from ..checks.score_drop import Labelled
from ..config.errors import InputError, Stopped
from ..config.settings import digest
from ..config.study import CHECK_SETTINGS, Study
from ..data.fingerprints import table_fingerprint
from ..data.splitting.sides import Split, sides
from ..evaluation.metrics import METRICS
from ..evaluation.predictions import Predictions, positions_in
from ..io.reading import read_cells
from ..modeling.chain import Chain
from ..storage import history
from ..storage.batches import SCORED, BatchRecord, Served
from ..storage.run import Run
from ..storage.store import Artifact
from ..storage.waivers import remembering_waivers
from .arrivals import at_rest, files_in, label_folder
from .released import Released

PROBABILITY = "probability of "


def served_rows(chain: Chain, batch: Split) -> pd.DataFrame:
    """What a score needs of the rows that the model was not fitted on and that may be labelled."""
    test, keys = batch.test, {"id": batch.study.id, "time": batch.study.id and batch.study.time}
    wanted = test.y.notna().to_numpy() | bool(batch.study.id)
    if not wanted.any():
        return pd.DataFrame({"actual": []})
    output = test.by_rows(chain.output)
    rows = pd.DataFrame({key: test.frame[name] for key, name in keys.items() if name}, test.y.index)
    rows = rows.assign(actual=_plain(test.y), predicted=chain.decide(output))
    if test.weights is not None:
        rows["weight"] = test.weights
    proba = {PROBABILITY + label: output[:, at] for at, label in enumerate(chain.classes_)}
    return rows.assign(**proba)[wanted & batch.fresh]


class LateLabels:
    """The files of the study's label folder, oldest first, and what is wrong with any of them."""

    def __init__(self, study: Study, released: Released) -> None:
        self.tables: list[pd.DataFrame] = []
        self.errors: dict[str, InputError] = {}
        self.target = released.schema.target
        files = files_in(label_folder(study)) if self.target else []
        for file in sorted(filter(at_rest, files), key=lambda file: file.stat().st_mtime):
            try:
                self.tables.append(_read(file, study, released))
            except InputError as error:
                self.errors[file.name] = error

    def added_to(self, record: BatchRecord, served: Artifact) -> pd.DataFrame:
        """The served rows with the latest label of each. One stays known after its file is moved away."""
        rows = record.rows_of(record.scored or served)
        for table in self.tables if "id" in rows else ():
            keys = [key for key in ("id", "time") if key in table and key in rows]
            found = rows[keys].merge(table.drop_duplicates(keys, keep="last"), "left", keys)["actual"]
            rows["actual"] = found.fillna(rows["actual"])
        return rows

    def awaited_by(self, record: BatchRecord) -> str | None:
        """If the batch has labels that it has not been scored on, a version of them."""
        served, scored = record.served, record.scored
        if not served or not (self.tables or (not scored and record.value_of(served)["has_labels"])):
            return None
        if _release_of(record, served).schema.target != self.target:
            return None
        version = table_fingerprint(rows := self.added_to(record, served))
        is_new = version != scored.settings if scored else rows["actual"].notna().any()
        return digest(served.key, version, scored and scored.key) if is_new else None


def score_served(run: Run, name: str) -> Artifact:
    """Score a batch on all the labels that have come, against the release that answered it."""
    store, record = run.store, BatchRecord(run.store, name)
    if not (served := record.served):
        raise Stopped("No predictions of this batch are on record. Materialize predictions first.")
    released = _release_of(record, served)
    rows = LateLabels(run.study, released).added_to(record, served)
    predictions = _predictions(rows[rows["actual"].notna()], released.evaluation.positive)
    if "weight" in rows:
        predictions = predictions.weighted(rows["weight"][rows["actual"].notna()].to_numpy())
    study = released.study.with_(**{key: getattr(run.study, key) for key in CHECK_SETTINGS})
    no_rows = Split(*sides(pd.DataFrame(), pd.DataFrame(), released.schema, study), "batch")
    checks = [check for check in checks_of(run.study) if check.stage == "labels"]
    with remembering_waivers(store) as waivers:
        findings = run_checks(checks, Labelled(predictions, released.evaluation), no_rows, waivers)
    asset, key = record.asset(SCORED), digest(run.id, served.key)
    lineage = served.lineage | {asset: key}
    artifact = Artifact(
        asset=asset, key=key, settings=table_fingerprint(rows), lineage=lineage, findings=findings
    )
    score = METRICS[released.release.metric](predictions)
    record.put(run.id, artifact, {"score": score, "labelled_rows": len(predictions)}, rows)
    history.record_score(store, "batch", name, score, released.release.metric)
    return artifact


def _release_of(record: BatchRecord, served: Artifact) -> Released:
    return Released.numbered(record.store, Served(**record.value_of(served)).release)


def _read(file: Path, study: Study, released: Released) -> pd.DataFrame:
    """Its rows by `id`, and by time too if the file has that column, for ids that come again."""
    then, target = released.study, released.schema.target
    if not then.id:
        raise InputError("Labels are joined by `id`, and the release has none. Set `id`, and run the study.")
    names = {"id": then.id, "actual": target} | ({"time": then.time} if then.time else {})
    cells = read_cells(file, released.read_options(study.read))
    table = released.schema.only(names.values()).apply(cells.frame, [then.time or ""], cells.declared)
    if unreadable := table.notes.unreadable.get(target):
        raise InputError(
            f"{target} cannot be read in {len(unreadable):,} rows, such as {min(unreadable.values())!r}."
        )
    rows = pd.DataFrame({key: table.frame[name] for key, name in names.items()})
    if "time" in rows and rows["time"].isna().all():
        del rows["time"]
    return rows.assign(actual=_plain(rows["actual"])).dropna()


def _plain(y: pd.Series) -> pd.Series:
    return y.astype("str") if y.dtype == "category" else y


def _predictions(rows: pd.DataFrame, positive: str | None) -> Predictions:
    """A class that the model never knew comes last, with probability 0."""
    known = [name.removeprefix(PROBABILITY) for name in rows if name.startswith(PROBABILITY)]
    if not known:
        return Predictions.of_numbers(rows["actual"], rows.get("predicted", []))
    classes = (*known, *sorted(set(rows["actual"]) - set(known)))
    proba = rows.reindex(columns=[PROBABILITY + name for name in classes], fill_value=0).to_numpy(np.float64)
    actual, predicted = (positions_in(classes, rows[name]) for name in ("actual", "predicted"))
    return Predictions(actual, predicted, proba, classes, classes.index(positive) if positive else None)
