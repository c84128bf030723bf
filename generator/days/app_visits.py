"""Sessions. Each is a run of looks at stores, `pace` seconds apiece, and then perhaps a cart and a checkout."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.crawlers import metered_crawls, price_watches
from fiveboro.generator.engine.clock import HOUR, MINUTE, instant_at
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, enum_of, in_force, joined, repeated, stack, totals
from fiveboro.generator.engine.ordering import count_up_to, ordered
from fiveboro.generator.engine.plan import Chunk, Size
from fiveboro.generator.world.app_clients import NETWORK, USUAL_ERROR_BPS, bot_count
from fiveboro.generator.world.mealtimes import waking_instant

# Sessions for each order, before those that could not have happened are dropped.
_SECOND_VISITS, _BROWSERS, _VISITORS, _BOTS = 0.45, 0.9, 0.39, 0.1
# A few visitors who cannot make up their minds come back as often as a crawler does.
_VISITS_IN_A_DAY = {1: 960, 2: 20, 3: 8, 4: 5, 5: 4, 6: 3}
# By platform id: iOS users are the least given to looking without buying.
_IDLENESS = {1: 0.68, 2: 0.88, 3: 1.0}
_ENTRIES = {"direct": 82, "search_engine": 11, "shared_link": 7}
_QUIET_SECONDS = 5 * MINUTE


@fact
def app_quotes(quotes: Frame, situations: Frame, app_clients: Frame) -> Frame:
    """The quotes that an order's session showed, which cannot be before the account signed in on the device."""
    frame = quotes.select("quote_id", "order_id", "quoted_at", is_accepted=col.second_thought < 0)
    frame = attach(frame, situations, "order_id", client_id="link_id")
    frame = attach(frame, app_clients, "client_id", "linked_at")
    shown = frame.filter(col.is_accepted | (col.quoted_at > col.linked_at + MINUTE))
    return shown.select("quote_id", "order_id", "is_accepted", shown_at=pl.max_horizontal("quoted_at", "linked_at"))


@fact
def ordering_visits(situations: Frame, app_quotes: Frame, app_clients: Frame, dice: Dice) -> Frame:
    """Laid out backwards from the first quote, and hurried if the account has only just signed in."""
    frame = situations.select(
        "order_id",
        "day",
        "store_id",
        "release_id",
        "placed_at",
        client_id="link_id",
        zone_id=col.dropoff_zone_id.fill_null(col.store_zone_id),
    )
    shown = totals(app_quotes, ["order_id"], checkout_at=col.shown_at.min(), accepted_at=col.shown_at.max())
    frame = attach(joined(frame, shown, "order_id"), app_clients, "client_id", "linked_at")
    frame = _with_rhythm(frame, dice.by("order_id"), {1: 58, 2: 26, 3: 11, 4: 5})
    room = col.checkout_at - col.linked_at
    frame = frame.with_columns(col.looks.clip(upper_bound=1 + room // 90), col.filling.clip(upper_bound=room // 3))
    frame = frame.with_columns(col.pace.clip(upper_bound=room * 2 // 3 // col.looks))
    return frame.with_columns(started_at=col.checkout_at - col.filling - col.looks * col.pace).drop("linked_at")


@fact
def idle_visits(
    ordering_visits: Frame,
    app_audience: Frame,
    app_clients: Frame,
    app_releases: Frame,
    checkout_faults: Frame,
    business_days: Frame,
    zones: Frame,
    chunk: Chunk,
    size: Size,
    dice: Dice,
) -> Frame:
    """Sessions that end in no order. `store_id` is set where the customer was bent on a store and was thwarted."""
    days = business_days.filter(chunk.holds(col.day)).select("day", "orders")
    order, roll = dice.by("order_id"), dice.by("day", "nth")
    again = ordering_visits.filter(order.chance("again", _SECOND_VISITS)).select(
        "day", "client_id", "zone_id", started_at=waking_instant(col.day, order.uniform("hour"))
    )
    thwarted = ordering_visits.filter(order.chance("thwarted", error_bps(checkout_faults) / 10_000)).select(
        "day", "client_id", "zone_id", "store_id", col.started_at - order.between("gave up", 15 * MINUTE, 50 * MINUTE)
    )
    first_bot = len(app_clients) - 2 * size.accounts + 1
    first_visitor = first_bot + bot_count(size)
    visitor = (roll.uniform("visitor") ** 1.5 * (len(app_clients) - first_visitor)).cast(pl.Int64) + first_visitor
    visitors = arrivals(days, _VISITORS, dice).with_columns(client_id=visitor)
    visitors = repeated(visitors, roll.choice("visits", _VISITS_IN_A_DAY), "visit").with_columns(
        started_at=waking_instant(col.day, dice.by("day", "nth", "visit").uniform("visitor's hour"))
    )
    bots = arrivals(days, _BOTS, dice).with_columns(
        client_id=roll.between("bot", first_bot + 1, first_visitor - 1),
        zone_id=roll.between("crawled", 1, len(zones)),
        started_at=instant_at(col.day, roll.between("bot's hour", 4 * HOUR, 28 * HOUR - 5 * MINUTE)),
    )
    frame = stack(again, thwarted, _browsers(arrivals(days, _BROWSERS, dice), app_audience, roll), visitors, bots)
    frame = stack(frame, metered_crawls(days, first_bot, dice), price_watches(days, app_audience, dice))
    frame = attach(
        frame.drop("nth", "visit"),
        app_clients,
        "client_id",
        "linked_at",
        "platform_id",
        "update_lag",
        "is_bot",
        home="zone_id",
    )
    visit = dice.by("client_id", "started_at")
    happens = col.store_id.is_not_null() | visit.chance("idles", col.platform_id.replace_strict(_IDLENESS))
    frame = frame.filter(happens, col.started_at > col.linked_at).with_columns(updated_day=col.day - col.update_lag)
    frame = in_force(frame, app_releases, "platform_id", "updated_day", "release_id")
    frame = _with_rhythm(frame, visit, {0: 22, 1: 44, 2: 22, 3: 8, 4: 4})
    is_bent = col.store_id.is_not_null()
    return frame.select(
        "day",
        "client_id",
        "store_id",
        "release_id",
        "started_at",
        "filling",
        zone_id=col.zone_id.fill_null(col.home),
        looks=when(col.is_bot | col.is_watching)
        .then(visit.between("pages", 2, 7))
        .otherwise(col.looks.clip(is_bent.cast(pl.Int64))),
        pace=when(col.is_bot).then(2 + col.client_id % 5).otherwise("pace"),
    )


@fact
def app_visits(ordering_visits: Frame, idle_visits: Frame, app_clients: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """An idle session that would run into another on the same device never starts."""
    frame = stack(ordering_visits, idle_visits).rechunk()
    ends = col.placed_at.fill_null(col.started_at + col.looks * col.pace + col.filling) + _QUIET_SECONDS
    spans = frame.select("client_id", "started_at", ends=ends, buys=col.order_id.is_not_null()).with_row_index("row")
    spans = ordered(spans, "client_id", "started_at")
    overlaps_next = ((col.client_id == col.client_id.shift(-1)) & (col.ends > col.started_at.shift(-1))).fill_null(
        False
    )
    spans = spans.filter(col.buys | ~(overlaps_next | overlaps_next.shift(fill_value=False)))
    frame = chunk.numbered(frame[ordered(spans.select("row", "started_at"), "started_at")["row"]], "session_id")
    traits = ("account_id", "device_id", "visitor_id", "platform", "network", "ip_city", "is_bot", "skew_ms")
    frame = attach(frame, app_clients, "client_id", *traits)
    is_out = (col.platform != "web") & (col.network == "broadband") & dice.by("session_id").chance("out", 0.4)
    return frame.with_columns(
        network=when(is_out).then(lit("mobile", NETWORK)).otherwise("network"),
        entry=dice.by("session_id").choice("entry", _ENTRIES, enum_of(_ENTRIES)),
    )


def error_bps(checkout_faults: Frame) -> pl.Expr:
    fault = checkout_faults.row(0, named=True)
    return when(col.release_id == fault["release_id"]).then(fault["error_bps"]).otherwise(USUAL_ERROR_BPS)


def _with_rhythm(frame: Frame, roll: Dice, looks: dict[int, int]) -> Frame:
    return frame.with_columns(
        looks=roll.choice("looks", looks),
        pace=roll.about("pace", 38, 0.5).clip(10, 150),
        filling=roll.about("filling", 95, 0.55).clip(20, 420),
    )


def arrivals(days: Frame, per_order: float, dice: Dice) -> Frame:
    count = (col.orders * per_order + dice.by("day").uniform("rounding")).cast(pl.Int64)
    return repeated(days, count, "nth").drop("orders")


def _browsers(frame: Frame, app_audience: Frame, roll: Dice) -> Frame:
    frame = with_active_account(frame, app_audience, roll)
    frame = frame.with_columns(started_at=waking_instant(col.day, roll.uniform("browser's hour")))
    frame = attach(frame, app_audience, "account_id", "first_link_id", "second_link_id", "second_link_at")
    has_switched = (col.second_link_at < col.started_at) & roll.chance("switched", 0.8)
    return frame.select(
        "day", "started_at", client_id=when(has_switched).then("second_link_id").otherwise("first_link_id")
    )


def with_active_account(frame: Frame, app_audience: Frame, roll: Dice) -> Frame:
    """Draws an account by its keenness from those opened before `day`, and drops the row if it is not active."""
    opened = app_audience["opened_day"].search_sorted(frame["day"]).cast(pl.Int64)
    spots = frame.select(roll.between("account", 0, lit(app_audience["reach"].gather(opened - 1)) - 1)).to_series()
    frame = frame.with_columns(account_id=count_up_to(app_audience["reach"], spots) + 1)
    frame = attach(frame, app_audience, "account_id", "stopped_day", "resumed_day")
    return frame.filter((col.day < col.stopped_day) | (col.day > col.resumed_day)).drop("stopped_day", "resumed_day")
