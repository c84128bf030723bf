"""Finds the SQL in a model's reply."""

import re

_SQL_LANGUAGES = {"sql", "duckdb", "postgres", "postgresql", "pgsql", "psql", "sqlite", "mysql", "plsql", "tsql"}
_THINK_TAG = re.compile(r"(</?think(?:ing)?>)", re.IGNORECASE)
# Models also open a fence at the end of a sentence, and close one at the end of the last line of code.
_OPENING = re.compile(
    r"(?<!`)(?P<ticks>`{3,}+)[ \t]*+(?:(?P<language>[\w+-]*+)[ \t]*+\r?\n|(?P<inline>sql\b)?)"
    r"|^[ \t]*+(?P<tildes>~{3,}+)[ \t]*+(?P<tilde_language>\w*+)[ \t]*+\r?\n",
    re.IGNORECASE | re.MULTILINE,
)


def extract_sql(reply: str) -> str:
    """The last fenced SQL block, else the last fenced block, else the whole text, outside any <think> section."""
    text = _spoken(reply)
    blocks = _fenced_blocks(text)
    candidates = [code for language, code in blocks if language in _SQL_LANGUAGES] or [code for _, code in blocks]
    return (candidates[-1] if candidates else text).strip()


def unwrap_sql(sql: str) -> str:
    """For text given as SQL, which is left as it is unless a line of it opens a fence."""
    return (
        extract_sql(sql) if re.search(r"^[ \t]*(```|~~~|</?think)|```sql\s", sql, re.IGNORECASE | re.MULTILINE) else sql
    )


def _spoken(reply: str) -> str:
    """A section may lack its opening tag, which some chat templates supply, or its closing one, if it was cut off."""
    kept: list[str] = []
    is_thinking = False
    for position, piece in enumerate(_THINK_TAG.split(reply)):
        if position % 2 == 0:
            kept += [] if is_thinking else [piece]
            continue
        if piece.startswith("</") and not is_thinking:
            kept.clear()
        is_thinking = not piece.startswith("</")
    return "".join(kept)


def _fenced_blocks(text: str) -> list[tuple[str, str]]:
    """Each block's language and code. One that is never closed runs to the end."""
    blocks, position = [], 0
    while opening := _OPENING.search(text, position):
        fence = opening["ticks"] or opening["tildes"]
        start = opening.end()
        language = (opening["language"] or opening["inline"] or opening["tilde_language"] or "").lower()
        if language in ("select", "with", "from"):
            language, start = "", opening.end("ticks")
        is_on_own_lines = text[start - 1] == "\n"
        # Inside a block, a fence in the middle of a line is part of the code.
        run = f"{re.escape(fence[0])}{{{len(fence)},}}+"
        closing = re.compile(
            rf"^[ \t]*+{run}|(?<![`~]){run}[ \t]*+\r?$" if is_on_own_lines else run, re.MULTILINE
        ).search(text, start)
        if closing is None and not is_on_own_lines and not language:
            break
        code = text[start : closing.start() if closing else len(text)]
        if code.strip():
            blocks.append((language, code))
        position = closing.end() if closing else len(text)
    return blocks
