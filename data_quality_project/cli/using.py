"""Commands that write a file from a study: `dq predict`, `dq report` and `dq expectations`."""

import json
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from ..config.errors import InputError
from ..config.study import Study
from ..config.workspace import Workspace
from ..distributed.engine import engine_for
from ..io.atomic import replace_text
from ..io.reading import open_cells
from ..reporting.text import plain
from ..serving.predicting import write_predictions
from ..serving.reasons import Reasons
from ..serving.released import Released
from ..storage.store import Store
from ..storage.tables import read_study
from .main import DONE
from .outputs import output_path


def predict(arguments: Namespace) -> int:
    store = Store.named(Workspace.at(), arguments.study)
    out = output_path(arguments.out, "--out", store.workspace, arguments.file)
    released = Released.of(store)
    study = _study_of(released)
    options = released.read_options(study.read)
    inputs, engine = released.chain.inputs, engine_for(study, store.workspace)
    cells = open_cells(arguments.file, options, Path(), engine)
    reasons = None
    if arguments.reasons < 0:
        raise InputError("--reasons cannot be negative.")
    if arguments.reasons:
        train = released.tables(engine, scheduler=study.scheduler)[1].train
        reasons = Reasons.of(arguments.reasons, train, released.evaluation)
    predicted = write_predictions(released, cells, out, released.reference(engine, study.scheduler), reasons)
    for note in predicted.remarks(inputs):
        print(plain(note), file=sys.stderr)
    print(plain(f"Wrote {predicted.rows:,} predictions of release {released.release.number} to {out}."))
    return DONE


def report(arguments: Namespace) -> int:
    from ..reporting.news import with_news
    from ..reporting.page import render_report
    from ..reporting.stored import last_result

    store = Store.named(Workspace.at(), arguments.study)
    out = output_path(arguments.out, "--out", store.workspace)
    result = last_result(store, partial(engine_for, workspace=store.workspace))
    values = not arguments.no_values
    return _write(out, with_news(render_report(result, values), store, values))


def expectations(arguments: Namespace) -> int:
    from ..checks.expectations.suite import suite_json
    from ..data.profile import Profile
    from ..io.raw import read_raw
    from ..storage.splits import preview

    workspace = Workspace.at()
    out = output_path(arguments.out, "--out", workspace)
    study = workspace.study(arguments.study)
    engine = engine_for(study, workspace)
    raw = read_raw(study, engine=engine)
    split = preview(Store(workspace, raw.study.name), raw, engine)
    return _write(out, json.dumps(suite_json(Profile(split)), indent=2))


def _study_of(released: Released) -> Study:
    """Today's settings. If the study file is broken or lives elsewhere, those of the release."""
    store = released.store
    try:
        return store.workspace.study(store.name)
    except InputError:
        return read_study(released.folder("raw")).with_(folder=store.workspace.root / "data" / store.name)


def _write(path: Path, text: str) -> int:
    replace_text(path, text)
    print(plain(f"Wrote {path}."))
    return DONE
