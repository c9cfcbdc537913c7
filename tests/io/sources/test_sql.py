"""Queries on SQLite and on a real PostgreSQL server."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from data_quality_project import InputError
from data_quality_project.config.reading import ReadOptions
from data_quality_project.io.reading import read_cells, source_version
from tests.io.saving import frame_of, raw_of
from tests.postgres import PASSWORD, USER, postgres_url  # noqa: F401

CREATE = """
CREATE TABLE sales (id bigint, price numeric, sold timestamptz, postcode text, y integer);
INSERT INTO sales VALUES
    (9007199254740993, 1.234, '2024-01-01 12:00:00+02:00', '01234', 0), (NULL, NULL, NULL, '00501', 1)
"""
EXPECTED = pd.DataFrame(
    {
        "id": ["9007199254740993", None],
        "price": [1.234, None],
        "sold": [pd.Timestamp("2024-01-01 10:00"), None],
        "postcode": ["01234", "00501"],
        "y": [0, 1],
    }
)


def settings(query="SELECT * FROM sales WHERE postcode LIKE '0%';"):
    return {"url_env": "SHOP_URL", "query": query}


@pytest.fixture(params=["sqlite", "postgres"])
def execute(request, tmp_path, monkeypatch):
    """Fills a database that SHOP_URL leads to, and gives a way to change it."""
    if request.param == "sqlite":
        monkeypatch.setenv("SHOP_URL", f"sqlite:///{tmp_path / 'shop.db'}")
        connection = sqlite3.connect(tmp_path / "shop.db")
        run = connection.executescript
    else:
        monkeypatch.setenv("SHOP_URL", url := request.getfixturevalue("postgres_url"))
        connection = pytest.importorskip("psycopg").connect(url, autocommit=True)
        run = connection.execute
    with closing(connection):
        run(CREATE)
        yield run
        run("DROP TABLE sales")


def test_a_query_reads_as_its_dataframe(execute):
    raw = raw_of("sql", read=settings(), id="id")
    assert_frame_equal(raw.table.frame, frame_of(EXPECTED, id="id"))
    assert list(raw.table.notes.how) == ["format"]


def test_a_decimal_is_not_parsed_again(execute):
    assert frame_of("sql", read=settings() | {"decimal": ","}, id="id")["price"][0] == 1.234


@pytest.mark.parametrize(
    "query", ["DELETE FROM sales RETURNING *", "DROP TABLE sales", "COMMIT; DELETE FROM sales; SELECT 1"]
)
def test_a_query_cannot_write(execute, query):
    with pytest.raises(InputError, match=r"read\.query failed"):
        raw_of("sql", read=settings(query))
    assert len(frame_of("sql", read=settings())) == 2


def test_a_mistake_in_the_query_is_named(execute):
    with pytest.raises(InputError, match="prise"):
        raw_of("sql", read=settings("SELECT prise FROM sales"))


@pytest.mark.parametrize("end", [";", "; -- all; of them", " -- a;\n; /* b */\n", " AND postcode <> '; -- '"])
def test_the_version_changes_with_the_result_and_only_then(execute, end):
    def version():
        return source_version(
            "sql", ReadOptions(**settings(f"SELECT * FROM sales WHERE postcode LIKE '0%'{end}")), Path()
        )

    before = version()
    execute("INSERT INTO sales (postcode) VALUES ('90210')")
    assert version() == before
    execute("UPDATE sales SET price = 2 WHERE y = 0")
    assert version() != before


def test_a_sqlite_file_can_be_the_source(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.executescript(CREATE)
    assert len(frame_of(tmp_path / "shop.db", read={"query": "SELECT * FROM sales"})) == 2
    with pytest.raises(InputError, match="needs a query"):
        raw_of(tmp_path / "shop.db")


@pytest.mark.parametrize("wrong", [f"{PASSWORD}-not", f"{PASSWORD}%zz"])
def test_the_url_is_never_shown(postgres_url, monkeypatch, wrong):  # noqa: F811
    monkeypatch.setenv("SHOP_URL", postgres_url.replace(PASSWORD, wrong))
    with pytest.raises(InputError, match="could not connect") as refusal:
        raw_of("sql", read=settings())
    assert not any(part in str(refusal.value) for part in (PASSWORD, USER, "127.0.0.1"))


def test_the_url_must_come_from_the_environment(monkeypatch):
    monkeypatch.delenv("SHOP_URL", raising=False)
    with pytest.raises(InputError, match="SHOP_URL is not set"):
        raw_of("sql", read=settings())
    with pytest.raises(InputError, match="not the URL itself") as refusal:
        raw_of("sql", read={"url_env": "sqlite:///secret.db"})
    assert "secret" not in str(refusal.value)


def on_sqlite(file, query):
    return read_cells(file, ReadOptions(query=query)).frame.to_numpy().tolist()


@pytest.fixture
def notes(tmp_path):
    with closing(sqlite3.connect(tmp_path / "notes.db")) as connection:
        connection.executescript(
            "CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('[7]')"
        )
    return tmp_path / "notes.db"


def test_sqlites_virtual_tables_are_read(notes):
    assert on_sqlite(notes, "SELECT value FROM notes, json_each(body) WHERE notes MATCH '7'") == [[7]]
    assert on_sqlite(notes, "SELECT name FROM pragma_table_info('notes')") == [["body"]]


@pytest.mark.parametrize(
    "query",
    ["ATTACH '{}' AS other", "VACUUM INTO '{}'", "PRAGMA journal_mode = WAL", "CREATE TEMP TABLE t (a)"],
)
def test_a_query_on_sqlite_changes_no_file(notes, query):
    before = notes.read_bytes()
    with pytest.raises(InputError, match=r"read\.query failed"):
        on_sqlite(notes, query.format(notes.with_name("other.db")))
    assert list(notes.parent.iterdir()) == [notes] and notes.read_bytes() == before


def test_an_absent_database_is_not_blamed_on_the_query(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_URL", f"sqlite:///{tmp_path / 'absent.db'}")
    with pytest.raises(InputError, match="database cannot be read"):
        raw_of("sql", read=settings())


@pytest.mark.parametrize("type_", ["date", "timestamp", "timestamptz"])
@pytest.mark.parametrize("odd", ["infinity", "-infinity", "0044-03-15 BC", "12000-01-01"])
def test_a_date_that_python_cannot_hold_is_one_unreadable_cell(postgres_url, monkeypatch, type_, odd):  # noqa: F811
    monkeypatch.setenv("SHOP_URL", postgres_url)
    day = f"CASE n WHEN 3 THEN '{odd}' ELSE date '2024-01-01' + n END::{type_}"
    raw = raw_of("sql", read=settings(f"SELECT {day} AS day, n % 2 AS y FROM generate_series(0, 99) AS n"))
    assert (raw.schema.kind("day"), raw.table.frame.day.count()) == ("date", 99)
    assert list(raw.table.notes.unreadable["day"]) == [3]


def test_a_result_that_cannot_be_a_subquery_has_a_version(postgres_url, monkeypatch):  # noqa: F811
    monkeypatch.setenv("SHOP_URL", postgres_url)
    queries = [f"SELECT {n}; /* a /* nested */ comment */" for n in (1, 1, 2)]
    first, same, other = (source_version("sql", ReadOptions(**settings(query)), Path()) for query in queries)
    assert first == same != other
