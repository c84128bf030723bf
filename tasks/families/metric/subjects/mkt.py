"""Our messages and our advertising."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import ACCOUNT_JOIN, SIGNUP_CHANNEL
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Party, percent, total


def _had(event: str) -> str:
    return f"t.message_id IN (SELECT message_id FROM mkt_message_events WHERE event_type = '{event}')"


_BOUNCED = Condition("bounced", _had("bounce"), "that bounced", about="bounce", rarity=0.005)
_ARRIVED = Condition("arrived", f"NOT {_had('bounce')}", "that did not bounce", about="bounce")
_CLICKED = Condition("clicked", _had("click"), "that were clicked", rarity=0.02, needs=(_ARRIVED,))
_FEATURING = Condition("featuring", "t.promotion_id IS NOT NULL", "that featured a promotion", rarity=0.03)

MESSAGES = Subject(
    "messages",
    "growth",
    "mkt_messages",
    "marketing messages",
    "sent {}",
    business_day("t.sent_at"),
    150_000,
    joins=ACCOUNT_JOIN,
    keys={"account_id": "t.account_id"},
    terms=(
        percent("click_pct", _CLICKED, "the click rate"),
        percent("bounce_pct", _BOUNCED, "the bounce rate | the percentage that bounced"),
        percent("featuring_pct", _FEATURING, "the percentage featuring a promotion"),
        Party("account_id", "t.account_id", "account"),
        Dimension("channel", "t.channel", "channel", "that went by {}", ("email", "push"), rarity=0.2),
        *(_CLICKED, _FEATURING, SIGNUP_CHANNEL),
    ),
)

_LATEST = """t.version = (
    SELECT max(version) FROM mkt_daily_spend WHERE campaign_id = t.campaign_id AND spend_date = t.spend_date
)"""

SPEND = Subject(
    "campaign_days",
    "growth",
    "mkt_daily_spend",
    "reported days of our marketing campaigns",
    "falling {}",
    "t.spend_date",
    2_500,
    joins={
        "campaign": "JOIN mkt_campaigns AS campaign ON campaign.campaign_id = t.campaign_id",
        "channels": "JOIN mkt_channels AS channels ON channels.channel_id = campaign.channel_id",
    },
    least_level=2,
    rules={"counts the reports that were restated": _LATEST},
    notes={"versions": "A campaign's day counts once, as last reported."},
    terms=(
        total("impressions", "t.impressions", "the impressions", WHOLE),
        total("clicks", "t.clicks", "the clicks | total clicks", WHOLE, rarity=0.3),
        total(
            "claimed_conversions", "t.claimed_conversions", "the conversions that platforms claim", WHOLE, rarity=0.2
        ),
        Party("campaign_id", "t.campaign_id", "campaign"),
        Dimension(
            "channel",
            "channels.name",
            "channel",
            "whose channel is {}",
            ("paid_search", "paid_social"),
            about="objective",
            rarity=0.2,
        ),
        Dimension(
            "objective",
            "campaign.objective",
            "objective of the campaign",
            "whose campaign's objective is {}",
            ("acquisition", "retargeting"),
            rarity=0.2,
        ),
    ),
)

SUBJECTS = (MESSAGES, SPEND)
