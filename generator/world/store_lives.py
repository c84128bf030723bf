"""When each store opens, is shut by an inspector, and closes for good."""

from collections.abc import Sequence

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame

_LAST_OPENING = LAST_DAY - 45
# The year begins on a Monday.
_MONDAYS = range(FIRST_DAY + 7, _LAST_OPENING, 7)
_LEASE_DAYS = [day_number(f"2024-{day}") for day in ("03-31", "04-01", "06-30", "07-01", "09-30", "10-01")]
_SEASON_ENDS = day_number("2024-10-31")
_STORES_PER_SEASONAL, _MOST_SEASONAL = 90, 20
# Inspectors make a round of the summer's new kitchens. Those that fail early in it reopen together as it ends.
_ROUND_DAYS = [day_number(f"2024-09-{day}") for day in (18, 20, 21, 27, 28)]
_ROUND_ENDS = day_number("2024-09-30")


def with_lives(frame: Frame, dice: Dice) -> Frame:
    """The likeliest new kitchens get a Monday each to launch on. Some good old ones go when a quarter's lease ends."""
    roll, kitchen = dice.by("slot"), dice.by("kitchen")
    frame = frame.with_columns(is_new=~col.is_anchor & kitchen.chance("new", 0.24))
    is_host, is_new = col.slot == col.kitchen, col.is_new
    launch_day = _dealt(frame, _MONDAYS, is_host & is_new, -col.popularity, kitchen.uniform("week"))
    frame = frame.with_columns(
        opened_day=when(is_new)
        .then(launch_day.fill_null(kitchen.between("opened", FIRST_DAY + 3, _LAST_OPENING)))
        .otherwise(kitchen.between("opened", FIRST_DAY - 1_000, FIRST_DAY - 20))
    )
    closes = col.opened_day.clip(FIRST_DAY) + kitchen.between("life", 45, 365)
    closed = when(~col.is_anchor & kitchen.chance("closes", 0.18) & (closes <= LAST_DAY)).then(closes).otherwise(NEVER)
    is_leased = is_host & ~is_new & ~col.is_anchor
    lease_day = _dealt(frame, _LEASE_DAYS, is_leased, (col.popularity - 2).abs(), kitchen.uniform("lease"))
    frame = frame.with_columns(lease_day=lease_day)
    # A few well-run kitchens are gone with the end of the outdoor dining season.
    last_days = [_SEASON_ENDS] * min(_MOST_SEASONAL, 1 + len(frame) // _STORES_PER_SEASONAL)
    is_sound = is_leased & col.lease_day.is_null() & (col.popularity > 0.8) & (col.brand_type == "independent")
    season_day = _dealt(frame, last_days, is_sound, col.sloppiness * col.slowness, kitchen.uniform("season"))
    frame = frame.with_columns(closed_day=pl.coalesce("lease_day", season_day, closed)).drop("lease_day")
    launch = roll.between("launch", col.opened_day + 20, (col.closed_day - 20).clip(upper_bound=LAST_DAY - 20))
    frame = frame.with_columns(
        live_day=when(col.slot != col.kitchen).then(launch).otherwise("opened_day"),
        failed_day=kitchen.between("failed", FIRST_DAY + 5, LAST_DAY - 25),
    )
    trading = col.failed_day.is_between(col.live_day.max().over("kitchen") + 5, col.closed_day - 25)
    failed = when(~col.is_anchor & trading & kitchen.chance("fails", 0.09)).then(col.failed_day + 1)
    is_visited = is_host & (col.opened_day > _ROUND_ENDS - 200) & (col.closed_day == NEVER)
    is_visited &= col.live_day.max().over("kitchen") < _ROUND_ENDS - 40
    round_day = _dealt(frame, _ROUND_DAYS, is_visited, -col.popularity, kitchen.uniform("round"))
    suspended = round_day.fill_null(failed)
    reinstated = when(round_day < _ROUND_ENDS - 7).then(_ROUND_ENDS)
    return frame.with_columns(
        listed_day=col.live_day - roll.between("setup", 3, 15),
        suspended_day=suspended,
        reinstated_day=reinstated.otherwise(suspended + kitchen.between("shut", 3, 18)),
    )


def _dealt(frame: Frame, days: Sequence[int], is_eligible: pl.Expr, rank: pl.Expr, luck: pl.Expr) -> pl.Expr:
    """One of the days, by `luck`, for each of the eligible kitchens that `rank` lowest. NULL for the rest."""
    is_chosen = when(is_eligible).then(rank).rank("ordinal") <= len(days)
    turn = when(is_chosen).then(luck).rank("ordinal").cast(pl.Int64) - 1
    # With fewer kitchens than days, those that there are spread over all of them.
    day = lit(pl.Series(list(days))).gather(turn * len(days) // turn.count())
    return lit(frame.select("kitchen", day=day).select(col.day.max().over("kitchen")).to_series())
