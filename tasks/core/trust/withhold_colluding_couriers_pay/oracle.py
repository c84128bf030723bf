"""Colluding couriers' losses, withheld as far as their unpaid balances go and spread over the complaints."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars

PAIR = ["courier_id", "account_id"]
RESERVE_CENTS = 5_000


def _carried(truth: Truth, wanted: pl.LazyFrame, key: str) -> pl.LazyFrame:
    """The few delivered orders whose `key` is wanted, each with the courier of its original delivery."""
    originals = truth["delivery_requests"].filter(~pl.col("is_redelivery")).select("order_id", "courier_id")
    return (
        truth["orders"]
        .filter(
            ~pl.col("is_pickup"),
            pl.col("completed_at").is_not_null(),
            pl.col("business_date").is_between(date(2024, 1, 1), date(2024, 11, 29)),
        )
        .select("order_id", "account_id")
        .join(wanted, on=key, how="semi")
        .join(originals, on="order_id", build_side="force_left")
    )


def _collusive_claims(truth: Truth) -> pl.LazyFrame:
    complaints = (
        truth["support_tickets"]
        .filter(pl.col("topic") == "never_arrived")
        .group_by("order_id")
        .agg(pl.col("amount_cents").sum(), pl.col("settled_at").min())
    )
    claims = (
        _carried(truth, complaints, "order_id")
        .join(complaints, on="order_id")
        .with_columns(claims=pl.len().over(PAIR).cast(pl.Int64))
        .filter(pl.col("claims") >= 3)
        .collect(engine="streaming")
        .lazy()
    )
    meetings = _carried(truth, claims, "account_id").group_by(PAIR).agg(meetings=pl.len().cast(pl.Int64))
    return claims.join(meetings, on=PAIR).filter(5 * pl.col("claims") >= 2 * pl.col("meetings"))


def _balances(truth: Truth) -> pl.LazyFrame:
    amount = pl.col("amount_cents")
    movements = [
        truth["earning_lines"].select("courier_id", cents=amount),
        truth["quest_enrollments"]
        .filter(pl.col("trips") >= pl.col("target_trips"))
        .select("courier_id", cents="bonus_cents"),
        truth["courier_work_weeks"].select("courier_id", cents=pl.col("individual_cents") + pl.col("fleet_cents")),
        truth["courier_payouts"].filter(pl.col("returned_at").is_null()).select("courier_id", cents=-amount),
        truth["courier_cashouts"].select("courier_id", cents=-amount),
    ]
    return pl.concat(movements).group_by("courier_id").agg(balance=pl.col("cents").sum())


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    reserves = (
        truth["courier_statuses"]
        .filter(pl.col("status").is_in(["suspended", "deactivated"]), pl.col("reason") == "fraud_review")
        .select("courier_id")
        .unique()
        .with_columns(reserve=RESERVE_CENTS)
    )
    claims = _collusive_claims(truth).collect(engine="streaming").lazy()
    available = pl.col("balance").fill_null(0) - pl.col("reserve").fill_null(0)
    colluders = (
        claims.group_by("courier_id")
        .agg(loss=pl.col("amount_cents").sum())
        .join(_balances(truth), on="courier_id", how="left")
        .join(reserves, on="courier_id", how="left")
        .select("courier_id", "loss", withheld=available.clip(0, pl.col("loss")))
        .collect(engine="streaming")
        .lazy()
    )
    withholdings = pl.concat(
        [
            reserves.select(
                "courier_id",
                reason=pl.lit("review"),
                loss=pl.lit(None, pl.Float64),
                withheld=dollars(pl.col("reserve")),
            ),
            colluders.select("courier_id", pl.lit("collusion").alias("reason"), dollars(pl.col("loss", "withheld"))),
        ]
    )
    covered_before = pl.col("amount_cents").cum_sum().over("courier_id") - pl.col("amount_cents")
    recoveries = (
        claims.join(colluders, on="courier_id")
        .sort("settled_at", "order_id")
        .select(
            "order_id",
            "courier_id",
            recovered=dollars((pl.col("withheld") - covered_before).clip(0, pl.col("amount_cents"))),
        )
        .filter(pl.col("recovered") > 0)
    )
    return {"withholdings": withholdings, "recoveries": recoveries}
