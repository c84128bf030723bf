"""What oracles share: the truth's type, and the handbook's clocks, roundings and histories in Polars."""

from collections.abc import Sequence
from datetime import date

import polars as pl

from fiveboro.warehouse.timeline import NEW_YORK
from fiveboro.warehouse.truth_view import Truth

__all__ = [
    "Truth",
    "allocate",
    "business_date",
    "by_hour",
    "completed_orders",
    "customers",
    "divided",
    "dollars",
    "in_force",
    "latest",
    "new_york",
    "ratio",
    "seconds_between",
    "share",
]


def dollars(cents: pl.Expr) -> pl.Expr:
    return cents / 100


def share(cents: pl.Expr, basis_points: pl.Expr | int) -> pl.Expr:
    """A rate on a positive amount, rounded to the cent with halves up, in whole numbers throughout."""
    return (cents * basis_points + 5_000) // 10_000


def divided(numerator: pl.Expr, denominator: pl.Expr | int) -> pl.Expr:
    """A whole number over a positive one, rounded to a whole number with halves away from zero."""
    return numerator.sign() * ((2 * numerator.abs() + denominator) // (2 * denominator))


def ratio(numerator: pl.Expr, denominator: pl.Expr) -> pl.Expr:
    """Unrounded, and NULL where the denominator is 0."""
    return pl.when(denominator != 0).then(numerator / denominator)


def allocate(total: pl.Expr, weight: pl.Expr, tie_break: Sequence[str | pl.Expr]) -> pl.Expr:
    """Splits whole cents, 0 or more, over the rows by whole weights. Each gets its part rounded down, and the cents
    left go to the largest remainders, the lowest `tie_break` first. Use `.over(...)` to split within groups."""
    exact, weights = total.cast(pl.Int128) * weight.cast(pl.Int128), weight.sum().cast(pl.Int128)
    part, remainder = (exact // weights).cast(pl.Int64), (exact % weights).cast(pl.Int64)
    place = pl.int_range(pl.len()).sort_by(-remainder, *tie_break).arg_sort()
    return part + (place < total - part.sum())


def new_york(instant: pl.Expr) -> pl.Expr:
    """The wall clock at a UTC instant."""
    return instant.dt.replace_time_zone("UTC").dt.convert_time_zone(NEW_YORK).dt.replace_time_zone(None)


def business_date(instant: pl.Expr) -> pl.Expr:
    return (new_york(instant) - pl.duration(hours=4)).dt.date()


def seconds_between(start: str, end: str) -> pl.Expr:
    return (pl.col(end) - pl.col(start)).dt.total_seconds()


def by_hour(spans: pl.LazyFrame, start: str, end: str) -> pl.LazyFrame:
    """A row for each clock `hour` that a span touches, with the span's `seconds` inside it."""
    hour = pl.col("hour")
    inside = pl.min_horizontal(end, hour + pl.duration(hours=1)) - pl.max_horizontal(start, hour)
    return (
        spans.filter(pl.col(end) > pl.col(start))
        .with_columns(hour=pl.datetime_ranges(pl.col(start).dt.truncate("1h"), end, "1h", closed="left"))
        .explode("hour")
        .with_columns(seconds=inside.dt.total_seconds())
    )


def in_force(rows: pl.LazyFrame, history: pl.LazyFrame, by: list[str], day: str) -> pl.LazyFrame:
    """Adds the history row whose `effective_from` is the latest up to `day`. Of ties, the last recorded wins.

    The lookup is made once for each distinct key and day, so `rows` is never sorted.
    """
    order = [name for name in ("effective_from", "recorded_at") if name in history.collect_schema()]
    latest = history.sort(order).unique([*by, "effective_from"], keep="last", maintain_order=True)
    days = rows.select(*by, day).unique().sort(day)
    found = days.join_asof(latest, left_on=day, right_on="effective_from", by=by, check_sortedness=False)
    return rows.join(found, on=[*by, day], how="left")


def latest(events: pl.LazyFrame, by: str | Sequence[str], *order: str) -> pl.LazyFrame:
    """The last row of each group, by the `order` columns."""
    return events.group_by(by).agg(pl.all().sort_by(order).last())


def completed_orders(truth: Truth, first_day: date, last_day: date) -> pl.LazyFrame:
    """Real customers' completed orders of these business days, both included."""
    is_inside = pl.col("business_date").is_between(first_day, last_day)
    return truth["orders"].filter(is_inside, pl.col("completed_at").is_not_null(), ~pl.col("is_internal"))


def customers(truth: Truth) -> pl.LazyFrame:
    """Each `account_id` with its `customer_id`, following only the merges known at the task's as-of date."""
    accounts = truth["accounts"].select("account_id", "merged_into_id").collect()
    merges = accounts.drop_nulls()
    current = accounts["account_id"]
    while not (further := current.replace(merges["account_id"], merges["merged_into_id"])).equals(current):
        current = further
    return accounts.select("account_id", customer_id=current).lazy()
