"""The people who deliver."""

from polars import col, when

from fiveboro.generator.clock import FIRST_DAY, LAST_DAY, NEVER
from fiveboro.generator.dice import Dice
from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame, numbered, repeated
from fiveboro.generator.plan import Size

# Each borough keeps this many all year, so that a thin day with scattered trips still finds a courier for each shift.
_REGULARS = 40
_ORDERS_PER_COURIER = 450
# Three schemes, and the honest couriers who look like the first two.
_ROLES = {"ordinary": 85, "spoofer": 2.5, "renter": 2.5, "colluder": 2, "weak_signal": 4, "phone_changer": 4}


@fact
def couriers(neighborhoods: Frame, size: Size, dice: Dice) -> Frame:
    roll = dice.by("borough_id", "rank")
    demand = neighborhoods.group_by("borough_id", maintain_order=True).agg(col.demand.sum())
    roster = _REGULARS + (col.demand / col.demand.sum() * size.orders / _ORDERS_PER_COURIER).cast(int)
    is_regular = col.rank < _REGULARS
    is_veteran = is_regular | roll.chance("veteran", 0.45)
    joined_day = when(is_veteran).then(FIRST_DAY - roll.between("tenure", 5, 900))
    frame = repeated(demand, roster, "rank").with_columns(
        first_day=joined_day.otherwise(roll.between("joined", FIRST_DAY, LAST_DAY - 7)),
        keenness=roll.normal("keenness"),
        role=roll.choice("role", _ROLES),
    )
    leaves = col.first_day.clip(FIRST_DAY) + roll.about("stay", 260, 0.9) + 7
    frame = frame.with_columns(last_day=when(is_regular | (leaves > LAST_DAY)).then(NEVER).otherwise(leaves))
    return numbered(frame, "courier_id", "first_day", "borough_id", "rank").drop("demand", "rank")
