"""What completed orders earned and later cost, each line put in its order's borough and quarter."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars, share

QUARTER_ENDS = {1: (3, 31), 2: (6, 30), 3: (9, 30), 4: (12, 31)}
BOROUGH = pl.col("store_borough").cast(pl.Categorical).alias("borough")
INCOME = ("commission", "customer_fees")
COSTS = ("platform_discounts", "refunds", "support_credits", "processing_fees", "chargebacks")


def _later_costs(truth: Truth) -> dict[str, pl.LazyFrame]:
    transactions, amount = truth["card_transactions"], pl.col("amount_cents")
    refunds = transactions.filter(pl.col("kind") == "refund", pl.col("refund_reason") != "tip_reduced")
    support_credits = truth["wallet_entries"].filter(pl.col("entry_type") == "support_credit")
    captures = transactions.filter(pl.col("kind") == "capture")
    not_returned = pl.when(pl.col("outcome") == "won").then(0).otherwise(amount)
    return {
        "refunds": refunds.select("order_id", cents=amount),
        "support_credits": support_credits.select("order_id", cents=amount),
        "processing_fees": captures.select("order_id", cents="fee_cents"),
        "chargebacks": truth["disputes"].select("order_id", cents=not_returned + pl.col("fee_cents")),
    }


def _bridge(truth: Truth, quarter: int) -> pl.DataFrame:
    orders = completed_orders(truth, date(2024, 3 * quarter - 2, 1), date(2024, *QUARTER_ENDS[quarter]))
    fulfilment_bps = pl.when("is_pickup").then("pickup_bps").otherwise("delivery_bps")
    rates = (fulfilment_bps, pl.col("marketing_bps"), pl.col("card_processing_bps"))
    bridge = (
        orders.join(truth["contracts"], on="contract_id", how="left")
        .group_by(BOROUGH)
        .agg(
            orders=pl.len(),
            commission=pl.sum_horizontal(share(pl.col("subtotal_cents"), rate) for rate in rates).sum(),
            customer_fees=pl.col("charges_cents").sum(),
            platform_discounts=pl.col("platform_discount_cents").sum(),
        )
        .collect(engine="streaming")
    )
    boroughs = orders.select("order_id", BOROUGH).collect(engine="streaming").set_sorted("order_id")
    # The range of ids only narrows the scans: the joins, of frames sorted alike, pick the orders.
    is_near = pl.col("order_id").is_between(boroughs["order_id"].min(), boroughs["order_id"].max())
    for line, costs in _later_costs(truth).items():
        placed = costs.filter(is_near).sort("order_id").join(boroughs.lazy(), on="order_id")
        totals = placed.group_by("borough").agg(pl.col("cents").sum().alias(line)).collect(engine="streaming")
        bridge = bridge.join(totals, on="borough", how="left").with_columns(pl.col(line).fill_null(0))
    return bridge.with_columns(quarter=quarter)


def oracle(truth: Truth) -> pl.LazyFrame:
    bridge = pl.concat(_bridge(truth, quarter) for quarter in QUARTER_ENDS).lazy()
    net_cents = pl.sum_horizontal(INCOME) - pl.sum_horizontal(COSTS)
    return bridge.select(
        pl.col("borough").cast(pl.String),
        pl.col("quarter", "orders"),
        dollars(pl.col(*INCOME, *COSTS)),
        net_revenue=dollars(net_cents),
        net_revenue_per_order=dollars(net_cents / pl.col("orders")),
    )
