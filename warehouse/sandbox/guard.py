"""Refuses what a locked, read-only DuckDB would still let a script do.

A file that DuckDB may read it may also write, so everything that can reach COPY is stopped here.
"""

import re
from itertools import pairwise

import duckdb

from fiveboro.warehouse.sandbox.messages import SqlError

# Writes are allowed, because only temporary objects and the desk are open to them.
_ALLOWED_TYPES = {
    *("SELECT", "MULTI", "EXPLAIN", "CALL", "PREPARE", "EXECUTE", "TRANSACTION"),
    *("CREATE", "CREATE_FUNC", "ALTER", "DROP", "INSERT", "UPDATE", "DELETE", "MERGE_INTO"),
}
_ALLOWED_OPENINGS = re.compile(
    r"(re)?set variable |pragma (table_info|show|show_tables|show_tables_expanded|version)\b", re.IGNORECASE
)
# The first runs a serialised statement, COPY included. The others change the grammar or call functions by name.
_FORBIDDEN_FUNCTIONS = re.compile(
    r"json_execute_serialized_sql|(add|remove)_grammar_extension|(create|destroy|register)_external_resource",
    re.IGNORECASE,
)
_RUNS_TEXT = re.compile(r"\bcopy\b|\bquery\b['\"]?[\s\x80-\uffff]*(\(|/\*|--)", re.IGNORECASE | re.ASCII)
# The parser reads these as spaces, and the tokenizer as letters.
_UNUSUAL_SPACE = re.compile("[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")


def check_script(connection: duckdb.DuckDBPyConnection, sql: str) -> bool:
    """Raises unless the script may run. Returns whether it only reads, and so leaves the engine as it was."""
    _check_text(sql)
    types = []
    for statement in connection.extract_statements(sql):
        words = _tokens(statement.query)
        try:
            types.append(statement.type.name)
        except ValueError:  # DuckDB has statements that its Python client has no name for.
            types.append("OTHER")
        if types[-1] not in _ALLOWED_TYPES and not _ALLOWED_OPENINGS.match(" ".join(words[:3])):
            raise SqlError("refused", f"{' '.join(words[:1]).upper()} statements are not allowed in the sandbox.")
    if not types:
        raise SqlError("no_sql", "The answer holds no SQL statement.")
    return set(types) == {"SELECT"}


def _check_text(sql: str) -> None:
    if "\0" in sql:
        raise SqlError("refused", "The script holds a NUL character.")
    if forbidden := _FORBIDDEN_FUNCTIONS.search(sql):
        raise SqlError("refused", f"The function {forbidden.group()} is not allowed in the sandbox.")
    if _UNUSUAL_SPACE.search(sql) and _RUNS_TEXT.search(sql):
        raise SqlError("refused", "A script that mentions COPY or query() may not hold Unicode spaces.")
    words = _tokens(sql)
    for position, word in enumerate(words):
        if word.upper() == "COPY":
            raise SqlError("refused", 'COPY is not allowed in the sandbox. To use the word as a name, write "copy".')
        if re.match(r"[uU]&[\"']", "".join(words[position : position + 3])):
            raise SqlError("refused", "Unicode escapes (U&) are not allowed in the sandbox.")
        if word.strip("\"'").lower() == "query" and words[position + 1 : position + 2] == ["("]:
            _check_query_call(words[position - 1].upper(), words[position + 2 : position + 4])


def _check_query_call(before: str, after: list[str]) -> None:
    """`query()` runs its argument, so the argument must be text that can be checked in turn."""
    if before in ("WITH", "RECURSIVE", "AS"):
        return
    match after:
        case [literal, ")"] if re.fullmatch(r"'(?:[^']|'')*'", literal):
            _check_text(literal[1:-1].replace("''", "'"))
        case _:
            raise SqlError("refused", "In the sandbox, query() takes one plain string literal.")


def _tokens(sql: str) -> list[str]:
    """DuckDB's own tokens, less comments. Its offsets count bytes."""
    content = sql.encode()
    spans = pairwise([*duckdb.tokenize(sql), (len(content), None)])
    return [
        content[start:end].decode().strip() for (start, kind), (end, _) in spans if kind != duckdb.token_type.comment
    ]
