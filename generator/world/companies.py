"""Companies that pay for their employees' meals."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.dice import Dice
from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame, counting, numbered
from fiveboro.generator.plan import Size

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


@fact
def companies(names: Frame, size: Size, dice: Dice) -> Frame:
    """`slowness_days` is how long after the due date a company usually pays."""
    roll = dice.by("slot")
    frame = counting("slot", 1, max(18, size.accounts // 330))
    is_old = (col.slot <= _EXEMPT_ONE_IN * 2) | roll.chance("old", 0.5)
    signed_day = roll.between("signed", FIRST_DAY, LAST_DAY - 75)
    frame = frame.with_columns(
        created_day=when(is_old).then(FIRST_DAY - roll.between("age", 20, 700)).otherwise(signed_day),
        is_tax_exempt=col.slot % _EXEMPT_ONE_IN == 0,
    )
    charity, business = roll.pick("charity", list(_CHARITIES)), roll.pick("business", list(_BUSINESSES))
    frame = frame.with_columns(
        created_at=roll.time_on("created", col.created_day),
        style=when(col.is_tax_exempt).then(charity).otherwise(business),
    )
    founders = (roll.pick(founder, names["last_name"]) for founder in ("founder", "partner"))
    frame = numbered(frame, "company_id", "created_at", "slot").with_columns(
        name=pl.format("{} {} {}", *founders, col.style),
        industry=col.style.replace_strict(_BUSINESSES | _CHARITIES),
        payment_terms_days=roll.choice("terms", {15: 2, 30: 6, 45: 2}),
        service_fee_bps=roll.choice("fee", {250: 2, 300: 3, 400: 3, 500: 2}),
        payment_method=roll.choice("pays by", {"ach": 6, "check": 3, "wire": 1}),
        slowness_days=when(roll.chance("slow", 0.3)).then(roll.between("slowness", 10, 50)).otherwise(lit(-4)),
        heft=roll.skewed("heft", 1, 0.8),
    )
    mailbox = pl.format("ap@{}.example", col.name.str.to_lowercase().str.replace_all(" ", "-"))
    return frame.with_columns(billing_email=mailbox).drop("slot", "style")
