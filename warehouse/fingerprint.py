"""Digests of logical content. They ignore compression, encoding and whatever lies under a NULL."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import xxhash


def fingerprint_rows(rows: pa.Table) -> str:
    digest = xxhash.xxh3_128()
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        values = column.combine_chunks()
        digest.update(f"{name}:{len(values)}:{values.null_count}".encode())
        if values.null_count:
            digest.update(np.packbits(values.is_valid().to_numpy(zero_copy_only=False)).data)
            values = values.drop_null()
        if len(values):
            for piece in _canonical_bytes(values):
                digest.update(piece)
    return digest.hexdigest()


def fingerprint_all(pieces: Iterable[str]) -> str:
    return xxhash.xxh3_128_hexdigest("\n".join(pieces).encode())


def _canonical_bytes(values: pa.Array) -> list[memoryview]:
    start, stop = values.offset, values.offset + len(values)
    if pa.types.is_boolean(values.type):
        return [values.to_numpy(zero_copy_only=False).data]
    if pa.types.is_primitive(values.type) or pa.types.is_decimal(values.type):
        return [memoryview(values.buffers()[1])[start * values.type.byte_width : stop * values.type.byte_width]]
    text = values.cast(pa.large_string())
    ends = np.frombuffer(text.buffers()[1], np.int64)[text.offset : text.offset + len(text) + 1]
    return [np.diff(ends).data, memoryview(text.buffers()[2])[ends[0] : ends[-1]]]
