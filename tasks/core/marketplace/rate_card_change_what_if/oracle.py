"""Six periods' trips repriced under the proposal, with the top-ups that would then be due."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, divided, dollars, in_force, seconds_between
from fiveboro.tasks.oracle_rules import pay_before_top_ups, pay_shortfall, time_worked

WEEK = ("courier_id", "pay_period_id")
IS_REPRICED = pl.col("starts_on").is_between(date(2024, 9, 9), date(2024, 10, 14))
TRIP_CUT_CENTS = 25
SHORT_METRES, LONG_KM_CENTS, MANHATTAN_LONG_KM_CENTS = 2_000, 150, 180
FREE_WAIT_SECONDS, WAIT_MINUTE_CENTS = 90, 35


def _proposed_fare() -> pl.Expr:
    short = pl.col("distance_m").clip(upper_bound=SHORT_METRES)
    long_rate = pl.when(pl.col("borough") == "Manhattan").then(MANHATTAN_LONG_KM_CENTS).otherwise(LONG_KM_CENTS)
    distance = divided(short * pl.col("per_km_cents") + (pl.col("distance_m") - short) * long_rate, 1_000)
    base = pl.col("per_trip_cents") - TRIP_CUT_CENTS + pl.col("per_delivery_cents") * pl.col("deliveries")
    return base + distance + pl.col("wait_cents") + pl.col("boost_cents")


def _repriced_trips(truth: Truth, in_periods: pl.Expr) -> pl.LazyFrame:
    """Each trip's actual and proposed fares, in cents."""
    bases = truth["earning_lines"].filter(in_periods, line_type="base").select("trip_id", *WEEK)
    posted = bases.sort("trip_id").collect(engine="streaming")
    is_near = pl.col("trip_id").is_between(pl.lit(posted["trip_id"].min()), pl.lit(posted["trip_id"].max()))

    def by_trip(name: str) -> pl.LazyFrame:
        """A frame's rows in the posted trips' range of ids, sorted so that grouping and joining need no hashing."""
        return truth[name].filter(is_near).sort("trip_id")

    fares = (
        by_trip("earning_lines")
        .filter(pl.col("line_type").is_in(["base", "boost", "wait"]))
        .group_by("trip_id", maintain_order=True)
        .agg(actual=pl.col("amount_cents").sum())
    )
    paid_wait = (seconds_between("arrived_at", "picked_up_at") - FREE_WAIT_SECONDS).clip(lower_bound=0)
    waits = (
        by_trip("delivery_requests")
        .group_by("trip_id", maintain_order=True)
        .agg(deliveries=pl.len(), wait_cents=divided(paid_wait * WAIT_MINUTE_CENTS, 60).sum())
    )
    zone_days = truth["zones"].select("zone_id", "borough").join(truth["days"].select("day"), how="cross")
    zone_days = in_force(zone_days, truth["territories"], ["zone_id"], "day").drop("effective_from")
    cards = truth["courier_rate_cards"].rename({"published_at": "recorded_at"})
    return (
        posted.lazy()
        .join(fares, on="trip_id")
        .join(waits, on="trip_id")
        .join(by_trip("trips").select("trip_id", "day"), on="trip_id")
        .join(by_trip("trip_details").select("trip_id", "zone_id", "distance_m", "boost_cents"), on="trip_id")
        .join(in_force(zone_days, cards, ["territory"], "day"), on=["zone_id", "day"])
        .select(*WEEK, "actual", proposed=_proposed_fare())
    )


def _top_ups(truth: Truth, periods: pl.LazyFrame, in_periods: pl.Expr, fares: pl.LazyFrame) -> pl.LazyFrame:
    """Each period's top-ups under the proposal, and those really credited."""
    pay, due, rate = pl.col("pay"), pl.col("due"), pl.col("minimum_hourly_cents")
    fleet_seconds = (pl.col("trip_seconds") + pl.col("on_call_seconds")).sum()
    credited = truth["courier_work_weeks"].select(*WEEK, credited=pl.col("individual_cents") + pl.col("fleet_cents"))
    return (
        time_worked(truth, periods)
        .filter(IS_REPRICED)
        .join(pay_before_top_ups(truth).filter(in_periods), on=WEEK, how="left")
        .join(fares, on=WEEK, how="left")
        .join(credited, on=WEEK, how="left")
        .fill_null(0)
        .with_columns(pay + pl.col("proposed") - pl.col("actual"))
        .with_columns(due=pay_shortfall(pl.col("trip_seconds"), rate, pay))
        .group_by("pay_period_id", "starts_on")
        .agg(
            pl.col("credited").sum(),
            individual=due.sum(),
            fleet=pay_shortfall(fleet_seconds, rate.first(), (pay + due).sum()),
        )
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    periods = truth["courier_pay_periods"].filter(IS_REPRICED)
    in_periods = pl.col("pay_period_id").is_in(periods.collect()["pay_period_id"].implode())
    actual, proposed = pl.col("actual"), pl.col("proposed")
    individual, fleet = pl.col("individual"), pl.col("fleet")
    fares = (
        _repriced_trips(truth, in_periods)
        .group_by(WEEK)
        .agg(actual.sum(), proposed.sum(), trips=pl.len(), trips_gaining=(proposed > actual).sum())
        .collect(engine="streaming")
        .lazy()
    )
    return (
        fares.group_by("pay_period_id")
        .agg(pl.col("trips", "trips_gaining", "actual", "proposed").sum(), couriers_losing=(proposed < actual).sum())
        .join(_top_ups(truth, periods, in_periods, fares), on="pay_period_id")
        .select(
            "starts_on",
            "trips",
            "trips_gaining",
            "couriers_losing",
            actual_fares=dollars(actual),
            proposed_fares=dollars(proposed),
            individual_top_ups=dollars(individual),
            fleet_top_up=dollars(fleet),
            pay_change=dollars(proposed + individual + fleet - actual - pl.col("credited")),
        )
    )
