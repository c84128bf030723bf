"""Every enrolled employee's weekdays, classed as used, missed or neither under the policy in force."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, in_force, new_york, share

FIRST_DAY, LAST_DAY = date(2024, 6, 1), date(2024, 8, 30)
EMPLOYEE_DAY, GROUP = ["account_id", "business_date"], ["industry", "meal"]


def _enrolments(truth: Truth) -> pl.LazyFrame:
    """An account's spell with a company under one policy, on the weekdays from `first` to `last`."""
    weekdays = truth["days"].filter(pl.col("day").is_between(FIRST_DAY, LAST_DAY), pl.col("iso_weekday") <= 5)
    company_days = truth["companies"].select("company_id", "industry").join(weekdays.select("day"), how="cross")
    policies = (
        in_force(company_days, truth["meal_policies"], ["company_id"], "day")
        .drop_nulls("meal")
        .group_by("company_id", "meal_policy_id", *GROUP, "from_hour", "to_hour", "covered_bps", "cap_cents")
        .agg(first=pl.col("day").min(), last=pl.col("day").max())
    )
    # An entry that another of the same date replaces ends before it begins.
    until = pl.col("effective_from").shift(-1).over("account_id", "company_id") - pl.duration(days=1)
    return (
        truth["company_roster"]
        .sort("effective_from", "recorded_at")
        .with_columns(until=until)
        .filter(status="enrolled")
        .join(truth["accounts"].filter("is_internal"), on="account_id", how="anti")
        .join(policies, on="company_id")
        .with_columns(first=pl.max_horizontal("first", "effective_from"), last=pl.min_horizontal("last", "until"))
        .with_columns(days=pl.business_day_count("first", pl.col("last") + pl.duration(days=1)))
        .filter(pl.col("days") > 0)
    )


def _enrolled(rows: pl.LazyFrame, enrolments: pl.LazyFrame) -> pl.LazyFrame:
    day = pl.col("business_date")
    return rows.join(enrolments, on="account_id").filter(day.is_between("first", "last"), day.dt.weekday() <= 5)


def _outcomes(truth: Truth, enrolments: pl.LazyFrame) -> pl.LazyFrame:
    """What became of each employee-day with an order."""
    is_completed, has_claim = pl.col("completed_at").is_not_null(), pl.col("corporate_cents") > 0
    in_hours = new_york(pl.col("placed_at")).dt.hour().is_between(pl.col("from_hour"), pl.col("to_hour"), closed="left")
    base = pl.col("subtotal_cents") - pl.col("platform_discount_cents") - pl.col("store_discount_cents")
    could_claim = pl.col("could_claim")
    return (
        _enrolled(truth["orders"].filter(pl.col("business_date").is_between(FIRST_DAY, LAST_DAY)), enrolments)
        .with_columns(
            could_claim=is_completed & in_hours,
            has_stored_value=pl.col("wallet_cents") + pl.col("gift_cents") > 0,
            due=pl.min_horizontal(share(base, pl.col("covered_bps")), "cap_cents"),
        )
        .sort(~could_claim, "placed_at", "order_id")
        .group_by(EMPLOYEE_DAY)
        .agg(
            is_used=(is_completed & has_claim).any(),
            allowance=(pl.col("corporate_cents") * is_completed).sum(),
            is_missed=~has_claim.any() & could_claim.any(),
            is_blocked=(pl.col("has_stored_value") | ~could_claim).all(),
            forgone=pl.col("due").first(),
        )
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    enrolments = _enrolments(truth).collect().lazy()
    is_used, is_missed = pl.col("is_used"), pl.col("is_missed")
    return (
        pl.concat([enrolments, _enrolled(_outcomes(truth, enrolments), enrolments).drop("days")], how="diagonal")
        .group_by(GROUP)
        .agg(
            employees=pl.col("account_id").n_unique(),
            adopters=pl.col("account_id").filter(is_used).n_unique(),
            employee_days=pl.col("days").sum(),
            used_days=is_used.sum(),
            allowances=dollars(pl.col("allowance").sum()),
            missed_days=is_missed.sum(),
            blocked_days=(is_missed & pl.col("is_blocked")).sum(),
            forgone_allowances=dollars((pl.col("forgone") * is_missed).sum()),
        )
    )
