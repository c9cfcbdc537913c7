import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, roc_auc_score

from data_quality_project.modeling.chain import Chain, Fitting, fit_chain
from tests.modeling.helpers import KINDS, mixed, prepared
from tests.tables import customers, split_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"augment": {"jitter": 0.1, "copies": 3}}, {"impute": "multiple"}])
def test_a_training_row_is_never_encoded_from_its_own_label_or_its_copies(settings):
    frame = mixed(600).assign(town=[f"t{n // 2}" for n in range(600)])
    frame["y"] = np.random.default_rng(1).permutation(frame.y)
    frame["note"] = [f"word{n // 2} term{n // 3}" for n in range(600)]
    fitting = prepared(frame, kinds=KINDS, **settings)
    for name in ("town (mean of stayed)", "note (words for stayed)"):
        assert roc_auc_score(fitting.y == "stayed", fitting.X[name]) == pytest.approx(0.5, abs=0.08)


def test_target_means_do_not_pass_between_rows_of_one_group():
    frame = customers(600).assign(person=np.arange(600) // 6, home=[f"h{n // 6}" for n in range(600)])
    X = prepared(frame, group="person", kinds={"home": "category"}).X
    assert X["home (mean of stayed)"].nunique() == 1


@pytest.mark.slow
def test_many_levels_text_and_dates_carry_their_signal():
    rng, rows = np.random.default_rng(0), 3000
    town, angry = rng.integers(0, 150, rows), rng.random(rows) < 0.5
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 700, rows), unit="D")
    note = [" ".join([*map("w{}".format, rng.integers(0, 500, 8)), "refund" if a else ""]) for a in angry]
    y = town % 2 + angry + (when.day_of_week >= 5) + rng.normal(0, 0.1, rows)
    frame = pd.DataFrame({"town": [f"t{n}" for n in town], "note": note, "when": when, "y": y})
    split = split_of(frame, kinds={"town": "category", "note": "text"})
    assert r2_score(split.test.y, fit_chain(split.train).predict(split.test.frame)) > 0.9


@pytest.mark.parametrize("method", ["auto", "one_hot", "ordinal", "target"])
def test_unseen_levels_are_all_alike(method):
    split = split_of(customers(), customers(50).assign(region=["moon", "mars"] * 25), encode=method)
    X = Chain(Fitting.start(split.train).prepared().parts).transform(split.test.frame)
    assert len(X.filter(like="region").drop_duplicates()) == 1


def test_made_names_never_replace_a_real_column():
    frame = mixed().assign(**{"age (missing)": np.arange(200) % 7, "region=north": np.arange(200) % 5})
    X = prepared(frame, kinds=KINDS, scale="none").X
    assert X.columns.is_unique
    assert (X["age (missing)"].max(), X["region=north"].max()) == (6, 4)
