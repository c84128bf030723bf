"""Imagined banks, and the accounts that stores' owners are paid into."""

from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, literal, numbered, repeated, stack
from fiveboro.generator.world.care import labelled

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
def merchant_bank_accounts(
    legal_entities: Frame, ownerships: Frame, stores: Frame, detours: Frame, banks: Frame, dice: Dice
) -> Frame:
    """Rows with the same `destination` are one account at the bank. Transfers to it bounce from `closed_at`."""
    entity, roll = dice.by("entity_id"), dice.by("destination")
    brands = attach(ownerships, stores, "store_id", "brand_key").group_by("entity_id").agg(col.brand_key.min())
    owners = joined(joined(legal_entities, brands, "entity_id"), detours.select("entity_id", "ended_at"), "entity_id")
    # Some chains collect for all their franchisees. If none that has several would, the largest does.
    is_drawn = (col.brand_key < 0) & dice.by("brand_key").chance("pooled", 0.3)
    is_any_shared = owners.select((is_drawn & col.brand_key.is_duplicated()).any()).item()
    is_pooled = is_drawn | ((col.brand_key == -1) & (not is_any_shared))
    owners = owners.with_columns(
        destination=when(is_pooled).then("brand_key").otherwise(col.entity_id * 3),
        changed_day=entity.between("day", FIRST_DAY + 14, LAST_DAY - 45),
    ).with_columns(changed_at=entity.time_on("at", col.changed_day))
    switches = col.ended_at.is_null() & ~is_pooled & entity.chance("switches", 0.16)
    owners = owners.with_columns(switches=switches & (col.changed_day > col.created_at // DAY + 14))
    told_late = entity.time_on("closed", col.changed_day - entity.between("unnoticed", 3, 13))
    # A new bank may ask for the same details again, and then once more.
    asked_again = repeated(owners.filter(col.switches, entity.chance("asked again", 0.2)), 2, "again").with_columns(
        col.destination + 1,
        purpose=lit("reentered"),
        added_at=entity.time_on("again at", col.changed_day + (col.again + 1) * entity.between("again", 15, 22)),
    )
    accounts = stack(
        asked_again,
        owners.with_columns(
            purpose=lit("first"),
            added_at=col.created_at + entity.between("setup", 600, 7_200),
            closed_at=when(col.switches & entity.chance("told late", 0.35)).then(told_late),
        ),
        owners.filter("switches").with_columns(col.destination + 1, purpose=lit("switched"), added_at="changed_at"),
        labelled(detours, ["diverted"]).with_columns(
            purpose="role", closed_at=when(col.role == "mistyped").then("added_at")
        ),
        owners.drop_nulls("ended_at").with_columns(purpose=lit("restored"), added_at="ended_at"),
    )
    # All the accounts of a thief or a bookkeeper are at one bank.
    banker = dice.by((col.gang_id + 2**40).fill_null(col.destination))
    online = banks.filter(bank_type="online")["routing_number"]
    return numbered(accounts, "bank_account_id", "added_at", "entity_id").select(
        *("bank_account_id", "entity_id", "purpose", "added_at", "closed_at", "care_pct", "wary_from"),
        routing_number=when(col.banks_online)
        .then(banker.pick("online", online))
        .otherwise(banker.choice("bank", dict(banks["routing_number", "market_share"].rows()))),
        account_last4=roll.digits("last4", 4),
        fingerprint="ba_" + roll.digits("token", 14),
    )
