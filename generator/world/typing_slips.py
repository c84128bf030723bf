"""Mistakes made on a keyboard."""

import polars as pl
from polars import when

from fiveboro.generator.engine.dice import Dice

_NEXT_KEY = dict(zip("qwertyuiopasdfghjklzxcvbnm", "wertyuioposdfghjklkxcvbnmn", strict=True))


def misspelt(text: pl.Expr, roll: Dice) -> pl.Expr:
    """With a letter dropped, doubled, swapped or missed for the next key. The first and last are left alone."""
    at = roll.between("slip at", 1, (text.str.len_chars().cast(pl.Int64) - 3).clip(1))
    this, following = text.str.slice(at, 1), text.str.slice(at + 1, 1)
    slip = roll.choice("slip", {"dropped": 35, "doubled": 15, "swapped": 25, "missed": 25})
    typed = (
        when(slip == "dropped")
        .then(following)
        .when(slip == "doubled")
        .then(this + this + following)
        .when(slip == "swapped")
        .then(following + this)
        .otherwise(this.replace(_NEXT_KEY) + following)
    )
    return when(text.str.len_chars() > 3).then(text.str.head(at) + typed + text.str.slice(at + 2)).otherwise(text)
