"""How an invariant is declared. Checks are SQL over the stored tables, and live in `checks/`."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from fiveboro.warehouse.timeline import MONTHS, NEW_YORK
from fiveboro.warehouse.verification.surveys import Survey

PASSED = "No row breaks it."
HELPERS = f"""
CREATE MACRO hours_before(instant, hours) AS make_timestamp(epoch_us(instant) - hours * 3600000000);
-- Converting zones is slow, so the summer of 2024 and the winters around it are spelled out.
CREATE MACRO new_york(instant) AS CASE
    WHEN instant >= '2024-03-10 07:00' AND instant < '2024-11-03 06:00' THEN hours_before(instant, 4)
    WHEN instant >= '2023-11-05 06:00' AND instant < '2025-03-09 07:00' THEN hours_before(instant, 5)
    ELSE instant AT TIME ZONE 'UTC' AT TIME ZONE '{NEW_YORK}'
END;
CREATE MACRO utc(wall_clock) AS CASE
    WHEN wall_clock::TIMESTAMP >= '2024-03-10 03:00' AND wall_clock::TIMESTAMP < '2024-11-03 01:00'
        THEN hours_before(wall_clock::TIMESTAMP, -4)
    WHEN wall_clock::TIMESTAMP >= '2023-11-05 02:00' AND wall_clock::TIMESTAMP < '2024-03-10 02:00'
        OR wall_clock::TIMESTAMP >= '2024-11-03 02:00' AND wall_clock::TIMESTAMP < '2025-03-09 02:00'
        THEN hours_before(wall_clock::TIMESTAMP, -5)
    ELSE wall_clock::TIMESTAMP AT TIME ZONE '{NEW_YORK}' AT TIME ZONE 'UTC'
END;
CREATE MACRO business_date(instant) AS hours_before(new_york(instant), 4)::DATE;
CREATE MACRO week_of(day) AS day - (day - DATE '1970-01-05')::INTEGER % 7;
CREATE TABLE month_bounds AS
SELECT
    partition_month,
    (partition_month || '-01')::TIMESTAMP AS month_starts_local,
    month_starts_local + INTERVAL 1 MONTH AS month_ends_local,
    utc(month_starts_local) AS month_starts_utc,
    utc(month_ends_local) AS month_ends_utc,
    epoch_ms(month_starts_utc) AS month_starts_ms,
    epoch_ms(month_ends_utc) AS month_ends_ms
FROM unnest({list(MONTHS)}) AS months(partition_month);
"""


@dataclass(frozen=True)
class Step:
    """A table that is made before a check runs, a slice at a time. Checks with the same first step make it once."""

    name: str
    sql: str


@dataclass(frozen=True)
class Check:
    """`sql` returns the rows that break the rule.

    It may use the macros `new_york(utc)`, `utc(wall_clock)`, `business_date(utc)` and `week_of(day)`, and each table
    has an extra column, `partition_month`. A check that `needs_small` is statistical, and is skipped below that scale.

    A check of large tables is run several times, and each time `x IN SLICE OF some_table` holds for another range of
    that table's first key column. The ranges cover every value, and NULL. If there is a `screen`, which is sliced
    alike, `sql` runs only on the slices for which that returns a row.
    """

    name: str
    sql: str
    needs_small: bool = False
    steps: tuple[Step, ...] = ()
    screen: str = ""

    @property
    def text(self) -> str:
        return " ".join([*(step.sql for step in self.steps), self.screen, self.sql])

    @cached_property
    def digest(self) -> str:
        words = " ".join([self.name, HELPERS, self.text]).split()
        return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]

    def left_by(self, surveys: Mapping[str, Survey]) -> "Check | None":
        """What of it is still to be run, after what reading the files has proven."""
        return self


@dataclass(frozen=True)
class Finding:
    check: str
    passed: bool
    detail: str


def band(name: str, low: float, high: float, sql: str, steps: tuple[Step, ...] = ()) -> Check:
    """A calibration target. `sql` returns a column `value`, and any others to say which figure each row is."""
    return Check(
        f"{name} is from {low:g} to {high:g}",
        f"FROM ({sql}) WHERE value IS NULL OR value NOT BETWEEN {low} AND {high}",
        needs_small=True,
        steps=steps,
    )


def balance(name: str, keys: str, entries: str, steps: tuple[Step, ...] = ()) -> Check:
    """For each value of the `keys`, the whole numbers in the column `amount` of `entries` add up to zero.

    If they do, so does their sum when each is weighted by a hash of its keys, which takes no grouping. If they do
    not, both halves of the hash miss it with a chance of about 1 in 2^64. Amounts past 32 bits are grouped anyway.
    """
    return Check(
        name,
        f"SELECT {keys}, sum(amount) AS apart FROM ({entries}) GROUP BY {keys} HAVING sum(amount) <> 0",
        steps=steps,
        screen=f"""
        SELECT true FROM (SELECT hash({keys}) AS weight, try_cast(amount AS INTEGER) AS held, amount FROM ({entries}))
        HAVING sum((weight >> 32)::BIGINT * held) <> 0 OR sum((weight & 4294967295)::BIGINT * held) <> 0
            OR count(held) < count(amount)
        """,
    )


def spells(history: str, key: str, since: str) -> str:
    """A history's rows, each with the next one's start as `until`. Unlike ASOF, a join on these sorts nothing."""
    until = f"lead({since}, 1, 'infinity') OVER (PARTITION BY {key} ORDER BY {since})"
    return f"(SELECT *, {until} AS until FROM {history})"
