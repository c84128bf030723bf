"""What each promotion cost us, what its cap saved, and what went to customers outside its audience."""

from datetime import date, timedelta

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, customers, dollars, share


def _outside_audience(truth: Truth, promoted: pl.LazyFrame) -> pl.LazyFrame:
    """The orders that one of their customer's earlier completions rules out."""
    owners = customers(truth)
    tested = (
        promoted.filter(pl.col("audience") != "everyone")
        .join(owners, on="account_id")
        .select("order_id", "customer_id", "placed_at", is_first_only=pl.col("audience") == "no_completed_order")
        .join(owners, on="customer_id")
    )
    is_recent = pl.col("placed_at") - pl.col("completed_at") <= timedelta(days=30)
    ruled_out = (
        truth["orders"]
        .filter(pl.col("business_date").is_between(date(2024, 1, 1), date(2024, 12, 31)))
        .select("account_id", "completed_at")
        .join(tested, on="account_id", build_side="force_right")
        .filter(pl.col("completed_at") < pl.col("placed_at"), pl.col("is_first_only") | is_recent)
    )
    return promoted.join(ruled_out, on="order_id", how="semi")


def oracle(truth: Truth) -> pl.LazyFrame:
    audiences = truth["promotion_rules"].filter(rule_type="audience").select("promotion_id", audience="value")
    terms = truth["promotion_terms"].join(audiences, on="promotion_id", how="left")
    promoted = (
        completed_orders(truth, date(2024, 1, 1), date(2024, 11, 29))
        .filter(pl.col("promo_code").is_not_null())
        .select("order_id", "account_id", "placed_at", "promo_code", "subtotal_cents", "platform_discount_cents")
        .join(terms.select("promo_code", "rate_bps", "cap_cents", "store_share_bps", "audience"), on="promo_code")
        .collect(engine="streaming")
        .lazy()
    )
    funded = pl.col("platform_discount_cents")
    uncapped = share(pl.col("subtotal_cents"), pl.col("rate_bps"))
    is_capped = uncapped > pl.col("cap_cents")
    extra = uncapped - share(uncapped, pl.col("store_share_bps")) - funded
    costs = promoted.group_by("promo_code").agg(
        orders=pl.len(),
        our_cost=dollars(funded.sum()),
        capped_orders=is_capped.sum(),
        saved_by_cap=dollars(extra.filter(is_capped).sum()),
    )
    outside = (
        _outside_audience(truth, promoted)
        .group_by("promo_code")
        .agg(outside_audience=pl.len(), outside_cost=dollars(funded.sum()))
    )
    return (
        terms.select("promo_code", cap=dollars(pl.col("cap_cents")))
        .join(costs, on="promo_code", how="left")
        .join(outside, on="promo_code", how="left")
        .fill_null(0)
        .rename({"promo_code": "main_code"})
    )
