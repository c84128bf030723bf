"""Sponsored listings."""

from fiveboro.generator.facts import projection
from fiveboro.generator.frames import Frame


@projection
def ads_campaigns(ad_campaigns: Frame) -> Frame:
    return ad_campaigns.rename({"start_day": "starts_on", "end_day": "ends_on", "daily_budget_cents": "daily_budget"})


@projection
def ads_daily_charges(ad_charges: Frame) -> Frame:
    return ad_charges.rename({"day": "business_date"})
