"""The typed study file: one table, and what to predict in it."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import ConfigDict, Field, StringConstraints, ValidationError, field_validator, model_validator

from .cleaning import Cleaning
from .errors import InputError
from .reading import Kind, ReadOptions, Task
from .recipe import Recipe
from .settings import Names, Rename, Settings, digest, renamer

FRAME = "<a DataFrame>"


class SplitOptions(Settings):
    by: Literal["auto", "random", "order", "runs"] = Field("auto", exclude_if=lambda by: by == "auto")
    """`auto` finds the subjects and times that the table shows, and `random` looks for none. `order` takes
    the row order for time, and `runs` takes each run of like rows for a subject."""
    test_size: float = Field(0.2, gt=0, lt=1)
    gap: float | str | None = None
    """Under a time split, the span left out before the test rows: `7d`, or a number for a numeric column."""
    seed: int = Field(0, ge=0, lt=2**32)


class Waiver(Settings):
    check: str
    column: str | None = None
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Expectation(Settings):
    """A Great Expectations entry: its `type`, then that type's own arguments."""

    model_config = ConfigDict(extra="allow")
    type: str
    only: Literal["source", "batches"] | None = Field(None, exclude_if=lambda only: only is None)


class Schedule(Settings):
    cron: str
    timezone: str = "UTC"

    @model_validator(mode="before")
    @classmethod
    def _from_bare_cron(cls, given: Any) -> Any:
        return {"cron": given} if isinstance(given, str) else given


class Study(Recipe):
    name: str = "study"
    folder: Path = Field(Path(), exclude=True)
    """What relative paths start from: the study file's folder."""

    source: str
    target: str = ""
    """Without one, the table is checked and watched, and there is no model."""
    test: str | None = None
    frames: dict[str, Any] = Field(default_factory=dict, exclude=True, repr=False)
    """From Python only: the tables that were given as `source` or `test`, in place of a path."""
    task: Task | None = None
    positive: str | bool | None = Field(None, exclude_if=lambda label: label is None)
    """Of two classes, the one that is looked for. By default it is the rarer."""
    read: ReadOptions = ReadOptions()
    kinds: dict[str, Kind] = Field(default_factory=dict)
    clean: Cleaning = Field(Cleaning(), exclude_if=lambda rules: not rules)

    time: str | None = None
    group: str | None = None
    id: str | None = None
    weight: str | None = Field(None, exclude_if=lambda name: name is None)
    """A column that says how much each row counts, in the fit and in the score."""
    ignore: Names = Field(default_factory=list)
    unavailable: Names = Field(default_factory=list)
    split: SplitOptions = SplitOptions()
    repeats_are_real: bool = False

    expectations: list[Expectation] = Field(default_factory=list)
    thresholds: dict[str, dict[str, float]] = Field(default_factory=dict)
    waivers: list[Waiver] = Field(default_factory=list)

    checks: list[Any] = Field(default_factory=list, exclude=True)
    """From Python only: the user's own checks, each made with `@check`."""
    schedule: Schedule | None = None
    batches: str = "batches"
    labels: str = "labels"
    """The folder of labels that arrive after their batch, joined by `id`."""
    batch_interval: str | None = None
    """The longest usual time between batches, such as `1 day`, or `never`. By default it is learned."""
    run_by_default: bool = True
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then do the work on rows, columns and folds."""

    @model_validator(mode="before")
    @classmethod
    def _frames_apart(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        frames = {key: given[key] for key in ("source", "test") if hasattr(given.get(key), "columns")}
        paths = {key: str(given[key]) for key in ("source", "test") if isinstance(given.get(key), Path)}
        return given | paths | dict.fromkeys(frames, FRAME) | {"frames": frames}

    @field_validator("name")
    @classmethod
    def _name_is_plain(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9_]{1,64}", name):
            raise ValueError(f"{name!r} cannot name a study: use up to 64 letters, digits and underscores.")
        return name

    @field_validator("target", mode="before")
    @classmethod
    def _none_is_no_target(cls, target: Any) -> Any:
        return "" if target is None else target

    @field_validator("batch_interval")
    @classmethod
    def _interval_is_a_span(cls, span: str | None) -> str | None:
        if span not in (None, "never"):
            seconds_in(str(span))
        return span

    @field_validator("scheduler")
    @classmethod
    def _scheduler_is_an_address(cls, address: str | None) -> str | None:
        found = re.fullmatch(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d{1,5})", address or "")
        if address is not None and not (found and int(found["port"]) < 2**16):
            raise ValueError(f"{address!r} is not a Dask scheduler's address, such as tcp://127.0.0.1:8786.")
        return address

    @model_validator(mode="after")
    def _split_is_possible(self) -> Self:
        if self.split.gap is not None and (not self.is_ordered or self.test):
            raise ValueError("split.gap needs a `time` column and no `test` file.")
        if not self.target and self.test:
            raise ValueError("`test` needs a `target`.")
        if self.task and (self.task == "none") == bool(self.target):
            raise ValueError(
                f"`task: {self.task}` cannot go {'with' if self.target else 'without'} a `target`."
            )
        if self.split.by in ("order", "runs") and (self.time or self.group or self.test):
            raise ValueError(f"split.by: {self.split.by} cannot go with `time`, `group` or `test`.")
        return self

    @classmethod
    def of(cls, /, **settings: Any) -> Self:
        """Validate `settings`, reporting every mistake in one plain message."""
        try:
            return cls(**settings)
        except ValidationError as error:
            raise InputError(" ".join(_plainly(mistake) for mistake in error.errors())) from None

    @classmethod
    def load(cls, path: Path | str, **overrides: Any) -> Self:
        """Read a study file. Its folder gives the study its name, and `overrides` replace its settings."""
        path = Path(path)
        try:
            settings = yaml.load(path.read_bytes(), _StudyLoader)
            if not isinstance(settings, dict):
                raise InputError("expected settings such as `source: table.csv` and `target: y`.")
            folder = path.absolute().parent
            given = {str(key): value for key, value in settings.items() if value is not None}
            return cls.of(**given | {"name": study_name(folder.name), "folder": folder} | overrides)
        except (OSError, yaml.YAMLError, ValueError, RecursionError) as error:
            raise InputError(f"{path}: {' '.join(str(error).split())}") from None

    @property
    def is_ordered(self) -> bool:
        """Whether the rows have an order in time: by a column, or as they stand in the source."""
        return bool(self.time) or self.split.by == "order"

    @property
    def is_grouped(self) -> bool:
        """Whether the rows belong to subjects: by a column, or as runs of like rows."""
        return bool(self.group) or self.split.by == "runs"

    @property
    def withheld(self) -> set[str]:
        """The columns that the study itself keeps from being features."""
        return {
            *self.ignore,
            *self.unavailable,
            *filter(None, (self.target, self.id, self.group, self.weight)),
        }

    def digest(self, settings: set[str]) -> str:
        return digest(self.model_dump(mode="json", include=settings))

    def bound_to(self, columns: list[str]) -> Self:
        """The study with each column named as the table spells it. Refuses a column that is not there."""
        bound = self.renamed(renamer(dict.fromkeys(columns))).with_(frames={})
        for setting in ("time", "group", "id", "weight"):
            if getattr(bound, setting) == bound.target:
                raise InputError(f"{bound.target!r} cannot be both the target and the {setting} column.")
        for name in {bound.time, bound.group} & {
            *bound.clean.spellings,
            *bound.clean.rescale,
            *bound.clean.lookup,
        }:
            raise InputError(f"clean: {name!r} decides the split, so it can only be listed under `missing`.")
        return bound

    def renamed(self, rename: Rename) -> Self:
        single = {key: getattr(self, key) for key in ("target", "time", "group", "id", "weight")}
        named = self.with_(
            **{key: rename(name, key) for key, name in single.items() if name},
            ignore=[rename(name, "ignore") for name in self.ignore],
            unavailable=[rename(name, "unavailable") for name in self.unavailable],
            kinds={rename(name, "kinds"): kind for name, kind in self.kinds.items()},
            clean=self.clean.renamed(rename),
            waivers=[w.with_(column=w.column and rename(w.column, "waivers")) for w in self.waivers],
        )
        return super(Study, named).renamed(rename)


CHECK_SETTINGS = {"expectations", "thresholds", "waivers", "score_ceiling"}
"""What only findings depend on."""
FIT_SETTINGS = set(Recipe.model_fields) - CHECK_SETTINGS - {"extras", "refit"}
"""What fitted assets depend on, beside their rows."""
OPERATING_SETTINGS = {
    "folder",
    "schedule",
    "batches",
    "labels",
    "batch_interval",
    "run_by_default",
    "scheduler",
}
"""What no result depends on."""
DATA_SETTINGS = set(Study.model_fields) - {
    *Recipe.model_fields,
    *CHECK_SETTINGS,
    *OPERATING_SETTINGS,
    "checks",
}
"""What the table and its split depend on."""


def parsed(text: str) -> Any:
    """A value as a study file would read it."""
    try:
        return yaml.load(text, _StudyLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{text!r} is not YAML: {' '.join(str(error).split())}") from None


def seconds_in(span: str) -> float:
    units = {"minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400}
    if not (found := re.fullmatch(rf"(\d+\.?\d*) ?({'|'.join(units)})s?", span)):
        raise ValueError(f"{span!r} is not `never`, or a span such as `30 minutes`, `6 hours` or `1 day`.")
    return float(found[1]) * units[found[2]]


def study_name(text: str) -> str:
    """`text` cut down to what Dagster allows in a name."""
    return re.sub(r"[^A-Za-z0-9_]+", "_", text).strip("_")[:64] or "study"


def _plainly(mistake: Any) -> str:
    where = ".".join(map(str, mistake["loc"]))
    if mistake["type"] == "missing":
        return f"`{where}` is required."
    what = mistake["msg"].removeprefix("Value error, ")
    sentence = what if what.endswith((".", "?")) else f"{what}."
    return f"{where}: {sentence}" if where else sentence


class _StudyLoader(yaml.SafeLoader):
    """YAML in which `no`, `007` and dates are text, as names need, and a repeated key is an error."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise InputError(f"{key.value!r} is set twice, again on line {key.start_mark.line + 1}.")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _boolean(loader: _StudyLoader, node: Any) -> bool | str:
    return {"true": True, "false": False}.get(node.value.lower(), node.value)


def _integer(loader: _StudyLoader, node: Any) -> int | str:
    return int(node.value) if re.fullmatch(r"[-+]?(0|[1-9][\d_]*)", node.value) else node.value


_StudyLoader.add_constructor("tag:yaml.org,2002:bool", _boolean)
_StudyLoader.add_constructor("tag:yaml.org,2002:int", _integer)
_StudyLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
