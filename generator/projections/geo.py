"""The city."""

from polars import col

from fiveboro.generator.facts import projection
from fiveboro.generator.frames import Frame, literal, stack
from fiveboro.generator.world.city import MAIN_POSTAL_SHARE_BPS, ride_seconds, road_metres


@projection
def geo_boroughs(boroughs: Frame) -> Frame:
    return boroughs


@projection
def geo_neighborhoods(neighborhoods: Frame) -> Frame:
    return neighborhoods


@projection
def geo_zones(zones: Frame) -> Frame:
    return zones


@projection
def geo_zone_territories(territories: Frame) -> Frame:
    return territories


@projection
def geo_postal_codes(zones: Frame) -> Frame:
    return stack(
        zones.with_columns(zone_share_bps=MAIN_POSTAL_SHARE_BPS),
        zones.with_columns(postal_code="other_postal_code", zone_share_bps=10_000 - MAIN_POSTAL_SHARE_BPS),
    )


@projection
def geo_zone_travel_times(zones: Frame) -> Frame:
    """The planning model's table. It adds a margin for traffic, by the part of the day."""
    ends = (
        zones.select(col("zone_id", "borough_id", "latitude", "longitude").name.prefix(end)) for end in ("from_", "to_")
    )
    pairs = next(ends).join(next(ends), left_on="from_borough_id", right_on="to_borough_id")
    pairs = pairs.with_columns(distance_m=road_metres("from_", "to_").clip(550)).filter(col.distance_m <= 4_000)
    margins = [("morning", 104), ("lunch", 108), ("afternoon", 103), ("dinner", 110), ("night", 95)]
    return pairs.join(literal("day_part percent", margins), how="cross").with_columns(
        travel_seconds=ride_seconds(col.distance_m) * col.percent // 100
    )


@projection
def geo_weather_days(weather: Frame) -> Frame:
    return weather.rename({"day": "weather_date"})


@projection
def geo_city_events(street_closures: Frame) -> Frame:
    return street_closures.rename({"starts_at": "starts_local", "ends_at": "ends_local"})
