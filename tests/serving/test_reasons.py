import pandas as pd
import pytest

from tests.tables import customers
from tests.workspaces import Shop


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_reasons_and_directions_follow_the_true_causes(tmp_path, task):
    shop = Shop(tmp_path, customers(2000, task=task))
    shop.make()
    directions = {each.column: each.direction for each in shop.load("evaluation").importance}
    assert directions["age"] == directions["member"] == "higher raises it"
    assert directions["region"].startswith("'north' raises it most")

    rows = customers(3).assign(
        age=[80, 46, 15], member=[False, True, False], region=["east", "north", "east"]
    )
    rows.drop(columns="y").to_csv(tmp_path / "new.csv", index=False)
    assert shop.dq("predict", "shop", "new.csv", "--out", "out.csv", "--reasons", 2).status == 0
    out = pd.read_csv(tmp_path / "out.csv")
    assert [out.reason_1[0], {out.reason_1[1], out.reason_2[1]}, out.reason_1[2]] == [
        "age",
        {"member", "region"},
        "age",
    ]
    assert out.effect_1[0] > 0 and (out.effect_1[2] > 0) == (task == "binary")
