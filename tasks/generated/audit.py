"""Why a generated task is fair on a warehouse."""

from pydantic import BaseModel

from fiveboro.tasks.keys.key import Key, NoKeyError
from fiveboro.tasks.keys.record import Baseline, Drawing
from fiveboro.tasks.kinds.relative import Relative
from fiveboro.tasks.model.task import Task


class Marks(BaseModel):
    """A simulated task's raw figures. `out_of_reach` is the share of the scale that the coached solver leaves."""

    unit: str
    baseline: float
    reference: float
    coached: float
    ceiling: float
    out_of_reach: float
    luck: float


class Fairness(BaseModel):
    """A task that is not `valid` has no key, and only its `fault`."""

    id: str
    valid: bool
    fault: str | None = None
    story: str | None = None
    hint: str | None = None
    reference_sql: str | None = None
    reference_score: float | None = None
    baselines: tuple[Baseline, ...] = ()
    marks: Marks | None = None
    proof: tuple[str, ...] = ()
    key_rows: int = 0


def fairness_of(task: Task, key: Key | NoKeyError) -> Fairness:
    if isinstance(key, NoKeyError) or (drawing := key.record.drawing) is None:
        return Fairness(id=task.id, valid=False, fault=str(key))
    failed = {trap.mistake for trap in key.record.traps or () if trap.killed}
    traps = (Baseline(name=mistake, sql=sql) for mistake, sql in task.mistakes if mistake in failed)
    return Fairness(
        id=task.id,
        valid=True,
        reference_score=drawing.scaled(drawing.scale.reference) if drawing.scale else 1,
        marks=_marks(task, drawing),
        key_rows=len(next(iter(key.tables.values()))),
        baselines=(
            *drawing.baselines,
            *traps,
        ),
        **drawing.model_dump(include={"story", "hint", "reference_sql", "proof"}),
    )


def _marks(task: Task, drawing: Drawing) -> Marks | None:
    if not (drawing.scale and isinstance(kind := task.rules, Relative)):
        return None
    out_of_reach = 1 - drawing.scaled(drawing.scale.coached)
    return Marks(unit=kind.unit, baseline=drawing.floor, out_of_reach=out_of_reach, **drawing.scale.model_dump())
