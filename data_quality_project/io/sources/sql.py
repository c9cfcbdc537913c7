"""A read-only query on SQLite or PostgreSQL. The database's URL is never shown."""

import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from ...config.errors import InputError
from ...config.reading import ReadOptions
from ...config.settings import digest
from .cells import Cells, column_names

CONNECT_SECONDS = 10
_READING_PRAGMAS = ("data_version", "page_size", "table_info", "table_xinfo")
"""SQLite's own virtual tables, such as full-text indexes, ask these."""
_SQLITE_FILE_ERRORS = ("SQLITE_CANTOPEN", "SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_BUSY", "SQLITE_IOERR")
_TEMPORAL_TYPES = ("date", "timestamp", "timestamptz", "time", "timetz", "interval")
_STATEMENT_END = re.compile(r";(?:[\s;]|--[^\n]*|/\*.*?\*/)*+\Z", re.DOTALL)
_SAFE_CAUSES = r"authentication failed|connection refused|timeout expired|does not exist|no password supplied"
"""The driver's own messages quote parts of the URL, so only these phrases of them are passed on."""

Result = tuple[list[str], list[Any]]


class _QueryError(InputError):
    """The database was reached, and refused the query."""

    def __init__(self, why: str) -> None:
        super().__init__(f"read.query failed: {why.rstrip('.')}. It must be one SELECT, and may only read.")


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
    else:
        inner = _STATEMENT_END.sub("", query)
        with suppress(_QueryError):  # Not all that can be read can be a subquery.
            hashes = "sum(hashtextextended(to_json(dq_row.*)::text, 0))"
            return digest(_ask_postgres(database, f"SELECT count(*), {hashes} FROM ({inner}\n) AS dq_row"))
        names, rows = _ask_postgres(database, query)
    return digest(names, sorted(map(repr, rows)))


def sqlite_file(url_env: str, folder: Path) -> Path | None:
    """The file that the URL in the variable `url_env` leads to, if it is SQLite's."""
    scheme, _, rest = os.environ.get(url_env, "").strip().partition("://")
    return folder / rest.removeprefix("/") if scheme.partition("+")[0] == "sqlite" else None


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
    if file := sqlite_file(options.url_env, folder):
        return file
    scheme, _, rest = url.partition("://")
    if scheme.partition("+")[0] in ("postgres", "postgresql"):
        return f"postgresql://{rest}"
    raise InputError(f"read.url_env: {options.url_env} must start with postgresql:// or sqlite:///.")


def _ask_sqlite(file: Path, query: str) -> Result:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            connection.text_factory = lambda text: text.decode(errors="backslashreplace")
            connection.execute("PRAGMA query_only = ON")
            connection.set_authorizer(_authorize)
            return _fetched(connection.execute(query))
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith(_SQLITE_FILE_ERRORS):
            raise InputError(f"The SQLite database cannot be read: {error}.") from None
        raise _QueryError(str(error)) from None


def _authorize(action: int, name: str | None, *_: str | None) -> int:
    """The connection cannot write to its own file. This keeps it from other files and from settings.

    Writes are not denied here, since virtual tables such as `json_each` prepare some that they never run.
    """
    if action == sqlite3.SQLITE_ATTACH or (action == sqlite3.SQLITE_PRAGMA and name not in _READING_PRAGMAS):
        return sqlite3.SQLITE_DENY
    return sqlite3.SQLITE_OK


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
        for name in _TEMPORAL_TYPES:
            _load_or_keep_text(connection, name)
        try:
            connection.execute("SET DateStyle = ISO")  # The driver reads time zones in no other style.
            # Prepared, it must be one statement, so it cannot end the read-only transaction and go on.
            return _fetched(connection.execute(query.encode(), prepare=True))
        except psycopg.Error as error:
            raise _QueryError(error.diag.message_primary or type(error).__name__) from None


def _load_or_keep_text(connection: Any, type_name: str) -> None:
    """A value that Python cannot hold, such as `infinity` or a date BC, stays text: one unreadable cell."""
    import psycopg
    from psycopg.adapt import Loader

    oid = connection.adapters.types[type_name].oid
    usual = connection.adapters.get_loader(oid, psycopg.pq.Format.TEXT)

    class Lenient(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self.usual = usual(oid, context)

        def load(self, data: Any) -> Any:
            try:
                return self.usual.load(data)
            except psycopg.DataError, OverflowError:
                return bytes(data).decode()

    connection.adapters.register_loader(oid, Lenient)


def _fetched(cursor: Any) -> Result:
    if cursor.description is None:
        raise _QueryError("it gives no table")
    return [column[0] for column in cursor.description], cursor.fetchall()
