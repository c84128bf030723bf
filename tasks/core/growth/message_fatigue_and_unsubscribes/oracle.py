"""The quarter's delivered messages by how many came in the week before, with the opt-outs and orders that followed."""

from datetime import date, datetime, timedelta

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars

FIRST_DAY = date(2024, 7, 1)
# The quarter in UTC: a business day begins at 08:00 in summer.
START, END = datetime(2024, 7, 1, 8), datetime(2024, 10, 1, 8)
WEEK = timedelta(hours=168)
IN_QUARTER = pl.col("sent_at").is_between(START, END, closed="left")


def _last_before(events: pl.LazyFrame, messages: pl.LazyFrame, by: list[str], moment: str, hours: int) -> pl.LazyFrame:
    """Gives each event the message whose `moment` came last strictly before it, and drops those with none in time."""
    candidates = (
        messages.drop_nulls(moment)
        .join(events, on=by, how="semi")
        .sort(*dict.fromkeys([moment, "sent_at", "message_id"]))
        .select(*by, moment, "message_id")
    )
    return (
        events.sort("at")
        .join_asof(candidates, left_on="at", right_on=moment, by=by, allow_exact_matches=False, check_sortedness=False)
        .filter(pl.col("at") - pl.col(moment) <= pl.duration(hours=hours))
    )


def _quiet_opt_outs(truth: Truth, delivered: pl.LazyFrame) -> pl.LazyFrame:
    unsubscribes = truth["marketing_messages"].select("account_id", "channel", at="unsubscribed_at").drop_nulls()
    withdrawals = (
        truth["consents"]
        .filter(~pl.col("is_granted"))
        .select("account_id", "channel", at="recorded_at")
        .join(unsubscribes, on=["account_id", "channel", "at"], how="anti")
        .filter(pl.col("at").is_between(START, END + WEEK))
        .collect(engine="streaming")
        .lazy()
    )
    return (
        _last_before(withdrawals, delivered, ["account_id", "channel"], "sent_at", 168)
        .group_by("message_id")
        .agg(quiet_opt_outs=pl.len())
    )


def _credited_orders(truth: Truth) -> pl.LazyFrame:
    messages = truth["marketing_messages"].select("message_id", "account_id", "sent_at", "clicked_at")
    clicks = messages.drop_nulls("clicked_at").collect(engine="streaming")
    # Only an order soon after a click on one of the quarter's messages can be credited to one.
    ours = clicks.filter(IN_QUARTER)
    last_click = ours.select(pl.col("clicked_at").max().fill_null(START)).item()
    orders = (
        completed_orders(truth, FIRST_DAY, truth.as_of)
        .filter(pl.col("placed_at") <= last_click + timedelta(hours=6))
        .select("account_id", "subtotal_cents", at="placed_at")
        .join(ours.lazy(), on="account_id", how="semi")
        .collect(engine="streaming")
    )
    return (
        _last_before(orders.lazy(), clicks.lazy(), ["account_id"], "clicked_at", 6)
        .group_by("message_id")
        .agg(pl.col("subtotal_cents").sum(), orders=pl.len())
    )


def _with_pressure(delivered: pl.LazyFrame) -> pl.LazyFrame:
    # One number line of seconds, on which accounts lie far more than a week apart.
    moment = pl.col("moment")
    count = moment.search_sorted(moment, "left") - moment.search_sorted(moment - 168 * 3_600, "left")
    return (
        delivered.with_columns(moment=pl.col("account_id") * 2**32 + pl.col("sent_at").dt.epoch("s"))
        .sort("moment")
        .with_columns(pressure=count.clip(upper_bound=3))
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    delivered = (
        truth["marketing_messages"]
        .filter(pl.col("bounced_at").is_null(), pl.col("sent_at").is_between(START - WEEK, END + WEEK))
        .join(truth["accounts"].filter("is_internal"), on="account_id", how="anti")
    )
    return (
        _with_pressure(delivered.with_columns(pl.col("opened_at", "clicked_at", "unsubscribed_at").is_not_null()))
        .filter(IN_QUARTER)
        .join(_quiet_opt_outs(truth, delivered), on="message_id", how="left")
        .join(_credited_orders(truth), on="message_id", how="left")
        .group_by("channel", "pressure")
        .agg(
            messages=pl.len(),
            open_pct=100.0 * pl.col("opened_at").sum() / pl.len(),
            click_pct=100.0 * pl.col("clicked_at").sum() / pl.len(),
            unsubscribes=pl.col("unsubscribed_at").sum(),
            quiet_opt_outs=pl.col("quiet_opt_outs").sum(),
            orders=pl.col("orders").sum(),
            sales=dollars(pl.col("subtotal_cents").sum()),
        )
        .with_columns(pl.col("pressure").cast(pl.String).replace("3", "3+"))
        .with_columns(open_pct=pl.when(pl.col("channel") != "sms").then("open_pct"))
    )
