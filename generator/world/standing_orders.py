"""Purchases that repeat. A quarter's are ordered together, come monthly, and are billed when the quarter is over."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, month_start
from fiveboro.generator.engine.frames import Frame, counting, literal
from fiveboro.generator.world.banking_days import banking_day_after, banking_day_from

# The trade, its item in the catalogue, the banking day of the month on which it comes, and whether the firm bills its
# list price in place of the agreed one. A retainer has no such day, and is signed off on the month's last.
_STANDING = [("professional", 2, None, False), ("office_supplies", 2, 1, False), ("courier_gear", 0, 2, True)]
_NOTICE_DAYS = 10
_SHARE_OF_SPEND = 0.3


def standing_lines(suppliers: Frame, calendar: Frame, first_purchase: int) -> Frame:
    """A line for each month, with the first firm of each trade."""
    terms = literal("category item banking_day overbills", _STANDING).with_row_index("standing")
    frame = suppliers.filter(nth=0).join(terms, on="category").join(counting("month", 0, 11), how="cross")
    quarter_start = month_start(FIRST_DAY + col.month // 3 * 92)
    first_day = month_start(FIRST_DAY + col.month * 31)
    frame = frame.with_columns(
        purchase=first_purchase + col.standing.cast(pl.Int64) * 4 + col.month // 3,
        ordered_day=banking_day_from(calendar, (quarter_start - _NOTICE_DAYS).clip(FIRST_DAY)),
        delivery_day=when(col.banking_day.is_null())
        .then(month_start(first_day, 1) - 1)
        .otherwise(banking_day_after(calendar, first_day - 1, col.banking_day.fill_null(1))),
        billed_day=month_start(quarter_start, 3),
        worth=col.yearly_cents * _SHARE_OF_SPEND / 12,
        has_order=True,
    )
    frame = frame.filter(col.delivery_day > col.ordered_day).sort("purchase", "month")
    return frame.with_columns(line=pl.int_range(pl.len()).over("purchase")).drop("standing", "banking_day", "month")
