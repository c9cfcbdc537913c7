"""The study-file section of each treatment. A section describes itself for the lineage."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from .estimators import is_estimator, label, word_or_estimator
from .settings import Names, Rename, Settings

Fill = Literal["median", "mean", "most_frequent", "complete_cases", "regression", "stochastic", "multiple"]
Fence = Literal["keep", "cap", "missing", "drop"]
Encoding = Literal["auto", "one_hot", "ordinal", "target"]
RANKINGS = ("f_test", "mutual_information", "model")
OPERATIONS = ("product", "ratio", "difference", "sum", "duration", "count")


class Section(Settings):
    """A section whose method may be given bare, as in `impute: median`."""

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, given: Any) -> Any:
        return given if isinstance(given, dict | Settings) else {"method": given}


class PerColumn(Section):
    """One method for the table, which `columns` overrides."""

    method: Any
    columns: dict[str, Any] = Field(default_factory=dict)

    def method_for(self, name: str) -> str:
        return self.columns.get(name, label(self.method))

    def uses(self, method: str) -> bool:
        return method == self.method or method in self.columns.values()

    def renamed(self, rename: Rename, setting: str) -> Self:
        return self.with_(columns={rename(name, setting): how for name, how in self.columns.items()})

    def __str__(self) -> str:
        methods = [label(self.method), *(f"{how} for {name}" for name, how in self.columns.items())]
        return "; ".join(methods)


class Impute(PerColumn):
    method: Annotated[Any, word_or_estimator(*get_args(Fill), needs="transform")] = "median"
    columns: dict[str, Fill] = Field(default_factory=dict)
    indicators: bool = True
    draws: int = Field(5, ge=2, le=50)
    """How many completed tables `multiple` makes, each with a model of its own."""


class Outliers(PerColumn):
    method: Fence = "keep"
    columns: dict[str, Fence] = Field(default_factory=dict)
    reach: float = Field(1.5, gt=0)
    """How many interquartile ranges the fences stand beyond the quartiles."""


class Encode(PerColumn):
    method: Encoding = "auto"
    columns: dict[str, Encoding] = Field(default_factory=dict)


class Select(Section):
    k: int | None = Field(None, ge=1)
    method: Annotated[Any, word_or_estimator(*RANKINGS, needs="get_support")] = "f_test"

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, given: Any) -> Any:
        if isinstance(given, dict | Settings):
            return given
        return {"k" if isinstance(given, int | float) else "method": given}

    @model_validator(mode="after")
    def _says_how_many(self) -> Self:
        if (self.k is None) != is_estimator(self.method):
            raise ValueError("give `k`, as in `select: {k: 20}`; or, from Python, a selector and no `k`.")
        return self

    def __str__(self) -> str:
        return f"the best {self.k} columns by {self.method}" if self.k else f"what {label(self.method)} picks"


class Augment(Settings):
    jitter: float = Field(0, ge=0)
    """The noise added to each number, in standard deviations of its column."""
    copies: int = Field(1, ge=1, le=100)
    grid: Names = Field(default_factory=list)
    """The cells of a square, row by row."""

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, given: Any) -> Any:
        return {"jitter": 0.1} if given == "jitter" else given

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.jitter and not self.grid:
            raise ValueError("give `jitter` or `grid`.")
        cells = len(self.grid)
        if cells == 1 or cells**0.5 % 1 or len(set(self.grid)) < cells:
            raise ValueError("`grid` needs a square number of different columns, such as 4, 9 or 64.")
        return self

    def __str__(self) -> str:
        added = []
        if self.grid:
            added.append(f"the distinct rotations and mirrors of a grid of {len(self.grid)} columns")
        if self.jitter:
            added.append(f"copies ({self.copies} a row) with noise of {self.jitter:g} standard deviations")
        return " and ".join(added)


class Feature(Settings):
    """A column worked out from others in the same row, by exactly one operation."""

    name: str = Field(min_length=1)
    assumption: str = Field(min_length=1)
    product: Names | None = Field(None, min_length=2)
    ratio: Names | None = Field(None, min_length=2, max_length=2)
    difference: Names | None = Field(None, min_length=2, max_length=2)
    sum: Names | None = Field(None, min_length=2)
    duration: Names | None = Field(None, min_length=2, max_length=2)
    count: Names | None = Field(None, min_length=1)

    @model_validator(mode="after")
    def _has_one_operation(self) -> Self:
        if len([key for key in OPERATIONS if getattr(self, key)]) != 1:
            raise ValueError(f"{self.name!r} needs exactly one of: {', '.join(OPERATIONS)}.")
        return self

    @property
    def operation(self) -> str:
        return next(key for key in OPERATIONS if getattr(self, key))

    @property
    def inputs(self) -> list[str]:
        return list(getattr(self, self.operation))

    @property
    def formula(self) -> str:
        return f"{self.operation}({', '.join(self.inputs)})"

    def renamed(self, rename: Rename) -> Self:
        return self.with_(**{self.operation: [rename(name, "features") for name in self.inputs]})
