"""Digests of logical content. They ignore compression, encoding and whatever lies under a NULL."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from fiveboro.warehouse.schema.table import Column, Table
from fiveboro.warehouse.storage.manifest import Manifest, Part


def fingerprint_rows(table: Table, rows: pa.Table) -> str:
    digest = xxhash.xxh3_128()
    for column in table.columns:
        chunks = rows[column.name]
        values = _canonical(column, chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks())
        digest.update(f"{column.name}:{len(values)}:{values.null_count}:{column.values}".encode())
        if values.null_count:
            digest.update(_validity(values))
            values = _without_nulls(values)
        if len(values):
            for piece in _bytes_of(values):
                digest.update(piece)
    return digest.hexdigest()


def fingerprint_all(pieces: Iterable[str]) -> str:
    return xxhash.xxh3_128_hexdigest("\n".join(pieces).encode())


def fingerprint_parts(parts: Iterable[Part]) -> str:
    return fingerprint_all(f"{part.month} {part.fingerprint}" for part in parts)


def fingerprint_tables(by_name: Mapping[str, str]) -> str:
    return fingerprint_all(f"{name} {by_name[name]}" for name in sorted(by_name))


def fingerprint_of(manifest: Manifest) -> str:
    """What the fingerprints of its files add up to."""
    return fingerprint_tables({name: fingerprint_parts(table.parts) for name, table in manifest.tables.items()})


def _canonical(column: Column, values: pa.Array) -> pa.Array:
    """Text from a closed list is digested as its place in the list, or as -1 if it has none."""
    if column.values:
        coded = values.dictionary_encode()
        if tuple(words := coded.dictionary.to_pylist()) == column.values:
            return coded.indices.cast(pa.int16())
        places = [column.values.index(word) if word in column.values else -1 for word in words]
        return pc.take(pa.array(places, pa.int16()), coded.indices)
    return values.cast(pa.decimal64(18, column.places)) if column.kind == "decimal" else values


def _validity(values: pa.Array) -> memoryview:
    bits = np.unpackbits(np.frombuffer(values.buffers()[0], np.uint8), bitorder="little")
    return np.packbits(bits[values.offset : values.offset + len(values)]).data


def _without_nulls(values: pa.Array) -> pa.Array:
    """Polars filters numbers with vector instructions, and Arrow does not."""
    if pa.types.is_primitive(values.type) and values.type.bit_width == 64:
        return pl.Series(values.view(pa.int64())).drop_nulls().to_arrow()
    return values.drop_null()


def _bytes_of(values: pa.Array) -> list[memoryview]:
    start, stop = values.offset, values.offset + len(values)
    if pa.types.is_boolean(values.type):
        return [values.to_numpy(zero_copy_only=False).data]
    if pa.types.is_primitive(values.type) or pa.types.is_decimal(values.type):
        return [memoryview(values.buffers()[1])[start * values.type.byte_width : stop * values.type.byte_width]]
    text = values.cast(pa.large_string())
    ends = np.frombuffer(text.buffers()[1], np.int64)[text.offset : text.offset + len(text) + 1]
    return [np.diff(ends).data, memoryview(text.buffers()[2])[ends[0] : ends[-1]]]
