"""Scikit-learn's own checks of an estimator, over every step."""

import pytest
from sklearn.decomposition import PCA
from sklearn.utils.estimator_checks import check_estimator

from data_quality_project.config.recipe import STEP_SETTINGS
from data_quality_project.modeling.augmenter import Augmenter
from data_quality_project.modeling.balancer import Balancer
from data_quality_project.modeling.features import Features
from data_quality_project.modeling.fences import Fences
from data_quality_project.modeling.imputer import Imputer
from data_quality_project.modeling.model import Model
from data_quality_project.modeling.scaler import Scaler
from data_quality_project.modeling.selector import Selector
from data_quality_project.modeling.transformer import Transformer

STEPS = [
    Features({"square": ["product", "x0", "x0"]}),
    Fences(),
    Imputer(),
    Imputer("multiple"),
    Augmenter(jitter=0.1),
    Scaler(),
    Transformer(PCA(1)),
    Selector(k=1),
    Balancer(),
    Model("linear", "regression"),
    Model("blend", "multiclass"),
]
NOT_APPLICABLE = {
    "check_transformer_preserve_dtypes": "A step gives a DataFrame, which has no single dtype.",
    "check_sample_weight_equivalence_on_dense_data": "A model is sized by its rows, not by their weights.",
}
NOT_FOR_THE_SCALER = dict.fromkeys(
    ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
    "It takes any class called Scaler for scikit-learn's old one, and sets `with_mean`.",
)


def test_every_step_is_checked():
    assert {type(step).__name__.lower() for step in STEPS} == set(STEP_SETTINGS)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("step", STEPS, ids=repr)
def test_a_step_is_a_scikit_learn_estimator(step):
    excused = NOT_APPLICABLE | (NOT_FOR_THE_SCALER if isinstance(step, Scaler) else {})
    check_estimator(step, expected_failed_checks=excused)
