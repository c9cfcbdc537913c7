"""One run's view of a study's artifacts: naming, storing and loading them, and keeping runs apart."""

import uuid
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from ..checks.finding import Finding
from ..config.errors import LeakageError, Stopped
from ..config.settings import digest
from ..config.study import CHECK_SETTINGS, DATA_SETTINGS, FIT_SETTINGS, Study
from ..config.version import code_version
from ..io.engine import Engine
from ..io.raw import Raw
from . import formats
from .store import Artifact, Store, checks_name

DATA_ASSETS = ("raw", "clean", "split", "train", "test")
"""No treatment or model setting changes these."""


class Run:
    """An asset's artifact is the one that this run made, or else the latest when the run first looked.

    An artifact is named by what it was made from and never changes, so runs cannot mix their files.
    """

    def __init__(self, study: Study, store: Store, engine: Engine, id: str | None = None) -> None:
        self.study, self.store, self.engine = study, store, engine
        self.id = id or str(uuid.uuid4())
        self.raw: Raw | None = None
        """The study's tables, if the caller has read them already."""
        self.strict = False
        """Whether a warning keeps the model from being released."""
        self.reused: set[str] = set()
        """The assets that this run found stored and did not compute."""
        self._artifacts: dict[str, Artifact | None] = {}
        self._values: dict[str, Any] = {}

    def artifact(self, name: str) -> Artifact:
        if (found := self._find(name)) is None:
            raise Stopped(f"{name} has not been made yet. Materialize it first.")
        return found

    def checks(self, name: str) -> Artifact | None:
        """The artifact that holds an asset's findings. It is apart, so that a new waiver refits nothing."""
        return self._find(checks_name(name))

    def findings(self, name: str) -> list[Finding]:
        return checks.findings if (checks := self.checks(name)) else []

    def folder(self, name: str) -> Path:
        return self.store.folder(name, self.artifact(name).key)

    def load(self, name: str) -> Any:
        return self.value_of(self.artifact(name))

    def value_of(self, artifact: Artifact) -> Any:
        if artifact.key not in self._values:
            self._values[artifact.key] = formats.read(artifact, self)
        return self._values[artifact.key]

    def save(self, artifact: Artifact, value: Any, checks: Artifact | None) -> None:
        """Make `artifact` this run's own. `value` is None if it is stored already."""
        if value is None:
            self.reused.add(artifact.asset)
        else:
            self.store.put(artifact, lambda folder: formats.write(value, folder, self))
            self._values[artifact.key] = value
        if checks:
            self.store.put(checks)
        saved = [artifact, checks] if checks else [artifact]
        self.store.record_steps(self.id, *saved)
        self._artifacts |= {each.asset: each for each in saved}

    def new_artifact(self, name: str, inputs: Iterable[str], content: str = "") -> Artifact:
        """What `name` is called when made from `inputs`. `content` is for a value that they do not decide."""
        lineage = {asset: key for parent in inputs for asset, key in self.artifact(parent).lineage.items()}
        settings = self._settings(name)
        key = digest(name, code_version(), settings, lineage, content)
        if name not in DATA_ASSETS and self.study.has_own_estimator:
            key = digest(key, uuid.uuid4())  # No key can tell whether the user's code still does the same.
        return Artifact(asset=name, key=key, settings=settings, lineage=lineage | {name: key})

    def new_checks(self, checked: Artifact, findings: list[Finding]) -> Artifact:
        name, settings = checks_name(checked.asset), self.check_settings
        key = digest(checked.key, settings, [finding.model_dump_json() for finding in findings])
        return Artifact(asset=name, key=key, settings=settings, lineage=checked.lineage, findings=findings)

    @property
    def check_settings(self) -> str:
        return digest(self.study.digest(CHECK_SETTINGS), [check.name for check in self.study.checks])

    def verify(self, name: str) -> None:
        """Refuse an input unless it and its ancestors passed their checks and belong together."""
        for asset in self.artifact(name).lineage:
            artifact, checks = self.artifact(asset), self.checks(asset)
            if checks and checks.blockers:
                failed = ", ".join(checks.blockers)
                raise Stopped(f"{asset} failed {failed}. Mend that, then materialize {asset}.")
            if self._has_other_settings(asset):
                raise Stopped(
                    f"The study's settings changed since {asset} was made. Materialize {asset} again."
                )
            for parent, key in reversed(artifact.lineage.items()):
                if key != self.artifact(parent).key:
                    raise LeakageError(
                        f"{asset} was made from another {parent} than the current one, so it may have seen "
                        f"today's test rows. Materialize {asset} again."
                    )

    def is_outdated(self, name: str) -> bool:
        """Whether an input, or one of its ancestors, was never made or was made under other settings."""
        artifact = self._find(name)
        return artifact is None or any(map(self._has_other_settings, artifact.lineage))

    def look_again(self) -> None:
        """Take up what other runs have made since this one first looked."""
        self._artifacts.clear()
        vars(self).pop("_keys", None)

    def _has_other_settings(self, asset: str) -> bool:
        checks = self.checks(asset)
        return self.artifact(asset).settings != self._settings(asset) or bool(
            checks and checks.settings != self.check_settings
        )

    @cached_property
    def _keys(self) -> dict[str, str]:
        return self.store.keys_seen_by(self.id)

    def _find(self, name: str) -> Artifact | None:
        if name not in self._artifacts and name in self._keys:
            self._artifacts[name] = self.store.artifact(name, self._keys[name])
        return self._artifacts.get(name)

    def _settings(self, name: str) -> str:
        return self.study.digest(DATA_SETTINGS if name in DATA_ASSETS else DATA_SETTINGS | FIT_SETTINGS)
