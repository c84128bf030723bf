"""The sentences from which reviews and support messages are put together.

In the catalogues, `[a|b]` is a choice of words and `{name}` a blank for something that really happened.
"""

import re
from itertools import product

import polars as pl
from polars import col, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, enum_of, literal, numbered, repeated
from fiveboro.generator.world.city import catalog
from fiveboro.generator.world.typing_slips import misspelt

_CATALOGS = ("review_phrases", "support_phrases")


@fact
def phrase_pieces(dice: Dice) -> Frame:
    """Each sentence in turn, well spelt and then with a slip. Its pieces are a space, and then text and blanks."""
    rows = [
        (topic, " \0" + re.sub("[{}]", "\0", wording))
        for name in _CATALOGS
        for topic, patterns in catalog(name).items()
        for pattern in patterns
        for wording in _wordings(pattern)
    ]
    frame = numbered(repeated(literal("topic text", rows), 2, "slips"), "phrase", first=0)
    frame = frame.with_columns(col.text.str.split("\0")).explode("text")
    frame = frame.with_columns(place=pl.int_range(pl.len()).over("phrase"))
    is_blank = (col.place > 0) & (col.place % 2 == 0)
    length = when(~is_blank).then(col.text.str.len_chars())
    has_slip = (col.slips == 1) & (col.place == length.arg_max().over("phrase"))
    return frame.select(
        "topic",
        "phrase",
        blank=when(is_blank).then("text").cast(enum_of(frame.filter(is_blank)["text"])),
        text=when(has_slip).then(misspelt(col.text, dice.by("phrase"))).otherwise("text"),
    )


@fact
def phrases(phrase_pieces: Frame) -> Frame:
    """Where each sentence's pieces lie."""
    starts = phrase_pieces.with_columns(start=pl.int_range(pl.len())).filter(col.phrase.is_first_distinct())
    return starts.select(
        col.topic.cast(pl.Enum(starts["topic"].unique(maintain_order=True))),
        "start",
        end=col.start.shift(-1, fill_value=len(phrase_pieces)),
    )


def _wordings(pattern: str) -> list[str]:
    return ["".join(parts) for parts in product(*(part.split("|") for part in re.split(r"[\[\]]", pattern)))]
