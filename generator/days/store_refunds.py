"""Who bears each card refund, and what a store is charged for its mistakes."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.checkouts import SALES_TAX
from fiveboro.generator.days.store_sales import PRODUCT_LINE
from fiveboro.generator.engine.clock import HOUR, MINUTE, business_day
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, share
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.payout_holds import on_weekday, staff

_CHARGED_BPS = {"missing_item": 10_000, "wrong_item": 10_000, "food_quality": 5_000}
_APPEAL_RATES = {"chain": 0.45, "virtual": 0.25, "independent": 0.14}
_REVERSED_BPS = {"reversed": 10_000, "halved": 5_000, "denied": 0}
_BORNE_BY = {"goodwill": 4810, "tax": 2100, "removed": 2000, "tip": 2020}


@fact
def refund_splits(card_transactions: Frame, orders: Frame, substitutions: Frame, stores: Frame) -> Frame:
    """A refund of goods includes their tax, but an order never gives back more tax than it was charged."""
    frame = card_transactions.filter(kind="refund").select(
        "transaction_id", "source_table", "row_id", "order_id", "reason", "amount_cents", "at"
    )
    charged = {f"charged_{name}": f"{name}_tax_cents" for name in SALES_TAX}
    frame = attach(frame, orders, "order_id", "store_id", "is_pickup", "subtotal_cents", "is_false_claim", **charged)
    removed = substitutions.filter(action="removed").group_by("order_id").agg(line_cents=col.amount_cents.sum())
    frame = attach(joined(frame, removed, "order_id"), stores, "store_id", "borough_id", "brand_type")
    frame = frame.with_columns(tip_cents=col.amount_cents * (col.reason == "tip_reduced"))
    whole_rate = sum(SALES_TAX.values())
    whole, state, mctd = (
        share(col.amount_cents - col.tip_cents, rate, 100_000 + whole_rate)
        for rate in (whole_rate, SALES_TAX["state"], SALES_TAX["mctd"])
    )
    frame = frame.with_columns(state=state, city=whole - state - mctd, mctd=mctd)
    left = {name: col(f"charged_{name}") - col(name).cum_sum().over("order_id") + col(name) for name in SALES_TAX}
    frame = frame.with_columns(
        pl.min_horizontal(name, most.clip(0)).alias(f"{name}_tax_cents") for name, most in left.items()
    ).with_columns(tax_cents=pl.sum_horizontal(f"{name}_tax_cents" for name in SALES_TAX))
    frame = frame.with_columns(
        goods_cents=col.amount_cents - col.tip_cents - col.tax_cents,
        removed_cents=when(col.reason == "item_removed").then("line_cents").otherwise(0),
        refund_day=business_day(col.at),
    )
    return frame.with_columns(goodwill_cents=col.goods_cents - col.removed_cents)


@fact
def error_charges(refund_splits: Frame, resolutions: Frame, employees: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Chains appeal most. A store that is accused falsely appeals more often, and more often wins."""
    roll = dice.by("order_id")
    frame = refund_splits.filter(col.reason.is_in(list(_CHARGED_BPS)))
    frame = joined(frame, resolutions.select("order_id", "resolution_id", "resolved_at"), "order_id").with_columns(
        amount_cents=share(pl.min_horizontal("goods_cents", "subtotal_cents"), col.reason.replace_strict(_CHARGED_BPS)),
        charged_at=pl.max_horizontal("at", "resolved_at") + roll.between("queue", 5 * MINUTE, 3 * HOUR),
    )
    keenness = col.brand_type.replace_strict(_APPEAL_RATES) * (1 + col.is_false_claim) * (col.amount_cents / 900).sqrt()
    filed_day = when(roll.chance("appeals", keenness)).then(business_day(col.charged_at) + roll.between("seen", 2, 9))
    wins = roll.chance("wins", when(col.is_false_claim).then(0.7).otherwise(0.3))
    outcome = when(wins).then(roll.choice("how much", {"reversed": 4, "halved": 1})).otherwise(lit("denied"))
    frame = frame.filter(col.amount_cents > 0).with_columns(
        filed_day=filed_day, outcome=when(filed_day.is_not_null()).then(outcome)
    )
    frame = frame.with_columns(
        filed_at=roll.time_on("filed", col.filed_day, 9, 22),
        decided_at=roll.time_on("decided", on_weekday(col.filed_day + roll.between("review", 1, 8))),
        decided_by=roll.pick("reviewer", staff(employees, "operations")),
        reversed_cents=share(col.amount_cents, col.outcome.replace_strict(_REVERSED_BPS)),
    )
    return chunk.numbered(frame, "error_charge_id", "charged_at", "order_id")


@booking("pay_refunds", debit=_BORNE_BY, credit={"amount": 1110})
def card_refunded(refund_splits: Frame) -> Frame:
    return refund_splits.filter(source_table="pay_refunds").with_columns(source_id="row_id", product_line=PRODUCT_LINE)


@booking("pay_legacy_transactions", debit=_BORNE_BY, credit={"amount": 1110})
def legacy_card_refunded(refund_splits: Frame) -> Frame:
    refunds = refund_splits.filter(source_table="pay_legacy_transactions")
    return refunds.with_columns(source_id="row_id", product_line=PRODUCT_LINE)


@booking("stl_error_charges", debit={"amount": 2000}, credit={"amount": 4830})
def store_error_charged(error_charges: Frame) -> Frame:
    return error_charges.with_columns(source_id="error_charge_id", at="charged_at", product_line=PRODUCT_LINE)


@booking("stl_error_charge_appeals", debit={"reversed": 4830}, credit={"reversed": 2000})
def store_error_charge_reversed(error_charges: Frame) -> Frame:
    won = error_charges.filter(col.reversed_cents > 0)
    return won.with_columns(source_id="error_charge_id", at="decided_at", product_line=PRODUCT_LINE)
