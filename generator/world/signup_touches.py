"""The advertisements that people saw before they signed up."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, FIRST_DAY, HOUR, MINUTE, business_day
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.campaigns import PROGRAM, THEME_SHARES, campaign_for
from fiveboro.generator.world.levers import PAID_CHANNELS
from fiveboro.generator.world.policies import policy


def _programs(*channels: str) -> dict[int, float]:
    themed = ((theme, number) for (channel, theme), number in PROGRAM.items() if channel in channels)
    return {number: THEME_SHARES[theme] for theme, number in themed if theme in THEME_SHARES}


@fact
def campaign_signups(accounts: Frame, size: Size, dice: Dice) -> Frame:
    """The year's new accounts, each with the campaign that is credited with it if its channel is a paid one."""
    roll = dice.by("account_id")
    frame = accounts.select("account_id", "signup_channel", "source", "won_day", "opened_at", day="opened_day")
    frame = frame.filter(col.day >= FIRST_DAY)
    program = pl.coalesce(
        when(col.signup_channel == channel).then(roll.choice("theme", _programs(channel))) for channel in PAID_CHANNELS
    )
    return frame.with_columns(campaign_id=campaign_for(program, size), program=program)


@fact
def signup_touches(
    campaign_signups: Frame, habits: Frame, device_links: Frame, policies: Frame, size: Size, dice: Dice
) -> Frame:
    """Tracking misses some winning clicks, and finds earlier touches that won nothing."""
    account, roll = dice.by("account_id"), dice.by("account_id", "nth")
    is_paid = col.program.is_not_null()
    mulled = (col.day - col.won_day).fill_null(0) * DAY
    winning = campaign_signups.filter(is_paid, account.chance("tracked", 0.86)).with_columns(
        nth=-1, touch_type=lit("click"), lead=mulled + MINUTE + account.about("lead", 9 * MINUTE, 0.9)
    )
    count = when(is_paid).then(account.between("assists", 0, 3)).otherwise(account.choice("seen", {0: 7, 1: 2, 2: 1}))
    earlier = repeated(campaign_signups, count, "nth").with_columns(
        program=roll.choice("program", _programs(*PAID_CHANNELS)), lead=4 * HOUR + roll.about("lead", 48 * HOUR, 0.9)
    )
    is_search = col.program.is_in(list(_programs("paid_search")))
    earlier = earlier.with_columns(
        touch_type=when(is_search | roll.chance("clicked", 0.2)).then(lit("click")).otherwise(lit("view"))
    )
    frame = stack(winning, earlier).with_columns(touched_at=col.opened_at - col.lead)
    frame = frame.with_columns(day=business_day(col.touched_at)).filter(col.day >= FIRST_DAY)
    channel_id = col.program.replace_strict({n: c for c, name in enumerate(PAID_CHANNELS, 1) for n in _programs(name)})
    frame = frame.filter(policy(policies, "ad_spend", scope_id=channel_id) > 0)
    frame = attach(frame, habits, "account_id", link_id="first_link_id")
    frame = attach(frame, device_links, "link_id", "device_id", seen_at=col.added_at.min().over("device_id"))
    frame = frame.select(
        "account_id",
        "device_id",
        "day",
        "nth",
        "touch_type",
        "touched_at",
        campaign_id=campaign_for(col.program, size),
        matched_at=pl.max_horizontal("touched_at", "seen_at"),
    )
    return numbered(frame, "touch_id", "matched_at", "account_id", "nth", first=size.first_closing_id)
