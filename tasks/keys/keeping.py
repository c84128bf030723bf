"""The keys stored with a warehouse. One is derived again whenever its task or its warehouse has changed."""

import errno
import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from fiveboro.runtime.errors import FiveboroError
from fiveboro.tasks.keys.archive import load_key, save_key
from fiveboro.tasks.keys.key import Key, NoKeyError
from fiveboro.tasks.keys.record import Depth
from fiveboro.tasks.model.task import Task
from fiveboro.warehouse.sandbox.lanes import Lane, run_in_lanes
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.storage.manifest import KEYS
from fiveboro.warehouse.storage.store import Store

_ENGINE = version("duckdb")


class _ReadOnlyError(FiveboroError):
    """The folder of keys refuses writes."""


def keys_for(
    tasks: Sequence[Task],
    store: Store,
    limits: Limits,
    depth: Depth = Depth.TRAPS,
    scheduler: str | None = None,
    must_store: bool = False,
    on_key: Callable[[str, Key | NoKeyError], object] = lambda task_id, key: None,
) -> dict[str, Key | NoKeyError]:
    """Each task's key, or why it has none. A key is stored as soon as it is made, so a second call resumes.

    A read-only warehouse still gives keys, unless they `must_store`.
    """
    keys: dict[str, Key | NoKeyError] = {}

    def keep(task_id: str, key: Key | NoKeyError) -> None:
        keys[task_id] = key
        on_key(task_id, key)

    for task in tasks:
        if (key := load_key(*_place(task, store))) and task.depth_of(key) >= depth:
            keep(task.id, key)
    missing = [task for task in by_date(tasks) if task.id not in keys]
    if missing and must_store:
        _require_writable(store.folder / KEYS)
    title = "Trying traps and mutants" if depth == Depth.MUTANTS else "Deriving keys twice"
    title = "Drawing and proving tasks" if all(task.family for task in missing) else title

    def derive(wanted: Sequence[Task], within: Limits, on_outcome: Callable[[str, Key | NoKeyError], None]) -> None:
        work = {task.id: partial(_key_in_lane, task, store.folder, within, depth, must_store) for task in wanted}
        run_in_lanes(title, work, on_outcome, within.memory, [store.folder, *folders_of(wanted)], scheduler)

    # More lanes fit if each has only what a key usually takes. A failure there is tried again with the whole cap.
    # That would not do for a trap or a draw, for which running out of memory is an outcome.
    if depth == Depth.AGREEMENT and (lean := limits.lean(store)) != limits:
        written = [task for task in missing if not task.family]
        derive(written, lean, lambda task_id, key: keep(task_id, key) if isinstance(key, Key) else None)
    derive([task for task in missing if task.id not in keys], limits, keep)
    store.require_current()
    return {task.id: keys[task.id] for task in tasks}


def key_for(
    task: Task, sandbox: Sandbox, depth: Depth, known: Key | None = None, must_store: bool = False
) -> Key | NoKeyError:
    """The stored key, or the `known` one, with whatever evidence it still lacks for this depth."""
    path, stamp = _place(task, sandbox.store)
    known = known or load_key(path, stamp)
    try:
        key = task.proven(known or task.derive_key(sandbox, stamp), sandbox, depth)
    except NoKeyError as error:
        return error
    if key is not known:
        _save(key, path, must_store)
    return key


def settled(task: Task, sandbox: Sandbox) -> Task:
    """The task as it stands on this warehouse. Only a generated one needs its key for that."""
    if task.family is None:
        return task
    if isinstance(key := key_for(task, sandbox, Depth.AGREEMENT), NoKeyError):
        raise NoKeyError(f"{task.id} cannot be set up on this warehouse. {key}")
    return task.on(key)


def stamp_of(task: Task, store: Store) -> str:
    """What a key must bear to be this task's on this warehouse, wherever that lies."""
    made_from = f"{task.digest} {store.manifest.fingerprint} {store.truth_manifest.fingerprint} {_ENGINE}"
    return hashlib.sha256(made_from.encode()).hexdigest()


def folders_of(tasks: Iterable[Task]) -> list[Path]:
    """What a cluster's workers must see to work on these tasks."""
    return sorted({path for task in tasks for path in task.sources})


def by_date(tasks: Iterable[Task]) -> list[Task]:
    """The quickest order to work in: query tasks of one as-of date share an open database."""
    return sorted(tasks, key=lambda task: (str(task.as_of), task.kind))


def _key_in_lane(
    task: Task, folder: Path, limits: Limits, depth: Depth, must_store: bool, lane: Lane
) -> Key | NoKeyError:
    return key_for(task, lane.sandbox(folder, limits), depth, must_store=must_store)


def _place(task: Task, store: Store) -> tuple[Path, str]:
    return store.folder / KEYS / f"{task.id}.zip", stamp_of(task, store)


def _require_writable(folder: Path) -> None:
    """Only a real write tells: a mount, an access list or a server may refuse what the folder's mode allows."""
    with _storing_in(folder):
        folder.mkdir(exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def _save(key: Key, path: Path, must_store: bool) -> None:
    # A read-only warehouse can still be graded against. What its keys lack is derived for each run.
    with nullcontext() if must_store else suppress(_ReadOnlyError), _storing_in(path.parent):
        save_key(key, path)


@contextmanager
def _storing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise
        raise _ReadOnlyError(
            f"Keys cannot be stored in {folder}: {error.strerror}. Make that folder writable, or derive them in a "
            "copy that is. Grading works without stored keys, but derives them for each run."
        ) from None
