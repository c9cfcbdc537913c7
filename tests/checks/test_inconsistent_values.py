import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.inconsistent_values import inconsistent_values
from tests.tables import customers, finding_of

CITIES = np.array(["Bergen", "Tromsø", "Stavanger", "Narvik", "Halden"])


def addresses():
    postcode = np.random.default_rng(1).integers(40, size=2000)
    return customers(2000).assign(postcode=[f"N-{5000 + 7 * n}" for n in postcode], city=CITIES[postcode % 5])


def test_a_city_that_breaks_its_postcode_is_given_its_value():
    frame, rows = addresses(), [3, 500, 900, 1500]
    assert finding_of(inconsistent_values, frame).status == "pass"
    wrong = frame.assign(
        city=frame.city.mask(
            frame.index.isin(rows), frame.city.map(dict(zip(CITIES, np.roll(CITIES, 1), strict=True)))
        )
    )
    finding = finding_of(inconsistent_values, wrong)
    assert sorted(finding.offending["train"] + finding.offending["test"]) == rows
    assert finding.fix["clean"]["lookup"]["city"]["values"] == dict(
        frame.loc[rows, ["postcode", "city"]].to_numpy()
    )
    assert finding_of(inconsistent_values, wrong, **finding.fix).status == "pass"


def test_a_village_that_shares_a_postcode_is_real():
    frame = addresses()
    frame.loc[frame.index[frame.postcode == "N-5007"][:3], "city"] = "Flåm"
    assert finding_of(inconsistent_values, frame).status == "pass"


def test_a_wrong_letter():
    frame = addresses().drop(columns="postcode")
    frame.loc[[1, 2], "city"] = ["Bergem", "Stabanger"]
    spellings = finding_of(inconsistent_values, frame).fix["clean"]["spellings"]
    assert spellings == {"city": {"Bergem": "Bergen", "Stabanger": "Stavanger"}}


@pytest.mark.parametrize(
    "levels",
    [
        ["Type A", "Type B"],
        ["room 101", "room 102"],
        ["GasA", "GasW"],
        ["Ireland", "Iceland", "Peru", "Chad", "Fiji", "Nepal", "Togo"],
    ],
)
def test_rare_levels_that_are_meant_to_be_alike(levels):
    column = pd.Series([*levels[1:], *[levels[0]] * 1000][:1000])
    assert (
        finding_of(inconsistent_values, customers().assign(kind=column), kinds={"kind": "category"}).status
        == "pass"
    )
