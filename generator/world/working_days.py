"""Head office works when the banks do."""

import polars as pl

from fiveboro.generator.frames import Frame


def working_day(day: pl.Expr, calendar: Frame) -> pl.Expr:
    """The day itself if the banks are open, or else the next on which they are. The calendar's end stands for later."""
    open_days = calendar.filter("is_banking_day")["day"]
    return pl.lit(open_days).gather(pl.lit(open_days).search_sorted(day).clip(0, len(open_days) - 1))
