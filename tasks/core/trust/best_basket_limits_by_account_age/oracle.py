"""Every schedule's losses, by summing orders under the strictest schedule that would still let each of them happen."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, customers, dollars

BANDS = {"limit_0_days": 0, "limit_1_to_6": 1, "limit_7_to_29": 7, "limit_30_to_179": 30, "limit_180_plus": 180}
LIMITS = list(BANDS)
NO_LIMIT = 20  # Limits are in tens of dollars.
MEASURES = ["sales", "cost", "customers"]
PARTS = 8  # Customers are replayed a part at a time, to keep the sorts small.


def _orders(truth: Truth) -> pl.DataFrame:
    """In order of id, as the truth has them."""
    is_won = pl.col("outcome").eq_missing("won")
    costs = truth["disputes"].select(
        "order_id", cost=pl.col("fee_cents") + pl.when(is_won).then(0).otherwise("amount_cents")
    )
    accounts = truth["accounts"].select("account_id", "opened_at").join(customers(truth), on="account_id")
    return (
        truth["orders"]
        .filter(~pl.col("is_internal"), pl.col("business_date").is_between(date(2024, 1, 1), date(2024, 10, 30)))
        .select("order_id", "account_id", "placed_at", "completed_at", "subtotal_cents")
        .join(accounts, on="account_id", maintain_order="left")
        .join(costs, on="order_id", how="left", maintain_order="left")
        .select(
            pl.col("customer_id").cast(pl.Int32),
            "placed_at",
            age=(pl.col("placed_at") - pl.col("opened_at")).dt.total_days().clip(lower_bound=0).cast(pl.Int16),
            needs=((pl.col("subtotal_cents") + 999) // 1_000).clip(1, NO_LIMIT).cast(pl.Int8),
            sales=pl.when(pl.col("completed_at").is_not_null()).then("subtotal_cents").otherwise(0).cast(pl.Int32),
            cost=pl.col("cost").fill_null(0).cast(pl.Int32),
        )
        .collect(engine="streaming")
    )


def _by_strictest_schedule(orders: pl.DataFrame) -> pl.DataFrame:
    """An order happens only if it and all its customer's earlier ones pass. A customer stays if their last one does."""
    # Limits never fall with age, so an order binds its own band and every older one.
    is_bound = [pl.col("age") < next_start for next_start in list(BANDS.values())[1:]] + [pl.col("age") >= 0]
    # Each customer starts above all before them, so one running maximum serves for everyone.
    floor = pl.col("customer_id").cast(pl.Int64) * NO_LIMIT
    return (
        orders.sort("placed_at", maintain_order=True)
        .sort("customer_id", maintain_order=True)
        .select(
            *(
                ((floor + pl.when(bound).then("needs").otherwise(1)).cum_max() - floor).cast(pl.Int8).alias(limit)
                for limit, bound in zip(LIMITS, is_bound, strict=True)
            ),
            "sales",
            "cost",
            customers=pl.col("customer_id").ne_missing(pl.col("customer_id").shift(-1)),
        )
        .group_by(LIMITS)
        .agg(pl.col(MEASURES).cast(pl.Int64).sum())
    )


def _schedules() -> pl.LazyFrame:
    steps = pl.LazyFrame({"step": range(1, NO_LIMIT + 1)}).cast(pl.Int8)
    schedules = steps.rename({"step": LIMITS[0]})
    for band, limit in enumerate(LIMITS[1:]):
        schedules = schedules.join(steps, how="cross").filter(pl.col("step") >= pl.col(LIMITS[band]))
        schedules = schedules.rename({"step": limit})
    return schedules


def _losses(strictest: pl.LazyFrame) -> pl.LazyFrame:
    """What each schedule loses. It keeps the sum over all the schedules that are nowhere looser than it."""
    kept = _schedules().join(strictest, on=LIMITS, how="left").fill_null(0).sort(LIMITS).collect()
    # Oldest band first, so that no partial sum needs a schedule whose limits fall.
    for limit in reversed(LIMITS):
        kept = kept.with_columns(pl.col(MEASURES).cum_sum().over([other for other in LIMITS if other != limit]))
    return kept.lazy().with_columns(
        *(pl.col(measure).max() - pl.col(measure) for measure in MEASURES), all_cost=pl.col("cost").max()
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    orders = _orders(truth)
    parts = [_by_strictest_schedule(orders.filter(pl.col("customer_id") % PARTS == part)) for part in range(PARTS)]
    return (
        _losses(pl.concat(parts).lazy().group_by(LIMITS).sum())
        .join(pl.LazyFrame({"target_pct": range(10, 100, 10)}), how="cross")
        .filter(100 * pl.col("cost") >= pl.col("target_pct") * pl.col("all_cost"))
        .sort("sales", "cost", *LIMITS, descending=[False, True, *(True for _ in LIMITS)])
        .unique("target_pct", keep="first", maintain_order=True)
        .select(
            "target_pct",
            *(pl.when(pl.col(limit) < NO_LIMIT).then(pl.col(limit).cast(pl.Int64) * 10) for limit in LIMITS),
            sales_lost=dollars(pl.col("sales")),
            cost_avoided=dollars(pl.col("cost")),
            customers_lost="customers",
        )
    )
