"""Head-office staff and their pay."""

from fiveboro.warehouse.schema import Code, Date, Dollars, Int, Ref, Text, Utc, table

COST_CENTERS = "corporate finance people operations support risk sales marketing engineering"

EMPLOYEES = table(
    "hr_employees",
    "an employee as hired",
    key="employee_id",
    recorded="hired_on",
    employee_id=Int("The employee"),
    first_name=Text("Their first name"),
    last_name=Text("Their last name"),
    work_email=Text("Their address at work"),
    hired_on=Date("Their first day"),
)

ASSIGNMENTS = table(
    "hr_assignments",
    "an employee's role, manager, cost centre and pay from a date",
    key="assignment_id",
    recorded="recorded_at",
    assignment_id=Int("The assignment"),
    employee_id=Ref("hr_employees", "The employee"),
    effective_from=Date("Its first day; for a termination, the first day without them"),
    reason=Code("What changed", "hire raise transfer new_manager termination"),
    role=Text("The job title"),
    cost_center=Code("The cost centre", COST_CENTERS),
    manager_id=Ref("hr_employees", "Whom they report to", null="for the chief executive"),
    weekly_hours=Int("Contracted hours a week; 40 is full time"),
    hourly_rate=Dollars("Pay for an hour"),
    recorded_at=Utc("When it was entered"),
)
