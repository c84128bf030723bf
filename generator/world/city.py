"""The map: boroughs, neighbourhoods, zones, territories and the distances between places."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, literal, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.streets import buildings, street_table

MAIN_POSTAL_SHARE_BPS = 8_000
_ZONE_RADIUS_DEGREES = 0.003
# How far a door may be from the middle of its street, as a share of the neighbourhood's width.
_SETBACK = 0.02
_QUARTERS = {
    2: [("North", 1, 0), ("South", -1, 0)],
    4: [("Northeast", 1, 1), ("Southwest", -1, -1), ("Northwest", 1, -1), ("Southeast", -1, 1)],
}


@cache
def catalog(name: str) -> dict[str, Any]:
    """One of the TOML files beside this module."""
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def road_metres(origin: str, destination: str) -> pl.Expr:
    """The distance along a street grid, to 10 metres, between two pairs of columns named by their prefixes."""
    north = (col(f"{origin}latitude") - col(f"{destination}latitude")).abs() * 111_000
    east = (col(f"{origin}longitude") - col(f"{destination}longitude")).abs() * 84_000
    return (north + east + 155).cast(pl.Int64) // 10 * 10


def ride_seconds(metres: pl.Expr) -> pl.Expr:
    """An e-bike's time on dry streets."""
    return 60 + metres * 10 // 46


def located(frame: Frame, roll: Dice, zones: Frame, boroughs: Frame) -> Frame:
    """Gives each row a building in its `neighborhood_id`, which has one place and ZIP code whoever gives it as theirs.

    A street is a line across its neighbourhood, which is two zones high and one or two wide.
    """
    building = Dice(roll.seed, "buildings").by("street_id", "door")
    sites = buildings(frame, roll, street_table(boroughs, catalog("streets")))
    sites = sites.with_columns(across=col.offset + building.uniform("setback", -_SETBACK, _SETBACK)).with_columns(
        north=when("runs_north").then("along").otherwise("across") * 2,
        east=when("runs_north").then("across").otherwise("along") * zones["east"].n_unique(),
    )

    def cell(is_north: pl.Expr, is_east: pl.Expr) -> pl.Expr:
        return (col.neighborhood_id * 4 + is_north * 2 + is_east).alias("cell")

    centres = zones.select(cell(col.north > 0, col.east > 0), "^(zone_id|borough_id|l.*itude|.*postal_code)$")
    sites = joined(sites.with_columns(cell(col.north >= 1, col.east >= 1)), centres, "cell").select(
        "zone_id",
        "borough_id",
        "street",
        latitude=(col.latitude + (col.north % 1 * 2 - 1) * _ZONE_RADIUS_DEGREES).round(5),
        longitude=(col.longitude + (col.east % 1 * 2 - 1) * _ZONE_RADIUS_DEGREES * 1.3).round(5),
        postal_code=when(building.chance("zip", MAIN_POSTAL_SHARE_BPS / 10_000))
        .then("postal_code")
        .otherwise("other_postal_code"),
    )
    return frame.with_columns(sites.get_columns())


@fact
def boroughs() -> Frame:
    rows = [
        {**borough, "neighborhoods": [name for name, *_ in borough["neighborhoods"]]}
        for borough in catalog("city")["boroughs"]
    ]
    frame = Frame(rows).with_columns(neighborhood_names="neighborhoods", neighborhoods=col.neighborhoods.list.len())
    return numbered(frame.cast({"neighborhoods": pl.Int64}), "borough_id")


@fact
def neighborhoods(boroughs: Frame) -> Frame:
    """`affluence` is 1 for the average order. `offices` is a weight across the city, not within the borough."""
    rows = [
        (borough_id, *neighborhood)
        for borough_id, borough in enumerate(catalog("city")["boroughs"], 1)
        for neighborhood in borough["neighborhoods"]
    ]
    frame = literal("borough_id name latitude longitude first_zip second_zip weight affluence offices known_for", rows)
    frame = attach(frame, boroughs, "borough_id", "population", "orders_per_head", borough="name")
    demand = col.weight / col.weight.sum().over("borough_id") * col.population * col.orders_per_head
    usual = (col.affluence * demand).sum() / demand.sum()
    frame = frame.with_columns(col.known_for.str.split(" "), demand=demand, affluence=col.affluence / usual)
    return numbered(frame, "neighborhood_id")


@fact
def zones(neighborhoods: Frame, size: Size) -> Frame:
    quarters = numbered(literal("side north east", _QUARTERS[size.zones_per_neighborhood]), "quarter", first=0)
    frame = attach(
        repeated(neighborhoods.drop("known_for"), len(quarters), "quarter"),
        quarters,
        "quarter",
        "side",
        "north",
        "east",
    )
    is_even = col.quarter % 2 == 0
    return numbered(frame, "zone_id").with_columns(
        neighborhood="name",
        name=pl.format("{} {}", "name", "side"),
        latitude=(col.latitude + col.north * _ZONE_RADIUS_DEGREES).round(4),
        longitude=(col.longitude + col.east * _ZONE_RADIUS_DEGREES).round(4),
        postal_code=when(is_even).then("first_zip").otherwise("second_zip"),
        other_postal_code=when(is_even).then("second_zip").otherwise("first_zip"),
    )


@fact
def territories(zones: Frame, dice: Dice) -> Frame:
    """Each borough has two territories. Zones near the line between them change sides in two redraws."""
    roll = dice.by("zone_id")
    northness = (col.latitude.rank("ordinal") / pl.len()).over("borough_id")
    frame = zones.with_columns(northness=northness).with_columns(is_north=col.northness > 0.5)
    redrawn = frame.filter((col.northness - 0.5).abs() < 0.25, roll.chance("redrawn", 0.45)).with_columns(
        is_north=~col.is_north,
        effective_from=roll.pick("redraw", [day_number("2024-05-06"), day_number("2024-09-16")]),
    )
    return stack(frame.with_columns(effective_from=lit(day_number("2021-01-01"))), redrawn).select(
        "zone_id",
        "effective_from",
        territory=pl.format("{} {}", "borough", when(col.is_north).then(lit("North")).otherwise(lit("South"))),
    )
