"""Fortnightly pay for head office."""

import polars as pl
from polars import col, lit

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, as_date, instant_at, week_of
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, in_force, numbered, share, stack
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.world.banking_days import banking_day_from
from fiveboro.generator.world.employees import ON_SHIFTS

_COMPONENTS = {
    "earning": ["regular", "overtime", "bonus"],
    "deduction": ["federal_tax", "state_and_city_tax", "fica", "health_premium", "retirement"],
    "net": ["net_pay"],
    "employer": ["employer_fica", "employer_health", "employer_match"],
}
_SOCIAL_SECURITY_WAGE_BASE = {2024: 168_600_00, 2025: 176_100_00}
_BONUS_RUN = 25


@fact
def payslips(employees: Frame, job_assignments: Frame, calendar: Frame, dice: Dice) -> Frame:
    """Every job changes on a Monday and ends on a Friday, so a week is paid whole at its Monday's terms."""
    weeks = counting("week", 0, (LAST_DAY - FIRST_DAY) // 14 * 2 + 1).with_columns(monday=FIRST_DAY + 7 * col.week)
    worked = weeks.join(employees.select("employee_id"), how="cross").sort("employee_id", "week")
    worked = in_force(worked, job_assignments, "employee_id", "monday", "cost_center", "weekly_hours", "hourly_cents")
    week = dice.by("employee_id", "week")
    is_on_shifts = col.cost_center.is_in(ON_SHIFTS) & (col.weekly_hours == 40)
    holiday_weeks = calendar.filter("is_bank_holiday").select(week_of(col.day)).to_series()
    is_busy = col.monday.is_in(holiday_weeks.implode()) | week.chance("busy", 0.15)
    worked = worked.filter(col.weekly_hours > 0).with_columns(
        overtime_hours=(is_on_shifts & is_busy) * week.between("overtime", 1, 8)
    )
    frame = worked.group_by("employee_id", pay_run=col.week // 2 + 1).agg(
        col("cost_center", "weekly_hours").last(),
        col.overtime_hours.sum(),
        regular_hours=col.weekly_hours.sum(),
        regular_cents=(col.weekly_hours * col.hourly_cents).sum(),
        overtime_cents=share(col.overtime_hours * col.hourly_cents, 15_000).sum(),
    )
    person, slip = dice.by("employee_id"), dice.by("employee_id", "pay_run")
    earns_bonus = (col.pay_run == _BONUS_RUN) | ((col.cost_center == "sales") & (col.pay_run % 6 == 1))
    frame = frame.sort("employee_id", "pay_run").with_columns(
        period_start=FIRST_DAY + 14 * (col.pay_run - 1),
        bonus_cents=earns_bonus * (col.regular_cents * slip.between("bonus", 10, 80) // 500_000 * 5_000),
    )
    frame = frame.with_columns(
        period_end=col.period_start + 13,
        processed_at=instant_at(col.period_start + 15, 15 * HOUR),
        pay_day=banking_day_from(calendar, col.period_start + 18),
        remitted_day=banking_day_from(calendar, col.period_start + 23),
        gross_cents=pl.sum_horizontal(f"{name}_cents" for name in _COMPONENTS["earning"]),
    ).with_columns(tax_year=as_date(col.pay_day).dt.year())
    earned_before = col.gross_cents.cum_sum().over("employee_id", "tax_year") - col.gross_cents
    under_base = (col.tax_year.replace_strict(_SOCIAL_SECURITY_WAGE_BASE) - earned_before).clip(0, col.gross_cents)
    is_insured = (col.weekly_hours == 40) & person.chance("insured", 0.85)
    frame = frame.with_columns(
        fica_cents=share(under_base, 620) + share(col.gross_cents, 145),
        retirement_cents=share(col.gross_cents, person.choice("saves", {0: 4, 300: 2, 500: 3, 800: 1})),
        health_premium_cents=is_insured * 7_800,
        employer_health_cents=is_insured * 31_200,
    )
    taxable = col.gross_cents - col.retirement_cents - col.health_premium_cents
    frame = frame.with_columns(
        federal_tax_cents=share((taxable - 56_000).clip(0), 1_150) + share((taxable - 237_000).clip(0), 1_050),
        state_and_city_tax_cents=share((taxable - 29_000).clip(0), 920),
        employer_fica_cents="fica_cents",
        employer_match_cents=col.retirement_cents // 2,
    ).with_columns(
        pl.sum_horizontal(f"{name}_cents" for name in _COMPONENTS[kind]).alias(f"{kind}_cents")
        for kind in ("deduction", "employer")
    )
    return frame.with_columns(net_pay_cents=col.gross_cents - col.deduction_cents)


@fact
def payroll_lines(payslips: Frame) -> Frame:
    hours = {"regular": col.regular_hours, "overtime": col.overtime_hours}
    lines = stack(
        *(
            payslips.with_columns(
                category=lit(kind), component=lit(name), amount_cents=f"{name}_cents", hours=hours.get(name)
            )
            for kind, names in _COMPONENTS.items()
            for name in names
        )
    )
    return numbered(
        lines.filter(col.amount_cents > 0).with_row_index("row"), "line_id", "pay_run", "employee_id", "row"
    )


@booking("hr_payroll_lines", debit={"gross": 6100, "employer": 6110}, credit={"net_pay": 2400, "owed": 2410})
def payslip_processed(payroll_lines: Frame) -> Frame:
    return _net_lines(payroll_lines).with_columns(source_id="line_id", at="processed_at")


@booking("hr_payroll_lines", debit={"net_pay": 2400}, credit={"net_pay": 1020})
def payroll_paid(payroll_lines: Frame) -> Frame:
    return _transfers(payroll_lines, "pay_day", "net_pay_cents")


@booking("hr_payroll_lines", debit={"owed": 2410}, credit={"owed": 1020})
def payroll_taxes_remitted(payroll_lines: Frame) -> Frame:
    return _transfers(payroll_lines, "remitted_day", "owed_cents")


def _net_lines(payroll_lines: Frame) -> Frame:
    return payroll_lines.filter(category="net").with_columns(owed_cents=col.deduction_cents + col.employer_cents)


def _transfers(payroll_lines: Frame, day: str, cents: str) -> Frame:
    """A run leaves the bank as one amount, which points to its first net line."""
    runs = _net_lines(payroll_lines).group_by(day).agg(col(cents).sum(), source_id=col.line_id.min())
    return runs.with_columns(at=instant_at(col(day), 9 * HOUR))
