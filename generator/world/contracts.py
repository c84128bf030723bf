"""The terms on which each store sells."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, numbered, repeated, stack

_MARKETING_BPS = {"basic": 0, "plus": 300, "premier": 500, "enterprise": 200}
_NOTICE_DAYS = 16
_STORES_PER_DEAL, _FEWEST_DEALS = 150, 3
_RENEWAL, _STORES_PER_RENEWAL, _RENEWAL_STEP_BPS = 5, 100, 25


@fact
def contracts(stores: Frame, dice: Dice) -> Frame:
    """A first contract and up to three amendments. Some are backdated, and some correct the one before."""
    roll = dice.by("store_id", "amendment")
    amendments = repeated(stores, 3, "amendment").with_columns(col.amendment + 1)
    third = (LAST_DAY - FIRST_DAY) // 3
    amendments = amendments.with_columns(
        entered_day=FIRST_DAY + (col.amendment - 1) * third + roll.between("entered", 0, third - 1)
    ).filter(roll.chance("amended", 0.3), col.entered_day.is_between(col.live_day + 20, col.closed_day - 20))
    backdated = pl.max_horizontal(col.entered_day - roll.between("back", 10, 75), col.live_day + 1)
    amendments = amendments.with_columns(
        effective_from=when(roll.chance("backdated", 0.35))
        .then(backdated)
        .otherwise(_half_month_from(col.entered_day + _NOTICE_DAYS)),
        recorded_at=roll.time_on("at", col.entered_day),
    )
    earlier = col.effective_from.shift().over("store_id")
    amendments = amendments.with_columns(
        effective_from=when(earlier.is_not_null() & roll.chance("correction", 0.3))
        .then(earlier)
        .otherwise("effective_from")
    )
    first = stores.with_columns(amendment=lit(0), effective_from="listed_day", recorded_at="listed_at")
    frame = stack(first, amendments, _quarter_end_deals(stores, dice), _renewals(stores, dice))
    frame = numbered(frame, "contract_id", "recorded_at", "store_id")
    plan = roll.choice("plan", {"basic": 45, "plus": 33, "premier": 22})
    frame = frame.with_columns(
        amends_contract_id=col.contract_id.shift().over("store_id"),
        plan=when(col.brand_type == "chain").then(lit("enterprise")).otherwise(plan),
    )
    return _with_rates(frame, roll).select(
        "contract_id", "store_id", "amends_contract_id", "plan", "effective_from", "recorded_at", "^.*_bps$"
    )


def _half_month_from(day: pl.Expr) -> pl.Expr:
    """The first day from this one that is a 1st or a 16th."""
    sixteenth = month_start(day - 1) + 15
    return when(day <= sixteenth).then(sixteenth).otherwise(month_start(day - 1, 1))


def _quarter_end_deals(stores: Frame, dice: Dice) -> Frame:
    """On a quarter's last evening, sales closes new terms with a few of the busiest stores, from the month's start."""
    roll, deals = dice.by("store_id"), max(_FEWEST_DEALS, len(stores) // _STORES_PER_DEAL)
    busiest = stores.filter(col.live_day < FIRST_DAY, col.closed_day == NEVER).sort("popularity", "store_id")
    frame = numbered(busiest.tail(4 * deals), "turn", roll.uniform("turn"))
    last_day = month_start(FIRST_DAY + 92 * (col.turn % 4 + 1)) - 1
    return frame.with_columns(
        amendment=lit(4), effective_from=month_start(last_day), recorded_at=roll.time_on("closed", last_day, 20, 23)
    )


def _renewals(stores: Frame, dice: Dice) -> Frame:
    """A few chain stores renew as the year begins, for a lower card rate. Every other one pays for it on deliveries."""
    roll = dice.by("store_id")
    chains = stores.filter(col.live_day < FIRST_DAY, brand_type="chain", closed_day=NEVER)
    frame = numbered(chains, "turn", roll.uniform("renews")).head(max(2, len(stores) // _STORES_PER_RENEWAL))
    return frame.with_columns(amendment=lit(_RENEWAL), effective_from=lit(FIRST_DAY, pl.Int64)).with_columns(
        recorded_at=roll.time_on("renewed", col.effective_from, 7, 9)
    )


def _with_rates(frame: Frame, roll: Dice) -> Frame:
    """Rates keep within the city's caps, but for a planted few that sales let through. Some chains pay no card fee."""
    breach = roll.choice("breach", {"none": 91, "delivery": 3, "marketing": 4, "card": 2})
    excess = roll.between("excess", 1, 6) * 50
    delivery = when(col.plan == "enterprise").then(roll.pick("negotiated", [1200, 1300, 1400])).otherwise(1500)
    marketing = when(breach == "marketing").then(500 + excess).otherwise(col.plan.replace_strict(_MARKETING_BPS))
    frame = frame.with_columns(
        delivery_bps=when(breach == "delivery").then(1500 + excess).otherwise(delivery),
        marketing_bps=marketing,
        card_processing_bps=when(breach == "card")
        .then(300 + excess // 2)
        .when((col.plan == "enterprise") & roll.chance("card fee waived", 0.12))
        .then(0)
        .otherwise(roll.pick("card", [250, 275, 300])),
    )
    delivery, marketing, card = (
        col(name).shift().over("store_id") for name in ("delivery_bps", "marketing_bps", "card_processing_bps")
    )
    renewed = {
        "delivery_bps": delivery + _RENEWAL_STEP_BPS * (col.turn % 2),
        "marketing_bps": marketing,
        "card_processing_bps": (card - _RENEWAL_STEP_BPS).clip(0),
    }
    frame = frame.with_columns(
        when(col.amendment == _RENEWAL).then(rate).otherwise(name).alias(name) for name, rate in renewed.items()
    )
    return frame.with_columns(pickup_bps=(500 - col.marketing_bps).clip(0))
