"""What names mean while a script is put in normal form. Aliases and the names of steps end here."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlglot import exp


@dataclass(frozen=True)
class Form:
    """`exact` is equal only for expressions that mean the same."""

    exact: str

    @classmethod
    def of(cls, kind: str, parts: Iterable["Form"], in_order: bool = True) -> "Form":
        texts = [part.exact for part in parts]
        return cls(_digest(kind, texts if in_order else sorted(texts)))

    @classmethod
    def word(cls, text: object) -> "Form":
        return cls(repr(text))


def _digest(kind: str, texts: list[str]) -> str:
    return hashlib.blake2b(repr((kind, texts)).encode(errors="surrogatepass"), digest_size=16).hexdigest()


@dataclass(frozen=True)
class Rows:
    """A table or a query, from outside. A table's columns go by name, and a query's by position."""

    identity: str
    names: list[str]
    is_table: bool = False


@dataclass
class Scope:
    """One query's sources by alias, each with a label that does not depend on the alias."""

    outer: "Scope | None"
    sources: dict[str, tuple[str, Rows]] = field(default_factory=dict)
    outputs: dict[str, exp.Expr | Form] = field(default_factory=dict)
    # Columns that an inner join makes equal, and the column that each outer join's key equals unless it is NULL.
    equals: dict[str, list[Form]] = field(default_factory=dict)
    partners: dict[str, Form] = field(default_factory=dict)

    def column(self, alias: str, name: str) -> Form | None:
        """As it stands in its source. With no alias, it must be in just one."""
        holders = [self.sources[alias]] if alias in self.sources else []
        holders = holders if alias else [source for source in self.sources.values() if name in source[1].names]
        if len(holders) != 1:
            return None
        ((label, rows),) = holders
        place = rows.names.index(name) if name in rows.names else None
        return Form(f"{label}.{repr(name) if place is None or rows.is_table else place}")

    def equate(self, left: Form, right: Form) -> None:
        merged = list({form: None for side in (left, right) for form in self.equals.get(side.exact, [side])})
        self.equals |= dict.fromkeys((form.exact for form in merged), merged)

    def settled(self, column: Form) -> Form:
        """The same form for all the columns that are equal."""
        return Form(min(form.exact for form in self.equals.get(column.exact, [column])))

    def adds_nothing(self, first: Form, later: Form) -> bool:
        """Whether coalesce(first, later) is `first`, as it is for the keys of a join with USING."""
        return self.settled(first).exact == self.settled(self.partners.get(later.exact, later)).exact
