from data_quality_project.config import progress


def test_long_work_says_what_it_is_doing_and_short_work_does_not(shop, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 1000)
    quiet = shop.dq("check", "--json")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    talking = shop.dq("check", "--json")
    assert "looking for copies" not in quiet.err
    assert "choosing the test rows: looking for copies" in talking.err
    assert "checking outliers" in talking.err
    assert talking.json == quiet.json
