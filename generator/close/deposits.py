"""Processors' daily deposits."""

import polars as pl
from polars import col

from fiveboro.generator.clock import HOUR, instant_at
from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame, attach
from fiveboro.generator.ledger import booking


@fact
def settlement_batches(batch_parts: Frame, processors: Frame, calendar: Frame) -> Frame:
    """A batch gathers late refunds and chargebacks from earlier chunks, so only the close can total it."""
    batches = batch_parts.group_by("batch_id", "processor_id", "batch_day", "reported_at").agg(
        col("gross_cents", "fee_cents").sum()
    )
    batches = attach(batches, processors, "processor_id", "deposit_lag_days")
    banking_days = calendar.filter("is_banking_day")["day"]
    passed = banking_days.search_sorted(batches["batch_day"], side="right").cast(pl.Int64)
    return batches.with_columns(
        deposit_day=banking_days.gather(passed + batches["deposit_lag_days"] - 1, null_on_oob=True),
        net_cents=col.gross_cents - col.fee_cents,
    ).drop_nulls("deposit_day")


@booking("pay_settlement_batches", debit={"net": 1000}, credit={"net": 1110})
def processor_deposited(settlement_batches: Frame) -> Frame:
    return settlement_batches.select("net_cents", source_id="batch_id", at=instant_at(col.deposit_day, 10 * HOUR))
