"""Refuses what a locked, read-only DuckDB would still let a script do.

A file that DuckDB may read it may also write, so everything that can reach COPY is stopped here.
"""

import re

import duckdb

from fiveboro.warehouse.sandbox.messages import SqlError
from fiveboro.warehouse.sandbox.settings import has_no_effect, is_allowed_setting
from fiveboro.warehouse.sandbox.tokens import pieces_of, words_of
from fiveboro.warehouse.sandbox.window_counts import with_quick_window_counts

# Writes are allowed, because only temporary objects and the desk are open to them.
_ALLOWED_TYPES = {
    *("SELECT", "MULTI", "EXPLAIN", "CALL", "PREPARE", "EXECUTE", "TRANSACTION"),
    *("CREATE", "CREATE_FUNC", "ALTER", "DROP", "INSERT", "UPDATE", "DELETE", "MERGE_INTO"),
}
_ALLOWED_OPENINGS = re.compile(
    r"(re)?set variable |pragma (table_info|show|show_tables|show_tables_expanded|version)\b", re.IGNORECASE
)
# What these change goes with the script's connection and its desk. A secret, though temporary, would stay.
_PASSING_TYPES = {"SELECT", "INSERT", "UPDATE", "DELETE", "MERGE_INTO"}
_TEMPORARY = re.compile(r"create (or replace )?temp(orary)? (table|view|macro|function)\b", re.IGNORECASE)
# The first runs a serialised statement, COPY included. The others change the grammar or call functions by name.
_FORBIDDEN_FUNCTIONS = re.compile(
    r"json_execute_serialized_sql|(add|remove)_grammar_extension|(create|destroy|register)_external_resource",
    re.IGNORECASE,
)
# The parser reads these as spaces, and the tokenizer as letters.
_UNUSUAL_SPACE = re.compile("[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")
_QUOTES = ("'", '"', "e'", "E'", "$$")
_MOST_PASSES = 4


def admitted(connection: duckdb.DuckDBPyConnection, sql: str) -> tuple[str, bool]:
    """The text to run, and whether it leaves the engine as it was, but for the desk. Raises if it may not run."""
    script = _without_idle_statements(_defused(connection, with_quick_window_counts(sql)))
    types, leaves_nothing = [], True
    for statement in connection.extract_statements(script):
        words = words_of(statement.query)
        try:
            types.append(statement.type.name)
        except ValueError:  # DuckDB has statements that its Python client has no name for.
            types.append("OTHER")
        is_harmless = _ALLOWED_OPENINGS.match(" ".join(words[:3])) or (types[-1] == "SET" and is_allowed_setting(words))
        if types[-1] not in _ALLOWED_TYPES and not is_harmless:
            raise SqlError("refused", f"The statement `{' '.join(words[:3])[:80]}` is not allowed in the sandbox.")
        is_temporary = types[-1] in ("CREATE", "CREATE_FUNC") and bool(_TEMPORARY.match(" ".join(words[:5])))
        leaves_nothing &= types[-1] in _PASSING_TYPES or is_temporary
    if not types:
        raise SqlError("no_sql", "The answer holds no SQL statement.")
    return script, leaves_nothing


def _defused(connection: duckdb.DuckDBPyConnection, sql: str) -> str:
    """The script with each word COPY in quotes, where it is still a name and can no longer be a command."""
    if "\0" in sql:
        raise SqlError("refused", "The script holds a NUL character.")
    if forbidden := _FORBIDDEN_FUNCTIONS.search(sql):
        raise SqlError("refused", f"The function {forbidden.group()} is not allowed in the sandbox.")
    pieces = pieces_of(sql := _plainly_spaced(sql))
    places = [place for place, (_, is_code) in enumerate(pieces) if is_code]
    texts, words = [text for text, _ in pieces], [pieces[place][0].strip() for place in places]
    for nth, (place, word) in enumerate(zip(places, words, strict=True)):
        if word.upper() == "COPY":
            texts[place] = texts[place].replace(word, f' "{word}" ')
        if re.match(r"[uU]&[\"']", "".join(words[nth : nth + 3])):
            raise SqlError("refused", "Unicode escapes (U&) are not allowed in the sandbox.")
        is_call = word.strip("\"'").lower() == "query" and words[nth + 1 : nth + 2] == ["("]
        if is_call and (nth == 0 or words[nth - 1].upper() not in ("WITH", "RECURSIVE", "AS", "INTO")):
            literal = _query_argument(connection, words[nth + 2 : nth + 4])
            texts[places[nth + 2]] = literal
    if "COPY" in map(str.upper, words):
        _require_no_copy(connection, "".join(texts), sql)
    return "".join(texts)


def _require_no_copy(connection: duckdb.DuckDBPyConnection, defused: str, sql: str) -> None:
    """If only the script as it was written parses, the word was a command."""
    try:
        connection.extract_statements(defused)
    except duckdb.ParserException:
        connection.extract_statements(sql)
        raise SqlError("refused", "COPY is not allowed in the sandbox.") from None


def _query_argument(connection: duckdb.DuckDBPyConnection, after: list[str]) -> str:
    """`query()` runs its argument, so the argument must be text that can be checked in turn."""
    match after:
        case [literal, ")"] if re.fullmatch(r"'(?:[^']|'')*'", literal):
            return "'" + _defused(connection, literal[1:-1].replace("''", "'")).replace("'", "''") + "'"
    raise SqlError("refused", "In the sandbox, query() takes one plain string literal.")


def _plainly_spaced(sql: str) -> str:
    """With unusual spaces left only between quotes, the tokenizer and the parser see the same words."""
    for _ in range(_MOST_PASSES):
        if not _UNUSUAL_SPACE.search(sql):
            return sql
        texts = (text if text.startswith(_QUOTES) else _UNUSUAL_SPACE.sub(" ", text) for text, _ in pieces_of(sql))
        if (plain := "".join(texts)) == sql:
            return sql
        sql = plain
    raise SqlError("refused", "Unicode spaces leave it unclear where the script's strings end. Use plain spaces.")


def _without_idle_statements(sql: str) -> str:
    statements: list[list[tuple[str, bool]]] = [[]]
    for text, is_code in pieces_of(sql):
        statements[-1].append((text, is_code))
        if is_code and text.strip() == ";":
            statements.append([])
    kept = (each for each in statements if not has_no_effect([text.strip() for text, is_code in each if is_code]))
    return "".join(text for each in kept for text, _ in each)
