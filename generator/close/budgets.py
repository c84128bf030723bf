"""The year's budget and its two re-forecasts. Each is made from what was known when it was approved."""

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, as_date
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, dated, stack
from fiveboro.generator.world.chart import FIRST_INCOME_ACCOUNT

_MONTHLY_GROWTH = 1.015
_FIRST_EXPENSE_ACCOUNT = 5000
_STEP_CENTS = 1_000


@fact
def budget_versions(finance_team: Frame, dice: Dice) -> Frame:
    """A re-forecast has seen the actuals of the periods closed by its day."""
    rows = [
        (1, "FY24 Budget", "budget", "2023-12-14", 202401, 202312),
        (2, "FY24 Spring Forecast", "forecast", "2024-04-18", 202405, 202403),
        (3, "FY24 Autumn Forecast", "forecast", "2024-09-19", 202410, 202408),
    ]
    return dated("version_id name version_type day first_period_id last_seen", rows).with_columns(
        approved_at=dice.by("version_id").time_on("at", col.day), approved_by=finance_team["employee_id"][0]
    )


@fact
def budget_lines(
    budget_versions: Frame, december_plan: Frame, journal_lines: Frame, closed_periods: Frame, dice: Dice
) -> Frame:
    """Planners foresee neither the seasons nor what starts during the year.

    A re-forecast leans on the last three closed months, as they then stood. `cents` is positive for revenue and costs.
    """
    account = col.combination_id // 1_000
    posted = journal_lines.filter(account >= FIRST_INCOME_ACCOUNT).select(
        "combination_id", "period_id", "posted_at", recent="cents"
    )
    seen = budget_versions.join(posted, how="cross").filter(
        col.period_id.is_between(col.last_seen - 2, col.last_seen), col.posted_at <= col.approved_at
    )
    levels = stack(seen, budget_versions.join(december_plan, how="cross"))
    levels = levels.group_by(*budget_versions.columns, "combination_id").agg(col("year_cents", "recent").sum())
    months = closed_periods.filter(col.ends_on >= FIRST_DAY)
    frame = levels.join(months, how="cross").filter(col.period_id >= col.first_period_id)
    planned = col.year_cents / 12 * _MONTHLY_GROWTH ** (col.period_id - 202406.5)
    run_rate = col.recent / 3 * _MONTHLY_GROWTH ** (col.period_id - col.last_seen + 1)
    trust = (col.version_type == "forecast") * dice.by("version_id", account).uniform("trust", 0.6, 0.95)
    length = as_date(col.ends_on).dt.day() / 30.5
    steps = ((trust * run_rate + (1 - trust) * planned) * length / _STEP_CENTS).round().cast(pl.Int64)
    sign = 2 * (account >= _FIRST_EXPENSE_ACCOUNT).cast(pl.Int64) - 1
    return frame.with_columns(cents=steps * _STEP_CENTS * sign).filter(col.cents != 0)
