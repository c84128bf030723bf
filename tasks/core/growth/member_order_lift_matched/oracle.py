"""Each trial's joiner against the never-subscribed account of its day and band with the closest sales before."""

from datetime import date, timedelta

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars

FIRST_DAY, LAST_DAY = date(2024, 4, 1), date(2024, 6, 30)
WINDOW = timedelta(days=28)
BANDS = {0: "0", 1: "1-2", 3: "3-5", 6: "6+"}  # By their fewest orders.
SPANS = {"before": (-WINDOW.days, -1), "after": (1, WINDOW.days)}
POOL = ["day", "band"]


def _place(day: str) -> pl.Expr:
    """An account's day on one number line, on which accounts lie far more than a window apart."""
    return (pl.col("account_id") * 2**16 + pl.col(day).cast(pl.Int64)).alias("place")


def _running_totals(truth: Truth) -> pl.DataFrame:
    """Sales and fees along the line, from 0 at its start up to and including each completed order."""
    orders = completed_orders(truth, FIRST_DAY - WINDOW, LAST_DAY + WINDOW).select(
        _place("business_date"), sales="subtotal_cents", fees="charges_cents"
    )
    line = pl.concat([pl.LazyFrame({"place": [0], "sales": [0], "fees": [0]}), orders]).sort("place")
    return line.with_columns(pl.col("sales", "fees").cum_sum()).collect(engine="streaming").rechunk()


def _window(totals: pl.DataFrame, places: pl.Series, first: int, last: int) -> dict[str, pl.Series]:
    """The measures of the days from `first` to `last` after each place, as a difference of two running totals."""
    start, end = (totals["place"].search_sorted(places + days, "right") - 1 for days in (first - 1, last))
    return {"orders": end - start} | {name: totals[name][end] - totals[name][start] for name in ("sales", "fees")}


def _profiled(truth: Truth, totals: pl.DataFrame, account_days: pl.LazyFrame) -> pl.DataFrame:
    """The account-days that are old enough, with their sales before and their band."""
    accounts = truth["accounts"].filter(~pl.col("is_internal")).select("account_id", "opened_day")
    rows = (
        account_days.join(accounts, on="account_id")
        .filter(pl.col("opened_day") < pl.col("day") - WINDOW)
        .select(_place("day"), "day")
        .sort("place")
        .collect(engine="streaming")
    )
    before = _window(totals, rows["place"], *SPANS["before"])
    band = pl.Series(list(BANDS)).search_sorted(before["orders"], "right") - 1
    return rows.with_columns(sales_before=before["sales"], band=band)


def _pairs(joiners: pl.DataFrame, controls: pl.DataFrame) -> pl.DataFrame:
    """The closest control is the nearest one below or the nearest one above. Within a day, places rise with ids."""
    lowest_ids = controls.group_by(*POOL, "sales_before").agg(pl.col("place").min()).sort("sales_before")
    neighbors = pl.concat(
        joiners.sort("sales_before").join_asof(
            lowest_ids,
            on="sales_before",
            by=POOL,
            strategy="forward" if is_above else "backward",
            suffix="_control",
            coalesce=False,
            check_sortedness=False,
        )
        for is_above in (False, True)
    )
    return (
        neighbors.drop_nulls("place_control")
        .sort((pl.col("sales_before") - pl.col("sales_before_control")).abs(), "place_control")
        .unique("place", keep="first", maintain_order=True)
    )


def _effect(measure: str) -> pl.Expr:
    joiner, control = (pl.col(f"{measure}_after{who}") - pl.col(f"{measure}_before{who}") for who in ("", "_control"))
    return dollars((joiner - control).mean())


def oracle(truth: Truth) -> pl.LazyFrame:
    events, in_quarter = truth["subscription_events"], pl.col("day").is_between(FIRST_DAY, LAST_DAY)
    joiners = events.filter(in_quarter, event="trial_started").select("account_id", "day")
    controls = (
        truth["orders"]
        .select("account_id", day="business_date")
        .filter(in_quarter)
        .join(events.group_by("account_id").agg(subscribed_on=pl.col("day").min()), on="account_id", how="left")
        .filter(pl.col("subscribed_on").is_null() | (pl.col("subscribed_on") > pl.col("day") + WINDOW))
        .select("account_id", "day")
    )
    totals = _running_totals(truth)
    pairs = _pairs(_profiled(truth, totals, joiners), _profiled(truth, totals, controls))
    measures = {
        f"{measure}_{name}{who}": values.cast(pl.Int64)
        for who in ("", "_control")
        for name, span in SPANS.items()
        for measure, values in _window(totals, pairs[f"place{who}"], *span).items()
    }
    return (
        pairs.with_columns(**measures)
        .lazy()
        .group_by(pl.col("band").replace_strict(dict(enumerate(BANDS.values()))))
        .agg(
            pairs=pl.len(),
            joiner_orders_before=pl.col("orders_before").sum(),
            joiner_orders_after=pl.col("orders_after").sum(),
            control_orders_before=pl.col("orders_before_control").sum(),
            control_orders_after=pl.col("orders_after_control").sum(),
            sales_effect=_effect("sales"),
            fees_effect=_effect("fees"),
        )
    )
