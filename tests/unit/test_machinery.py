from datetime import datetime
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveboro.generator.engine.clock import DAY, HOUR, business_day, day_number, instant_at
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import produce, recipes
from fiveboro.generator.engine.frames import apportion, counting, in_force, literal
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.writing.writer import Writer
from fiveboro.warehouse.schema.table import Code, Int, Utc, table

ROWS = counting("id", 1, 50_000)


def draws(seed=1, owner="a", purpose="x", rows=ROWS):
    return rows.select(Dice(seed, owner).by("id").normal(purpose)).to_series()


def test_a_draw_depends_on_its_row_and_on_no_other():
    assert draws(rows=ROWS.reverse().head(10)).equals(draws().reverse().head(10))


@pytest.mark.parametrize(
    "other", [{"seed": 2}, {"owner": "b"}, {"purpose": "y"}, {"rows": ROWS + 1}], ids=lambda d: str(*d)
)
def test_streams_are_unrelated(other):
    assert abs(pl.select(pl.corr(pl.lit(draws()), pl.lit(draws(**other)))).item()) < 0.02


def test_draws_follow_their_distributions():
    roll = Dice(1, "a").by("id")
    drawn = ROWS.select(die=roll.between("die", 1, 6), side=roll.choice("side", {"a": 1, "b": 3}))
    assert drawn["die"].unique().sort().to_list() == [1, 2, 3, 4, 5, 6]
    assert (drawn["side"] == "a").mean() == pytest.approx(0.25, abs=0.01)
    assert (draws().mean(), draws().std()) == pytest.approx((0, 1), abs=0.02)


@pytest.mark.parametrize(("day", "hours"), [("2024-03-09", 23), ("2024-11-02", 25), ("2024-07-01", 24)])
def test_a_business_day_follows_the_wall_clock(day, hours):
    number = pl.lit(day_number(day))
    start, end = (instant_at(number, hour * HOUR) for hour in (4, 28))
    assert pl.select(end - start).item() == hours * HOUR
    assert pl.select(first=business_day(start) - number, last=business_day(end - 1) - number).row(0) == (0, 0)


@given(st.integers(0, 10**9), st.lists(st.floats(0.001, 1000), min_size=1, max_size=30))
def test_apportioning_is_exact_and_fair(total, weights):
    parts = apportion(total, weights)
    assert parts.sum() == total
    assert all(abs(part - total * weight / sum(weights)) <= 1.001 for part, weight in zip(parts, weights, strict=True))


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 5)), min_size=1, max_size=10))
def test_the_row_in_force_is_the_last_of_the_latest(changes):
    history = literal("id effective_from", changes).with_row_index("nth")
    asked = [(key, day) for key in range(5) for day in range(6)]
    expected = [
        max(
            ((since, nth) for nth, (own, since) in enumerate(changes) if own == key and since <= day), default=(0, None)
        )[1]
        for key, day in asked
    ]
    assert in_force(literal("id day", asked), history, "id", "day", "nth")["nth"].to_list() == expected


EVENTS = table("events", "an event", key="id", recorded="at", id=Int("It"), at=Utc("When"), kind=Code("What", "a b"))


def test_a_row_lies_in_its_new_york_month_and_none_outlasts_the_extract(tmp_path):
    times = ["2019-05-01 12:00", "2024-03-31 23:59:59", "2024-04-01 00:00", "2025-01-31 23:59:59", "2025-02-01 00:00"]
    instants = [
        int(datetime.fromisoformat(time).replace(tzinfo=ZoneInfo("America/New_York")).timestamp()) for time in times
    ]
    parts = Writer(tmp_path, 0, Size(1_000)).table(EVENTS, pl.DataFrame({"id": range(5), "at": instants, "kind": "a"}))
    assert [(part.month, part.rows) for part in parts] == [
        ("2023-12", 1),
        ("2024-03", 1),
        ("2024-04", 1),
        ("2025-01", 1),
    ]


@pytest.mark.parametrize("wrong", [{"kind": "c"}, {"kind": None}, {"id": 1.5}], ids=str)
def test_the_writer_holds_a_frame_to_its_declaration(tmp_path, wrong):
    with pytest.raises((ValueError, TypeError, pl.exceptions.InvalidOperationError)):
        Writer(tmp_path, 0, Size(1_000)).table(EVENTS, pl.DataFrame([{"id": 1, "at": 0, "kind": "a"} | wrong]))


@pytest.mark.parametrize("seed", range(4, 8))
def test_every_sale_of_a_store_is_known_before_the_tax_forms(seed):
    ((_, ownerships),) = produce(["ownerships"], recipes(), seed, {"size": Size(2_000_000)}, load=None)
    assert ownerships["recorded_at"].max() // DAY < day_number("2025-01-21")
