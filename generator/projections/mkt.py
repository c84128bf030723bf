"""Marketing."""

import polars as pl
from polars import col

from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, attach

_RUN = {"first_day": "starts_on", "last_day": "ends_on"}


@projection
def mkt_channels(marketing_channels: Frame) -> Frame:
    return marketing_channels.rename({"channel": "name", "supplier_id": "vendor_id"})


@projection
def mkt_campaigns(marketing_campaigns: Frame) -> Frame:
    return marketing_campaigns.rename(_RUN)


@projection
def mkt_campaign_budgets(campaign_budgets: Frame) -> Frame:
    return campaign_budgets.rename({"month": "month_start", "budget_cents": "amount"})


@projection
def mkt_daily_spend(spend_reports: Frame) -> Frame:
    return spend_reports.with_columns(spend_date="day", spend_micros=col.spend_cents * 10_000)


@projection
def mkt_touches__world(signup_touches: Frame) -> Frame:
    return signup_touches


@projection
def mkt_touches__days(order_touches: Frame) -> Frame:
    return order_touches


@projection
def mkt_messages(marketing_messages: Frame) -> Frame:
    return marketing_messages


@projection
def mkt_message_events(message_responses: Frame) -> Frame:
    return message_responses


@projection
def mkt_promotions(promotion_terms: Frame) -> Frame:
    return promotion_terms.rename(_RUN | {"promo_code": "main_code"})


@projection
def mkt_promotion_rules(promotion_rules: Frame) -> Frame:
    return promotion_rules


@projection
def mkt_promotion_stores(offer_enrollments: Frame) -> Frame:
    return offer_enrollments.rename(_RUN)


@projection
def mkt_promo_codes(promo_codes: Frame) -> Frame:
    return promo_codes


@projection
def mkt_redemptions(promo_redemptions: Frame) -> Frame:
    return promo_redemptions.rename({"store_discount_cents": "store_funded_cents"})


@projection
def truth_marketing_touches__world(signup_touches: Frame) -> Frame:
    return signup_touches.with_columns(order_id=pl.lit(None, pl.Int64), is_before_signup=True)


@projection
def truth_marketing_touches__days(order_touches: Frame) -> Frame:
    return order_touches.with_columns(order_id=pl.when(col.stray_days == 0).then("order_id"), is_before_signup=False)


@projection
def truth_promo_redemptions(promo_redemptions: Frame, promo_codes: Frame) -> Frame:
    return attach(promo_redemptions, promo_codes, "code_id", "code", code_channel="channel")


@projection
def truth_consents__world(consents: Frame) -> Frame:
    return consents


@projection
def truth_consents__days(consents_by_link: Frame) -> Frame:
    return consents_by_link
