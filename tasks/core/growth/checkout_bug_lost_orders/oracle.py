"""The release whose checkouts failed most, week by week, with what became of its failed sessions."""

from datetime import date, timedelta

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, customers, dollars

YEAR = (date(2024, 1, 1), date(2024, 12, 31))
PATIENCE = timedelta(hours=2)


def _checkouts(truth: Truth) -> pl.LazyFrame:
    internal = truth["accounts"].filter("is_internal").select("account_id").collect().to_series()
    is_internal = pl.col("account_id").is_in(internal.implode()).fill_null(False)
    return truth["app_visits"].filter(
        pl.col("business_date").is_between(*YEAR), pl.col("checkout_at").is_not_null(), ~is_internal
    )


def _outcomes(truth: Truth, failed: pl.DataFrame) -> pl.LazyFrame:
    """Each week's failed sessions, by what the customer did in the next two hours."""
    owners = customers(truth)
    carts = (
        truth["shopping_carts"]
        .filter(pl.col("cart_id").is_in(failed["cart_id"].implode()))
        .select("cart_id", "value_cents", cart_store_id="store_id")
    )
    sessions = failed.lazy().join(carts, on="cart_id").join(owners, on="account_id", how="left").collect().lazy()
    starts = failed["started_at"]
    orders = (
        completed_orders(truth, *YEAR)
        .filter(pl.col("placed_at").is_between(pl.lit(starts.min()), pl.lit(starts.max()) + PATIENCE))
        .select("account_id", "store_id", "placed_at", day=pl.col("placed_at").dt.date())
        .join(owners.join(sessions, on="customer_id", how="semi"), on="account_id")
    )
    deadline = pl.col("started_at") + PATIENCE
    followed = (
        sessions.with_columns(day=pl.date_ranges(pl.col("started_at").dt.date(), deadline.dt.date()))
        .explode("day")
        .join(orders, on=["customer_id", "day"])
        .filter(pl.col("placed_at").is_between("started_at", deadline, closed="right"))
        .group_by("session_id")
        .agg(is_rescued=(pl.col("store_id") == pl.col("cart_store_id")).any())
    )
    is_lost = pl.col("is_rescued").is_null()
    return (
        sessions.join(followed, on="session_id", how="left")
        .group_by("week_start")
        .agg(
            rescued=pl.col("is_rescued").sum(),
            diverted=(~pl.col("is_rescued")).sum(),
            lost=is_lost.sum(),
            lost_cart_value=dollars(pl.col("value_cents").filter(is_lost).sum()),
        )
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    sessions = _checkouts(truth)
    checkouts, errors = pl.col("checkouts"), pl.col("errors")
    has_error, week_start = pl.col("error_code").is_not_null(), pl.col("business_date").dt.truncate("1w")
    daily = (
        sessions.group_by("business_date", "release_id")
        .agg(checkouts=pl.len().cast(pl.Int64), errors=has_error.sum().cast(pl.Int64))
        .collect(engine="streaming")
        .lazy()
    )
    weekly = daily.group_by("release_id", week_start=week_start).agg(checkouts.sum(), errors.sum())
    bad_release = (
        weekly.group_by("release_id")
        .agg(checkouts.sum(), errors.sum())
        .filter(200 * checkouts >= checkouts.sum())
        .sort(errors / checkouts, "release_id", descending=[True, False])
        .head(1)
        .select("release_id")
    )
    others = (
        weekly.join(bad_release, on="release_id", how="anti")
        .group_by("week_start")
        .agg(other_rate=errors.sum() / checkouts.sum())
    )
    bad_days = daily.filter(errors > 0).join(bad_release, on="release_id").collect()
    failed = (
        sessions.filter(has_error, *(pl.col(c).is_in(bad_days[c].implode()) for c in ("business_date", "release_id")))
        .select("session_id", "account_id", "cart_id", "started_at", week_start=week_start)
        .collect(engine="streaming")
    )
    return (
        weekly.join(bad_release, on="release_id")
        .join(others, on="week_start", how="left")
        .join(_outcomes(truth, failed), on="week_start", how="left")
        .select(
            "week_start",
            "release_id",
            "checkouts",
            "errors",
            (100 * pl.col("other_rate")).alias("other_error_pct"),
            (errors - checkouts * pl.col("other_rate")).alias("excess_errors"),
            pl.col("rescued", "diverted", "lost", "lost_cart_value").fill_null(0),
        )
    )
