"""The year: its holidays, weather and street closures, and the orders that each day brings."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, as_date, day_number, instant_at, iso_weekday
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, apportion, attach, counting, dated, joined, literal, numbered
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.engine.scenario import Scenario

PAY_RISE_DAY = day_number("2024-04-01")

# Date, name, whether banks close, and demand against an ordinary day (None where it is one).
_HOLIDAYS = [
    ("2023-12-25", "Christmas Day", True, None),
    ("2024-01-01", "New Year's Day", True, 1.14),
    ("2024-01-15", "Martin Luther King Jr. Day", True, None),
    ("2024-02-11", "Super Bowl Sunday", False, 1.32),
    ("2024-02-14", "Valentine's Day", False, 1.14),
    ("2024-02-19", "Presidents' Day", True, None),
    ("2024-05-27", "Memorial Day", True, 0.88),
    ("2024-06-19", "Juneteenth", True, None),
    ("2024-07-04", "Independence Day", True, 0.87),
    ("2024-09-02", "Labor Day", True, 0.89),
    ("2024-10-14", "Columbus Day", True, None),
    ("2024-10-31", "Halloween", False, 1.13),
    ("2024-11-11", "Veterans Day", True, None),
    ("2024-11-28", "Thanksgiving", True, 0.68),
    ("2024-12-25", "Christmas Day", True, 0.76),
    ("2024-12-31", "New Year's Eve", False, 1.15),
    ("2025-01-01", "New Year's Day", True, None),
    ("2025-01-20", "Martin Luther King Jr. Day", True, None),
    ("2025-02-17", "Presidents' Day", True, None),
]
_WEEKDAY_DEMAND = {1: 0.86, 2: 0.88, 3: 0.92, 4: 0.98, 5: 1.15, 6: 1.12, 7: 1.09}

# Central Park in 2024, from NOAA GHCN-Daily: mean high and low, wet days, and hundredths of an inch of each fall.
_CLIMATE = [
    (42, 32, 16, 530, 230),
    (46, 34, 8, 210, 520),
    (56, 41, 12, 910, 0),
    (64, 47, 14, 350, 0),
    (73, 57, 13, 410, 0),
    (83, 67, 7, 170, 0),
    (87, 72, 12, 420, 0),
    (83, 68, 12, 700, 0),
    (76, 62, 6, 160, 0),
    (69, 53, 1, 1, 0),
    (58, 45, 7, 340, 0),
    (44, 33, 17, 450, 280),
]
_ROUGH_DAYS = [
    ("2024-02-13", 37, 30, 77, 320),
    ("2024-03-23", 50, 35, 366, 0),
    ("2024-07-08", 95, 77, 0, 0),
    ("2024-08-01", 95, 75, 0, 0),
    ("2024-12-22", 21, 13, 0, 0),
    ("2024-12-23", 31, 13, 0, 0),
]
# Rain that just reaches the marks at which a day counts as wet, or as too wet to ride.
_SHOWERS = [("2024-06-12", 10), ("2024-06-23", 25), ("2024-07-17", 10), ("2024-08-24", 25)]

_MARATHON_ROUTE = (
    "Dongan Hills,Bay Ridge,Sunset Park,Park Slope,Fort Greene,Williamsburg,Greenpoint,Long Island City,"
    "Upper East Side,East Harlem,Mott Haven,Harlem"
)
_STREET_CLOSURES = [
    ("St. Patrick's Day Parade", "parade", "2024-03-16", 10, 17, "Midtown,Upper East Side"),
    ("Pride March", "parade", "2024-06-30", 11, 20, "Chelsea,Greenwich Village"),
    ("West Indian Day Parade", "parade", "2024-09-02", 10, 19, "Crown Heights,Park Slope"),
    ("Feast of San Gennaro", "festival", "2024-09-14", 11, 23, "Lower East Side"),
    ("UN General Assembly", "summit", "2024-09-24", 7, 21, "Midtown,Murray Hill"),
    ("Village Halloween Parade", "parade", "2024-10-31", 17, 23, "Greenwich Village,Chelsea"),
    ("New York City Marathon", "race", "2024-11-03", 7, 19, _MARATHON_ROUTE),
    ("Thanksgiving Day Parade", "parade", "2024-11-28", 7, 13, "Upper West Side,Midtown"),
]


@fact
def calendar() -> Frame:
    days = counting("day", day_number("2023-12-01"), day_number("2025-02-28"))
    return joined(days, dated("day holiday is_bank_holiday holiday_demand", _HOLIDAYS), "day").with_columns(
        iso_weekday=iso_weekday(col.day),
        is_banking_day=(iso_weekday(col.day) <= 5) & ~col.is_bank_holiday.fill_null(False),
    )


@fact
def weather(dice: Dice) -> Frame:
    """Each seed draws its own days around the real months, and keeps the real rough days."""
    roll = dice.by("day")
    climate = numbered(literal("mean_high mean_low wet_days month_rain month_snow", _CLIMATE), "month")
    days = counting("day", FIRST_DAY, LAST_DAY).with_columns(month=as_date(col.day).dt.month().cast(pl.Int64))
    days = attach(days, climate, "month", *climate.columns)
    days = joined(days, dated("day real_high real_low real_rain real_snow", _ROUGH_DAYS), "day")
    days = joined(days, dated("day shower", _SHOWERS), "day").with_columns(col.real_rain.fill_null(col.shower))
    is_free = col.real_high.is_null()
    spell = roll.normal("spell", 3.2).rolling_sum(3, min_samples=1)
    days = days.with_columns(
        warmth=spell - spell.mean().over("month"),
        wetness=when(col.real_rain.is_null()).then(roll.uniform("wet")),
        downpour=roll.skewed("downpour", 1, 1.1),
    )
    free_wet_days = col.wet_days - (col.real_rain > 0).sum()
    days = days.with_columns(is_wet=(col.wetness.rank("ordinal") <= free_wet_days).over("month").fill_null(False))
    coldest = when(col.is_wet).then(col.warmth).rank("ordinal").over("month") <= 2
    days = days.with_columns(is_snowy=coldest.fill_null(False) & (col.month_snow > 0))

    def shared_out(total: str, real: str, among: pl.Expr) -> pl.Expr:
        weight = col.downpour * among
        drawn = ((col(total) - col(real).sum()) * weight / weight.sum()).over("month")
        return col(real).fill_null(when(among).then(drawn.fill_nan(0).ceil().cast(pl.Int64)).otherwise(0))

    high = (col.mean_high + col.warmth).round().clip(24, 94).cast(pl.Int64)
    high = when(col.is_snowy).then(high.clip(upper_bound=37)).otherwise(high)
    low = (high - (col.mean_high - col.mean_low) + roll.between("range", -3, 3)).clip(14)
    days = days.with_columns(snow_in=shared_out("month_snow", "real_snow", col.is_snowy))
    return days.select(
        "day",
        "snow_in",
        is_famous=~is_free,
        high_f=col.real_high.fill_null(high),
        low_f=col.real_low.fill_null(low),
        precipitation_in=pl.max_horizontal(shared_out("month_rain", "real_rain", col.is_wet), col.snow_in // 10),
    )


@fact
def business_days(
    weather: Frame, calendar: Frame, expected_lifts: Frame, scenario: Scenario, size: Size, dice: Dice
) -> Frame:
    """The `orders` that each day's demand is fitted to, and how rough it is out: 0 is a fine day and 1 the worst."""
    days = attach(attach(weather, calendar, "day", "iso_weekday", "holiday_demand"), expected_lifts, "day", "lift")
    rain_and_snow = (col.precipitation_in / 400).sqrt() + col.snow_in / 600
    extremes = 0.3 * ((col.high_f >= 95) | (col.low_f <= 13))
    days = days.with_columns(roughness=(rain_and_snow + extremes).clip(0, 1), starts_at=instant_at(col.day, 4 * HOUR))
    year = (col.day - FIRST_DAY) / 366
    trend = (1 + scenario.growth * year) * (1 + scenario.seasons * (year * 6.283).cos()) * col.lift
    weather_demand = scenario.rough_weather_demand * col.roughness
    ordinary = trend * col.iso_weekday.replace_strict(_WEEKDAY_DEMAND) * (1 + weather_demand)
    # The marathon moves traffic and not demand.
    marked = when(col.day == day_number("2024-11-03")).then(1.0).when("is_famous").then(1.04 + 0.1 * col.roughness)
    days = days.with_columns(
        marked=col.holiday_demand.fill_null(marked), ordinary=ordinary * dice.by("day").skewed("noise", 1, 0.015)
    )
    # A marked day is set against its weekday in nearby weeks, so its effect is the same whatever their weather.
    usual = pl.concat_list(
        when(col.marked.is_null()).then("ordinary").shift(7 * weeks) for weeks in (-3, -2, -1, 1, 2, 3)
    )
    demand = (col.marked * usual.list.median()).fill_null(col.ordinary)
    return days.with_columns(orders=apportion(size.orders, days.select(demand).to_series().to_numpy()))


@fact
def street_closures(zones: Frame, dice: Dice) -> Frame:
    events = numbered(dated("name event_type day from_hour to_hour neighborhood", _STREET_CLOSURES), "event_id")
    return (
        events.with_columns(col.neighborhood.str.split(","))
        .explode("neighborhood")
        .join(zones.select("neighborhood", "zone_id"), on="neighborhood")
        .with_columns(
            starts_at=instant_at(col.day, col.from_hour * HOUR),
            ends_at=instant_at(col.day, col.to_hour * HOUR),
            announced_on=col.day - dice.by("event_id").between("notice", 10, 45),
        )
    )
