"""An inferred split is told to the user, and stays put."""

import pandas as pd
import pytest

from data_quality_project import audit
from tests.tables import visits
from tests.workspaces import Shop


@pytest.mark.slow
def test_the_choice_is_explained_everywhere_and_can_be_overruled(tmp_path):
    shop = Shop(tmp_path, visits(), model="neighbours")
    result = shop.dq("run", "shop", "--json").json
    assert (result["split"]["group"], result["split"]["inferred"]) == ("person", True)
    assert result["evaluation"]["interval"][0] < 0.55 < 0.75 < result["evaluation"]["random_split_score"]
    for text in (" ".join(shop.dq("run", "shop").out.split()), shop.store.report.read_text("utf-8")):
        assert all(part in text for part in ("new values of person", "by: random", "would have claimed"))
    at_random = shop.dq("check", "data/shop/table.csv", "--target", "y", "--split", "random", "--json")
    assert not at_random.json["split"]["inferred"]
    assert at_random.check("group_overlap")["fix"] == {"group": "person"}


@pytest.mark.slow
def test_no_subject_changes_side_when_the_evidence_fades(tmp_path):
    shop = Shop(tmp_path, visits())
    before = set(shop.make("raw", "split").load("split").test.frame.person.astype(int))
    singles = visits(20_000, each=1, seed=1)
    noise = pd.concat([visits(), singles.assign(person=singles.person + 150)])
    shop.set_table(noise.sample(frac=1, random_state=0))
    assert not audit(noise.sample(frac=1, random_state=0), "y").split.inferred
    after = shop.make("raw", "split").load("split")
    assert (
        after.study.group == "person"
        and {n for n in after.test.frame.person.astype(int) if n < 150} == before
    )
    shop.set_table(noise.drop(columns="person").sample(frac=1, random_state=0))
    assert shop.make("raw", "split").load("split").method == "random"
