"""What each completed order earns its store, and what we keep."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import business_day, week_of
from fiveboro.generator.engine.facts import fact, summary
from fiveboro.generator.engine.frames import Frame, attach, latest, share, stack
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.policies import ALWAYS

_APPLIES = {"delivery": ~col.is_pickup, "pickup": col.is_pickup, "marketing": lit(True), "card_processing": lit(True)}
COMMISSIONS = {
    f"{component}_commission_cents": share(col.subtotal_cents, col(f"{component}_bps")) * applies
    for component, applies in _APPLIES.items()
}
PRODUCT_LINE = when(col.is_pickup).then(lit("pickup")).otherwise(lit("delivery"))
_RATES = "^.*_bps$"
_ENTRY_TYPE = pl.Enum(["sale", "store_discount", *(f"{part}_commission" for part in _APPLIES), "removed_line"])


@fact
def store_sales(orders: Frame, known_contracts: Frame, stores: Frame) -> Frame:
    """The rates are fixed when the order is placed, by the contract that we knew of then."""
    frame = orders.select(
        "order_id",
        "store_id",
        "day",
        "is_pickup",
        "placed_at",
        "completed_at",
        "^(subtotal|charges|regulatory_fee|tip|total|.*discount|.*tax)_cents$",
    ).drop_nulls("completed_at")
    frame = latest(frame, known_contracts, "store_id", "placed_at", "known_from", "contract_id", "precedence", _RATES)
    frame = attach(frame, stores, "store_id", "borough_id").with_columns(**COMMISSIONS).drop(_RATES)
    return frame.with_columns(
        commission_cents=pl.sum_horizontal(*COMMISSIONS), completed_day=business_day(col.completed_at)
    )


@fact
def store_payables(store_sales: Frame, refund_splits: Frame, chunk: Chunk) -> Frame:
    amounts = {"sale": col.subtotal_cents, "store_discount": -col.store_discount_cents}
    amounts |= {name.removesuffix("_cents"): -col(name) for name in COMMISSIONS}
    entries = [
        store_sales.select(
            "order_id",
            "store_id",
            contract_id=when(lit(entry_type.endswith("commission"))).then("contract_id"),
            entry_type=lit(entry_type, _ENTRY_TYPE),
            amount_cents=amount,
            recorded_at="completed_at",
        )
        for entry_type, amount in amounts.items()
    ]
    removed = refund_splits.select(
        "order_id",
        "store_id",
        entry_type=lit("removed_line", _ENTRY_TYPE),
        amount_cents=-col.removed_cents,
        recorded_at="at",
    )
    frame = stack(*(entry.filter(col.amount_cents != 0) for entry in (*entries, removed)))
    place = (col.recorded_at * chunk.orders + col.order_id - chunk.first_order_id) * 8 + col.entry_type.to_physical()
    return chunk.numbered(frame, "payable_id", place)


@summary
def true_up_parts(store_sales: Frame, ranked_contracts: Frame) -> Frame:
    """How much each backdated amendment raises the commission on orders placed before it was entered."""
    backdated = ranked_contracts.filter(col.recorded_at > col.starts_at, col.amends_contract_id.is_not_null())
    sales = store_sales.select(
        "order_id",
        "store_id",
        "placed_at",
        "is_pickup",
        "subtotal_cents",
        billed_cents="commission_cents",
        billed_precedence="precedence",
    )
    frame = sales.join(backdated, on="store_id").filter(
        col.placed_at.is_between(col.starts_at, col.recorded_at, closed="left"), col.precedence > col.billed_precedence
    )
    frame = ordered(frame, "order_id", "recorded_at").filter(
        col.precedence == col.precedence.cum_max().over("order_id")
    )
    frame = frame.with_columns(due_cents=pl.sum_horizontal(COMMISSIONS.values()))
    before = when(col.order_id == col.order_id.shift()).then(col.due_cents.shift()).otherwise("billed_cents")
    return (
        frame.with_columns(extra_cents=col.due_cents - before)
        .group_by("contract_id", "store_id", "recorded_at")
        .agg(col.extra_cents.sum())
    )


@summary
def cooked_cancellations(orders: Frame) -> Frame:
    """The few orders whose food was ready when we gave up on finding a courier."""
    return orders.select("order_id", "store_id", "day", "subtotal_cents", "cancel_reason").filter(
        cancel_reason="no_courier"
    )


@summary
def store_week_parts(store_sales: Frame, refund_splits: Frame, error_charges: Frame) -> Frame:
    """Each amount falls in the week in which it was recorded."""
    parts = stack(
        store_sales.select(
            "store_id",
            "commission_cents",
            day="completed_day",
            orders=lit(1, pl.Int64),
            sales_cents="subtotal_cents",
            discount_cents="store_discount_cents",
        ),
        refund_splits.filter(col.removed_cents > 0).select("store_id", "removed_cents", day="refund_day"),
        error_charges.select("store_id", day=business_day(col.charged_at), error_charge_cents="amount_cents"),
        error_charges.drop_nulls("decided_at").select(
            "store_id", day=business_day(col.decided_at), error_charge_cents=-col.reversed_cents
        ),
    )
    return parts.group_by("store_id", week=week_of(col.day)).agg(col("orders", "^.*_cents$").sum())


@booking(
    "ord_orders",
    debit={"total": 1100, "platform_discount": 4800},
    credit={
        "store_share": 2000,
        "commission": 4000,
        "customer_fees": 4100,
        "regulatory_fee": {ALWAYS: 4100, "2024-04-01": 4110},
        "tax": 2100,
        "tip": 2020,
    },
)
def order_completed(store_sales: Frame) -> Frame:
    return store_sales.select(
        "borough_id",
        "^(total|platform_discount|commission|regulatory_fee|tax|tip)_cents$",
        source_id="order_id",
        at="completed_at",
        product_line=PRODUCT_LINE,
        store_share_cents=col.subtotal_cents - col.store_discount_cents - col.commission_cents,
        customer_fees_cents=col.charges_cents - col.regulatory_fee_cents,
    )
