"""How each shape of question turns its rows into an answer. A shape may leave extra columns."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

import polars as pl

from fiveboro.tasks.families.metric.composition import Composition, Shape
from fiveboro.tasks.families.metric.oracle.selection import Selection
from fiveboro.tasks.families.metric.periods import Period
from fiveboro.tasks.oracle_kit import ratio

_STEPS = {"week": "1w", "month": "1mo", "quarter": "1q"}
_DAY, _AMOUNT = pl.col("day"), pl.col("amount")


def table(asked: Composition, rows: Selection) -> pl.LazyFrame:
    return rows.table(asked.period, _groups(asked, rows))


def top(asked: Composition, rows: Selection) -> pl.LazyFrame:
    party = _party(asked, rows)
    # Equal sums stay equal, and unequal ones apart, when divided by one unit.
    return (
        rows.table(asked.period, party).sort(asked.measures[0].name, *party, descending=[True, False]).head(asked.size)
    )


def share(asked: Composition, rows: Selection) -> pl.LazyFrame:
    whole = _within(_AMOUNT.sum(), [asked.grain] if asked.grain else [])
    amounts = rows.amounts(asked.period, _groups(asked, rows))
    return amounts.with_columns(_measured(asked, rows), share_pct=ratio(100 * _AMOUNT, whole))


def above_average(asked: Composition, rows: Selection) -> pl.LazyFrame:
    groups, is_above = list(asked.groups), pl.col("is_above")
    amounts = rows.amounts(asked.period, _groups(asked, rows) | _party(asked, rows))
    marked = amounts.with_columns(is_above=_AMOUNT * _within(pl.len(), groups) > _within(_AMOUNT.sum(), groups))
    figures = [
        is_above.sum().cast(pl.Int64).alias(f"{_parties(asked)}_above"),
        ratio(100 * (_AMOUNT * is_above).sum(), _AMOUNT.sum()).alias("their_share_pct"),
    ]
    return marked.group_by(groups).agg(figures) if groups else marked.select(figures)


def change(asked: Composition, rows: Selection) -> pl.LazyFrame:
    groups, earlier, later = _groups(asked, rows), pl.col("earlier"), pl.col("later")
    return (
        rows.amounts(asked.earlier, groups)
        .rename({"amount": "earlier"})
        .join(rows.amounts(asked.period, groups).rename({"amount": "later"}), list(groups), "full", coalesce=True)
        .with_columns(earlier.fill_null(0), later.fill_null(0))
        .with_columns(rows.figure.reported("earlier", "later"), change_pct=ratio(100 * (later - earlier), earlier))
    )


def running(asked: Composition, rows: Selection) -> pl.LazyFrame:
    return (
        rows.amounts(asked.period, _groups(asked, rows))
        .sort(_grain(asked))
        .with_columns(running_total=_within(_AMOUNT.cum_sum(), [each.name for each in asked.by]))
        .with_columns(_measured(asked, rows), rows.figure.reported("running_total"))
    )


def trailing(asked: Composition, rows: Selection) -> pl.LazyFrame:
    period = _period(asked)
    reach = replace(period, first=period.first - timedelta(days=asked.size - 1))
    return (
        _calendar("day", reach, "1d")
        .join(rows.amounts(reach, {"day": _DAY}), on="day", how="left")
        .with_columns(_AMOUNT.fill_null(0))
        .sort("day")
        .with_columns(trailing_total=_AMOUNT.rolling_sum(asked.size))
        .filter(pl.col("day") >= period.first)
        .with_columns(_measured(asked, rows), rows.figure.reported("trailing_total"))
    )


def leaders(asked: Composition, rows: Selection) -> pl.LazyFrame:
    party = _party(asked, rows)
    return (
        rows.amounts(asked.period, _groups(asked, rows) | party)
        .sort("amount", *party, descending=[True, False])
        .with_columns(_measured(asked, rows), place=pl.int_range(1, pl.len() + 1).over(list(asked.groups)))
        .filter(pl.col("place") <= asked.size)
    )


def cohorts(asked: Composition, rows: Selection) -> pl.LazyFrame:
    [party] = _party(asked, rows).values()
    cohort = pl.col("cohort")
    since = 12 * (_DAY.dt.year() - cohort.dt.year()) + _DAY.dt.month() - cohort.dt.month()
    placed = rows.rows(asked.period, [party]).with_columns(cohort=_DAY.min().over(party).dt.truncate("1mo"))
    return rows.reported(placed, {"cohort": cohort, "months_since": since.cast(pl.Int64)})


def newcomers(asked: Composition, rows: Selection) -> pl.LazyFrame:
    party, when, is_new = _party(asked, rows), pl.col(_grain(asked)), pl.col("is_new")
    return (
        rows.amounts(asked.period, _groups(asked, rows) | party)
        .with_columns(is_new=when == when.min().over(list(party)))
        .group_by(list(asked.groups))
        .agg(from_new=(_AMOUNT * is_new).sum(), from_returning=(_AMOUNT * ~is_new).sum())
        .with_columns(rows.figure.reported("from_new", "from_returning"))
    )


def retention(asked: Composition, rows: Selection) -> pl.LazyFrame:
    period, when, step = _period(asked), pl.col(_grain(asked)), _STEPS[_grain(asked)]
    after = pl.select(pl.lit(period.last + timedelta(days=1)).dt.offset_by(step)).item()
    keys = _groups(asked, rows) | _party(asked, rows)
    present = rows.present(replace(period, last=after - timedelta(days=1)), keys)
    returns = present.with_columns(when.dt.offset_by(f"-{step}"), is_retained=True)
    return (
        present.filter(when <= period.last)
        .join(returns, on=list(keys), how="left")
        .group_by(list(asked.groups))
        .agg(
            pl.len().cast(pl.Int64).alias(_parties(asked)), retained_pct=100 * pl.col("is_retained").count() / pl.len()
        )
    )


def streaks(asked: Composition, rows: Selection) -> pl.LazyFrame:
    party, week = _party(asked, rows), pl.col("week")
    return (
        rows.present(asked.period, party | {"week": _DAY.dt.truncate("1w").dt.epoch("d") // 7})
        # A week's number less its rank is constant along a streak.
        .with_columns(streak=week - week.rank("ordinal").over(list(party)))
        .group_by(*party, "streak")
        .agg(weeks=pl.len().cast(pl.Int64))
        .group_by(*party)
        .agg(longest_streak=pl.col("weeks").max())
        .group_by("longest_streak")
        .agg(pl.len().cast(pl.Int64).alias(_parties(asked)))
    )


def dashboard(asked: Composition, *panels: Selection) -> pl.LazyFrame:
    grain = _grain(asked)
    board = _calendar(grain, _period(asked), _STEPS[grain])
    for rows in panels:
        board = board.join(table(asked, rows), on=grain, how="left")
    return board.with_columns(pl.col(each.name).fill_null(0) for each in asked.measures if each.kind != "ratio")


SHAPES: dict[Shape, Callable[..., pl.LazyFrame]] = {
    "table": table,
    "top": top,
    "share": share,
    "above_average": above_average,
    "change": change,
    "running": running,
    "trailing": trailing,
    "leaders": leaders,
    "cohorts": cohorts,
    "newcomers": newcomers,
    "retention": retention,
    "streaks": streaks,
    "dashboard": dashboard,
}


def _groups(asked: Composition, rows: Selection) -> dict[str, pl.Expr]:
    cuts = {each.name: rows.facts.dimensions[each.name] for each in asked.by}
    if asked.grain == "weekday":
        return {"weekday": _DAY.dt.weekday().cast(pl.Int64), **cuts}
    return {asked.grain: _DAY.dt.truncate(_STEPS[asked.grain]), **cuts} if asked.grain else cuts


def _party(asked: Composition, rows: Selection) -> dict[str, pl.Expr]:
    assert asked.party
    return {asked.party.name: rows.facts.dimensions[asked.party.name]}


def _parties(asked: Composition) -> str:
    assert asked.party
    return asked.party.count.name


def _period(asked: Composition) -> Period:
    assert asked.period
    return asked.period


def _grain(asked: Composition) -> str:
    assert asked.grain
    return asked.grain


def _measured(asked: Composition, rows: Selection) -> pl.Expr:
    return rows.figure.reported("amount").alias(asked.measures[0].name)


def _within(aggregate: pl.Expr, groups: list[str]) -> pl.Expr:
    return aggregate.over(groups) if groups else aggregate


def _calendar(name: str, period: Period, step: str) -> pl.LazyFrame:
    return pl.LazyFrame({name: pl.date_range(period.first, period.last, step, eager=True)})
