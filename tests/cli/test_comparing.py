import pytest


@pytest.mark.slow
def test_each_setting_gets_a_paired_verdict_and_no_test_row_is_spent(shop):
    found = shop.dq("compare", "shop", "ignore=[age]", "ignore=height", "impute.method=mean", "--json").json
    assert [one["verdict"] for one in found["alternatives"]] == ["worse", "no clear difference", "the same"]
    worse = found["alternatives"][0]
    assert worse["interval"][0] < worse["difference"] < worse["interval"][1] < 0
    assert worse["score"] - found["score"] == pytest.approx(worse["difference"])
    assert found["rows"] == 320 and not shop.store.exists
    shop.set_study(ignore=["age"], metric="log_loss")
    assert "ignore=[]: better." in shop.dq("compare", "shop", "ignore=[]").out


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("model", "KEY=VALUE"),
        ("target=age", "KEY=VALUE"),
        ("model=tree", "choose from"),
        ("model.a=1", "not a setting"),
        ("ignore=[", "not YAML"),
    ],
)
def test_a_mistake_is_named(shop, setting, said):
    answer = shop.dq("compare", "shop", setting)
    assert answer.status == 2 and said in answer.err
