"""Who owns each store."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, stack
from fiveboro.generator.world.names import full_name
from fiveboro.generator.world.stores import with_change

# Owners confirm their details for the year's tax forms, so no sale is still unknown when those are prepared.
_ALL_SALES_KNOWN_BY = LAST_DAY + 15
_LEGAL_SUFFIXES = {"llc": "LLC", "corporation": "Inc.", "sole_proprietor": "(sole proprietor)"}
_TRADES = ["Foods", "Hospitality", "Restaurant Group", "Kitchens", "Dining", "Eatery Holdings"]
_BOROUGHS_IN_A_DEAL = 3
_KITCHENS_ROLLED_UP = 12
# An owner key between the groups' and the franchisees'.
_INVESTOR = -9


@fact
def ownerships(stores: Frame, month_end_sales: Frame, dice: Dice) -> Frame:
    """A chain has one franchisee in each borough. We often hear of a sale weeks after it."""
    kitchen = dice.by("kitchen")
    history = attach(
        with_change(stores, kitchen, 0.12), stores.drop("kitchen_store_id"), "kitchen_store_id", "brand_key"
    )
    first_owner = when(col.brand_key < 0).then(col.brand_key * 10 - col.borough_id).otherwise(col.kitchen * 2)
    heard_day = (col.effective_from + kitchen.between("delay", 5, 55)).clip(upper_bound=_ALL_SALES_KNOWN_BY)
    heard_late = kitchen.time_on("heard", heard_day)
    history = history.with_columns(
        owner_key=when(col.version == 0).then(first_owner).otherwise(col.kitchen * 2 + 1),
        recorded_at=when((col.version == 1) & kitchen.chance("late", 0.6)).then(heard_late).otherwise("recorded_at"),
    )
    is_troubled = col.kitchen.is_in(month_end_sales["kitchen"].to_list())
    history = history.filter(~is_troubled | (col.version == 0))
    sold_up = history.join(month_end_sales, on="kitchen").select(
        "store_id",
        owner_key=col.kitchen * 2 + 1,
        effective_from="sold_day",
        recorded_at=kitchen.time_on("told", col.sold_day - 3),
    )
    history = stack(history, sold_up, _group_purchases(history.filter(~is_troubled), dice))
    history = stack(history, _roll_up(history, stores, dice)).sort("store_id", "effective_from")
    entity = pl.struct(col.recorded_at.min().over("owner_key"), "owner_key").rank("dense").cast(pl.Int64)
    return history.select("store_id", "effective_from", "recorded_at", entity_id=entity)


def _group_purchases(history: Frame, dice: Dice) -> Frame:
    """In the middle month of each quarter, a restaurant group buys established kitchens in several boroughs."""
    deal = dice.by("deal")
    is_steady = (col.live_day < FIRST_DAY) & (col.closed_day == NEVER) & (col.version == 0)
    steady = history.filter(is_steady.all().over("kitchen"))
    hosts = steady.filter(col.store_id == col.kitchen_store_id, col.popularity > 0.9, brand_type="independent")
    hosts = hosts.with_columns(luck=dice.by("kitchen").uniform("bought")).select(
        "kitchen", "borough_id", deal=col.luck.rank("ordinal").over("borough_id").cast(pl.Int64)
    )
    hosts = hosts.filter(col.deal <= 4).sort(dice.by("kitchen").uniform("wanted"))
    hosts = hosts.filter(pl.int_range(pl.len()).over("deal") < _BOROUGHS_IN_A_DEAL).select("kitchen", "deal")
    signed_day = month_start(FIRST_DAY + 31 * (3 * col.deal - 2)) + deal.between("signed", 0, 20)
    return steady.join(hosts, on="kitchen").select(
        "store_id",
        owner_key=-col.deal,
        effective_from=signed_day,
        recorded_at=deal.time_on("heard", signed_day + deal.between("delay", 22, 38)),
    )


def _roll_up(history: Frame, stores: Frame, dice: Dice) -> Frame:
    """In the autumn, an investor buys Manhattan's most careful independent kitchens that have never changed hands."""
    unsold = history.filter((pl.len().over("store_id") == 1).all().over("kitchen_store_id")).select("store_id")
    steady = stores.join(unsold, on="store_id", how="semi", maintain_order="left").filter(
        ((col.live_day < FIRST_DAY) & (col.closed_day == NEVER)).all().over("kitchen"), borough_id=1
    )
    hosts = steady.filter(col.store_id == col.kitchen_store_id, col.popularity > 0.9, brand_type="independent")
    hosts = hosts.sort("sloppiness", "store_id").head(_KITCHENS_ROLLED_UP)
    deal = dice.by("borough_id")
    signed_day = LAST_DAY - deal.between("rolled up", 65, 85)
    return steady.join(hosts, on="kitchen", how="semi").select(
        "store_id", owner_key=_INVESTOR, effective_from=signed_day, recorded_at=deal.time_on("told", signed_day + 3)
    )


@fact
def legal_entities(ownerships: Frame, names: Frame, dice: Dice) -> Frame:
    roll = dice.by("entity_id")
    entities = ownerships.group_by("entity_id").agg(created_at=col.recorded_at.min()).sort("entity_id")
    entities = entities.with_columns(
        entity_type=roll.choice("form", {"llc": 6, "corporation": 3, "sole_proprietor": 1})
    )
    given, surname = full_name(names, roll).values()
    company = pl.format(
        "{} {} {}", surname, roll.pick("trade", _TRADES), col.entity_type.replace_strict(_LEGAL_SUFFIXES)
    )
    person = pl.format("{} {}", given, surname)
    return entities.with_columns(legal_name=when(col.entity_type == "sole_proprietor").then(person).otherwise(company))
