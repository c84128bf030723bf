"""Pay boosts, which draw couriers to a zone for a meal's rush or a stormy day."""

from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, numbered, share
from fiveboro.generator.world.calendar import PAY_RISE_DAY
from fiveboro.generator.world.pay_terms import quest_round
from fiveboro.generator.world.policies import policy


@fact
def courier_strain(zones: Frame, dice: Dice) -> Frame:
    """In the order of day and zone, what multiplies the chance of a shortage. Operations senses it; no table has it."""
    days = counting("day", FIRST_DAY, LAST_DAY)
    frame = days.join(zones["zone_id", "borough_id"], how="cross", maintain_order="left_right")
    frame = frame.with_columns(round=quest_round(col.day))
    of_borough = dice.by("borough_id", "round").skewed("borough", 0.98, 0.18)
    return frame.with_columns(borough_strain=of_borough).with_columns(
        strain=col.borough_strain * dice.by("zone_id", "day").skewed("zone", 0.9, 0.45)
    )


@fact
def surge_windows(business_days: Frame, courier_strain: Frame, policies: Frame, dice: Dice) -> Frame:
    """At most one for a zone in a day, above all a strained one. Once the minimum rate rises, fewer are needed."""
    roll = dice.by("day", "zone_id")
    frame = attach(courier_strain, business_days, "day", "roughness", "iso_weekday", "starts_at")
    rush = when(col.day < PAY_RISE_DAY).then(0.24).otherwise(0.175) * (1 + (col.iso_weekday >= 5)) * col.strain**2
    is_stormy = roll.chance("weather", (col.roughness - 0.1) * 2.4)
    frame = frame.with_columns(is_stormy=is_stormy).filter(col.is_stormy | roll.chance("rush", rush))
    meal = when(col.is_stormy).then(7 * HOUR).otherwise(roll.choice("meal", {7 * HOUR: 1, 13 * HOUR: 3}))
    opens = meal + roll.between("half hours", 0, 2) * 30 * MINUTE
    frame = frame.with_columns(starts_at=col.starts_at + opens).with_columns(
        reason=when(col.is_stormy).then(lit("weather")).otherwise(lit("rush")),
        boost_cents=50 * (roll.between("boost", 2, 5) + (col.roughness * 7).cast(int)),
        ends_at=col.starts_at + (roll.between("length", 3, 6) + 16 * col.is_stormy) * 30 * MINUTE,
        announced_at=col.starts_at - roll.between("notice", 10 * MINUTE, 2 * HOUR),
    )
    paid = share(col.boost_cents, policy(policies, "boost_pay", scope_id=col.borough_id), 100)
    frame = frame.with_columns(boost_cents=paid).filter(col.boost_cents > 0)
    return numbered(frame, "surge_id", "announced_at", "zone_id")
