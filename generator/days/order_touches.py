"""The advertisements that customers saw between orders."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, FIRST_DAY, HOUR, LAST_DAY, MINUTE, business_day, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact, summary
from fiveboro.generator.engine.frames import Frame, attach, repeated, stack
from fiveboro.generator.engine.plan import Chunk, Size
from fiveboro.generator.world.campaigns import PROGRAM, campaign_for

_SEARCH = PROGRAM["paid_search", "returning"]
_PROGRAMS = {_SEARCH: 25, PROGRAM["paid_social", "reminders"]: 40, PROGRAM["display", "banners"]: 35}
# A fortnight before each quarter ends, Marketing spends what is left on searches for our own name.
_SPENDING_DAYS = [day_number(f"2024-{day}") for day in ("03-18", "06-17", "09-17", "12-18")]
_MOST_TOUCHES = 3


@fact
def order_touches(situations: Frame, link_traits: Frame, chunk: Chunk, size: Size, dice: Dice) -> Frame:
    """Retargeting reaches only a device that we know. Half of the touches stray by days, and win nothing.

    A few clicks pass through a search advertisement's redirect, so that two campaigns log them in the same second.
    """
    roll = dice.by("order_id", "nth")
    frame = situations.select("order_id", "account_id", "link_id", "device_id", "placed_at")
    order = dice.by("order_id")
    frame = frame.with_columns(searches=business_day(col.placed_at).is_in(_SPENDING_DAYS) & order.chance("name", 0.8))
    touches = order.choice("touches", {0: 78, 1: 15, 2: 5, _MOST_TOUCHES: 2})
    frame = repeated(frame, when("searches").then(1).otherwise(touches), "nth").with_columns(
        program=when("searches").then(_SEARCH).otherwise(roll.choice("program", _PROGRAMS)),
        stray_days=(roll.chance("strays", 0.5) & ~col.searches) * roll.between("days", -9, 9),
    )
    frame = frame.with_columns(is_click=(col.program == _SEARCH) | roll.chance("clicked", 0.22))
    lead = 5 * MINUTE + roll.about("lead", when(col.is_click).then(25 * MINUTE).otherwise(16 * HOUR), 1.0)
    frame = frame.with_columns(touched_at=col.placed_at - lead + col.stray_days * DAY)
    redirected = frame.filter(col.is_click, col.program != _SEARCH, roll.chance("redirected", 0.04))
    frame = stack(frame, redirected.with_columns(col.nth + _MOST_TOUCHES, program=_SEARCH))
    frame = attach(frame, link_traits, "link_id", "added_at")
    frame = frame.with_columns(day=business_day(col.touched_at))
    frame = frame.filter(col.touched_at > col.added_at, col.day.is_between(FIRST_DAY, LAST_DAY)).with_columns(
        campaign_id=campaign_for(col.program, size),
        touch_type=when(col.is_click).then(lit("click")).otherwise(lit("view")),
        matched_at="touched_at",
    )
    return chunk.numbered(frame, "touch_id", "touched_at", "order_id", "nth")


def touch_counts(touches: Frame) -> Frame:
    return touches.group_by("campaign_id", "day").agg(
        touches=pl.len().cast(pl.Int64), tracked_clicks=(col.touch_type == "click").sum().cast(pl.Int64)
    )


@summary
def daily_order_touches(order_touches: Frame) -> Frame:
    return touch_counts(order_touches)
