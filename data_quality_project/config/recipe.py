"""The study-file settings that say what is fitted and how it is scored."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from .errors import InputError
from .estimators import is_estimator, label, word_or_estimator
from .settings import Rename, Settings
from .treatments import Augment, Encode, Feature, Impute, Outliers, Select

MODELS = ("auto", "linear", "boosting", "blend", "neighbours", "forest")
SCALES = ("standard", "minmax", "robust", "none")
STEP_SETTINGS = {
    "features": ("features",),
    "fences": ("outliers",),
    "imputer": ("impute",),
    "augmenter": ("augment",),
    "scaler": ("encode", "scale"),
    "transformer": ("transform",),
    "selector": ("select",),
    "balancer": ("balance",),
    "model": ("model", "pipeline", "threshold", "costs", "metric", "positive", "weight"),
}
"""Every step in the order it runs, with the settings that it reads."""


@dataclass(frozen=True)
class Step:
    name: str
    description: str


class Costs(Settings):
    false_positive: float = Field(1, gt=0, allow_inf_nan=False)
    false_negative: float = Field(1, gt=0, allow_inf_nan=False)


class Recipe(Settings):
    features: list[Feature] = Field(default_factory=list)
    outliers: Outliers = Outliers()
    impute: Impute = Impute()
    augment: Augment | None = None
    encode: Encode = Encode()
    scale: Annotated[Any, word_or_estimator(*SCALES, needs="transform")] = "standard"
    transform: Annotated[Any, word_or_estimator(needs="transform")] | None = None
    """From Python only: a scikit-learn transformer of the encoded and scaled columns."""
    select: Select | None = None
    balance: Literal["none", "weights", "oversample", "undersample", "smote"] = "none"
    model: Annotated[Any, word_or_estimator(*MODELS, needs="predict")] = "auto"
    pipeline: Annotated[Any, word_or_estimator(needs="predict")] | None = Field(
        None, exclude_if=lambda p: p is None
    )
    """From Python only: an unfitted estimator of the table's own columns, in place of all the above."""
    costs: Costs | None = Field(None, exclude_if=lambda costs: costs is None)
    threshold: float | None = Field(None, gt=0, lt=1)
    """The probability from which the positive class is predicted. Unset, the folds choose it."""

    fit_rows: int | None = Field(None, ge=100, exclude_if=lambda rows: rows is None)
    """The most training rows that a model is fitted on. Unset, it is all of them, except on a cluster."""

    refit: bool | None = Field(None, exclude_if=lambda refit: refit is None)
    """Whether the release is fitted again on all rows. Unset, it is under a time split that we make."""

    metric: str | None = None
    score_ceiling: float | None = None
    extras: list[Literal["leak_price", "imputation_comparison"]] = Field(default_factory=list)

    @model_validator(mode="after")
    def _features_are_fair(self) -> Self:
        self._refuse_unfair_features()
        return self

    @model_validator(mode="after")
    def _one_way_is_chosen(self) -> Self:
        if self.costs and self.threshold is not None:
            raise ValueError("Set `costs` or `threshold`, not both.")
        replaced = [key for keys in list(STEP_SETTINGS.values())[:-1] for key in keys] + ["model", "extras"]
        for key in replaced if self.pipeline is not None else ():
            if getattr(self, key) != Recipe.model_fields[key].get_default(call_default_factory=True):
                raise ValueError(f"`pipeline` takes the place of `{key}`. Remove one of them.")
        return self

    @property
    def learner(self) -> Any:
        """The word or estimator that the last step fits."""
        return self.model if self.pipeline is None else self.pipeline

    @property
    def fixed_threshold(self) -> float | None:
        if costs := self.costs:
            return costs.false_positive / (costs.false_positive + costs.false_negative)
        return self.threshold

    def _refuse_unfair_features(self) -> None:
        withheld: set[str] = getattr(self, "withheld", set())
        names = [feature.name for feature in self.features]
        for feature in self.features:
            if names.count(feature.name) > 1:
                raise InputError(f"features: {feature.name!r} is declared twice.")
            for name in withheld.intersection(feature.inputs):
                raise InputError(
                    f"features: {feature.name!r} is built from {name!r}, which no model may see: "
                    "it is the target, id or group, or is listed under `unavailable` or `ignore`."
                )

    @property
    def has_own_estimator(self) -> bool:
        """Whether a step runs the user's code, so that the settings alone do not decide what is fitted."""
        steps = (
            self.impute.method,
            self.scale,
            self.transform,
            self.select and self.select.method,
            self.learner,
        )
        return any(map(is_estimator, steps))

    @property
    def treated_columns(self) -> set[str]:
        """The columns that the recipe names, which must therefore stay features."""
        named = {name for each in (self.outliers, self.impute, self.encode) for name in each.columns}
        return named.union(*(f.inputs for f in self.features), self.augment.grid if self.augment else ())

    def renamed(self, rename: Rename) -> Self:
        """The same settings with every column name in the table's own spelling."""
        declared = {feature.name for feature in self.features}

        def or_declared(name: str, setting: str) -> str:
            return name if name in declared else rename(name, setting)

        grid = [rename(name, "augment") for name in self.augment.grid] if self.augment else []
        bound = self.with_(
            features=[feature.renamed(rename) for feature in self.features],
            augment=self.augment and self.augment.with_(grid=grid),
            **{key: getattr(self, key).renamed(or_declared, key) for key in ("outliers", "impute", "encode")},
        )
        bound._refuse_unfair_features()
        return bound

    def steps(self) -> list[Step]:
        """The steps that this study fits, in order."""
        if self.pipeline is not None:
            return [Step("model", f"Fits your {label(self.pipeline)} on the table's own columns.")]
        declared = " ".join(
            f"{f.name} = {f.formula}, assuming: {f.assumption.rstrip('.')}." for f in self.features
        )
        fenced = any(self.outliers.uses(method) for method in ("cap", "missing", "drop"))
        marks = " Marks where values were missing." if self.impute.indicators else ""
        model = "linear, boosting or their blend, as the training folds decide"
        descriptions = {
            "features": declared and f"Adds columns worked out within each row. {declared}",
            "fences": fenced and f"Treats numbers beyond the training rows' Tukey fences: {self.outliers}.",
            "imputer": f"Treats missing values: {self.impute}.{marks}",
            "augmenter": self.augment and f"Adds to the training rows {self.augment}.",
            "scaler": f"Encodes categories ({self.encode}), dates and text; scales ({label(self.scale)}).",
            "transformer": self.transform is not None and f"Applies {label(self.transform)}.",
            "selector": f"Keeps {self.select or 'every column, since the study sets no `select`'}.",
            "balancer": self.balance != "none" and f"Evens out the training classes: {self.balance}.",
            "model": f"Fits the model: {model if self.model == 'auto' else label(self.model)}.",
        }
        return [Step(name, str(descriptions[name])) for name in STEP_SETTINGS if descriptions[name]]
