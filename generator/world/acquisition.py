"""What brings people to sign up: their own interest or our advertising, and which channel takes the credit."""

import numpy as np
import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, as_date
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, numbered, repeated
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.world.levers import PAID_CHANNELS
from fiveboro.generator.world.policies import policy

SOURCES = ("organic", *PAID_CHANNELS)
_LONGEST_LAG = 6


@fact
def ad_plan(policies: Frame, scenario: Scenario, dice: Dice) -> Frame:
    """A row for each day and source, where source 0 is organic. Marketing spends most in the seasons of most interest.

    `level` is spend against the usual, `is_live` whether the channel ran, and `signups` what the source is expected to
    bring, against a usual day's from all sources.
    """
    frame = repeated(counting("day", FIRST_DAY, LAST_DAY), len(SOURCES), "source_id")
    frame = frame.with_columns(source=lit(pl.Series(SOURCES)).gather(col.source_id), month=as_date(col.day).dt.month())
    angle, wave = (col.day - FIRST_DAY) / 366 * 2 * np.pi, dice.by(col.day * 0)
    interest = 0.22 * (angle + wave.uniform("year", 0, 7)).cos() + 0.1 * (2 * angle + wave.uniform("half", 0, 7)).cos()
    frame = frame.with_columns(interest=interest.exp()).with_columns(
        level=col.interest.mean().over("month") ** 1.5 * dice.by("month", "source_id").skewed("budget", 1, 0.1),
        is_live=policy(policies, "ad_spend", scope_id=col.source_id.clip(1)) > 0,
    )
    shares = {channel: scenario.of_source(channel, "signups") for channel in PAID_CHANNELS}
    claims = {channel: scenario.of_source(channel, "claims") for channel in PAID_CHANNELS}
    paid = col.source.replace_strict(shares, default=0.0) * col.level**scenario.ad_returns * col.is_live
    return numbered(frame, "plan_row").with_columns(
        signups=when(col.source_id == 0).then((1 - sum(shares.values())) * col.interest).otherwise(paid),
        claims=col.source.replace_strict(claims, default=0.0) * col.is_live,
    )


def with_signups(frame: Frame, is_won: pl.Expr, ad_plan: Frame, scenario: Scenario, roll: Dice) -> Frame:
    """Redraws the `opened_day` of those who are won in the year: some days after `won_day`, if an advertisement did it.

    Everyone else's source has nothing to do with the year's spend.
    """
    open_days = ad_plan.filter(col.day < LAST_DAY)
    frame = frame.with_columns(plan_row=roll.choice("won", dict(open_days["plan_row", "signups"].rows())))
    frame = attach(frame, ad_plan, "plan_row", "source", won_day="day").with_columns(is_won=is_won)
    lag = (-(1 - roll.uniform("lag")).log() * scenario.ad_days).cast(pl.Int64).clip(0, _LONGEST_LAG)
    day = col.won_day + when((col.source != "organic") & (col.won_day + lag < LAST_DAY)).then(lag).otherwise(0)
    return frame.with_columns(
        opened_day=when("is_won").then(day).otherwise("opened_day"),
        source=when(col.is_won | (col.opened_day < FIRST_DAY)).then("source").otherwise(lit("organic")),
        won_day=when(col.is_won & (col.source != "organic")).then("won_day"),
    ).drop("plan_row", "is_won")


def with_channels(frame: Frame, ad_plan: Frame, scenario: Scenario, roll: Dice) -> Frame:
    """`source` is what really brought each account, and sets its worth. A running channel claims some organic ones."""
    is_referred = col.referrer_id.is_not_null()
    frame = frame.with_columns(
        source=when(is_referred).then(lit("referral")).otherwise("source"),
        won_day=when(~is_referred).then("won_day"),
        spot=roll.uniform("claimed"),
    )
    passed = ad_plan.select(col.claims.cum_sum().over("day")).to_series()
    first_row = (col.opened_day - FIRST_DAY).clip(0) * len(SOURCES)
    claimant = pl.coalesce(
        when(col.spot < lit(passed).gather(first_row + nth)).then(lit(channel))
        for nth, channel in enumerate(PAID_CHANNELS, 1)
    )
    worth = {source: scenario.of_source(source, "worth") for source in (*SOURCES, "referral")}
    return frame.with_columns(
        signup_channel=when(col.source == "organic").then(claimant).fill_null(col.source),
        appetite=col.appetite * col.source.replace_strict(worth),
    ).drop("spot")
