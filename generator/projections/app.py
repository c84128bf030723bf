"""The customer app's logs."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, attach, counting
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk, Size

_EVENT = pl.Enum(
    ["session_start", "search", "store_view", "checkout_started", "checkout_error", "quote_shown", "order_placed"]
)
_LATE_SHARE, _REPEATED_SHARE = 0.01, 0.02


@projection
def app_sessions(app_visits: Frame) -> Frame:
    return app_visits


@projection
def app_searches(store_searches: Frame) -> Frame:
    return store_searches


@projection
def app_search_results(search_hits: Frame) -> Frame:
    return search_hits.rename({"searched_at": "shown_at"})


@projection
def app_store_views(page_views: Frame) -> Frame:
    return page_views


@projection
def app_carts(shopping_carts: Frame) -> Frame:
    return shopping_carts


@projection
def app_cart_events(cart_changes: Frame) -> Frame:
    return cart_changes.with_columns(action=_either(col.is_removal, "add", "remove"))


@projection
def app_logins(sign_ins: Frame) -> Frame:
    return sign_ins.with_columns(result=_either(col.is_success, "wrong_password", "success"))


@projection
def app_events(
    app_visits: Frame,
    store_searches: Frame,
    page_views: Frame,
    shopping_carts: Frame,
    app_quotes: Frame,
    chunk: Chunk,
    size: Size,
    dice: Dice,
) -> Frame:
    """A phone with a poor signal sends an event late, or sends it again."""
    checkouts = shopping_carts.select("session_id", "cart_id", "order_id", "checkout_at", "placed_at", "error_code")
    bought = ordered(checkouts.drop_nulls("order_id"), "order_id")
    quotes = attach(app_quotes, bought, "order_id", "session_id", "cart_id")
    failed = checkouts.drop_nulls("error_code").with_columns(failed_at=col.checkout_at + 2, code=_quoted("error_code"))
    # Payloads that take few values are each spelt out once.
    entries = app_visits.select(col.entry.unique())
    of_entry = entries.select(entry=_quoted("entry")).select(_json("entry")).to_series()
    of_store = counting("store_id", 0, size.stores).select(_json("store_id")).to_series()
    steps = (
        (app_visits, "started_at", col.entry.replace_strict(entries["entry"], of_entry)),
        (store_searches, "searched_at", _json("search_id")),
        (page_views, "viewed_at", lit(of_store).gather(col.store_id)),
        (checkouts.drop_nulls("checkout_at"), "checkout_at", _json("cart_id")),
        (failed, "failed_at", _json("cart_id", "code")),
        (quotes, "shown_at", _json("quote_id")),
        (bought, "placed_at", _json("cart_id", "order_id")),
    )
    events = pl.concat(
        frame.select("session_id", at=at, step=lit(step, pl.Int8), payload=payload)
        for step, (frame, at, payload) in enumerate(steps)
    )
    # One draw serves the milliseconds and both mishaps. Steps within one second keep their order.
    luck = dice.by(col.at * 8 + col.step + col.session_id * 2**34).between("luck", 0, 10**6 - 1)
    events = attach(events, app_visits, "session_id", "skew_ms").with_columns(luck=luck)
    is_late, is_repeated = col.luck < _LATE_SHARE * 10**6, col.luck >= (1 - _REPEATED_SHARE) * 10**6
    events = events.select(
        "session_id",
        "payload",
        is_repeated=is_repeated,
        event_name=lit(pl.Series(_EVENT.categories, dtype=_EVENT)).gather(col.step),
        client_time_ms=col.at * 1_000 + col.skew_ms + col.step.cast(pl.Int64) * 140 + col.luck % 140,
        received_at=col.at + 1 + is_late * (col.luck // 4),
    )
    repeats = events.filter("is_repeated").with_columns(col.received_at + 1 + col.client_time_ms % 90)
    return chunk.numbered(pl.concat([events, repeats]).drop("is_repeated"), "event_id", "received_at")


def _either(condition: pl.Expr, if_false: str, if_true: str) -> pl.Expr:
    values = pl.Enum([if_false, if_true])
    return when(condition).then(lit(if_true, values)).otherwise(lit(if_false, values))


def _quoted(column: str) -> pl.Expr:
    return '"' + col(column).cast(pl.String) + '"'


def _json(*columns: str) -> pl.Expr:
    parts = (part for nth, name in enumerate(columns) for part in (lit(f'{"," if nth else "{"}"{name}":'), col(name)))
    return pl.concat_str(*parts, lit("}"))
