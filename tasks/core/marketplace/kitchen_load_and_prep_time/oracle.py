"""Prep times by how many orders were open in the kitchen: those confirmed before, less those already ended."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, seconds_between

QUARTER = (date(2024, 7, 1), date(2024, 9, 30))


def _open_orders(place: str) -> pl.Expr:
    """The orders of the row's place that were confirmed strictly before it and end strictly after its confirmation."""
    # One number line of seconds, on which each place's orders all begin and end before the next place's.
    start = pl.col(place) * 2**32 + pl.col("confirmed")
    end = pl.col(place) * 2**32 + pl.col("ended").fill_null(2**32 - 1)
    # An order that ended in the second of its confirmation was never open.
    starts, ends = (moment.filter(end > start).sort() for moment in (start, end))
    return starts.search_sorted(start, "left") - ends.search_sorted(start, "right")


def oracle(truth: Truth) -> pl.LazyFrame:
    stores = truth["stores"].select("store_id", "kitchen_store_id", "brand_type")
    prep, load = pl.col("prep"), pl.col("in_kitchen")
    return (
        truth["orders"]
        .filter(pl.col("business_date").is_between(*QUARTER), pl.col("confirmed_at").is_not_null())
        .select(
            "store_id",
            "is_late",
            is_measured=pl.col("completed_at").is_not_null() & ~pl.col("is_internal"),
            confirmed=pl.col("confirmed_at").dt.epoch("s"),
            ended=pl.min_horizontal("ready_at", "cancelled_at").dt.epoch("s"),
            prep=seconds_between("confirmed_at", "ready_at"),
        )
        .join(stores.drop("brand_type"), on="store_id")
        # Neighbouring rows then search neighbouring parts of the line.
        .sort(pl.col("store_id") * 2**32 + pl.col("confirmed"))
        .with_columns(in_kitchen=_open_orders("kitchen_store_id"), in_store=_open_orders("store_id"))
        .filter("is_measured")
        .with_columns(slowdown=prep - pl.when(load == 0).then(prep).mean().over("store_id"))
        .join(stores, on="store_id")
        .group_by("brand_type", load=load.clip(upper_bound=3))
        .agg(
            orders=pl.len(),
            behind_other_storefront=(load > pl.col("in_store")).sum(),
            mean_prep_seconds=prep.mean(),
            mean_slowdown_seconds=pl.col("slowdown").mean(),
            late_pct=100 * pl.col("is_late").mean(),
        )
        .with_columns(pl.col("load").cast(pl.String).replace("3", "3+"))
    )
