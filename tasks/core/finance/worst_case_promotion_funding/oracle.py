"""Each customer's best matching of coupons to stores, where a coupon is a seasonal promotion or a month's offer."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars, share

FIRST_DAY, LAST_DAY = date(2024, 7, 1), date(2024, 10, 31)
MOST = 7  # One more than the highest limit reported.
# A score is the discount times this, plus our part of it, so that scores add up and compare in the question's order.
SCALE = 10**9
COUPON = ["customer_id", "coupon"]


def _coupon_days(truth: Truth) -> pl.LazyFrame:
    """The coupons on offer each day, each as a bit of its own."""
    is_store_offer = pl.col("promotion_type") == "store_offer"
    is_running = pl.col("business_date").is_between("first_day", "last_day")
    coupon = pl.col("promotion_id") * 100 + pl.when(is_store_offer).then(pl.col("business_date").dt.month()).otherwise(
        0
    )
    return (
        pl.LazyFrame({"business_date": pl.date_range(FIRST_DAY, LAST_DAY, eager=True)})
        .join(truth["promotion_terms"], how="cross")
        .filter(is_store_offer | ((pl.col("promotion_type") == "seasonal") & is_running))
        .select(
            "business_date",
            "rate_bps",
            "cap_cents",
            "store_share_bps",
            is_store_offer=is_store_offer,
            coupon=pl.lit(2, pl.Int64).pow(coupon.rank("dense") - 1),
        )
    )


def _uses(truth: Truth) -> pl.DataFrame:
    """A customer's best use of each coupon at each store. One discount a store also means one an order."""
    discount = pl.min_horizontal(share(pl.col("subtotal_cents"), pl.col("rate_bps")), "cap_cents")
    return (
        completed_orders(truth, FIRST_DAY, LAST_DAY)
        .select("customer_id", "store_id", "business_date", "subtotal_cents")
        .join(_coupon_days(truth), on="business_date")
        .join(truth["offer_enrollments"].select("store_id", "first_day", "last_day"), on="store_id", how="left")
        .filter(~pl.col("is_store_offer") | pl.col("business_date").is_between("first_day", "last_day"))
        .group_by("customer_id", "store_id", "coupon")
        .agg(gain=(discount * SCALE + discount - share(discount, pl.col("store_share_bps"))).max())
        .collect(engine="streaming")
    )


def _worth_trying(uses: pl.DataFrame) -> pl.DataFrame:
    """The other coupons cannot take all of a coupon's best stores, nor a store where it is the only one, so it never
    needs a worse store than those."""
    is_alone, place = pl.col("is_alone"), pl.col("place")
    return (
        uses.with_columns(is_alone=pl.len().over("customer_id", "store_id") == 1)
        .with_columns(place=(2 * pl.col("gain") + is_alone).rank("ordinal", descending=True).over(COUPON))
        .filter(place <= MOST, place <= pl.when(is_alone).then(place).otherwise(MOST).min().over(COUPON))
        .select(*COUPON, "gain", turn=pl.col("store_id").rank("dense").over("customer_id"))
        .with_columns(last_chance=pl.col("coupon") * (pl.col("turn") == pl.col("turn").max().over(COUPON)))
    )


def _best_scores(uses: pl.DataFrame) -> pl.DataFrame:
    """Each customer's best score for each number of discounts. Takes every customer's next store in turn, and keeps
    the best score for each number and each set of used coupons that a later store could still want."""
    used, nothing = pl.col("used"), pl.lit(0, pl.Int64)
    plans = uses.select("customer_id").unique().with_columns(discounts=nothing, used=nothing, score=nothing)
    finished = []
    for turn in uses.sort("turn").partition_by("turn"):
        finished.append(plans.join(turn, on="customer_id", how="anti"))
        using = (
            plans.lazy()
            .join(turn.lazy(), on="customer_id")
            .filter((used & pl.col("coupon")) == 0)
            .select("customer_id", pl.col("discounts") + 1, used | pl.col("coupon"), pl.col("score") + pl.col("gain"))
        )
        plans = (
            pl.concat([plans.lazy(), using])
            .join(turn.lazy().group_by("customer_id").agg(pl.col("last_chance").sum()), on="customer_id")
            .group_by("customer_id", "discounts", used & ~pl.col("last_chance"))
            .agg(pl.col("score").max())
            .collect(engine="streaming")
        )
    return pl.concat([*finished, plans])


def _best_by_limit(scores: pl.DataFrame) -> pl.DataFrame:
    """Each customer's best plan under each limit, as its score with a last digit that favours fewer discounts."""
    merit = pl.col("score") * 10 + MOST - pl.col("discounts")
    return scores.group_by("customer_id").agg(
        pl.when(pl.col("discounts") <= limit).then(merit).max().alias(f"best_{limit}") for limit in range(1, MOST + 1)
    )


def _totals(best: pl.DataFrame, limit: int) -> pl.DataFrame:
    merit, with_one_more = pl.col(f"best_{limit}"), pl.col(f"best_{limit + 1}")
    discount, ours = merit // 10 // SCALE, merit // 10 % SCALE
    return best.select(
        discount_limit=limit,
        discounts=(MOST - merit % 10).sum(),
        total_discount=dollars(discount.sum()),
        our_cost=dollars(ours.sum()),
        store_cost=dollars((discount - ours).sum()),
        customers_held_back=(with_one_more // 10 // SCALE > discount).sum(),
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    best = _best_by_limit(_best_scores(_worth_trying(_uses(truth))))
    return pl.concat([_totals(best, limit) for limit in range(1, MOST)]).lazy()
