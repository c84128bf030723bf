"""The third quarter's cash-out fees, margin and proposed fees, by how often couriers cash out."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, divided, dollars, ratio, share

TRANSFER_CENTS = 25


def _courier_pay(truth: Truth, periods: pl.LazyFrame) -> pl.LazyFrame:
    keys = ("courier_id", "pay_period_id")
    fares = truth["earning_lines"].filter(~pl.col("line_type").is_in(["tip", "tip_change"]))
    quests = truth["quest_enrollments"].filter(pl.col("trips") >= pl.col("target_trips"))
    parts = [
        fares.select(*keys, pay="amount_cents"),
        quests.select(*keys, pay="bonus_cents"),
        truth["courier_work_weeks"].select(*keys, pay=pl.col("individual_cents") + pl.col("fleet_cents")),
    ]
    return (
        pl.concat(parts).join(periods, on="pay_period_id", how="semi").group_by("courier_id").agg(pl.col("pay").sum())
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    periods = (
        truth["courier_pay_periods"]
        .filter(pl.col("starts_on").is_between(date(2024, 7, 1), date(2024, 9, 30)))
        .select("pay_period_id", "pay_date")
    )
    week = ["courier_id", "pay_period_id"]
    days_early = (pl.col("pay_date") - pl.col("settles_on")).dt.total_days().clip(lower_bound=0)
    interest = divided(pl.col("net_cents") * 12 * days_early, 100 * 365)
    price = share(pl.col("amount_cents"), 300).clip(100, 300)
    cashouts = (
        truth["courier_cashouts"]
        .join(periods, on="pay_period_id")
        .group_by(week)
        .agg(
            cashouts=pl.len(),
            fees=pl.col("fee_cents").sum(),
            costs=(TRANSFER_CENTS + interest).sum(),
            proposed=price.sum() - price.sort_by("requested_at", "cashout_id").first(),
        )
    )
    band = (
        pl.when(pl.col("cashed") == 0)
        .then(pl.lit("never"))
        .when(2 * pl.col("cashed") < pl.col("weeks"))
        .then(pl.lit("under_half"))
        .otherwise(pl.lit("half_or_more"))
    )
    return (
        truth["courier_work_weeks"]
        .join(periods, on="pay_period_id", how="semi")
        .join(cashouts, on=week, how="left")
        .group_by("courier_id")
        .agg(weeks=pl.len(), cashed=pl.col("cashouts").count())
        .join(cashouts.drop("pay_period_id").group_by("courier_id").sum(), on="courier_id", how="left")
        .join(_courier_pay(truth, periods), on="courier_id", how="left")
        .group_by(band=band)
        .agg(
            couriers=pl.len(),
            cashouts=pl.col("cashouts").sum(),
            fees=dollars(pl.col("fees").sum()),
            fees_pct_of_pay=ratio(100 * pl.col("fees").sum(), pl.col("pay").sum()),
            margin=dollars((pl.col("fees") - pl.col("costs")).sum()),
            proposed_fees=dollars(pl.col("proposed").sum()),
        )
    )
