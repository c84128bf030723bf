import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveboro.graders.exact.credit import share_right

KEY = pa.table({"borough": ["a", "b", "c", "d"], "orders": [5, 6, 7, 8], "late": [0, 0, 1, 2]})


def changed(**columns):
    return pa.table(KEY.to_pydict() | columns)


def test_more_that_is_right_earns_more():
    answers = [
        changed(orders=[1] * 4, late=[9] * 4),
        changed(orders=[1] * 4),
        changed(orders=[5, 6, 1, 1]),
        changed(orders=[5, 6, 7, 1]),
        KEY.take([3, 2, 1, 0]),
    ]
    shares = [share_right(KEY, answer) for answer in answers]
    assert (shares == sorted(set(shares)), shares[0], shares[-1]) == (True, 0.3, 1)


@pytest.mark.parametrize(
    "answer",
    [KEY[:3], pa.concat_tables([KEY, KEY]), KEY.drop_columns("late"), KEY.append_column("more", [[1] * 4])],
    ids=["a row short", "every row twice", "a column short", "a column more"],
)
def test_a_wrong_shape_earns_part(answer):
    assert 0.3 < share_right(KEY, answer) < 0.9


@pytest.mark.parametrize(
    "answer",
    [
        KEY[:0],
        KEY.select(["borough"]),
        pa.table({}),
        pa.table({name: [0] for name in KEY.column_names}),
        changed(borough=list("wxyz")),
    ],
    ids=["no rows", "no figures", "no columns", "zeros", "other rows"],
)
def test_the_right_names_alone_earn_nothing(answer):
    assert share_right(KEY, answer) == 0


def test_zeros_earn_nothing_and_neither_does_a_single_wrong_figure():
    assert share_right(KEY, changed(orders=[0] * 4, late=[0] * 4)) == 0.3
    assert share_right(pa.table({"orders": [7]}), pa.table({"orders": [8]})) == 0


tables = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.tuples(*[st.none() | st.integers(0, 3)] * width), min_size=1, max_size=6)
)


@given(tables, tables)
def test_a_share_lies_between_0_and_1(key, answer):
    key, answer = (
        pa.table({f"c{place}": pa.array(column, pa.int64()) for place, column in enumerate(zip(*rows, strict=True))})
        for rows in (key, answer)
    )
    assert 0 <= share_right(key, answer) <= 1
