"""Stores' sponsored-listing campaigns."""

from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, numbered, repeated
from fiveboro.generator.engine.plan import Size

_TERM_DAYS = 91
_LEAST_BUDGET_CENTS = 200


@fact
def ad_campaigns(stores: Frame, size: Size, dice: Dice) -> Frame:
    """A store books one campaign at a time. Busy stores and virtual brands advertise most."""
    store, roll = dice.by("store_id"), dice.by("store_id", "term")
    keenness = 0.62 * col.popularity.sqrt() + 0.2 * (col.brand_type == "virtual")
    terms = repeated(stores.filter(store.chance("advertises", keenness.clip(0, 0.9))), 6, "term")
    begins = FIRST_DAY - store.between("offset", 0, _TERM_DAYS - 1) + col.term * _TERM_DAYS
    terms = terms.with_columns(
        start_day=(begins + roll.between("pause", 0, 6)).clip(col.live_day), end_day=begins + _TERM_DAYS - 1
    ).filter(
        roll.chance("booked", 0.88),
        col.end_day >= (col.start_day + 7).clip(FIRST_DAY),
        col.start_day < col.closed_day.clip(upper_bound=LAST_DAY),
    )
    daily_orders = col.popularity * size.orders / size.stores / 366
    # Every fourth advertiser, from the busiest down, never raises the least budget that the form allows.
    keeps_least_budget = col.popularity.rank("dense", descending=True) % 4 == 1
    terms = terms.with_columns(
        bid_cents=(store.skewed("bid", 47, 0.25) * roll.uniform("rebid", 0.9, 1.1)).cast(int) * 5,
        daily_budget_cents=when(keeps_least_budget)
        .then(_LEAST_BUDGET_CENTS)
        .otherwise((roll.about("budget", daily_orders * 0.25, 0.5) + 1) * 500),
        created_at=roll.time_on("created", col.start_day - roll.between("notice", 1, 2)),
        managed_by=when(col.brand_type == "chain")
        .then(store.choice("manager", {"account_manager": 7, "store": 3}))
        .otherwise(store.choice("manager", {"account_manager": 1, "store": 9})),
    )
    return numbered(terms, "campaign_id", "created_at", "store_id").select(
        "campaign_id",
        "store_id",
        "borough_id",
        "start_day",
        "end_day",
        "bid_cents",
        "daily_budget_cents",
        "managed_by",
        "created_at",
    )
