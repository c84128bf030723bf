"""The whole order, and what the customer does afterwards."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.dispatch import REDELIVERY_DECISION_SECONDS
from fiveboro.generator.engine.clock import HOUR, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, joined, repeated, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.manners import with_manners

_ABOUT_FOOD = ["missing_item", "wrong_item", "food_quality"]


@fact
def orders(cooking: Frame, deliveries: Frame, manners: Frame, dice: Dice) -> Frame:
    """`completed_at` is when the customer had the food, and `resolved_at` when support settled a complaint."""
    roll = dice.by("order_key")
    walk = lit(with_manners(cooking["account_id", "day"], manners, "walk_seconds")["walk_seconds"])
    collected_at = when(col.is_pickup & ~col.is_cancelled).then(col.ready_at + roll.about("walk", walk, 0.8))
    frame = joined(cooking, deliveries, "order_id").with_columns(completed_at=col.delivered_at.fill_null(collected_at))
    settling = 5 * MINUTE + roll.about("support", 25 * MINUTE, 1.1).clip(0, 9 * HOUR)
    settling = when(col.remedy == "redelivery").then(REDELIVERY_DECISION_SECONDS).otherwise(settling)
    return frame.with_columns(
        seconds_late=col.completed_at - col.promised_at,
        resolved_at=when(col.complaint.is_not_null()).then(col.completed_at + settling),
    )


@fact
def tip_changes(orders: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """A let-down customer may cut the tip, and then relent. Others add to it, and a few do so twice."""
    order, roll = dice.by("order_key"), dice.by("order_key", "nth")
    delivered = orders.select(
        *("order_id", "order_key", "account_id", "method_id", "day", "delivered_at"),
        *("complaint", "seconds_late", "tip_cents", "generosity"),
    ).drop_nulls("delivered_at")
    is_unhappy = col.complaint.is_not_null() | (col.seconds_late > 10 * MINUTE)
    cuts = delivered.filter(col.tip_cents > 0, order.chance("cuts", when(is_unhappy).then(0.2).otherwise(0.01)))
    cuts = cuts.with_columns(nth=0, change_cents=-col.tip_cents // order.choice("cut by", {1: 7, 2: 3}))
    relents = cuts.filter(is_unhappy, order.chance("relents", 0.15)).with_columns(
        nth=3, change_cents=-col.change_cents // 2
    )
    # A kitchen's mistake is not held against the courier.
    spares_courier = ~is_unhappy | (col.complaint.is_in(_ABOUT_FOOD) & (col.seconds_late <= 0))
    happy = delivered.filter(spares_courier, order.chance("adds", 0.03 * col.generosity))
    raises = repeated(happy, order.choice("times", {1: 92, 2: 8}), "nth").with_columns(col.nth + 1)
    raises = raises.with_columns(change_cents=roll.choice("added", {100: 25, 200: 35, 300: 25, 500: 15}))
    frame = ordered(stack(cuts, raises, relents), "order_id", "nth").with_columns(
        wait=60 + roll.about("wait", 40 * MINUTE, 1.4)
    )
    frame = frame.select(
        "order_id",
        "account_id",
        "method_id",
        "day",
        "nth",
        "change_cents",
        new_tip_cents=col.tip_cents + col.change_cents.cum_sum().over("order_id"),
        changed_at=col.delivered_at + 5 * MINUTE + col.wait.cum_sum().over("order_id"),
    )
    return chunk.numbered(frame, "tip_change_id", "changed_at", "order_id")


@fact
def ratings(orders: Frame, manners: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Customers with a grievance rate more often. The store is marked down for the food, the courier for the wait.

    Food that never came is held against both, and a false claim comes with the same stars as a true one.
    """
    order, roll = dice.by("order_id"), dice.by("order_id", "is_courier")
    has_complaint = col.complaint.is_not_null()
    frame = orders.select(
        *("order_id", "account_id", "store_id", "day", "complaint"),
        *("is_cancelled", "is_pickup", "seconds_late", "completed_at"),
    )
    raters = with_manners(frame, manners, "rates", "praise").filter(
        ~col.is_cancelled, order.chance("rates", pl.max_horizontal("rates", 0.45 * has_complaint))
    )
    frame = stack(
        raters.with_columns(is_courier=False),
        raters.filter(~col.is_pickup, order.chance("courier too", 0.6)).with_columns(is_courier=True),
    )
    about_food = col.complaint.is_in(_ABOUT_FOOD).fill_null(False)
    lateness = (col.seconds_late / (15 * MINUTE)).clip(0, 2.5)
    for_courier = lateness + 2.5 * (has_complaint & ~about_food)
    penalty = when(col.is_courier).then(for_courier).otherwise(0.4 * lateness + 2.4 * about_food + 0.8 * has_complaint)
    penalty = when(col.complaint == "never_arrived").then(4.2).otherwise(penalty)
    frame = frame.select(
        "order_id",
        "store_id",
        "complaint",
        subject=when(col.is_courier).then(lit("courier")).otherwise(lit("store")),
        stars=(5.1 + col.praise - penalty + roll.normal("mood", 0.8)).round().clip(1, 5).cast(pl.Int64),
        rated_at=col.completed_at + 2 * MINUTE + order.about("wait", 2 * HOUR, 1.4) + 6 * col.is_courier,
    )
    return chunk.numbered(frame, "rating_id", "rated_at", "order_id")
