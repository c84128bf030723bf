"""Puts sentences together, and fills their blanks, with gathers alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from polars import col, lit

from fiveboro.generator.engine.clock import DAY, MINUTE, wall_clock
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame

_MANNERS = {"proper": 60, "lower": 24, "hasty": 14, "shouting": 2}


@dataclass(frozen=True)
class Prose:
    """`blanks` gives the text for each blank, and is worked out only for the rows whose sentences have it."""

    phrases: Frame
    pieces: Frame
    blanks: Mapping[str, pl.Expr]

    def written(self, frame: Frame, roll: Dice, topics: Sequence[pl.Expr], slip_rate: pl.Expr | float = 0) -> pl.Series:
        """For each row, a sentence on each of the `topics` that is not NULL there."""
        rows, chosen = self._sentences(frame, roll, topics, slip_rate)
        opens_row = np.diff(rows, prepend=-1) > 0
        if opens_row.sum() < len(frame):
            raise ValueError("A row has nothing to say")
        # The space before a row's first sentence is left out.
        starts = self.phrases["start"].to_numpy()[chosen] + opens_row
        counts = self.phrases["end"].to_numpy()[chosen] - starts
        firsts = np.cumsum(counts) - counts
        pieces = np.repeat(starts - firsts, counts) + np.arange(counts.sum())
        text = self._filled(frame, np.repeat(rows, counts), pieces).rechunk().to_arrow()
        # The pieces lie end to end in memory, so joining them is only a matter of dropping the bounds between them.
        _, bounds, letters = text.buffers()
        kept = np.frombuffer(bounds, np.int64)[np.append(firsts[opens_row], len(pieces))]
        return pl.Series(pa.LargeStringArray.from_buffers(len(frame), pa.py_buffer(kept), letters))

    def _sentences(
        self, frame: Frame, roll: Dice, topics: Sequence[pl.Expr], slip_rate: pl.Expr | float
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        known = self.phrases["topic"]
        wanted = frame.with_columns(
            *(topic.cast(known.dtype).to_physical().alias(f"topic {nth}") for nth, topic in enumerate(topics)),
            *(roll.uniform(f"wording {nth}").alias(f"luck {nth}") for nth in range(len(topics))),
            slip_rate=slip_rate,
        )
        codes = wanted.select(col(r"^topic \d+$").cast(pl.Int64).fill_null(-1)).to_numpy()
        rows, places = np.nonzero(codes >= 0)
        codes, luck = codes[rows, places], wanted.select(r"^luck \d+$").to_numpy()[rows, places]
        wordings = np.bincount(known.to_physical().to_numpy()) // 2
        # One draw picks the wording, and what is left of it whether there is a slip.
        rest, nth = np.modf(luck * wordings[codes])
        slips = rest < wanted["slip_rate"].to_numpy()[rows]
        return rows, 2 * ((np.cumsum(wordings) - wordings)[codes] + nth.astype(np.int64)) + slips

    def _filled(self, frame: Frame, rows: NDArray[np.int64], pieces: NDArray[np.int64]) -> pl.Series:
        names = self.pieces["blank"].dtype.categories  # type: ignore[attr-defined]
        blanks = self.pieces["blank"].to_physical().cast(pl.Int16).fill_null(-1).to_numpy()[pieces]
        places = np.flatnonzero(blanks >= 0)
        blanks, texts, words = blanks[places], [self.pieces["text"]], pieces.copy()
        for blank in np.unique(blanks):
            value, at = self.blanks[names[int(blank)]], places[blanks == blank]
            words[at] = sum(map(len, texts)) + np.arange(len(at))
            texts.append(frame[sorted({*value.meta.root_names()})][rows[at]].select(value.cast(pl.String)).to_series())
            if texts[-1].has_nulls():
                raise ValueError(f"A sentence needs a {names[int(blank)]} that its row lacks")
        return pl.concat(texts, rechunk=True).gather(words)


def voice_of(dice: Dice, writer: str | pl.Expr) -> dict[str, pl.Expr]:
    """How someone writes, which is the same wherever they do."""
    roll = Dice(dice.seed, "voices").by(writer)
    return {
        "manner": roll.choice("manner", _MANNERS),
        "wordiness": roll.uniform("wordiness", 0.3, 1.6),
        "slip_rate": roll.uniform("slips") ** 3 * 0.3,
    }


def in_manner(text: pl.Series, manners: pl.Series) -> pl.Series:
    """Only the rows that change are worked on."""
    styles = {
        "lower": pl.first().str.to_lowercase(),
        "hasty": pl.first().str.to_lowercase().str.replace_many(["'", ","], [""]).str.strip_chars_end(".!?"),
        "shouting": pl.first().str.to_uppercase(),
    }
    texts, rows = [text], np.arange(len(text))
    for manner, style in styles.items():
        at = (manners == manner).arg_true().to_numpy()
        rows[at] = sum(map(len, texts)) + np.arange(len(at))
        texts.append(text.gather(at).to_frame().select(style).to_series())
    return pl.concat(texts, rechunk=True).gather(rows)


def dollars(cents: pl.Expr) -> pl.Expr:
    return pl.format("${}.{}", cents // 100, (cents % 100).cast(pl.String).str.zfill(2))


def clock_time(instant: pl.Expr) -> pl.Expr:
    return lit(_clock_faces()).gather(wall_clock(instant) % (DAY // 2) // MINUTE)


@cache
def _clock_faces() -> pl.Series:
    return pl.Series([f"{hour or 12}:{minute:02}" for hour in range(12) for minute in range(60)])
