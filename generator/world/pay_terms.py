"""What couriers are offered: the pay weeks, the rate cards and the quests."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, day_number, instant_at
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, dated, joined, numbered, repeated, share
from fiveboro.generator.world.banking_days import banking_day_after
from fiveboro.generator.world.calendar import PAY_RISE_DAY
from fiveboro.generator.world.policies import policy
from fiveboro.warehouse.timeline import EXTRACTED_ON

_RATES = [
    ("2023-12-04", 250, 275, 98, 120, 25),
    ("2024-04-01", 255, 280, 101, 120, 28),
    ("2024-10-07", 230, 280, 109, 60, 28),
]
# Trips to finish, and the bonus in cents.
_QUEST_BONUSES = {8: 800, 15: 1_800, 25: 3_500, 35: 5_500}


def pay_period(day: pl.Expr) -> pl.Expr:
    """The year starts on a Monday."""
    return (day - FIRST_DAY) // 7 + 1


def quest_round(day: pl.Expr) -> pl.Expr:
    """Each week has two: Monday to Thursday, and Friday to Sunday."""
    return (day - FIRST_DAY) // 7 * 2 + ((day - FIRST_DAY) % 7 >= 4)


@fact
def courier_pay_periods(calendar: Frame) -> Frame:
    frame = counting("pay_period_id", 1, (day_number(EXTRACTED_ON) - FIRST_DAY) // 7 + 1)
    starts_on = FIRST_DAY + (col.pay_period_id - 1) * 7
    return frame.with_columns(
        starts_on=starts_on,
        ends_on=starts_on + 6,
        closed_at=instant_at(starts_on + 7, 9 * HOUR),
        pay_date=banking_day_after(calendar, starts_on + 7),
        minimum_hourly_cents=when(starts_on >= PAY_RISE_DAY).then(1_956).otherwise(1_796).cast(pl.Int64),
    )


@fact
def courier_rate_cards(territories: Frame, dice: Dice) -> Frame:
    """Territories differ in what a trip starts at, and only some took up the autumn's shift towards distance."""
    roll = dice.by("territory_id")
    columns = "effective_from per_trip_cents per_delivery_cents per_km_cents free_wait_seconds per_wait_minute_cents"
    areas = numbered(territories.select("territory").unique(), "territory_id", "territory")
    cards = areas.join(dated(columns, _RATES, "effective_from"), how="cross")
    # Levels are spread evenly, so every seed has territories that pay well and ones that need top-ups.
    level = 35 + 130 * (roll.uniform("level").rank("dense").cast(pl.Int64) - 1) // (len(areas) - 1)
    cards = cards.filter((col.effective_from <= PAY_RISE_DAY) | roll.chance("revised", 0.5)).with_columns(
        per_trip_cents=share(col.per_trip_cents, level, 500) * 5,
        published_at=dice.by("effective_from").time_on("published", col.effective_from - 10),
    )
    return numbered(cards, "rate_card_id", "effective_from", "territory_id")


@fact
def quests(boroughs: Frame, courier_strain: Frame, policies: Frame, dice: Dice) -> Frame:
    """They are offered most at weekends, and where couriers will be short."""
    roll = dice.by("borough_id", "round")
    frame = repeated(boroughs.select("borough_id"), (LAST_DAY - FIRST_DAY) // 7 * 2, "round")
    is_weekend = col("round") % 2 == 1
    strains = courier_strain.select("borough_id", "round", "borough_strain").unique(["borough_id", "round"])
    odds = when(is_weekend).then(0.9).otherwise(0.45) * col.borough_strain**2
    frame = joined(frame, strains, "borough_id", "round").filter(roll.chance("offered", odds))
    frame = frame.with_columns(
        starts_on=FIRST_DAY + col("round") // 2 * 7 + 4 * is_weekend,
        target_trips=roll.pick("target", list(_QUEST_BONUSES)),
    )
    paid = policy(policies, "quest_bonus", col.starts_on, col.borough_id)
    frame = attach(frame, boroughs, "borough_id", borough="name").with_columns(
        pay_period_id=pay_period(col.starts_on),
        ends_on=col.starts_on + 3 - is_weekend,
        name=pl.format(
            "{} {} {}", "borough", when(is_weekend).then(lit("Weekend")).otherwise(lit("Weekday")), "target_trips"
        ),
        bonus_cents=share(col.target_trips.replace_strict(_QUEST_BONUSES), paid, 100),
        announced_at=instant_at(col.starts_on - 2, 10 * HOUR),
    )
    return numbered(frame.filter(col.bonus_cents > 0), "quest_id", "round", "borough_id")
