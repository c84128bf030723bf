"""What a family of generated tasks must say.

A task's question follows from its id alone, so it is the same on every warehouse. All that is hidden is drawn from
the id and the warehouse's seed.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from importlib import import_module
from importlib.resources import files
from random import Random
from typing import ClassVar

from fiveboro.graders.score import Verdict
from fiveboro.tasks.keys.key import Key, Tables
from fiveboro.tasks.keys.record import KEY_FORMAT_VERSION, Drawing, KeyRecord
from fiveboro.tasks.kinds.kind import Answer, kind_named
from fiveboro.tasks.model.form import ANSWER, Columns
from fiveboro.warehouse.sandbox.messages import Overlay
from fiveboro.warehouse.sandbox.workshop import Workshop

_PACKAGE = "fiveboro.tasks.families"


@dataclass(frozen=True)
class Brief:
    """What a solver is asked."""

    area: str
    question: str
    columns: Columns
    as_of: date | None = None
    desk: dict[str, Columns] = field(default_factory=dict)
    ordered: bool = False


@dataclass(frozen=True)
class Candidate:
    """A task that the family holds to be fair. It is kept if its reference and baselines then bear that out."""

    drawing: Drawing
    tables: Tables
    halves: Tables = field(default_factory=dict, kw_only=True)
    ordered: bool = field(default=False, kw_only=True)

    def key(self, stamp: str) -> Key:
        record = KeyRecord(format_version=KEY_FORMAT_VERSION, stamp=stamp, ordered=self.ordered, drawing=self.drawing)
        return Key(record, self.tables, self.halves)


@dataclass(frozen=True)
class Secret:
    """The source of all that a solver must not be able to work out. It is a hash, so it tells nothing of the seed."""

    digest: str = field(repr=False)

    def about(self, *purpose: object) -> "Secret":
        return Secret(hashlib.sha256(repr((self.digest, *purpose)).encode()).hexdigest())

    def dice(self) -> Random:
        return Random(self.digest)

    def uniform(self, key: str) -> str:
        """SQL for a number from 0 to 1 that depends only on this secret and the expression `key`."""
        return f"(md5_number_lower('{self.digest[:32]}' || ({key})::VARCHAR)::DOUBLE / 2 ** 64)"


class Family(ABC):
    name: ClassVar[str]
    kind: ClassVar[str]
    # What each level asks for, from 1 up.
    levels: ClassVar[Mapping[int, str]]
    # For each level in the suite `open`, how many of its first tasks are.
    open_tasks: ClassVar[Mapping[int, int]] = {}
    # The most that a baseline may earn before the scale is set.
    highest_floor: ClassVar[float] = 0
    # Whether another task's view of the tables would give the answer away.
    original_tells: ClassVar[bool] = True
    # The packages, besides the family's own, whose code shapes its keys.
    made_with: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def brief(self, level: int, number: int) -> Brief: ...

    @abstractmethod
    def candidates(self, level: int, number: int, secret: Secret, shop: Workshop) -> Iterator[Candidate]:
        """A bounded number of draws for that brief. `secret` is the same for all of a family's tasks."""

    def gold_sql(self, level: int, number: int) -> str:
        """A right answer on every warehouse, where nothing is hidden."""
        return ""

    def traps(self, level: int, number: int) -> list[tuple[str, str]]:
        """Plausible mistakes in the gold query, each with its script."""
        return []

    def held_out_as(self, level: int, number: int) -> str:
        """Tasks that give the same text are in the same split."""
        return f"{self.name}_{level}_{number}"

    def proven(self, candidate: Candidate, shop: Workshop) -> Drawing | str:
        """The drawing with its baselines' figures, or its fault. The reference must pass, and no baseline earn much."""
        drawing, kind, key = candidate.drawing, kind_named(self.kind), candidate.key("")

        def verdict(sql: str) -> Verdict:
            return kind.verdict(key, Answer({ANSWER: shop.rows(sql)}))

        with shop.overlaid(drawing.overlay or Overlay("", ())):
            if not (reference := verdict(drawing.reference_sql)):
                return f"the reference fails ({reference.reason})"
            baselines = tuple(each.model_copy(update={"raw": verdict(each.sql).score}) for each in drawing.baselines)
        for baseline in (each for each in baselines if each.raw > self.highest_floor):
            return f"the baseline that {baseline.name} earns {baseline.raw:.2f}"
        return drawing.model_copy(update={"baselines": baselines})


@cache
def family_names() -> list[str]:
    return sorted(each.name for each in files(_PACKAGE).iterdir() if each.joinpath("__init__.py").is_file())


def family_named(name: str) -> Family:
    family: Family = import_module(f"{_PACKAGE}.{name}").FAMILY
    return family
