"""Kitchens in trouble, whose owners sell up on a month's last day."""

import polars as pl
from polars import col, lit

from fiveboro.generator.engine.clock import FIRST_DAY, NEVER, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, numbered, stack

_OVERLOOKED = 20
_SOLD_ON = {
    "overlooked": day_number("2024-09-30"),
    "robbed": day_number("2024-10-31"),
    "self_dealing": day_number("2024-12-31"),
}


@fact
def overlooked_kitchens(stores: Frame, dice: Dice) -> Frame:
    """The health department loses sight of a few old kitchens from the winter until the autumn."""
    return numbered(_old(stores).select("kitchen"), "turn", dice.by("kitchen").uniform("turn"), first=0).head(
        _OVERLOOKED
    )


@fact
def month_end_sales(stores: Frame, accounts: Frame, overlooked_kitchens: Frame, dice: Dice) -> Frame:
    """`trouble` says what went before the sale: no inspector came, a thief took payouts, or the owner cheated."""
    old = _old(stores).sort(dice.by("kitchen").uniform("turn"))
    cheats = (
        accounts.filter(role="self_dealer").sort("care", "account_id")["patron_store_id"].unique(maintain_order=True)
    )
    troubled = {
        "self_dealing": stores.filter(col.store_id.is_in(cheats.head(3).to_list()), closed_day=NEVER),
        "overlooked": overlooked_kitchens.head(3),
    }
    taken = stack(*(frame.select("kitchen") for frame in troubled.values()))["kitchen"].to_list()
    troubled["robbed"] = old.filter(~col.kitchen.is_in(taken), col.popularity > 0.9, brand_type="independent").head(1)
    sales = stack(
        *(
            frame.select("kitchen").with_columns(trouble=lit(trouble), sold_day=lit(_SOLD_ON[trouble], pl.Int64))
            for trouble, frame in troubled.items()
        )
    )
    sales = sales.filter(col.kitchen.is_first_distinct())
    # A kitchen is sold with all its brands, so none may be still to launch.
    late = stores.join(sales, on="kitchen").filter(col.live_day >= col.sold_day)["kitchen"].to_list()
    return sales.filter(~col.kitchen.is_in(late))


def _old(stores: Frame) -> Frame:
    """The hosts of kitchens that trade all year."""
    hosts = stores.filter(col.store_id == col.kitchen_store_id, col.suspended_day.is_null())
    return hosts.filter(col.live_day < FIRST_DAY, closed_day=NEVER)
