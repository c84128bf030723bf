"""Sponsored listings."""

from polars import col

from fiveboro.generator.facts import summary
from fiveboro.generator.frames import Frame


@summary
def ad_click_totals(placements: Frame, ad_campaigns: Frame) -> Frame:
    frame = placements.filter(col.order_id % 5 == 0).join(ad_campaigns, on="store_id")
    frame = frame.filter(col.day.is_between(col.start_day, col.end_day))
    return frame.group_by("campaign_id", "day").agg(valid_clicks=col.day.len(), click_cost_cents=col.bid_cents.sum())
