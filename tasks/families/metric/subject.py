"""What a question can be about: a table's rows, with the measures, dimensions and rules that apply to them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TypeVar

from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Measure, Party, Term

Sort = TypeVar("Sort", bound=Term)

_NEW_YORK = "AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York'"


def business_day(instant: str) -> str:
    return f"CAST(({instant} {_NEW_YORK}) - INTERVAL 4 HOUR AS DATE)"


@dataclass(frozen=True, eq=False)
class Subject:
    """`joins` has each alias's clause, after those that it uses. A query gets only the joins that it names.

    In a join, `{day}` is the row's day, and `{store_id}` and its like are the `keys`. `rows` is the count at `small`.
    """

    name: str
    area: str
    table: str
    nouns: str
    # Such as "placed {}", for "placed in March".
    dated: str
    day: str
    rows: int
    terms: tuple[Term, ...]
    joins: Mapping[str, str] = field(default_factory=dict)
    keys: Mapping[str, str] = field(default_factory=dict)
    # Each of the handbook's rules that always applies, by the mistake of forgetting it.
    rules: Mapping[str, str] = field(default_factory=dict)
    # What a question says, unless it has a term about that topic.
    notes: Mapping[str, str] = field(default_factory=dict)
    # Whether the handbook leaves internal accounts out, so that a question need not.
    is_about_orders: bool = False
    least_level: int = 1

    @property
    def has_accounts(self) -> bool:
        return "account" in self.joins

    @property
    def has_own_date(self) -> bool:
        return bool(re.fullmatch(r"t\.\w+", self.day))

    @cached_property
    def measures(self) -> list[Measure]:
        words = " | ".join(f"the number of {noun} | a count of {noun}" for noun in self.nouns.split(" | "))
        count = Measure(self.name, "count(*)", words, "count", WHOLE)
        return [count, *self.of(Measure), *(party.count for party in self.of(Party))]

    @cached_property
    def dimensions(self) -> list[Dimension]:
        return [each for each in self.of(Dimension) if not isinstance(each, Party)]

    @cached_property
    def filters(self) -> list[Condition | Dimension]:
        return [*self.of(Condition), *(each for each in self.dimensions if each.values)]

    def of(self, sort: type[Sort]) -> list[Sort]:
        return [term for term in self.terms if isinstance(term, sort)]

    def joins_for(self, expressions: Iterable[str]) -> list[str]:
        text, found = " ".join(expressions), list[str]()
        for alias, join in reversed(list(self.joins.items())):
            if re.search(rf"\b{alias}\.", text):
                clause = join.format(day=self.day, **self.keys)
                text, found = f"{text} {clause}", [clause, *found]
        return found

    def depth_of(self, term: Term) -> int:
        """1 for the table's own columns, 2 for a join or a further condition, and 3 for a history or a chain."""
        return _depth(self, term.sql, bool(term.needs))


@cache
def _depth(subject: Subject, sql: str, has_needs: bool) -> int:
    joins = " ".join(subject.joins_for([sql]))
    return 3 if re.search("ASOF|RECURSIVE", joins) else 2 if joins or has_needs or "SELECT" in sql else 1
