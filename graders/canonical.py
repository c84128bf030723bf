"""One spelling of a script: qualified names, canonical table aliases and a fixed layout. It still runs."""

from collections.abc import Mapping

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify


def canonical_sql(sql: str, schema: Mapping[str, Mapping[str, str]]) -> str:
    """`schema` gives the columns and types of each table that the script starts with."""
    known, statements = dict(schema), []
    for statement in filter(None, sqlglot.parse(sql, read="duckdb")):
        # Outside a query, a statement names only the table that it writes.
        if isinstance(statement, exp.Query):
            statement = _qualified(statement, known)
        elif isinstance(statement.expression, exp.Query) and not statement.args.get("with_"):
            statement.set("expression", _qualified(statement.expression, known))
            if isinstance(statement, exp.Create):
                known[statement.this.name] = dict.fromkeys(statement.expression.named_selects, "UNKNOWN")
        statements.append(statement.sql("duckdb", pretty=True, comments=False))
    return ";\n\n".join(statements)


def _qualified(query: exp.Query, schema: Mapping[str, Mapping[str, str]]) -> exp.Query:
    return qualify(
        query.copy(),
        dialect="duckdb",
        schema={table: dict(columns) for table, columns in schema.items()},
        validate_qualify_columns=False,
        canonicalize_table_aliases=True,
        identify=False,
    )
