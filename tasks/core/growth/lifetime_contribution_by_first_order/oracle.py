"""What newcomers brought in and cost over their first 180 days, by the cuisine family of their first order."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, customers, dollars

INCOME = ["order_revenue", "membership_cash"]
COSTS = ["incentives", "fares", "failures", "payment_costs"]


def _collected(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.collect(engine="streaming").lazy()


def _of_orders(rows: pl.LazyFrame, orders: pl.LazyFrame) -> pl.LazyFrame:
    """The rows of these orders, with their cuisine family. Both sides are sorted, so the join is a merge."""
    return rows.drop_nulls("order_id").sort("order_id").join(orders.select("order_id", "cuisine_family"), on="order_id")


def _fares(truth: Truth, orders: pl.LazyFrame) -> pl.LazyFrame:
    """Each of the orders' deliveries, with its share of the fares of the trip that carried it."""
    deliveries = truth["delivery_requests"].select("order_id", "trip_id", "drop_position").drop_nulls("trip_id")
    fares = truth["earning_lines"].filter(pl.col("line_type").is_in(["base", "boost", "wait"]))
    carried = _collected(_of_orders(deliveries, orders).sort("trip_id"))
    trips = (
        fares.join(carried, on="trip_id", how="semi")
        .sort("trip_id")
        .group_by("trip_id", maintain_order=True)
        .agg(cents=pl.col("amount_cents").sum())
    )
    half = (pl.col("cents") + (pl.col("drop_position") == 1)) // 2
    return (
        carried.join(trips, on="trip_id")
        .join(truth["trips"].select("trip_id", "is_batch").sort("trip_id"), on="trip_id")
        .select("cuisine_family", fares=pl.when("is_batch").then(half).otherwise("cents"))
    )


def _first_orders(truth: Truth, owners: pl.LazyFrame) -> pl.LazyFrame:
    veterans = (
        truth["accounts"]
        .filter(pl.col("opened_day") < date(2024, 1, 1))
        .select("account_id")
        .join(owners, on="account_id")
    )
    return (
        completed_orders(truth, date(2024, 1, 1), date(2024, 6, 30))
        .select("order_id", "account_id", "store_id", "placed_at", "is_late", first_day="business_date")
        .join(owners.join(veterans, on="customer_id", how="anti"), on="account_id")
        .sort("placed_at", "order_id")
        .group_by("customer_id")
        .agg(pl.col("store_id", "is_late", "first_day").first())
        .join(truth["stores"].select("store_id", "cuisine_family"), on="store_id")
        .with_columns(pl.col("cuisine_family").cast(pl.Categorical))
    )


def _order_amounts(truth: Truth) -> list[pl.LazyFrame]:
    """Whatever is booked against an order outside the order itself, each frame under one of the totals."""
    captures = truth["card_transactions"].filter(source_type="order", kind="capture")
    is_disputed = pl.col("intent_id").is_in(truth["disputes"].select("intent_id").collect().to_series().implode())
    disputes = truth["disputes"].join(captures.filter(is_disputed), on="intent_id", how="semi")
    amount = pl.col("amount_cents")
    return [
        truth["store_sales"].select("order_id", order_revenue="commission_cents"),
        truth["wallet_entries"].filter(entry_type="referral_reward").select("order_id", incentives=amount),
        truth["support_tickets"].select("order_id", failures=amount),
        truth["store_adjustments"].filter(adjustment_type="cancelled_food").select("order_id", failures=amount),
        truth["error_charges"].select("order_id", failures=pl.col("reversed_cents").fill_null(0) - amount),
        captures.select("order_id", payment_costs="fee_cents"),
        disputes.select("order_id", payment_costs=pl.col("fee_cents") + amount * pl.col("outcome").ne_missing("won")),
    ]


def _in_horizon(rows: pl.LazyFrame, horizons: pl.LazyFrame, day: str) -> pl.LazyFrame:
    return rows.join(horizons, on="account_id").filter(
        (pl.col(day) - pl.col("first_day")).dt.total_days().is_between(0, 179)
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    owners = customers(truth)
    firsts = _collected(_first_orders(truth, owners))
    horizons = owners.join(firsts, on="customer_id").select("account_id", "first_day", "cuisine_family")
    orders = _in_horizon(truth["orders"].filter(~pl.col("is_internal")), horizons, "business_date")
    orders = orders.select("order_id", "cuisine_family", "completed_at", "charges_cents", "platform_discount_cents")
    orders = _collected(orders.sort("order_id"))
    bills = _in_horizon(truth["membership_bills"].filter("is_paid"), horizons, "day")
    entries = [
        firsts.select("cuisine_family", customers=1, late_first_orders="is_late"),
        orders.drop_nulls("completed_at").select(
            "cuisine_family", completed_orders=1, order_revenue="charges_cents", incentives="platform_discount_cents"
        ),
        _fares(truth, orders),
        *(_of_orders(amounts, orders).drop("order_id") for amounts in _order_amounts(truth)),
        bills.select("cuisine_family", membership_cash="amount_cents"),
    ]
    totals = [_collected(entry.group_by("cuisine_family").agg(pl.all().cast(pl.Int64).sum())) for entry in entries]
    value = pl.sum_horizontal(INCOME) - pl.sum_horizontal(COSTS)
    return (
        pl.concat(totals, how="diagonal")
        .group_by(pl.col("cuisine_family").cast(pl.String))
        .agg(pl.col("customers", "late_first_orders", "completed_orders", *INCOME, *COSTS).sum())
        .with_columns(dollars(pl.col(*INCOME, *COSTS)), value_per_customer=dollars(value / pl.col("customers")))
    )
