"""The words that questions are composed of. Each has its SQL, in which `t` is the subject's own table.

`words` holds the ways to say a term, with ` | ` between them. Two terms that are `about` one thing never meet in a
question, unless both are measures. `rarity` is about the least share of the rows that a term keeps or counts.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

WHOLE, TWO_PLACES = "BIGINT", "DECIMAL(18,2)"
Value = str | int


@dataclass(frozen=True)
class Term:
    name: str
    sql: str
    words: str
    about: str = field(default="", kw_only=True)
    rarity: float = field(default=1, kw_only=True)
    # The rows that it has a meaning for. A question that uses the term says so.
    needs: tuple["Condition", ...] = field(default=(), kw_only=True)

    @property
    def topics(self) -> set[str]:
        return {self.name, *self.about.split()}

    @property
    def wordings(self) -> list[str]:
        return self.words.split(" | ")


@dataclass(frozen=True)
class Condition(Term):
    """Its words are a clause, such as "that were late". With a `value`, it is the dimension of its name at that."""

    value: Value | None = None


@dataclass(frozen=True)
class Dimension(Term):
    """It is never NULL. `picks` words a condition on one of its `values`."""

    picks: str = ""
    values: tuple[Value, ...] = ()
    type: str = field(default="VARCHAR", kw_only=True)

    def at(self, value: Value) -> Condition:
        words = self.picks.replace("{}", str(value).replace("_", " "))
        return Condition(
            self.name, f"{self.sql} = {value!r}", words, value, about=self.about, rarity=self.rarity, needs=self.needs
        )


@dataclass(frozen=True)
class Party(Dimension):
    """A dimension with many values, which can be counted, ranked and followed over time. Its one word is a noun."""

    type: str = field(default=WHOLE, kw_only=True)

    @property
    def count(self) -> "Measure":
        words = f"the number of different {self.words}s | the count of distinct {self.words}s"
        name, about = f"{self.words}s".replace(" ", "_"), f"{self.name} {self.about}"
        return Measure(name, f"count(DISTINCT {self.sql})", words, "distinct", WHOLE, about=about)


@dataclass(frozen=True)
class Measure(Term):
    """A `total` is never negative, and a `net` may be."""

    kind: Literal["count", "total", "net", "distinct", "ratio"]
    type: str = TWO_PLACES

    @property
    def adds_up(self) -> bool:
        """Whether it can be ranked, shared out and accumulated with no rounding."""
        return self.kind in ("count", "total")


def total(name: str, amount: str, words: str, type: str = TWO_PLACES, **more: Any) -> Measure:
    return Measure(name, f"sum({amount})", words, "total", type, **more)


def dollars(name: str, cents: str, words: str, kind: Literal["total", "net"] = "total", **more: Any) -> Measure:
    return Measure(name, f"sum({cents}) * 0.01", words, kind, **more)


def mean(name: str, amount: str, words: str, **more: Any) -> Measure:
    return Measure(name, f"avg({amount})", words, "ratio", **more)


def percent(name: str, condition: Condition, words: str) -> Measure:
    sql, about = f"100 * count(*) FILTER (WHERE {condition.sql}) / count(*)", " ".join(sorted(condition.topics))
    return Measure(name, sql, words, "ratio", about=about, rarity=condition.rarity, needs=condition.needs)
