"""The rows that a panel of a question covers, and its figures over groups of them."""

from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import polars as pl

from fiveboro.tasks.families.metric.composition import Panel
from fiveboro.tasks.families.metric.oracle.facts import Figure, count, distinct
from fiveboro.tasks.families.metric.oracle.lookup import having
from fiveboro.tasks.families.metric.oracle.sources import FACTS
from fiveboro.tasks.families.metric.periods import Period
from fiveboro.tasks.families.metric.terms import Condition, Measure, Party
from fiveboro.tasks.oracle_kit import Truth, business_date
from fiveboro.warehouse.timeline import NEW_YORK


class Selection:
    def __init__(self, panel: Panel, truth: Truth) -> None:
        self._panel, self._truth = panel, truth
        self.facts = FACTS[panel.subject.name](truth)
        self.figures = {measure.name: self._figure(measure) for measure in panel.measures}

    @property
    def figure(self) -> Figure:
        """The first, which is the one that a shape ranks, shares out or accumulates."""
        return next(iter(self.figures.values()))

    def rows(self, period: Period | None, used: Iterable[pl.Expr]) -> pl.LazyFrame:
        """Each has its `day`, and the columns that the figures and the `used` expressions read."""
        rows = self._dated(period)
        tests = [self._test(condition) for condition in self._panel.conditions]
        if self._panel.is_real_only:
            tests.append(~pl.col("is_internal"))
        for test in tests:
            rows = self._ready_for(rows, [test]).filter(test)
        return self._ready_for(rows, [*used, *(figure.aggregate for figure in self.figures.values())])

    def reported(self, rows: pl.LazyFrame, keys: Mapping[str, pl.Expr]) -> pl.LazyFrame:
        """Every figure for each group of these rows, in its reported unit."""
        aggregates = [figure.aggregate.alias(name) for name, figure in self.figures.items()]
        grouped = rows.group_by(_named(keys)).agg(aggregates) if keys else rows.select(aggregates)
        return grouped.with_columns(figure.reported(name) for name, figure in self.figures.items())

    def table(self, period: Period | None, keys: Mapping[str, pl.Expr]) -> pl.LazyFrame:
        return self.reported(self.rows(period, keys.values()), keys)

    def amounts(self, period: Period | None, keys: Mapping[str, pl.Expr]) -> pl.LazyFrame:
        """The first figure for each group, as a whole `amount`."""
        return self.rows(period, keys.values()).group_by(_named(keys)).agg(amount=self.figure.aggregate)

    def present(self, period: Period | None, keys: Mapping[str, pl.Expr]) -> pl.LazyFrame:
        """The groups that have any rows."""
        return self.rows(period, keys.values()).select(**keys).unique()

    def _dated(self, period: Period | None) -> pl.LazyFrame:
        rows, dated = self.facts.rows, pl.col(self.facts.dated_by)
        if rows.collect_schema()[self.facts.dated_by] == pl.Date:
            rows = rows.filter(dated.is_between(period.first, period.last)) if period else rows
            return rows.with_columns(day=dated)
        if period:
            # Bounds on the instant itself let the scan skip files, and spare converting every row's clock.
            rows = rows.filter(dated >= _start_of(period.first), dated < _start_of(period.last + timedelta(days=1)))
        return rows.with_columns(day=business_date(dated))

    def _ready_for(self, rows: pl.LazyFrame, used: Iterable[pl.Expr]) -> pl.LazyFrame:
        wanted = (column for expression in used for column in expression.meta.root_names())
        return having(rows, wanted, self.facts.lookups, self._truth)

    def _test(self, condition: Condition) -> pl.Expr:
        if condition.value is None:
            return self.facts.conditions[condition.name]
        return self.facts.dimensions[condition.name] == condition.value

    def _figure(self, measure: Measure) -> Figure:
        if measure.kind == "count":
            return count()
        parties = {term.count.name: term.name for term in self._panel.subject.terms if isinstance(term, Party)}
        if measure.kind == "distinct" and measure.name in parties:
            return distinct(self.facts.dimensions[parties[measure.name]])
        return self.facts.measures[measure.name]


def _start_of(business_day: date) -> datetime:
    return datetime.combine(business_day, time(4), ZoneInfo(NEW_YORK)).astimezone(UTC).replace(tzinfo=None)


def _named(keys: Mapping[str, pl.Expr]) -> list[pl.Expr]:
    return [key.alias(name) for name, key in keys.items()]
