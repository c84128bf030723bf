"""September's actual tiers against those that the proposed rules would give."""

from datetime import date, datetime

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars
from fiveboro.tasks.oracle_rules import reserved_slots, with_mid_trip

AUGUST, SEPTEMBER, LAST_DAY = date(2024, 8, 1), date(2024, 9, 1), date(2024, 9, 30)
# The month in UTC: a business day begins at 08:00 in summer.
START, END = datetime(2024, 9, 1, 8), datetime(2024, 10, 1, 8)
TIERS = ("standard", "silver", "gold")


def _of(rows: pl.LazyFrame, owners: pl.DataFrame, key: str) -> pl.LazyFrame:
    """Joins the rows to their owners. The range of ids only narrows the scan."""
    return rows.filter(pl.col(key).is_between(owners[key].min(), owners[key].max())).join(owners.lazy(), on=key)


def _records(truth: Truth) -> pl.LazyFrame:
    """What each courier did in September, in whole numbers."""
    in_month = pl.col("day").is_between(SEPTEMBER, LAST_DAY)
    trips = truth["trips"].filter(in_month).select("trip_id", "courier_id").collect()
    fares = truth["earning_lines"].filter(pl.col("line_type").is_in(["base", "boost", "wait"]))
    offers = truth["trip_offers"].filter(pl.col("offered_at").is_between(START, END, closed="left"))
    originals = truth["delivery_requests"].filter(in_month, ~pl.col("is_redelivery")).select("order_id", "courier_id")
    ratings = _of(truth["ratings"].filter(pl.col("subject") == "courier"), originals.collect(), "order_id")
    parts = [
        _of(truth["delivery_requests"].select("trip_id"), trips, "trip_id").group_by("courier_id").len("volume"),
        _of(fares, trips.select("trip_id"), "trip_id").group_by("courier_id").agg(fares=pl.col("amount_cents").sum()),
        with_mid_trip(offers.select("courier_id", "offered_at", "trip_id").collect().lazy(), truth)
        .group_by("courier_id")
        .agg(taken=pl.col("trip_id").count(), fair_offers=(~pl.col("is_mid_trip")).sum()),
        ratings.group_by("courier_id").agg(pl.col("stars").sum(), ratings=pl.len()),
        reserved_slots(truth).filter(in_month, pl.col("is_no_show")).group_by("courier_id").len("no_shows"),
    ]
    # Collected in turn, to keep one large join in memory at a time.
    totals = pl.concat([part.collect(engine="streaming") for part in parts], how="diagonal")
    return totals.lazy().group_by("courier_id").agg(pl.all().sum().cast(pl.Int64))


def _reaches(volume: int, take_percent: int, rating_tenths: int) -> pl.Expr:
    return pl.all_horizontal(
        pl.col("volume") >= volume,
        pl.col("fair_offers") > 0,
        pl.col("taken") * 100 >= pl.col("fair_offers") * take_percent,
        pl.col("stars") * 10 >= pl.col("ratings") * rating_tenths,
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    tiers = truth["courier_tiers"]
    august = tiers.filter(pl.col("month") == AUGUST).select("courier_id", august_tier="tier")
    is_gold = _reaches(140, 72, 46) & (pl.col("no_shows") <= 3)
    is_silver = _reaches(50, 68, 45) & (pl.col("no_shows") * 50 <= pl.col("volume") * 2)
    # Only August's gold sets a floor above standard.
    was_gold = pl.col("august_tier").eq_missing("gold")
    moves = (
        tiers.filter(pl.col("month") == SEPTEMBER)
        .join(august, on="courier_id", how="left")
        .join(_records(truth), on="courier_id", how="left")
        .fill_null(0)
        .with_columns(
            actual_tier="tier",
            new_tier=pl.when(is_gold)
            .then(pl.lit("gold"))
            .when(is_silver | was_gold)
            .then(pl.lit("silver"))
            .otherwise(pl.lit("standard")),
            lifted=was_gold & ~is_gold & ~is_silver,
        )
        .group_by("actual_tier", "new_tier")
        .agg(pl.len().alias("couriers"), pl.col("lifted", "volume").sum(), dollars(pl.col("fares").sum()))
    )
    pairs = pl.LazyFrame({"actual_tier": TIERS}).join(pl.LazyFrame({"new_tier": TIERS}), how="cross")
    return pairs.join(moves, on=["actual_tier", "new_tier"], how="left").fill_null(0)
