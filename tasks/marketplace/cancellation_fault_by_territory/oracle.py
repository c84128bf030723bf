"""The cancellation rate and its parts by fault, for each store territory and half-year."""

import polars as pl

from fiveboro.tasks.oracle_kit import Truth


def oracle(truth: Truth) -> pl.LazyFrame:
    half = pl.when(pl.col("business_date").dt.month() <= 6).then(pl.lit("H1")).otherwise(pl.lit("H2"))
    fault = pl.col("cancel_fault")
    return (
        truth["orders"]
        .filter(~pl.col("is_internal"))
        .group_by(territory="store_territory", half=half)
        .agg(
            orders_placed=pl.len(),
            cancelled_pct=100 * pl.col("cancelled_at").is_not_null().mean(),
            customer_fault_pct=100 * fault.eq_missing("customer").mean(),
            store_fault_pct=100 * fault.eq_missing("store").mean(),
            platform_fault_pct=100 * fault.eq_missing("platform").mean(),
        )
    )
