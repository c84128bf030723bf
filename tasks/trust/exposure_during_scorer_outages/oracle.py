"""For each outage of the scorer, the orders whose food left the store before they were scored."""

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, new_york


def oracle(truth: Truth) -> pl.LazyFrame:
    outages = truth["outages"].filter(service="risk_scorer")
    # Joining on the UTC dates that an outage touches spares comparing it with every order.
    outage_dates = outages.with_columns(
        utc_date=pl.date_ranges(pl.col("started_at").dt.date(), pl.col("ended_at").dt.date())
    ).explode("utc_date")
    orders = (
        truth["orders"]
        .filter(~pl.col("is_internal"))
        .select(
            "order_id",
            "placed_at",
            "subtotal_cents",
            utc_date=pl.col("placed_at").dt.date(),
            left_at=pl.when("is_pickup").then("completed_at").otherwise("picked_up_at"),
        )
        .join(outage_dates, on="utc_date")
        .filter(pl.col("placed_at").is_between("started_at", "ended_at", closed="left"))
    )
    scores = truth["order_scores"].filter("is_primary").select("order_id", "scored_at")
    flags = truth["rule_hits"].filter(mode="live").select("order_id").unique().with_columns(is_flagged=True)
    has_escaped = pl.col("left_at") < pl.col("scored_at")
    totals = (
        scores.join(orders, on="order_id")
        .join(flags, on="order_id", how="left")
        .group_by("outage_id")
        .agg(
            orders=pl.len(),
            longest_wait_seconds=(pl.col("scored_at") - pl.col("placed_at")).dt.total_seconds().max(),
            escaped=has_escaped.sum(),
            escaped_subtotal=dollars(pl.col("subtotal_cents").filter(has_escaped).sum()),
            flagged=pl.col("is_flagged").sum(),
            flagged_escaped=(pl.col("is_flagged") & has_escaped).sum(),
        )
    )
    return (
        outages.select("outage_id", started_local=new_york(pl.col("started_at")))
        .join(totals, on="outage_id", how="left")
        .with_columns(pl.exclude("outage_id", "started_local", "longest_wait_seconds").fill_null(0))
    )
