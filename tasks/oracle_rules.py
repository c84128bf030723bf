"""The handbook's rules on couriers, stores and the books that several oracles apply."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, business_date, divided, dollars, in_force, latest, share

_WEEK = ("courier_id", "pay_period_id")


def time_worked(truth: Truth, periods: pl.LazyFrame) -> pl.LazyFrame:
    """A row for each courier with time in one of the periods: those whom the minimum pay rule tests."""
    seconds = (pl.col("ended_at") - pl.col("started_at")).dt.total_seconds()
    return (
        truth["shift_segments"]
        .select(
            "courier_id",
            starts_on=pl.col("day").dt.truncate("1w"),
            trip_seconds=seconds * (pl.col("state") == "trip"),
            on_call_seconds=seconds * (pl.col("state") == "on_call"),
        )
        .group_by("courier_id", "starts_on")
        .agg(pl.col("trip_seconds", "on_call_seconds").sum())
        .join(periods, on="starts_on")
    )


def pay_before_top_ups(truth: Truth) -> pl.LazyFrame:
    """Each courier's fares, corrections and quest bonuses in each period."""
    lines = truth["earning_lines"].filter(~pl.col("line_type").is_in(["tip", "tip_change"]))
    bonuses = truth["quest_enrollments"].filter(pl.col("trips") >= pl.col("target_trips"))
    amounts = [lines.select(*_WEEK, pay="amount_cents"), bonuses.select(*_WEEK, pay="bonus_cents")]
    return pl.concat(amounts).group_by(_WEEK).agg(pl.col("pay").sum())


def pay_shortfall(seconds: pl.Expr, hourly_cents: pl.Expr | int, pay: pl.Expr) -> pl.Expr:
    """The cents by which pay misses the minimum, which rounds up."""
    return ((seconds * hourly_cents + 3_599) // 3_600 - pay).clip(lower_bound=0)


def trip_fares(truth: Truth) -> pl.LazyFrame:
    """Each trip's fares and corrections."""
    lines = truth["earning_lines"].filter(pl.col("line_type").is_in(["base", "boost", "wait", "correction"]))
    return lines.group_by("trip_id").agg(fare_cents=pl.col("amount_cents").sum())


def reserved_slots(truth: Truth) -> pl.LazyFrame:
    """Every reservation, with the business day on which it begins."""
    used = truth["worked_shifts"].select("reservation_id").drop_nulls().unique().with_columns(is_used=True)
    return (
        truth["shift_reservations"]
        .join(used, on="reservation_id", how="left")
        .with_columns(pl.col("is_used").fill_null(False), day=business_date(pl.col("starts_at")))
        .with_columns(is_no_show=~pl.col("is_used") & (pl.col("ends_at") < truth.cutoff))
    )


def with_mid_trip(offers: pl.LazyFrame, truth: Truth) -> pl.LazyFrame:
    """Adds whether the courier was on a trip when the offer was shown."""
    trips = (
        truth["trips"]
        .select("courier_id", "accepted_at", "ended_at")
        .join(offers.select(first=pl.col("offered_at").min(), last=pl.col("offered_at").max()), how="cross")
        .filter(pl.col("ended_at") > pl.col("first"), pl.col("accepted_at") <= pl.col("last"))
        .sort("accepted_at")
        .select("courier_id", "accepted_at", busy_until=pl.col("ended_at").cum_max().over("courier_id"))
    )
    return (
        offers.sort("offered_at")
        .join_asof(trips, left_on="offered_at", right_on="accepted_at", by="courier_id", check_sortedness=False)
        .with_columns(is_mid_trip=(pl.col("offered_at") < pl.col("busy_until")).fill_null(False))
    )


def grace_by_day(truth: Truth) -> pl.LazyFrame:
    """Each business day's `late_grace`, in seconds."""
    days = truth["days"].select(business_date="day", parameter=pl.lit("late_grace"))
    policies = in_force(days, truth["policies"], ["parameter"], "business_date")
    return policies.select("business_date", grace=pl.col("value") * 60)


def commission_on(subtotal: pl.Expr) -> pl.Expr:
    """At the row's rates, each component rounded by itself."""
    fulfilment = pl.when("is_pickup").then("pickup_bps").otherwise("delivery_bps")
    rates = fulfilment, pl.col("marketing_bps"), pl.col("card_processing_bps")
    return pl.sum_horizontal(share(subtotal, rate) for rate in rates)


def net_error_charges(truth: Truth) -> pl.LazyFrame:
    net = pl.col("amount_cents") - pl.col("reversed_cents").fill_null(0)
    return truth["error_charges"].group_by("order_id").agg(error_cents=net.sum())


def open_invoices(truth: Truth) -> pl.LazyFrame:
    """Each invoice with its `open_cents`."""
    documents = truth["company_invoices"]
    memos = documents.group_by(invoice_id="credited_invoice_id").agg(memo_cents=pl.col("total_cents").sum())
    applied = (
        truth["company_applications"]
        .group_by("invoice_id")
        .agg(applied_cents=pl.col("amount_cents").sum(), last_paid_on=business_date(pl.col("received_at")).max())
    )
    return (
        documents.filter(pl.col("document_type") == "invoice")
        .join(memos, on="invoice_id", how="left")
        .join(applied, on="invoice_id", how="left")
        .with_columns(pl.col("memo_cents", "applied_cents").fill_null(0))
        .with_columns(open_cents=pl.col("total_cents") + pl.col("memo_cents") - pl.col("applied_cents"))
    )


def earned_through(day: pl.Expr) -> pl.Expr:
    """The cents that a term has earned by the end of a day."""
    days = (pl.col("term_last_day") - pl.col("term_first_day")).dt.total_days() + 1
    passed = (day - pl.col("term_first_day")).dt.total_days() + 1
    return divided(pl.col("amount_cents") * passed.clip(0, days), days)


def staff_on(truth: Truth, day: date) -> pl.LazyFrame:
    """Each cost centre's headcount and weekly hours on a date."""
    assignments = truth["job_assignments"].filter(pl.col("effective_from") <= day)
    return (
        latest(assignments, "employee_id", "effective_from", "recorded_at", "assignment_id")
        .filter(pl.col("reason") != "termination")
        .group_by("cost_center")
        .agg(headcount=pl.len().cast(pl.Int64), hours=pl.col("weekly_hours").sum())
    )


def debit_and_credit(cents: pl.Expr) -> list[pl.Expr]:
    """A signed amount as a debit or a credit."""
    return [
        pl.when(cents > 0).then(dollars(cents)).alias("debit"),
        pl.when(cents < 0).then(dollars(-cents)).alias("credit"),
    ]
