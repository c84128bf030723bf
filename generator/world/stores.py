"""Storefronts: who they are, how good they are, and when they trade."""

import numpy as np
import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, apportion, attach, joined, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.city import catalog
from fiveboro.generator.world.names import cooks_surname
from fiveboro.generator.world.store_lives import with_lives

_EPITHETS = (
    "Golden Lucky Royal Little Big Corner Uptown Empire Liberty Sunrise Famous Original Village Urban Happy Prime "
    "Blue Red Hudson Harbor Garden Metro Star Union"
)
_VIRTUAL_EPITHETS = "Midnight Turbo Secret Rooftop Lazy Loaded Cosmic Neon"
_MEAN_PREP_SECONDS = 758
_CHAIN_SHARE = 0.22


@fact
def cuisines() -> Frame:
    """The kinds of food first, so that their ids follow the catalogue, and then their families."""
    kinds = Frame(catalog("cuisines")["cuisines"]).select("name", "family", "weight", "prep", "nouns", "extras")
    tree = numbered(stack(kinds, kinds.select(name=col.family.unique(maintain_order=True))), "cuisine_id")
    return joined(tree, tree.select(family="name", parent_cuisine_id="cuisine_id"), "family")


@fact
def stores(boroughs: Frame, neighborhoods: Frame, cuisines: Frame, names: Frame, size: Size, dice: Dice) -> Frame:
    """A virtual brand draws by its host's `kitchen`, so the two share a site, an owner and a fate."""
    frame = _with_brands(_with_sites(boroughs, neighborhoods, size, dice), cuisines, names, size, dice)
    roll, kitchen = dice.by("slot"), dice.by("kitchen")
    frame = frame.with_columns(
        prep=kitchen.skewed("prep", col.prep, 0.16),
        slowness=kitchen.skewed("slowness", 1.08, 0.55),
        sloppiness=roll.skewed("sloppiness", when(col.brand_type == "virtual").then(1.63).otherwise(0.98), 0.5),
        charges_for_bags=kitchen.chance("bags", 0.4),
    )
    # Word gets round of a kitchen that is careless or slow.
    repute = col.sloppiness**-0.35 * col.slowness**-0.25 * col.brand_type.replace_strict({"chain": 1.5}, default=1.0)
    frame = frame.with_columns(popularity=roll.skewed("popularity", repute * 1.03, 0.82))
    usual_prep = (col.prep * col.popularity).sum() / col.popularity.sum()
    frame = frame.with_columns(prep_seconds=(_MEAN_PREP_SECONDS * col.prep / usual_prep).cast(pl.Int64).clip(360))
    frame = with_lives(frame, dice).with_columns(listed_at=roll.time_on("listed", col.listed_day))
    frame = numbered(frame, "store_id", "listed_at", "slot")
    frame = joined(frame, frame.select(kitchen="slot", kitchen_store_id="store_id"), "kitchen")
    return frame.with_columns(brand_id=col.store_id.min().over("brand_key").rank("dense").cast(pl.Int64))


def _with_sites(boroughs: Frame, neighborhoods: Frame, size: Size, dice: Dice) -> Frame:
    """Boroughs get their shares by quota. Each neighbourhood has an anchor store that never shuts."""
    quotas = boroughs.with_columns(quota=apportion(size.stores, boroughs["store_share"].to_list()))
    frame = numbered(repeated(quotas.select("borough_id", "neighborhoods", "quota"), col.quota, "rank"), "slot")
    is_virtual = (col.rank > col.neighborhoods) & (col.slot % 2 == 0) & dice.by("slot").chance("virtual", 0.17)
    frame = frame.with_columns(is_anchor=col.rank < col.neighborhoods, kitchen=col.slot - is_virtual)
    bounds = neighborhoods.select(col.borough_id + (col.weight.cum_sum() / col.weight.sum()).over("borough_id"))
    spots = frame.select(col.borough_id + dice.by("kitchen").uniform("neighborhood"))
    drawn = pl.Series(np.searchsorted(bounds.to_series().to_numpy(), spots.to_series().to_numpy(), "right") + 1)
    anchored = col.is_anchor.cum_sum().cast(pl.Int64)
    frame = frame.with_columns(neighborhood_id=when(col.is_anchor).then(anchored).otherwise(drawn))
    return attach(frame, neighborhoods, "neighborhood_id", "affluence", "known_for", neighborhood="name")


def _with_brands(frame: Frame, cuisines: Frame, names: Frame, size: Size, dice: Dice) -> Frame:
    """A neighbourhood's anchor, and some other stores, cook what it is known for. A chain is the same everywhere."""
    roll, brand = dice.by("slot"), dice.by("brand_key")
    is_virtual = col.slot != col.kitchen
    is_chain = ~is_virtual & ~col.is_anchor & roll.chance("chain", _CHAIN_SHARE / (~col.is_anchor).mean())
    chain = (roll.uniform("which chain") ** 1.6 * max(8, size.stores // 45)).cast(pl.Int64)
    frame = frame.with_columns(
        brand_key=when(is_chain).then(-1 - chain).otherwise("slot"),
        brand_type=when(is_chain)
        .then(lit("chain"))
        .when(is_virtual)
        .then(lit("virtual"))
        .otherwise(lit("independent")),
    )
    weights = dict(cuisines.drop_nulls("weight").select("cuisine_id", "weight").iter_rows())
    is_local = col.is_anchor | ((col.brand_type == "independent") & roll.chance("local", 0.3))
    local = col.known_for.list.get(roll.between("speciality", 0, col.known_for.list.len() - 1) * ~col.is_anchor)
    local_id = local.replace_strict(cuisines["name"], cuisines["cuisine_id"])
    dearness = brand.normal("tier") + 4 * col.affluence.log() * ~is_chain
    frame = frame.with_columns(
        cuisine_id=when(is_local).then(local_id).otherwise(brand.choice("cuisine", weights)),
        price_tier=1 + (dearness > -0.35).cast(pl.Int64) + (dearness > 1.25),
    )
    frame = attach(frame, cuisines, "cuisine_id", "nouns", "prep", cuisine="name")
    surname = cooks_surname(names, col.cuisine, brand)
    lead = (
        when(is_virtual)
        .then(brand.pick("epithet", _VIRTUAL_EPITHETS.split()))
        .when(brand.chance("named for owner", 0.45))
        .then(surname + "'s")
        .otherwise(brand.pick("epithet", _EPITHETS.split()) + " " + surname)
    )
    noun = col.nouns.list.get(brand.between("noun", 0, 2))
    frame = frame.with_columns(brand=lead + " " + noun).drop("nouns", "cuisine", "known_for", "affluence")
    return frame.with_columns(name=when(is_chain).then(col.brand + " - " + col.neighborhood).otherwise("brand"))


def with_change(frame: Frame, roll: Dice, probability: float) -> Frame:
    """A history: version 0 of each store from its listing and, for some, version 1 from a day on which it traded."""
    changes = frame.with_columns(effective_from=roll.between("changed", FIRST_DAY + 10, LAST_DAY - 10)).filter(
        roll.chance("changes", probability),
        col.effective_from.is_between(col.live_day.max().over("kitchen") + 14, col.closed_day - 14),
    )
    notice = roll.time_on("notice", col.effective_from - roll.between("notice days", 1, 6))
    return stack(
        frame.with_columns(version=lit(0), effective_from="listed_day", recorded_at="listed_at"),
        changes.with_columns(version=lit(1), recorded_at=notice),
    ).sort("store_id", "version")


@fact
def store_statuses(stores: Frame, dice: Dice) -> Frame:
    """A nightly job applies each change, before any store opens."""
    closing = dice.by("kitchen").choice("why", {"out_of_business": 6, "left_platform": 4})
    changes = stack(
        stores.select("store_id", day="live_day", status=lit("live"), reason=lit("launch")),
        stores.select("store_id", day="suspended_day", status=lit("suspended"), reason=lit("failed_inspection")),
        stores.select("store_id", day="reinstated_day", status=lit("live"), reason=lit("passed_reinspection")),
        stores.select("store_id", day="closed_day", status=lit("closed"), reason=closing),
    ).filter(col.day < NEVER)
    changes = changes.with_columns(occurred_at=dice.by("store_id", "day").time_on("job", col.day, 4, 5))
    return numbered(changes, "event_id", "occurred_at", "store_id")


@fact
def store_cuisines(stores: Frame, cuisines: Frame, dice: Dice) -> Frame:
    """Stores list themselves under other cuisines too, to turn up in more searches."""
    roll = dice.by("brand_id", "extra")
    primary = stores.select("store_id", "brand_id", "cuisine_id", recorded_at="listed_at", is_primary=True)
    others = repeated(primary, dice.by("brand_id").choice("extras", {0: 5, 1: 4, 2: 1}), "extra").with_columns(
        cuisine_id=roll.pick("cuisine", cuisines.drop_nulls("family")["cuisine_id"]), is_primary=False
    )
    return stack(primary, others).filter(pl.struct("store_id", "cuisine_id").is_first_distinct())


@fact
def order_channels(stores: Frame, dice: Dice) -> Frame:
    """How orders reach the kitchen. A store that changes leaves its tablet or its aggregator for a direct link."""
    kitchen = dice.by("kitchen")
    first = kitchen.choice("first", {"tablet": 60, "aggregator": 22, "pos_direct": 18})
    history = with_change(stores, kitchen, 0.25).filter((col.version == 0) | (first != "pos_direct"))
    return history.with_columns(channel=when(col.version == 0).then(first).otherwise(lit("pos_direct")))
