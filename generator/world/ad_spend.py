"""What acquisition campaigns plan to spend each day, and what they then spend."""

import polars as pl
from polars import col

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, joined, repeated
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.campaigns import THEME_SHARES
from fiveboro.generator.world.policies import policy

# Of all accounts, about this share are opened in the year without a referral.
_UNREFERRED_SIGNUPS = 0.53


@fact
def acquisition_spend(marketing_campaigns: Frame, ad_plan: Frame, policies: Frame, size: Size, dice: Dice) -> Frame:
    """A channel's budget pays for the sign-ups that it will be credited with, whether or not it brings them."""
    organic = col.signups.first().over("day")
    channels = ad_plan.with_columns(credited=(col.signups + organic * col.claims) / col.signups.sum())
    channels = channels.select(
        "day", "source_id", channel="source", pace=col.level * col.is_live, credited=col.credited.sum().over("source")
    ).with_columns(planned_signups=col.credited * col.pace / col.pace.sum().over("channel"))
    campaigns = marketing_campaigns.filter(objective="acquisition")
    frame = repeated(campaigns, col.last_day - col.first_day + 1, "nth").with_columns(day=col.first_day + col.nth)
    portion = col.theme.replace_strict(THEME_SHARES) / pl.len().over("channel", "theme", "day")
    frame = joined(frame, channels, "day", "channel").with_columns(
        planned_cents=col.planned_signups * size.accounts * _UNREFERRED_SIGNUPS * portion * col.signup_cents
    )
    paced = col.planned_cents * policy(policies, "ad_spend", scope_id=col.source_id) / 100
    efficiency = dice.by("campaign_id").skewed("efficiency", 1, 0.06)
    spend = dice.by("campaign_id", "day").about("auction", paced * efficiency, 0.1)
    return frame.select("campaign_id", "day", "planned_cents", spend_cents=spend)
