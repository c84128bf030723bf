"""The most deliveries open at once in each borough and month, and the stretches at half of that or more."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, new_york, seconds_between

MONTHS = [date(2024, month, 1) for month in (10, 11, 12)]


def _deliveries(truth: Truth, month: date) -> pl.DataFrame:
    last_day = pl.select(pl.lit(month).dt.month_end()).item()
    orders = truth["orders"].filter(pl.col("business_date").is_between(month, last_day)).set_sorted("order_id")
    return (
        truth["delivery_requests"]
        .filter(pl.col("day").is_between(month, last_day))
        .select("order_id", "requested_at", "accepted_at", closed_at=pl.coalesce("delivered_at", "cancelled_at"))
        .sort("order_id")
        .join(orders.select("order_id", borough="store_borough"), on="order_id")
        .collect(engine="streaming")
    )


def _loads(deliveries: pl.DataFrame) -> pl.DataFrame:
    """In order of time, a group's load from `at` up to `until`."""
    changes = [
        deliveries.select(at="requested_at", change=pl.lit(1, pl.Int64)),
        deliveries.select(at="closed_at", change=pl.lit(-1, pl.Int64)),
    ]
    return (
        pl.concat(changes)
        .sort("at")
        .select("at", load=pl.col("change").cum_sum(), until=pl.col("at").shift(-1))
        .filter(pl.col("at").ne_missing(pl.col("until")))  # An instant's load is that after its last change.
    )


def _busy_stretches(loads: pl.DataFrame) -> pl.DataFrame:
    is_busy = pl.col("load") * 2 >= pl.col("load").max()
    seconds = pl.col("seconds")
    return (
        loads.with_columns(stretch=(~is_busy).cum_sum())
        .filter(is_busy)
        .group_by("stretch")
        .agg(seconds=seconds_between("at", "until").sum())
        .select(busy_seconds=seconds.sum(), busy_stretches=pl.len(), longest_stretch_seconds=seconds.max())
    )


def _peak(deliveries: pl.DataFrame, month: date) -> pl.DataFrame:
    """The row of one borough's deliveries of a month."""
    loads, at = _loads(deliveries), pl.col("at")
    peak = loads.filter(pl.col("load") == pl.col("load").max()).select(at.min(), peak_load=pl.col("load").max())
    return (
        deliveries.join(peak, how="cross")
        .filter(at.is_between("requested_at", "closed_at", closed="left"))
        .group_by("borough", pl.lit(month).alias("month"), "peak_load", first_peak_local=new_york(at))
        .agg(unassigned_at_peak=(pl.col("accepted_at") > at).fill_null(True).sum())
        .join(_busy_stretches(loads), how="cross")
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    rows = []
    for month in MONTHS:
        deliveries = _deliveries(truth, month)
        rows += [_peak(group, month) for group in deliveries.partition_by("borough") or [deliveries]]
    return pl.concat(rows).lazy()
