"""The city's report as filed, by pay periods, and as restated, by months of business days."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, divided

WEEK = ("courier_id", "pay_period_id")
MONTHS = (date(2024, 7, 1), date(2024, 8, 1), date(2024, 9, 1))
# Every day of every pay period that touches those months.
DAYS = (date(2024, 7, 1), date(2024, 10, 6))
MONEY = ("worker_pay", "top_ups", "tips", "delivery_sales", "customer_fees")
TOP_UPS = ("individual_cents", "fleet_cents")


def _won_quests(truth: Truth) -> pl.LazyFrame:
    return truth["quest_enrollments"].filter(pl.col("trips") >= pl.col("target_trips"))


def _sunday(day: str) -> pl.Expr:
    """The last day of the pay period."""
    return pl.col(day).dt.truncate("1w") + pl.duration(days=6)


def _in_range(rows: pl.LazyFrame, keys: pl.LazyFrame, key: str) -> pl.LazyFrame:
    """Ids grow with time, so the range of a join's keys leaves most of the year unread."""
    low, high = keys.select(low=pl.col(key).min(), high=pl.col(key).max()).collect().row(0)
    return rows.filter(pl.col(key).is_between(pl.lit(low, pl.Int64), pl.lit(high, pl.Int64)))


def _pay_and_tips() -> list[pl.Expr]:
    is_tip, amount = pl.col("line_type").is_in(["tip", "tip_change"]), pl.col("amount_cents")
    return [(amount * ~is_tip).sum().alias("worker_pay"), (amount * is_tip).sum().alias("tips")]


def _delivered_orders(truth: Truth) -> pl.LazyFrame:
    return (
        truth["orders"]
        .filter(~pl.col("is_pickup"), pl.col("completed_at").is_not_null(), pl.col("business_date").is_between(*DAYS))
        .group_by("is_internal", day="business_date")
        .agg(
            deliveries=pl.len(),
            delivery_sales=pl.col("subtotal_cents").sum(),
            customer_fees=pl.col("charges_cents").sum(),
        )
    )


def _workdays(truth: Truth) -> pl.LazyFrame:
    shifts = truth["worked_shifts"].filter(pl.col("day").is_between(*DAYS))
    return shifts.group_by("courier_id", "day").agg(pl.col("trip_seconds", "on_call_seconds").sum())


def _report(parts: list[pl.LazyFrame], name: str) -> pl.LazyFrame:
    """The nine figures in hundredths, from rows that count in their `day`'s month. Only work has a `courier_id`."""
    return (
        pl.concat(parts, how="diagonal")
        .with_columns(month=pl.col("day").dt.month_start())
        .filter(pl.col("month").is_in(MONTHS))
        .group_by("month")
        .agg(
            pl.col(MONEY).sum(),
            workers=pl.col("courier_id").drop_nulls().n_unique().cast(pl.Int64) * 100,
            trip_hours=divided(pl.col("trip_seconds").sum(), 36),
            on_call_hours=divided(pl.col("on_call_seconds").sum(), 36),
            deliveries=pl.col("deliveries").sum().cast(pl.Int64) * 100,
        )
        .unpivot(index="month", variable_name="figure", value_name=name)
    )


def _filed(truth: Truth) -> pl.LazyFrame:
    """By the handbook's account of the mart: whole periods, and only the pay of couriers with time in them."""
    weeks = truth["courier_work_weeks"].filter(pl.col("ends_on").is_between(*DAYS))
    tested = weeks.select(*WEEK, day="ends_on")
    earned = _in_range(truth["earning_lines"], tested, "pay_period_id").group_by(WEEK).agg(_pay_and_tips())
    top_ups = pl.sum_horizontal(TOP_UPS)
    parts = [
        _workdays(truth).with_columns(day=_sunday("day")),
        earned.join(tested, on=WEEK).drop(WEEK),
        _won_quests(truth).join(tested, on=WEEK).select("day", worker_pay="bonus_cents"),
        weeks.select(day="ends_on", worker_pay=top_ups, top_ups=top_ups),
        _delivered_orders(truth).with_columns(day=_sunday("day")),
    ]
    return _report(parts, "filed")


def _split_top_ups(truth: Truth) -> pl.LazyFrame:
    """Each period's top-ups in two parts, dated its Monday and its Sunday. Within one month, Monday takes all."""
    seconds = pl.col("trip_seconds") + pl.col("on_call_seconds")
    is_early = pl.col("day").dt.month() == pl.col("day").dt.truncate("1w").dt.month()
    hours = (
        _workdays(truth)
        .group_by("courier_id", ends_on=_sunday("day"))
        .agg(early=(seconds * is_early).sum(), whole=seconds.sum())
    )
    weeks = truth["courier_work_weeks"].join(hours, on=["courier_id", "ends_on"])
    earlier = pl.sum_horizontal(divided(pl.col(name) * pl.col("early"), pl.col("whole")) for name in TOP_UPS)
    parts = [
        weeks.select(day=pl.col("ends_on").dt.truncate("1w"), top_ups=earlier),
        weeks.select(day="ends_on", top_ups=pl.sum_horizontal(TOP_UPS) - earlier),
    ]
    return pl.concat(parts).with_columns(worker_pay="top_ups")


def _restated(truth: Truth) -> pl.LazyFrame:
    trips = truth["trips"].select("trip_id", "day").filter(pl.col("day").is_between(*DAYS))
    deliveries = _in_range(truth["delivery_requests"].select("trip_id"), trips, "trip_id")
    lines = _in_range(truth["earning_lines"].drop("day"), trips, "trip_id")
    parts = [
        _workdays(truth),
        deliveries.join(trips, on="trip_id", build_side="force_right").group_by("day").len("deliveries"),
        lines.join(trips, on="trip_id", build_side="force_right").group_by("day").agg(_pay_and_tips()),
        _won_quests(truth).select(day="ends_on", worker_pay="bonus_cents"),
        _split_top_ups(truth),
        _delivered_orders(truth).filter(~pl.col("is_internal")).drop("deliveries"),
    ]
    return _report(parts, "restated")


def oracle(truth: Truth) -> pl.LazyFrame:
    return (
        _filed(truth)
        .join(_restated(truth), on=["month", "figure"])
        .with_columns(difference=pl.col("restated") - pl.col("filed"))
        .select("month", "figure", pl.col("filed", "restated", "difference") / 100)
    )
