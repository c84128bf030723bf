"""However rows are held, sorted or encoded, the same ones are stored."""

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveboro.generator.engine.frames import enum_of
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import SCALES, Size
from fiveboro.generator.writing.encodings import TIGHTER
from fiveboro.generator.writing.parquet import encoded
from fiveboro.generator.writing.writer import Writer
from fiveboro.warehouse.schema import declarations
from fiveboro.warehouse.schema.table import Code, Int, table
from fiveboro.warehouse.storage.fingerprint import fingerprint_rows

WORDS = ["b", "a", "é", "B", "ab"]
CODED = table("coded", "a row", key="id", recorded=None, id=Int("It"), kind=Code("What", "b a", null="at times"))
NUMBERS = table("numbers", "a row", key="n", recorded=None, n=Int("It", null="at times"))


@pytest.mark.parametrize("dtype", [pl.String, enum_of(WORDS)])
def test_many_rows_are_ordered_by_text_as_polars_sorts_it(dtype):
    dice = np.random.default_rng(1)
    words = pl.Series([*WORDS, None]).gather(dice.integers(0, 6, 20_000))
    frame = pl.DataFrame({"n": dice.integers(0, 9, 20_000), "word": words}).with_row_index()
    expected = frame.sort("n", "word", maintain_order=True)["index"]
    assert ordered(frame.cast({"word": dtype}), "n", "word")["index"].equals(expected)


def test_an_enum_is_stored_as_its_words_and_held_to_the_declared_ones(tmp_path):
    def written(words, dtype):
        frame = pl.DataFrame({"id": range(len(words)), "kind": pl.Series(words, dtype=dtype)})
        return Writer(tmp_path, 0, Size(1_000)).table(CODED, frame)

    assert written(["a", None, "b"], enum_of(WORDS)) == written(["a", None, "b"], pl.String)
    with pytest.raises(pl.exceptions.InvalidOperationError):
        written(["a", "ab"], enum_of(WORDS))


@given(st.lists(st.none() | st.integers(0, 3), min_size=1, max_size=40), st.integers(0, 20))
def test_a_fingerprint_does_not_depend_on_where_in_memory_the_rows_begin(numbers, offset):
    whole = pa.table({"n": pa.array([None, 7] * offset + numbers, pa.int64())})
    alone = pa.table({"n": pa.array(numbers, pa.int64())})
    assert fingerprint_rows(NUMBERS, whole.slice(2 * offset)) == fingerprint_rows(NUMBERS, alone)


def test_each_tighter_encoding_suits_its_column_and_tables_keep_to_the_usual_ones(tiny):
    for (name, column), (encoding, _) in TIGHTER.items():
        is_truth = name not in declarations.tables()
        declared = (declarations.truth_frames() if is_truth else declarations.tables())[name]
        path = min((tiny / ("private/truth" if is_truth else "tables") / name).glob("*/*"))
        rows = pq.ParquetFile(path).read().select([column]).combine_chunks()
        again = pq.ParquetFile(pa.BufferReader(encoded(declared, rows, Size(SCALES["large"]), is_truth)))
        assert again.read().equals(rows)
        assert encoding.replace("dictionary", "RLE_DICTIONARY") in again.metadata.row_group(0).column(0).encodings
        assert is_truth or encoding != "BYTE_STREAM_SPLIT"
