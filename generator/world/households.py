"""How many mouths an account feeds."""

from polars import col

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach


@fact
def households(accounts: Frame, neighborhoods: Frame, dice: Dice) -> Frame:
    """`helpings` is the size of an order to the home, against the usual. It grows less quickly than the household."""
    frame = attach(accounts.select("account_id", "neighborhood_id"), neighborhoods, "neighborhood_id", "affluence")
    mouths = dice.by("account_id").choice("mouths", {1: 38, 2: 33, 3: 14, 4: 10, 5: 5})
    return frame.select("account_id", helpings=0.7 * mouths**0.55 * col.affluence**0.5)
