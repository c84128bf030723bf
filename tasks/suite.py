"""Finds tasks by their folders. There is no registry."""

import difflib
import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from fiveboro.tasks.task import Task
from fiveboro.warehouse.errors import FiveboroError, UsageError

ROOT = Path(__file__).parent


def task_folders() -> dict[str, Path]:
    """Every task's folder by id, in the order of area and then id."""
    folders: dict[str, Path] = {}
    for path in sorted(ROOT.glob("*/*/task.toml")):
        if (other := folders.setdefault(path.parent.name, path.parent)) != path.parent:
            raise FiveboroError(f"Two tasks have one id: {other} and {path.parent}. Rename one.")
    return folders


def load_tasks(ids: Iterable[str] | None = None) -> list[Task]:
    """All tasks, or those with the given ids, in the order of area and then id."""
    folders = task_folders()
    wanted = set(folders if ids is None else [ids] if isinstance(ids, str) else ids)
    for task_id in sorted(wanted - set(folders)):
        raise UsageError(unknown_task(task_id, folders))
    return [Task.read(folder) for task_id, folder in folders.items() if task_id in wanted]


def unknown_task(task_id: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(task_id[:200], known, n=1)
    hint = f"Did you mean {close[0]}?" if close else "`fiveboro tasks` lists the ids."
    return f"There is no task {task_id[:200]!r}. {hint}"


def suite_digest(tasks: Iterable[Task]) -> str:
    return hashlib.sha256(" ".join(f"{task.id}:{task.digest}" for task in tasks).encode()).hexdigest()
