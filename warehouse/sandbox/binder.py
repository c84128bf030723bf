"""Binds a script against the schema, with no warehouse. Its queries are planned, and never run."""

import json
import re
import threading
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import duckdb
import pyarrow as pa

from fiveboro.warehouse.sandbox.catalog import identifier, quoted
from fiveboro.warehouse.sandbox.child import SETUP_SECONDS, Child
from fiveboro.warehouse.sandbox.guard import admitted
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.messages import SqlError
from fiveboro.warehouse.sandbox.settings import FIXED, OPEN_TO_SCRIPTS
from fiveboro.warehouse.sandbox.tokens import words_of
from fiveboro.warehouse.schema import declarations

# Planning folds constants, so a script can still make it slow or large.
_LIMITS = Limits(timeout=20, memory=2**30)
_PLANNED = ("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE_INTO")
_TABLE_FROM_QUERY = re.compile(r"create [^(]*?\btable [^(]*?(\([^(]*\) )?\bas\b", re.IGNORECASE)
_LASTING = re.compile(
    r"create (or replace )?(table|view|macro|function) (?!(if not exists )?(desk|temp) )", re.IGNORECASE
)


@dataclass(frozen=True)
class Bound:
    """The last statement's columns, if it is a query. It `is_void` if a statement can find no rows on any data."""

    columns: pa.Schema
    is_void: bool


class Binder:
    """Threads may share one. Its worker starts with the first script."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: Child | None = None

    def bind(self, sql: str, desk: str | None) -> Bound | str:
        """Or why DuckDB would not take it. Raises SqlError for a failure on our side."""
        with self._lock:
            try:
                if not (self._child and self._child.is_fit):
                    self.close()
                    self._child = Child("script", None, _LIMITS, 1, bool)
                self._child.ask(partial(bound, sql, desk), SETUP_SECONDS)
                found: Bound | str = self._child.hear(_LIMITS.timeout, _LIMITS.memory)
            except BaseException as error:
                has_started = self._child is not None
                self.close()
                if not (has_started and isinstance(error, SqlError) and error.outcome != "unscored"):
                    raise
                return error.reason
            return found

    def close(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None


@cache
def _tables() -> dict[str, str]:
    return {
        table.name: ", ".join(f"{identifier(column.name)} {column.type}" for column in table.columns)
        for table in declarations.tables().values()
    }


def bound(sql: str, desk: str | None, _: None = None) -> Bound | str:
    """In this process, so only for a script that is trusted."""
    with duckdb.connect() as database:
        # With statistics, the planner would see that every table is empty.
        for name, value in (FIXED | {"threads": 1, "disabled_optimizers": "statistics_propagation"}).items():
            database.execute(f"SET GLOBAL {name} = {quoted(value)}")
        for name in _tables().keys() & re.findall(r"\w+", f"{sql} {desk}".lower()):
            database.execute(f"CREATE TABLE {name} ({_tables()[name]})")
        database.execute(f"ATTACH ':memory:' AS desk; {desk or ''}")
        database.execute("SET allowed_configs = ?", [OPEN_TO_SCRIPTS])
        database.execute("SET enable_external_access = false; SET lock_configuration = true")
        try:
            return _planned(database, admitted(database, sql)[0])
        except (duckdb.Error, pa.ArrowException, SqlError, UnicodeError) as error:
            return str(error)[:300]


def _planned(database: duckdb.DuckDBPyConnection, script: str) -> Bound:
    columns, is_void = pa.schema([]), False
    for statement in database.extract_statements(script):
        text, columns = statement.query.strip().rstrip(";"), pa.schema([])
        if _LASTING.match(" ".join(words_of(text)[:9])):
            raise SqlError("refused", "The warehouse is read-only.")
        if statement.type.name not in _PLANNED:
            database.execute(f"{text}\nWITH NO DATA" if _TABLE_FROM_QUERY.match(" ".join(words_of(text))) else text)
            continue
        plan = json.loads(database.execute(f"EXPLAIN (FORMAT JSON) {text}").fetchall()[0][1])
        is_void |= any(map(_is_void, plan))
        if statement.type.name == "SELECT":
            columns = database.sql(text).limit(0).to_arrow_table().schema
    return Bound(columns, is_void)


def _is_void(node: dict[str, Any]) -> bool:
    """The planner lifts an empty input through joins itself. A common table expression's last child is what uses it."""
    name, children = node["name"].strip(), node["children"]
    return name == "EMPTY_RESULT" or ((len(children) == 1 or name == "CTE") and _is_void(children[-1]))
