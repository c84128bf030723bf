"""The habits of customers' gangs, and of their look-alikes, that the spine has no need of."""

from polars import lit

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach
from fiveboro.generator.world.care import Habit, on_the_day, with_habits

_MANNERS = {
    # The chance of a prepaid card, of living at the store's address, and of another door at a shared address.
    "prepaid": Habit(0, {"promo_farm": (0.45, 0), "referral_ring": (0.4, 0), "flatmates": (0.15, 0)}),
    "upstairs": Habit(0, {"self_dealer": (0.9, 0.05), "loyal_regular": (0.75, 0.1)}),
    "own_door": Habit(0, {"promo_farm": (-0.15, 0.9), "stolen_card": (-0.15, 0.9), "lobby_tablet": (1, 1)}),
    # The chance that a second card is the one that others of the group add.
    "second_card": Habit(
        0, {"self_dealer": (1, 0), "referral_ring": (0.9, 0), "promo_farm": (0.4, 0), "family": (0.6, 0)}
    ),
    # On a thief's or a mover's new phone: the days that it comes before the address, and the chance of wrong
    # passwords, of a masked network, of a far city and of new contact details.
    "lurk_days": Habit(0, dict.fromkeys(["takeover_victim", "mover"], (-1.5, 12))),
    "fumbles": Habit(0.35, {"takeover_victim": (1.15, 0.1), "mover": (0.85, 0.2), "tourist": (1, 0.5)}),
    "masks": Habit(0.05, {"takeover_victim": (0.8, 0.05), "mover": (0.25, 0.03)}),
    "travels": Habit(0.02, {"takeover_victim": (0.6, 0.05), "mover": (0.4, 0.03), "tourist": (0.6, 0.2)}),
    "new_contact": Habit(0, {"takeover_victim": (1, 0.45), "mover": (0.55, 0.1)}),
    # The further chance that the issuer declines a payment, and the chance that the cardholder calls it fraud.
    "declines": Habit(0, {"stolen_card": (0.6, 0.1), "forgetful_payer": (0.35, 0.02)}),
    "disowns": Habit(
        0,
        {"stolen_card": (0.92, 0.18), "takeover_victim": (0.88, 0.45), "forgetful_payer": (0.25, 0.04)},
        by_ratios=True,
    ),
    # The usual seconds until a pickup is collected, the chance of a rating, and the stars added to it.
    "walk_seconds": Habit(240, {"self_dealer": (35, 240), "loyal_regular": (60, 260)}),
    "rates": Habit(0.18, {"self_dealer": (0.97, 0.25), "loyal_regular": (0.7, 0.1)}),
    "praise": Habit(0, {"self_dealer": (3, 0.3), "loyal_regular": (1.2, 0)}),
    # The chance that a credit is granted by the agent who is a friend.
    "via_friend": Habit(0, {"agent_friend": (0.98, 0.3)}),
    # The chance that a false claim is made on a day when the partner can carry the order.
    "arranges": Habit(0.95, {"colluder": (0.97, 0.55)}),
}


@fact
def manners(accounts: Frame, gangs: Frame, dice: Dice) -> Frame:
    """A row for each account that is in a group."""
    members = accounts.select("account_id", "gang_id", "wary_from").drop_nulls("gang_id")
    habits = with_habits(gangs, _MANNERS, dice)
    return attach(members, habits, "gang_id", *_MANNERS, "^wary_.*$")


def with_manners(frame: Frame, manners: Frame, *names: str) -> Frame:
    """Adds the named habits of each row's `account_id` on its `day`."""
    return on_the_day(frame, manners, "account_id", {name: _MANNERS[name] for name in names})


def with_first_manners(frame: Frame, manners: Frame, *names: str) -> Frame:
    """Adds the named habits as they were before any enforcement."""
    return with_manners(frame.with_columns(day=lit(0)), manners, *names).drop("day")
