"""Best matchings of the referral forest, from what each account can gain on either side of each pair."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, latest


def _origins(truth: Truth) -> pl.LazyFrame:
    referred = truth["accounts"].select("account_id", "referrer_id").drop_nulls().collect()
    top = referred["account_id"]
    while not (higher := top.replace(referred["account_id"], referred["referrer_id"])).equals(top):
        top = higher
    channels = truth["accounts"].select(
        top_id="account_id", origin=pl.when("is_internal").then(pl.lit("internal")).otherwise("signup_channel")
    )
    return referred.select("account_id", top_id=top).lazy().join(channels, on="top_id").drop("top_id")


def _possible_pairs(truth: Truth) -> pl.DataFrame:
    referrals = truth["accounts"].select("account_id", "referrer_id").drop_nulls()
    involved = referrals.select(pl.col("account_id").append(pl.col("referrer_id")))
    statuses = truth["account_statuses"].join(involved, on="account_id", how="semi")
    barred = latest(statuses, "account_id", "occurred_at", "event_id").filter(
        pl.col("status").is_in(["suspended", "closed", "merged"])
    )
    month_bit = pl.lit(2, pl.Int64).pow(pl.col("business_date").dt.month())
    eligible = (
        completed_orders(truth, date(2024, 1, 1), date(2024, 12, 31))
        .join(involved, on="account_id", how="semi")
        .group_by("account_id")
        .agg(months=month_bit.bitwise_or().bitwise_count_ones().cast(pl.Int64))
        .join(barred, on="account_id", how="anti")
        .collect(engine="streaming")
        .lazy()
    )
    return (
        referrals.join(eligible, on="account_id")
        .join(eligible.select(referrer_id="account_id", referrer_months="months"), on="referrer_id")
        .join(_origins(truth), on="account_id")
        .select("origin", "account_id", "referrer_id", value=pl.col("months") * pl.col("referrer_months"))
        .collect()
    )


def _sides(pairs: pl.DataFrame) -> pl.DataFrame:
    """Each pair from both ends. Cut the pair: `own` and `other` are what each end adds to its side's best plan."""
    sides = pl.concat(
        [
            pairs.select("origin", "value", account_id="account_id", partner_id="referrer_id", is_referred=True),
            pairs.select("origin", "value", account_id="referrer_id", partner_id="account_id", is_referred=False),
        ]
    ).with_columns(own=pl.lit(0, pl.Int64))
    offer, best = pl.col("offer"), pl.col("best")
    is_only_best = (offer == best) & ((offer == best).sum().over("account_id") == 1)
    second_best = pl.when(offer < best).then(offer).otherwise(0).max().over("account_id")
    best_elsewhere = pl.when(is_only_best).then(second_best).otherwise(best)
    while True:  # A forest settles from its leaves inwards.
        # The same pair from its other end is half the frame away.
        sides = sides.with_columns(other=pl.col("own").tail(pairs.height).append(pl.col("own").head(pairs.height)))
        sides = sides.with_columns(offer=(pl.col("value") - pl.col("other")).clip(lower_bound=0))
        updated = sides.with_columns(best=offer.max().over("account_id")).with_columns(own=best_elsewhere)
        if updated["own"].equals(sides["own"]):
            return sides
        sides = updated


def _plans(pairs: pl.DataFrame) -> pl.LazyFrame:
    sides = _sides(pairs).lazy()
    # A best plan's value is the sum of what each account adds to the tree below it.
    accounts = (
        sides.group_by("origin", "account_id")
        .agg(fall=pl.col("offer").max(), added=pl.when("is_referred").then(0).otherwise("offer").max())
        .group_by("origin")
        .agg(best_value=pl.col("added").sum(), key_accounts=(pl.col("fall") > 0).sum(), total_fall=pl.col("fall").sum())
    )
    # The best plan with a pair, less the best plan without it.
    advantage = pl.col("value") - pl.col("own") - pl.col("other")
    return (
        sides.filter("is_referred")
        .group_by("origin")
        .agg(possible_pairs=pl.len(), pairs_in_every_plan=(advantage > 0).sum(), pairs_in_no_plan=(advantage < 0).sum())
        .join(accounts, on="origin")
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    pairs = _possible_pairs(truth)
    # With this bonus on each pair, one more pair outweighs any value.
    bonus = int(pairs["value"].sum()) + 1
    largest = _plans(pairs.with_columns(pl.col("value") + bonus)).select(
        "origin", most_pairs=pl.col("best_value") // bonus, value_with_most_pairs=pl.col("best_value") % bonus
    )
    return (
        _plans(pairs)
        .join(largest, on="origin")
        .select(
            "origin",
            "possible_pairs",
            "best_value",
            "most_pairs",
            "value_with_most_pairs",
            "pairs_in_every_plan",
            "pairs_in_no_plan",
            "key_accounts",
            "total_fall",
        )
    )
