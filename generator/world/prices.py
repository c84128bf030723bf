"""What each item costs, at the counter and in the app."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, repeated, stack
from fiveboro.generator.world.city import road_metres

_USUAL_MAIN_CENTS = 1_315
_REACH_METRES = 950


@fact
def item_prices(items: Frame, stores: Frame, neighborhoods: Frame, dice: Dice) -> Frame:
    """Stores reprice up to twice a year. Most charge more in the app than at the counter, and some widen the gap."""
    store, repricing = dice.by("store_id"), dice.by("store_id", "round")
    items = items.with_columns(markup=store.choice("markup", {1.0: 30, 1.1: 25, 1.15: 25, 1.2: 12, 1.3: 8}))
    items = items.with_columns(col.base_cents * _USUAL_MAIN_CENTS / _mean_main_cents(items, stores, neighborhoods))
    half = (LAST_DAY - FIRST_DAY) // 2
    rounds = repeated(attach(items, stores, "store_id", "live_day", "closed_day"), 2, "round")
    rounds = rounds.with_columns(
        effective_from=FIRST_DAY + col("round") * half + repricing.between("day", 5, half - 5),
        rise=repricing.uniform("rise", 1.02, 1.08),
        widening=when(repricing.chance("widens", 0.3)).then(0.05).otherwise(0.0),
    ).filter(
        repricing.chance("reprices", 0.5),
        dice.by("item_id", "round").chance("included", 0.8),
        col.effective_from.is_between(pl.max_horizontal("first_day", "live_day") + 3, col.closed_day - 3),
    )
    history = stack(
        items.with_columns(effective_from="first_day", recorded_at="created_at", rise=1.0, widening=0.0),
        rounds.with_columns(recorded_at=repricing.time_on("entered", col.effective_from - 1)),
    ).sort("item_id", "effective_from")
    counter = col.base_cents * col.rise.cum_prod().over("item_id")
    markup = col.markup + col.widening.cum_sum().over("item_id")
    short = dice.by("brand_id").choice("ending", {0: 4, 1: 1, 5: 1})
    return history.select(
        "item_id",
        "effective_from",
        "recorded_at",
        app_price_cents=_menu_price(counter * markup, short),
        in_store_price_cents=when(col.brand_type != "virtual").then(_menu_price(counter, short)),
    )


def _menu_price(cents: pl.Expr, short: pl.Expr) -> pl.Expr:
    """In quarters, or a few cents `short` of a half dollar."""
    step = when(short > 0).then(50).otherwise(25)
    return (cents / step).round().cast(pl.Int64) * step - short


def _mean_main_cents(items: Frame, stores: Frame, neighborhoods: Frame) -> int:
    """The app price of a main, weighted by likely sales late in the year, so a few dear stores do not move the city."""
    trading = stores.filter(col.live_day < LAST_DAY - 45, col.closed_day > LAST_DAY - 45)
    sites = attach(trading, neighborhoods, "neighborhood_id", store_latitude="latitude", store_longitude="longitude")
    pairs = neighborhoods.select("neighborhood_id", "borough_id", "latitude", "longitude", "demand").join(
        sites.select("^(store_.*|borough_id|popularity)$"), on="borough_id", maintain_order="left_right"
    )
    pull = col.popularity * (-road_metres("", "store_") / _REACH_METRES).exp()
    pairs = pairs.with_columns(sales=col.demand * pull / pull.sum().over("neighborhood_id"))
    sales = pairs.group_by("store_id", maintain_order=True).agg(col.sales.sum())
    mains = items.filter(course="main").join(sales, on="store_id", maintain_order="left")
    weight = col.sales * col.appeal / col.appeal.sum().over("store_id")
    return int(mains.select((col.base_cents * col.markup * weight).sum() / weight.sum()).item())
