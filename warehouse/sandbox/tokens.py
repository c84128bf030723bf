"""A script as DuckDB's own tokenizer cuts it."""

from itertools import pairwise

import duckdb


def words_of(sql: str) -> list[str]:
    return [text.strip() for text, is_code in pieces_of(sql) if is_code]


def pieces_of(sql: str) -> list[tuple[str, bool]]:
    """The text cut at each token, with whether that is code. The tokenizer's offsets count bytes."""
    content, comment = sql.encode(), duckdb.token_type.comment
    spans = pairwise([(0, comment), *duckdb.tokenize(sql), (len(content), comment)])
    return [(content[start:end].decode(), kind != comment) for (start, kind), (end, _) in spans]
