"""Payroll."""

from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.terms import Dimension, Party, mean, total

_PAYSLIPS = """(
    SELECT
        pay_run,
        employee_id,
        cost_center,
        pay_date,
        sum(CASE WHEN category = 'earning' THEN amount ELSE 0 END) AS earnings,
        sum(CASE WHEN category = 'employer' THEN amount ELSE 0 END) AS employer,
        sum(CASE WHEN category = 'net' THEN amount ELSE 0 END) AS net
    FROM hr_payroll_lines
    GROUP BY pay_run, employee_id, cost_center, pay_date
)"""

PAYSLIPS = Subject(
    "payslips",
    "accounting",
    _PAYSLIPS,
    "payslips",
    "with a pay date {}",
    "t.pay_date",
    550,
    notes={"grain": "A payslip is one employee's lines in one pay run."},
    least_level=2,
    terms=(
        total("people_cost", "t.earnings + t.employer", "people cost | the total people cost"),
        total("gross_pay", "t.earnings", "total earnings | gross pay"),
        total("net_pay", "t.net", "net pay"),
        mean("avg_net_pay", "t.net", "the average net pay per payslip"),
        Party("employee_id", "t.employee_id", "employee"),
        Dimension(
            "cost_center",
            "t.cost_center",
            "cost centre",
            "that were charged to the {} cost centre",
            ("finance", "marketing", "operations"),
            rarity=0.08,
        ),
    ),
)

SUBJECTS = (PAYSLIPS,)
