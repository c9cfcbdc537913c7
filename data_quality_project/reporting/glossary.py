"""The field's terms in plain words."""

from ..evaluation.results import Evaluation
from .grids import Grid
from .text import score
from .wording import Score

TASKS = {"binary": "one of two classes", "multiclass": "one of several classes", "regression": "a number"}

METRICS = {
    "roc_auc": "how often the model, shown a real case and one that is not, picks the real one. "
    "1 is perfect, and 0.5 is a coin toss",
    "average_precision": "how many of the rows ranked highest are really of the rarer class. 1 is perfect",
    "balanced_accuracy": "the share of rows that the model gets right, with every class counting the same. "
    "1 is perfect",
    "accuracy": "the share of rows that the model gets right. 1 is perfect",
    "f1": "a balance of how many cases the model finds and how many of its finds are right. 1 is perfect",
    "mcc": "how well the predicted classes agree with the true ones. 1 is perfect, and 0 is chance",
    "log_loss": "a penalty for giving the true class a low probability. Lower is better, and 0 is perfect",
    "brier": "the squared error of the predicted probabilities. Lower is better, and 0 is perfect",
    "r2": "the share of the target's variation that the model explains. "
    "1 is perfect, and 0 is no better than guessing the average",
    "mae": "how far a prediction is off on average, in the target's own units. Lower is better",
    "rmse": "how far a prediction is typically off, in the target's own units, with large misses counting "
    "more. Lower is better",
}

TERMS = {
    "Training and test rows": "The model learns from the training rows. The test rows are kept from it, and "
    "show how it does on rows that it has not seen.",
    "Feature, target": "The target is the column to predict. It is predicted from the features.",
    "Leakage": "Anything that lets the model see the answer in a way that it could not in real use. "
    "It makes the score look better than it is.",
    "Baseline": "The score of giving every row the same best guess, without looking at any feature.",
    "Cross-validation": "The training rows are divided into parts, called folds. Each fold in turn is "
    "predicted by a model that learned from other folds.",
    "95% interval": "A range made so that it holds the model's true score 95 times in 100.",
    "Jackknife": "How the interval is found: the score is taken again with each part of the test rows left "
    "out in turn, to see how much it moves.",
    "Backtest": "Scoring earlier periods in turn, each with a model that learned from the time before it.",
    "Usual range (Tukey's fences)": "The middle half of a column's training values, widened on each side by "
    "one and a half times its width.",
}


def meaning(best: Score) -> str:
    """What the score says, for a reader who knows no statistics."""
    sentences = [f"{best.metric} is {METRICS[best.metric]}."]
    if best.interval:
        low, high = map(best.written, best.interval)
        sentences.append(f"Allowing for the luck of the sample, it lies between {low} and {high}.")
    if best.baseline is not None:
        sentences.append(f"The baseline, one guess for every row, scores {best.written(best.baseline)}.")
    return " ".join(sentences)


def other_scores(evaluation: Evaluation) -> Grid:
    rows = [
        [name, score(value, name), f"{METRICS[name]}."] for name, value in evaluation.other_metrics.items()
    ]
    return Grid("Other scores on the same rows", ["metric", "score", "what it measures"], rows)
