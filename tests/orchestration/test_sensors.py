import os
import shutil

import dagster as dg
import pytest

from data_quality_project import run
from data_quality_project.orchestration.instance import open_instance
from data_quality_project.orchestration.sensors import settle_runs
from data_quality_project.orchestration.studies import workspace_definitions
from data_quality_project.serving.arrivals import batch_files
from data_quality_project.storage import alerts
from data_quality_project.storage.store import Store
from tests.tables import customers
from tests.workspaces import with_leak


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
def test_each_bad_file_alerts_once_and_only_its_correction_recovers_it(shop):
    def gappy(seed):
        return customers(200, seed).assign(height=lambda rows: rows.height.mask(rows.index < 90))

    shop.make()
    for name, rows in {"1.csv": gappy(1), "2.csv": gappy(2), "3.csv": customers(200, 3)}.items():
        shop.set_table(rows, f"batches/{name}")
    assert shop.dq("batch", "shop", "1.csv", "2.csv", "3.csv").status == 0
    (shop.folder / "batches" / "2.csv").unlink()  # A backfill does not need the file.
    shop.set_table(customers(200, 1), "batches/1.csv")
    assert [one["batch"] for one in shop.dq("batch", "shop", "2.csv", "1.csv", "--json").json] == [
        "2.csv",
        "1.csv",
    ]
    assert shop.dq("batch", "shop").out == ""
    titles = [alert.title.split() for alert, _ in alerts.log(shop.store)]
    assert [(title[1], title[-1]) for title in titles] == [
        ("new:", "1.csv"),
        ("new:", "2.csv"),
        ("recovered:", "1.csv"),
    ]


@pytest.mark.slow
def test_late_labels_start_a_run_that_only_scores(shop, tick):
    shop.set_table(customers(400).assign(order=range(400)))
    shop.set_study(id="order")
    shop.make()
    rows = customers(200, 1).assign(order=range(400, 600))
    shop.set_table(rows.drop(columns="y"), "batches/1.csv")
    assert "estimated roc_auc" in shop.dq("batch", "shop", "1.csv").out and not tick("shop_labels")
    os.utime(shop.set_table(rows[["order", "y"]], "labels/a.csv"), (1e9, 1e9))
    os.utime(shop.set_table(rows[["y"]], "labels/b.csv"), (1e9, 1e9))
    [request] = tick("shop_labels")
    assert request.partition_key == "1.csv"
    answer = shop.dq("batch", "shop")
    assert "on 200 labelled rows" in answer.out and "b.csv: The table lacks the column 'order'" in answer.err
    assert "label_files warns on b.csv" in shop.dq("alerts").out


@pytest.mark.slow
def test_a_study_that_is_stopped_raises_no_alert_for_another_in_the_same_run(shop):
    shutil.copytree(shop.folder, shop.folder.with_name("other"))
    shop.set_table(with_leak(customers(400)))
    definitions = workspace_definitions(shop.workspace)
    keys = [dg.AssetKey([study, name]) for study in ("shop", "other") for name in ("raw", "split")]
    other = Store(shop.workspace, "other")
    with open_instance(shop.workspace) as instance:
        dg.materialize(
            definitions.assets,
            instance=instance,
            resources=definitions.resources,
            selection=keys,
            raise_on_error=False,
        )
        assert settle_runs(instance, shop.store) and settle_runs(instance, other)
    assert (len(alerts.log(shop.store)), alerts.log(other)) == (1, [])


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


def test_a_mended_study_file_leaves_the_catalog(shop, tick):
    key = dg.AssetKey(["shop", "study_file"])
    with open_instance(shop.workspace) as instance:
        instance.report_runless_asset_event(dg.AssetObservation(key))
        assert instance.has_asset_key(key) and not tick("shop_arrivals") and not instance.has_asset_key(key)
