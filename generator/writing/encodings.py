"""Chooses how each column is encoded. No choice changes a value, or a fingerprint."""

from typing import Literal

import numpy as np
import pyarrow as pa

Encoding = Literal["DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT", "PLAIN", "dictionary"]

_SAMPLE_ROWS = 2_048
_USES_OF_A_VALUE = 25
# An encoding and a level of zstd for the columns that gain most from slower work, as measured on one chunk of `full`.
TIGHTER: dict[tuple[str, str], tuple[Encoding, int]] = {
    ("app_events", "client_time_ms"): ("PLAIN", 1),
    ("app_events", "payload"): ("PLAIN", 7),
    ("app_search_results", "store_id"): ("PLAIN", 5),
    ("cour_shift_segments", "ended_at"): ("dictionary", 3),
    ("dsp_deliveries", "due_at"): ("DELTA_BINARY_PACKED", 7),
    ("dsp_eta_predictions", "predicted_delivery_at"): ("dictionary", 3),
    ("dsp_location_pings", "accuracy_m"): ("PLAIN", 1),
    ("dsp_location_pings", "courier_id"): ("dictionary", 3),
    ("dsp_location_pings", "latitude"): ("dictionary", 5),
    ("dsp_location_pings", "longitude"): ("dictionary", 5),
    ("dsp_offer_responses", "responded_at"): ("DELTA_BINARY_PACKED", 5),
    ("dsp_trip_stops", "delivery_id"): ("PLAIN", 3),
    ("earn_lines", "courier_id"): ("PLAIN", 5),
    ("gl_subledger_events", "source_id"): ("PLAIN", 1),
    ("gl_subledger_lines", "combination_id"): ("dictionary", 5),
    ("ord_line_options", "unit_price_cents"): ("dictionary", 1),
    ("pay_legacy_transactions", "reference"): ("PLAIN", 1),
    ("stl_payables", "amount_cents"): ("dictionary", 7),
    ("sup_messages", "body"): ("PLAIN", 7),
    ("tax_order_lines", "tax_cents"): ("PLAIN", 7),
    ("card_transactions", "order_id"): ("BYTE_STREAM_SPLIT", 5),
    ("card_transactions", "source_id"): ("BYTE_STREAM_SPLIT", 5),
    ("earning_lines", "courier_id"): ("PLAIN", 5),
    ("lines", "item_id"): ("BYTE_STREAM_SPLIT", 5),
    ("shift_segments", "ended_at"): ("dictionary", 3),
}


def encoding_of(values: pa.Array, group_rows: int, is_truth: bool) -> Encoding:
    """Goes by two samples: a run of rows, and rows from all over.

    Only the truth has its whole numbers split into streams of bytes, which older readers of Parquet cannot undo.
    """
    if pa.types.is_boolean(values.type):
        return "PLAIN"
    if (
        pa.types.is_dictionary(values.type)
        or pa.types.is_large_string(values.type)
        or pa.types.is_floating(values.type)
    ):
        return "dictionary"
    if len(values) < 4 * _SAMPLE_ROWS:
        return "DELTA_BINARY_PACKED"
    whole = values.view(pa.int64() if values.type.bit_width == 64 else pa.int32())
    steps = np.diff(whole.slice(len(values) // 2, _SAMPLE_ROWS).drop_null().to_numpy())
    if (steps >= 0).all():
        return "DELTA_BINARY_PACKED"
    # zstd finds the repeats among plain values.
    if (steps == 0).mean() > 0.4 and np.abs(steps).max() > 2**8:
        return "PLAIN"
    spread = whole.take(np.arange(0, len(values), len(values) // _SAMPLE_ROWS)).drop_null().to_numpy()
    gaps = np.diff(np.sort(spread))
    twins, rows = np.count_nonzero(gaps == 0), min(len(values) - values.null_count, group_rows)
    # Values that lie close together take no more room split than in a dictionary, and less time.
    is_dense = 2 * np.count_nonzero(gaps > 2) <= len(gaps) - twins
    # n draws from k values give about n * n / 2k twins. A dictionary pays when a group has each value many times.
    if len(spread) ** 2 * _USES_OF_A_VALUE < 2 * twins * rows and not (is_truth and is_dense):
        return "dictionary"
    # Differences of whole seconds would each carry twenty idle bits of microseconds.
    if pa.types.is_timestamp(values.type):
        return "PLAIN"
    return "BYTE_STREAM_SPLIT" if is_truth else "DELTA_BINARY_PACKED"
