"""A read-only query on SQLite or PostgreSQL. The database's URL is never shown."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import InputError
from ...settings import digest
from ..options import ReadOptions
from .cells import Cells, column_names

CONNECT_SECONDS = 10
_READS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_SAFE_CAUSES = r"authentication failed|connection refused|timeout expired|does not exist|no password supplied"
"""The driver's own messages quote parts of the URL, so only these phrases of them are passed on."""

Result = tuple[list[str], list[Any]]


def read_sql(options: ReadOptions, folder: Path, file: Path | None = None) -> Cells:
    """Run `read.query` on a SQLite `file`, or else on the database that `read.url_env` leads to."""
    database, query = file or _database(options, folder), _query(options)
    local = isinstance(database, Path)
    names, rows = _ask_sqlite(Path(database), query) if local else _ask_postgres(str(database), query)
    frame = pd.DataFrame(rows, columns=column_names(names, options), dtype=object)
    return Cells(frame, {"format": "SQLite" if local else "PostgreSQL"})


def result_version(options: ReadOptions, folder: Path) -> str:
    """A token that changes with the query's result. PostgreSQL works it out without sending the rows."""
    database, query = _database(options, folder), _query(options)
    if isinstance(database, Path):
        names, rows = _ask_sqlite(database, query)
        return digest(names, sorted(map(repr, rows)))
    summary = f"SELECT count(*), sum(hashtextextended(to_json(dq_row)::text, 0)) FROM ({query}\n) AS dq_row"
    return digest(_ask_postgres(database, summary))


def _query(options: ReadOptions) -> str:
    if not options.query:
        raise InputError("A database needs a query: set `read: {query: SELECT ...}`.")
    return options.query.strip().rstrip(";")


def _database(options: ReadOptions, folder: Path) -> Path | str:
    """A SQLite file, or a PostgreSQL URL."""
    if not options.url_env:
        raise InputError(
            "Set `read: {url_env: ...}` to the environment variable that holds the database's URL."
        )
    url = os.environ.get(options.url_env, "").strip()
    if not url:
        raise InputError(f"read.url_env: the environment variable {options.url_env} is not set.")
    scheme, _, rest = url.partition("://")
    match scheme.partition("+")[0]:
        case "sqlite":
            return folder / rest.removeprefix("/")
        case "postgres" | "postgresql":
            return f"postgresql://{rest}"
    raise InputError(f"read.url_env: {options.url_env} must start with postgresql:// or sqlite:///.")


def _ask_sqlite(file: Path, query: str) -> Result:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            connection.set_authorizer(
                lambda act, *_: sqlite3.SQLITE_OK if act in _READS else sqlite3.SQLITE_DENY
            )
            return _fetched(connection.execute(query))
    except sqlite3.Error as error:
        raise _failed(str(error)) from None


def _ask_postgres(url: str, query: str) -> Result:
    try:
        import psycopg
    except ImportError:
        raise InputError("Reading PostgreSQL needs `pip install 'data_quality_project[postgres]'`.") from None
    try:
        connection = psycopg.connect(url, connect_timeout=CONNECT_SECONDS)
    except (psycopg.Error, ValueError) as error:
        cause = re.search(_SAFE_CAUSES, str(error).lower())
        why = f" ({cause[0].replace('does not', 'the user or database does not')})" if cause else ""
        raise InputError(f"read.url_env: could not connect to the PostgreSQL database{why}.") from None
    with closing(connection):  # and so never committed
        connection.read_only = True
        try:
            # Prepared, it must be one statement, so it cannot end the read-only transaction and go on.
            return _fetched(connection.execute(query.encode(), prepare=True))
        except psycopg.Error as error:
            raise _failed(error.diag.message_primary or type(error).__name__) from None


def _fetched(cursor: Any) -> Result:
    if cursor.description is None:
        raise _failed("it gives no table")
    return [column[0] for column in cursor.description], cursor.fetchall()


def _failed(why: str) -> InputError:
    return InputError(f"read.query failed: {why.rstrip('.')}. It must be one SELECT, and may only read.")
