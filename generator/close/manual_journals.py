"""Who enters, reviews and posts the journals that accountants write."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.close.journal_drafts import COMMISSION
from fiveboro.generator.engine.clock import LAST_DAY, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach
from fiveboro.generator.world.banking_days import banking_day_after
from fiveboro.generator.world.books import REOPENS_ON

_SELF_APPROVALS = 8
_CONTROLLER, _DEPUTY = 1, 2
_OUTCOMES = {"posted": 80, "resubmitted": 7, "rejected": 6, "left_unposted": 4, "left_unreviewed": 3}


def _outcome() -> pl.Expr:
    """Dealt by quota, so that a year's few journals of a kind meet every fate."""
    fates = pl.Series([fate for fate, share in _OUTCOMES.items() for _ in range(share)])
    place = (col.luck.rank("ordinal") - 1) * len(fates) // pl.len()
    return lit(fates).gather(place.over("journal_type", "outcome"))


@fact
def manual_journals(journal_drafts: Frame, finance_team: Frame, calendar: Frame, dice: Dice) -> Frame:
    """Whatever is posted is in before its period closes. Two accountants now and then approve their own work."""
    roll, seats = dice.by("draft_id"), len(finance_team)
    is_year_end = (col.journal_type == "accrual") & (col.day == LAST_DAY)
    is_routine = col.journal_type.is_in(["opening", "depreciation"]) | col.is_late | is_year_end
    # In one month nobody finds the time to review the reclassifications.
    busy_period = dice.by(col.period_id * 0).between("busy", 202402, 202409)
    is_neglected = (col.journal_type == "reclassification") & (col.period_id == busy_period)
    # In the next, sales disputes the accrual for commission to be given back, and it is turned down.
    is_disputed = (col.subject == COMMISSION) & (col.period_id == busy_period + 1)
    frame = journal_drafts.with_columns(
        luck=roll.uniform("outcome"),
        outcome=when(is_routine)
        .then(lit("posted"))
        .when(is_neglected)
        .then(lit("left_unreviewed"))
        .when(is_disputed)
        .then(lit("rejected")),
    ).with_columns(
        outcome=col.outcome.fill_null(_outcome()),
        nth=when(col.is_late).then(REOPENS_ON + 1).otherwise(roll.between("written", 1, 3)),
    )
    temptation = when(~is_routine & (col.outcome == "posted")).then(roll.uniform("tempted"))
    frame = frame.with_columns(is_self_approved=(temptation.rank() <= _SELF_APPROVALS).fill_null(False))
    culprit = (dice.by(col.nth * 0).between("culprit", 0, seats) + roll.chance("other", 0.3)) % (seats - 2) + 3
    author = when(roll.chance("senior", 0.15)).then(roll.between("which", 1, 2)).otherwise(roll.between("by", 3, seats))
    frame = frame.with_columns(
        author=when(col.is_self_approved).then(culprit).otherwise(author),
        is_delegated=roll.chance("delegated", when(col.is_self_approved).then(0.5).otherwise(0.2)),
        is_quick=roll.chance("quick", when(col.is_self_approved).then(0.6).otherwise(0.3)),
    )
    usual = when(col.author == _CONTROLLER).then(_DEPUTY).otherwise(_CONTROLLER)
    delegate = (col.author - 1 + roll.between("delegate", 1, seats - 1)) % seats + 1
    frame = frame.with_columns(
        reviewer=when(col.is_self_approved).then("author").when(col.is_delegated).then(delegate).otherwise(usual),
        created_at=roll.time_on("created", banking_day_after(calendar, col.day, col.nth)),
    )
    frame = attach(frame, finance_team, "author", created_by="employee_id")
    frame = attach(frame, finance_team, "reviewer", reviewed_by="employee_id")
    next_day, day_after = (roll.time_on(f"day {n}", banking_day_after(calendar, col.day, col.nth + n)) for n in (1, 2))
    reviewed_at = when(col.is_quick).then(col.created_at + 5 * MINUTE * roll.between("read", 1, 8)).otherwise(next_day)
    controller = finance_team["employee_id"][0]
    frame = frame.with_columns(
        on_behalf_of=when(col.is_delegated & (col.reviewer != _CONTROLLER)).then(controller),
        rejected_at=when(col.outcome.is_in(["rejected", "resubmitted"])).then(reviewed_at),
        approved_at=when(col.outcome == "resubmitted")
        .then(day_after)
        .when(col.outcome.is_in(["posted", "left_unposted"]))
        .then(reviewed_at),
    )
    return frame.with_columns(
        posted_at=when(col.outcome != "left_unposted").then(col.approved_at + roll.between("post", 60, 90 * MINUTE)),
        posted_by=when(roll.chance("posts own", 0.6)).then("created_by").otherwise("reviewed_by"),
    )
