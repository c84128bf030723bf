"""The switchback's two ratio metrics, with the window as the unit of error, on three samples of windows."""

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, ratio

ROW = ("metric", "sample")


def _windows(truth: Truth) -> pl.LazyFrame:
    """In order of time. `is_switched` is NULL for a zone's first."""
    variant = pl.col("variant_id")
    return (
        truth["switchback_windows"]
        .join(truth["experiment_variants"].select(variant, "is_control"), on="variant_id")
        .sort("starts_at")
        .with_columns(is_switched=variant != variant.shift().over("zone_id"))
    )


def _window_metrics(truth: Truth, windows: pl.LazyFrame) -> pl.LazyFrame:
    """Each metric's numerator y and denominator x, in the windows where x is above 0."""
    experiment = truth["experiment_variants"].filter(pl.col("unit") == "zone_window")
    days = experiment.select(pl.date_ranges("first_day", "last_day").explode()).collect().to_series()
    bounds = windows.select("window_id", "zone_id", "starts_at", "ends_at")
    orders = (
        truth["orders"]
        .filter(~pl.col("is_internal"), pl.col("business_date").is_in(days.unique().to_list()))
        .select("placed_at", "ready_at", "cancelled_at", "trip_id", zone_id="store_zone_id")
        .sort("placed_at")
        .join_asof(bounds, left_on="placed_at", right_on="starts_at", by="zone_id", check_sortedness=False)
        .filter(pl.col("placed_at") < pl.col("ends_at"))
        .select("window_id", "trip_id", "ready_at", is_cancelled=pl.col("cancelled_at").is_not_null())
        .collect(engine="streaming")
    )
    # The range of ids only narrows the scan: the join picks the trips.
    is_near = pl.col("trip_id").is_between(orders["trip_id"].min(), orders["trip_id"].max())
    alone = orders.lazy().join(truth["trips"].filter(is_near, ~pl.col("is_batch")), on="trip_id")
    outcomes = {
        "late_dispatch_rate": alone.select("window_id", y=pl.col("accepted_at") > pl.col("ready_at")),
        "cancellation_rate": orders.lazy().select("window_id", y="is_cancelled"),
    }
    return pl.concat(
        rows.group_by("window_id").agg(pl.col("y").sum(), x=pl.len()).with_columns(metric=pl.lit(metric))
        for metric, rows in outcomes.items()
    )


def _arm(samples: pl.LazyFrame, name: str) -> pl.LazyFrame:
    x, y, n = pl.col("x").cast(pl.Float64), pl.col("y").cast(pl.Float64), pl.len().cast(pl.Float64)
    rate = y.sum() / x.sum()
    variance = ratio(n, n - 1) * ((y - rate * x) ** 2).sum() / x.sum() ** 2
    return samples.group_by(ROW).agg(
        pl.len().alias(f"{name}_windows"), rate.alias(f"{name}_rate"), variance.alias(f"{name}_variance")
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    windows = _windows(truth).collect().lazy()
    metrics = _window_metrics(truth, windows).join(windows, on="window_id").collect(engine="streaming").lazy()
    members = {"all": pl.lit(True), "switched": pl.col("is_switched"), "continued": ~pl.col("is_switched")}
    samples = pl.concat(metrics.filter(is_in).with_columns(sample=pl.lit(name)) for name, is_in in members.items())
    control, treated = pl.col("control_rate"), pl.col("treated_rate")
    return (
        _arm(samples.filter("is_control"), "control")
        .join(_arm(samples.filter(~pl.col("is_control")), "treated"), on=ROW)
        .select(
            *ROW,
            "control_windows",
            "treated_windows",
            control,
            treated,
            lift=ratio(treated, control) - 1,
            z=ratio(treated - control, (pl.col("control_variance") + pl.col("treated_variance")).sqrt()),
        )
    )
