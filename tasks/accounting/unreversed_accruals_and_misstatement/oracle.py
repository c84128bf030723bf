"""Each period's result, with the posted accruals that nothing reversed undone in the period after their own."""

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars


def oracle(truth: Truth) -> pl.LazyFrame:
    cents, kind = pl.col("cents"), pl.col("account_type")
    reversals = (
        truth["journals"]
        .filter(pl.col("posted_at").is_not_null(), journal_type="reversal")
        .select(journal_id="reverses_journal_id", is_reversed=True)
    )
    is_accrual = pl.col("journal_type") == "accrual"
    is_stale, is_income = is_accrual & pl.col("is_reversed").is_null(), kind.is_in(["revenue", "expense"])
    periods = (
        truth["journal_lines"]
        .filter(pl.col("posted_at").is_not_null())
        .join(truth["ledger_accounts"], on="account")
        .join(reversals, on="journal_id", how="left")
        .group_by("period_id")
        .agg(
            accruals=pl.col("journal_id").filter(is_accrual).n_unique(),
            accrued=cents.filter(is_accrual & (cents > 0)).sum(),
            stale=cents.filter(is_stale & (cents > 0)).sum(),
            operating_result=-cents.filter(is_income).sum(),
            stale_cost=cents.filter(is_stale & is_income).sum(),
            stale_liability=-cents.filter(is_stale & (kind == "liability")).sum(),
        )
    )
    # Every period has journals, so the row before is the period before.
    return (
        periods.sort("period_id")
        .with_columns(
            corrected_result=pl.col("operating_result") + pl.col("stale_cost").shift(fill_value=0),
            liabilities_overstated=pl.col("stale_liability").shift(fill_value=0).cum_sum(),
        )
        .filter(pl.col("period_id").is_between(202401, 202412))
        .select(
            "period_id",
            "accruals",
            dollars(pl.col("accrued", "stale", "operating_result", "corrected_result", "liabilities_overstated")),
        )
    )
