import re
import warnings
from datetime import UTC, datetime
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest

from data_quality_project import audit
from data_quality_project.evaluation.metrics import METRICS
from data_quality_project.reporting import charts, glossary
from data_quality_project.reporting.columns import Columns
from data_quality_project.reporting.image import image
from data_quality_project.reporting.leakage_sheet import leakage_sheet
from data_quality_project.reporting.news import with_news
from data_quality_project.reporting.page import render_report, render_summary
from data_quality_project.reporting.result import Result
from data_quality_project.reporting.text import with_rows
from data_quality_project.storage import history
from tests.reporting.results import (
    HTML,
    MARKDOWN,
    Page,
    clean_result,
    faulty,
    faulty_result,
    marked_up,
    scored,
)
from tests.tables import customers, split_of


def section(html, name):
    return Page(re.search(f'<(section|article) id="{name}".*?</\\1>', html, re.DOTALL)[0])


@pytest.mark.parametrize(
    ("task", "expected"),
    [("binary", "Calibration"), ("multiclass", "Confusion"), ("regression", "Residuals")],
)
def test_a_scored_run_leads_with_its_score_interval_and_baseline(task, expected):
    result = clean_result(task)
    html, found = render_report(result), result.evaluation
    for figure in (found["score"], *found["interval"]):
        assert f"{figure:.3f}" in section(html, "verdict").text
    assert "baseline" in section(html, "verdict").text
    assert expected in section(html, "model").text
    assert "Importance" in section(html, "model").text


def test_a_stopped_run_shows_each_finding_with_picture_rows_and_lines_to_paste():
    html = render_report(faulty_result())
    assert "Stopped by target_leakage" in section(html, "verdict").text
    leak = section(html, "target_leakage")
    assert "svg" in leak.tags
    assert "unavailable=['refund']" in leak.text
    assert {"svg", "table"} <= section(html, "outliers").tags
    assert "Copies side by side" in section(html, "duplicates_across_split").text
    assert html.index('id="target_leakage"') < html.index('id="outliers"')


@pytest.mark.slow
@pytest.mark.parametrize("render", [render_report, render_summary])
def test_markup_in_names_and_cells_stays_text(render):
    page = Page(render(scored(audit(marked_up(300), "y", model="linear"))))
    assert HTML in page.text
    assert MARKDOWN in page.text
    assert not page.tags & {"img", "script"}
    assert not {"\x1b", "\u202e"} & set(page.text)
    assert all(value.startswith(("#", "data:")) for name, value in page.attributes if name in ("href", "src"))


@pytest.mark.slow
def test_an_image_for_the_ui_is_well_formed_whatever_the_names():
    columns = Columns(split_of(marked_up()))
    drawn = fromstring(image([columns.compared(name) for name in columns.split.schema.columns]))
    assert {element.tag.split("}")[1] for element in drawn.iter()} <= {
        *("svg", "style", "rect", "g", "path", "text", "title")
    }


@pytest.mark.slow
@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_without_values_no_cell_reaches_the_page(task):
    def marked(frame):
        """Every word holds `secret`, every number begins 7770 or 7771, and every date is in 2031 or 2032."""
        words = {name: "secret " + frame[name] for name in frame.select_dtypes("str")}
        numbers = {name: 777_000 + frame[name] % 190 for name in frame.select_dtypes("number")}
        return frame.assign(**words, **numbers)

    train, test = map(marked, faulty(task))
    test.loc[:40, "region"] = "secret place"
    rule = {"type": "expect_column_values_to_be_in_set", "column": "region", "value_set": ["secret east"]}
    result = scored(audit(train, "y", test=test, model="linear", expectations=[rule]))
    cell = re.compile(r"secret|777[,.]?[01]|777k|203[12]", re.IGNORECASE)

    def body(values):
        return render_report(result, values=values).replace(f"{datetime.now(UTC):%Y-%m-%d}", "")

    assert len(cell.findall(body(True))) > 50
    assert not cell.findall(body(False))
    assert "unavailable=['refund']" in Page(body(False)).text


def test_the_leakage_sheet_answers_from_the_checks_that_ran():
    sheet = {answer.kind: answer.label for answer in leakage_sheet(faulty_result())}
    assert len(sheet) == 8
    assert sheet["Illegitimate features"] == "found"
    assert sheet["Duplicates"] == "signs"
    assert sheet["Preprocessing on training and test rows"] == "not checked"
    clean = {answer.kind: answer.label for answer in leakage_sheet(clean_result("binary"))}
    assert clean["Duplicates"] == clean["Illegitimate features"] == "no sign"


def test_history_is_drawn_and_listed(shop):
    for n in range(3):
        point = history.Point(rows=50, missing={"a": n}, outlier_rate=None, reading="")
        history.record(shop.store, "batch", f"{HTML}{n}", point)
    shown = section(with_news(render_report(clean_result("binary")), shop.store), "history")
    assert "svg" in shown.tags and f"{HTML}2" in shown.text


def test_a_table_that_is_too_wide_says_how_many_columns_are_not_drawn(monkeypatch):
    monkeypatch.setattr("data_quality_project.reporting.page.MOST_PICTURES", 20)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 30))).add_prefix("x")
    shown = section(render_report(Result(split_of(frame, target="x29"), [])), "columns").text
    assert "Not drawn: 10 further columns" in shown
    assert "x29" in shown


def test_every_metric_is_explained():
    assert glossary.METRICS.keys() == METRICS.keys()


def test_an_image_cannot_wrap_so_it_keeps_the_ends_of_long_names():
    names = [f"customer_satisfaction_score_of_{year}" for year in (2023, 2024)]
    drawn = fromstring(image([charts.bars(names, {"train": [1, 2]}).chart("Importance")]))
    assert [label.text[-4:] for label in drawn.iterfind(".//*[@class='end']")] == ["2023", "2024"]
    counted = image([charts.bars([with_rows("東京都" * 9, 12_345)], {"train": [1]}).chart("Office")])
    assert "(12,345" in counted


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_awkward_columns_are_drawn_without_a_broken_number(task):
    frame = customers(120, task=task)
    count = np.arange(120)
    frame = frame.assign(
        empty=np.nan,
        constant=1e18,
        lone=np.where(count == 5, 1.0, np.nan),
        huge=np.where(count % 2, 1.7e308, -1.7e308),
        tiny=count * 1e-320,
        close=1e15 + count / 8,
        day=pd.Timestamp("2020-01-01"),
        ages=pd.Series(np.datetime64("0001-01-01", "us") + count * np.timedelta64(30000, "D")),
        note=[f"a remark of {'many ' * (n % 7)}words, number {n}" for n in count],
    )
    with np.errstate(all="ignore"):
        split = split_of(frame, frame[:30].assign(age=np.nan, region=None))
    with warnings.catch_warnings(action="error"):
        html = render_report(Result(split, []))
    assert not re.search(r"\b(nan|inf)\b", html)
    assert "length of text" in html
