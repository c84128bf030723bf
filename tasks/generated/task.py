"""A task that a family yields, named `<family>_<level>_<number>`."""

import hashlib
import re
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from fiveboro.runtime.errors import UsageError
from fiveboro.tasks.evidence.trials import with_traps
from fiveboro.tasks.generated.drawing import drawn_key
from fiveboro.tasks.generated.family import Family, family_named, family_names
from fiveboro.tasks.keys.key import Key, NoKeyError
from fiveboro.tasks.keys.record import Depth, Drawing
from fiveboro.tasks.model.task import Task, split_of
from fiveboro.warehouse.sandbox.messages import Request, SqlError
from fiveboro.warehouse.sandbox.supervisor import Sandbox

_ID = re.compile(r"([a-z_]+)_(0|[1-9][0-9]{0,8})_(0|[1-9][0-9]{0,8})")
_DIFFICULTIES = {1: "easy", 2: "easy", 3: "medium"}
_OPEN_TURNS = 200
# Drawing and proving a task runs dozens of queries, so it gets the time of many scripts.
_SCRIPTS_IN_A_DRAW = 20


class GeneratedTask(Task, frozen=True):
    """It has a `drawing` only once it stands on a key."""

    family: str
    level: int
    number: int
    # Only an exact key needs exact types, and a scored answer may have DOUBLE.
    columns: dict[str, str]
    desk: dict[str, dict[str, str]]
    drawing: Drawing | None = Field(default=None, repr=False, exclude=True)

    @classmethod
    def of(cls, family: Family, level: int, number: int) -> Self:
        require_level(family, level)
        task_id = f"{family.name}_{level}_{number}"
        return cls(
            **vars(family.brief(level, number)),
            id=task_id,
            kind=family.kind,
            difficulty=_DIFFICULTIES.get(level, "hard"),
            suite=suite_of(task_id),
            family=family.name,
            level=level,
            number=number,
        )

    @classmethod
    def named(cls, task_id: str) -> Self | None:
        """None if the id is not of a family."""
        if not ((parts := _ID.fullmatch(task_id)) and parts[1] in family_names()):
            return None
        return cls.of(family_named(parts[1]), int(parts[2]), int(parts[3]))

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.id} {_source_digest(self.family)}".encode()).hexdigest()

    @property
    def split(self) -> Literal["train", "test"]:
        held_out_as = family_named(self.family).held_out_as(self.level, self.number)
        return "test" if self.suite == "open" else split_of(held_out_as)

    @property
    def gold_sql(self) -> str:
        return family_named(self.family).gold_sql(self.level, self.number)

    @property
    def mistakes(self) -> list[tuple[str, str]]:
        return family_named(self.family).traps(self.level, self.number)

    @property
    def turns(self) -> int:
        return _OPEN_TURNS if self.level in family_named(self.family).open_tasks else super().turns

    @property
    def hint(self) -> str | None:
        return self.drawing.hint if self.drawing else None

    @property
    def desk_sql(self) -> str | None:
        return self.drawing.desk_sql if self.drawing else None

    def derive_key(self, sandbox: Sandbox, stamp: str) -> Key:
        draw = partial(drawn_key, self, self.number, stamp, sandbox.limits.memory, sandbox.threads)
        try:
            found = sandbox.run_oracle(draw, _SCRIPTS_IN_A_DRAW * sandbox.limits.timeout)
        except SqlError as error:
            raise NoKeyError(str(error)) from None
        if isinstance(found, str):
            raise NoKeyError(found)
        return found

    def depth_of(self, key: Key) -> Depth:
        """Drawing a task proves it. Its traps only put names to wrong answers."""
        return Depth.AGREEMENT if key.record.traps is None and self.mistakes else max(Depth)

    def proven(self, key: Key, sandbox: Sandbox, depth: Depth) -> Key:
        return with_traps(key, self.on(key), sandbox) if self.depth_of(key) < depth else key

    def on(self, key: Key) -> Self:
        return self.model_copy(update={"drawing": key.record.drawing})

    def request(self, sql: str, most_rows: int | None = None) -> Request:
        if self.drawing is None:
            raise ValueError(f"{self.id} must stand on its key, or a script would see the tables without its overlay")
        return replace(super().request(sql, most_rows), overlay=self.drawing.overlay)


def suite_of(task_id: str) -> str:
    if not ((parts := _ID.fullmatch(task_id)) and parts[1] in family_names()):
        return "core"
    return "open" if 1 <= int(parts[3]) <= family_named(parts[1]).open_tasks.get(int(parts[2]), 0) else "practice"


def require_level(family: Family, level: int) -> None:
    if level not in family.levels:
        raise UsageError(f"The family {family.name} has no level {level}. Its levels are 1 to {max(family.levels)}.")


@cache
def _source_digest(family: str) -> str:
    """Of all the code that draws the family's tasks."""
    shared = Path(__file__).parent
    packages = (f"fiveboro.tasks.families.{family}", *family_named(family).made_with)
    paths = [path for name in packages for path in sorted(Path(str(files(name))).rglob("*.py"))]
    paths += [shared / "drawing.py", shared / "family.py", *sorted(shared.parent.glob("oracle_*.py"))]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()
