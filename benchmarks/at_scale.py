"""The whole job at `large` and `full`. Each step is long, so each is a part of its own."""

import json
from collections.abc import Iterator
from pathlib import Path

import fiveboro
from benchmarks.generation import built, memory_of
from benchmarks.grading import slowest_gold
from benchmarks.measure import FIVEBORO, GIB, Cost, Figure, cost_of
from fiveboro.generator.engine.plan import SCALES
from fiveboro.tasks.keys.keeping import keys_for
from fiveboro.tasks.keys.key import Key
from fiveboro.tasks.keys.record import Depth
from fiveboro.tasks.suite import load_tasks
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.storage.manifest import KEYS
from fiveboro.warehouse.storage.store import Store

_EXAMPLES = Path(__file__).parents[1] / "examples"
_ONE_OF_EACH_FAMILY = "metric_5_1 bad_data_3_1 root_cause_5_1 forecast_5_1 effect_4_1 decision_5_1 fraud_5_1"


def build_full(data: Path) -> Iterator[Figure]:
    full = built(data, "full")
    yield Figure("GB that full takes on disk", full.bytes / 1e9, str(full), most=50)
    yield memory_of(data, "full")


def verify_large(data: Path) -> Iterator[Figure]:
    yield from _beside_generate("verify", data, most_times=1, most_gib=8)


def keys_of_large(data: Path) -> Iterator[Figure]:
    yield from _beside_generate("keys", data, most_times=2, most_gib=24)
    yield _slowest_gold(data / "large")


def verify_full(data: Path) -> Iterator[Figure]:
    yield _memory("verify", "full", cost_of(*FIVEBORO, "verify", "--warehouse", data / "full"), most=8)


def keys_of_full(data: Path) -> Iterator[Figure]:
    yield _memory("keys", "full", cost_of(*FIVEBORO, "keys", "--warehouse", data / "full"), most=24)
    yield _slowest_gold(data / "full")


def answers(data: Path) -> Iterator[Figure]:
    """The example answers that hold on any warehouse, under the default limits."""
    folder = fiveboro.generate(data / "large", scale="large").path
    deadline = Limits.of(Store.open(folder)).timeout
    for path in (_EXAMPLES / "predictions.jsonl", _EXAMPLES / "metric" / "predictions.jsonl"):
        ids = [json.loads(line)["id"] for line in path.read_text(encoding="utf-8").splitlines()]
        run = fiveboro.grade(path, folder, tasks=ids, out=data / f"large-answers-{path.parent.name}")
        failed = [f"{result.id}: {result.outcome}. {result.reason}" for result in run.results if not result.passed]
        slowest = max(run.results, key=lambda result: result.seconds or 0)
        detail = [f"of {len(ids)}; the slowest, {slowest.id}, took {slowest.seconds:.0f} of {deadline:g} s", *failed]
        yield Figure(f"answers in {path.parent.name} that fail at large", len(failed), "\n    ".join(detail), most=0)


def generated(data: Path) -> Iterator[Figure]:
    """What it costs to draw and prove a task at `large`, beside the same task at `medium`."""
    folders = [fiveboro.generate(data / scale, scale=scale).path for scale in ("medium", "large")]
    growth = SCALES["large"] / SCALES["medium"]
    for task in _ONE_OF_EACH_FAMILY.split():
        for folder in folders:
            (folder / KEYS / f"{task}.zip").unlink(missing_ok=True)
        medium, large = (cost_of(*FIVEBORO, "keys", task, "--warehouse", folder) for folder in folders)
        detail = f"{large.seconds:,.0f} s against {medium.seconds:,.0f} s"
        yield Figure(f"time for {task} at large, times medium's", large.seconds / medium.seconds, detail, most=growth)
        detail = f"{large.peak_bytes / GIB:.1f} GiB against {medium.peak_bytes / GIB:.1f} GiB"
        yield Figure("and its memory", large.peak_bytes / medium.peak_bytes, detail, most=growth)
        yield _reference(task, folders[1])


def _reference(task_id: str, folder: Path) -> Figure:
    """Graded as any answer is, on the task's own tables."""
    store = Store.open(folder)
    (key,) = keys_for(load_tasks(task_id), store, Limits.of(store), Depth.AGREEMENT).values()
    assert isinstance(key, Key)
    assert key.record.drawing
    (result,) = fiveboro.grade({task_id: key.record.drawing.reference_sql}, folder, tasks=[task_id]).results
    return Figure(
        "and its reference's score", result.score or 0, f"{result.outcome}, in {result.seconds or 0:.0f} s", least=0.1
    )


def _beside_generate(command: str, data: Path, most_times: float, most_gib: float) -> Iterator[Figure]:
    build = built(data, "large").cost
    cost = cost_of(*FIVEBORO, command, "--warehouse", data / "large")
    detail = f"{cost.seconds:,.0f} s against {build.seconds:,.0f} s"
    yield Figure(
        f"time for {command} at large, times generate's", cost.seconds / build.seconds, detail, most=most_times
    )
    yield _memory(command, "large", cost, most_gib)


def _memory(command: str, scale: str, cost: Cost, most: float) -> Figure:
    return Figure(f"GiB for {command} at {scale}", cost.peak_bytes / GIB, f"{cost.seconds:,.0f} s", most=most)


def _slowest_gold(folder: Path) -> Figure:
    """A key records how long its gold query took, so a run that is resumed loses none of those times."""
    store = Store.open(folder)
    found = keys_for(load_tasks(), store, Limits.of(store), Depth.AGREEMENT)
    return slowest_gold({name: key.record.gold_seconds for name, key in found.items() if isinstance(key, Key)}, store)
