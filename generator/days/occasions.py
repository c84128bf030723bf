"""What an order is for: who eats it, and at which meal."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import DAY, HOUR, day_number, wall_clock
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach
from fiveboro.generator.world.policies import MINIMUM_SUBTOTAL_CENTS, policy

MOST_LINES = 7
_USUAL_LINES = 2.5
_THANKSGIVING = day_number("2024-11-28")


@fact
def occasions(placements: Frame, households: Frame, policies: Frame, dice: Dice) -> Frame:
    """How much each customer wants, and whether it is their usual at that store, which `taste_key` then stands for.

    One who `tops_up` has a spare line in mind, to avoid the small-order fee. A party spends at least `party_cents`.
    """
    roll = dice.by("order_key")
    frame = placements.select(
        *("order_id", "order_key", "account_id", "store_id", "day", "placed_at", "is_away", "is_pickup"),
        has_promotion=col.promotion_id.is_not_null(),
        hour=(wall_clock(col.placed_at) - col.day * DAY) // HOUR,
        floor=pl.max_horizontal(col.wallet_cents + col.gift_cents, MINIMUM_SUBTOTAL_CENTS),
    )
    meal = when(col.hour < 11).then(0.88).when(col.hour < 16).then(0.86).when(col.hour < 22).then(1.12).otherwise(0.95)
    helpings = when("is_away").then(0.8).otherwise("helpings") * meal * (1 + 0.18 * col.has_promotion)
    feast = (col.day == _THANKSGIVING) * 0.4
    frame = attach(frame, households, "account_id", "helpings").with_columns(
        lines=(roll.skewed("lines", _USUAL_LINES * helpings, 0.38) + feast).round().clip(1, MOST_LINES).cast(pl.Int64),
        is_party=roll.chance("party", when("is_away").then(0.004).otherwise(0.0008)) & (col.hour >= 11),
    )
    tops_up = (col.lines <= 2) & ~col.is_pickup & ~col.is_party & roll.chance("tops up", 0.55)
    return frame.select(
        *("order_id", "order_key", "store_id", "day", "placed_at", "floor"),
        lines=when("is_party").then(MOST_LINES).otherwise("lines"),
        is_breakfast=col.hour < 11,
        taste_key=when(roll.chance("usual", 0.6)).then(-col.account_id * 2**24 - col.store_id).otherwise("order_key"),
        tops_up_to=tops_up * policy(policies, "small_order_below"),
        party_cents=col.is_party * roll.between("party size", 20_000, 40_000),
    )
