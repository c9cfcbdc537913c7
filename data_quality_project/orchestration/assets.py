"""The assets of a study, from its table to its report. A function's parameters are its inputs.

    raw ─► split ─┬─► train ─► imputer ─► scaler ─► selector ─► model ─► evaluation ─► release ─► report
                  └─► test ──────────────────────────────────────────────────┘

Each step's estimator is in the module of its name under `modeling/`, such as `modeling/imputer.py`.
A step that a study turns on, such as `fences`, joins the chain: the next step then receives it in place of
the input that its parameter names.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import dagster as dg
import pandas as pd

from ..config.study import Study
from ..data.cleaning import tally
from ..data.splitting.sides import Holdout, Split, Train
from ..evaluation import extras
from ..evaluation.cross_validation import CrossValidation, cross_validate
from ..evaluation.evaluate import evaluate
from ..evaluation.metrics import metric_for
from ..evaluation.results import Decision, Evaluation
from ..io.raw import Raw, read_raw
from ..modeling.chain import Fitting
from ..reporting.stored import write_report
from ..serving import releasing
from ..storage import formats, recording, splits
from ..storage.run import Run
from .decorator import study_asset
from .schedules import freshness_of

USE_TEST_ROWS = ("evaluation", "release", "report")
"""The assets that a run leaves out when it stops at cross-validation."""


@study_asset(fits=False, content=formats.content_digest)
def raw(run: Run, table: pd.DataFrame | None = None) -> Raw:
    """The table as read, with each column's kind and every cell that did not fit it."""
    read = run.raw or read_raw(run.study, table, engine=run.engine)
    return replace(read, study=run.study.bound_to(list(read.schema.columns)))


@study_asset(fits=False)
def clean(raw: Raw) -> extras.Table:
    """The rules under `clean:`, and how many cells each mends. Both sides of the split get them."""
    return tally(raw.table.frame, raw.study.clean)


@study_asset(fits=False, content=formats.content_digest, afterwards=recording.record_split)
def split(run: Run, raw: Raw) -> Split:
    made = splits.assign(run.store, raw, run.artifact("raw").key, run.engine)
    if made.schema.target:
        metric_for(made.study, made.schema.task)  # A wrong metric is refused before any slow work.
    return made


@study_asset(fits=False)
def train(split: Split) -> Train:
    """The only rows that anything is fitted on."""
    return split.train


@study_asset(fits=False)
def test(split: Split) -> Holdout:
    """Rows held out for the final score. Nothing is fitted on them."""
    return split.test


@study_asset()
def cross_validation(train: Train) -> CrossValidation:
    """The whole chain refitted in each fold of the training rows. It chooses the model and threshold."""
    return cross_validate(train)


@study_asset()
def features(train: Train) -> Fitting:
    return Fitting.start(train).then("features")


@study_asset()
def fences(train: Train | Fitting) -> Fitting:
    return _chain_after(train).then("fences")


@study_asset()
def imputer(train: Train | Fitting) -> Fitting:
    return _chain_after(train).then("imputer")


@study_asset()
def augmenter(imputer: Fitting) -> Fitting:
    return imputer.then("augmenter")


@study_asset()
def scaler(imputer: Fitting) -> Fitting:
    return imputer.then("scaler")


@study_asset()
def transformer(scaler: Fitting) -> Fitting:
    return scaler.then("transformer")


@study_asset()
def selector(scaler: Fitting) -> Fitting:
    return scaler.then("selector")


@study_asset()
def balancer(selector: Fitting) -> Fitting:
    return selector.then("balancer")


@study_asset()
def model(selector: Train | Fitting, cross_validation: CrossValidation) -> Fitting:
    return _chain_after(selector).then("model", cross_validation.choice)


@study_asset(fits=False, afterwards=recording.record_score)
def evaluation(run: Run, model: Fitting, test: Holdout) -> Evaluation:
    """The score on the test rows, with its interval and baseline."""
    return evaluate(model.chain, run.load("split"), run.load("cross_validation"))


@study_asset(fits=False, content=str)
def release(run: Run, evaluation: Evaluation) -> Decision:
    """The model that answers predictions. A new one replaces it unless that is clearly worse.

    Under `refit` it is fitted again on all rows, after its score is taken.
    """
    return releasing.decide(run)


@study_asset(fits=False, content=str)
def report(run: Run, evaluation: Evaluation, release: Decision) -> Path:
    """One HTML page that says whether to believe the score."""
    for extra in run.study.extras:
        run.verify(extra)
    return write_report(run, "release", *run.study.extras)


@study_asset(fits=False, content=str, name="release")
def table_release(run: Run, split: Split) -> Decision:
    """The table that batches are judged against."""
    return releasing.accept_table(run)


@study_asset()
def leak_price(train: Train) -> extras.Table:
    """How much better the score would look if each step were fitted before the folds were made."""
    return extras.leak_price(train)


@study_asset()
def imputation_comparison(train: Train) -> extras.Table:
    """The cross-validated score of each treatment of missing values on this table."""
    return extras.imputation_comparison(train)


STEPS = {
    "features": features,
    "fences": fences,
    "imputer": imputer,
    "augmenter": augmenter,
    "scaler": scaler,
    "transformer": transformer,
    "selector": selector,
    "balancer": balancer,
    "model": model,
}
EXTRAS = {"leak_price": leak_price, "imputation_comparison": imputation_comparison}


def study_assets(study: Study, source: dg.AssetKey | None = None) -> list[dg.AssetsDefinition]:
    """`source` is an asset whose DataFrame stands in for the study's source."""
    asset = source.to_user_string() if source else None
    cleaning = [clean(study)] if study.clean else []
    table = [
        raw(study, first_input=source, afterwards=partial(recording.record_origin, asset=asset)),
        *cleaning,
        split(study, description=_how_split(study), deps=cleaning),
    ]
    if not study.target:
        return [*table, table_release(study), report(study, first_input=table[-1].key)]
    analyses = [EXTRAS[name](study) for name in dict.fromkeys(study.extras)]
    chain = [train(study)]
    for step in study.steps():
        chain.append(STEPS[step.name](study, first_input=chain[-1].key, description=step.description))
    return [
        *table,
        test(study),
        *chain,
        cross_validation(study),
        *analyses,
        evaluation(study, freshness_policy=freshness_of(study.schedule) if study.schedule else None),
        release(study, deps=analyses),
        report(study),
    ]


def _chain_after(previous: Train | Fitting) -> Fitting:
    return previous if isinstance(previous, Fitting) else Fitting.start(previous)


def _how_split(study: Study) -> str:
    if not study.target:
        return "The whole table, checked. Without a target no rows are held out."
    if study.test:
        return "The training and test tables, as given."
    if study.is_ordered:
        return "Earlier rows train and later rows test. The boundary moves forward as the table grows."
    if study.split.by == "auto" and not study.group:
        return "By subject or by time if the table shows either, and otherwise a stratified random split."
    unit = "Each group, with its copies," if study.is_grouped else "Each record, with its copies,"
    return f"A stratified random split. {unit} stays on one side, also as the table grows."
