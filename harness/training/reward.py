"""The reward function for TRL. `kind` is "execution", "runtime-free" or "both"."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fiveboro.harness.episodes.submission import Submission
from fiveboro.harness.grading.grounds import Folder, LatestGround
from fiveboro.harness.training.completions import Completion, answer_texts
from fiveboro.harness.training.reward_process import RewardProcess
from fiveboro.harness.training.rewarding import KINDS
from fiveboro.runtime.errors import UsageError
from fiveboro.tasks.model.task import Task
from fiveboro.tasks.suite import load_tasks

Warehouses = Folder | Sequence[str | os.PathLike[str]]

_TASKS_IN_MEMORY = 2_048
_log = logging.getLogger("fiveboro")


@dataclass
class _Shared:
    process: RewardProcess
    tasks: dict[str, Task]


# It has no lock, since a fork could copy one that is held.
_shared: dict[tuple[object, ...], _Shared] = {}


@dataclass(frozen=True)
class Reward:
    """Equal ones share their workers, which start with the first call in each process.

    Given several warehouses, an answer earns the least that it earns on any.
    """

    kind: str = "execution"
    warehouse: Warehouses = None
    timeout: float | None = None
    memory: str | int | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise UsageError(f"There is no reward {self.kind!r}. Choose one of {', '.join(KINDS)}.")
        if not isinstance(self.warehouse, str | os.PathLike | None):
            object.__setattr__(self, "warehouse", tuple(self.warehouse))
        if not self.folders:
            raise UsageError("The list of warehouses is empty.")
        # TRL logs each reward under its function's name.
        object.__setattr__(self, "__name__", f"fiveboro_{self.kind.replace('-', '_')}")
        self._open()

    def __call__(
        self, prompts: Sequence[object], completions: Sequence[Completion], **kwargs: Any
    ) -> list[float | None]:
        """`task_id` is a column of the dataset. A row with none, or that could not be graded, gets None, which TRL
        leaves out."""
        if "task_id" not in kwargs:
            raise UsageError("The dataset needs a column task_id. `fiveboro dataset DIR` writes one that has it.")
        # An environment knows what was submitted even where that was a table, which the completion only names.
        environments = kwargs.get("environments") or [None] * len(completions)
        submitted = (getattr(each, "submitted", None) for each in environments)
        given = [
            each if isinstance(each, Submission) else said for each, said in zip(submitted, completions, strict=True)
        ]
        return self.of(kwargs["task_id"], given)

    def of(self, task_ids: Sequence[object], answers: Sequence[Completion | Submission]) -> list[float | None]:
        pairs = enumerate(zip(task_ids, answers, strict=True))
        ours = {row: (str(task_id), answer) for row, (task_id, answer) in pairs if not is_gap(task_id)}
        tasks = self.tasks({task_id for task_id, _ in ours.values()})
        replies = [
            (tasks[task_id], answer if isinstance(answer, Submission) else answer_texts(answer))
            for task_id, answer in ours.values()
        ]
        earned = dict(zip(ours, self._open().process.rewards(replies), strict=True)) if replies else {}
        for fault, task_id in {each: ours[row][0] for row, each in earned.items() if isinstance(each, str)}.items():
            _log.warning("An answer to %s could not be graded. %s", task_id, fault)
        return [each if isinstance(each := earned.get(row), float) else None for row in range(len(answers))]

    def tasks(self, ids: set[str]) -> dict[str, Task]:
        shared = self._open()
        known = shared.tasks = shared.tasks if len(shared.tasks) < _TASKS_IN_MEMORY else {}
        if unseen := {task_id for task_id in ids if task_id not in known}:
            known.update({task.id: task for task in load_tasks(unseen)})
        return {task_id: known[task_id] for task_id in ids}

    def close(self) -> None:
        """Ends this process's workers. A later call starts others."""
        if shared := _shared.pop(self._settings, None):
            shared.process.close()

    @property
    def folders(self) -> list[str | None]:
        given = [self.warehouse] if isinstance(self.warehouse, str | os.PathLike | None) else self.warehouse
        return [os.fspath(folder) if folder else None for folder in given]

    @property
    def _settings(self) -> tuple[object, ...]:
        return self.kind, *self.folders, self.timeout, self.memory

    def _open(self) -> _Shared:
        if shared := _shared.get(self._settings):
            return shared
        folders = self.folders if self.kind != "runtime-free" else []
        warehouses = [LatestGround(folder, self.timeout, self.memory, needs_keys=True) for folder in folders]
        return _shared.setdefault(self._settings, _Shared(RewardProcess(self.kind, warehouses), {}))


def is_gap(task_id: object) -> bool:
    """A mixed dataset fills the other rows with None, NaN or empty text."""
    return task_id is None or str(task_id).strip() in ("", "nan", "<NA>")
