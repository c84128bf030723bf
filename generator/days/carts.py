"""Carts: the ones that became orders, and the ones left behind."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.app_visits import error_bps
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, enum_of, in_force, repeated, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.menus import COURSES

_ERRORS = {"network_timeout": 5, "address_lookup_failed": 3, "cart_sync_failed": 2}
_ERROR = enum_of(_ERRORS)
# An order has fewer lines than this, so each finds its turn before the checkout.
_TURNS = 8


@fact
def shopping_carts(looks: Frame, app_visits: Frame, checkout_faults: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """A cart that is left behind never gets as far as a quote."""
    roll = dice.by("session_id")
    is_tempted = col.is_open & ~col.is_bot & roll.chance("tempted", 0.42)
    frame = looks.filter("is_last", "is_viewed", col.is_goal | is_tempted).select("session_id", "store_id", "is_goal")
    visit = ("order_id", "account_id", "release_id", "day", "filling", "accepted_at", "placed_at")
    frame = attach(frame, app_visits, "session_id", *visit, created_at=col.started_at + col.looks * col.pace)
    goes_on = col.is_goal | roll.chance("goes on", 0.3)
    fails = col.is_goal | (col.account_id.is_not_null() & roll.chance("fails", error_bps(checkout_faults) / 10_000))
    is_the_bug = roll.chance("bug", 1 - checkout_faults["usual_error_bps"].item() / error_bps(checkout_faults))
    error = when(is_the_bug).then(lit("cart_sync_failed", _ERROR)).otherwise(roll.choice("error", _ERRORS, _ERROR))
    frame = frame.with_columns(
        checkout_at=when(goes_on).then(col.created_at + col.filling),
        error_code=when(col.order_id.is_null() & goes_on & fails).then(error),
    )
    return chunk.numbered(frame, "cart_id", "created_at")


@fact
def cart_changes(
    shopping_carts: Frame, picks: Frame, items: Frame, item_prices: Frame, chunk: Chunk, dice: Dice
) -> Frame:
    """Someone who balked at a first quote takes an item out before the next. A few others change their minds sooner."""
    roll = dice.by("cart_id", "position")
    carts = shopping_carts.select(
        "cart_id", "order_id", "store_id", "day", "created_at", "filling", "checkout_at", "accepted_at"
    )
    bought = ordered(carts.drop_nulls("order_id"), "order_id")
    kept = picks.select("order_id", "position", "item_id", "quantity", "unit_price_cents")
    kept = attach(kept, bought, "order_id", "cart_id", "created_at", "filling")
    left = repeated(
        carts.filter(col.order_id.is_null()), dice.by("cart_id").choice("items", {1: 6, 2: 3, 3: 1}), "position"
    )
    has_balked = col.accepted_at > col.checkout_at
    regretted = bought.filter(has_balked | dice.by("cart_id").chance("regrets", 0.04)).with_columns(position=1)
    extras = _with_staple(stack(left, regretted), items, item_prices, roll)
    added = stack(kept, extras.select(kept.columns)).with_columns(
        occurred_at=col.created_at + col.filling * col.position // _TURNS, is_removal=False
    )
    removed = extras.filter(col.order_id.is_not_null() | (col.checkout_at.is_null() & roll.chance("emptied", 0.15)))
    removed = removed.with_columns(
        occurred_at=when(has_balked).then(col.accepted_at - 8).otherwise(col.created_at + col.filling * 7 // _TURNS),
        is_removal=True,
    )
    columns = ("cart_id", "item_id", "quantity", "unit_price_cents", "occurred_at", "is_removal")
    changes = stack(added.select(columns), removed.select(columns))
    return chunk.numbered(changes, "cart_event_id", "occurred_at")


def _with_staple(frame: Frame, items: Frame, item_prices: Frame, roll: Dice) -> Frame:
    """One of a section's first two dishes, which are always on the menu."""
    course = when(col.position == 0).then(0).otherwise(roll.between("course", 0, len(COURSES) - 1))
    sections = frame.select((col.store_id - 1) * len(COURSES) + course + 1).to_series()
    first = items["section_id"].search_sorted(sections).cast(pl.Int64) + 1
    frame = frame.with_columns(item_id=lit(first) + roll.between("dish", 0, 1), quantity=lit(1, pl.Int64))
    return in_force(frame, item_prices, "item_id", "day", unit_price_cents="app_price_cents")
