import os

import dagster as dg
import pytest

from data_quality_project import run
from data_quality_project.orchestration.instance import open_instance
from data_quality_project.orchestration.studies import workspace_definitions
from data_quality_project.serving.arrivals import batch_files
from tests.tables import customers


@pytest.fixture
def tick(shop):
    """Evaluates a sensor twice, as a file must hold still for one tick, and returns the runs it asks for."""
    definitions, cursors = workspace_definitions(shop.workspace), {}

    def evaluate(name):
        requests = []
        for _ in range(2):
            with open_instance(shop.workspace) as instance:
                context = dg.build_sensor_context(
                    instance_ref=instance.get_ref(), cursor=cursors.get(name), definitions=definitions
                )
                with context:
                    result = definitions.resolve_sensor_def(name).evaluate_tick(context)
            cursors[name] = result.cursor
            requests += result.run_requests
        return requests

    return evaluate


@pytest.mark.slow
def test_a_change_to_the_source_or_the_study_starts_one_run(shop, tick):
    run("shop", shop.root)
    assert not tick("shop_changes")
    shop.set_table(customers(410))
    [request] = tick("shop_changes")
    assert request.asset_selection is None
    run("shop", shop.root)
    assert not tick("shop_changes")
    shop.set_study(ignore=["age"])
    [request] = tick("shop_changes")
    selected = {key.path[-1] for key in request.asset_selection}
    assert "cross_validation" in selected and not selected & {"evaluation", "release"}


@pytest.mark.slow
def test_each_file_starts_one_run_and_a_corrected_file_another(shop, tick):
    def arrive(name, seed):
        os.utime(shop.set_table(customers(50, seed), f"batches/{name}"), (1e9 + seed,) * 2)

    arrive("a,b...c.csv", 1)
    assert not tick("shop_arrivals")  # No model is released yet.
    shop.make()
    [first] = tick("shop_arrivals")
    assert not tick("shop_arrivals")
    arrive("a,b...c.csv", 2)
    [second] = tick("shop_arrivals")
    assert first.partition_key == second.partition_key and first.run_key != second.run_key
    assert shop.dq("batch", "shop").status == 0
    assert (shop.store.root / "predictions" / "a,b...c.csv").exists()
    arrive("by hand.csv", 3)
    assert shop.dq("batch", "shop").status == 0
    assert not tick("shop_arrivals")


@pytest.mark.slow
def test_a_batch_that_is_processed_again_alerts_once(shop):
    shop.make()
    shop.set_table(customers(200, 1).assign(age=lambda rows: rows.age.mask(rows.index < 90)), "batches/1.csv")
    shop.set_table(customers(200, 2), "batches/2.csv")
    assert shop.dq("batch", "shop", "1.csv", "2.csv", "1.csv").status == 0
    assert shop.dq("batch", "shop").out == ""
    assert "2 alerts in all" in shop.dq("alerts").out


@pytest.mark.slow
def test_one_bad_batch_does_not_stop_the_next(shop):
    shop.make()
    shop.set_table(customers(50, 1).drop(columns="age"), "batches/1.csv")
    shop.set_table(customers(50, 2), "batches/2.csv")
    answer = shop.dq("batch", "shop", "1.csv", "2.csv")
    assert answer.status == 1 and "fail schema" in answer.out
    assert [path.name for path in (shop.store.root / "predictions").iterdir()] == ["2.csv"]


@pytest.mark.slow
def test_a_file_with_an_odd_name_is_one_failure(shop, tick):
    shop.make()
    for name in ("caf\udce9.csv", "x" * 251 + ".txt", "good.csv"):
        os.utime(shop.set_table(customers(50, 1), f"batches/{name}"), (1e9, 1e9))
    (shop.folder / "batches" / "loop.csv").symlink_to("loop.csv")
    assert len(tick("shop_arrivals")) == 3
    assert not tick("shop_arrivals")
    answer = shop.dq("batch", "shop")
    assert answer.status == 2 and "is not UTF-8. Rename the file" in answer.err
    assert [path.name for path in (shop.store.root / "predictions").iterdir()] == ["good.csv"]
    assert "batch caf" in shop.dq("alerts").out


def test_the_batch_folder_may_start_from_the_home_folder(shop, monkeypatch):
    monkeypatch.setenv("HOME", str(shop.folder))
    shop.set_study(batches="~/inbox")
    assert [shop.set_table(customers(50), "inbox/1.csv")] == batch_files(shop.study)
