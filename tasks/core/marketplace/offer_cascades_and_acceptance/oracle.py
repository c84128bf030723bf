"""September's offers by their place in a delivery's search, and by whether a boost was in force."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, latest

MONTH = (date(2024, 9, 1), date(2024, 9, 30))
LAST_ATTEMPT = 5


def _lower_median(values: pl.Expr) -> pl.Expr:
    return values.quantile(0.5, "lower").cast(pl.Int64)


def _numbered_offers(truth: Truth) -> pl.DataFrame:
    requests = truth["delivery_requests"].filter(pl.col("day").is_between(*MONTH))
    deliveries = requests.select("delivery_id", "order_id", "zone_id").sort("delivery_id").collect(engine="streaming")
    delivery, shown, place = pl.col("delivery_id"), pl.col("offered_at"), pl.int_range(pl.len())
    is_first = delivery.ne_missing(delivery.shift())
    return (
        truth["trip_offers"]
        .filter(delivery.is_between(deliveries["delivery_id"].min(), deliveries["delivery_id"].max()))
        .select(delivery, shown, "offer_id", "courier_id", "trip_id", is_accepted=pl.col("response") == "accepted")
        .sort("delivery_id", "offered_at", "offer_id")
        .with_columns(
            attempt=(place + 1 - pl.when(is_first).then(place).forward_fill()).clip(upper_bound=LAST_ATTEMPT),
            is_asked_again=~(delivery * 2**32 + pl.col("courier_id")).is_first_distinct(),
            searching=(shown - pl.when(is_first).then(shown).forward_fill()).dt.total_seconds(),
        )
        .join(deliveries.lazy(), on="delivery_id")
        .collect(engine="streaming")
    )


def _is_shown_within(offers: pl.DataFrame, spans: pl.LazyFrame, by: str, start: str, end: str) -> pl.Series:
    """Whether more spans of its `by` have begun than ended, on one number line on which their owners lie far apart."""
    line = [(pl.col(by) * 2**32 + pl.col(at).dt.epoch("s")).alias(at) for at in ("offered_at", start, end)]
    first, last = pl.lit(offers["offered_at"].min()), pl.lit(offers["offered_at"].max())
    near = spans.filter(pl.col(start) <= last, pl.col(end) > first, pl.col(end) > pl.col(start))
    shown, edges = offers.select(line[0]).to_series(), near.select(line[1:]).collect(engine="streaming")
    return edges[start].sort().search_sorted(shown, "right") > edges[end].sort().search_sorted(shown, "right")


def oracle(truth: Truth) -> pl.LazyFrame:
    offers, is_accepted = _numbered_offers(truth), pl.col("is_accepted")
    orders = truth["orders"].filter(pl.col("business_date").is_between(*MONTH))
    lost = orders.filter(is_internal=False, cancel_fault="platform").select("order_id", "subtotal_cents")
    last_offers = latest(offers.lazy().join(lost, on="order_id"), "order_id", "offered_at", "offer_id")
    return (
        offers.lazy()
        .with_columns(
            is_mid_trip=_is_shown_within(offers, truth["trips"], "courier_id", "accepted_at", "ended_at"),
            is_boosted=_is_shown_within(offers, truth["surge_windows"], "zone_id", "starts_at", "ends_at"),
        )
        .join(last_offers.select("offer_id", lost_cents="subtotal_cents"), on="offer_id", how="left")
        .group_by("attempt", "is_boosted")
        .agg(
            offers=pl.len(),
            acceptance_rate=is_accepted.mean(),
            given_back=(is_accepted & pl.col("trip_id").is_null()).sum(),
            shown_mid_trip=pl.col("is_mid_trip").sum(),
            asked_again=pl.col("is_asked_again").sum(),
            median_seconds_searching=_lower_median(pl.col("searching")),
            sales_lost=dollars(pl.col("lost_cents").sum()),
        )
    )
