"""A store's kitchen: where it is, when it is open and how it fares with the health department."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, repeated, stack
from fiveboro.generator.world.city import located
from fiveboro.generator.world.stores import with_change

# Hours past the business day's midnight. Nobody trades from 03:00 to 06:00, so no trip outlasts its business day.
_OPENING_HOURS = {6: 3, 7: 8, 8: 11, 10: 40, 11: 36, 16: 2}
_OPENING_HOURS_OF = {
    ("Deli",): {6: 45, 7: 40, 8: 12, 10: 3},
    ("Salads",): {7: 30, 8: 35, 10: 25, 11: 10},
    ("Japanese", "Greek", "Italian", "Thai", "Indian", "Chinese"): {10: 8, 11: 87, 16: 5},
}
_CLOSING_HOURS = {21: 10, 22: 25, 23: 25, 24: 18, 26: 14, 27: 8}
_LAST_ROUND_STARTS, _ROUND_DAYS, _BACKLOG_FOUND = day_number("2024-01-30"), 10, day_number("2024-10-15")


@fact
def store_locations(stores: Frame, zones: Frame, boroughs: Frame, dice: Dice) -> Frame:
    """A kitchen that moves during the year stays in its neighbourhood or goes to the next one in its borough."""
    history = with_change(stores, dice.by("kitchen"), 0.07)
    first_in_borough = col.neighborhood_id == col.neighborhood_id.min().over("borough_id")
    step = when(first_in_borough).then(1).otherwise(-1) * col.version * dice.by("kitchen").chance("far", 0.5)
    history = _with_former_sites(history.with_columns(col.neighborhood_id + step), zones, dice)
    return located(history, dice.by("kitchen", "version"), zones, boroughs).select(
        "store_id", "effective_from", "recorded_at", "street", "postal_code", "zone_id", "latitude", "longitude"
    )


def _with_former_sites(history: Frame, zones: Frame, dice: Dice) -> Frame:
    """Some old kitchens began elsewhere in the city, and moved before the year. The former site is version -1."""
    kitchen = dice.by("kitchen")
    is_mover = (col.version == 0) & (col.listed_day < FIRST_DAY - 300) & kitchen.chance("began elsewhere", 0.06)
    moved_day = kitchen.between("moved in", FIRST_DAY - 250, FIRST_DAY - 40)
    notice = kitchen.time_on("told", moved_day - kitchen.between("told days", 3, 20))
    history = history.with_columns(is_mover=is_mover & (col.listed_day.max().over("kitchen") < moved_day - 20))
    former = history.filter("is_mover").with_columns(
        version=lit(-1), neighborhood_id=kitchen.pick("former", zones["neighborhood_id"])
    )
    history = history.with_columns(
        effective_from=when("is_mover").then(moved_day).otherwise("effective_from"),
        recorded_at=when("is_mover").then(notice).otherwise("recorded_at"),
    )
    return stack(former, history).sort("store_id", "version")


@fact
def store_hours(stores: Frame, cuisines: Frame, dice: Dice) -> Frame:
    """A virtual brand keeps the hours of its host, whose food decides when the kitchen opens."""
    kitchen, roll = dice.by("kitchen"), dice.by("kitchen", "version")
    hosts = attach(stores, cuisines, "cuisine_id", cuisine="name").select("cuisine")
    stores = attach(stores, hosts, "kitchen_store_id", "cuisine")
    week = repeated(with_change(stores, kitchen, 0.25), 7, "weekday").with_columns(iso_weekday=col.weekday + 1)
    opens = kitchen.choice("opens", _OPENING_HOURS)
    for kinds, hours in _OPENING_HOURS_OF.items():
        opens = when(col.cuisine.is_in(kinds)).then(kitchen.choice("opens", hours)).otherwise(opens)
    closes = roll.choice("closes", _CLOSING_HOURS)
    closes = when((opens <= 7) & roll.chance("daytime only", 0.3)).then(16).otherwise(closes)
    later_on_weekends = col.iso_weekday.is_in([5, 6]) & closes.is_between(21, 23) & roll.chance("weekends", 0.6)
    trades = col.is_anchor | (col.iso_weekday != roll.choice("day off", {0: 85, 1: 9, 2: 2, 7: 4}))
    return week.select(
        "store_id",
        "iso_weekday",
        "effective_from",
        "recorded_at",
        opens_minute=when(trades).then(opens * 60 + 30 * kitchen.chance("half past", 0.3)),
        closes_minute=when(trades).then((closes + later_on_weekends) * 60),
    )


@fact
def inspections(stores: Frame, overlooked_kitchens: Frame, dice: Dice) -> Frame:
    """Routine visits come about twice a year. The failure that shuts a kitchen is followed by a reinspection."""
    kitchens = stores.filter(col.store_id == col.kitchen_store_id)
    roll = dice.by("store_id", "visit")
    routine = repeated(kitchens, 3, "visit").with_columns(
        inspected_on=FIRST_DAY - 180 + col.visit * 182 + roll.between("day", 0, 170),
        score=roll.about("score", 8 * col.sloppiness.sqrt(), 0.55).clip(0, 27),
    )
    overlooked_on = (
        when(col.visit == 0)
        .then(col.inspected_on)
        .when(col.visit == 1)
        .then(_LAST_ROUND_STARTS + col.turn % _ROUND_DAYS)
        .otherwise(_BACKLOG_FOUND + col.turn)
    )
    routine = joined(routine, overlooked_kitchens, "kitchen").with_columns(
        inspected_on=when(col.turn.is_null()).then("inspected_on").otherwise(overlooked_on)
    )
    near_failure = col.inspected_on.is_between(col.suspended_day - 20, col.reinstated_day + 20).fill_null(False)
    routine = routine.filter(
        col.inspected_on.is_between(col.live_day, col.closed_day.clip(upper_bound=LAST_DAY) - 1), ~near_failure
    )
    shut, outcome = kitchens.drop_nulls("suspended_day"), dice.by("store_id")
    visits = stack(
        routine,
        shut.with_columns(inspected_on=col.suspended_day - 1, score=outcome.between("failed", 28, 70)),
        shut.with_columns(
            inspected_on=col.reinstated_day - 1,
            score=outcome.between("passed", 2, 20),
            inspection_type=lit("reinspection"),
        ),
    )
    return numbered(visits, "inspection_id", "inspected_on", "store_id").with_columns(
        col.inspection_type.fill_null("routine"),
        grade=when(col.score <= 13).then(lit("A")).when(col.score <= 27).then(lit("B")).otherwise(lit("C")),
    )


@fact
def permits(stores: Frame, dice: Dice) -> Frame:
    """Yearly terms. A few kitchens renew late, and trade without a permit in between."""
    kitchen, roll = dice.by("kitchen"), dice.by("kitchen", "term")
    terms = repeated(stores, 5, "term")
    lapse = when((col.term > 0) & roll.chance("lapses", 0.1)).then(roll.between("lapse", 5, 60)).otherwise(0)
    terms = terms.with_columns(lapse=lapse).with_columns(
        valid_from=col.opened_day
        - kitchen.between("issued", 20, 300)
        + col.term * 365
        + col.lapse.cum_sum().over("slot")
    )
    terms = terms.with_columns(
        valid_to=col.valid_from + 364,
        permit_number=(50_000_000 + col.kitchen * 37 + kitchen.between("number", 0, 36)).cast(pl.String),
        recorded_at=pl.max_horizontal("listed_at", roll.time_on("filed", col.valid_from + roll.between("lag", -20, 0))),
    )
    # A store listed during a lapse files the term that has run out, so every store shows its kitchen's number.
    is_latest_at_listing = col.valid_from.shift(-1).over("slot").fill_null(NEVER) > col.listed_day
    terms = terms.filter(is_latest_at_listing, col.valid_from < col.closed_day)
    return numbered(terms, "permit_id", "recorded_at", "store_id", "term")
