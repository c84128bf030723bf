"""Our own marketing."""

from fiveboro.tasks.families.metric.oracle.facts import Facts, columns, has, percent, total
from fiveboro.tasks.families.metric.oracle.lookup import Lookup
from fiveboro.tasks.families.metric.oracle.sources.shared import ACCOUNT, BY_ACCOUNT
from fiveboro.tasks.oracle_kit import Truth, latest


def messages(truth: Truth) -> Facts:
    bounced, clicked, featuring = has("bounced_at"), has("clicked_at"), has("promotion_id")
    return Facts(
        truth["marketing_messages"],
        "sent_at",
        measures={"click_pct": percent(clicked), "bounce_pct": percent(bounced), "featuring_pct": percent(featuring)},
        dimensions=columns("channel") | BY_ACCOUNT,
        conditions={"arrived": ~bounced, "clicked": clicked, "featuring": featuring},
        lookups=ACCOUNT,
    )


def campaign_days(truth: Truth) -> Facts:
    return Facts(
        latest(truth["spend_reports"], ["campaign_id", "day"], "version"),
        "day",
        measures={name: total(name) for name in ("impressions", "clicks", "claimed_conversions")},
        dimensions=columns("campaign_id", "channel", "objective"),
        lookups=[Lookup("marketing_campaigns", "campaign_id", {"objective": "objective"})],
    )
