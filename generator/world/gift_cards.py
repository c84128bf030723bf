"""Gift cards: who buys them, when, and for whom."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, numbered
from fiveboro.generator.engine.plan import Size

_RUSH_DAYS = 27
_BLACK_FRIDAY_ONE_IN = 25


@fact
def gift_cards(accounts: Frame, size: Size, dice: Dice) -> Frame:
    """Sales peak before Christmas. Nobody is given two cards, and some cards are never claimed."""
    roll = dice.by("sale")
    sales = counting("sale", 1, max(80, size.orders // 400))
    holiday = when(roll.chance("holidays", 0.25)).then(roll.between("day", LAST_DAY - 30, LAST_DAY - 6))
    # Every day of the rush, from the Friday after Thanksgiving, has some sales.
    rush = when(col.sale <= min(size.orders // 2_000, 3 * _RUSH_DAYS)).then(LAST_DAY - 32 + col.sale % _RUSH_DAYS)
    black_friday = when(col.sale % _BLACK_FRIDAY_ONE_IN == 0).then(LAST_DAY - 32)
    day = pl.coalesce(rush, black_friday, holiday, roll.between("day", FIRST_DAY, LAST_DAY))
    sales = sales.with_columns(day=day)
    older_accounts = accounts["opened_day"].search_sorted(sales["day"]).cast(pl.Int64)
    sales = sales.with_columns(older=older_accounts).with_columns(
        account_id=roll.between("buyer", 1, col.older), recipient_id=roll.between("recipient", 1, col.older)
    )
    buyers = accounts.filter(col.account_type == "personal", col.stopped_day == NEVER).select("account_id")
    sales = sales.join(buyers, on="account_id", how="semi", maintain_order="left").with_columns(
        recipient_id=when(col.recipient_id.is_first_distinct() & roll.chance("claimed", 0.88)).then("recipient_id"),
        face_cents=roll.choice("value", {2_500: 40, 5_000: 38, 7_500: 7, 10_000: 15}),
        design=when(col.day > LAST_DAY - 31)
        .then(lit("holiday"))
        .otherwise(roll.pick("design", ["birthday", "thank_you", "classic"])),
        sold_at=roll.time_on("sold", col.day, 8, 23),
    )
    return numbered(sales, "gift_card_id", "sold_at", "sale")
