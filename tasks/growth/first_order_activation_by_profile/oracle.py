"""New accounts' first week and the week after their first order, by each dimension of their latest profile."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders


def _profiles(truth: Truth, accounts: pl.LazyFrame) -> pl.LazyFrame:
    """One row for each account and dimension."""
    values = (
        truth["account_attributes"]
        .group_by("account_id")
        .agg(
            pl.col("value")
            .sort_by("recorded_at")
            .filter(pl.col("attribute").sort_by("recorded_at") == name)
            .last()
            .alias(name)
            for name in ("language", "birth_year", "leave_at_door")
        )
    )
    age, door = 2024 - pl.col("birth_year").cast(pl.Int64), pl.col("leave_at_door").str.to_lowercase()
    return (
        accounts.join(values, on="account_id", how="left")
        .select(
            "account_id",
            language=pl.when(pl.col("language").is_in(["en", "es"])).then("language").otherwise(pl.lit("other")),
            age=pl.when(age < 30)
            .then(pl.lit("under 30"))
            .when(age < 40)
            .then(pl.lit("30-39"))
            .when(age >= 40)
            .then(pl.lit("40+"))
            .otherwise(pl.lit("unknown")),
            leave_at_door=pl.when(door.is_in(["true", "1", "y", "yes"]))
            .then(pl.lit("yes"))
            .when(door.is_in(["false", "0", "n", "no"]))
            .then(pl.lit("no"))
            .otherwise(pl.lit("unknown")),
        )
        .unpivot(index="account_id", variable_name="dimension")
    )


def _activations(truth: Truth, accounts: pl.LazyFrame) -> pl.LazyFrame:
    day = pl.col("business_date")
    days_later = (day - day.min()).dt.total_days()
    return (
        completed_orders(truth, date(2024, 1, 1), truth.as_of)
        .select("account_id", "business_date", "placed_at")
        .join(accounts, on="account_id")
        .group_by("account_id")
        .agg(
            seconds=(pl.col("placed_at") - pl.col("opened_at")).dt.total_seconds().min(),
            has_habit=day.filter(days_later.is_between(1, 7)).n_unique() >= 2,
        )
        .filter(pl.col("seconds") <= 168 * 3_600)
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    accounts = (
        truth["accounts"]
        .filter(~pl.col("is_internal"), pl.col("opened_day").is_between(date(2024, 1, 1), date(2024, 5, 15)))
        .select("account_id", "opened_at")
    )
    seconds = pl.col("seconds")
    return (
        _profiles(truth, accounts)
        .join(_activations(truth, accounts), on="account_id", how="left")
        .group_by("dimension", "value")
        .agg(
            accounts=pl.len(),
            activated=seconds.count(),
            activated_pct=100.0 * seconds.count() / pl.len(),
            median_seconds=seconds.quantile(0.5, "lower").cast(pl.Int64),
            formed_habit=pl.col("has_habit").sum(),
        )
    )
