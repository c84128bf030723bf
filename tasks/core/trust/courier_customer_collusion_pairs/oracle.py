"""Pairs with repeated never-arrived claims that meet at least twice as often as the courier's shares predict."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, divided, dollars, latest

PAIR = ["account_id", "courier_id"]
MARKET = ["store_borough", "month"]


def _meetings(truth: Truth, month: int) -> pl.DataFrame:
    """Each delivered order of a month of 2024, with its original delivery."""
    first_day, next_month = date(2024, month, 1), date(2024 + month // 12, month % 12 + 1, 1)
    originals = (
        truth["delivery_requests"]
        .filter(~pl.col("is_redelivery"), pl.col("day").is_between(first_day, next_month, closed="left"))
        .select("order_id", "courier_id", has_no_proof=pl.col("captured_at").is_null())
        .sort("order_id")
    )
    return (
        truth["orders"]
        .filter(pl.col("business_date").is_between(first_day, next_month, closed="left"))
        .filter(~pl.col("is_pickup"), pl.col("completed_at").is_not_null())
        .select("order_id", "account_id", "store_borough", "tip_cents", month=pl.lit(month, pl.Int8))
        .set_sorted("order_id")
        .join(originals, on="order_id")
        .cast({"store_borough": pl.Categorical})
        .collect(engine="streaming")
    )


def _expected(meetings: pl.LazyFrame, pairs: pl.LazyFrame) -> pl.LazyFrame:
    shares = (
        meetings.group_by("courier_id", *MARKET)
        .agg(carried=pl.len().cast(pl.Int64))
        .select("courier_id", *MARKET, bps=divided(pl.col("carried") * 10_000, pl.col("carried").sum().over(MARKET)))
    )
    return (
        meetings.select("account_id", *MARKET)
        .join(pairs.select(PAIR), on="account_id")
        .join(shares, on=["courier_id", *MARKET])
        .group_by(PAIR)
        .agg(expected_bps=pl.col("bps").sum())
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    # A month at a time keeps the join small.
    meetings = pl.concat(_meetings(truth, month) for month in range(1, 13)).lazy()
    claims = (
        truth["support_tickets"]
        .filter(pl.col("topic") == "never_arrived")
        .group_by("order_id")
        .agg(pl.col("amount_cents").sum())
    )
    pairs = (
        meetings.join(claims, on="order_id")
        .group_by(PAIR)
        .agg(
            claims=pl.len(),
            claims_without_proof=pl.col("has_no_proof").sum(),
            granted=dollars(pl.col("amount_cents").sum()),
        )
        .with_columns(claims_with_others=pl.col("claims").sum().over("account_id") - pl.col("claims"))
        .filter(pl.col("claims") >= 2)
        .collect(engine="streaming")
        .lazy()
    )
    theirs = meetings.join(pairs, on="account_id", how="semi").join(pairs, on=PAIR, how="semi")
    changes = truth["tip_changes"].join(theirs, on="order_id", how="semi")
    tips = latest(changes, "order_id", "changed_at", "tip_change_id").select("order_id", "new_tip_cents")
    met = (
        theirs.join(tips, on="order_id", how="left")
        .group_by(PAIR)
        .agg(meetings=pl.len().cast(pl.Int64), final_tips=dollars(pl.coalesce("new_tip_cents", "tip_cents").sum()))
    )
    return (
        pairs.join(met, on=PAIR)
        .join(_expected(meetings, pairs), on=PAIR)
        .filter(pl.col("meetings") * 10_000 >= 2 * pl.col("expected_bps"))
        .with_columns(expected_meetings=pl.col("expected_bps") / 10_000)
        .select(
            *PAIR,
            "meetings",
            "expected_meetings",
            "claims",
            "claims_without_proof",
            "granted",
            "final_tips",
            "claims_with_others",
        )
        .sort("claims", "meetings", *PAIR, descending=[True, True, False, False])
        .head(25)
    )
