"""How each account behaves, as far as the spine needs to know. This is where a scheme's habits enter the year."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach
from fiveboro.generator.world.care import Habit, with_habits
from fiveboro.generator.world.gangs import MODEST_NTH, QUOTAS

_GONE_APPETITE = 0.01
_CHANGING = {
    "appetite": Habit(
        None,
        {
            "self_dealer": (3.8, 1.6),
            "colluder": (2.6, 1.6),
            "agent_friend": (2.4, 1.5),
            "refund_abuser": (2.6, 1.4),
            "promo_farm": (6, 1.5),
            "referral_ring": (5, 1.5),
            "stolen_card": (14, 2),
            "loyal_regular": (3.5, 1.4),
            "unlucky": (2.6, 1.2),
            "forgetful_payer": (4, 1),
            "tourist": (16, 6),
            "test": (1.8, 1.8),
        },
    ),
    "false_claims": Habit(
        0, {"refund_abuser": (0.56, 0.1), "colluder": (0.6, 0.05), "agent_friend": (0.55, 0.06)}, by_ratios=True
    ),
    "tell": Habit(
        0,
        {
            "stolen_card": (1.9, 0.4),
            "promo_farm": (0.8, 0.1),
            "referral_ring": (0.6, 0.1),
            "forgetful_payer": (0.6, 0),
        },
    ),
    "patronage": Habit(0.92, {"self_dealer": (0.97, 0.4), "loyal_regular": (0.97, 0.45)}),
    "pickups": Habit(0.55, {"self_dealer": (0.99, 0.3), "loyal_regular": (0.88, 0.2)}),
}
_LASTING = {
    "quitting": Habit(
        None,
        {
            "self_dealer": (0.004, 0.015),
            "colluder": (0.012, 0.02),
            "agent_friend": (0.015, 0.02),
            "promo_farm": (0.96, 0.4),
            "referral_ring": (0.8, 0.3),
            "stolen_card": (0.16, 0.35),
            "test": (0, 0),
            "staff": (0, 0),
        },
    ),
    "failures": Habit(1, {"stolen_card": (9, 2), "promo_farm": (6, 2), "forgetful_payer": (4, 1)}),
    "mishaps": Habit(1, {"unlucky": (7, 2)}),
    "thief_days": Habit(0, {"takeover_victim": (1.6, 9)}),
    "thief_appetite": Habit(0, {"takeover_victim": (50, 6)}),
    "thief_tell": Habit(0, {"takeover_victim": (1.3, 0.2)}),
}


@fact
def conduct(accounts: Frame, gangs: Frame, dice: Dice) -> Frame:
    """From the day `wary_from`, each column that starts with `wary_` replaces its namesake.

    `quitting` is the chance of stopping for good after an order, and NULL for someone who lapses as people do.
    `patronage` is the share of orders that go to the account's own store, and `pickups` the share of those collected.
    `tell` is what risk models sense in an order, in log odds. A thief has the account for `thief_days` after its move.
    `mishaps` multiplies the chance that food really is missing, wrong, poor or lost, and `failures` the chance that
    an order is cancelled. An account with a `quota` stops for good once it has had as many orders or favours.
    """
    habits = _CHANGING | _LASTING
    usual = {name: pl.lit(habit.usual, pl.Float64) for name, habit in habits.items()}
    usual["appetite"] = col.own_appetite.clip(0, 12)
    usual |= {f"wary_{name}": usual[name] for name in _CHANGING}
    frame = accounts.select(
        "account_id", "group_id", "gang_id", "wary_from", "role", "member", "moved_day", own_appetite="appetite"
    )
    frame = attach(frame, with_habits(gangs, habits, dice), "gang_id", "nth", "start_day", *usual)
    frame = frame.with_columns(col(name).fill_null(usual[name]) for name in usual)
    # Not every regular's partner likes the same store.
    has_own_taste = (col.role == "loyal_regular") & (col.member > 0) & dice.by("gang_id").chance("own taste", 0.5)
    # Tourists change their ways too: they go home.
    is_tourist = col.role == "tourist"
    # In a rush nobody looks twice at a new account.
    is_hidden = col.start_day.is_not_null()
    return frame.with_columns(
        col.patronage * ~has_own_taste,
        col.tell * ~is_hidden,
        col.thief_days.round().cast(pl.Int64),
        failures=when(is_hidden).then(1).otherwise("failures"),
        quota=when(col.nth == MODEST_NTH).then(col.role.replace_strict(QUOTAS, default=None)),
        wary_from=when(is_tourist)
        .then(col.moved_day + dice.by("account_id").between("stay", 2, 6))
        .otherwise("wary_from"),
        wary_appetite=when(is_tourist).then(_GONE_APPETITE).otherwise("wary_appetite"),
    ).select("account_id", "group_id", "wary_from", "quota", *usual)


def with_tell(orders: Frame, conduct: Frame) -> Frame:
    """Adds each order's `tell`, by its `account_id`, its `day` and whether it `is_hijacked`."""
    frame = attach(orders, conduct, "account_id", "tell", "wary_tell", "thief_tell", "wary_from")
    own = when(col.day >= col.wary_from).then("wary_tell").otherwise("tell")
    return frame.with_columns(tell=own + col.thief_tell * col.is_hijacked).drop("wary_tell", "thief_tell", "wary_from")
