"""Imagined banks, and the accounts that stores' owners are paid into."""

from polars import col

from fiveboro.generator.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.dice import Dice
from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame, literal, numbered, stack

_BANKS = [
    ("Meridian Continental Bank", "national", "NY", 30),
    ("First Tidewater National", "national", "NC", 20),
    ("Granite Prairie Bank", "national", "IL", 14),
    ("Kill Van Kull Savings", "regional", "NY", 7),
    ("Palisade Crest Trust", "regional", "NJ", 7),
    ("Gowanus Mutual Bank", "regional", "NY", 6),
    ("Five Bridges Credit Union", "credit_union", "NY", 4),
    ("Outer Borough Workers Credit Union", "credit_union", "NY", 3),
    ("Pocketlark Bank", "online", "UT", 6),
    ("Brightledger Bank", "online", "DE", 3),
]


@fact
def banks() -> Frame:
    """Routing numbers start with 99, a prefix that no real bank has."""
    frame = numbered(literal("name bank_type state market_share", _BANKS), "nth")
    return frame.with_columns(routing_number=(990_000_000 + col.nth * 104_729).cast(str))


@fact
def merchant_bank_accounts(legal_entities: Frame, banks: Frame, dice: Dice) -> Frame:
    entity, roll = dice.by("entity_id"), dice.by("bank_account_id")
    switched = legal_entities.with_columns(added_at=entity.time_on("at", entity.between("day", FIRST_DAY, LAST_DAY)))
    accounts = stack(
        legal_entities.with_columns(added_at=col.created_at + entity.between("setup", 600, 7_200)),
        switched.filter(entity.chance("switches", 0.16), col.added_at > col.created_at + 7_200),
    )
    return numbered(accounts, "bank_account_id", "added_at", "entity_id").with_columns(
        routing_number=roll.choice("bank", dict(banks["routing_number", "market_share"].rows())),
        account_last4=roll.digits("last4", 4),
    )
