"""What is in each order."""

import numpy as np
import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.occasions import MOST_LINES
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, in_force, joined, repeated, totals
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.menus import COURSES, OPTIONS_PER_GROUP


@fact
def picks(occasions: Frame, dish_ladder: Frame, item_prices: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """The first line is a main. Its quantity rises if need be to reach the minimum, or the stored value applied."""
    roll, taste = dice.by("order_key", "position"), dice.by("taste_key", "position")
    frame = occasions.with_columns(is_shared=dice.by("order_key").chance("shared", 0.2))
    frame = repeated(frame, col.lines + (col.tops_up_to > 0), "position")
    is_spare = col.position == col.lines
    frame = frame.with_columns(course=taste.choice("course", {0: 24, 1: 38, 2: 11, 3: 27}))
    course = col.course.clip(is_spare.cast(pl.Int64)) * (col.position > 0)
    # Breakfast comes with a drink sooner than with a second main or a dessert.
    course = when(col.is_breakfast & (col.position == 1) & (course != 1)).then(3).otherwise(course)
    frame = frame.with_columns(section_id=(col.store_id - 1) * len(COURSES) + course + 1)
    # Two who want the same food may each add it, with options of their own.
    is_shared = col.is_shared & (col.section_id % len(COURSES) > 0)
    frame = _with_items(frame, dish_ladder, taste).filter(_is_new_in_order() | is_shared)
    frame = in_force(frame, item_prices, "item_id", "day", unit_price_cents="app_price_cents")
    frame = frame.with_columns(quantity=roll.choice("quantity", {1: 88, 2: 10, 3: 2}))

    cents = col.quantity * col.unit_price_cents
    wanted = _in_all(frame, cents * ~is_spare)
    frame = frame.with_columns(col.quantity * (1 + col.party_cents // wanted)).filter(
        ~is_spare | ((wanted < col.tops_up_to) & (col.tops_up_to <= wanted + cents))
    )
    more = ((col.floor - _in_all(frame, cents)).clip(0) + col.unit_price_cents - 1) // col.unit_price_cents
    frame = frame.select(
        *("order_id", "order_key", "store_id", "day", "placed_at", "position", "section_id", "item_id"),
        "unit_price_cents",
        col.quantity + more * (col.position == 0),
    )
    return chunk.numbered(frame, "line_id")


def _in_all(frame: Frame, cents: pl.Expr) -> pl.Expr:
    """The sum over each line's order, several times quicker than a window."""
    order, amounts = (column.to_numpy() for column in frame.select(col.order_id - col.order_id.first(), cents=cents))
    return lit(pl.Series(np.bincount(order, amounts).astype(np.int64)[order]))


def _is_new_in_order() -> pl.Expr:
    repeats = ((col.item_id == col.item_id.shift(back)) & (col.position >= back) for back in range(1, MOST_LINES))
    return ~pl.any_horizontal(repeats)


def _with_items(frame: Frame, dish_ladder: Frame, roll: Dice) -> Frame:
    """A dish from the section by its appeal at that meal, or the section's first if it is not on the menu yet."""
    rungs = frame.select(col.section_id * 2 + col.is_breakfast + roll.uniform("dish") * 0.998).to_series()
    drawn = dish_ladder.drop("rung")[dish_ladder["rung"].search_sorted(rungs, side="right")]
    item = when(col.first_day <= frame["day"]).then("item_id").otherwise("staple_id")
    return frame.with_columns(drawn.select(item))


@fact
def line_options(picks: Frame, item_option_groups: Frame, options: Frame, dice: Dice) -> Frame:
    roll = dice.by("order_key", "position", "kind")
    offered = picks.select("line_id", "order_key", "position", "item_id", "placed_at").join(
        item_option_groups.select("item_id", "kind", "option_group_id"), on="item_id"
    )
    chosen = offered.filter((col.kind == 0) | roll.chance("chosen", 0.3))
    choice = when(col.kind == 0).then(roll.choice("size", {0: 78, 1: 18, 2: 4})).otherwise(roll.between("which", 0, 2))
    chosen = chosen.with_columns(option_id=(col.option_group_id - 1) * OPTIONS_PER_GROUP + choice + 1)
    return attach(chosen, options, "option_id", unit_price_cents="price_cents")


@fact
def lines(picks: Frame, line_options: Frame) -> Frame:
    extras = totals(line_options, ["line_id"], options_cents=col.unit_price_cents.sum())
    frame = joined(picks, extras, "line_id").with_columns(col.options_cents.fill_null(0))
    return frame.with_columns(amount_cents=col.quantity * (col.unit_price_cents + col.options_cents))


@fact
def substitutions(lines: Frame, orders: Frame, items: Frame, dice: Dice) -> Frame:
    """A store that has run out sends its neighbour on the menu. It may drop a few lines, but never the first."""
    roll = dice.by("order_key", "position")
    frame = lines.filter(dice.by("order_key").chance("short", 0.04))
    frame = frame.filter(dice.by("order_key", "item_id").chance("ran out", 0.3))
    frame = attach(frame, orders, "order_id", "confirmed_at", "ready_at", "is_cancelled", "card_cents", "tip_cents")
    frame = frame.filter(~col.is_cancelled)
    frame = attach(frame, items, "item_id", "dish").with_columns(
        other_id=when(col.dish == 0).then(col.item_id + 1).otherwise(col.item_id - 1)
    )
    frame = attach(frame.rename({"item_id": "ordered_id", "other_id": "item_id"}), items, "item_id", "first_day")
    is_refundable = (col.position > 0) & (col.amount_cents * 2 < col.card_cents - col.tip_cents)
    frame = frame.with_columns(is_dropped=is_refundable & roll.chance("removed", 0.7))
    is_out_too = (col.order_id * 2**24 + col.item_id).is_in((col.order_id * 2**24 + col.ordered_id).implode())
    dropped_so_far = (col.amount_cents * col.is_dropped).cum_sum().over("order_id")
    frame = frame.with_columns(is_removed=col.is_dropped & (dropped_so_far * 2 < col.card_cents - col.tip_cents))
    return frame.filter(col.is_removed | ((col.first_day <= col.day) & ~is_out_too)).with_columns(
        item_id="ordered_id",
        action=when("is_removed").then(lit("removed")).otherwise(lit("replaced")),
        replacement_item_id=when(~col.is_removed).then("item_id"),
        recorded_at=roll.between("noticed", col.confirmed_at + 10, col.ready_at - 10),
    )


@fact
def stockouts(lines: Frame, placements: Frame, dice: Dice) -> Frame:
    """An item runs out after an order for it, and is back before its next order or at closing time."""
    roll = dice.by("line_id")
    sold = ordered(lines.select("line_id", "order_id", "item_id", "day", "placed_at"), "item_id", "line_id")
    is_followed = (col.item_id == col.item_id.shift(-1)) & (col.day == col.day.shift(-1))
    sold = sold.with_columns(next_at=when(is_followed).then(col.placed_at.shift(-1))).filter(roll.chance("last", 0.02))
    sold = attach(sold, placements, "order_id", "closes_at").with_columns(
        out_at=col.placed_at + roll.between("noticed", 60, 900), limit=col.next_at.fill_null(col.closes_at)
    )
    return sold.filter(col.limit - col.out_at > 600).with_columns(
        back_at=pl.min_horizontal(col.out_at + 300 + roll.about("restock", 7_000, 0.8), col.limit - 1)
    )
