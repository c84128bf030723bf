"""What is stored with a key besides its tables: where it came from, and the evidence for it."""

from enum import IntEnum

from pydantic import BaseModel

from fiveboro.warehouse.sandbox.messages import Overlay
from fiveboro.warehouse.storage.manifest import Versioned

KEY_FORMAT_VERSION = 1


class Depth(IntEnum):
    """How much evidence a key must have. Each level takes a few times as long as the one before."""

    AGREEMENT = 0
    TRAPS = 1
    MUTANTS = 2


class TrapOutcome(BaseModel, frozen=True):
    """`killed` means that the trap ran and failed."""

    mistake: str
    killed: bool
    detail: str


class MutantOutcome(BaseModel, frozen=True):
    """Only a survivor's `sql` is kept."""

    kind: str
    change: str
    killed: bool
    sql: str | None


class Mutation(BaseModel, frozen=True):
    """What came of the gold query's canonical form and of its mutants, which `method` made."""

    method: str
    canonical_fault: str | None
    mutants: tuple[MutantOutcome, ...]


class Baseline(BaseModel, frozen=True):
    """An answer that takes no skill. `raw` is what its kind gives it before the scale is set."""

    name: str
    sql: str
    raw: float = 0


class Scale(BaseModel, frozen=True):
    """Raw figures of a simulated task. A `coached` solver reads the tables, and is told part of the truth.

    `luck` is twice the standard error of the reference's score, from one set of futures to another.
    """

    reference: float
    coached: float
    ceiling: float
    luck: float


class Drawing(BaseModel, frozen=True):
    """The hidden side of a generated task. `story` says what was drawn, and `proof` how it was shown to be fair."""

    overlay: Overlay | None = None
    desk_sql: str | None = None
    story: str
    hint: str
    reference_sql: str
    baselines: tuple[Baseline, ...]
    proof: tuple[str, ...] = ()
    scale: Scale | None = None

    @property
    def floor(self) -> float:
        """The best baseline's raw figure, which scores 0."""
        return max((baseline.raw for baseline in self.baselines), default=0)

    def scaled(self, raw: float) -> float:
        """The score of a raw figure, before it is held between 0 and 1."""
        return (raw - self.floor) / ((self.scale.ceiling if self.scale else 1) - self.floor)


class KeyRecord(Versioned, frozen=True):
    """`stamp` names the task, the warehouse and the engine that the key was derived from. Evidence that nothing has
    needed yet is None."""

    stamp: str
    ordered: bool
    gold_seconds: float = 0
    traps: tuple[TrapOutcome, ...] | None = None
    mutation: Mutation | None = None
    drawing: Drawing | None = None
