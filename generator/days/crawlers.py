"""Two kinds of regular reader that are easily taken for one another, and for the bulk of the bots."""

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, NEVER, day_number, instant_at
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, repeated

_QUARTERS = [day_number(f"2024-{month}-01") for month in ("01", "04", "07", "10")]
_FREE_RUNS, _RUNS_A_DAY = 100, 2
_PRICE_WATCHERS, _WATCHES_A_DAY = 2, 3


def metered_crawls(days: Frame, client_id: int, dice: Dice) -> Frame:
    """A hobbyist's crawler runs at lunch and dinner, until the quarter's free runs are used up."""
    running = [start + day for start in _QUARTERS for day in range(_FREE_RUNS // _RUNS_A_DAY)]
    frame = repeated(days.select("day").filter(col.day.is_in(running)), _RUNS_A_DAY, "nth")
    second = (12 + 6 * col.nth) * HOUR + dice.by("day", "nth").between("run", 0, HOUR)
    return frame.with_columns(client_id=pl.lit(client_id, pl.Int64), started_at=instant_at(col.day, second))


def price_watches(days: Frame, app_audience: Frame, dice: Dice) -> Frame:
    """A couple of customers compare menus several times a day, signed in."""
    steady = app_audience.filter(col.opened_day < FIRST_DAY, col.second_link_id.is_null(), stopped_day=NEVER)
    watchers = steady.select(client_id="first_link_id").tail(_PRICE_WATCHERS)
    frame = repeated(days.select("day").join(watchers, how="cross").sort("day", "client_id"), _WATCHES_A_DAY, "nth")
    second = (10 + 4 * col.nth) * HOUR + dice.by("day", "client_id", "nth").between("watch", 0, 3 * HOUR)
    return frame.with_columns(started_at=instant_at(col.day, second), is_watching=True)
