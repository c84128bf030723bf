"""The codes that source systems write in place of plain meanings."""

import polars as pl

from fiveboro.generator.engine.clock import day_number
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, dated
from fiveboro.generator.world.policies import ALWAYS

RENUMBERED_ON = "2024-07-01"

# Meaning, category, first code, and the code from the renumbering on. Some numbers were reused.
_CODES = {
    "cancellation_reason": [
        ("changed_mind", "customer", "C01", "C01"),
        ("wrong_address", "customer", "C02", "C04"),
        ("item_unavailable", "store", "C03", "C11"),
        ("store_too_busy", "store", "C04", "C12"),
        ("no_courier", "platform", "C05", "C02"),
        ("payment_failed", "customer", "C06", "C05"),
    ],
    "refund_reason": [
        ("missing_item", "store", "MISS", "MISS"),
        ("wrong_item", "store", "WRONG", "WRONG"),
        ("food_quality", "store", "QUAL", "FOOD"),
        ("item_removed", "store", "ADJ", "OOS"),
        ("late", "delivery", "LATE", "LATE"),
        ("never_arrived", "delivery", "DNR", "DNR"),
        ("tip_reduced", "tip", "TIP", "ADJ"),
    ],
    "authorization_result": [
        ("approved", "approved", "succeeded", "succeeded"),
        ("insufficient_funds", "issuer_decline", "insufficient_funds", "insufficient_funds"),
        ("do_not_honor", "issuer_decline", "generic_decline", "generic_decline"),
        ("suspected_fraud", "issuer_decline", "fraudulent", "fraudulent"),
        ("network_timeout", "technical", "processing_error", "processing_error"),
    ],
    "legacy_response": [
        ("approved", "approved", "00", "00"),
        ("insufficient_funds", "issuer_decline", "51", "51"),
        ("do_not_honor", "issuer_decline", "05", "05"),
        ("suspected_fraud", "issuer_decline", "59", "59"),
        ("network_timeout", "technical", "91", "91"),
    ],
}
# Other teams' sets, which use some of the same codes for other things: the set, the code, since when, and its sense.
_LOOK_ALIKES = [
    ("courier_report", "C01", "2023-09-11", "store_closed", "store"),
    ("courier_report", "C02", "2023-09-11", "order_not_ready", "store"),
    ("courier_report", "C03", "2023-09-11", "customer_unreachable", "customer"),
    ("courier_report", "C04", "2023-09-11", "vehicle_trouble", "courier"),
    ("courier_report", "C02", "2024-07-15", "long_wait_at_store", "store"),
    ("courier_report", "C11", "2024-07-15", "unsafe_address", "customer"),
    ("courier_pay_query", "MISS", "2023-12-04", "missing_trip", "fare"),
    ("courier_pay_query", "WRONG", "2023-12-04", "wrong_distance", "fare"),
    ("courier_pay_query", "TIP", "2023-12-04", "missing_tip", "tip"),
    ("courier_pay_query", "LATE", "2023-12-04", "late_payout", "payout"),
    ("courier_pay_query", "ADJ", "2024-07-15", "top_up_disputed", "minimum_pay"),
]


def code_for(code_set: str, meaning: pl.Expr, day: pl.Expr) -> pl.Expr:
    """The code that stood for a meaning on a business day."""
    old, new = (meaning.replace_strict({row[0]: row[era] for row in _CODES[code_set]}) for era in (2, 3))
    return pl.when(day >= day_number(RENUMBERED_ON)).then(new).otherwise(old)


def category_of(code_set: str, meaning: pl.Expr) -> pl.Expr:
    return meaning.replace_strict({row[0]: row[1] for row in _CODES[code_set]})


@fact
def codes() -> Frame:
    rows = []
    for code_set, entries in _CODES.items():
        for meaning, category, old, new in entries:
            rows.append((code_set, old, ALWAYS, meaning, category))
            if new != old:
                rows.append((code_set, new, RENUMBERED_ON, meaning, category))
    return dated("code_set code effective_from meaning category", rows + _LOOK_ALIKES, "effective_from")
