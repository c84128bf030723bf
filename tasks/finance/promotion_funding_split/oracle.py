"""Who paid for each promotion, and what stores saved when it displaced their own offer."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, share


def _store_offers(truth: Truth) -> pl.LazyFrame:
    terms = (
        truth["promotion_terms"]
        .filter(pl.col("promotion_type") == "store_offer")
        .select(offer_bps="rate_bps", offer_cap_cents="cap_cents")
    )
    return truth["offer_enrollments"].select("store_id", "first_day", "last_day").join(terms, how="cross")


def oracle(truth: Truth) -> pl.LazyFrame:
    channel_codes = (
        truth["promo_redemptions"]
        .filter(pl.col("code_channel").is_not_null())
        .select("order_id")
        .unique()
        .with_columns(is_channel_code=True)
    )
    is_completed, is_cancelled = pl.col("completed_at").is_not_null(), pl.col("cancelled_at").is_not_null()
    is_displacing = (
        is_completed
        & (pl.col("promotion_type") != "store_offer")
        & pl.col("business_date").is_between("first_day", "last_day")
    )
    offer_cents = pl.min_horizontal(share(pl.col("subtotal_cents"), pl.col("offer_bps")), "offer_cap_cents")
    return (
        truth["orders"]
        .filter(~pl.col("is_internal"), pl.col("business_date").is_between(date(2024, 7, 1), date(2024, 10, 30)))
        .join(truth["promotion_terms"].select("promo_code", "rate_bps", "cap_cents"), on="promo_code")
        .join(channel_codes, on="order_id", how="left")
        .join(_store_offers(truth), on="store_id", how="left")
        .group_by(main_code="promo_code")
        .agg(
            orders_placed=pl.len(),
            orders_cancelled=is_cancelled.sum(),
            our_cost=dollars((pl.col("platform_discount_cents") * ~is_cancelled).sum()),
            store_cost=dollars((pl.col("store_discount_cents") * ~is_cancelled).sum()),
            channel_code_orders=(is_completed & pl.col("is_channel_code")).sum(),
            capped_orders=(
                is_completed & (share(pl.col("subtotal_cents"), pl.col("rate_bps")) > pl.col("cap_cents"))
            ).sum(),
            displacing_orders=is_displacing.sum(),
            store_savings=dollars(((offer_cents - pl.col("store_discount_cents")) * is_displacing).sum()),
        )
    )
