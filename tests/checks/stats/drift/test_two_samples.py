import numpy as np
import pytest
from scipy import stats

from data_quality_project.checks.stats.drift import two_samples


@pytest.mark.parametrize(
    ("ours", "scipys"),
    [
        (two_samples.mann_whitney, stats.mannwhitneyu),
        (two_samples.mood, stats.mood),
        (two_samples.kolmogorov_smirnov, stats.ks_2samp),
    ],
)
def test_a_test_on_counts_agrees_with_scipys_on_rows(ours, scipys):
    rng = np.random.default_rng(0)
    sides = rng.normal(0, 1, 3000), rng.normal(0.08, 1.05, 1000)
    counts = np.array([np.histogram(side, np.union1d(*sides))[0] for side in sides], float)
    assert ours(counts)[0] == pytest.approx(scipys(*sides).pvalue, rel=0.1)
