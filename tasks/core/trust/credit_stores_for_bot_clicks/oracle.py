"""July's goodwill rows, plus each store's monthly credit for what bots' clicks added to its charges."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars

FIRST_DAY, LAST_DAY = date(2024, 7, 1), date(2024, 9, 30)
GOODWILL_CENTS = 300


def _bot_sessions(truth: Truth) -> pl.LazyFrame:
    visits, visitor = truth["app_visits"], pl.col("visitor_id")
    quarter = visits.filter(pl.col("business_date").is_between(FIRST_DAY, LAST_DAY))
    # Most visitors sign in or come seldom, so only the few others are judged in full.
    frequent = quarter.filter(pl.col("account_id").is_null()).group_by(visitor).len().filter(pl.col("len") >= 100)
    bots = (
        quarter.filter(visitor.is_in(frequent.collect(engine="streaming")["visitor_id"].implode()))
        .group_by(visitor)
        .agg(sessions=pl.len(), signed_in=pl.col("account_id").count(), views=pl.col("store_views").sum())
        .filter(pl.col("signed_in") == 0, pl.col("views") >= 2 * pl.col("sessions").cast(pl.Int64))
        .collect(engine="streaming")
    )
    return visits.filter(visitor.is_in(bots["visitor_id"].implode())).select("session_id", by_bot=True)


def _overcharges(truth: Truth) -> pl.LazyFrame:
    """By store and month. A day's budget may have been used up without the bots."""
    fair_cents = pl.min_horizontal("human_cents", "daily_budget_cents")
    return (
        truth["sponsored_clicks"]
        .filter(pl.col("is_valid"), pl.col("day").is_between(FIRST_DAY, LAST_DAY))
        .select("campaign_id", "day", "session_id", "price_cents")
        .join(_bot_sessions(truth), on="session_id", how="left")
        .group_by("campaign_id", "day")
        .agg(
            bot_clicks=pl.col("by_bot").count(),
            human_cents=pl.col("price_cents").filter(pl.col("by_bot").is_null()).sum(),
        )
        .join(truth["ad_charges"].select("campaign_id", "day", "amount_cents"), on=["campaign_id", "day"])
        .join(truth["ad_campaigns"].select("campaign_id", "store_id", "daily_budget_cents"), on="campaign_id")
        .group_by("store_id", month_start=pl.col("day").dt.month_start())
        .agg(pl.col("bot_clicks").sum(), cents=(pl.col("amount_cents") - fair_cents).sum())
        .filter(pl.col("cents") > 0)
    )


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    goodwill = (
        truth["sponsored_clicks"]
        .filter(~pl.col("is_valid"), pl.col("day").is_between(FIRST_DAY, date(2024, 7, 31)))
        .select("store_id")
        .unique()
        .with_columns(goodwill_cents=GOODWILL_CENTS)
    )
    earlier_cents = pl.col("cents").cum_sum().over("store_id") - pl.col("cents")
    goodwill_left = (pl.col("goodwill_cents").fill_null(0) - earlier_cents).clip(lower_bound=0)
    bot_rows = (
        _overcharges(truth)
        .join(goodwill, on="store_id", how="left")
        .sort("month_start")
        .select(
            "store_id",
            "month_start",
            kind=pl.lit("bot_clicks"),
            bot_clicks="bot_clicks",
            overcharge=dollars(pl.col("cents")),
            credit=dollars((pl.col("cents") - goodwill_left).clip(lower_bound=0)),
        )
    )
    goodwill_rows = goodwill.select(
        "store_id", month_start=FIRST_DAY, kind=pl.lit("goodwill"), credit=dollars(pl.col("goodwill_cents"))
    )
    return {"ad_credits": pl.concat([bot_rows, goodwill_rows], how="diagonal")}
