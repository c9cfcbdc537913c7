"""Permutation importance: how much of the score each of the table's own columns carries.

scikit-learn's `permutation_importance` runs the chain once for each shuffle, and took 7 to 30 times as long.
"""

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Side, Train
from ..modeling.chain import Chain
from .metrics import Metric
from .predicting import predict
from .predictions import Predictions
from .results import Importance

MOST_COLUMNS = 40
MOST_ROWS = 2000
FEWEST_ROWS = 100
MOST_SHUFFLES = 5
RANGES = 5
FEWEST_DRAWS = 10
"""An effect is measured in so many ranges of a number, and for levels that were drawn so often."""
STEADY = 0.6
"""It has a direction if this part of its span lies between the lowest range and the highest."""
CELLS_PREDICTED = 5_000_000
"""Bounds the work on a wide table, where fewer columns are shuffled, fewer times, on fewer rows."""


def permutation_importance(
    chain: Chain, train: Train, side: Side, metric: Metric
) -> tuple[list[Importance], list[str]]:
    """Each column's importance on `side`, the greatest first, and a note if only part of it was tried.

    A rare class gets up to half an even share of the rows. Of many columns, `train` picks those to try.
    """
    # The rows to predict in all: rows, times columns shuffled, times shuffles of each.
    budget = int(np.clip(CELLS_PREDICTED // len(chain.inputs), 10 * FEWEST_ROWS, 10 * MOST_ROWS))
    sources = _sources(chain)
    used = list(dict.fromkeys(name for names in sources.values() for name in names))
    count = min(len(used), budget // FEWEST_ROWS, MOST_COLUMNS)
    names = used if count == len(used) else _likeliest(chain, train, sources)[:count]
    rows = sample_rows(side.y, int(np.clip(budget // max(count, 1), FEWEST_ROWS, MOST_ROWS)), MOST_ROWS)
    shuffles = int(np.clip(budget // (max(count, 1) * len(rows)), 1, MOST_SHUFFLES))

    # One tall table, predicted at once: the rows as they are, then a copy for each shuffle of each column.
    few, plan = side.fetch(rows), np.tile(np.arange(len(rows)), (1 + count * shuffles, 1))
    tall, rng = few.take(plan.ravel()).reset_index(drop=True), np.random.default_rng(0)
    for n, name in enumerate(names):
        order, own = plan.copy(), slice(1 + n * shuffles, 1 + (n + 1) * shuffles)
        order[own] = rng.permuted(order[own], axis=1)
        tall[name] = few[name].array.take(order.ravel())
    predictions = predict(chain, Side(tall, side.schema, side.study))
    scores = np.array([metric(predictions[copy]) for copy in np.arange(plan.size).reshape(plan.shape)], float)
    drops = metric.sign * (scores[0] - scores[1:].reshape(count, shuffles).mean(axis=1))

    found = []
    for n, (name, drop) in enumerate(zip(names, drops, strict=True)):
        shuffled = np.arange((1 + n * shuffles) * len(rows), (1 + (n + 1) * shuffles) * len(rows))
        if np.isfinite(drop):
            direction = _direction(tall[name].iloc[shuffled], predictions, shuffled, len(rows))
            found.append(Importance(column=name, drop=drop, direction=direction))
    limits = []
    if len(rows) < len(side):
        limits.append(f"{len(rows):,} of {len(side):,} test rows")
    if count < len(used):
        limits.append(f"the {count} of {len(used):,} columns that correlate most with the predictions")
    notes = [f"Importance was measured on {' and '.join(limits)}."] if limits else []
    return sorted(found, key=lambda each: -each.drop), notes


def _direction(cells: pd.Series, predictions: Predictions, shuffled: np.ndarray, rows: int) -> str:
    """Rows were predicted again with values drawn at random, so a value's mean change is its effect."""
    if predictions.classes and predictions.positive is None:
        return ""
    output = predictions.proba[:, predictions.positive] if predictions.classes else predictions.predicted
    change = pd.Series(output[shuffled] - output[shuffled % rows], cells.index)
    is_ordered = cells.dtype.kind in "fM"
    keys = (
        pd.qcut(cells.rank(method="dense"), RANGES, labels=False, duplicates="drop")
        if cells.nunique() > RANGES and is_ordered
        else cells
    )
    groups = change.groupby(keys, observed=True)
    effects = groups.mean()[groups.size() >= FEWEST_DRAWS]
    if not (span := np.ptp(effects) if len(effects) else 0):
        return ""
    if not is_ordered:
        return f"{effects.idxmax()!r} raises it most, and {effects.idxmin()!r} lowers it most"
    rise = (effects.iloc[-1] - effects.iloc[0]) / span
    return (
        "higher raises it"
        if rise > STEADY
        else "higher lowers it"
        if rise < -STEADY
        else "it both rises and falls"
    )


def _sources(chain: Chain) -> dict[str, list[str]]:
    """Each column that the model receives, and the table's columns behind it."""
    behind = {name: [name] for name in chain.inputs}
    for part in chain.parts[:-1]:
        behind = {
            made: list(dict.fromkeys(source for name in inputs for source in behind.get(name, ())))
            for made, inputs in part.columns.items()
        }
    return behind


def _likeliest(chain: Chain, train: Train, sources: dict[str, list[str]]) -> list[str]:
    """The table's columns, by how closely something made from them is correlated with the model's output."""
    rows = train.held_out(sample_rows(train.y, MOST_ROWS // 2)).frame
    prepared, output = chain.numbers(rows), chain.output(rows).reshape(len(rows), -1)
    standard = StandardScaler().fit_transform
    closeness = (
        np.abs(standard(prepared.to_numpy(float)).T @ standard(output)).max(axis=1) if prepared.size else []
    )
    ranked = pd.Series(closeness, prepared.columns).sort_values(ascending=False, kind="stable")
    return list(dict.fromkeys(name for made in (*ranked.index, *sources) for name in sources[made]))
