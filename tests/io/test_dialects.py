"""However a table is saved, it is read as the clean file is."""

import csv
from functools import cache, partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from data_quality_project import Study, audit
from data_quality_project.io.raw import read_raw
from data_quality_project.reporting.stored import run_result
from tests.io.saving import Form, frame_of, raw_of, with_kinds
from tests.workspaces import Shop

DATA = Path(__file__).parents[2] / "data"
TITLE = (["Field report, 2024"], ["Exported", "2024-05-01"], [])
LAYOUTS = {
    "title": Form(title=TITLE),
    "empty rows": Form(empty_rows=True),
    "trailing separators": Form(trailing=True),
    "spaces": Form(padding=" "),
    "saved index": Form(index=True),
    "missing as n/a": Form(missing="n/a"),
}
SPELLINGS = {
    "thousands": Form(thousands=","),
    "currency": Form(money="${}", thousands=","),
    "percent": Form(money="{}%"),
    "day first": Form(dates="%d/%m/%Y %H:%M"),
    "month first": Form(dates="%m/%d/%y %I:%M %p"),
    "named months": Form(dates="%d %b %Y %H:%M"),
    "zones": Form(dates="%Y-%m-%dT%H:%M:%SZ"),
    "booleans": Form(truths=("n", "Y")),
}
EUROPEAN = Form(";", ",", ".", "{} €", "%d.%m.%Y %H:%M", encoding="cp1252", line_end="\r\n", title=TITLE)
FORMS = {
    "semicolons and decimal commas": Form(";", ","),
    "tabs": Form("\t"),
    "byte-order mark": Form(encoding="utf-8-sig"),
    "UTF-16": Form("\t", encoding="utf-16"),
    "Windows-1252": EUROPEAN,
    "CRLF": Form(line_end="\r\n"),
    "CR": Form(line_end="\r"),
    "all quoted": Form(quoting=csv.QUOTE_ALL),
    "gzip": Form(packed=True),
    **LAYOUTS,
    **SPELLINGS,
}


@cache
def bundled(name):
    """A bundled study's target and clean file. Of the flights, every 25th is enough."""
    study = Study.load(DATA / name / "study.yaml")
    frame, kinds = with_kinds(read_raw(study))
    return study.target, (frame[:: 25 if name == "flights" else 1].reset_index(drop=True), kinds)


def workbook(rows, folder):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell if cell != "" else None for cell in row])
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["penguins", "flights"])
def test_a_bundled_table_reads_the_same_in_every_form(name, form, tmp_path):
    target, table = bundled(name)
    clean = raw_of(Form().save(table, tmp_path), target=target)
    path = FORMS[form].save(table, tmp_path)
    raw = raw_of(path, test=path, target=target.upper())
    assert_frame_equal(raw.table.frame, clean.table.frame)
    assert_frame_equal(raw.given_test.frame, clean.table.frame)
    assert not raw.table.notes.unreadable and not raw.table.notes.extra


@pytest.mark.slow
@pytest.mark.parametrize("form", ["plain", *LAYOUTS, *SPELLINGS])
def test_a_workbook_reads_the_same_in_every_form(form, tmp_path):
    target, table = bundled("penguins")
    rows = FORMS.get(form, Form()).rows(
        table, native=() if form in SPELLINGS else ("number", "boolean", "date")
    )
    assert_frame_equal(frame_of(workbook(rows, tmp_path), target=target), table[0])


@pytest.mark.slow
def test_the_findings_do_not_depend_on_the_form(tmp_path):
    target, table = bundled("penguins")
    clean = audit(DATA / "penguins" / "penguins.csv", target).to_dict()
    assert audit(EUROPEAN.save(table, tmp_path), target).to_dict() == clean
    assert audit(workbook(Form(title=TITLE, index=True).rows(table), tmp_path), target).to_dict() == clean
    assert audit(pd.read_csv(DATA / "penguins" / "penguins.csv"), target).to_dict() == clean


@pytest.mark.slow
@pytest.mark.parametrize("name", ["penguins", "flights"])
@pytest.mark.soak
def test_the_score_does_not_depend_on_the_form(name, tmp_path):
    target, table = bundled(name)

    def outcome(save):
        shop = Shop(tmp_path / str(len(list(tmp_path.iterdir()))))
        settings = {"time": "departure", "unavailable": ["dep_delay"]} if name == "flights" else {}
        shop.set_study(source=save(shop.folder).name, target=target, **settings)
        run = shop.make()
        return run_result(run, "report").to_dict()

    clean = outcome(partial(Form().save, table))
    assert clean["evaluation"]["score"] is not None
    for other in map(
        outcome, (partial(EUROPEAN.save, table), partial(workbook, Form(title=TITLE).rows(table)))
    ):
        assert other["evaluation"]["score"] == clean["evaluation"]["score"]
        assert other["checks"] == clean["checks"]


WORDS = st.text("abcxyzéü ,;|\t\"'#\n", min_size=1, max_size=12).map(lambda text: f"w{text}w")


@st.composite
def tables(draw):
    rng, rows = np.random.default_rng(draw(st.integers(0, 999))), draw(st.integers(12, 40))
    makers = {
        "number": lambda: np.append(
            (rng.normal(size=rows - 1) * 10 ** rng.integers(7)).round(rng.integers(5)), 0.5
        ),
        "boolean": lambda: np.resize([0.0, 1.0], rows),
        "date": lambda: (
            pd.Timestamp("1999-12-25") + pd.to_timedelta([0, *rng.integers(10**7, size=rows - 1)], "min")
        ),
        "category": lambda: rng.choice(draw(st.lists(WORDS, min_size=1, max_size=4)), rows),
        "identifier": lambda: [f"{n:020}" for n in rng.integers(2**62, size=rows)],
    }
    kinds = dict(enumerate(draw(st.lists(st.sampled_from(list(makers)), min_size=2, max_size=6))))
    kinds = {f"c{n} {draw(WORDS)}": kind for n, kind in kinds.items()}
    frame = pd.DataFrame({name: makers[kind]() for name, kind in kinds.items()})
    for name in kinds:
        frame.loc[rng.integers(1, rows - 1), name] = None
    return frame.assign(y=np.resize(["left", "stayed"], rows)), kinds | {"y": "category"}


@st.composite
def forms(draw):
    def one_of(*choices):
        return draw(st.sampled_from(choices))

    decimal, thousands = one_of((".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "))
    return Form(
        delimiter=one_of(",", ";", "\t", "|"),
        decimal=decimal,
        thousands=thousands,
        money=one_of("{}", "{}", "£{}", "{} EUR", "{} %"),
        dates=one_of(
            "%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M", "%d/%m/%Y %H:%M", "%m-%d-%Y %I:%M%p", "%B %d, %Y %H:%M"
        ),
        truths=one_of(("False", "True"), ("no", "yes"), ("F", "T")),
        missing=one_of("", "NA", "null", "?"),
        padding=one_of("", " "),
        quoting=csv.QUOTE_ALL
        if (line_end := one_of("\n", "\r\n", "\r")) == "\r"
        else one_of(0, csv.QUOTE_ALL),
        line_end=line_end,
        encoding=one_of("utf-8", "utf-8-sig", "utf-16", "cp1252"),
        title=one_of((), (["Sales"], [])),
        **{flag: draw(st.booleans()) for flag in ("empty_rows", "trailing", "index", "packed")},
    )


@pytest.mark.slow
@settings(max_examples=60)
@given(tables(), forms())
def test_random_tables_in_random_forms_read_back_equal(tmp_path_factory, table, form):
    frame, kinds = table
    read, read_kinds = with_kinds(raw_of(form.save(table, tmp_path_factory.mktemp("form"))))
    assert read_kinds == kinds
    assert_frame_equal(read, frame, check_dtype=False, check_categorical=False, check_exact=True)
