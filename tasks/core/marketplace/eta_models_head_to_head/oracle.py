"""Both arrival models' errors and warnings, on the deliveries that both predicted."""

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, seconds_between
from fiveboro.tasks.oracle_rules import grace_by_day

STAGES = {"assigned": "assignment_error_seconds", "picked_up": "pickup_error_seconds"}


def _errors(truth: Truth, model: str) -> pl.LazyFrame:
    """A model's errors for each delivery, in columns such as `v1_assigned`."""
    errors = truth["eta_errors"].filter(pl.col("model_version") == model)
    columns = {f"{model}_{stage}": pl.col(name).cast(pl.Int32) for stage, name in STAGES.items()}
    return errors.select("delivery_id", **columns)


def _matched(rows: pl.LazyFrame, other: pl.LazyFrame, key: str) -> pl.LazyFrame:
    """An inner join. The models overlapped for a short time, so the range of keys skips most of `other` unread."""
    found = rows.collect(engine="streaming")
    in_range = pl.col(key).is_between(pl.lit(found[key].min(), pl.Int64), pl.lit(found[key].max(), pl.Int64))
    return found.lazy().join(other.filter(in_range), on=key, build_side="force_right")


def _deliveries(truth: Truth) -> pl.DataFrame:
    """`spare` is the seconds by which the order could have come later and not been late, so is negative if it was."""
    is_wet = pl.col("precipitation_in") * 100 >= 10
    weather = truth["days"].select(
        business_date="day", weather=pl.when(is_wet).then(pl.lit("wet")).otherwise(pl.lit("dry"))
    )
    orders = truth["orders"].filter(~pl.col("is_internal")).select("order_id", "business_date", "promised_at")
    originals = (
        truth["delivery_requests"]
        .filter(~pl.col("is_redelivery"))
        .select("delivery_id", "order_id", "trip_id", "drop_position", "delivered_at")
    )
    both = _matched(_errors(truth, "v2"), _errors(truth, "v1"), "delivery_id")
    ordered = _matched(_matched(both, originals, "delivery_id"), orders, "order_id")
    return (
        _matched(ordered, truth["trips"].select("trip_id", "is_batch"), "trip_id")
        .join(weather, on="business_date")
        .join(grace_by_day(truth), on="business_date")
        .select(
            "^v[12]_.*$",
            pl.col("weather").cast(pl.Categorical),
            place=pl.when(~pl.col("is_batch"))
            .then(pl.lit("alone"))
            .when(pl.col("drop_position") == 1)
            .then(pl.lit("first"))
            .otherwise(pl.lit("second"))
            .cast(pl.Categorical),
            spare=seconds_between("delivered_at", "promised_at") + pl.col("grace"),
        )
        .collect(engine="streaming")
    )


def _p90(values: pl.Expr) -> pl.Expr:
    return values.sort().get((pl.len().cast(pl.Int64) * 9 - 1) // 10)


def _figures(both: pl.LazyFrame, stage: str) -> pl.DataFrame:
    v1, v2, spare = pl.col(f"v1_{stage}"), pl.col(f"v2_{stage}"), pl.col("spare")
    is_late, v1_warns, v2_warns = spare < 0, v1 > spare, v2 > spare
    return (
        both.group_by(pl.lit(stage).alias("stage"), "weather", "place")
        .agg(
            deliveries=pl.len(),
            v1_mean_error=v1.mean(),
            v2_mean_error=v2.mean(),
            v1_p90_error=_p90(v1.abs()),
            v2_p90_error=_p90(v2.abs()),
            v2_closer=(v2.abs() < v1.abs()).sum(),
            late_orders=is_late.sum(),
            warned_only_by_v2=(is_late & v2_warns & ~v1_warns).sum(),
            v2_false_warnings=(~is_late & v2_warns).sum(),
        )
        .collect(engine="streaming")
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    both = _deliveries(truth).lazy()
    return pl.concat([_figures(both, stage) for stage in STAGES]).lazy().cast({pl.Categorical: pl.String})
