"""The whole way from a frame to what a score check is given."""

import numpy as np
import pandas as pd

from data_quality_project.checks.runner import run_check
from data_quality_project.evaluation.cross_validation import cross_validate
from data_quality_project.evaluation.evaluate import evaluate
from data_quality_project.evaluation.scored import Scored
from data_quality_project.modeling.chain import fit_chain
from tests.tables import split_of


def scored_of(frame, test=None, earlier=(), **settings):
    split = split_of(frame, test, **settings)
    folded = cross_validate(split.train)
    chain = fit_chain(split.train, folded.choice)
    return Scored(split, chain, folded, evaluate(chain, split, folded), list(earlier))


def linear(frame, test=None, **settings):
    return scored_of(frame, test, model="linear", **settings)


def verdict(check, scored):
    return run_check(check, scored, scored.split)


def noise(rows, columns, seed=0):
    """Standard normal columns x0, x1, ... and a target `y` that has nothing to do with them."""
    cells = np.random.default_rng(seed).normal(size=(rows, columns))
    return pd.DataFrame(cells).add_prefix("x").assign(y=np.arange(rows) % 2 == 0)
