"""One run of a study: making its assets, and refusing inputs that do not belong together."""

import uuid
from typing import Any

from ..checks.catalog import require_known_checks
from ..config.errors import LeakageError, Stopped
from ..config.settings import digest
from ..config.study import DATA_SETTINGS, RECIPE_SETTINGS, Study
from ..config.version import code_version
from ..io.raw import Raw
from ..reporting.result import Result
from ..reporting.stored import result_of
from ..storage.store import Artifact, Store
from .graph import graph
from .node import Node
from .result_nodes import write_report


class Run:
    """An input is this run's own artifact if it made one, and else the latest when the run first looked.

    Artifacts are named by what they were made from and never change, so runs cannot mix their files.
    """

    def __init__(self, study: Study, store: Store, id: str) -> None:
        require_known_checks(study)
        self.study, self.store, self.id = study, store, id
        self.nodes = graph(study)
        self.raw: Raw | None = None
        """The study's tables, if the caller has read them already or has them from elsewhere."""
        self.made: set[str] = set()
        self.reused: set[str] = set()
        self._keys = store.keys_seen_by(id)
        self._artifacts: dict[str, Artifact] = {}
        self._values: dict[str, Any] = {}

    def materialize(self, name: str) -> Artifact:
        """Make and check one asset, or reuse it if nothing it depends on has changed."""
        node = self.nodes[name]
        lineage = self.verified_lineage(node.inputs)
        value = None if node.reusable else self._make(node)
        settings = self._settings(node)
        key = digest(name, code_version(), settings, lineage, node.identity(value))
        if node.uses_recipe and self.study.has_own_estimator:
            key = digest(key, uuid.uuid4())  # No key can tell whether the user's code still does the same.
        while (artifact := self.store.artifact(name, key)) and artifact.crashed:
            key = digest(key)  # A check's crash may not recur, so it is never reused.
        if artifact is None:
            value = self._make(node) if node.reusable else value
            findings = node.judge(self, value)
            artifact = Artifact(
                asset=name, key=key, settings=settings, lineage=lineage | {name: key}, findings=findings
            )
            self.store.put(artifact, lambda folder: node.save(self, value, folder))
        elif node.reusable:
            self.reused.add(name)
        self.store.record_step(self.id, artifact)
        self._artifacts[name] = artifact
        self._values.pop(name, None)
        if value is not None:
            self._values[name] = value
        self.made.add(name)
        node.publish(self)
        if artifact.blockers:
            write_report(self, name)
        return artifact

    def artifact(self, name: str) -> Artifact:
        if name not in self._artifacts:
            found = self.store.artifact(name, self._keys[name]) if name in self._keys else None
            if found is None:
                raise Stopped(f"{name} has not been made yet. Materialize it first.")
            self._artifacts[name] = found
        return self._artifacts[name]

    def value(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = self.nodes[name].load(self, self.store.folder(name, self.artifact(name).key))
        return self._values[name]

    def verified_lineage(self, inputs: tuple[str, ...]) -> dict[str, str]:
        """The artifacts behind `inputs`, once it is sure that they passed their checks and fit together."""
        lineage: dict[str, str] = {}
        for name in self._upstream(inputs):
            artifact = self.artifact(name)
            if artifact.blockers:
                raise Stopped(
                    f"{name} failed {', '.join(artifact.blockers)}. Mend that, then materialize {name}."
                )
            if artifact.settings != self._settings(self.nodes[name]):
                raise Stopped(
                    f"The study's settings changed since {name} was made. Materialize {name} again."
                )
            for parent in self.nodes[name].inputs:
                if artifact.lineage.get(parent) != lineage[parent]:
                    raise LeakageError(
                        f"{name} was made from another {parent} than the current one, so it may have seen "
                        f"today's test rows. Materialize {name} again."
                    )
            lineage[name] = artifact.key
        return lineage

    def result(self, *ends: str) -> Result:
        """All that is known of the assets `ends` and those upstream of them."""
        return result_of(
            self.store, [self.artifact(name) for name in self._upstream(ends)], self.value("split")
        )

    def _make(self, node: Node) -> Any:
        return node.make(self, {name: self.value(name) for name in node.inputs})

    def _upstream(self, names: tuple[str, ...]) -> list[str]:
        wanted = set(names)
        for node in reversed(self.nodes.values()):
            if node.name in wanted:
                wanted.update(node.inputs)
        return [name for name in self.nodes if name in wanted]

    def _settings(self, node: Node) -> str:
        return self.study.digest(DATA_SETTINGS | RECIPE_SETTINGS if node.uses_recipe else DATA_SETTINGS)
