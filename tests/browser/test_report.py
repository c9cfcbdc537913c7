import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from data_quality_project import audit
from data_quality_project.io.engine import IN_MEMORY
from data_quality_project.reporting.news import with_news
from data_quality_project.reporting.page import render_report, render_summary
from data_quality_project.reporting.result import Result
from data_quality_project.reporting.stored import last_result
from data_quality_project.storage import history
from tests.reporting.results import HTML, MARKDOWN, clean_result, faulty_result, marked_up, scored
from tests.tables import customers, split_of, visits
from tests.workspaces import Shop

PHONE, PAPER = {"width": 375, "height": 800}, {"width": 720, "height": 1000}
ALIKE = [f"customer_satisfaction_{topic}_in_the_last_twelve_months" for topic in ("price", "staff", "speed")]
OFFICES = ["東京都千代田区丸の内一丁目の本社営業部", "大阪府大阪市北区梅田の西日本支社", "北海道"]
OVERFLOWING = """elements => elements.filter(e => {
    const text = document.createRange(); text.selectNodeContents(e);
    const own = text.getBoundingClientRect(), frame = e.closest('figure').getBoundingClientRect();
    return own.width && (own.left < frame.left - 1 || own.right > frame.right + 1);
}).map(e => e.textContent)"""
LINES = """e => {
    const text = document.createRange(); text.selectNodeContents(e); return text.getClientRects().length;
}"""


def figure(within, title):
    return within.locator(f'figure:has(figcaption b:text-is("{title}"))')


def card(page, name):
    return page.locator(".card").filter(has=page.locator("h3").get_by_text(name, exact=True))


def cells(page, title):
    rows = page.locator(".grid", has_text=title).locator("tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """The address of a report on 150 columns, 79 of them with missing values."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100, 149))).add_prefix("x")
    frame.iloc[:, :79] = frame.iloc[:, :79].mask(rng.random((100, 79)) < 0.2)
    path = tmp_path_factory.mktemp("wide") / "report.html"
    path.write_text(render_report(Result(split_of(frame.assign(y=frame.index % 2)), [])), "utf-8")
    return path.as_uri()


@pytest.fixture(scope="module")
def loans():
    """A scored regression with long names, a group of few rows, an ordinary second value and some errors."""
    rng, rows = np.random.default_rng(0), np.arange(600)
    frame = pd.DataFrame(rng.normal(120, 9, (600, 3)).round(2), columns=ALIKE)
    frame["office"] = np.where(rows < 4, OFFICES[2], np.where(rows % 3, *OFFICES[:2]))
    frame["y"] = (
        300 * frame[ALIKE].sum(axis=1) + rng.normal(0, 3000, 600) * (1 + 3 * (rows % 3 == 0))
    ).round()
    frame["term"] = np.where(rng.random(600) < 0.2, 60, 36)
    frame[[f"amount_{n}" for n in range(6)]] = rng.normal(500_000, 50_000, (600, 6)).round(2)
    frame.loc[10:12, "amount_0"] *= 1000
    return scored(audit(frame, "y", model="linear", split={"by": "random"}))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A whole run with an inferred split and a cleaning rule."""
    frame = visits(60).rename(columns={"person": "`person`"}).assign(branch=lambda f: f.index % 5)
    shop = Shop(tmp_path_factory.mktemp("shop"), frame, clean={"missing": {"branch": ["4"]}})
    shop.make()
    return shop


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    frame = marked_up()
    frame["a_name_that_goes_on_" * 12] = frame.pop("age").mask(frame.index % 9 == 0)
    path.write_text(render_report(audit(frame, "y")), "utf-8")
    return path.as_uri()


@pytest.mark.parametrize("width", [1440, 375])
def test_it_fits_the_screen_loads_nothing_and_shows_markup_as_text(page, report, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(report)
    verdict = page.get_by_role("heading", name="Stopped by target_leakage").bounding_box()
    assert verdict["y"] + verdict["height"] < 800
    assert page.evaluate("document.documentElement.scrollWidth") == width
    finding = page.locator("#target_leakage").inner_text()
    assert HTML in finding
    assert MARKDOWN in finding
    assert page.asked == [report]
    assert page.errors == []


def test_it_prints_within_the_width_of_a_page(page, report):
    page.set_viewport_size({"width": 720, "height": 1000})
    page.emulate_media(media="print")
    page.goto(report)
    clipped = (
        "[...document.querySelectorAll('.scroll, pre')].filter(e => e.scrollWidth > e.clientWidth).length"
    )
    assert page.evaluate(clipped) == 0
    assert not page.locator("nav").is_visible()


def test_any_column_of_a_wide_table_is_two_clicks_away(page, wide):
    page.set_viewport_size(PHONE)
    page.goto(wide)
    assert page.locator(".index a").all_inner_texts() == [*(f"x{n}" for n in range(149)), "y"]
    assert page.locator(".card:visible").count() < 20
    for name in ("x148", "x1"):
        page.locator("nav").get_by_text("Columns").click()
        page.locator(".index").get_by_text(name, exact=True).click()
        opened = page.locator(".card:target")
        assert opened.locator("h3 bdi").inner_text() == name
        assert 0 < figure(opened, "Train and test").bounding_box()["y"] < 200
        assert figure(opened, "Against the target").is_visible()
    assert page.locator(".ribbons tbody tr").count() == 79


def test_long_and_japanese_labels_are_whole_and_inside_their_pictures(page, loans):
    page.set_viewport_size(PHONE)
    page.set_content(render_report(loans))
    assert set(ALIKE) <= set(figure(page, "Importance").locator("bdi").all_inner_texts())
    assert set(figure(card(page, "office"), "Train and test").locator("bdi").all_inner_texts()) == {*OFFICES}
    assert page.locator("figure :is(bdi, text)").evaluate_all(OVERFLOWING) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_no_number_is_broken_or_cut_off_in_print(page, loans):
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    page.set_content(render_report(loans))
    numbers = page.locator("#outliers td", has_text=re.compile(r"^[\d.]+$"))
    assert set(numbers.evaluate_all(f"cells => cells.map({LINES})")) == {1}
    assert page.locator("#outliers .scroll").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_small_groups_look_small_and_common_values_are_no_outliers(page, loans):
    page.set_content(render_report(loans))
    offices = figure(card(page, "office"), "Against the target")
    sizes = offices.locator(".dots").evaluate_all("dots => dots.map(e => parseFloat(e.style.strokeWidth))")
    assert sizes[0] > sizes[1] > 2 * sizes[2]
    assert re.fullmatch(rf"{OFFICES[2]} \(\d\srows\)", offices.locator("bdi").last.inner_text())
    assert figure(card(page, "term"), "Outliers").count() == 0
    assert figure(card(page, "amount_0"), "Outliers").count() == 1


def test_the_weakest_segment_comes_first_and_its_error_is_defined(page, loans):
    page.set_content(render_report(loans))
    assert cells(page.locator("#model"), "Where the model does worst")[0][0] == f"office is '{OFFICES[1]}'"
    assert "The error is how far a prediction lies" in page.locator("#model").inner_text()


def test_the_first_screen_explains_its_score_without_exponents(page, loans):
    page.set_content(render_report(replace(loans, evaluation=loans.evaluation | {"baseline": -4.06e-05})))
    verdict = page.locator("#verdict")
    assert sum(verdict.bounding_box()[key] for key in ("y", "height")) < 900
    assert "r2 is the share of the target's variation" in verdict.inner_text()
    assert "one guess for every row, scores 0.000" in verdict.inner_text()
    assert not re.search(r"\de[-+]\d", verdict.inner_text() + page.locator("#model").inner_text())
    page.get_by_role("link", name="jackknife").click()
    assert all(page.locator("#terms").get_by_text(term).is_visible() for term in ("Jackknife", "Tukey"))


def test_the_folds_are_named_for_the_chosen_model_though_another_scored_higher(page):
    result = clean_result("binary")
    tried = {"candidates": {"linear": 0.81, "blend": 0.8}, "choice": {"model": "blend"}}
    extras = {"cross_validation": result.extras["cross_validation"] | tried}
    for values in (True, False):
        page.set_content(render_report(replace(result, extras=extras), values=values))
        shown = figure(page, "Cross-validation").locator("bdi").all_inner_texts()
        assert shown[:3] == ["linear", "blend (chosen)", "blend, fold 1"]


def test_history_draws_each_metric_apart(page, tmp_path):
    shop = Shop(tmp_path)
    metrics = ["roc_auc", "roc_auc", "log_loss", "roc_auc", "log_loss", None]
    for at, metric in enumerate(metrics):
        point = history.Point(rows=9, missing={}, outlier_rate=0, reading="", metric=metric, score=at / 10)
        history.record(shop.store, "run", str(at), point)
    page.set_content(with_news(render_report(clean_result("binary")), shop.store))
    for metric in ("roc_auc", "log_loss"):
        dots = figure(page, f"Score: {metric}").locator(".dots").get_attribute("d")
        assert dots.count("M") == metrics.count(metric)


def test_many_classes_get_their_commonest_mistakes(page):
    result, confusion = clean_result("multiclass"), 50 * np.eye(28, dtype=int)
    confusion[3, 20], confusion[27, 0] = 4, 9
    classes = [result.evaluation["classes"][0] | {"label": f"c{n}"} for n in range(28)]
    many = result.evaluation | {"classes": classes, "confusion": confusion.tolist()}
    page.set_content(render_report(replace(result, evaluation=many)))
    assert cells(page, "28 classes are too many") == [["c27", "c0", "9"], ["c3", "c20", "4"]]


def test_without_values_a_number_stands_for_one_category_throughout(page):
    train = customers(200).assign(plan=["basic"] * 150 + ["gold"] * 50, y=["no"] * 150 + ["yes"] * 50)
    test = customers(100, seed=1).assign(plan=["basic"] * 10 + ["gold"] * 90, y=["no"] * 10 + ["yes"] * 90)
    page.set_content(render_report(audit(train, "y", test=test), values=False))

    def rows(name, title):
        return " ".join(figure(card(page, name), title).locator(".rows").inner_text().split())

    assert rows("plan", "Train and test") == "value 2 25% 90% value 1 75% 10%"
    assert rows("plan", "Against the target") == "value 1 (150 rows) 0% value 2 (50 rows) 100%"
    assert rows("y", "Train and test") == "class 2 25% 90% class 1 75% 10%"
    assert "share where y is class 2" in card(page, "plan").inner_text()
    assert "Found in plan" in page.locator("#target_leakage").inner_text()


@pytest.mark.slow
def test_a_run_shows_its_inferred_split_cleaning_and_release(page, shop):
    page.goto(shop.store.report.as_uri())
    assert "new values of `person`" in page.locator("header").inner_text()
    assert page.locator("header code").all_inner_texts() == ["split: {by: random}"]
    assert "a random split" in page.locator("#verdict bdi").all_inner_texts()
    assert page.locator("#release").inner_text() == "Release 1 is in use."
    assert cells(page, "Cells changed by each rule") == [["missing", "branch", "72"]]


@pytest.mark.slow
def test_a_later_report_gives_the_time_of_the_run(page, shop):
    shop.store.write("UPDATE steps SET at = '2020-02-03T04:05:06Z'")
    page.set_content(render_report(last_result(shop.store, lambda study: IN_MEMORY)))
    assert "Run on 2020-02-03 at 04:05 UTC" in page.locator("header").inner_text()


def test_a_note_is_shown_apart_and_raises_no_alarm(page):
    result = audit(customers(300).assign(country="NZ"), "y")
    page.set_content(render_report(result))
    page.locator("#verdict").get_by_role("link", name="1 note").click()
    assert result["useless_columns"].message in page.locator("#notes").inner_text()
    assert page.locator("#verdict.pass").is_visible()


def test_the_notebook_summary_leaves_the_page_around_it_alone(page):
    around = '<section><pre class="badge fail">mine</pre></section>'
    styles = "e => [...getComputedStyle(e)].map(key => getComputedStyle(e).getPropertyValue(key))"
    page.set_content(around)
    before = page.get_by_text("mine", exact=True).evaluate(styles)
    page.set_content(around + render_summary(faulty_result()))
    assert page.get_by_text("Stopped by target_leakage").is_visible()
    assert page.get_by_text("mine", exact=True).evaluate(styles) == before


@pytest.mark.slow
def test_the_report_follows_batches_and_a_later_failure(page, tmp_path):
    shop = Shop(tmp_path)
    shop.make()
    rows = customers(900, seed=5)
    shop.set_table(rows[:300], "batches/good.csv")
    shop.set_table(rows[300:600].assign(height=rows.height + 20), "batches/<b>tall.csv")
    shop.set_table(rows[600:].assign(age=rows.age * 365), "batches/days.csv")
    assert shop.dq("batch", "shop", "good.csv", "<b>tall.csv", "days.csv").status == 1
    page.goto(shop.store.report.as_uri())
    assert "2 of the last 3 need a look, and 1 of them failed" in page.locator("#batch-notice").inner_text()
    failed, drifted = page.locator("#batches article").all()
    assert "Nothing was published" in failed.inner_text() and "harmful_inputs age" in failed.inner_text()
    assert "<b>tall.csv" in drifted.inner_text() and figure(drifted, "height").is_visible()
    assert figure(page, "Score of each batch: roc_auc").locator(".dots").count() == 3
    assert not page.locator("#later-run").count()

    shop.set_study(tagret="y")
    assert shop.dq("run", "shop").status == 2
    page.reload()
    assert "The latest run ended in an error" in page.locator("#later-run").inner_text()
    assert "tagret" in shop.dq("alerts").out
