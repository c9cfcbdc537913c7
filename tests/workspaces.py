"""Small workspaces, and ways to drive them."""

import contextlib
import io
import json
import os
import uuid
from dataclasses import dataclass

import yaml

from data_quality_project.cli.main import main
from data_quality_project.config.workspace import Workspace
from data_quality_project.pipeline.run import Run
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

    def start(self):
        """A run without Dagster, which makes only what it is told to."""
        return Run(self.study, self.store, str(uuid.uuid4()))

    def make(self, *names):
        run = self.start()
        for name in names or run.nodes:
            run.materialize(name)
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
