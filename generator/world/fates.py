"""What stops an account: a merge, its holder's wish, or a suspension, deserved or not."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, attach, joined
from fiveboro.generator.world.gangs import SCHEMES, THROWAWAYS, in_groups

_SWEPT_PER_MONTH, _LEAVERS_PER_MONTH = 3, 6


def with_fates(frame: Frame, gangs: Frame, dice: Dice) -> Frame:
    """From `stopped_day` an account cannot order, until the day after `resumed_day` if it has one."""
    roll = dice.by("slot")
    frame = _with_month_ends(_with_catches(frame, gangs, dice))
    last_signup = in_groups(frame, col.opened_day.max(), alone=col.opened_day)
    any_day = roll.between("stopped", pl.max_horizontal(col.opened_day + 10, FIRST_DAY), LAST_DAY + 200)
    # A duplicate is merged into the account opened after it, so three accounts make a chain.
    successor = when(col.role == "duplicate").then(in_groups(frame, col.account_id.shift(-1), alone=None))
    merge_day = last_signup.clip(FIRST_DAY) + dice.by("group").between("noticed", 10, 200) + col.member * 35
    misfortune = roll.choice("misfortune", {"none": 955, "closed": 35, "suspended": 10})
    is_spared = (col.role == "duplicate") | col.moved_day.is_not_null() | (misfortune == "none")
    is_spared |= col.role.is_in(SCHEMES) & (misfortune == "suspended")
    fate = when(successor.is_not_null()).then(lit("merged")).when(col.caught_day.is_not_null()).then(lit("suspended"))
    frame = frame.with_columns(
        fate=fate.when(col.left_day.is_not_null()).then(lit("closed")).when(~is_spared).then(misfortune),
        stopped_day=when(successor.is_not_null())
        .then(merge_day)
        .otherwise(pl.coalesce("caught_day", "left_day", any_day)),
        merged_into_id=successor,
    )
    happens = col.fate.is_not_null() & (col.stopped_day <= LAST_DAY)
    appeal = when(col.role.is_in(THROWAWAYS)).then(0.05).when(col.role.is_in(SCHEMES)).then(0.35).otherwise(0.8)
    is_cleared = happens & (col.fate == "suspended") & (col.is_swept | roll.chance("cleared", appeal))
    frame = frame.with_columns(
        fate=when(happens).then("fate"),
        stopped_day=when(happens).then("stopped_day").otherwise(NEVER),
        resumed_day=when(is_cleared).then(
            col.stopped_day + when(col.is_swept).then(2).otherwise(roll.between("appeal", 2, 25))
        ),
        merged_into_id=when(happens).then("merged_into_id"),
        stopped_at=when(happens).then(roll.time_on("stopped at", col.stopped_day)),
    )
    carries_on = in_groups(frame, (col.caught_day.is_null() | col.resumed_day.is_not_null()).any(), alone=None)
    is_wary = carries_on & (col.alarm_day < LAST_DAY)
    frame = frame.with_columns(wary_from=when(is_wary).then(col.alarm_day + 1).otherwise(NEVER))
    return _with_customers(frame.drop("alarm_day", "caught_day", "left_day", "is_swept"))


def _with_catches(frame: Frame, gangs: Frame, dice: Dice) -> Frame:
    """A gang that is caught loses its newest account on `alarm_day`, and a careless one some more in the next days.

    Unless it is the only one, the first account is never found.
    """
    roll = dice.by("slot")
    frame = attach(frame, gangs, "gang_id", "is_caught", "founders", "notice_days")
    is_newest = col.member == col.founders - 1
    alarm = when(col.is_caught & is_newest).then(col.opened_day.clip(FIRST_DAY) + col.notice_days)
    frame = frame.with_columns(alarm_day=in_groups(frame, alarm.max(), alone=None))
    is_traced = col.member.is_between(1, col.founders - 2) & roll.chance("traced", 0.55 * (1 - col.care))
    delay = when(is_newest).then(0).when(is_traced).then(roll.between("traced after", 0, 12))
    return frame.with_columns(caught_day=col.alarm_day + delay).drop("is_caught", "founders", "notice_days")


def _with_month_ends(frame: Frame) -> Frame:
    """As each month turns, Risk hastily suspends some of the oldest, unverified accounts, which are soon let back.

    Leases end then too, so a few of the keenest customers close their accounts in its last week.
    """
    old = frame.select("slot", "account_id", "appetite", "role", "opened_day").filter(
        col.opened_day < FIRST_DAY, role="ordinary"
    )
    is_keen, turn = col.appetite > col.appetite.quantile(0.97), pl.int_range(pl.len())

    def dealt(eligible: pl.Expr, per_month: int, by: str) -> Frame:
        chosen = old.select(col.slot.filter(eligible).bottom_k_by(col(by).filter(eligible), 12 * per_month).sort())
        return chosen.with_columns(next_month=month_start(FIRST_DAY + turn % 12 * 31, 1), nth=turn // 12)

    swept = dealt(~is_keen, _SWEPT_PER_MONTH, "account_id").select("slot", swept_day=col.next_month - col.nth)
    leavers = dealt(is_keen, _LEAVERS_PER_MONTH, "slot").select("slot", left_day=col.next_month - 3 - col.nth % 5)
    frame = joined(joined(frame, swept, "slot"), leavers, "slot").with_columns(is_swept=col.swept_day.is_not_null())
    return frame.with_columns(col.caught_day.fill_null(col.swept_day)).drop("swept_day")


def _with_customers(frame: Frame) -> Frame:
    """Follows merges to their end. Nobody is referred by an account that has been stopped."""
    survivors = frame.filter(col.role == "duplicate", col.merged_into_id.is_null())
    survivor = survivors.group_by("group").agg(survivor_id=col.account_id.min())
    frame = attach(joined(frame, survivor, "group"), frame.drop("referrer_id"), "referrer_id", gone_day="stopped_day")
    return frame.with_columns(
        customer_id=when(col.merged_into_id.is_null()).then("account_id").otherwise("survivor_id"),
        referrer_id=when(col.gone_day > col.opened_day).then("referrer_id"),
    ).drop("survivor_id", "gone_day")
