"""Names as they are spelt in an email address."""

import polars as pl

# Letters that Unicode does not treat as a plain one with a mark.
_SPELT_OUT = {"ł": "l", "Ł": "L", "ø": "o", "Ø": "O", "đ": "d", "Đ": "D", "ß": "ss", "æ": "ae", "\u0131": "i"}


def plain_letters(column: str) -> pl.Expr:
    """A name's ASCII letters, with no accents, apostrophes or spaces. Each distinct name is folded once."""

    def fold(names: pl.Series) -> pl.Series:
        distinct = names.drop_nulls().unique()
        plain = distinct.str.replace_many(_SPELT_OUT).str.normalize("NFKD").str.replace_all("[^A-Za-z]", "")
        return names.replace_strict(distinct, plain, default="", return_dtype=pl.String)

    return pl.col(column).map_batches(fold, return_dtype=pl.String, is_elementwise=True)
