"""From a study's settings to the estimator of each step. No estimator sees the study itself."""

from pydantic import BaseModel, Field

from ..config.errors import InputError
from ..config.estimators import label
from ..data.splitting.sides import Train, require_train
from .augmenter import Augmenter
from .balancer import Balancer
from .features import Features
from .fences import Fences
from .imputer import Imputer
from .model import BLENDED, Model
from .scaler import Scaler
from .selector import Selector
from .transformer import Transformer
from .treatment import TableEstimator, require_among


class Choice(BaseModel):
    """What cross-validation decided."""

    model: str
    threshold: float | None = None
    positive: str | None = None
    """The class that the threshold is for; by default, the rarer."""
    linear_share: float | None = None
    """The weight of the linear model in a blend; by default, half."""
    quick: bool = Field(False, exclude=True)
    """Whether the fit only serves to be scored, as in a fold, and may spend less."""


def candidates(train: Train) -> list[str]:
    """The models to cross-validate. `blend`, a mean of the default two, needs no fits of its own there."""
    model = require_train(train).study.learner
    return list(BLENDED) if model == "auto" else [label(model)]


def build_step(step: str, train: Train, choice: Choice | None = None) -> TableEstimator:
    """The unfitted estimator for one of `study.steps()`. Settings that do not suit the table are refused."""
    study, seed = train.study, train.study.split.seed
    match step:
        case "features":
            for name in {feature.name for feature in study.features} & set(train.schema.columns):
                raise InputError(f"features: the table already has a column {name!r}.")
            return Features({f.name: [f.operation, *f.inputs] for f in study.features})
        case "fences":
            return Fences(**dict(study.outliers), time=study.time)
        case "imputer":
            return Imputer(**dict(study.impute), random_state=seed)
        case "augmenter":
            return Augmenter(**dict(study.augment or {}), time=study.time, random_state=seed)
        case "scaler":
            words = [name for name in train.features if train.schema.kind(name) in ("category", "text")]
            require_among(study.encode.columns, words, "encode", "a feature that holds categories")
            return Scaler(study.scale, study.encode.method, study.encode.columns, seed)
        case "transformer":
            return Transformer(study.transform, seed)
        case "selector":
            return Selector(**dict(study.select or {}), random_state=seed)
        case "balancer":
            if train.schema.task == "regression":
                raise InputError("balance: a regression has no classes. Remove `balance`, or set `task`.")
            return Balancer(study.balance, seed)
        case _:
            return _model(train, choice)


def _model(train: Train, choice: Choice | None) -> Model:
    study, task = train.study, train.schema.task
    choice = choice or Choice(model="blend" if study.learner == "auto" else label(study.learner))
    model = Model(choice.model, task, time=study.time, random_state=study.split.seed)
    model.set_params(linear_share=choice.linear_share, quick=choice.quick)
    if not isinstance(study.learner, str) and choice.model == label(study.learner):
        model.set_params(estimator=study.learner)
    if task == "binary":
        threshold = next(
            value for value in (study.fixed_threshold, choice.threshold, 0.5) if value is not None
        )
        model.set_params(positive=choice.positive or train.positive, threshold=float(threshold))
    elif study.fixed_threshold is not None:
        setting = "costs" if study.costs else "threshold"
        raise InputError(f"{setting}: it divides two classes, and this is a {task} task. Remove it.")
    elif task == "multiclass" and study.metric in (None, "balanced_accuracy"):
        model.set_params(stakes=1 / train.class_sizes.to_numpy().clip(1))
    return model
