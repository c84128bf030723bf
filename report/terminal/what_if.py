"""A re-run of the year beside the baseline."""

from datetime import date

import polars as pl

from fiveboro.report.terminal.printing import say, show_table
from fiveboro.warehouse.truth.outcomes import COUNTS

_BY_MONTH = ("orders", "margin")


def show_comparison(months: pl.DataFrame, start: date, end: date) -> None:
    """Every metric's total from the month of the change, and then the main ones month by month."""
    moved = months.filter(pl.col.month >= f"{start:%Y-%m}")
    say(f"Totals from {start.replace(day=1)} to {end}, with money in dollars:")
    totals = moved.group_by("metric", maintain_order=True).agg(pl.col("baseline", "changed").sum())
    headers = ("baseline", "changed", "difference", "percent")
    show_table(("metric", *headers), ((row[0], *_compared(*row)) for row in totals.rows()), right=range(1, 5))
    say()
    main = moved.filter(pl.col.metric.is_in(_BY_MONTH)).sort(pl.col.metric.cast(pl.Enum(_BY_MONTH)), "month")
    rows = ((metric, month, *_compared(metric, *values)) for month, metric, *values in main.rows())
    show_table(("metric", "month", *headers), rows, right=range(2, 6))


def _compared(metric: str, baseline: float, changed: float) -> list[str]:
    places, difference = 0 if metric in COUNTS else 2, round(changed - baseline, 2)
    percent = f"{difference / abs(baseline):+.1%}" if difference and baseline else ""
    shift = f"{difference:+,.{places}f}" if difference else "0"
    return [f"{baseline:,.{places}f}", f"{changed:,.{places}f}", shift, percent]
