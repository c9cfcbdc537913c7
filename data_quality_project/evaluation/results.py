"""What scoring a model yields, as plain values that survive a round trip through JSON."""

from typing import Literal

from pydantic import BaseModel

from .error_bands import PredictionInterval

Interval = tuple[float, float]
"""The ends of a 95% confidence interval."""


class ClassResult(BaseModel):
    label: str
    rows: int
    """Scored test rows of this class."""
    train_share: float
    recall: float | None
    """The share of this class's rows that the model found. None if no test row has the class."""
    recall_interval: Interval | None
    precision: float | None
    """The share of the rows given this label that have it. None if the model never gives it."""


class CalibrationBin(BaseModel):
    predicted: float
    observed: float
    rows: int


class Calibration(BaseModel):
    """Predicted probabilities against how often they came true."""

    of: str
    """Which probability: that of the positive class, or of each row's likeliest class."""
    bins: list[CalibrationBin]
    error: float
    """The expected calibration error: the mean difference of predicted and observed, weighted by rows."""
    noise: float
    """The error that perfectly calibrated probabilities stay under 999 times in 1,000 on these rows."""


class Residual(BaseModel):
    predicted: float
    actual: float


class Segment(BaseModel):
    """Test rows that share a category, a range or a missing value in one column, and the loss on them."""

    column: str
    where: str
    """Such as `is north`, `is above 61.5` or `is missing`."""
    rows: int
    loss: float
    """The Brier score, scaled to run from 0 to 1, for classes; the mean absolute error for numbers."""
    loss_elsewhere: float
    baseline_loss: float
    """The loss of the baseline on the same rows."""
    p_value: float
    """Of gaining less over the baseline here than elsewhere, corrected for the segments searched."""


class Importance(BaseModel):
    column: str
    drop: float
    """How much worse the score gets when the column is shuffled among test rows."""
    direction: str = ""
    """How it moves the prediction, or the positive class's probability, such as `higher raises it`."""


class SubjectScore(BaseModel):
    """The score on the test rows of subjects that the training rows have, or lack."""

    kind: Literal["returning", "new"]
    rows: int
    score: float | None


class Evaluation(BaseModel):
    metric: str
    score: float
    interval: Interval | None
    """None where no honest one can be had; `interval_method` then says why."""
    baseline: float
    """The score of a prediction made from the training targets alone."""
    higher_is_better: bool = True
    interval_method: str = ""
    gain_interval: Interval = (0.0, 0.0)
    """Of the model's lead over the baseline on the same rows. Positive is better, whatever the metric."""
    rows: int = 0
    """Test rows behind `score`."""
    fitted_rows: int = 0
    """Training rows that the model was fitted on. They are a sample if the split has more."""
    copied_rows: int = 0
    """Test rows left out of `score` since they copy a training row."""
    inflated_score: float | None = None
    """The score with the copied rows counted; None if there are none."""
    random_split_score: float | None = None
    """Under an inferred split, the score in random folds of the training rows."""
    subjects: list[SubjectScore] = []
    """Under a time split with a `group`. `score` is of both kinds, mixed as they arrive."""
    train_score: float | None = None
    other_metrics: dict[str, float] = {}

    model: str = ""
    positive: str | None = None
    threshold: float | None = None
    classes: list[ClassResult] = []
    confusion: list[list[int]] = []
    """A row for each true class and a column for each predicted one, in the order of `classes`."""
    calibration: Calibration | None = None
    residuals: list[Residual] = []
    """For regression, a sample of the test rows."""
    prediction_interval: PredictionInterval | None = None
    cost: float | None = None
    """With `costs`, the mean cost of a test row's decision."""
    segments: list[Segment] = []
    """The weakest segments, weakest first. Every model has some; the check `weak_segments` judges them."""
    importance: list[Importance] = []
    """Most important first."""
    notes: list[str] = []


class Use(BaseModel):
    """One scoring of a model on a test set."""

    model: str
    """Fingerprint of the fitted model."""
    test: str
    """Fingerprint of the test rows."""
    settings: str
    """Digest of the recipe and the features."""
    metric: str
    score: float
    sketch: str = ""
    """Hashes of a few test rows, by which the test set is still known after its table has grown."""
    targets: str = ""
    """A digest of the test rows' places and targets, by which they are known after a column is added."""
    inputs: str = ""
    """With the user's own estimator: the rows and settings. Models that share them differ in code."""


class Decision(BaseModel):
    """What became of a model that passed its checks."""

    number: int
    """Its number among the study's releases."""
    current: bool
    """Whether it now answers predictions."""
    held: bool
    """Whether it was held back, as opposed to overtaken by a later run or by hand."""
    reason: str
