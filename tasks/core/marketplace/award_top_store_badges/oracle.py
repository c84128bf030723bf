"""The holders that still rank well enough, plus the best newcomers for the places left, one to an owner."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, customers, in_force, latest

TODAY = date(2024, 11, 30)


def _packaging(truth: Truth) -> pl.LazyFrame:
    answers = truth["store_attributes"].filter(pl.col("attribute") == "sealed_packaging")
    return latest(answers, "store_id", "recorded_at").select(
        "store_id", is_sealed=pl.col("value").str.to_lowercase().is_in(["true", "1", "y", "yes"])
    )


def _scores(truth: Truth) -> pl.LazyFrame:
    orders = (
        truth["orders"]
        .set_sorted("order_id")
        .filter(~pl.col("is_internal"), pl.col("business_date").is_between(date(2024, 9, 1), date(2024, 11, 29)))
        .select("order_id", "account_id", "store_id")
    )
    ratings = (
        truth["ratings"]
        .filter(pl.col("subject") == "store")
        .select("order_id", "stars", "rated_at", "rating_id")
        .sort("order_id")
        .join(orders, on="order_id")
        .join(customers(truth), on="account_id")
        .select("store_id", "customer_id", "stars", "rated_at", "rating_id")
    )
    return (
        ratings.sort("rated_at", "rating_id")
        .unique(["store_id", "customer_id"], keep="last")
        .group_by("store_id")
        .agg(votes=pl.len(), score=(pl.col("stars").sum() + 40) / (pl.len() + 10))
    )


def _ranked(truth: Truth) -> pl.LazyFrame:
    """The eligible stores, with their owner, their rank and their borough's places."""
    live = latest(truth["store_statuses"], "store_id", "occurred_at", "event_id").filter(pl.col("status") == "live")
    clean = latest(truth["inspections"], "store_id", "inspected_on", "inspection_id").filter(pl.col("grade") == "A")
    eligible = (
        truth["stores"]
        .select("store_id", "kitchen_store_id", day=TODAY)
        .join(live, on="store_id", how="semi")
        .join(clean, left_on="kitchen_store_id", right_on="store_id", how="semi")
        .join(_packaging(truth).filter(~pl.col("is_sealed")), on="store_id", how="anti")
        .join(_scores(truth).filter(pl.col("votes") >= 5), on="store_id")
        .collect(engine="streaming")
        .lazy()
    )
    located = in_force(eligible, truth["store_locations"], ["store_id"], "day")
    owned = in_force(
        located.select("store_id", "day", "score", "votes", "borough"), truth["ownerships"], ["store_id"], "day"
    )
    return owned.sort("score", "votes", "store_id", descending=[True, True, False]).with_columns(
        rank=pl.int_range(1, pl.len() + 1).over("borough"), places=(pl.len().over("borough").cast(pl.Int64) + 3) // 4
    )


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    holders = (
        truth["store_statuses"]
        .filter(pl.col("reason") == "launch", pl.col("day") < date(2023, 1, 1))
        .join(_packaging(truth).filter("is_sealed"), on="store_id", how="semi")
    )
    ranked = _ranked(truth).collect().lazy()
    kept = ranked.join(holders, on="store_id", how="semi").filter(pl.col("rank") <= 2 * pl.col("places"))
    added = (
        ranked.join(holders, on="store_id", how="anti")
        .join(kept, on=["borough", "entity_id"], how="anti")
        .filter(pl.col("rank") == pl.col("rank").min().over("borough", "entity_id"))
        .join(kept.group_by("borough").agg(taken=pl.len()), on="borough", how="left")
        .filter(pl.col("rank").rank().over("borough") <= pl.col("places") - pl.col("taken").fill_null(0))
    )
    badges = [
        kept.select("store_id", "score", held_since=date(2024, 6, 1)),
        added.select("store_id", "score", held_since=date(2024, 12, 1)),
    ]
    return {"badges": pl.concat(badges)}
