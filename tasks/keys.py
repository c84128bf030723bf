"""The keys stored with a warehouse. One is derived again whenever its task or its warehouse has changed."""

import errno
import hashlib
from collections.abc import Iterable, Sequence
from enum import IntEnum
from importlib.metadata import version
from pathlib import Path

from fiveboro.tasks.derive import NoKeyError, derive_key
from fiveboro.tasks.key import Key
from fiveboro.tasks.task import Task
from fiveboro.tasks.trials import MUTATION_METHOD, with_mutants, with_traps
from fiveboro.warehouse.manifest import KEYS
from fiveboro.warehouse.sandbox.lanes import Lanes
from fiveboro.warehouse.sandbox.supervisor import Limits, Sandbox
from fiveboro.warehouse.store import Store

_ENGINE = version("duckdb")


class Depth(IntEnum):
    """How much evidence a key must have. Each level takes a few times as long as the one before."""

    AGREEMENT = 0
    TRAPS = 1
    MUTANTS = 2


def keys_for(
    tasks: Sequence[Task], store: Store, limits: Limits, depth: Depth = Depth.TRAPS
) -> dict[str, Key | NoKeyError]:
    """Each task's key, or why it has none."""
    title = "Trying traps and mutants" if depth == Depth.MUTANTS else "Deriving keys twice"
    with Lanes(limits.memory, len(tasks)) as lanes:
        done = lanes.run(title, lambda task: key_for(task, lanes.sandbox(store, limits), depth), by_date(tasks))
        keys = {task.id: key for task, key in done}
    return {task.id: keys[task.id] for task in tasks}


def key_for(task: Task, sandbox: Sandbox, depth: Depth, known: Key | None = None) -> Key | NoKeyError:
    """The stored key, or the `known` one, with whatever evidence it still lacks for this depth."""
    store = sandbox.store
    made_from = f"{task.digest} {store.manifest.fingerprint} {store.truth_manifest.fingerprint} {_ENGINE}"
    stamp, path = hashlib.sha256(made_from.encode()).hexdigest(), store.folder / KEYS / f"{task.id}.zip"
    known = known or Key.load(path, stamp)
    try:
        key = known or derive_key(task, sandbox, stamp)
        if depth >= Depth.TRAPS and key.record.traps is None:
            key = with_traps(key, task, sandbox)
        if depth >= Depth.MUTANTS and not (key.record.mutation and key.record.mutation.method == MUTATION_METHOD):
            key = with_mutants(key, task, sandbox)
    except NoKeyError as error:
        return error
    if key is not known:
        _save(key, path)
    return key


def by_date(tasks: Iterable[Task]) -> list[Task]:
    """The quickest order to work in: query tasks of one as-of date share an open database."""
    return sorted(tasks, key=lambda task: (str(task.as_of), task.kind))


def _save(key: Key, path: Path) -> None:
    try:
        key.save(path)
    except OSError as error:
        # A read-only warehouse can still be graded against. Its keys are derived for each run.
        if error.errno not in (errno.EROFS, errno.EACCES):
            raise
