"""Campaigns, what they cost, and what they really won."""

from fiveboro.warehouse.schema.table import BasisPoints, Cents, Code, Date, Flag, Int, Text, Utc, table

CAMPAIGNS = table(
    "marketing_campaigns",
    "a campaign",
    key="campaign_id",
    recorded="created_at",
    campaign_id=Int("The campaign"),
    name=Text("Its name"),
    channel=Text("Its channel"),
    theme=Text("Its theme"),
    objective=Code("What it is for", "acquisition retargeting retention"),
    signup_cents=Cents(
        "The planned cost of a credited sign-up in its programme, before noise; 0 unless it is for acquisition"
    ),
    first_day=Date("Its first business day"),
    last_day=Date("Its last"),
    created_at=Utc("When it was set up"),
)

SIGNUPS = table(
    "campaign_signups",
    "an account opened in the year",
    key="account_id",
    recorded="opened_at",
    account_id=Int("The account"),
    signup_channel=Text("Its channel"),
    source=Text("A label for testing estimates: what really brought it"),
    campaign_id=Int("The campaign that is credited with it, tracked or not", null="unless the channel is paid"),
    opened_at=Utc("When it was opened"),
)

SPEND_REPORTS = table(
    "spend_reports",
    "a version of a campaign's figures for a day",
    key="report_id",
    recorded="reported_at",
    report_id=Int("The report"),
    campaign_id=Int("The campaign"),
    channel=Text("Its channel"),
    day=Date("The business day"),
    version=Int("From 1"),
    spend_cents=Cents("The day's whole cost"),
    change_cents=Cents("What this version adds; these sum to the latest cost"),
    impressions=Int("Impressions"),
    clicks=Int("Clicks"),
    claimed_conversions=Int("What the platform claims"),
    signups=Int("The sign-ups that we credit it with"),
    reported_at=Utc("When the report came"),
)

BUDGETS = table(
    "campaign_budgets",
    "a version of a campaign's monthly budget",
    key="campaign_id month version",
    recorded="set_at",
    campaign_id=Int("The campaign"),
    month=Date("The month's first day"),
    version=Int("From 1"),
    reason=Text("Why it was set"),
    budget_cents=Cents("The budget"),
    set_at=Utc("When it was set"),
)

TOUCHES = table(
    "marketing_touches",
    "a touch, with the person behind the device",
    key="touch_id",
    recorded="matched_at",
    touch_id=Int("The touch"),
    campaign_id=Int("The campaign"),
    account_id=Int("The account of whoever saw it"),
    device_id=Int("The device"),
    order_id=Int("The order that it led up to, which may be later than the row", null="with none"),
    is_before_signup=Flag("Whether it led up to the account's sign-up"),
    touch_type=Code("What happened", "click view"),
    touched_at=Utc("When it happened"),
    matched_at=Utc("When it was tied to the device"),
)


PROMOTION_TERMS = table(
    "promotion_terms",
    "a promotion",
    key="promotion_id",
    recorded="created_at",
    promotion_id=Int("The promotion"),
    promotion_type=Text("Its kind"),
    promo_code=Text("Its main code"),
    rate_bps=BasisPoints("The share of the subtotal taken off"),
    cap_cents=Cents("The most taken off"),
    store_share_bps=BasisPoints("The store's share of the cost"),
    first_day=Date("Its first business day"),
    last_day=Date("Its last"),
    created_at=Utc("When it was set up"),
)

OFFER_ENROLLMENTS = table(
    "offer_enrollments",
    "a store's own offer",
    key="store_id",
    recorded="enrolled_at",
    store_id=Int("The store"),
    first_day=Date("Its first business day"),
    last_day=Date("Its last"),
    enrolled_at=Utc("When the store enrolled"),
)

REDEMPTIONS = table(
    "promo_redemptions",
    "a code redeemed or given back",
    key="redemption_id",
    recorded="recorded_at",
    redemption_id=Int("The entry"),
    order_id=Int("The order"),
    promotion_id=Int("The promotion"),
    code=Text("The code entered"),
    code_channel=Text("The channel that hands it out", null="for the main code"),
    amount_cents=Cents("The discount, negative when given back"),
    recorded_at=Utc("When it happened"),
)

MESSAGES = table(
    "marketing_messages",
    "a message, with all that came of it",
    key="message_id",
    recorded="sent_at",
    message_id=Int("The message"),
    campaign_id=Int("The campaign"),
    account_id=Int("The recipient"),
    channel=Code("Its channel", "email push sms"),
    promotion_id=Int("The promotion that it features", null="with none"),
    sent_at=Utc("When it was sent"),
    opened_at=Utc("When it was opened", null="if it was not", known_at="opened_at"),
    clicked_at=Utc("When it was clicked", null="if it was not", known_at="clicked_at"),
    bounced_at=Utc("When it bounced", null="if it did not", known_at="bounced_at"),
    unsubscribed_at=Utc("When it was unsubscribed from", null="if it was not", known_at="unsubscribed_at"),
)

PROMOTION_RULES = table(
    "promotion_rules",
    "a condition of a promotion",
    key="promotion_id rule_type",
    recorded="created_at",
    promotion_id=Int("The promotion"),
    rule_type=Text("The condition"),
    value=Text("Its value"),
    created_at=Utc("When it was set"),
)
