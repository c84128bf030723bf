"""Promotions, and who pays for them."""

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, dated, numbered

WELCOME, WINBACK, STORE_OFFER = 1, 2, 3

# Type, code, first day, days, discount rate, cap in cents, and the store's share of the cost.
_PROMOTIONS = [
    ("welcome", "WELCOME50", "2024-01-01", 366, 5_000, 1_200, 0),
    ("winback", "MISSYOU30", "2024-01-01", 366, 3_000, 800, 0),
    ("store_offer", "STORE15", "2024-01-01", 366, 1_500, 600, 10_000),
    ("seasonal", "NEWYEAR", "2024-01-02", 12, 2_000, 600, 0),
    ("seasonal", "BIGGAME", "2024-02-05", 7, 2_500, 1_000, 5_000),
    ("seasonal", "THAW", "2024-03-01", 3, 2_000, 600, 0),
    ("seasonal", "SPRING", "2024-03-25", 14, 2_000, 700, 3_000),
    ("seasonal", "MAYDAYS", "2024-05-06", 10, 1_500, 500, 0),
    ("seasonal", "SUMMER", "2024-06-24", 16, 2_000, 600, 5_000),
    ("seasonal", "DOGDAYS", "2024-08-05", 10, 2_500, 700, 4_000),
    ("seasonal", "BACKTOWORK", "2024-09-03", 12, 2_000, 500, 0),
    ("seasonal", "SPOOKY", "2024-10-24", 9, 2_000, 800, 5_000),
    ("seasonal", "FEAST", "2024-12-09", 14, 2_500, 1_000, 3_000),
]


@fact
def promotions() -> Frame:
    columns = "promotion_type promo_code first_day days rate_bps cap_cents store_share_bps"
    return numbered(dated(columns, _PROMOTIONS, "first_day"), "promotion_id")


@fact
def store_offers(stores: Frame, dice: Dice) -> Frame:
    """The run of days in which a store pays for a discount of its own. Most stores have none."""
    roll = dice.by("store_id")
    first_day = pl.when(roll.chance("offers", 0.6)).then(roll.between("from", FIRST_DAY - 60, LAST_DAY))
    return stores.select("store_id", first_day=first_day).with_columns(
        last_day=col.first_day + roll.between("days", 30, 240)
    )
