"""Rewards a second on warm workers, beside running the same scripts in bare DuckDB, and what episodes leave behind."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

import fiveboro
from benchmarks.bare import bare_seconds
from benchmarks.measure import Figure, seconds_of
from fiveboro.harness.training.rewarding import KINDS
from fiveboro.rewards import Environment, Reward
from fiveboro.warehouse.storage.store import Store

_EPISODES, _WARM_AFTER = 10_000, 3_000


def beside_duckdb(data: Path) -> Iterator[Figure]:
    """A batch has some tasks' gold queries and traps: all differ, and all run to the end."""
    folder = fiveboro.generate(data / "small", scale="small").path
    groups = {"metric": fiveboro.load_tasks(family="metric", count=50), "core": fiveboro.load_tasks()[::10]}
    for group, tasks in groups.items():
        batch = [(task, sql) for task in tasks for sql in {task.gold_sql, *dict(task.mistakes).values()}]
        replies, ids = [sql for _, sql in batch], [task.id for task, _ in batch]
        bare = sum(seconds for _, seconds in bare_seconds(Store.open(folder), batch))
        for kind in KINDS:
            with closing(Reward(kind, folder)) as reward:
                step = partial(reward, replies, replies, task_id=ids)
                assert step().count(1) >= len(tasks)
                seconds = seconds_of(step)
            detail = f"{len(batch) / seconds:.1f} a second against {len(batch) / bare:.1f}, over {len(batch)} scripts"
            most = 1.2 if group == "metric" and kind != "runtime-free" else None
            yield Figure(f"time of {kind} rewards on {group}, times bare DuckDB's", seconds / bare, detail, most=most)


def leaks(data: Path) -> Iterator[Figure]:
    """Each episode has a task of its own. The first few thousand fill the caches, which are bounded."""
    folder = fiveboro.generate(data / "small", scale="small").path
    environment, held = Environment(folder, "both"), []
    for number in range(1, _EPISODES + 1):
        environment.reset(task_id=f"metric_1_{number}", prompt=[])
        environment.run_sql("FROM geo_boroughs", save_as="found")
        environment.submit(*((None, "found") if number % 2 else (f"SELECT {number}", None)))
        assert environment.get_reward() is not None
        if number in (_WARM_AFTER, _EPISODES):
            held.append(_held())
    for name, most in (("MB of memory", 50), ("open files", 0), ("threads", 0), ("processes", 0)):
        before, after = (each[name] for each in held)
        detail = f"{before:,.0f} after {_WARM_AFTER:,} episodes, and {after:,.0f} after {_EPISODES:,}"
        yield Figure(f"more {name}", after - before, detail, most=most)


def _held() -> dict[str, float]:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return {
        "MB of memory": sum(each.memory_info().rss for each in processes) / 1e6,
        "open files": sum(each.num_fds() for each in processes),
        "threads": sum(each.num_threads() for each in processes),
        "processes": len(processes),
    }
