import pytest

from data_quality_project import audit
from data_quality_project.reporting.page import render_report, render_summary
from tests.reporting.results import HTML, MARKDOWN, faulty_result, marked_up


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


def test_the_notebook_summary_leaves_the_page_around_it_alone(page):
    around = '<section><pre class="badge fail">mine</pre></section>'
    styles = "e => [...getComputedStyle(e)].map(key => getComputedStyle(e).getPropertyValue(key))"
    page.set_content(around)
    before = page.get_by_text("mine", exact=True).evaluate(styles)
    page.set_content(around + render_summary(faulty_result()))
    assert page.get_by_text("Stopped by target_leakage").is_visible()
    assert page.get_by_text("mine", exact=True).evaluate(styles) == before
