"""Small workspaces, and ways to drive them."""

import contextlib
import io
import json
import logging
import os
from dataclasses import dataclass
from graphlib import TopologicalSorter
from types import SimpleNamespace

import dagster as dg
import yaml

from data_quality_project.checks.custom import with_workspace_checks
from data_quality_project.cli.main import main
from data_quality_project.config.study import Study
from data_quality_project.config.workspace import Workspace
from data_quality_project.orchestration.assets import study_assets
from data_quality_project.orchestration.io_manager import ArtifactIOManager, io_manager_key
from data_quality_project.storage.store import Store
from tests.tables import customers


@dataclass
class Answer:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def check(self, name):
        return next(check for check in self.json["checks"] if check["name"] == name)


class Shop:
    """A workspace with one quick study, `shop`."""

    def __init__(self, root, frame=None, **settings):
        self.root = root
        self.workspace = Workspace.at(root)
        self.store = Store(self.workspace, "shop")
        self.folder = root / "data" / "shop"
        self.folder.mkdir(parents=True)
        self.set_table(customers(400) if frame is None else frame)
        self.set_study(**settings)

    def set_table(self, frame, name="table.csv"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        frame.to_csv(scratch := self.folder / "table.tmp", index=False)
        os.replace(scratch, self.folder / name)
        return self.folder / name

    def set_study(self, **settings):
        study = {"source": "table.csv", "target": "y", "model": "linear"} | settings
        (self.folder / "study.yaml").write_text(yaml.safe_dump(study))

    @property
    def study(self):
        return self.workspace.study("shop")

    def start(self, **settings):
        """The IO manager of a new run, whose `run` sees the latest artifacts."""
        study = Study.load(self.folder / "study.yaml", **settings)
        return ArtifactIOManager(with_workspace_checks(study, self.workspace), self.store)

    def load(self, name):
        return self.start().run.load(name)

    def make(self, *names, manager=None, **settings):
        """Compute and store these assets, or all, as Dagster would but without its bookkeeping."""
        manager = manager or self.start(**settings)
        run = manager.run
        assets = {asset.key: asset for asset in study_assets(run.study)}
        resources = SimpleNamespace(**{io_manager_key(run.study): manager})
        context = SimpleNamespace(resources=resources, log=logging.getLogger(__name__))
        for key in TopologicalSorter({k: a.dependency_keys for k, a in assets.items()}).static_order():
            if names and key.path[-1] not in names:
                continue
            op, ins = assets[key].op, assets[key].keys_by_input_name
            read = [each.name for each in op.input_defs if not each.dagster_type.is_nothing]
            inputs = {name: manager.loader(ins[name].path[-1]) for name in read}
            try:
                first = next(op.compute_fn.decorated_fn(context, **inputs))
            except dg.Failure:
                raise manager.error from None
            if isinstance(first, dg.MaterializeResult):  # An asset that failed a check has stored itself.
                manager.save(first.value)
        return run

    def dq(self, *arguments):
        return dq(self.root, *arguments)

    def answers(self):
        """What the released model says of a fixed set of new rows."""
        customers(30, seed=99).drop(columns="y").to_csv(self.root / "new.csv", index=False)
        answer = self.dq("predict", "shop", "new.csv", "--out", "out.csv")
        assert answer.status == 0, answer.err
        return (self.root / "out.csv").read_text()


def dq(folder, *arguments):
    """The command line, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Answer(status, out.getvalue(), err.getvalue())


def with_leak(frame):
    return frame.assign(refund=(frame.y == "left") * 100 + frame.height / 100)
