"""Each paid cohort's margin, accumulated month by month against its channel's acquisition spend."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars

CHANNELS = ("paid_search", "paid_social", "partner")
COHORT = ["channel", "cohort"]


def _fares(truth: Truth, orders: pl.LazyFrame) -> pl.LazyFrame:
    """Each order's share of the fares of the trips that carried it."""
    deliveries = (
        truth["delivery_requests"]
        .select("order_id", "trip_id", "drop_position")
        .join(orders, on="order_id", how="semi")
        .collect(engine="streaming")
        .lazy()
    )
    trips = (
        truth["earning_lines"]
        .filter(pl.col("line_type").is_in(["base", "boost", "wait"]))
        .join(deliveries, on="trip_id", how="semi")
        .group_by("trip_id")
        .agg(cents=pl.col("amount_cents").sum())
        .join(truth["trips"].select("trip_id", "is_batch"), on="trip_id", build_side="force_left")
    )
    half = (pl.col("cents") + (pl.col("drop_position") == 1)) // 2
    return (
        deliveries.join(trips, on="trip_id")
        .group_by("order_id")
        .agg(fares=pl.when("is_batch").then(half).otherwise("cents").sum())
    )


def _order_margins(truth: Truth, accounts: pl.LazyFrame) -> pl.LazyFrame:
    # The cohorts place few of the orders, so these narrow every other frame.
    orders = (
        completed_orders(truth, date(2024, 1, 1), date(2024, 12, 31))
        .select("order_id", "account_id", "business_date", "charges_cents", "platform_discount_cents")
        .join(accounts, on="account_id", how="semi")
        .collect(engine="streaming")
        .lazy()
    )
    granted = truth["support_tickets"].group_by("order_id").agg(granted=pl.col("amount_cents").sum())
    income = pl.col("charges_cents") + pl.col("commission_cents")
    return (
        orders.join(truth["store_sales"].select("order_id", "commission_cents"), on="order_id", build_side="force_left")
        .join(granted, on="order_id", how="left")
        .join(_fares(truth, orders), on="order_id", how="left")
        .select(
            "account_id",
            month=pl.col("business_date").dt.month(),
            cents=income - pl.sum_horizontal("platform_discount_cents", "granted", "fares"),
        )
    )


def _membership_margins(truth: Truth) -> pl.LazyFrame:
    return (
        truth["membership_revenue"]
        .filter(pl.col("month").dt.year() == 2024)
        .join(truth["membership_bills"].select("billing_attempt_id", "account_id"), on="billing_attempt_id")
        .select("account_id", month=pl.col("month").dt.month(), cents="earned_cents")
    )


def _spend(truth: Truth) -> pl.LazyFrame:
    return (
        truth["spend_reports"]
        .join(truth["marketing_campaigns"].filter(objective="acquisition"), on="campaign_id", how="semi")
        .group_by("channel", cohort=pl.col("day").dt.month_start())
        .agg(spend=pl.col("change_cents").sum())
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    accounts = (
        truth["accounts"]
        .filter(
            ~pl.col("is_internal"),
            pl.col("signup_channel").is_in(CHANNELS),
            pl.col("opened_day").is_between(date(2024, 1, 1), date(2024, 6, 30)),
        )
        .select("account_id", channel="signup_channel", cohort=pl.col("opened_day").dt.month_start())
    )
    margins = (
        pl.concat([_order_margins(truth, accounts), _membership_margins(truth)])
        .join(accounts, on="account_id")
        .group_by(*COHORT, "month")
        .agg(pl.col("cents").sum())
    )
    age, so_far, spend = pl.col("age"), pl.col("so_far"), pl.col("spend")
    return (
        accounts.group_by(COHORT)
        .agg(accounts=pl.len())
        .join(_spend(truth), on=COHORT, how="left")
        .join(pl.LazyFrame({"month": range(1, 13)}, schema={"month": pl.Int8}), how="cross")
        .join(margins, on=[*COHORT, "month"], how="left")
        .with_columns(pl.col("spend", "cents").fill_null(0), age=pl.col("month") - pl.col("cohort").dt.month() + 1)
        .filter(age >= 1)
        .with_columns(so_far=pl.col("cents").cum_sum().over(COHORT, order_by="age"))
        .group_by(*COHORT, "accounts", "spend")
        .agg(
            three_months=pl.col("cents").filter(age <= 3).sum(),
            to_december=pl.col("cents").sum(),
            months_to_pay_back=age.filter(so_far >= spend).min(),
        )
        .select(
            "channel",
            cohort_month="cohort",
            accounts="accounts",
            spend=dollars(spend),
            acquisition_cost=dollars(spend / pl.col("accounts")),
            margin_three_months=dollars(pl.col("three_months")),
            margin_to_december=dollars(pl.col("to_december")),
            months_to_pay_back="months_to_pay_back",
        )
    )
