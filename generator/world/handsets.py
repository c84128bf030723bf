"""The models of customers' devices."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import DAY, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, in_force, literal

_OLD = "2010-01-01"
# Each line of products has a platform, a weight within it, and its models by the day that they went on sale.
_LINES: list[tuple[str, int, dict[str, str]]] = [
    ("ios", 88, {
        _OLD: "iPhone 11", "2020-10-23": "iPhone 12", "2021-09-24": "iPhone 13",
        "2022-09-16": "iPhone 14", "2023-09-22": "iPhone 15", "2024-09-20": "iPhone 16",
    }),
    ("ios", 8, {_OLD: "iPhone SE"}),
    ("ios", 4, {_OLD: "iPad"}),
    ("android", 42, {
        _OLD: "Galaxy S20", "2021-01-29": "Galaxy S21", "2022-02-25": "Galaxy S22",
        "2023-02-17": "Galaxy S23", "2024-01-31": "Galaxy S24",
    }),
    ("android", 24, {
        _OLD: "Galaxy A51", "2021-04-09": "Galaxy A52", "2022-04-01": "Galaxy A53", "2023-04-06": "Galaxy A54",
    }),
    ("android", 16, {
        _OLD: "Pixel 5", "2021-10-28": "Pixel 6", "2022-10-13": "Pixel 7",
        "2023-10-12": "Pixel 8", "2024-08-22": "Pixel 9",
    }),
    ("android", 18, {_OLD: "Moto G"}),
    ("web", 58, {_OLD: "Chrome"}),
    ("web", 27, {_OLD: "Safari"}),
    ("web", 10, {_OLD: "Edge"}),
    ("web", 5, {_OLD: "Firefox"}),
]  # fmt: skip


def with_models(devices: Frame, roll: Dice) -> Frame:
    """Adds the `model` that was newest in its line when the device was bought, some time before its `added_at`."""

    def line(platform: str) -> pl.Expr:
        return roll.choice("line", {nth: weight for nth, (on, weight, _) in enumerate(_LINES) if on == platform})

    rows = [(nth, day_number(day), model) for nth, (*_, models) in enumerate(_LINES) for day, model in models.items()]
    frame = devices.with_columns(
        line=pl.coalesce(when(col.platform == platform).then(line(platform)) for platform in ("ios", "android", "web")),
        bought_day=col.added_at // DAY - roll.about("age", 220, 1).clip(1, 1_500),
    )
    frame = in_force(frame, literal("line effective_from model", rows), "line", "bought_day", "model")
    return frame.drop("line", "bought_day")
