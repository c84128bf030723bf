"""What people can truly say of an order. Nothing here tells a false claim from a true one."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.prose import clock_time, dollars
from fiveboro.generator.engine.clock import MINUTE
from fiveboro.generator.engine.frames import Frame, joined
from fiveboro.generator.engine.ordering import ordered

_DISHES = ("dish", "other", "faulty", "second", "wanted", "replacement")


def with_dishes(frame: Frame, lines: Frame, substitutions: Frame, complained_lines: Frame) -> Frame:
    """Ids of items: the first `dish` that came and one `other`, and the `faulty` and `second` complained about.

    Where the store ran out, `wanted` is what was ordered and `replacement` what came instead.
    """
    firsts = lines["order_id"].search_sorted(frame["order_id"]).cast(pl.Int64)
    for name, rows in (("dish", firsts), ("other", (firsts + 1).clip(upper_bound=len(lines) - 1))):
        line = lines["order_id", "line_id", "item_id"][rows]
        line = joined(line, substitutions["line_id", "action", "replacement_item_id"], "line_id")
        came = when(col.action.is_null()).then("item_id").otherwise("replacement_item_id")
        frame = frame.with_columns(line.select(when(col.order_id == frame["order_id"]).then(came).alias(name)))
    swaps = substitutions.select("order_id", wanted="item_id", replacement="replacement_item_id")
    named = ordered(complained_lines["order_id", "item_id"].unique(), "order_id", "item_id")
    faults = named.select(
        "order_id", faulty="item_id", second=when(col.order_id == col.order_id.shift(-1)).then(col.item_id.shift(-1))
    )
    for found in (swaps, faults):
        frame = joined(frame, found.filter(col.order_id.is_first_distinct()), "order_id")
    return frame


def blanks_of(items: Frame, stores: Frame) -> dict[str, pl.Expr]:
    """`{dish}` is in lower case, as people write it, and `{Dish}` as the menu has it."""
    dishes = {name: lit(items["name"]).gather(col(name) - 1) for name in _DISHES}
    return {
        **{name: dish.str.to_lowercase() for name, dish in dishes.items()},
        **{name.title(): dish for name, dish in dishes.items()},
        **{
            name: clock_time(col(f"{name}_at"))
            for name in ("placed", "promised", "ready", "arrived", "picked_up", "delivered")
        },
        **{name: dollars(col(f"{name}_cents")) for name in ("total", "subtotal", "tax", "discount", "amount")},
        "store": lit(stores["brand"]).gather(col.store_id - 1),
        "order": col.order_id,
        "minutes": col.seconds_late // MINUTE,
        "early": -col.seconds_late // MINUTE,
        "behind": (col.ready_at - col.promised_at) // MINUTE,
    }
