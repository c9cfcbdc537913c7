"""The real UI, as `dq ui` starts it, on a study whose names and cells are markup."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.receivers import free_port
from tests.reporting.results import HTML, MARKDOWN
from tests.tables import customers

expect = pytest.importorskip("playwright.sync_api").expect

PATIENCE_MS = 240_000
NAME = f"{MARKDOWN} www.example.invalid _e_"
STUDY = "source: table.csv\ntarget: y\nmodel: linear\nrun_by_default: false\n"


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    study = folder / "data" / "shop"
    study.mkdir(parents=True)
    (study / "study.yaml").write_text(STUDY)
    frame = customers(400)
    frame[NAME] = np.random.default_rng(0).choice([HTML, HTML.upper(), "plain"], 400, p=[0.5, 0.1, 0.4])
    frame.to_csv(study / "table.csv", index=False)
    port = free_port()
    command = [sys.executable, "-m", "data_quality_project", "ui", "--port", str(port)]
    options = {"cwd": folder, "env": os.environ | {"PYTHONUNBUFFERED": "1"}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as ui:
        try:
            address = f"http://127.0.0.1:{port}"
            assert any(address in line for line in ui.stdout), "dq ui ended before it was ready"
            yield address
        finally:
            ui.terminate()
            ui.communicate()


@pytest.mark.slow
def test_from_the_lineage_through_a_run_to_the_offending_rows(page, url):
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    page.route(lambda address: not address.startswith(url), lambda route: route.abort())

    page.goto(f"{url}/locations/data_quality_project/jobs/shop_run")
    for asset in ("raw", "split", "train"):  # The graph draws only the assets in view.
        expect(page.locator("foreignObject").get_by_text(asset, exact=True)).to_be_visible()

    page.get_by_role("button", name="Materialize all").click()
    run = page.get_by_text("Launched run").first.inner_text().split()[-1]
    page.get_by_role("link", name="Runs").first.click()
    page.locator(f"a[href*='/runs/{run}']").first.click()
    ended = page.get_by_text(re.compile("^(Success|Failure)$")).first
    expect(ended).to_have_text("Success")

    page.goto(f"{url}/assets/shop/split?view=checks&checkDetail=category_variants")
    expect(page.get_by_text("Guards against one category")).to_be_visible()
    expect(page.get_by_text("rows at fault")).to_be_visible()
    expect(page.get_by_role("cell", name=HTML.upper(), exact=True).first).to_be_visible()
    message = page.get_by_text("spells 1 of its levels").inner_text().replace("\u2060", "")
    assert message.startswith(NAME)
    assert HTML in message
    assert_no_markup(page)

    page.get_by_text("Show Markdown").click()
    page.wait_for_function("document.querySelector('img[alt=plot]')?.naturalWidth > 0")

    page.goto(f"{url}/assets/shop/selector")
    expect(page.get_by_text(f"From {MARKDOWN[:5]}").first).to_be_visible()
    expect(page.get_by_role("row", name=re.compile(r"training rows seen.*\b3\d\d\b"))).to_be_visible()
    assert_no_markup(page)

    assert [address for address in page.asked if not address.startswith((url, "data:", "blob:"))] == []
    assert page.errors == []


def assert_no_markup(page):
    made = "img[src=x], img[alt=a], a[href*='example.invalid'], a[href*='a.png']"
    assert page.locator(made).count() == 0
