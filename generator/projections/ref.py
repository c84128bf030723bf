"""Reference data."""

from polars import col

from fiveboro.generator.engine.clock import as_date, period_of, week_of
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, literal

_DATE = as_date(col.day)


@projection
def ref_fiscal_periods(calendar: Frame) -> Frame:
    return calendar.group_by(period_id=period_of(col.day)).agg(
        period_name=_DATE.first().dt.strftime("%b-%y").str.to_uppercase(),
        fiscal_year=_DATE.first().dt.year(),
        fiscal_quarter=_DATE.first().dt.quarter(),
        starts_on=col.day.min(),
        ends_on=col.day.max(),
    )


@projection
def ref_calendar_days(calendar: Frame) -> Frame:
    return calendar.with_columns(
        calendar_date="day",
        period_id=period_of(col.day),
        week_starts_on=week_of(col.day),
        day_name=_DATE.dt.strftime("%A"),
    )


@projection
def ref_holidays(calendar: Frame) -> Frame:
    return calendar.drop_nulls("holiday").with_columns(holiday_date="day", name="holiday")


@projection
def ref_code_sets() -> Frame:
    rows = [
        ("cancellation_reason", "Why an order was cancelled; the category says who was at fault", "Marketplace"),
        ("refund_reason", "Why money went back to a card; the category says what went wrong", "Support"),
        ("authorization_result", "The current processor's answer to an authorisation", "Payments"),
        ("legacy_response", "The legacy processor's answer to a transaction", "Payments"),
        ("courier_report", "A problem that a courier reports; the reports are not in the warehouse", "Operations"),
        ("courier_pay_query", "What a courier queries about pay; the queries are not in the warehouse", "Operations"),
    ]
    return literal("code_set description owner", rows)


@projection
def ref_codes(codes: Frame) -> Frame:
    return codes


@projection
def ref_cuisines(cuisines: Frame) -> Frame:
    return cuisines


@projection
def ref_dietary_tags(dietary_tags: Frame) -> Frame:
    return dietary_tags


@projection
def ref_banks(banks: Frame) -> Frame:
    return banks


@projection
def ref_app_releases(app_releases: Frame) -> Frame:
    return app_releases


@projection
def ref_policy_parameters(policies: Frame) -> Frame:
    return policies
