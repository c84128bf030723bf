"""The journals that accountants write at each month's end, and who approves them. Each has one credit."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, MINUTE, period_of
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.banking_days import banking_day_after
from fiveboro.generator.world.books import EQUIPMENT, REOPENS_ON
from fiveboro.generator.world.chart import combination, segments_of, with_segments

_CAPITAL, _WORN, _ACCRUED, _PROFESSIONAL_FEES, _DEPRECIATION = 3000, 1410, 2320, 6220, 6400
_ACCRUED_ACCOUNTS = (4000, 5110, 6200, 6220, 6240, 6250)
_RECLASSIFIED_ACCOUNTS = (6100, 6200, 6210, 6220, 6230, 6240, 6250)
_RECLASSIFICATIONS_A_MONTH = 11
_LIFE_MONTHS = 36
_SELF_APPROVALS = 8
_CONTROLLER, _DEPUTY = 1, 2
_OUTCOMES = {"posted": 80, "resubmitted": 7, "rejected": 6, "left_unposted": 4, "left_unreviewed": 3}


@fact
def journal_drafts(
    subledger_totals: Frame, closed_periods: Frame, opening_balances: Frame, chart: Frame, size: Size, dice: Dice
) -> Frame:
    """`subject` is the account that a journal is about."""
    months = closed_periods.filter(col.ends_on >= FIRST_DAY)
    spent = subledger_totals.group_by("combination_id", period_id=period_of(col.day)).agg(col.cents.sum())
    spent = with_segments(spent.join(months, on="period_id").filter(col.cents >= 1_000))
    opening = closed_periods.head(1).join(opening_balances, how="cross")
    missed = months.filter("is_reopened").with_columns(
        journal_type=lit("accrual"),
        subject=_PROFESSIONAL_FEES,
        debit_id=combination(lit(_PROFESSIONAL_FEES)),
        credit_id=combination(lit(_ACCRUED)),
        cents=dice.by("period_id").about("missed", 4_000 + size.orders / 100, 0.4) * 100,
        is_late=True,
    )
    drafts = stack(
        opening.with_columns(
            journal_type=lit("opening"),
            subject="account",
            debit_id=combination(col.account),
            credit_id=combination(lit(_CAPITAL)),
        ),
        _depreciation(months, spent, opening_balances.filter(account=EQUIPMENT)["cents"].item()),
        _accruals(spent, dice),
        _reclassifications(spent, dice),
        missed,
    ).with_columns(col.is_late.fill_null(False))
    drafts = joined(drafts, chart.select("name", subject="account"), "subject").select(
        "period_id",
        "journal_type",
        "debit_id",
        "credit_id",
        "cents",
        "second_debit_id",
        "second_cents",
        "is_late",
        day="ends_on",
        description=pl.format("{}: {}", col.journal_type.str.to_titlecase(), "name"),
    )
    return numbered(drafts, "draft_id", "period_id", "journal_type", "debit_id", "credit_id", "is_late")


def _depreciation(months: Frame, spent: Frame, opening_cents: int) -> Frame:
    """Straight line, from the month after a purchase. The month that is reopened during the year had missed it."""
    bought = spent.filter(account=EQUIPMENT).select("period_id", bought=col.cents)
    cost = opening_cents + col.bought.fill_null(0).cum_sum().shift(fill_value=0)
    return joined(months, bought, "period_id").with_columns(
        journal_type=lit("depreciation"),
        subject=EQUIPMENT,
        debit_id=combination(lit(_DEPRECIATION)),
        credit_id=combination(lit(_WORN)),
        cents=cost // _LIFE_MONTHS,
        is_late=col.is_reopened & (col.ends_on < LAST_DAY),
    )


def _accruals(spent: Frame, dice: Dice) -> Frame:
    """An estimate, in whole dollars, of what has not been billed yet where an account spends most."""
    largest = spent.filter(col.account.is_in(_ACCRUED_ACCOUNTS)).sort("cents", "combination_id")
    unbilled = dice.by("period_id", "account").uniform("unbilled", 0.15, 0.45)
    return largest.unique(["period_id", "account"], keep="last").with_columns(
        journal_type=lit("accrual"),
        subject="account",
        debit_id="combination_id",
        credit_id=combination(lit(_ACCRUED)),
        cents=(col.cents * unbilled).cast(pl.Int64) // 100 * 100,
    )


def _reclassifications(spent: Frame, dice: Dice) -> Frame:
    """Part of a month's cost moves to another cost centre, which now and then shares it with risk."""
    roll = dice.by("period_id", "combination_id")
    frame = spent.filter(col.account.is_in(_RECLASSIFIED_ACCOUNTS)).with_columns(
        taker=roll.choice("taker", {"operations": 4, "support": 2, "sales": 2, "marketing": 2, "engineering": 2})
    )
    frame = frame.filter(col.taker != col.cost_center)
    most = _RECLASSIFICATIONS_A_MONTH + dice.by("period_id").between("count", -4, 4)
    frame = frame.with_columns(luck=roll.uniform("luck"), most=most)
    frame = frame.filter(col.luck.rank().over("period_id") <= col.most).with_columns(
        journal_type=lit("reclassification"),
        subject="account",
        debit_id=combination(col.account, segments_of(col.taker, col.borough_id, col.product_line)),
        credit_id="combination_id",
        cents=(col.cents * roll.uniform("part", 0.02, 0.15)).cast(pl.Int64),
    )
    is_shared = roll.chance("shared", 0.2) & (col.cost_center != "risk")
    risk = combination(col.account, segments_of(lit("risk"), col.borough_id, col.product_line))
    return frame.with_columns(second_debit_id=when(is_shared).then(risk), second_cents=is_shared * (col.cents // 4))


def _outcome() -> pl.Expr:
    """Dealt by quota, so that a year's few journals of a kind meet every fate."""
    fates = pl.Series([fate for fate, share in _OUTCOMES.items() for _ in range(share)])
    place = (col.luck.rank("ordinal") - 1) * len(fates) // pl.len()
    return lit(fates).gather(place.over("journal_type", "is_late"))


@fact
def manual_journals(journal_drafts: Frame, finance_team: Frame, calendar: Frame, dice: Dice) -> Frame:
    """Whatever is posted is in before its period closes. Two accountants now and then approve their own work."""
    roll, seats = dice.by("draft_id"), len(finance_team)
    is_routine = col.journal_type.is_in(["opening", "depreciation"]) | col.is_late
    frame = journal_drafts.with_columns(luck=roll.uniform("outcome")).with_columns(
        outcome=when(is_routine).then(lit("posted")).otherwise(_outcome()),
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
