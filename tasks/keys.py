"""The keys stored with a warehouse. One is derived again whenever its task or its warehouse has changed."""

import errno
import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from fiveboro.tasks.derive import NoKeyError, derive_key
from fiveboro.tasks.key import Key
from fiveboro.tasks.task import Task
from fiveboro.warehouse.manifest import KEYS
from fiveboro.warehouse.progress import progress_bar
from fiveboro.warehouse.sandbox.supervisor import Limits, Sandbox
from fiveboro.warehouse.store import Store


def keys_for(tasks: Sequence[Task], store: Store, limits: Limits) -> dict[str, Key | NoKeyError]:
    """Each task's key, or why it has none."""
    made_from = f"{store.manifest.fingerprint} {store.truth_manifest.fingerprint} {version('duckdb')}"
    stamps = {task.id: hashlib.sha256(f"{task.digest} {made_from}".encode()).hexdigest() for task in tasks}
    keys: dict[str, Key | NoKeyError] = {}
    for task in tasks:
        if stored := Key.load(_path(store, task), stamps[task.id]):
            keys[task.id] = stored
    # Tasks of one as-of date share an open database.
    needed = sorted((task for task in tasks if task.id not in keys), key=lambda task: str(task.as_of))
    with Sandbox(store, limits) as sandbox, progress_bar("Deriving keys twice", len(needed)) as advance:
        for task in needed:
            try:
                keys[task.id] = key = derive_key(task, sandbox, stamps[task.id])
                _save(key, _path(store, task))
            except NoKeyError as error:
                keys[task.id] = error
            advance()
    return {task.id: keys[task.id] for task in tasks}


def _path(store: Store, task: Task) -> Path:
    return store.folder / KEYS / f"{task.id}.zip"


def _save(key: Key, path: Path) -> None:
    try:
        key.save(path)
    except OSError as error:
        # A read-only warehouse can still be graded against. Its keys are derived for each run.
        if error.errno not in (errno.EROFS, errno.EACCES):
            raise
