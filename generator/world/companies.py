"""Companies that pay for their employees' meals."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.mailboxes import plain_letters
from fiveboro.generator.world.payers import with_habits

# What follows a founder's name, and the industry that it suggests.
_BUSINESSES = {
    "Capital": "finance",
    "Advisors": "finance",
    "Law LLP": "legal",
    "Labs": "technology",
    "Systems": "technology",
    "Media": "media",
    "Consulting": "consulting",
}
_CHARITIES = {"Foundation": "nonprofit", "Institute": "education", "Community Hospital": "healthcare"}
_EXEMPT_ONE_IN = 6
# A pilot has enrolled one small team on a token allowance, and never gone further.
_REGULARS_PER_PILOT, _PILOT_CAP_CENTS = 4, 500
_CAPS = {1_500: 2, 2_000: 4, 2_500: 3, 3_000: 1}
_SALARIED = ["ordinary", "flatmates", "family", "office_card", "loyal_regular", "mover", "lobby_tablet"]
_DEPARTMENTS = {"Operations": 30, "Client Services": 28, "Technology": 18, "Finance": 12, "Administration": 12}
_MEAL_HOURS = {"lunch": (11, 15), "late_dinner": (18, 24), "all_day": (8, 22)}


@fact
def companies(names: Frame, size: Size, dice: Dice) -> Frame:
    roll = dice.by("slot")
    regulars = max(18, round(size.accounts**0.6 / 7.5))
    frame = counting("slot", 1, regulars + regulars // _REGULARS_PER_PILOT).with_columns(is_pilot=col.slot > regulars)
    is_old = col.is_pilot | (col.slot <= _EXEMPT_ONE_IN * 2) | roll.chance("old", 0.5)
    signed_day = roll.between("signed", FIRST_DAY, LAST_DAY - 75)
    frame = frame.with_columns(
        created_day=when(is_old).then(FIRST_DAY - roll.between("age", 20, 700)).otherwise(signed_day),
        is_tax_exempt=~col.is_pilot & (col.slot % _EXEMPT_ONE_IN == 0),
    )
    frame = with_habits(frame, roll)
    charity, business = roll.pick("charity", list(_CHARITIES)), roll.pick("business", list(_BUSINESSES))
    frame = frame.with_columns(
        created_at=roll.time_on("created", col.created_day),
        style=when(col.is_tax_exempt).then(charity).otherwise(business),
    )
    founders = (roll.pick(founder, names["last_name"]) for founder in ("founder", "partner"))
    frame = numbered(frame, "company_id", "created_at", "slot").with_columns(
        name=pl.format("{} {} {}", *founders, col.style),
        industry=col.style.replace_strict(_BUSINESSES | _CHARITIES),
        service_fee_bps=roll.choice("fee", {250: 2, 300: 3, 400: 3, 500: 2}),
        payment_method=roll.choice("pays by", {"ach": 6, "check": 3, "wire": 1}),
    )
    mailbox = pl.format("ap@{}.example", plain_letters("name").str.to_lowercase())
    return frame.with_columns(billing_email=mailbox).drop("slot", "style")


@fact
def company_staff(accounts: Frame, companies: Frame, dice: Dice) -> Frame:
    """For each account, the company whose programme it is in from `joined_day` until `left_day`, if any."""
    roll = dice.by("account_id")
    is_staff = col.role.is_in(_SALARIED) & roll.chance("employed", 0.15)
    employer = roll.choice("employer", dict(companies["company_id", "heft"].rows()))
    frame = accounts.select("account_id", "opened_day", "stopped_day", company_id=when(is_staff).then(employer))
    frame = attach(frame, companies, "company_id", "created_day").with_columns(
        joined_day=pl.max_horizontal("created_day", "opened_day") + 2 + roll.about("invited", 6, 1.2)
    )
    joins = col.joined_day < col.stopped_day.clip(upper_bound=LAST_DAY)
    left_day = col.joined_day + roll.between("stay", 30, 2_200)
    return frame.select(
        "account_id",
        "joined_day",
        company_id=when(joins).then("company_id"),
        left_day=when(left_day <= LAST_DAY).then(left_day).otherwise(NEVER),
    )


@fact
def company_roster(company_staff: Frame, dice: Dice) -> Frame:
    roll = dice.by("account_id")
    staff = company_staff.drop_nulls("company_id").with_columns(department=roll.choice("department", _DEPARTMENTS))
    changes = stack(
        staff.with_columns(status=lit("enrolled"), effective_from="joined_day"),
        staff.filter(col.left_day < NEVER).with_columns(status=lit("removed"), effective_from="left_day"),
    )
    changes = changes.with_columns(recorded_at=roll.time_on("uploaded", col.effective_from - 1))
    return numbered(changes, "roster_id", "recorded_at", "account_id")


@fact
def meal_policies(companies: Frame, dice: Dice) -> Frame:
    """A company keeps its hours, and may change its cap twice in the year. Employees always pay a part."""
    company, roll = dice.by("company_id"), dice.by("company_id", "nth")
    versions = when("is_pilot").then(1).otherwise(company.choice("versions", {1: 4, 2: 4, 3: 2}))
    cap = when("is_pilot").then(_PILOT_CAP_CENTS).otherwise(company.choice("cap", _CAPS))
    frame = repeated(companies, versions, "nth")
    revised = month_start(col.created_day.clip(FIRST_DAY) + col.nth * 130 + roll.between("revised", -40, 40))
    frame = frame.with_columns(
        effective_from=when(col.nth == 0).then(col.created_day + 1).otherwise(revised),
        meal=company.choice("meal", {"lunch": 5, "late_dinner": 2, "all_day": 3}),
        covered_bps=company.choice("covered", {7_500: 2, 8_000: 3, 9_000: 5}),
        cap_cents=cap + col.nth * company.choice("step", {250: 4, 500: 4, -250: 2}),
    ).filter(col.effective_from <= LAST_DAY)
    frame = frame.with_columns(
        from_hour=col.meal.replace_strict({meal: hours[0] for meal, hours in _MEAL_HOURS.items()}),
        to_hour=col.meal.replace_strict({meal: hours[1] for meal, hours in _MEAL_HOURS.items()}),
        recorded_at=when(col.nth == 0)
        .then(col.created_at + roll.between("set up", 300, 3_000))
        .otherwise(roll.time_on("agreed", col.effective_from - roll.between("notice", 1, 20))),
    )
    return numbered(frame, "meal_policy_id", "recorded_at", "company_id")
