"""How each account behaves, as far as the spine needs to know. This is where a scheme's habits enter the year."""

from polars import col, lit, when

from fiveboro.generator.engine.clock import NEVER
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame

# How keenly each kind of account orders, how likely it is to stop after an order, and how often it complains.
_APPETITE = {
    "self_dealer": 3.5,
    "colluder": 2.2,
    "agent_friend": 2.2,
    "loyal_regular": 2.5,
    "promo_farm": 5.0,
    "referral_ring": 4.0,
    "stolen_card": 9.0,
    "refund_abuser": 2.2,
    "test": 1.8,
}
_QUITTING = {
    "self_dealer": 0.01,
    "colluder": 0.02,
    "agent_friend": 0.02,
    "promo_farm": 0.93,
    "referral_ring": 0.7,
    "stolen_card": 0.22,
    "test": 0.0,
    "staff": 0.0,
}
_FALSE_CLAIMS = {"refund_abuser": 0.42, "colluder": 0.5, "agent_friend": 0.45}
_THIEF_APPETITE = 28.0
_THIEF_DAYS = 2
_TELLS = {"stolen_card": 1.5, "promo_farm": 0.6, "referral_ring": 0.4}


@fact
def conduct(accounts: Frame) -> Frame:
    """From the day `wary_from`, each column that starts with `wary_` replaces its namesake.

    `quitting` is the chance of stopping for good after an order, and NULL for someone who lapses as people do.
    `patronage` is the share of orders that go to the account's own store, and `pickups` the share of those collected.
    `tell` is what risk models sense in an order, in log odds. A thief has the account for `thief_days` after its move.
    """
    frame = accounts.select(
        "account_id",
        "group_id",
        appetite=col.role.replace_strict(_APPETITE, default=col.appetite.clip(0, 12)),
        quitting=col.role.replace_strict(_QUITTING, default=None),
        false_claims=col.role.replace_strict(_FALSE_CLAIMS, default=0.0),
        tell=col.role.replace_strict(_TELLS, default=0.0),
        patronage=lit(0.92),
        pickups=when(col.role == "self_dealer").then(0.95).otherwise(0.55),
        thief_days=when(col.role == "takeover_victim").then(_THIEF_DAYS).otherwise(0),
        thief_appetite=lit(_THIEF_APPETITE),
        thief_tell=lit(1.0),
        wary_from=lit(NEVER),
    )
    return frame.with_columns(col("appetite", "false_claims", "tell", "patronage", "pickups").name.prefix("wary_"))
