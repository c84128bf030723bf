"""Steps between each customer's consecutive completed orders, by the two cuisine families."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, customers


def _steps(truth: Truth) -> pl.LazyFrame:
    poor_ratings = (
        truth["ratings"]
        .filter(pl.col("subject") == "store", pl.col("stars") <= 2)
        .group_by("order_id")
        .agg(pl.col("rated_at").min())
    )
    return (
        completed_orders(truth, date(2024, 1, 1), date(2024, 5, 30))
        .select("order_id", "account_id", "store_id", "business_date", "placed_at")
        .join(customers(truth), on="account_id")
        .join(poor_ratings, on="order_id", how="left")
        .sort("customer_id", "placed_at", "order_id")
        .with_columns(pl.col("customer_id", "store_id", "rated_at").shift().name.prefix("from_"))
        .filter(pl.col("from_customer_id") == pl.col("customer_id"), pl.col("business_date") >= date(2024, 4, 1))
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    later = truth["stores"].select("store_id", "brand_id", to_family="cuisine_family")
    earlier = truth["stores"].select(from_store_id="store_id", from_brand_id="brand_id", from_family="cuisine_family")
    return (
        _steps(truth)
        .join(earlier, on="from_store_id")
        .join(later, on="store_id")
        .group_by("from_family", "to_family")
        .agg(
            steps=pl.len(),
            customers=pl.col("customer_id").n_unique(),
            same_brand_steps=(pl.col("from_brand_id") == pl.col("brand_id")).sum(),
            steps_after_poor_rating=(pl.col("from_rated_at") < pl.col("placed_at")).sum(),
        )
        .with_columns(share_pct=100.0 * pl.col("steps") / pl.col("steps").sum().over("from_family"))
        .select(
            "from_family", "to_family", "steps", "share_pct", "customers", "same_brand_steps", "steps_after_poor_rating"
        )
    )
