"""What a session looks at: searches, their results and stores' pages."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import MINUTE, instant_at, iso_weekday
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, in_force, numbered, place_in, repeated
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk, Size
from fiveboro.generator.world.search_index import SLOTS, stores_per_slot
from fiveboro.generator.world.search_words import query_for

_SOURCE = pl.Enum(["feed", "search", "ad"])


@fact
def listing_days(stores: Frame, store_hours: Frame, ad_campaigns: Frame, chunk: Chunk) -> Frame:
    """Each store on each of the chunk's days, with its hours and the campaign that it is running."""
    frame = stores.select("store_id", "live_day", "closed_day", "suspended_day", "reinstated_day")
    frame = repeated(frame, len(chunk.days), "day").with_columns(col.day + chunk.days[0])
    frame = frame.with_columns(store_weekday=col.store_id * 8 + iso_weekday(col.day))
    hours = store_hours.with_columns(store_weekday=col.store_id * 8 + col.iso_weekday)
    frame = in_force(frame, hours, "store_weekday", "day", "opens_minute", "closes_minute")
    campaigns = ad_campaigns.with_columns(effective_from="start_day")
    frame = in_force(frame, campaigns, "store_id", "day", "campaign_id", "end_day")
    is_suspended = col.day.is_between(col.suspended_day, col.reinstated_day, closed="left").fill_null(False)
    return numbered(frame, "listing").select(
        "listing",
        is_live=col.day.is_between(col.live_day, col.closed_day, closed="left") & ~is_suspended,
        opens_at=instant_at(col.day, col.opens_minute * MINUTE).fill_null(0),
        closes_at=instant_at(col.day, col.closes_minute * MINUTE).fill_null(0),
        campaign_id=when(col.day <= col.end_day).then("campaign_id"),
    )


@fact
def looks(
    app_visits: Frame,
    search_shelves: Frame,
    listing_days: Frame,
    stores: Frame,
    cuisines: Frame,
    zones: Frame,
    chunk: Chunk,
    size: Size,
    dice: Dice,
) -> Frame:
    """A search, a store's page or both. `store_id` is the store that caught the eye, in place `eyed_slot`."""
    frame = app_visits.select("session_id", "day", "zone_id", "started_at", "looks", "pace", "is_bot", goal="store_id")
    frame = repeated(attach(frame, zones, "zone_id", "neighborhood_id"), col.looks, "nth")
    frame = frame.with_columns(is_last=col.nth == col.looks - 1, began_at=col.started_at + col.nth * col.pace)
    frame = chunk.numbered(frame.with_columns(goal=when(col.is_last).then("goal")), "look_id")
    roll, kinds = dice.by("look_id"), dict(cuisines.drop_nulls("weight")["cuisine_id", "weight"].rows())
    frame = attach(frame, stores, "goal", "cuisine_id").with_columns(
        col.cuisine_id.fill_null(roll.choice("craving", kinds)),
        is_search=roll.chance("searches", when(col.is_bot).then(0.8).otherwise(0.25)),
        eyed_slot=roll.choice("slot", {0: 44, 1: 24, 2: 15, 3: 10, 4: 7}),
    )
    step = stores_per_slot(size)
    shelf = (col.neighborhood_id - 1) * len(kinds) + col.cuisine_id - 1
    frame = frame.with_columns(top_place=shelf * SLOTS * step + roll.between("turn", 1, step))
    frame = frame.with_columns(shelf_place=col.top_place + col.eyed_slot * step)
    frame = attach(frame, search_shelves, "shelf_place", "store_id").select(
        "look_id",
        "session_id",
        "day",
        "is_bot",
        "is_last",
        "is_search",
        "cuisine_id",
        "top_place",
        "eyed_slot",
        is_goal=col.goal.is_not_null(),
        store_id=pl.coalesce("goal", "store_id"),
        searched_at=col.began_at + col.pace // 3,
        viewed_at=col.began_at + col.pace * 2 // 3,
    )
    frame = _with_listing(frame, listing_days, chunk, "viewed_at")
    opens_page = col.is_goal | ~col.is_search | roll.chance("opens page", when(col.is_open).then(0.8).otherwise(0.3))
    return frame.with_columns(is_viewed=col.is_live & opens_page)


@fact
def store_searches(looks: Frame, search_terms: Frame, search_queries: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Someone who types a store's name finds it at the top."""
    roll, frame = dice.by("look_id"), ordered(looks.filter("is_search"), "searched_at")
    knows_name = col.is_live & (col.eyed_slot == 0) & roll.chance("by name", when("is_goal").then(0.5).otherwise(0.25))
    query = query_for(when(knows_name).then("store_id"), search_terms, search_queries, roll)
    return chunk.numbered(frame.with_columns(query=query), "search_id")


@fact
def search_hits(
    store_searches: Frame, search_shelves: Frame, listing_days: Frame, chunk: Chunk, size: Size, dice: Dice
) -> Frame:
    """The shelf as far as the customer scrolled. A store that they were bent on is ranked in for them."""
    scrolled = dice.by("search_id").choice("scrolled", {3: 20, 4: 30, 5: 50}).clip(col.eyed_slot + 1)
    frame = store_searches.select("search_id", "day", "searched_at", "top_place", "eyed_slot", eyed="store_id")
    frame = repeated(frame, scrolled, "slot")
    frame = frame.with_columns(shelf_place=col.top_place + col.slot * stores_per_slot(size))
    frame = attach(frame, search_shelves, "shelf_place", "store_id").select(
        "search_id",
        "day",
        "searched_at",
        is_eyed=col.slot == col.eyed_slot,
        is_repeat=(col.slot != col.eyed_slot) & (col.store_id == col.eyed),
        store_id=when(col.slot == col.eyed_slot).then("eyed").otherwise("store_id"),
    )
    frame = _with_listing(frame, listing_days, chunk, "searched_at").filter(col.is_live, ~col.is_repeat)
    return frame.with_columns(rank=place_in("search_id"))


@fact
def page_views(looks: Frame, store_searches: Frame, sponsored_clicks: Frame, chunk: Chunk) -> Frame:
    columns = ("session_id", "store_id", "viewed_at")
    browsed = looks.filter("is_viewed", ~col.is_search).select(
        *columns,
        search_id=lit(None, pl.Int64),
        source=lit("feed", _SOURCE),
    )
    is_paid = col.search_id.is_in(sponsored_clicks["search_id"].implode())
    found = store_searches.filter("is_viewed").select(
        *columns, "search_id", source=when(is_paid).then(lit("ad", _SOURCE)).otherwise(lit("search", _SOURCE))
    )
    return chunk.numbered(pl.concat([browsed, found]), "view_id", "viewed_at")


def _with_listing(frame: Frame, listing_days: Frame, chunk: Chunk, at: str) -> Frame:
    frame = frame.with_columns(listing=(col.store_id - 1) * len(chunk.days) + col.day - chunk.days[0] + 1)
    frame = attach(frame, listing_days, "listing", "is_live", "opens_at", "closes_at", "campaign_id")
    is_open = col(at).is_between(col.opens_at, col.closes_at, closed="left")
    return frame.with_columns(is_open=is_open).drop("listing", "opens_at", "closes_at")
