"""Which model gets to answer, what it was fitted on, and what is kept of it."""

import numpy as np
import pandas as pd
import pytest

from data_quality_project.serving.labels import score_served
from data_quality_project.serving.pruning import prune
from data_quality_project.serving.released import Released
from data_quality_project.storage import releases
from tests.tables import customers
from tests.workspaces import Shop


def plane(rows=1000, seed=0):
    """A line fits it well, and nearest neighbours poorly."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 8)).round(3)).add_prefix("x")
    return frame.assign(y=frame.sum(axis=1) + rng.normal(size=rows))


def dated(rows=600):
    frame = customers(rows, task="regression").assign(day=pd.date_range("2020", periods=rows))
    return frame.assign(y=frame.y + 50 * (frame.index >= 0.85 * rows))


def shuffled(frame):
    return frame.assign(y=np.random.default_rng(1).permutation(frame.y))


@pytest.fixture
def good(tmp_path):
    shop = Shop(tmp_path, plane())
    assert shop.make().load("release").current
    return shop


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "settings", "reason"),
    [
        (shuffled(plane()), {}, "baseline"),
        (plane()[:40], {}, "falls short"),
        (plane(), {"model": "neighbours"}, "falls short"),
        (plane(), {"model": "neighbours", "metric": "mae"}, "neither was fitted on"),
    ],
)
def test_a_worse_model_is_held_back(good, table, settings, reason):
    good.set_table(table)
    run = good.make(**settings)
    assert not run.load("release").current and reason in releases.releases(good.store)[1].held
    assert releases.current(good.store).number == 1 and run.findings("release")[0].status == "warn"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "settings"),
    [
        (pd.concat([plane(), plane(200, seed=1)]), {}),
        (plane(), {"split": {"seed": 3}}),
        (plane(), {"unavailable": ["x0", "x1", "x2"]}),
        (plane().rename(columns={"y": "z"}).assign(y=plane().x0 > plane(seed=2).x0), {"ignore": "z"}),
    ],
    ids=["more rows", "another seed", "a leak removed", "another task"],
)
def test_an_honest_change_is_released(good, table, settings):
    good.set_table(table)
    assert good.make(**settings).load("release").current and releases.current(good.store).number == 2


@pytest.mark.slow
def test_a_held_model_raises_an_alert_and_can_be_promoted(good):
    good.set_study(model="neighbours")
    assert good.dq("run", "shop", "--json").json["release"]["current"] is False
    assert "replaces_release" in good.dq("alerts").out and "held back" in good.dq("releases", "shop").out
    assert "held back" not in good.dq("releases", "shop", "--restore", 2).out
    assert good.dq("run", "shop", "--json").json["release"]["current"] is True


@pytest.mark.slow
def test_a_strict_run_that_warns_releases_nothing(tmp_path):
    shop = Shop(tmp_path, shuffled(plane()))
    assert shop.dq("run", "shop", "--strict").status == 1 and releases.current(shop.store) is None
    assert "strict" in shop.dq("releases", "shop").out
    assert shop.dq("run", "shop").status == 0 and releases.current(shop.store).held is None


@pytest.mark.slow
@pytest.mark.parametrize(("refit", "rows"), [(None, 600), (False, 480)])
def test_a_time_split_is_refitted_after_its_score(tmp_path, refit, rows):
    shop = Shop(tmp_path, dated(), time="day", model="boosting", refit=refit)
    assert shop.make().load("evaluation").score < 0
    released = Released.of(shop.store)
    assert {part.provenance.count for part in released.chain.parts} == {rows}
    latest = shop.load("test").frame[-30:]
    assert (abs(released.chain.predict(latest) - latest.y).mean() < 20) == (refit is None)


@pytest.mark.parametrize(("refit", "rows"), [(None, 400), (True, 500)])
def test_a_test_file_is_fitted_on_only_when_asked(tmp_path, refit, rows):
    shop = Shop(tmp_path, dated(500)[:400], time="day", test="test.csv", refit=refit)
    shop.set_table(dated(500)[400:], "test.csv")
    shop.make()
    assert Released.of(shop.store).chain.parts[-1].provenance.count == rows


@pytest.mark.slow
def test_a_batch_of_refitted_rows_gets_no_score(tmp_path):
    shop = Shop(tmp_path, dated(), time="day")
    shop.make()
    shop.set_table(dated()[-100:], "batches/seen.csv")
    batch = shop.start().batch("seen.csv")
    batch.check()
    batch.predict()
    score_served(batch.run, batch.name)
    assert batch.record.result().score is None


def test_the_same_rows_in_another_order_make_no_release(good):
    good.set_table(plane()[::-1])
    assert good.make().load("release").current and len(releases.releases(good.store)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"time": "day"}])
def test_an_earlier_release_gives_up_its_table_and_still_works(tmp_path, settings):
    table = customers(3300).assign(day=pd.date_range("2010", periods=3300))
    shop = Shop(tmp_path, table[:3000], **settings)
    shop.make()
    shop.set_table(table[3000:], "batches/new.csv")
    assert shop.dq("batch", "shop", "new.csv").status == 0
    before = (published := shop.store.root / "predictions" / "new.csv").read_text()
    for rows in (3100, 3200):
        shop.set_table(table[:rows])
        shop.make()
    prune(shop.store, 0)
    assert len(list(shop.store.root.glob("artifacts/raw/*"))) == 1 and prune(shop.store, 0) == (0, 0)
    releases.restore(shop.store, 1)
    assert shop.dq("batch", "shop", "new.csv").status == 0 and published.read_text() == before
    assert shop.dq("predict", "shop", "data/shop/table.csv", "--out", "p.csv").status == 0
