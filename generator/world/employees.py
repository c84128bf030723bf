"""Head office: who works there, for whom, and for how much."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, day_number, iso_weekday
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, literal, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.names import full_name

ON_SHIFTS = ["support", "operations"]
_ORDERS_PER_SEAT = 80_000
_SPAN_OF_CONTROL = 7
_MERIT_DAY = day_number("2024-03-04")
_REORGANIZATION_DAY = day_number("2024-09-16")
_TRANSFERS = {"support": "operations", "marketing": "sales", "engineering": "risk"}

# Share of the seats, seats whose holders never leave, fewest seats, median hourly cents, and two job titles.
_DEPARTMENTS = [
    ("corporate", 0.03, 2, 2, 5_200, "Chief executive", "Counsel"),
    ("finance", 0.07, 5, 5, 4_000, "Controller", "Accountant"),
    ("people", 0.04, 2, 2, 3_600, "Head of people", "People partner"),
    ("operations", 0.17, 2, 3, 3_200, "Head of operations", "Operations associate"),
    ("support", 0.12, 2, 3, 2_500, "Head of support", "Support specialist"),
    ("risk", 0.06, 2, 2, 3_800, "Head of risk", "Risk analyst"),
    ("sales", 0.17, 2, 3, 3_400, "Head of sales", "Account manager"),
    ("marketing", 0.08, 2, 3, 3_900, "Head of marketing", "Marketer"),
    ("engineering", 0.26, 2, 3, 6_200, "Head of engineering", "Engineer"),
]


def _next_monday(day: pl.Expr) -> pl.Expr:
    return day + 8 - iso_weekday(day)


@fact
def office_seats(size: Size) -> Frame:
    """The organisation chart. Seat 1 is the chief executive's, and a manager's seat never changes hands."""
    departments = literal("cost_center weight lasting fewest median_cents head_role staff_role", _DEPARTMENTS)
    departments = departments.with_columns(
        seats=pl.max_horizontal("fewest", (col.weight * size.orders / _ORDERS_PER_SEAT).round().cast(pl.Int64))
    ).with_columns(managers=(col.seats - 2) // _SPAN_OF_CONTROL + 1)
    is_head, is_manager = col.place == 0, col.place < col.managers
    return numbered(repeated(departments, col.seats, "place"), "seat").with_columns(
        manager_seat=when(~is_head)
        .then(col.seat - col.place + (col.place - 1) // _SPAN_OF_CONTROL)
        .when(col.seat > 1)
        .then(1),
        role=when(is_head).then("head_role").when(is_manager).then(lit("Manager")).otherwise("staff_role"),
        seniority=1 + 0.35 * is_manager + 0.25 * is_head,
        is_manager=is_manager,
        is_lasting=is_manager | (col.place < col.lasting),
    )


@fact
def employees(office_seats: Frame, names: Frame, size: Size, dice: Dice) -> Frame:
    """People start on a Monday, and `left_day` is the first day without them. A leaver's seat is filled again."""
    roll = dice.by("seat", "holder")
    manager_hired = FIRST_DAY - 1_080 + when(col.seat > 1).then(20 + col.place.clip(0, 60) * 7).otherwise(0)
    latest = when(col.is_lasting).then(FIRST_DAY - 30).otherwise(FIRST_DAY + 130)
    first = office_seats.with_columns(holder=0).with_columns(
        hired_day=_next_monday(
            when(col.is_manager).then(manager_hired).otherwise(roll.between("hired", FIRST_DAY - 620, latest))
        )
    )
    # The last seat always changes hands, so that the smallest office has a leaver.
    leaves = ~col.is_lasting & (roll.chance("leaves", 0.24) | (col.seat == len(office_seats)))
    last_day = _next_monday(roll.between("left", col.hired_day.clip(FIRST_DAY) + 45, LAST_DAY - 20)) + 4
    first = first.with_columns(left_day=when(leaves).then(last_day + 1).otherwise(NEVER))
    successors = first.filter(col.left_day < NEVER).with_columns(
        holder=1, hired_day=_next_monday(col.left_day + roll.between("vacancy", 0, 50)), left_day=NEVER
    )
    frame = numbered(stack(first, successors.filter(col.hired_day <= LAST_DAY)), "employee_id", "hired_day", "seat")
    # A small city cannot keep a whole office busy, but each team that works shifts has someone on all week.
    is_full_time = (col.cost_center.is_in(ON_SHIFTS) & (col.place == 1)) | roll.chance(
        "full time", min(0.92, size.orders / 2_400_000)
    )
    return frame.with_columns(
        **full_name(names, roll),
        weekly_hours=when(is_full_time).then(40).otherwise(roll.choice("hours", {8: 4, 12: 3, 16: 2, 20: 1})),
        hourly_cents=(roll.about("rate", col.median_cents * col.seniority, 0.13) // 25 * 25).clip(1_800),
    ).select(
        "employee_id",
        "seat",
        "first_name",
        "last_name",
        "cost_center",
        "role",
        "hired_day",
        "left_day",
        "weekly_hours",
        "hourly_cents",
    )


@fact
def job_assignments(employees: Frame, office_seats: Frame, dice: Dice) -> Frame:
    """Each row states the whole job. March brings raises, and September moves some people to other teams."""
    roll = dice.by("employee_id")
    staff = attach(employees, office_seats, "seat", "manager_seat", "is_lasting", "place", "managers")
    heads = office_seats.filter(place=0).select(new_center="cost_center", new_head="seat", new_role="staff_role")
    staff = staff.with_columns(new_center=col.cost_center.replace_strict(_TRANSFERS, default=None))
    transfers = col.new_center.is_not_null() & roll.chance("transfers", 0.5)
    staff = joined(staff, heads, "new_center").with_columns(
        gets_raise=(col.hired_day < FIRST_DAY - 60) & (col.left_day > _MERIT_DAY) & roll.chance("merit", 0.85),
        other_manager=col.seat - col.place + roll.between("team", 0, col.managers - 1),
    )
    raised = staff.with_columns(
        hourly_cents=col.hourly_cents + col.gets_raise * (col.hourly_cents * roll.between("raise", 2, 6) // 100)
    )
    moved = raised.filter(
        ~col.is_lasting,
        col.hired_day < _REORGANIZATION_DAY - 90,
        col.left_day > _REORGANIZATION_DAY,
        roll.chance("moves", 0.4),
        transfers | (col.other_manager != col.manager_seat),
    ).with_columns(
        cost_center=when(transfers).then("new_center").otherwise("cost_center"),
        role=when(transfers).then("new_role").otherwise("role"),
        manager_seat=when(transfers).then("new_head").otherwise("other_manager"),
        reason=when(transfers).then(lit("transfer")).otherwise(lit("new_manager")),
    )
    frame = stack(
        staff.with_columns(effective_from="hired_day", reason=lit("hire")),
        raised.filter("gets_raise").with_columns(effective_from=_MERIT_DAY, reason=lit("raise")),
        moved.with_columns(effective_from=_REORGANIZATION_DAY),
    ).sort("employee_id", "effective_from")
    ended = frame.filter(col.employee_id.is_last_distinct(), col.left_day < NEVER)
    frame = stack(frame, ended.with_columns(effective_from="left_day", reason=lit("termination"), weekly_hours=0))
    holders = employees.filter(col.seat.is_first_distinct()).select(manager_seat="seat", manager_id="employee_id")
    entered = col.effective_from - when(col.reason == "termination").then(1).otherwise(0)
    frame = joined(frame, holders, "manager_seat").with_columns(recorded_at=roll.time_on("entered", entered, 9, 12))
    return numbered(frame, "assignment_id", "recorded_at", "employee_id")


@fact
def lasting_staff(employees: Frame, office_seats: Frame) -> Frame:
    """Those who stay in one job all year, and so can sign for their department on any day. Its head has `place` 0."""
    staff = attach(employees, office_seats, "seat", "is_lasting", "place")
    return staff.filter("is_lasting").select("employee_id", "cost_center", "place")
