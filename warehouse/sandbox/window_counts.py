"""Respells `count(*) FILTER (...) OVER`, for which DuckDB's time grows with the square of the window's partition."""

import re

from fiveboro.warehouse.sandbox.tokens import pieces_of

_MAY_HAVE_ONE = re.compile(r"\bfilter\b", re.IGNORECASE)


def with_quick_window_counts(sql: str) -> str:
    """`count(x) FILTER (WHERE c) OVER` becomes `count(CASE WHEN c THEN x END) OVER`, which gives the same values."""
    if not _MAY_HAVE_ONE.search(sql):
        return sql
    pieces = pieces_of(sql)
    places = [place for place, (_, is_code) in enumerate(pieces) if is_code]
    texts, words = [text for text, _ in pieces], [pieces[place][0].strip().upper() for place in places]
    closing = _closing_brackets(words)
    for at, word in enumerate(words):
        if word != "COUNT" or (end := closing.get(at + 1)) is None or words[end + 1 : end + 2] != ["FILTER"]:
            continue
        if (last := closing.get(end + 2)) is None or words[last + 1 : last + 2] != ["OVER"]:
            continue
        counted, is_member = words[at + 2 : end], words[at - 1 : at] == ["."]
        if is_member or not _is_plain(counted):
            continue
        value = " 1" if counted in ([], ["*"]) else " " + "".join(texts[place] for place in places[at + 2 : end])
        condition = end + 3 + (words[end + 3] == "WHERE")
        for place in places[at + 2 : condition]:
            texts[place] = ""
        texts[places[at + 1]] += "CASE WHEN ("
        texts[places[last]] = f") THEN{value} END{texts[places[last]]}"
    return "".join(texts)


def _is_plain(counted: list[str]) -> bool:
    """Nothing, a star, a constant or a column. DuckDB treats these alike when they cannot be NULL."""
    names, dots = counted[::2], counted[1::2]
    is_column = len(names) > len(dots) and set(dots) <= {"."} and all(re.fullmatch(r'\w+|".*"', name) for name in names)
    return counted in ([], ["*"]) or is_column


def _closing_brackets(words: list[str]) -> dict[int, int]:
    opened, closing = [], {}
    for at, word in enumerate(words):
        if word == "(":
            opened.append(at)
        elif word == ")" and opened:
            closing[opened.pop()] = at
    return closing
