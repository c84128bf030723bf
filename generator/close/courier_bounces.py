"""Which account each of a courier's payouts goes to, and why the bank sends some back."""

from polars import col, lit, when

from fiveboro.generator.close.courier_pay import WEEK
from fiveboro.generator.engine.clock import DAY, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame

_STEADY_TRIPS = 10
_STEADY_COURIERS_PER_FREEZE = 1_000


def with_destination(weeks: Frame, accounts: Frame, dice: Dice) -> Frame:
    """An account that is replaced days after a payout had often been closed. Only a freeze outlasts a week."""
    roll = dice.by(*WEEK)
    accounts = accounts.sort("added_at", "bank_account_id").select(
        "courier_id", "bank_account_id", "added_at", replaced_at=col.added_at.shift(-1).over("courier_id")
    )
    frame = weeks.sort(WEEK).join_asof(
        accounts, left_on="sent_at", right_on="added_at", by="courier_id", check_sortedness=False
    )
    is_closed = (col.replaced_at - col.sent_at).is_between(DAY, 6 * DAY) & roll.chance("closed", 0.6)
    other_reason = when(roll.chance("refused", 0.01)).then(roll.pick("why", ["account_frozen", "name_mismatch"]))
    reason = when(col.is_frozen).then(lit("account_frozen")).when(is_closed).then(lit("account_closed"))
    frame = _with_freezes(frame, roll).with_columns(return_reason=reason.otherwise(other_reason))
    is_first = col.return_reason.shift().over("courier_id").is_null()
    return frame.with_columns(when(is_first | col.is_frozen).then("return_reason"))


def _with_freezes(weeks: Frame, roll: Dice) -> Frame:
    """Each month, a few steady couriers' accounts are frozen for its last two payouts. They work on meanwhile."""
    is_steady = (col.trips >= _STEADY_TRIPS) & (col.trip_pay_cents + col.tip_cents > col.cashed_out_cents)
    carries_on = (col.courier_id == col.courier_id.shift()) & (col.bank_account_id == col.bank_account_id.shift())
    ends_month = month_start(col.pay_date + 7) > month_start(col.pay_date)
    luck = when(is_steady & is_steady.shift() & carries_on & ends_month).then(roll.uniform("frozen"))
    quota = 1 + col.luck.count() // _STEADY_COURIERS_PER_FREEZE
    is_second = (col.luck.rank("ordinal") <= quota).over("pay_period_id").fill_null(False)
    frame = weeks.with_columns(luck=luck).with_columns(is_frozen=is_second)
    return frame.with_columns(col.is_frozen | col.is_frozen.shift(-1, fill_value=False)).drop("luck")
