"""Which of a table's columns must lie within the month of their row, and that month's bounds on each clock."""

from datetime import date, timedelta

from fiveboro.warehouse.schema.table import Table
from fiveboro.warehouse.timeline import MONTH_ENDS, MONTHS, end_of

_EPOCH = date(1970, 1, 1)


def clocks_of(table: Table) -> dict[str, str]:
    """Any other date is a term or a plan, and may lie ahead."""
    return {
        column.name: column.kind
        for column in table.columns
        if column.kind in ("utc", "epoch_ms", "local", "date")
        and (column.name == table.recorded or not (column.is_planned or column.kind == "date"))
    }


def _after(day: date) -> dict[str, int]:
    """The start of the next day, as Parquet stores it."""
    days, seconds = (day - _EPOCH).days + 1, int(end_of(day).timestamp())
    return {"utc": seconds * 10**6, "epoch_ms": seconds * 1_000, "local": days * 86_400 * 10**6, "date": days}


def _bounds(last_day: date) -> dict[str, tuple[int, int]]:
    starts = _after(last_day.replace(day=1) - timedelta(days=1))
    return {clock: (starts[clock], ends) for clock, ends in _after(last_day).items()}


BOUNDS = dict(zip(MONTHS, map(_bounds, MONTH_ENDS), strict=True))
