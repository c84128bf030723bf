"""The most calls that two teams can make, as minimum cuts over the working days."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, latest

LONGEST_WINDOW = 5  # Seven days in a row hold five working days.

# Accounts by the number of their last callable working day, and how many such days they have.
Windows = dict[tuple[int, int], int]


def _callable_accounts(truth: Truth) -> pl.DataFrame:
    first_orders = (
        # A first order after the last day on which anyone may be called changes nothing.
        completed_orders(truth, date(2024, 1, 1), min(truth.as_of, date(2024, 5, 22)))
        .group_by("account_id")
        .agg(first_order_day=pl.col("business_date").min())
    )
    languages = latest(truth["account_attributes"].filter(attribute="language"), "account_id", "recorded_at")
    working_days = truth["calendar"].select("day").filter(pl.col("day").dt.weekday() <= 5).sort("day").with_row_index()
    return (
        truth["accounts"]
        .filter(~pl.col("is_internal"), pl.col("opened_day").is_between(date(2024, 1, 1), date(2024, 5, 15)))
        .select("account_id", "opened_day")
        .join(first_orders, on="account_id", how="left")
        .join(pl.LazyFrame({"wait": range(1, 8)}), how="cross")
        .with_columns(day=pl.col("opened_day") + pl.duration(days="wait"))
        .filter((pl.col("day") < pl.col("first_order_day")).fill_null(True))
        .join(working_days, on="day")
        .group_by("account_id")
        .agg(last_day=pl.col("index").max(), days=pl.len())
        .join(languages, on="account_id", how="left")
        .group_by("last_day", "days", is_english=pl.col("value").eq_missing("en"))
        .agg(accounts=pl.len())
        .collect()
    )


def _windows(accounts: pl.DataFrame, *, is_english: bool) -> Windows:
    rows = accounts.filter(is_english=is_english).select("last_day", "days", "accounts").iter_rows()
    return {(last_day, days): count for last_day, days, count in rows}


def _uncovered(windows: Windows, day: int) -> list[int]:
    """For each run of days, the accounts whose window ends on `day` and is longer than it."""
    ending = [windows.get((day, days), 0) for days in range(1, LONGEST_WINDOW + 1)]
    return [sum(ending[run:]) for run in range(LONGEST_WINDOW + 1)]


def _most_calls(english: Windows, others: Windows, english_calls: int, multilingual_calls: int) -> int:
    """The cheapest cut pays for some teams' days in full, and 1 for each account that could be called outside them.

    An English team's day is only worth paying for along with the other team's. The state is how many days in a row
    have been paid for: for the multilingual team, and for both.
    """
    costs = {(0, 0): 0}
    for day in range(max((last_day for last_day, _ in english | others), default=0) + 1):
        others_left, english_left = _uncovered(others, day), _uncovered(english, day)
        following: dict[tuple[int, int], int] = {}
        for (multilingual_run, both_run), cost in costs.items():
            multilingual, both = min(multilingual_run + 1, LONGEST_WINDOW), min(both_run + 1, LONGEST_WINDOW)
            choices = {
                (0, 0): 0,
                (multilingual, 0): multilingual_calls,
                (multilingual, both): multilingual_calls + english_calls,
            }
            for runs, paid in choices.items():
                total = cost + paid + others_left[runs[0]] + english_left[runs[1]]
                following[runs] = min(total, following.get(runs, total))
        costs = following
    return min(costs.values())


def _staffing(english: Windows, others: Windows, english_size: int, multilingual_size: int) -> dict[str, int]:
    accounts = sum(english.values()) + sum(others.values())
    english_calls, multilingual_calls = (
        (size * accounts + 9_999) // 10_000 for size in (english_size, multilingual_size)
    )
    called = _most_calls(english, others, english_calls, multilingual_calls)
    # Any schedule grows into a best one that still calls its accounts and still uses its teams' calls.
    return {
        "english_size": english_size,
        "multilingual_size": multilingual_size,
        "english_daily_calls": english_calls,
        "multilingual_daily_calls": multilingual_calls,
        "accounts_called": called,
        "fewest_non_english": called - _most_calls(english, {}, english_calls, multilingual_calls),
        "most_non_english": _most_calls({}, others, 0, multilingual_calls),
        "fewest_multilingual_calls": called - _most_calls(english, {}, english_calls, 0),
    }


def oracle(truth: Truth) -> pl.LazyFrame:
    accounts = _callable_accounts(truth)
    english, others = _windows(accounts, is_english=True), _windows(accounts, is_english=False)
    return pl.LazyFrame(
        [
            _staffing(english, others, english_size, multilingual_size)
            for english_size in (40, 50, 60, 70)
            for multilingual_size in (5, 15, 25)
        ]
    )
