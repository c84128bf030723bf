"""What a customer is shown at checkout: a promise and the charges."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, repeated, share, stack
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.city import ride_seconds
from fiveboro.generator.world.policies import MINIMUM_SUBTOTAL_CENTS, policy

CHARGES = ("delivery_fee", "service_fee", "small_order_fee", "regulatory_fee", "priority_fee", "bag_fee")
HANDOFF_SECONDS = 150


def with_promise(frame: Frame, roll: Dice) -> Frame:
    """The quote allows for a usual kitchen and ride, and knows nothing of the delays to come."""
    frame = frame.with_columns(
        prep_seconds=col.prep_seconds + 35 * (col.units - 3).clip(-2, 10), ride_seconds=ride_seconds(col.distance_m)
    )
    usual = col.prep_seconds + (col.ride_seconds + HANDOFF_SECONDS + 290).fill_null(0)
    frame = frame.with_columns(quoted_minutes=(usual + 270) // MINUTE)
    slot = (col.placed_at + roll.between("ahead", 2 * HOUR, 6 * HOUR)) // 900 * 900
    is_scheduled = roll.chance("scheduled", 0.07) & (slot < col.closes_at) & (col.quoted_minutes < 90)
    frame = frame.with_columns(scheduled_for=when(is_scheduled).then(slot))
    frame = frame.with_columns(promised_at=col.scheduled_for.fill_null(col.placed_at + col.quoted_minutes * MINUTE))
    return frame.with_columns(released_at=col.promised_at - col.quoted_minutes * MINUTE)


def with_charges(frame: Frame, policies: Frame, zone_surcharges: Frame, wants_priority: pl.Expr) -> Frame:
    """A member never pays a higher rate than anyone else."""
    zone_day = (col.day - FIRST_DAY) * zone_surcharges["zone_id"][-1] + col.dropoff_zone_id
    frame = attach(frame.with_columns(zone_day=zone_day), zone_surcharges, "zone_day", surcharge="cents")
    is_delivery = ~col.is_pickup
    further_km = ((col.distance_m.fill_null(0) - 1) // 1_000).clip(0, 8)
    by_distance = policy(policies, "delivery_fee_base") + further_km * policy(policies, "delivery_fee_per_km")
    delivery_fee = (by_distance + col.surcharge.fill_null(0)) * is_delivery
    is_waived = col.is_member & (col.subtotal_cents >= policy(policies, "member_free_delivery_from"))
    usual_rate, members_rate = policy(policies, "service_fee_rate"), policy(policies, "member_service_fee_rate")
    service_rate = when(col.is_member).then(pl.min_horizontal(usual_rate, members_rate)).otherwise(usual_rate)
    frame = frame.with_columns(
        delivery_fee_cents=delivery_fee * ~is_waived,
        service_fee_cents=share(col.subtotal_cents, service_rate) * is_delivery,
        waived_delivery_cents=delivery_fee * is_waived,
        waived_service_cents=(share(col.subtotal_cents, usual_rate) - share(col.subtotal_cents, service_rate))
        * is_delivery,
        small_order_fee_cents=policy(policies, "small_order_fee")
        * (is_delivery & (col.subtotal_cents < policy(policies, "small_order_below"))),
        regulatory_fee_cents=policy(policies, "regulatory_fee") * is_delivery,
        priority_fee_cents=policy(policies, "priority_fee")
        * (is_delivery & col.scheduled_for.is_null() & wants_priority),
        bag_fee_cents=policy(policies, "bag_fee") * col.charges_for_bags,
    )
    return frame.with_columns(charges_cents=pl.sum_horizontal(f"{charge}_cents" for charge in CHARGES))


@fact
def blocked_quotes(
    blocked_checkouts: Frame, homes: Frame, stores: Frame, policies: Frame, zone_surcharges: Frame, dice: Dice
) -> Frame:
    """No basket is kept for a checkout that the gate blocked, so its quote is for a likely one."""
    roll = dice.by("order_key")
    frame = attach(blocked_checkouts, stores, "store_id", "prep_seconds", "charges_for_bags")
    frame = attach(frame, homes, "account_id", dropoff_zone_id="zone_id").with_columns(
        closes_at="placed_at",
        units=roll.between("units", 1, 5),
        subtotal_cents=roll.about("subtotal", 2_600, 0.45).clip(MINIMUM_SUBTOTAL_CENTS),
        distance_m=when(~col.is_pickup).then(roll.about("distance", 1_300, 0.6)),
    )
    frame = with_charges(with_promise(frame, roll), policies, zone_surcharges, roll.chance("rush", 0.08))
    return frame.select(
        *("account_id", "store_id", "is_pickup", "quoted_minutes", "gate_score"),
        second_thought=lit(0),
        quoted_fees_cents="charges_cents",
        quoted_at=col.placed_at - roll.between("read", 5, 55),
    )


@fact
def quotes(checkouts: Frame, blocked_quotes: Frame, accounts: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """One for each order, the ones that some customers walked away from before they ordered, and those blocked."""
    frame = checkouts.select(
        "order_id",
        "account_id",
        "store_id",
        "is_pickup",
        "placed_at",
        "quoted_minutes",
        "gate_score",
        quoted_fees_cents="charges_cents",
    )
    roll = dice.by("order_id", "second_thought")
    accepted = frame.with_columns(second_thought=-1).with_columns(quoted_at=col.placed_at - roll.between("read", 5, 55))
    abandoned = repeated(frame, dice.by("order_id").choice("doubts", {0: 83, 1: 14, 2: 3}), "second_thought")
    abandoned = attach(abandoned, accounts, "account_id", "opened_at").with_columns(
        gate_score=None,
        quoted_at=col.placed_at - 60 - roll.about("earlier", 200, 0.6),
        quoted_minutes=col.quoted_minutes + roll.between("slower", 0, 3),
        quoted_fees_cents=col.quoted_fees_cents + roll.between("fuller basket", 0, 160) * ~col.is_pickup,
    )
    shown = stack(accepted, abandoned.filter(col.quoted_at > col.opened_at), blocked_quotes)
    shown = shown.with_columns(is_blocked=col.order_id.is_null())
    return chunk.numbered(shown, "quote_id", "quoted_at", "order_id", "second_thought")
