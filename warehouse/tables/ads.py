"""Sponsored listings."""

from fiveboro.warehouse.schema import Cents, Code, Date, Dollars, Int, Ref, Utc, table

CAMPAIGNS = table(
    "ads_campaigns",
    "a store's sponsored-listing campaign",
    key="campaign_id",
    recorded="created_at",
    campaign_id=Int("The campaign"),
    store_id=Ref("mer_stores", "The store, which runs one campaign at a time"),
    starts_on=Date("The first business day booked"),
    ends_on=Date("The last business day booked, even if the store closes sooner"),
    bid_cents=Cents("The most that a click may cost"),
    daily_budget=Dollars("The most that a business day may cost"),
    managed_by=Code("Who set it up", "store account_manager"),
    created_at=Utc("When it was booked"),
)

DAILY_CHARGES = table(
    "ads_daily_charges",
    "a campaign's charge for a day with a valid click",
    key="charge_id",
    recorded="charged_at",
    charge_id=Int("The charge"),
    campaign_id=Ref("ads_campaigns", "The campaign"),
    business_date=Date("The business day of the clicks"),
    valid_clicks=Int("Valid clicks, those beyond the budget included"),
    amount_cents=Cents("The amount to deduct from what the store is owed"),
    charged_at=Utc("When it was raised, at the end of the business day"),
)
