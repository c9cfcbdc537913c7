"""Users' own checks, from Python and from a workspace's files."""

import re
from pathlib import Path

import dagster as dg
import numpy as np
import pytest

from data_quality_project import Fault, InputError, NotApplicable, Outcome, Study, audit, check, run
from data_quality_project.orchestration.instance import open_instance
from data_quality_project.orchestration.studies import workspace_definitions
from data_quality_project.storage import releases
from tests.tables import customers

MANUAL = Path(__file__).parents[2] / "docs" / "extending.md"
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
FITS = {"cross_validation", "imputer", "scaler", "selector", "model", "evaluation"}


def priced(rows=400, negative=20, seed=0):
    prices = np.random.default_rng(seed + 7).uniform(5, 50, rows).round(2)
    prices[:negative] *= -1
    return customers(rows, seed).assign(price=prices)


@check("table", remedy="Ask for a guardian.")
def minors(profile, *, youngest=18):
    """Guards against customers who are too young."""
    young = profile.split.train.frame["age"] < youngest
    faults = [Fault("Some customers are minors.", ["age"], train_rows=young)] if young.any() else []
    return Outcome(faults, details={"count": young.sum()})


def test_an_audit_runs_a_given_check_with_thresholds_and_waivers():
    frame = customers(400)
    result = audit(frame, "y", checks=[minors], thresholds={"minors": {"youngest": 30}})
    assert (result["minors"].status, result["minors"].remedy) == ("warn", "Ask for a guardian.")
    assert 0 < len(result.rows("minors")) == result["minors"].details["count"]
    assert (result.rows("minors").age < 30).all()
    assert (
        audit(frame, "y", checks=[minors], thresholds={"minors": {"youngest": -99}})["minors"].status
        == "pass"
    )
    waiver = {"check": "minors", "column": "age", "reason": "Pocket money"}
    assert audit(frame, "y", checks=[minors], waivers=[waiver])["minors"].status == "waived"


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (lambda: 1 / 0, "error", "ZeroDivisionError"),
        (lambda: True, "error", "must return an Outcome"),
        (lambda: Outcome([Fault("Wrong.", "age")]), "error", "columns"),
        (lambda: (_ for _ in ()).throw(NotApplicable("No prices.")), "skipped", "No prices."),
    ],
)
def test_a_check_that_gives_no_outcome_says_why(body, status, said):
    @check()
    def mine(profile):
        return body()

    found = audit(customers(100), "y", checks=[mine])["mine"]
    assert found.status == status and said in found.message


def test_what_cannot_be_a_check_is_refused():
    def outliers(profile):
        return Outcome([])

    with pytest.raises(InputError, match="is not a check"):
        audit(customers(100), "y", checks=[outliers])
    with pytest.raises(InputError, match="'outliers' is taken"):
        audit(customers(100), "y", checks=[check()(outliers)])
    with pytest.raises(InputError, match="another stage"):
        check(outliers)
    with pytest.raises(InputError, match="cannot name a check"):
        check()(lambda profile: Outcome([]))


@pytest.mark.slow
def test_the_manuals_example_reaches_every_interface(shop):
    shop.set_table(priced())
    (shop.root / "dq_checks.py").write_text(EXAMPLE)
    assert shop.dq("check", "--json").check("negative_prices")["status"] == "warn"
    assert "negative_prices" in shop.dq("run").out
    assert "New: negative_prices warns on price" in shop.dq("alerts").out
    assert shop.dq("report", "shop", "--out", "r.html").status == 0
    assert "Guards against refunds" in (shop.root / "r.html").read_text()
    key = dg.AssetCheckKey(dg.AssetKey(["shop", "split"]), "negative_prices")
    assert key in workspace_definitions(shop.workspace).resolve_asset_graph().asset_check_keys
    with open_instance(shop.workspace) as instance:
        assert not instance.get_latest_asset_check_evaluation_record(key).evaluation.passed
    shop.set_table(priced(100, 30, seed=1), "batches/1.csv")
    assert "warn negative_prices" in shop.dq("batch", "shop", "1.csv").out

    (shop.root / "dq_checks.py").unlink()
    shop.set_table(priced(negative=0).assign(empty=None))
    shop.dq("run")
    assert "negative_prices" not in shop.dq("alerts").out.rpartition("  shop: ")[2]


def test_a_new_check_or_waiver_refits_nothing(shop):
    shop.set_table(priced())
    first = shop.make()
    (shop.folder / "dq_checks.py").write_text(EXAMPLE)
    for settings, status in [
        ({}, "warn"),
        ({"waivers": [{"check": "negative_prices", "reason": "Refunds"}]}, "waived"),
        ({"thresholds": {"negative_prices": {"max_share": 0.5}}}, "pass"),
    ]:
        shop.set_study(**settings)
        again = shop.make()
        assert again.reused >= FITS and again.artifact("model").key == first.artifact("model").key
        assert again.findings("split")[-1].status == status
    assert len(releases.releases(shop.store)) == 1


def test_an_edited_check_is_run_again(shop):
    shop.set_table(priced())
    for code, status in [(EXAMPLE, "warn"), (EXAMPLE.replace("< 0", "< -99"), "pass")]:
        (shop.root / "dq_checks.py").write_text(code)
        assert shop.make("raw", "split").findings("split")[-1].status == status


@pytest.mark.slow
def test_a_failing_score_check_stops_the_release(shop):
    @check("score")
    def good_enough(scored):
        return Outcome([Fault("The score is too low.", status="fail")])

    result = run(Study.load(shop.folder / "study.yaml", checks=[good_enough]), shop.root)
    assert result.stopped and releases.current(shop.store) is None


@pytest.mark.parametrize("code", ["\n\nimport nothing_of_that_name", "\n\ndef (", "\n\nraise SystemExit"])
def test_a_broken_file_names_its_line_and_stops_only_its_study(shop, code):
    (other := shop.root / "data" / "other").mkdir()
    (other / "study.yaml").write_text("source: ../shop/table.csv\ntarget: y\n")
    (other / "dq_checks.py").write_text(code)
    answer = shop.dq("check", "other")
    assert answer.status == 2 and "dq_checks.py, line 3" in answer.err
    keys = {s.key.to_user_string() for s in workspace_definitions(shop.workspace).resolve_all_asset_specs()}
    assert {"other/study_file", "shop/model"} <= keys
