"""September's manual matches, plus each unreconciled line paired off in order with the events that fit it."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars

ALIKE = ["purpose", "day", "cents"]


def _placed(frame: pl.LazyFrame, key: str) -> pl.LazyFrame:
    return frame.with_columns(place=pl.col(key).rank("ordinal").over(ALIKE))


def _rows(matches: pl.LazyFrame, status: str) -> pl.LazyFrame:
    return matches.select(
        "line_id", "event_id", "event_type", "source_id", amount=dollars(pl.col("cents")), status=pl.lit(status)
    )


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    lines = truth["bank_lines"]
    confirmed = lines.filter(
        pl.col("matched_by").is_not_null(), pl.col("day").is_between(date(2024, 9, 1), date(2024, 9, 30))
    )
    unreconciled = lines.filter(pl.col("matched_at").is_null())
    # Every cash event has a line on the day that it reaches the bank, so the free events are those behind these lines.
    events = _placed(unreconciled.select(*ALIKE, "event_id", "event_type", "source_id"), "event_id")
    proposed = _placed(unreconciled.select(*ALIKE, "line_id"), "line_id").join(events, on=[*ALIKE, "place"])
    return {"bank_matches_proposed": pl.concat([_rows(confirmed, "confirmed"), _rows(proposed, "proposed")])}
