"""Each shift judged by the papers that we held when it started, summed by requirement and by episode."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, business_date, dollars, in_force

FIRST_DAY, LAST_DAY = date(2024, 4, 1), date(2024, 9, 30)
DOCUMENTS = ["photo_id", "safety_course", "drivers_license", "insurance"]
REQUIREMENTS = [*DOCUMENTS, "background_check"]


def _papers(truth: Truth) -> pl.LazyFrame:
    """Documents and clear checks alike, each held from an instant and valid to a day."""
    documents = truth["courier_documents"].select(
        "courier_id", "expires_on", requirement="document_type", held_at="verified_at", paper_id="document_id"
    )
    applicants = truth["application_steps"].select("application_id", applicant_id="courier_id").drop_nulls().unique()
    checks = (
        truth["background_checks"]
        .filter("is_clear")
        .join(applicants, on="application_id", how="left")
        .select(
            courier_id=pl.coalesce("courier_id", "applicant_id"),
            expires_on=business_date(pl.col("completed_at")) + pl.duration(days=365),
            requirement=pl.lit("background_check"),
            held_at="completed_at",
            paper_id="check_id",
        )
    )
    return pl.concat([documents, checks]).drop_nulls("courier_id").sort("held_at", "paper_id")


def _breaches(truth: Truth, shifts: pl.LazyFrame) -> pl.DataFrame:
    """Each shift with each requirement that it breached, and once more with 'any'."""
    vehicles = truth["courier_vehicles"].rename({"registered_at": "recorded_at"})
    shifts = in_force(shifts, vehicles, ["courier_id"], "day").sort("started_at").collect().lazy()
    motorised = shifts.filter(pl.col("vehicle_type").is_in(["moped", "car"]))
    papers = _papers(truth).collect().lazy()
    breaches = pl.concat(
        (motorised if requirement in ("drivers_license", "insurance") else shifts)
        .join_asof(
            papers.filter(requirement=requirement),
            left_on="started_at",
            right_on="held_at",
            by="courier_id",
            check_sortedness=False,
        )
        .filter((pl.col("expires_on") < pl.col("day")).fill_null(True))
        .select("shift_id", requirement=pl.lit(requirement))
        .collect()
        for requirement in REQUIREMENTS
    )
    return pl.concat([breaches, breaches.select("shift_id").unique().with_columns(requirement=pl.lit("any"))])


def _work(truth: Truth, breaches: pl.DataFrame) -> pl.LazyFrame:
    """The time, deliveries and fares of the shifts in breach."""
    in_breach = pl.col("shift_id").is_in(breaches["shift_id"].unique().implode())
    trips = truth["trips"].filter(in_breach).select("trip_id", "shift_id").collect(engine="streaming")
    is_near = pl.col("trip_id").is_between(pl.lit(trips["trip_id"].min()), pl.lit(trips["trip_id"].max()))
    segments = truth["shift_segments"].filter(in_breach, pl.col("state") != "paused")
    fares = truth["earning_lines"].filter(is_near, pl.col("line_type").is_in(["base", "boost", "wait"]))
    parts = [
        segments.select("shift_id", seconds=(pl.col("ended_at") - pl.col("started_at")).dt.total_seconds()),
        truth["delivery_requests"].filter(is_near).join(trips.lazy(), on="trip_id").select("shift_id", deliveries=1),
        fares.join(trips.lazy(), on="trip_id").select("shift_id", "amount_cents"),
    ]
    return pl.concat(parts, how="diagonal").group_by("shift_id").sum()


def oracle(truth: Truth) -> pl.LazyFrame:
    shifts = (
        truth["worked_shifts"]
        .filter(pl.col("day").is_between(FIRST_DAY, LAST_DAY))
        .sort("started_at", "shift_id")
        .select("shift_id", "courier_id", "day", "started_at", place=pl.int_range(pl.len()).over("courier_id"))
        .collect()
        .lazy()
    )
    breaches = _breaches(truth, shifts)
    episode = ["requirement", "courier_id", "clean_shifts_before"]
    return (
        breaches.lazy()
        .join(shifts, on="shift_id")
        .join(_work(truth, breaches), on="shift_id", how="left")
        .with_columns(
            clean_shifts_before=pl.col("place")
            + 1
            - pl.col("place").rank().cast(pl.Int64).over("requirement", "courier_id")
        )
        .group_by(episode)
        .agg(pl.col("seconds", "deliveries", "amount_cents").sum(), length=pl.len())
        .group_by("requirement")
        .agg(
            couriers=pl.col("courier_id").n_unique(),
            shifts=pl.col("length").sum(),
            episodes=pl.len(),
            longest_episode=pl.col("length").max(),
            hours_worked=pl.col("seconds").sum() / 3600,
            deliveries=pl.col("deliveries").sum(),
            fares=dollars(pl.col("amount_cents").sum()),
        )
    )
