import shutil

import dagster as dg
import pandas as pd
import pytest
import yaml
from dagster.components.testing import create_defs_folder_sandbox
from sklearn.tree import DecisionTreeClassifier

from data_quality_project import FITS_NOTHING, LeakageError, Study, add_study, load_model, run
from data_quality_project.checks.catalog import CHECKS, checks_at
from data_quality_project.orchestration import assets, studies
from data_quality_project.orchestration.instance import open_instance
from data_quality_project.orchestration.studies import study_definitions, workspace_definitions
from tests.tables import customers
from tests.workspaces import with_leak


def reader(name, of, **options):
    @dg.asset(name=name, ins={"rows": dg.AssetIn(dg.AssetKey.from_user_string(of))}, **options)
    def asset(rows):
        return len(rows)

    return asset


def added(shop, *mine, **options):
    return add_study(dg.Definitions(mine), shop.folder / "study.yaml", workspace=shop.root, **options)


def test_the_graph(shop):
    definitions = workspace_definitions(shop.workspace)
    dg.Definitions.validate_loadable(definitions)
    specs = definitions.resolve_all_asset_specs()
    assert {spec.key.path[1]: {dep.asset_key.path[1] for dep in spec.deps} for spec in specs} == {
        "raw": set(),
        "split": {"raw"},
        "train": {"split"},
        "test": {"split"},
        "cross_validation": {"train"},
        "imputer": {"train"},
        "scaler": {"imputer"},
        "selector": {"scaler"},
        "model": {"selector", "cross_validation"},
        "evaluation": {"model", "test"},
        "release": {"evaluation"},
        "report": {"evaluation", "release"},
        "batch": {"release"},
        "predictions": {"batch"},
        "served_score": {"predictions"},
    }
    assert all(
        spec.description
        and spec.kinds
        and spec.group_name == ("shop_batches" if spec.partitions_def else "shop")
        for spec in specs
    )


@pytest.mark.parametrize("source", ["raw", "split", "test"])
def test_an_asset_that_fits_on_test_rows_refuses_to_load(shop, source):
    with pytest.raises(LeakageError, match=f"shop/{source} -> pca"):
        added(shop, reader("pca", f"shop/{source}"))


def test_test_rows_cannot_be_passed_on_through_another_asset(shop):
    with pytest.raises(LeakageError, match="shop/test -> copy -> pca"):
        added(shop, reader("copy", "shop/test", tags=FITS_NOTHING), reader("pca", "copy"))


def test_the_rule_binds_the_built_in_assets_too(shop, monkeypatch):
    def imputer(study, **options):
        return assets.imputer(study, first_input=dg.AssetKey([study.name, "raw"]))

    monkeypatch.setitem(assets.STEPS, "imputer", imputer)
    with pytest.raises(LeakageError, match="shop/raw -> shop/imputer"):
        workspace_definitions(shop.workspace)


def test_an_asset_merged_in_unchecked_is_refused_when_it_reads(shop):
    shop.make("raw", "split", "test")
    merged = dg.Definitions.merge(
        study_definitions(shop.study, shop.workspace), dg.Definitions([reader("pca", "shop/test")])
    )
    with pytest.raises(Exception) as raised:
        merged.resolve_implicit_global_asset_job_def().execute_in_process(
            asset_selection=[dg.AssetKey("pca")]
        )
    assert isinstance(raised.value.__cause__ or raised.value, LeakageError)


@pytest.mark.slow
def test_a_study_joins_a_project_with_an_asset_as_its_source(shop):
    @dg.asset
    def orders() -> pd.DataFrame:
        return customers(300, seed=3)

    mine = [orders, reader("pca", "shop/train"), reader("count", "shop/test", tags=FITS_NOTHING)]
    definitions = added(shop, *mine, source=orders)
    keys = [spec.key for spec in definitions.resolve_all_asset_specs() if not spec.partitions_def]
    result = definitions.resolve_implicit_global_asset_job_def().execute_in_process(asset_selection=keys)
    assert (result.output_for_node("pca"), result.output_for_node("count")) == (240, 60)
    assert {check.check_name for check in result.get_asset_check_evaluations()} == {
        check.name for check in checks_at("table", "split", "fitted", "score", "release")
    }


def test_a_study_as_a_component():
    with create_defs_folder_sandbox() as sandbox:
        settings = {
            "type": "data_quality_project.StudyComponent",
            "attributes": {"source": "warehouse/orders"},
        }
        folder = sandbox.defs_folder_path / "churn"
        folder.mkdir()
        (folder / "defs.yaml").write_text(yaml.safe_dump(settings))
        (folder / "study.yaml").write_text("target: y\n")
        with sandbox.load_component_and_build_defs(defs_path=folder) as (_, definitions):
            raw = next(
                spec
                for asset in definitions.assets
                for spec in asset.specs
                if spec.key.path == ["churn", "raw"]
            )
    assert [dep.asset_key.path for dep in raw.deps] == [["warehouse", "orders"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    "mistake",
    [
        "targte: y",
        "target: y\nschedule: often",
        "target: y\nschedule: {cron: '0 6 * * *', timezone: Mars}",
        "target: y\nschedule: '* * * * * *'",
        "target: y\nschedule: '0 0 30 2 *'",
        "target: y\ncls: 1",
        "target: !!float y",
        pytest.param("target: " + "[" * 5000, id="nested"),
    ],
)
def test_one_broken_study_leaves_the_others(shop, mistake):
    (broken := shop.root / "data" / "broken").mkdir()
    (broken / "study.yaml").write_text(f"source: t.csv\n{mistake}\n")
    definitions = workspace_definitions(shop.workspace)
    dg.Definitions.validate_loadable(definitions)
    keys = {spec.key.to_user_string() for spec in definitions.resolve_all_asset_specs()}
    assert {"broken/study_file", "shop/model"} <= keys


@pytest.mark.parametrize("name", ["class", "input", "2024", "caf\udce9"])
def test_no_folder_name_stops_the_other_studies(shop, name):
    shutil.copytree(shop.folder, shop.root / "data" / name)
    definitions = workspace_definitions(shop.workspace)
    dg.Definitions.validate_loadable(definitions)
    assert len({spec.key.path[0] for spec in definitions.resolve_all_asset_specs()}) == 2


@pytest.mark.parametrize("fault", [lambda name: 1 / 0, lambda name: "no name for a job"])
def test_any_error_in_one_studys_definitions_leaves_the_others(shop, monkeypatch, fault):
    shutil.copytree(shop.folder, shop.root / "data" / "odd")
    batch_job = studies.batch_job
    monkeypatch.setattr(studies, "batch_job", lambda name: (fault if name == "odd" else batch_job)(name))
    keys = {
        spec.key.to_user_string() for spec in workspace_definitions(shop.workspace).resolve_all_asset_specs()
    }
    assert {"odd/study_file", "shop/model"} <= keys


def test_a_schedule_is_on_and_sets_the_freshness_policy(shop):
    shop.set_study(schedule={"cron": "0 6 * * 1-5", "timezone": "Europe/Oslo"})
    definitions = workspace_definitions(shop.workspace)
    [schedule] = definitions.schedules
    assert (schedule.execution_timezone, schedule.default_status) == (
        "Europe/Oslo",
        dg.DefaultScheduleStatus.RUNNING,
    )
    [policy] = [
        spec.freshness_policy for spec in definitions.resolve_all_asset_specs() if spec.freshness_policy
    ]
    assert policy.warn_window.to_timedelta().days == 4  # A weekend is not stale.


@pytest.mark.slow
def test_a_stopped_run_reports_every_check_to_dagster_and_materializes_no_split(shop):
    shop.set_table(with_leak(customers(400)))
    assert run("shop", shop.root).stopped
    with open_instance(shop.workspace) as instance:
        [record] = instance.get_runs()
        events = instance.all_logs(record.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
        assert not instance.telemetry_enabled
        assert instance.get_latest_materialization_event(dg.AssetKey(["shop", "split"])) is None
    checks = {
        event.dagster_event.event_specific_data.check_name: event.dagster_event.event_specific_data
        for event in events
    }
    assert record.status == dg.DagsterRunStatus.FAILURE
    assert set(checks) == {check.name for check in CHECKS if check.stage in ("table", "split")}
    assert not checks["target_leakage"].passed
    assert {"observed", "limit", "columns", "remedy"} <= {
        key.lower() for key in checks["target_leakage"].metadata
    }
    assert "refund" in shop.store.report.read_text()


@pytest.mark.slow
def test_any_estimator_runs_from_python(shop):
    study = Study.load(shop.folder / "study.yaml", model=DecisionTreeClassifier(max_depth=3))
    assert run(study, shop.root).evaluation["score"] > 0.6
    assert len(set(load_model("shop", shop.root).predict_proba(customers(300))[:, 0])) <= 8


@pytest.mark.slow
def test_dagster_itself_refuses_an_old_imputer_after_a_new_split(shop):
    def materialize(*names):
        job = workspace_definitions(shop.workspace).resolve_job_def("shop_run")
        selection = [dg.AssetKey(["shop", name]) for name in names]
        return job.execute_in_process(asset_selection=selection, raise_on_error=False)

    assert materialize("raw", "split", "train", "imputer").success
    shop.set_table(customers(500, seed=1))
    assert materialize("raw", "split", "train").success
    [failure] = materialize("scaler").get_step_failure_events()
    assert "imputer was made from another" in failure.step_failure_data.error.to_string()
    assert materialize("imputer", "scaler").success
