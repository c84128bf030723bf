"""Stores' sponsored listings."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import STORE_HISTORIES, STORE_JOINS, STORE_TERMS
from fiveboro.tasks.families.metric.terms import (
    WHOLE,
    Condition,
    Dimension,
    Measure,
    Party,
    dollars,
    mean,
    percent,
    total,
)

_VALID = Condition(
    "valid", "t.invalid_reason IS NULL", "that were valid | that passed the click filter", about="validity", rarity=0.8
)
_INVALID = Condition(
    "invalid", "t.invalid_reason IS NOT NULL", "that the click filter rejected", about="validity", rarity=0.04
)
_STORE = Party("store_id", "campaign.store_id", "store")

CLICKS = Subject(
    "ad_clicks",
    "growth",
    "ads_clicks",
    "clicks on sponsored listings",
    "made {}",
    business_day("t.clicked_at"),
    30_000,
    joins={
        "impression": "JOIN ads_impressions AS impression ON impression.impression_id = t.impression_id",
        "campaign": "JOIN ads_campaigns AS campaign ON campaign.campaign_id = impression.campaign_id",
        **STORE_JOINS,
    },
    keys={"store_id": "campaign.store_id"},
    notes={"validity": "Rejected clicks count too.", "internal": "Internal accounts' clicks count."},
    terms=(
        dollars("click_prices", "t.price_cents", "the sum of their auction prices"),
        mean("avg_click_price", "t.price_cents / 100", "the average auction price | the mean price of a click"),
        percent("invalid_pct", _INVALID, "the percentage rejected by the click filter"),
        Dimension("slot", "impression.slot", "slot", "that were on slot {}", (1, 2), rarity=0.1, type=WHOLE),
        *(_STORE, _VALID, _INVALID, *STORE_TERMS),
    ),
)

CHARGES = Subject(
    "ad_charges",
    "growth",
    "ads_daily_charges",
    "daily advertising charges | daily ad charges to stores",
    "with a business date {}",
    "t.business_date",
    20_000,
    joins={"campaign": "JOIN ads_campaigns AS campaign ON campaign.campaign_id = t.campaign_id", **STORE_JOINS},
    keys={"store_id": "campaign.store_id"},
    terms=(
        dollars("ad_revenue", "t.amount_cents", "ad revenue | the total charged"),
        total("valid_clicks", "t.valid_clicks", "the valid clicks | the total of valid clicks", WHOLE),
        mean("avg_ad_charge", "t.amount_cents / 100", "the average charge | the mean amount charged"),
        Measure(
            "revenue_per_click",
            "sum(t.amount_cents) / 100 / sum(t.valid_clicks)",
            "ad revenue per valid click",
            "ratio",
        ),
        Party("campaign_id", "t.campaign_id", "campaign"),
        *(_STORE, *STORE_TERMS, *STORE_HISTORIES),
    ),
)

SUBJECTS = (CLICKS, CHARGES)
