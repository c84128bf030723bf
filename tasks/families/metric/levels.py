"""What each level asks for."""

from dataclasses import dataclass

from fiveboro.tasks.families.metric.composition import Grain, Shape

Counts = tuple[int, ...]

_MAYBE_MONTHS: tuple[Grain | None, ...] = (None, None, "month")
_ANY_GRAIN: tuple[Grain | None, ...] = (None, None, "month", "quarter", "week", "weekday")
_SERIES: tuple[Grain | None, ...] = ("month", "month", "week")


@dataclass(frozen=True)
class Recipe:
    """One of each tuple is drawn. With `adds_up`, its measures are counts or totals. Depth is `Subject.depth_of`."""

    shape: Shape
    measures: Counts = (1,)
    dimensions: Counts = (0,)
    filters: Counts = (0, 1, 1, 2)
    grains: tuple[Grain | None, ...] = (None,)
    sizes: Counts = (0,)
    panels: Counts = (1,)
    has_party: bool = False
    adds_up: bool = False
    least_depth: int = 1


@dataclass(frozen=True)
class Level:
    summary: str
    recipes: tuple[Recipe, ...]


LEVELS = {
    1: Level(
        "one measure from one table",
        (Recipe("table", dimensions=(0, 1), filters=(0, 1, 1), grains=_MAYBE_MONTHS),),
    ),
    2: Level(
        "one measure, with joins and the handbook's rules",
        (Recipe("table", dimensions=(0, 1, 1), filters=(0, 1, 1), grains=_ANY_GRAIN, least_depth=2),),
    ),
    3: Level(
        "several measures or dimensions, histories, rankings and shares",
        (
            Recipe("table", (2, 3), (1,), grains=_MAYBE_MONTHS, least_depth=2),
            Recipe("table", (1, 2), (1, 2), grains=_MAYBE_MONTHS, least_depth=3),
            Recipe("top", (1, 2), sizes=(3, 5, 10, 20), has_party=True, adds_up=True),
            Recipe("share", dimensions=(1,), grains=_MAYBE_MONTHS, adds_up=True),
        ),
    ),
    4: Level(
        "comparisons of periods, and windows",
        (
            Recipe("change", dimensions=(1, 1, 2), adds_up=True),
            Recipe("running", dimensions=(0, 1, 1), grains=_SERIES, adds_up=True),
            Recipe("trailing", sizes=(7, 14, 28), adds_up=True),
            Recipe("leaders", grains=("month", "quarter"), sizes=(1, 2, 3), has_party=True, adds_up=True),
            Recipe("above_average", dimensions=(0, 1), grains=_MAYBE_MONTHS, has_party=True, adds_up=True),
        ),
    ),
    5: Level(
        "cohorts, retention, streaks and dashboards over several systems",
        (
            Recipe("cohorts", (1, 2), has_party=True),
            Recipe("newcomers", grains=_SERIES, has_party=True, adds_up=True),
            Recipe("retention", (0,), (0, 1), grains=_SERIES, has_party=True),
            Recipe("streaks", (0,), has_party=True),
            *[Recipe("dashboard", filters=(0, 0, 1), grains=("month", "quarter"), panels=(3, 4, 5))] * 3,
        ),
    ),
}
