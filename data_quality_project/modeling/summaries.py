"""What the UI and the report show of each fitted step: JSON values, where a list of dicts is a table."""

from typing import Any

import numpy as np
import pandas as pd

from ..config.estimators import label
from .balancer import Balancer
from .columns import matrix
from .features import Features
from .fences import Fences
from .imputer import Imputer
from .model import Model
from .rows import TrainingRows
from .scaler import Scaler
from .selector import Selector
from .step import SUMMARY_ROWS
from .treatment import TableEstimator

Summary = dict[str, Any]


def summary_of(step: TableEstimator, before: TrainingRows, after: TrainingRows) -> Summary:
    return _learned(step, before, after) | {
        "rows in": len(before),
        "rows out": len(after),
        "columns in": before.X.shape[1],
        "columns out": after.X.shape[1],
    }


def _learned(step: TableEstimator, before: TrainingRows, after: TrainingRows) -> Summary:
    match step:
        case Features():
            declared = before.train.study.features
            table = [{"name": f.name, "formula": f.formula, "assumption": f.assumption} for f in declared]
            return {"features": table}
        case Fences():
            beyond = step.beyond(matrix(before.X, step.names_)).sum(axis=0)
            fences = {"column": step.names_, "method": step.methods_, "low": step.low_, "high": step.high_}
            return {"fences": _largest(fences | {"beyond": beyond}, "beyond")}
        case Imputer():
            return _fills(step, before)
        case Scaler():
            encoders = [
                {"column": name, "encoder": label(encoder), "columns made": len(encoder.suffixes_)}
                for name, encoder in step.encoders_[:SUMMARY_ROWS]
            ]
            return {"scale": label(step.scale), "encoders": encoders}
        case Selector() if step.kept_:
            return {"kept": _largest({"column": step.kept_, "score": step.scores_}, "score")}
        case Balancer():
            classes = {"class": before.y.categories, "rows before": before.class_counts}
            weights = np.bincount(after.y.codes, after.weight, minlength=len(after.class_counts))
            classes |= {"rows after": after.class_counts, "weight": weights / after.class_counts.clip(1)}
            return {"classes": pd.DataFrame(classes).head(SUMMARY_ROWS).to_dict("records")}
        case Model():
            decision = {"positive class": step.positive, "threshold": step.threshold} if step.positive else {}
            blend = {} if step.linear_share is None else {"share of the linear model": step.linear_share}
            return {"model": step.name} | blend | decision
    return {}


def _largest(columns: dict[str, Any], by: str) -> list[Summary]:
    return pd.DataFrame(columns).nlargest(SUMMARY_ROWS, by).to_dict("records")


def _fills(imputer: Imputer, before: TrainingRows) -> Summary:
    constant = np.isin(imputer.methods_, ("median", "mean", "most_frequent", "complete_cases"))
    fills = {
        name: f"{fill:.6g}" if is_constant else "predicted"
        for name, fill, is_constant in zip(imputer.numbers_, imputer.fills_, constant, strict=True)
    }
    fills |= imputer.dates_ | imputer.words_ | dict.fromkeys(imputer.blank_, "none: the column is left out")
    missing = before.X.isna().sum()
    table = [
        {"column": name, "missing": int(count), "fill": fills.get(name, "a value of its own")}
        for name, count in missing[missing > 0].nlargest(SUMMARY_ROWS).items()
    ]
    summary = {"method": str(before.train.study.impute), "missing cells": int(missing.sum()), "fills": table}
    if imputer.extremes_:
        names = [imputer.numbers_[n] for n in imputer.extremes_.columns_[:SUMMARY_ROWS]]
        summary["extreme values drawn in"] = ", ".join(names)
    return summary
