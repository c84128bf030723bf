"""Marketing's monthly view of each account."""

from polars import col, lit, when

from fiveboro.generator.clock import HOUR, instant_at, month_start
from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame, attach


@fact
def segments(monthly_orders: Frame, accounts: Frame) -> Frame:
    months = monthly_orders.group_by("account_id", "month").agg(col.orders.sum()).sort("account_id", "month")
    months = attach(months, accounts, "account_id", "opened_day")
    was_away = (col.account_id == col.account_id.shift()) & (col.month.shift() < month_start(col.month, -2))
    return months.with_columns(
        computed_at=instant_at(month_start(col.month, 1), 6 * HOUR),
        segment=when(col.opened_day >= col.month)
        .then(lit("new"))
        .when(was_away)
        .then(lit("returning"))
        .when(col.orders >= 8)
        .then(lit("power"))
        .when(col.orders >= 3)
        .then(lit("regular"))
        .otherwise(lit("occasional")),
    )
