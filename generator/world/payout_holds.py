"""Spells in which a store's payouts are held back."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, FIRST_DAY, LAST_DAY, business_day, iso_weekday
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, latest, numbered, stack

_MEDIAN_DAYS = {"bank_account_review": 5, "ownership_change": 12, "risk_review": 16, "tax_levy": 45}


def staff(employees: Frame, cost_center: str) -> pl.Series:
    """The people of a cost centre who are there all year."""
    stayers = employees.filter(col.hired_day < FIRST_DAY, col.left_day > LAST_DAY + 60, cost_center=cost_center)
    return stayers["employee_id"]


def on_weekday(day: pl.Expr) -> pl.Expr:
    """The day itself, or the Monday after a weekend."""
    return day + when(iso_weekday(day) > 5).then(8 - iso_weekday(day)).otherwise(0)


@fact
def payout_holds(
    stores: Frame,
    accounts: Frame,
    ownerships: Frame,
    known_owners: Frame,
    merchant_bank_accounts: Frame,
    detours: Frame,
    employees: Frame,
    dice: Dice,
) -> Frame:
    """Risk looks at a sample of new bank accounts, and more often at stores that order from themselves."""
    store, roll = dice.by("store_id"), dice.by("store_id", "day", "usual_days")
    odds = when(col.purpose == "mistyped").then(0.7).otherwise(0.2)
    changes = merchant_bank_accounts.filter(col.purpose != "first", dice.by("bank_account_id").chance("sampled", odds))
    # A victim's complaint brings a review, and the right account is put back before that is over.
    complaints = detours.filter(col.role == "diverted", dice.by("entity_id").chance("complains", 0.4))
    changes = stack(changes, complaints.select("entity_id", added_at=col.ended_at - 4 * DAY))
    changes = changes.join(ownerships.select("entity_id", "store_id", "recorded_at"), on="entity_id")
    changes = changes.filter(col.recorded_at < col.added_at).rename({"entity_id": "holder_id"})
    changes = latest(changes, known_owners, "store_id", "added_at", "known_from", "entity_id")
    sales = ownerships.filter(col.effective_from > col.effective_from.min().over("store_id"), store.chance("sale", 0.5))
    is_suspect = col.store_id.is_in(accounts.filter(role="self_dealer")["patron_store_id"].implode())
    holds = stack(
        changes.filter(col.entity_id == col.holder_id).select(
            "store_id", day=business_day(col.added_at), reason=lit("bank_account_review")
        ),
        sales.select("store_id", day=business_day(col.recorded_at), reason=lit("ownership_change")),
        stores.filter(store.chance("reviewed", when(is_suspect).then(0.4).otherwise(0.04))).select(
            "store_id", day=store.between("review", FIRST_DAY + 30, LAST_DAY), reason=lit("risk_review")
        ),
        stores.filter(store.chance("levied", 0.025)).select(
            "store_id", day=store.between("levy", FIRST_DAY, LAST_DAY), reason=lit("tax_levy")
        ),
    )
    holds = attach(holds, stores, "store_id", "live_day", "closed_day").filter(
        col.day.is_between(col.live_day, col.closed_day)
    )
    holds = holds.with_columns(day=on_weekday(col.day + 1), usual_days=col.reason.replace_strict(_MEDIAN_DAYS))
    holds = holds.unique(["store_id", "day", "reason"])

    def officer(action: str) -> pl.Expr:
        finance, risk = (roll.pick(action, staff(employees, team)) for team in ("finance", "risk"))
        return when(col.reason.str.ends_with("review")).then(risk).otherwise(finance)

    holds = holds.select(
        "store_id",
        "reason",
        placed_at=roll.time_on("placed", col.day),
        placed_by=officer("placed by"),
        lifted_at=roll.time_on("lifted", on_weekday(col.day + 1 + roll.about("lasts", col.usual_days, 0.6))),
        lifted_by=officer("lifted by"),
    )
    return numbered(holds, "hold_id", "placed_at", "store_id", "reason")
