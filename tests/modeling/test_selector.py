import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from data_quality_project.lessons.bench import through, training_rows
from data_quality_project.modeling.chain import fit_chain

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("method", ["f_test", "mutual_information", "model"])
def test_selection_finds_the_signal(method):
    X = np.random.default_rng(0).normal(size=(300, 12))
    assert through("selector", X, X[:, 3] - X[:, 8], select={"k": 2, "method": method}).selected == [
        "x3",
        "x8",
    ]


@pytest.mark.slow
@pytest.mark.soak
def test_selecting_from_noise_scores_at_chance():
    scores = []
    for seed in range(20):
        X = np.random.default_rng(seed).standard_normal((50, 5000))
        table = training_rows(X, np.arange(50) % 2, select={"k": 20})
        chain, test = fit_chain(table.part(np.arange(40))), table.held_out(np.arange(40, 50))
        scores.append(roc_auc_score(test.y, chain.predict_proba(test.frame)[:, 1]))
    assert np.mean(scores) == pytest.approx(0.5, abs=0.1)
