"""What oracles share: the truth's type, and the handbook's clocks and rules as Polars expressions."""

import polars as pl

from fiveboro.warehouse.timeline import NEW_YORK
from fiveboro.warehouse.truth_view import Truth

__all__ = ["Truth", "business_date", "customers", "dollars", "in_force", "new_york", "share"]


def dollars(cents: pl.Expr) -> pl.Expr:
    return cents / 100


def share(cents: pl.Expr, basis_points: pl.Expr | int) -> pl.Expr:
    """A rate on a positive amount, rounded to the cent with halves up, in whole numbers throughout."""
    return (cents * basis_points + 5_000) // 10_000


def new_york(instant: pl.Expr) -> pl.Expr:
    """The wall clock at a UTC instant."""
    return instant.dt.replace_time_zone("UTC").dt.convert_time_zone(NEW_YORK).dt.replace_time_zone(None)


def business_date(instant: pl.Expr) -> pl.Expr:
    return (new_york(instant) - pl.duration(hours=4)).dt.date()


def in_force(rows: pl.LazyFrame, history: pl.LazyFrame, by: list[str], day: str) -> pl.LazyFrame:
    """Adds the history row whose `effective_from` is the latest up to `day`. Of ties, the last recorded wins.

    The lookup is made once for each distinct key and day, so `rows` is never sorted.
    """
    order = [name for name in ("effective_from", "recorded_at") if name in history.collect_schema()]
    latest = history.sort(order).unique([*by, "effective_from"], keep="last", maintain_order=True)
    days = rows.select(*by, day).unique().sort(day)
    found = days.join_asof(latest, left_on=day, right_on="effective_from", by=by, check_sortedness=False)
    return rows.join(found, on=[*by, day], how="left")


def customers(truth: Truth) -> pl.LazyFrame:
    """Each `account_id` with its `customer_id`, following only the merges known at the task's as-of date."""
    accounts = truth["accounts"].select("account_id", "merged_into_id").collect()
    merges = accounts.drop_nulls()
    current = accounts["account_id"]
    while not (further := current.replace(merges["account_id"], merges["merged_into_id"])).equals(current):
        current = further
    return accounts.select("account_id", customer_id=current).lazy()
