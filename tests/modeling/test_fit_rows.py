import numpy as np
import pytest

from data_quality_project.evaluation.cross_validation import cross_validate
from data_quality_project.modeling.chain import fit_chain
from tests.tables import customers, split_of


def test_a_sample_that_ties_two_classes_keeps_the_rarer_as_positive():
    frame = customers(2000).assign(y=np.where(np.arange(2000) < 997, "a", "b"))
    train = split_of(frame, fit_rows=100, model="linear").train
    assert train.fitted.y.value_counts().tolist() == [50, 50]
    assert fit_chain(train, cross_validate(train).choice).positive == "a"


@pytest.mark.parametrize("balance", ["none", "weights"])
def test_a_sample_that_favours_a_rare_class_still_states_its_true_rate(balance):
    frame = customers(10_000).assign(y=np.where(np.arange(10_000) < 50, "fraud", "sound"))
    split = split_of(frame, fit_rows=200, model="linear", balance=balance)
    assert (split.train.fitted.y == "fraud").mean() > 0.04
    chain = fit_chain(split.train, cross_validate(split.train).choice)
    assert chain.output(split.test.frame)[:, 0].mean() == pytest.approx(0.005, rel=0.5)
    assert 0.05 < (chain.predict(split.test.frame) == "fraud").mean() < 0.95
