"""Streets, and the house numbers along them."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, attach, literal, numbered

_LOTS_PER_BLOCK = 60
_LOTS = ["", *(f"-{lot:02}" for lot in range(1, _LOTS_PER_BLOCK + 1))]


def street_table(boroughs: Frame, listed: Mapping[str, Any]) -> Frame:
    """A row for each street in each neighbourhood. Its `offset` runs from 0 to 1, eastwards or northwards."""
    places = [
        (listed[borough][name], _LOTS_PER_BLOCK if hyphenates else 1)
        for borough, hyphenates, names in boroughs["name", "hyphenates", "neighborhood_names"].rows()
        for name in names
    ]
    rows = []
    for neighborhood_id, (lists, lots) in enumerate(places, 1):
        for runs_north, entries in zip((True, False), (text.split(", ") for text in lists), strict=True):
            for nth, entry in enumerate(entries):
                name, numbers = entry.rsplit(" ", 1)
                low, high = map(int, numbers.split("-"))
                offset = (nth + 0.5) / len(entries)
                rows.append((neighborhood_id, name, runs_north, offset, low, lots, (high - low + 1) * lots))
    return numbered(literal("neighborhood_id name runs_north offset low lots doors", rows), "street_id")


def buildings(frame: Frame, roll: Dice, streets: Frame) -> Frame:
    """For each row, a `door` of a street in its `neighborhood_id`, and the `street` address that is written on it."""
    spans = streets.group_by("neighborhood_id", maintain_order=True).agg(
        first_id=col.street_id.min(), last_id=col.street_id.max()
    )
    sites = attach(frame, spans, "neighborhood_id", "first_id", "last_id").select(
        street_id=roll.between("street", col.first_id, col.last_id), along=roll.uniform("house")
    )
    sites = attach(sites, streets, "street_id", *streets.columns).with_columns(
        door=(col.along * col.doors).cast(pl.Int64)
    )
    lot = lit(pl.Series(_LOTS)).gather(when(col.lots > 1).then(col.door % col.lots + 1).otherwise(0))
    return sites.with_columns(
        along=(col.door + 0.5) / col.doors, street=pl.format("{}{} {}", col.low + col.door // col.lots, lot, "name")
    )
