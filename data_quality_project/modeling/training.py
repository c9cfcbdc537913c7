"""Taking the training rows through one step. Only here are rows dropped, added, weighted or cross-fitted."""

import numpy as np
import pandas as pd

from ..config.errors import InputError
from .balancer import Balancer
from .fences import Fences
from .imputer import Imputer
from .model import Model
from .rows import InnerFolds, StoppingFolds, TrainingRows
from .scaler import Scaler
from .selector import Selector
from .transformer import Transformer
from .treatment import Sampler, TableEstimator, Treatment


def fit_on(step: TableEstimator, rows: TrainingRows) -> TrainingRows:
    """Fit `step`, and return the rows as it leaves them."""
    match step:
        case Scaler():
            return rows.with_(X=step.fit_transform(rows.X, rows.y, InnerFolds(rows)))
        case Transformer():
            return rows.with_(X=step.fit_transform(rows.X, rows.y))
        case Selector():  # A row that came once for each draw would seem to predict its own copies.
            first = rows.each_draw()[0]
            step.fit(first.X, first.y)
        case Model():
            _fit_model(step, rows)
        case _:
            step.fit(rows.X, rows.y)
    return treated_by(step, rows)


def _fit_model(model: Model, rows: TrainingRows) -> None:
    cv = [StoppingFolds(draw) for draw in rows.each_draw()]
    try:
        model.fit(rows.X, rows.y, rows.model_weight, rows.draw, rows.true_class_counts, cv)
    except (ValueError, KeyError, TypeError) as error:
        if rows.train.study.pipeline is None or isinstance(error, InputError):
            raise
        raise InputError(f"pipeline: it could not be fitted. {type(error).__name__}: {error}") from error


def treated_by(step: TableEstimator, rows: TrainingRows) -> TrainingRows:
    """The rows that `step` was fitted on, as it leaves them."""
    match step:
        case Fences():
            rows = rows.without(step.dropped(rows.X), "outliers: drop")
            return rows.with_(X=step.transform(rows.X))
        case Imputer():
            rows = rows.without(step.dropped(rows.X), "impute: complete_cases")
            return _stacked(rows, [(X, rows.origin) for X in step.completed(rows.X)])
        case Scaler():
            return rows.with_(X=step.cross_transform(rows.X, rows.y, InnerFolds(rows)))
        case Transformer():
            return rows.with_(X=step.cross_transform(rows.X, rows.y))
        case Balancer():
            balanced = _resampled(step, rows)
            return balanced.with_(weight=step.sample_weight(balanced.y), natural_counts=rows.class_counts)
        case Sampler():
            return _resampled(step, rows)
        case Treatment():
            return rows.with_(X=step.transform(rows.X))
    return rows


def _resampled(sampler: Sampler, rows: TrainingRows) -> TrainingRows:
    tables = []
    for draw in rows.each_draw():
        X, positions = sampler.resample(draw.X, draw.y)
        tables.append((X, draw.origin[positions]))
    return _stacked(rows, tables)


def _stacked(rows: TrainingRows, tables: list[tuple[pd.DataFrame, np.ndarray]]) -> TrainingRows:
    """`rows` replaced by a table for each draw, each given with the origins of its rows."""
    frames, origins = zip(*tables, strict=True)
    return rows.with_(
        X=pd.concat(frames, ignore_index=True) if len(frames) > 1 else frames[0],
        origin=np.concatenate(origins),
        draw=np.repeat(np.arange(len(frames)), [len(frame) for frame in frames]),
    )
