"""Fourteen lines of income and cost in the second and third quarters, in all and per completed order."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars, ratio

FIRST_DAY, Q3_START, LAST_DAY = date(2024, 4, 1), date(2024, 7, 1), date(2024, 9, 30)


def _by_quarter(rows: pl.LazyFrame, cents: pl.Expr, day: str = "business_date") -> pl.LazyFrame:
    return rows.filter(pl.col(day).is_between(FIRST_DAY, LAST_DAY)).select(
        q2=(cents * (pl.col(day) < Q3_START)).sum(), q3=(cents * (pl.col(day) >= Q3_START)).sum()
    )


def _order_lines(truth: Truth, orders: pl.LazyFrame, daily: pl.LazyFrame) -> dict[str, pl.LazyFrame]:
    days = orders.select("order_id", "business_date").collect(engine="streaming")
    # The range of ids only narrows the scans: the joins, of frames sorted alike, pick the orders.
    is_near = pl.col("order_id").is_between(days["order_id"].min(), days["order_id"].max())

    def of_orders(rows: pl.LazyFrame, cents: pl.Expr) -> pl.LazyFrame:
        amounts = rows.filter(is_near).select("order_id", cents=cents).sort("order_id")
        return _by_quarter(amounts.join(days.lazy().set_sorted("order_id"), on="order_id"), pl.col("cents"))

    refunded = pl.col("amount_cents") - pl.col("tip_cents") - pl.col("tax_cents") - pl.col("removed_cents")
    withdrawn = pl.col("amount_cents") * pl.col("outcome").ne_missing("won")
    return {
        "merchant_fees": of_orders(truth["store_sales"], pl.col("commission_cents")),
        "customer_fees": _by_quarter(daily, pl.col("charges_cents")),
        "net_error_charges": of_orders(
            truth["error_charges"], pl.col("amount_cents") - pl.col("reversed_cents").fill_null(0)
        ),
        "promotions": _by_quarter(daily, -pl.col("platform_discount_cents")),
        "refunds": of_orders(truth["refund_splits"], -refunded),
        "credits": of_orders(
            truth["wallet_entries"].filter(pl.col("entry_type") == "support_credit"), -pl.col("amount_cents")
        ),
        "processing": of_orders(truth["card_transactions"].filter(pl.col("kind") == "capture"), -pl.col("fee_cents")),
        "chargebacks": of_orders(truth["disputes"], -withdrawn - pl.col("fee_cents")),
    }


def _courier_extras(truth: Truth) -> pl.LazyFrame:
    quests = (
        truth["quest_enrollments"]
        .filter(pl.col("trips") >= pl.col("target_trips"))
        .select("pay_period_id", cents="bonus_cents")
    )
    top_ups = truth["courier_work_weeks"].select(
        "pay_period_id", cents=pl.col("individual_cents") + pl.col("fleet_cents")
    )
    return pl.concat([quests, top_ups]).join(truth["courier_pay_periods"], on="pay_period_id")


def _dated_lines(truth: Truth) -> dict[str, pl.LazyFrame]:
    real_bills = truth["membership_bills"].join(
        truth["accounts"].filter(~pl.col("is_internal")), on="account_id", how="semi"
    )
    earned = truth["membership_revenue"].join(real_bills, on="billing_attempt_id", how="semi")
    food = (
        truth["store_adjustments"]
        .filter(pl.col("adjustment_type") == "cancelled_food")
        .join(
            truth["orders"]
            .filter(~pl.col("is_internal"), pl.col("cancelled_at").is_not_null())
            .select("order_id", "business_date"),
            on="order_id",
        )
    )
    fares = truth["earning_lines"].filter(pl.col("line_type").is_in(["base", "boost", "wait", "correction"]))
    return {
        "ad_revenue": _by_quarter(truth["ad_charges"], pl.col("amount_cents"), "day"),
        "membership": _by_quarter(earned, pl.col("earned_cents"), "month"),
        "company_fees": _by_quarter(truth["company_invoices"], pl.col("fee_cents"), "month"),
        "cancelled_food": _by_quarter(food, -pl.col("amount_cents")),
        "courier_trips": _by_quarter(fares, -pl.col("amount_cents"), "day"),
        "courier_extras": _by_quarter(_courier_extras(truth), -pl.col("cents"), "ends_on"),
    }


def oracle(truth: Truth) -> pl.LazyFrame:
    orders = completed_orders(truth, FIRST_DAY, LAST_DAY)
    sums = pl.col("charges_cents", "platform_discount_cents").sum()
    daily = orders.group_by("business_date").agg(sums, orders=pl.len()).collect(engine="streaming").lazy()
    amounts = _order_lines(truth, orders, daily) | _dated_lines(truth)
    # Each line is one row, so they are collected in turn to keep one large join in memory at a time.
    lines = pl.concat(
        [row.with_columns(line=pl.lit(name)).collect(engine="streaming") for name, row in amounts.items()]
    ).lazy()
    contribution = lines.select(pl.col("q2", "q3").sum(), line=pl.lit("contribution"))
    counts = _by_quarter(daily, pl.col("orders")).select(q2_orders="q2", q3_orders="q3")
    q2, q3 = dollars(pl.col("q2")), dollars(pl.col("q3"))
    q2_each, q3_each = ratio(q2, pl.col("q2_orders")), ratio(q3, pl.col("q3_orders"))
    return (
        pl.concat([lines, contribution])
        .join(counts, how="cross")
        .select(
            "line",
            q2_amount=q2,
            q3_amount=q3,
            q2_per_order=q2_each,
            q3_per_order=q3_each,
            change_per_order=q3_each - q2_each,
        )
    )
