"""Commands that write a file from a study: `dq predict`, `dq report` and `dq expectations`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from ..errors import InputError
from ..pipeline.released import Released
from ..reporting.text import plain
from ..storage.atomic import replace_text
from ..storage.store import Store
from ..tables.reading import read_cells
from ..tables.writing import write_table
from ..workspace import Workspace
from .main import DONE


def predict(arguments: Namespace) -> int:
    workspace, out = Workspace.at(), Path(arguments.out)
    study = workspace.study(arguments.study)
    inputs = [Path(arguments.file), *(study.folder / name for name in (study.source, study.test) if name)]
    if out.resolve() in [path.resolve() for path in inputs]:
        raise InputError(f"--out would overwrite {out}, which is an input. Choose another name.")
    released = Released.of(Store(workspace, study.name))
    cells = read_cells(arguments.file, study.read)
    table = released.typed(cells)
    write_table(released.predictions(cells, table), out)
    notes = [f"Not used, as the training table lacks them: {', '.join(table.notes.extra)}."] * bool(
        table.notes.extra
    )
    notes += [
        f"{name}: {len(cells):,} cells could not be read as in training, "
        f"such as {next(iter(cells.values()))!r}, and count as missing."
        for name, cells in table.notes.unreadable.items()
        if cells and name in released.chain.inputs
    ]
    for note in notes:
        print(plain(note), file=sys.stderr)
    print(plain(f"Wrote {len(table.frame):,} predictions of release {released.release.number} to {out}."))
    return DONE


def report(arguments: Namespace) -> int:
    from ..pipeline.results import last_result
    from ..reporting.page import render_report
    from ..storage.history import timeline

    workspace = Workspace.at()
    study = workspace.study(arguments.study)
    store = Store(workspace, study.name)
    return _write(
        arguments.out, render_report(last_result(store), timeline(store), values=not arguments.no_values)
    )


def expectations(arguments: Namespace) -> int:
    from ..expectations.suite import suite_json
    from ..splitting.split import make_split
    from ..storage.ledgers import stored_ledger
    from ..tables.profile import Profile
    from ..tables.raw import read_raw

    workspace = Workspace.at()
    raw = read_raw(workspace.study(arguments.study))
    split, _ = make_split(raw, stored_ledger(Store(workspace, raw.study.name), raw.study))
    return _write(arguments.out, json.dumps(suite_json(Profile(split)), indent=2))


def _write(path: str, text: str) -> int:
    replace_text(Path(path), text)
    print(plain(f"Wrote {path}."))
    return DONE
