"""How the books are kept: the posting rules, the timetable of the closes, and the opening balances."""

from itertools import pairwise

from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, day_number, month_start, period_of
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact, recipes
from fiveboro.generator.engine.frames import Frame, literal, numbered, stack
from fiveboro.generator.engine.ledger import Booking
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.banking_days import banking_day_after
from fiveboro.warehouse.timeline import EXTRACTED_ON

OPERATING, PAYOUTS, PAYROLL = 1000, 1010, 1020
EQUIPMENT = 1400
EXTRACT_DAY = day_number(EXTRACTED_ON)
# In banking days after a period's end.
CLOSES_ON, REOPENS_ON, CLOSES_AGAIN_ON = 6, 11, 15


def round_lot(size: Size) -> int:
    """The cents that treasury moves money in multiples of."""
    return int(10 ** len(str(size.orders)))


@fact
def posting_rules() -> Frame:
    """Every booking's rules, with a row for each account that one has used."""
    rows = [
        (entry.name, entry.source_table, rule.component, rule.is_debit, account, *span)
        for entry in recipes().values()
        if isinstance(entry, Booking)
        for rule in entry.rules
        for account, span in zip(
            rule.accounts.values(), pairwise([*map(day_number, rule.accounts), NEVER]), strict=True
        )
    ]
    frame = literal("event_type source_table component is_debit account effective_from replaced_on", rows)
    return numbered(frame, "rule_id", "effective_from", "event_type", ~col.is_debit, "component")


@fact
def closed_periods(calendar: Frame, dice: Dice) -> Frame:
    """December 2023 holds the opening balances. The year's last month is reopened, and so is one that a
    re-forecast leans on, when planning goes through its costs."""
    ends = calendar.filter(col.day.is_between(FIRST_DAY - 1, LAST_DAY), month_start(col.day + 1) == col.day + 1)
    periods = ends.select(period_id=period_of(col.day), ends_on="day")
    reopened = dice.by(col.period_id * 0).pick("reopened", [202403, 202408])
    return periods.with_columns(is_reopened=(col.period_id == reopened) | (col.ends_on == LAST_DAY))


@fact
def finance_team(employees: Frame) -> Frame:
    """Those who keep the books all year. The first is the controller."""
    team = employees.filter(col.hired_day < FIRST_DAY, col.left_day == NEVER, cost_center="finance")
    return numbered(team.select("employee_id"), "seat", "employee_id").head(12)


@fact
def period_closes(closed_periods: Frame, finance_team: Frame, calendar: Frame, dice: Dice) -> Frame:
    reopened = closed_periods.filter("is_reopened")
    missed = when(col.ends_on < LAST_DAY).then(lit("Legal fees and depreciation were not booked"))
    steps = stack(
        closed_periods.with_columns(action=lit("closed"), nth=CLOSES_ON),
        reopened.with_columns(
            action=lit("reopened"), nth=REOPENS_ON, note=missed.otherwise(lit("Legal fees were not accrued"))
        ),
        reopened.with_columns(action=lit("closed"), nth=CLOSES_AGAIN_ON, note=lit("Restated")),
    )
    day = banking_day_after(calendar, col.ends_on, col.nth)
    steps = steps.with_columns(
        occurred_at=dice.by("period_id", "nth").time_on("at", day, 15, 21), employee_id=finance_team["employee_id"][0]
    )
    return numbered(steps, "close_id", "occurred_at")


@fact
def opening_balances(size: Size) -> Frame:
    """What the owners had put in when the books opened."""
    rows = [
        (OPERATING, 25_183_417 + size.orders * 311),
        (PAYOUTS, 1_240_655 + size.orders * 13),
        (PAYROLL, 871_930 + size.orders * 2),
        (EQUIPMENT, 6_419_800 + size.orders * 17),
    ]
    return literal("account cents", rows)


@fact
def company_bank_accounts(banks: Frame, dice: Dice) -> Frame:
    rows = [(1, "operating", OPERATING), (2, "payouts", PAYOUTS), (3, "payroll", PAYROLL)]
    return literal("bank_account_id purpose account", rows).with_columns(
        routing_number=lit(banks["routing_number"][0]), account_last4=dice.by("account").digits("last4", 4)
    )
