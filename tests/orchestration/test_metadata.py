import dagster as dg
import pandas as pd
import pytest

from data_quality_project.orchestration import metadata
from tests.reporting.results import faulty_result
from tests.workspaces import Shop


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """Each asset's metadata, after a whole run."""
    shop = Shop(tmp_path_factory.mktemp("workspace"), select={"k": 4}, extras=["leak_price"])
    run = shop.make()
    return {name: metadata.of_asset(run, name) for name in run.artifact("report").lineage | {"release": ""}}


def test_every_asset_has_a_schema_and_a_plot_or_table(shown):
    for name, entries in shown.items():
        assert entries["dagster/column_schema"].columns, name
        assert any(
            isinstance(v, dg.TableMetadataValue | dg.MarkdownMetadataValue) for v in entries.values()
        ), name


def test_fitted_assets_say_how_many_training_rows_they_saw(shown):
    for name in ("imputer", "scaler", "selector", "model", "cross_validation"):
        assert shown[name]["training rows seen"] == shown["train"]["dagster/row_count"]


def test_column_lineage_leads_from_each_selected_feature_to_its_raw_column(shown):
    features = shown["selector"]["dagster/column_schema"].columns
    assert len(features) == 4
    for feature in features:
        asset, column = "selector", feature.name
        while asset != "raw":
            [parent] = shown[asset]["dagster/column_lineage"].deps_by_column[column]
            asset, column = parent.asset_key.path[-1], parent.column_name
        assert feature.name.startswith(column)
        assert feature.description == f"From {column}"


def test_a_warning_leads_to_its_rows():
    result = faulty_result()
    entries = metadata.of_finding(result["outliers"], result.split)
    rows = [record.data for record in entries["rows at fault"].records]
    assert [row["row"] for row in rows] == [str(row) for row in range(10)]
    assert all(float(row["height"]) > 10_000 for row in rows)


def test_ordinary_text_gets_no_backslash_in_the_log():
    text = "y is 0.5. In _x (n=3) [a], 2 * 3 < 7 & #1"
    assert metadata.as_text(text).replace("\u2060", "") == text


def test_a_preview_keeps_the_names_of_columns():
    [row] = metadata.of_predictions(pd.DataFrame({"order_id": [7]}))["first rows"].records
    assert row.data == {"order_id": "7"}
