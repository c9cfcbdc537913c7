"""A waiver covers what it was written for."""

import numpy as np
import pytest

from tests.tables import customers
from tests.workspaces import Shop


def finding(shop, name):
    return next(each for each in shop.make("raw", "split").findings("split") if each.name == name)


def quoted(noise):
    frame = customers(task="regression")
    return frame.assign(quote=frame.y + np.random.default_rng(5).normal(0, noise, len(frame)))


def test_a_worse_leak_surfaces_until_the_waiver_is_renewed(tmp_path):
    waiver = {"check": "target_leakage", "column": "quote", "reason": "An honest estimate"}
    shop = Shop(tmp_path, quoted(3.5), waivers=[waiver])
    assert finding(shop, "target_leakage").status == "waived"
    shop.set_table(quoted(3.3))
    assert finding(shop, "target_leakage").status == "waived"
    shop.set_table(quoted(0))
    assert finding(shop, "target_leakage").status == "fail"
    shop.set_study(waivers=[waiver | {"reason": "It is now the price itself"}])
    assert finding(shop, "target_leakage").status == "waived"


@pytest.mark.slow
def test_a_waiver_of_unlabelled_rows_lets_no_unreadable_batch_through(tmp_path):
    frame, waivers = customers(), [{"check": "schema", "reason": "Some have no outcome yet"}]
    shop = Shop(tmp_path, frame.assign(y=frame.y.mask(frame.index < 30)), waivers=waivers)
    shop.make()
    shop.set_table(customers(100, seed=1).assign(age="old"), "batches/1.csv")
    assert shop.dq("batch", "shop", "1.csv").status == 1
    of_age = {"column": "age", "reason": "No longer collected"}
    shop.set_study(waivers=[*waivers, of_age | {"check": "schema"}, of_age | {"check": "harmful_inputs"}])
    shop.make()
    assert shop.dq("batch", "shop", "1.csv").status == 0


def test_a_waiver_of_a_learned_expectation_silences_no_declared_one(tmp_path):
    settings = {
        "test": "test.csv",
        "waivers": [{"check": "expectations", "column": "region", "reason": "New"}],
    }
    shop = Shop(tmp_path, **settings)
    shop.set_table(customers(200, seed=1).replace({"region": {"west": "centre"}}), "test.csv")
    assert finding(shop, "expectations").status == "waived"
    rule = {"type": "expect_column_values_to_be_in_set", "column": "region", "value_set": ["north"]}
    shop.set_study(**settings, expectations=[rule])
    assert finding(shop, "expectations").status == "fail"
