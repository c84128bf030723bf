"""The habits of couriers who cheat, and of the honest ones who look like them."""

from polars import col, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.world.care import Habit, on_the_day, with_habits

USUAL_PROOF_SHARE = 0.74
_STRAYING = ("spoofer", "weak_signal")
_HABITS = {
    # The share of trips whose positions are out, by how far on the road and at the door, and the chance that the
    # phone then owns up to a poor accuracy.
    "strays": Habit(0.006, dict.fromkeys(_STRAYING, (0.45, 0.05)), by_ratios=True),
    "stray_metres": Habit(3_000, dict.fromkeys(_STRAYING, (3_300, 700))),
    "door_metres": Habit(550, dict.fromkeys(_STRAYING, (600, 80))),
    "admits": Habit(1, {"spoofer": (-0.1, 0.7), "weak_signal": (1.1, 0.7)}),
    # The share of days that somebody else works, and the chance that they bring a phone of their own.
    "rents": Habit(0, {"renter": (0.7, 0.12)}, by_ratios=True),
    "own_phone": Habit(0, {"renter": (1.1, 0.03)}, by_ratios=True),
    # The share of days on which the holder falls back on an older phone.
    "spare_phone": Habit(0, {"phone_changer": (0.1, -0.15)}),
    # The chance that a selfie fails for a stand-in, and how many times likelier than most it is to for the holder.
    "mismatch": Habit(0, {"renter": (0.58, 0.25)}),
    "poor_camera": Habit(1, {"phone_changer": (5, 1)}),
    # The chance of a proof for a delivery that a partner will deny.
    "proves": Habit(USUAL_PROOF_SHARE, {"colluder": (0.18, 0.68)}),
}


@fact
def courier_conduct(couriers: Frame, dice: Dice) -> Frame:
    frame = couriers.select(
        "courier_id", "role", "care", "care_rank", "wary_from", "exposed_day", kind="role_id", gang_id="courier_id"
    )
    # Some phones with a weak signal do not know it.
    is_sure = (col.role == "weak_signal") & (col.care_rank % 4 == 3)
    return with_habits(frame, _HABITS, dice).with_columns(col.admits * when(is_sure).then(0.4).otherwise(1))


def with_courier_habits(frame: Frame, courier_conduct: Frame, *names: str) -> Frame:
    """Adds the named habits of each row's `courier_id` on its `day`."""
    return on_the_day(frame, courier_conduct, "courier_id", {name: _HABITS[name] for name in names})
