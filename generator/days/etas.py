"""Predicted arrival times."""

import polars as pl
from polars import col, lit

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, coded, enum_of, stack
from fiveboro.generator.engine.plan import Chunk

_STAGE = enum_of(["assigned", "picked_up"])


@fact
def eta_predictions(delivery_requests: Frame, eta_models: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Each running model predicts at assignment and at pickup. It errs in proportion to the time still to go."""
    carried = delivery_requests.drop_nulls("trip_id").select(
        "delivery_id", "day", "roughness", "accepted_at", "picked_up_at", "delivered_at"
    )
    frame = carried.join(coded(eta_models, "model_version"), how="cross").filter(
        col.day.is_between("first_day", "last_day")
    )
    # What surprises one model partly surprises the other.
    surprise = dice.by("delivery_id", "predicted_at").normal("shared", 0.8)
    surprise += dice.by("delivery_id", "predicted_at", "model_id").normal("own", 0.6)
    error = (surprise * col.error_bps - col.roughness * col.storm_bias_bps) / 10_000
    frame = stack(
        frame.with_columns(stage=lit("assigned", _STAGE), predicted_at="accepted_at"),
        frame.with_columns(stage=lit("picked_up", _STAGE), predicted_at="picked_up_at"),
    ).select(
        *("delivery_id", "model_id", "model_version", "stage", "predicted_at", "delivered_at"),
        is_shown=col.day >= col.shown_from,
        predicted_delivery_at=col.predicted_at + ((col.delivered_at - col.predicted_at) * error.exp()).cast(pl.Int64),
    )
    return chunk.numbered(frame, "prediction_id", "predicted_at", col.delivery_id * 4 + col.model_id)
