"""How each card payment's first authorisation try went, and what its retries made of it."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars


def oracle(truth: Truth) -> pl.LazyFrame:
    tries = truth["card_transactions"].filter(pl.col("kind") == "authorization")
    is_approved = pl.col("result") == "approved"
    first_tries = tries.filter(
        pl.col("attempt_number") == 1, pl.col("business_date").is_between(date(2024, 4, 1), date(2024, 9, 30))
    )
    retries = (
        tries.filter(pl.col("attempt_number") > 1)
        .group_by("intent_id")
        .agg(retries=pl.len(), retry_approved=is_approved.any())
    )

    is_declined = ~is_approved
    is_technical = pl.col("result") == "network_timeout"
    is_recovered = is_declined & pl.col("retry_approved").fill_null(False)
    return (
        first_tries.join(retries, on="intent_id", how="left")
        .group_by("processor", "card_type")
        .agg(
            payments=pl.len(),
            first_try_approval_pct=100.0 * is_approved.sum() / pl.len(),
            issuer_declines=(is_declined & ~is_technical).sum(),
            technical_declines=is_technical.sum(),
            recovered_pct=pl.when(is_declined.any()).then(100.0 * is_recovered.sum() / is_declined.sum()),
            retries=pl.col("retries").sum(),
            never_approved_amount=dollars((pl.col("amount_cents") * (is_declined & ~is_recovered)).sum()),
        )
    )
