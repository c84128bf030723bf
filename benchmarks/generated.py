"""How long generated tasks take to make, and whether every listed one is valid on several warehouses."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import fiveboro
from benchmarks.measure import Figure, seconds_of
from fiveboro.tasks.keys.keeping import key_for, keys_for
from fiveboro.tasks.keys.key import Key
from fiveboro.tasks.keys.record import Depth
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.storage.manifest import KEYS
from fiveboro.warehouse.storage.store import Store

_WAREHOUSES = [*(("small", seed) for seed in range(1, 6)), ("medium", 6)]


def making(data: Path) -> Iterator[Figure]:
    """One at a time on a warm worker, each with its proof, beside core tasks' keys."""
    store = Store.open(fiveboro.generate(data / "small", scale="small").path)
    shutil.rmtree(store.folder / KEYS, ignore_errors=True)
    groups = {
        "open root_cause": fiveboro.load_tasks(suite="open", family="root_cause")[::2],
        "practice root_cause": fiveboro.load_tasks(family="root_cause", count=15),
        "practice bad_data": fiveboro.load_tasks(family="bad_data", count=15),
        "practice metric": fiveboro.load_tasks(family="metric", count=100),
    }
    with Sandbox(store, Limits.of(store)) as sandbox:
        make = partial(key_for, sandbox=sandbox, depth=Depth.AGREEMENT)
        core = median(seconds_of(partial(make, task)) for task in fiveboro.load_tasks()[::14])
        for suite, tasks in groups.items():
            seconds = [seconds_of(partial(make, task)) for task in tasks]
            detail = (
                f"{median(seconds) / core:.1f} times a core key's; the slowest of {len(tasks)}, {max(seconds):.1f} s"
            )
            most = 0.5 if "metric" in suite else 3
            yield Figure(f"median seconds to make a task of {suite}", median(seconds), detail, most=most)
    shutil.rmtree(store.folder / KEYS)
    seconds_of_core, seconds_of_open = (
        seconds_of(partial(keys_for, fiveboro.load_tasks(suite=suite), store, Limits.of(store), Depth.AGREEMENT))
        for suite in ("core", "open")
    )
    detail = f"{seconds_of_open / seconds_of_core:.1f} times those of core"
    yield Figure("minutes to make all the keys of open", seconds_of_open / 60, detail, most=10)


def validity(data: Path) -> Iterator[Figure]:
    """The open suite, and the practice tasks that are listed by default."""
    tasks = [*fiveboro.load_tasks(suite="open"), *fiveboro.load_tasks(suite="practice")]
    for scale, seed in _WAREHOUSES:
        store = Store.open(fiveboro.generate(data / f"{scale}-{seed}", scale=scale, seed=seed).path)
        keys = keys_for(tasks, store, Limits.of(store), Depth.AGREEMENT)
        faults = [f"{task_id}: {key}" for task_id, key in keys.items() if not isinstance(key, Key)]
        detail = "\n    ".join([f"of {len(tasks)}", *faults])
        yield Figure(f"invalid tasks at {scale} with seed {seed}", len(faults), detail, most=0)
