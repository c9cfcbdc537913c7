"""The real UI, as `dq ui` starts it, on a study whose names and cells are markup."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.receivers import free_port
from tests.reporting.results import HTML, MARKDOWN
from tests.tables import customers
from tests.workspaces import dq, with_leak

expect = pytest.importorskip("playwright.sync_api").expect

PATIENCE_MS = 120_000
NAME = f"{MARKDOWN} www.example.invalid _e_"
STUDY = "source: table.csv\ntarget: y\nmodel: linear\nrun_by_default: false\n"

PASSED_BEHIND = """() => {
    const assets = [...document.querySelectorAll('foreignObject')];
    const edges = [...assets[0].closest('svg').querySelectorAll(':scope > path, :scope > g > path')];
    const along = edge => [...Array(999).keys()].map(n => edge.getTotalLength() * n / 999);
    const points = edges.flatMap(edge => along(edge).map(at => edge.getPointAtLength(at)));
    const hides = box => points.some(({x, y}) =>
        x > box.x + 9 && x < box.x + box.width - 9 && Math.abs(y - box.y - box.height / 2) < box.height / 4);
    return [points.length, assets.filter(asset => hides(asset.getBBox())).map(asset => asset.textContent)];
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workspace")


@pytest.fixture(scope="module")
def url(browser, folder):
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
            assert " - DEBUG - " not in ui.communicate()[0]


@pytest.mark.slow
def test_from_the_lineage_through_a_run_to_the_offending_rows(page, url, folder):
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    page.route(lambda address: not address.startswith(url), lambda route: route.abort())

    def open_launched_run(ends):
        run = page.get_by_text("Launched run").first.inner_text().split()[-1]
        page.get_by_role("link", name="Runs").first.click()
        page.locator(f"a[href*='/runs/{run}']").first.click()
        expect(page.get_by_text(re.compile("^(Success|Failure)$")).first).to_have_text(ends)

    page.goto(f"{url}/asset-groups")
    page.get_by_role("button", name="Materialize all").click()
    expect(page.get_by_role("button", name="Launch backfill")).to_be_enabled()

    page.set_viewport_size({"width": 2600, "height": 900})  # The graph draws only the assets in view.
    page.goto(f"{url}/locations/data_quality_project/asset-groups/shop")
    for asset in ("raw", "train", "test", "evaluation"):
        expect(page.locator("foreignObject").get_by_text(asset, exact=True)).to_be_visible()
    points, passed_behind = page.evaluate(PASSED_BEHIND)
    assert points and not passed_behind
    page.get_by_role("button", name="Materialize all").click()
    open_launched_run("Success")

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
    expect(page.get_by_text(f"From {MARKDOWN[:4]}").first).to_be_visible()
    expect(page.get_by_role("row", name=re.compile(r"training rows seen.*\b3\d\d\b"))).to_be_visible()
    assert_no_markup(page)

    (batches := folder / "data" / "shop" / "batches").mkdir()
    rows = pd.read_csv(batches.parent / "table.csv").drop(columns="y")
    rows[:200].assign(age=rows.age * 365).to_csv(batches / "März Süd.csv", index=False)
    rows[200:].to_csv(batches / "clean.csv", index=False)
    assert dq(folder, "batch", "shop", "März Süd.csv", "clean.csv").status == 1
    page.goto(f"{url}/assets/shop/predictions?view=partitions")
    expect(page.get_by_text("Failed (1)")).to_be_visible()
    expect(page.get_by_text("März Süd.csv").first).to_be_visible()
    page.goto(f"{url}/assets/shop/batch?view=checks&checkDetail=harmful_inputs")
    expect(page.get_by_text("Passed").first).to_be_visible()
    assert not page.get_by_text("Failed", exact=True).count()

    with_leak(pd.read_csv(batches.parent / "table.csv")).to_csv(batches.parent / "table.csv", index=False)
    (batches.parent / "study.yaml").write_text(f"{STUDY}ignore: [height]\n")
    page.goto(f"{url}/assets/shop/split?view=checks&checkDetail=target_leakage")
    page.get_by_role("button", name="Materialize").first.click()
    open_launched_run("Failure")
    expect(
        page.get_by_text(re.compile("Stopped by target_leakage.*refund.*What to do")).first
    ).to_be_visible()

    assert [address for address in page.asked if not address.startswith((url, "data:", "blob:"))] == []
    assert page.errors == []


def assert_no_markup(page):
    made = "img[src=x], img[alt=a], a[href*='example.invalid'], a[href*='a.png']"
    assert page.locator(made).count() == 0
