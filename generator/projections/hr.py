"""Head-office staff and their pay."""

import polars as pl

from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.world.mailboxes import plain_letters


@projection
def hr_employees(employees: Frame) -> Frame:
    initial, surname = plain_letters("first_name").str.head(1), plain_letters("last_name")
    email = pl.format("{}{}{}@fiveboro.example", initial, surname, "employee_id")
    return employees.with_columns(work_email=email.str.to_lowercase(), hired_on="hired_day")


@projection
def hr_assignments(job_assignments: Frame) -> Frame:
    return job_assignments.rename({"hourly_cents": "hourly_rate"})


@projection
def hr_payroll_lines(payroll_lines: Frame) -> Frame:
    return payroll_lines.rename({"amount_cents": "amount", "pay_day": "pay_date"})
