"""Where the regulars of each closed store ordered in the eight weeks after, against the eight weeks before."""

from datetime import date, timedelta

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, customers, dollars, in_force

FIRST_DAY, LAST_DAY = date(2024, 4, 1), date(2024, 9, 30)
SPAN = timedelta(days=56)
REGULAR = ["closed_id", "customer_id"]


def _habits(truth: Truth, closures: pl.LazyFrame) -> pl.LazyFrame:
    """Each regular's orders and sales at each store, before and after the closure."""
    orders, owners = completed_orders(truth, FIRST_DAY - SPAN, LAST_DAY + SPAN), customers(truth)
    day = pl.col("day")
    before = pl.col("business_date").is_between(day - SPAN, day, closed="left")
    after = pl.col("business_date").is_between(day, day + SPAN, closed="left")
    regulars = (
        orders.select("account_id", "business_date", closed_id="store_id")
        .join(closures, on="closed_id")
        .filter(before)
        .join(owners, on="account_id")
        .group_by(*REGULAR, "day")
        .len()
        .filter(pl.col("len") >= 2)
        .join(owners, on="customer_id")
        .collect(engine="streaming")
    )
    return (
        orders.select("account_id", "store_id", "business_date", "subtotal_cents")
        .join(regulars.lazy(), on="account_id")
        .filter(before | after)
        .group_by(*REGULAR, "store_id")
        .agg(
            orders_before=before.sum(),
            orders_after=after.sum(),
            cents_before=(pl.col("subtotal_cents") * before).sum(),
            cents_after=(pl.col("subtotal_cents") * after).sum(),
        )
        .collect(engine="streaming")
        .lazy()
    )


def _described(truth: Truth, rows: pl.LazyFrame) -> pl.LazyFrame:
    """Adds the cuisine of the rows' store, and its neighbourhood on their day."""
    locations = truth["store_locations"].select("store_id", "effective_from", "recorded_at", "neighborhood")
    cuisines = truth["stores"].select("store_id", "cuisine", "cuisine_family")
    return (
        in_force(rows, locations, ["store_id"], "day")
        .drop("effective_from", "recorded_at")
        .join(cuisines, on="store_id")
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    closed = truth["store_statuses"].filter(pl.col("status") == "closed", pl.col("day").is_between(FIRST_DAY, LAST_DAY))
    closures = _described(truth, closed.select("store_id", "day", "reason")).rename({"store_id": "closed_id"})
    closure_days = closures.select("closed_id", "day").collect().lazy()
    habits = _habits(truth, closure_days)
    favourites = (
        habits.filter(pl.col("orders_after") > 0)
        .sort("orders_after", "cents_after", -pl.col("store_id"))
        .group_by(REGULAR)
        .agg(pl.col("store_id", "orders_before").last())
        .join(closure_days, on="closed_id")
    )
    at_closed_store = pl.col("store_id") == pl.col("closed_id")
    outcome = (
        pl.when(pl.col("store_id").is_null())
        .then(pl.lit("gone"))
        .when(pl.col("cuisine") == pl.col("cuisine_new"))
        .then(pl.lit("same cuisine"))
        .when(pl.col("cuisine_family") == pl.col("cuisine_family_new"))
        .then(pl.lit("same family"))
        .otherwise(pl.lit("other"))
    )
    return (
        habits.group_by(REGULAR)
        .agg(
            closed_cents=pl.col("cents_before").filter(at_closed_store).sum(),
            other_cents=pl.col("cents_before").filter(~at_closed_store).sum(),
            cents_after=pl.col("cents_after").sum(),
        )
        .join(closures, on="closed_id")
        .join(_described(truth, favourites), on=REGULAR, how="left", suffix="_new")
        .group_by("reason", outcome=outcome)
        .agg(
            regulars=pl.len(),
            new_to_favourite=(pl.col("orders_before") == 0).sum(),
            favourite_nearby=(pl.col("neighborhood") == pl.col("neighborhood_new")).sum(),
            closed_store_sales_before=dollars(pl.col("closed_cents").sum()),
            other_sales_before=dollars(pl.col("other_cents").sum()),
            sales_after=dollars(pl.col("cents_after").sum()),
        )
    )
