"""Which stores the search engine has ready for each neighbourhood."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.city import road_metres

SLOTS = 5
_REACH_METRES = 950


def stores_per_slot(size: Size) -> int:
    """In a crowded city several stores take turns in each place on the page."""
    return 1 + size.stores // 2_500


@fact
def search_shelves(stores: Frame, store_cuisines: Frame, cuisines: Frame, neighborhoods: Frame, size: Size) -> Frame:
    """Equally many stores for each neighbourhood and cuisine, best first. Other kinds of food fill the gaps."""
    sites = attach(stores, neighborhoods, "neighborhood_id", store_latitude="latitude", store_longitude="longitude")
    pairs = neighborhoods.select("neighborhood_id", "borough_id", "latitude", "longitude").join(
        sites.select("store_id", "borough_id", "popularity", "store_latitude", "store_longitude"), on="borough_id"
    )
    pairs = pairs.select(
        "neighborhood_id", "store_id", pull=col.popularity * (-road_metres("", "store_") / _REACH_METRES).exp()
    )
    frame = pairs.join(cuisines.drop_nulls("weight").select("cuisine_id"), how="cross")
    frame = joined(frame, store_cuisines.select("store_id", "cuisine_id", "is_primary"), "store_id", "cuisine_id")
    relevance = when(col.is_primary).then(1.0).when(~col.is_primary).then(0.3).otherwise(0.003)
    frame = frame.sort("neighborhood_id", "cuisine_id", -col.pull * relevance, "store_id")
    is_shelved = pl.int_range(pl.len()).over("neighborhood_id", "cuisine_id") < SLOTS * stores_per_slot(size)
    return numbered(frame.filter(is_shelved).select("store_id"), "shelf_place")
