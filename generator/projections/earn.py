"""Couriers' pay."""

from polars import col

from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame


@projection
def earn_pay_periods(courier_pay_periods: Frame) -> Frame:
    """A period is set up shortly before it starts, so that no view shows a minimum long before its time."""
    return courier_pay_periods.with_columns(scheduled_on=col.starts_on - 14)


@projection
def earn_rate_cards(courier_rate_cards: Frame) -> Frame:
    return courier_rate_cards


@projection
def earn_lines(earning_lines: Frame) -> Frame:
    return earning_lines


@projection
def earn_quests(quests: Frame) -> Frame:
    return quests


@projection
def earn_quest_enrollments(quest_enrollments: Frame) -> Frame:
    return quest_enrollments


@projection
def earn_quest_awards(quest_awards: Frame) -> Frame:
    return quest_awards.rename({"trips": "trips_finished"})


@projection
def earn_time_summaries(courier_work_weeks: Frame) -> Frame:
    return courier_work_weeks.rename({"closed_at": "computed_at"})


@projection
def earn_minimum_pay_adjustments(courier_top_ups: Frame) -> Frame:
    return courier_top_ups


@projection
def earn_statements(courier_statements: Frame) -> Frame:
    return courier_statements.with_columns(
        opening_balance="opening_cents",
        trip_pay="trip_pay_cents",
        tips="tip_cents",
        quest_bonuses="quest_cents",
        top_ups="top_up_cents",
        paid_out="paid_out_cents",
        returned="returned_cents",
        cashed_out="cashed_out_cents",
        closing_balance="closing_cents",
    )


@projection
def earn_payouts(courier_payouts: Frame) -> Frame:
    return courier_payouts.rename({"amount_cents": "amount"})


@projection
def earn_instant_cashouts(courier_cashouts: Frame) -> Frame:
    return courier_cashouts.rename({"amount_cents": "amount", "fee_cents": "fee"})


@projection
def earn_payout_returns(courier_payouts: Frame) -> Frame:
    return courier_payouts.drop_nulls("returned_at").rename({"amount_cents": "amount", "return_reason": "reason"})
