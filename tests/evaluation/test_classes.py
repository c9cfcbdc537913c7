import numpy as np
import pandas as pd
import pytest

from data_quality_project.evaluation.classes import class_results
from data_quality_project.evaluation.intervals import Blocks, replicates, score_interval
from data_quality_project.evaluation.metrics import METRICS
from data_quality_project.evaluation.predictions import Predictions


def interval(name, predictions, blocks):
    return score_interval(
        METRICS[name], predictions, replicates(METRICS[name], predictions, Blocks(blocks, ""))
    )


def test_repeating_each_row_within_its_unit_does_not_narrow_the_interval_of_a_recall():
    def interval(times):
        units = np.arange(80).repeat(times)
        predictions = Predictions(units % 2, (units % 8 < 3) * 1, np.empty((len(units), 0)), ("a", "b"))
        return class_results(predictions, pd.Series(["a", "b"], dtype="category"), units)[0].recall_interval

    assert interval(10) == pytest.approx(interval(1))
