"""The two payment processors, and the move from one to the other."""

import polars as pl

from fiveboro.generator.engine.clock import day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, dated

LEGACY, CURRENT = 1, 2
MIGRATION_STARTS, MIGRATION_ENDS = day_number("2024-05-20"), day_number("2024-07-15")
RATE_CUT_ON = "2024-10-01"
_SIGNED_ON = "2024-04-15"

_RATES = [
    (LEGACY, "credit", "2021-01-01", 245, 12),
    (LEGACY, "debit", "2021-01-01", 135, 18),
    (LEGACY, "prepaid", "2021-01-01", 190, 18),
    (LEGACY, "premium", "2021-01-01", 305, 12),
    (LEGACY, "credit", "2024-03-01", 255, 12),
    (LEGACY, "premium", "2024-03-01", 320, 12),
    (CURRENT, "credit", _SIGNED_ON, 225, 10),
    (CURRENT, "debit", _SIGNED_ON, 110, 15),
    (CURRENT, "prepaid", _SIGNED_ON, 200, 15),
    (CURRENT, "premium", _SIGNED_ON, 290, 10),
    (CURRENT, "credit", RATE_CUT_ON, 205, 8),
    (CURRENT, "premium", RATE_CUT_ON, 265, 8),
]


@fact
def processors() -> Frame:
    return dated(
        "processor_id name platform deposit_lag_days dispute_fee_cents contracted_on",
        [
            (LEGACY, "Harborline Merchant Services", "legacy", 2, 2_000, "2021-01-01"),
            (CURRENT, "Tessellate Payments", "current", 1, 1_500, _SIGNED_ON),
        ],
        "contracted_on",
    )


@fact
def fee_rates(dice: Dice) -> Frame:
    """The agreed rates. The current processor starts billing the autumn's cut some weeks late."""
    rates = dated("processor_id card_type effective_from rate_bps fixed_cents", _RATES, "effective_from")
    delay = dice.by("processor_id").between("delay", 12, 45) * (pl.col.effective_from == day_number(RATE_CUT_ON))
    return rates.with_columns(billed_from=pl.col.effective_from + delay)
