"""How stores were signed up, and what they state about themselves."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, MINUTE, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, numbered, repeated, stack
from fiveboro.generator.world.stores import with_change

_LEAD_STEPS = ["contacted", "demo_held", "terms_agreed"]


@fact
def lead_steps(stores: Frame, store_statuses: Frame, dice: Dice) -> Frame:
    """Every store was once a lead. Twice as many leads as became stores in the year went nowhere."""
    roll = dice.by("lead")
    launches = store_statuses.filter(reason="launch").select("store_id", launched_at="occurred_at")
    won = stores.join(launches, on="store_id").select(
        "store_id", "listed_at", "launched_at", lead="store_id", end="listed_day"
    )
    lost = counting("lead", len(stores) + 1, len(stores) + 2 * len(won.filter(col.end >= FIRST_DAY)))
    leads = stack(won, lost.with_columns(end=roll.between("lost", FIRST_DAY + 10, LAST_DAY))).with_columns(
        lead_source=roll.choice("source", {"inbound": 35, "field_sales": 50, "referral": 15}),
        pace=roll.between("pace", 2, 12),
    )
    # The sales team starts each month with a fresh list.
    months_in = col.lead - len(stores) - 1
    fresh_list = month_start(FIRST_DAY + months_in * 31) + col.pace * len(_LEAD_STEPS)
    leads = leads.with_columns(end=when(months_in.is_between(0, 10)).then(fresh_list).otherwise("end"))
    leads = numbered(leads, "lead_id", col.end - col.pace * len(_LEAD_STEPS), "lead")
    reached = when(col.store_id.is_null()).then(roll.choice("reached", {1: 55, 2: 33, 3: 12})).otherwise(3)
    early = repeated(leads, reached, "nth").with_columns(
        step=lit(pl.Series(_LEAD_STEPS)).gather(col.nth),
        store_id=None,
        reached_at=dice.by("lead", "nth").time_on("at", col.end - col.pace * (len(_LEAD_STEPS) - col.nth)),
    )
    listed = leads.drop_nulls("store_id")
    return stack(
        early,
        listed.with_columns(step=lit("listed"), reached_at="listed_at"),
        listed.with_columns(step=lit("launched"), reached_at="launched_at"),
    )


@fact
def store_attributes(stores: Frame, dice: Dice) -> Frame:
    roll = dice.by("store_id")
    stated = (col.prep_seconds // MINUTE + 4) // 5 * 5 + 5 * col.version
    unit = dice.by("store_id", "version").choice("unit", {"": 7, " min": 2, " minutes": 1})
    listed = stores.with_columns(recorded_at="listed_at")
    return stack(
        with_change(stores, roll, 0.2).with_columns(
            attribute=lit("stated_prep_minutes"), value=stated.cast(str) + unit
        ),
        listed.filter(col.brand_type != "virtual").with_columns(
            attribute=lit("seats"), value=roll.about("seats", 22, 0.8).cast(str)
        ),
        listed.filter(roll.chance("asked", 0.6)).with_columns(
            attribute=lit("sealed_packaging"),
            value=when(col.sloppiness < 1).then(roll.pick("yes", ["yes", "Y"])).otherwise(roll.pick("no", ["no", "N"])),
        ),
    )
