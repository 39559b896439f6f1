"""One query that cannot write: the statement is vetted, and the database itself is told so."""

import math
import re
import sqlite3
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
from sqlalchemy.pool import NullPool

from workbench.base.errors import Refusal
from workbench.base.formatting import listing

MOST_ROWS = 1000
_READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
}
_SQLITE_READS = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
# SQLite asks for these when it opens json_each or a full-text index. The file stays read-only.
_SQLITE_VIRTUAL_TABLES = (
    (sqlite3.SQLITE_UPDATE, "sqlite_master"),
    (sqlite3.SQLITE_PRAGMA, "data_version"),
)


class QueryFailed(Exception):
    pass


def validate_query(query: str, known: Mapping[str, str]) -> None:
    """Refuse a query that is not one SELECT with known parameters."""
    # Quoting differs by database, so a semicolon or INTO is refused even inside quotes.
    statement = query.strip().removesuffix(";")
    is_select = re.match(r"[\s(]*(select|with)\b", statement, re.IGNORECASE)
    if not is_select or re.search(r";|\binto\b", statement, re.IGNORECASE):
        raise Refusal(
            "A check's query is one SELECT, with no INTO and no semicolon inside it. "
            "Pass text that holds either as a parameter."
        )
    if "{{" in statement:
        raise Refusal("A query takes parameters as :name, so that no value becomes part of it.")
    if unknown := sorted(set(sqlalchemy.text(statement).compile().params) - set(known)):
        raise Refusal(f"The query takes :{unknown[0]}, and has only {listing(sorted(known), 20)}.")


def address(database: str, folder: Path) -> sqlalchemy.URL:
    """Make the database's URL. Refuses a database that cannot be made read-only."""
    if "://" not in database:
        return sqlalchemy.URL.create("sqlite", database=str(folder / database))
    try:
        url = sqlalchemy.make_url(database)
    except (ArgumentError, ValueError) as error:
        raise Refusal("The check's database is neither a file nor a SQLAlchemy URL.") from error
    kind = url.get_backend_name()
    if kind == "sqlite":
        return sqlalchemy.URL.create("sqlite", database=str(folder / (url.database or "")))
    if kind not in _READ_ONLY:
        raise Refusal(
            f"The workbench cannot make a {kind} connection read-only. Check with a command "
            "that uses a read-only account."
        )
    if not url.host and not url.query.keys() & {"host", "unix_socket"}:
        raise Refusal("The check's database URL names no host.")
    if any("autocommit" in option.lower() for option in url.query):
        raise Refusal("With autocommit in its URL, a database cannot be held read-only.")
    return url


def select(
    url: sqlalchemy.URL, query: str, values: Mapping[str, str], password: str, timeout_s: float
) -> tuple[list[str], list[dict[str, Any]]]:
    """Run the query, and return its columns and rows. Nothing is ever committed."""
    validate_query(query, values)
    kind = url.get_backend_name()
    try:
        if kind == "sqlite":
            engine = sqlalchemy.create_engine(
                "sqlite://", creator=lambda: _sqlite(url, timeout_s), poolclass=NullPool
            )
        else:
            engine = sqlalchemy.create_engine(
                url.set(password=password or None), poolclass=NullPool
            )
        with engine.connect() as connection:
            if kind == "sqlite":
                raw = connection.connection.driver_connection
                assert raw is not None
                raw.set_authorizer(_only_reading)
            else:
                connection.exec_driver_sql(_READ_ONLY[kind])
                _limit_time(connection, timeout_s)
            statement = sqlalchemy.text(query.strip().removesuffix(";"))
            result = connection.execute(statement, dict(values))
            columns = list(result.keys())
            if twice := [name for name in columns if columns.count(name) > 1]:
                raise QueryFailed(f"it selects two columns called {twice[0]}. Rename one with AS")
            rows = [dict(row) for row in result.mappings().fetchmany(MOST_ROWS + 1)]
            if len(rows) > MOST_ROWS:
                raise QueryFailed(f"it selects more than {MOST_ROWS:,} rows")
            return columns, rows
    except ImportError as error:
        raise QueryFailed(f"the driver {error.name} is not installed") from error
    except (SQLAlchemyError, sqlite3.Error) as error:
        cause = str(getattr(error, "orig", None) or error)
        raise QueryFailed(cause.strip().partition("\n")[0]) from error


def _limit_time(connection: sqlalchemy.Connection, timeout_s: float) -> None:
    """Have the server stop the query, which it would go on with after the workbench gave up."""
    milliseconds, dialect = math.ceil(timeout_s * 1000), connection.dialect
    if dialect.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {milliseconds}")
    elif dialect.name == "oracle":
        raw: Any = connection.connection.driver_connection
        raw.call_timeout = milliseconds
    elif getattr(dialect, "is_mariadb", False):
        connection.exec_driver_sql(f"SET SESSION max_statement_time = {milliseconds / 1000}")
    else:
        connection.exec_driver_sql(f"SET SESSION max_execution_time = {milliseconds}")


def _sqlite(url: sqlalchemy.URL, timeout_s: float) -> sqlite3.Connection:
    # Opened this way, a missing file is an error and not a new, empty database.
    file = Path(url.database or "").absolute().as_uri()
    # SQLite takes a Windows share only as a path, and not as a host.
    file = re.sub(r"\Afile://(?!/)", "file:////", file)
    connection = sqlite3.connect(f"{file}?mode=ro", uri=True, timeout=timeout_s)
    end = time.monotonic() + timeout_s
    connection.set_progress_handler(lambda: time.monotonic() > end, 10_000)
    return connection


def _only_reading(action: int, subject: str | None, *_: str | None) -> int:
    is_allowed = action in _SQLITE_READS or (action, subject) in _SQLITE_VIRTUAL_TABLES
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY
