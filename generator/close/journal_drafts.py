"""The journals that accountants write at each month's end. Each has one credit."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, period_of
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, joined, numbered, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.books import EQUIPMENT
from fiveboro.generator.world.chart import combination, segments_of, with_segments

_CAPITAL, _WORN, _ACCRUED, _PROFESSIONAL_FEES, _DEPRECIATION = 3000, 1410, 2320, 6220, 6400
COMMISSION = 4000
_ACCRUED_ACCOUNTS = (5110, 6200, 6220, 6240, 6250)
_RECLASSIFIED_ACCOUNTS = (6100, 6200, 6210, 6220, 6230, 6240, 6250)
_RECLASSIFICATIONS_A_MONTH = 11
_LIFE_MONTHS = 36


@fact
def journal_drafts(
    subledger_totals: Frame, closed_periods: Frame, opening_balances: Frame, chart: Frame, size: Size, dice: Dice
) -> Frame:
    """`subject` is the account that a journal is about."""
    months = closed_periods.filter(col.ends_on >= FIRST_DAY)
    moved = subledger_totals.group_by("combination_id", period_id=period_of(col.day)).agg(col.cents.sum())
    moved = with_segments(moved.join(months, on="period_id"))
    spent = moved.filter(col.cents >= 1_000)
    # A little of the commission earned will go back to stores under backdated amendments.
    at_stake = moved.filter(col.cents <= -10_000, account=COMMISSION).with_columns(-col.cents // 20)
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
        _accruals(stack(spent.filter(col.account.is_in(_ACCRUED_ACCOUNTS)), at_stake), dice),
        _reclassifications(spent, dice),
        missed,
    ).with_columns(col.is_late.fill_null(False))
    drafts = joined(drafts, chart.select("name", subject="account"), "subject").select(
        "period_id",
        "journal_type",
        "subject",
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
    largest = spent.sort("cents", "combination_id")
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
