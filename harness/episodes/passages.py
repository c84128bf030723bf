"""The handbook cut into passages, and ranked for a query by SQLite's BM25."""

import re
import sqlite3
from contextlib import closing
from functools import cache
from itertools import pairwise

from fiveboro.tasks.model.prompts import handbook_sections

_MOST_PASSAGES, _MOST_WORDS = 8, 50
_PASSAGE_START = re.compile(r"\n(?=- |\| )|\n\n")
_TABLE_HEAD = re.compile(r"^\|.*\n\| ---.*\n", re.MULTILINE)
_DEFINED = re.compile(r"\*\*(.+?)\*\*|^\| (.+?) \|")
_FILLERS = re.compile(r"a|an|and|are|be|by|do|does|for|how|i|in|is|it|of|on|or|the|to|what|when|which|mean|defin\w+")


def section_titled(title: str) -> str | None:
    wanted = _words(title)
    return next((f"## {name}\n\n{text}" for name, text in handbook_sections().items() if _words(name) == wanted), None)


def best_passages(query: str) -> list[tuple[str, str]]:
    return ranked_passages(query)[:_MOST_PASSAGES]


def passages() -> list[tuple[str, str]]:
    """In the handbook's order, each with its section's title."""
    return [(title, text) for title, _, text in _passages()]


def ranked_passages(query: str) -> list[tuple[str, str]]:
    """Those that have any of the words. A word counts most where the passage defines it."""
    words = [word for word in _words(query) if not _FILLERS.fullmatch(word)][:_MOST_WORDS]
    if not words:
        return []
    terms = [*words, *map(" ".join, pairwise(words))]
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE passages USING fts5(section, defined, text, tokenize = porter)")
        index.executemany("INSERT INTO passages VALUES (?, ?, ?)", _passages())
        return index.execute(
            "SELECT section, text FROM passages(?) ORDER BY bm25(passages, 0.5, 5, 1)",
            [" OR ".join(f'"{term}"' for term in terms)],
        ).fetchall()


@cache
def _passages() -> list[tuple[str, str, str]]:
    """A paragraph, an item of a list or a row of a table."""
    return [
        (title, ", ".join(map("".join, _DEFINED.findall(text))), text.removeprefix("- "))
        for title, section in handbook_sections().items()
        for passage in _PASSAGE_START.split(_TABLE_HEAD.sub("", section))
        if (text := " ".join(passage.split()))
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
