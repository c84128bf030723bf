"""Why a generated task is fair on a warehouse."""

from pydantic import BaseModel

from fiveboro.tasks.keys.key import Key, NoKeyError
from fiveboro.tasks.keys.record import Baseline
from fiveboro.tasks.model.task import Task


class Fairness(BaseModel):
    """A task that is not `valid` has no key, and only its `fault`."""

    id: str
    valid: bool
    fault: str | None = None
    story: str | None = None
    hint: str | None = None
    reference_sql: str | None = None
    baselines: tuple[Baseline, ...] = ()
    proof: tuple[str, ...] = ()
    key_rows: int = 0


def fairness_of(task: Task, key: Key | NoKeyError) -> Fairness:
    if isinstance(key, NoKeyError) or key.record.drawing is None:
        return Fairness(id=task.id, valid=False, fault=str(key))
    drawn = key.record.drawing.model_dump(exclude={"overlay", "desk_sql", "scale"})
    return Fairness(id=task.id, valid=True, key_rows=len(next(iter(key.tables.values()))), **drawn)
