"""Whether the runtime-free score prefers right answers, on answers that it was not built from.

It was tuned on the example answers to the train split of `core`. These are the test split's, and those to `metric`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from statistics import fmean

from sqlglot.errors import SqlglotError

import fiveboro
from benchmarks.measure import Figure
from fiveboro.harness.grading.judge import verdict_of
from fiveboro.harness.predictions.files import read_predictions
from fiveboro.harness.training.proxy import Proxy
from fiveboro.tasks.evidence.mutants import mutants_of
from fiveboro.tasks.keys.keeping import by_date, key_for
from fiveboro.tasks.keys.record import Depth
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.storage.store import Store

_EXAMPLES = Path(__file__).parents[1] / "examples"
_MUTANTS = 5
_TEMPLATE = "SELECT name, count(*) FROM ord_orders JOIN cust_accounts USING (id) WHERE status = 'x' GROUP BY 1"


def beside_execution(data: Path) -> Iterator[Figure]:
    store = Store.open(fiveboro.generate(data / "small", scale="small").path)
    with Sandbox(store, Limits.of(store, timeout=20)) as sandbox, closing(Proxy()) as proxy:
        for suite, path in (("core", "predictions.jsonl"), ("metric", "metric/predictions.jsonl")):
            scripts = {task_id: given.sql for task_id, given in read_predictions(_EXAMPLES / path).items()}
            tasks = [task for task in fiveboro.load_tasks(scripts) if task.family or task.split == "test"]
            yield from _figures(suite, by_date(tasks), scripts, sandbox, proxy)


def _figures(suite, tasks, scripts, sandbox, proxy) -> Iterator[Figure]:
    scores, pairs = {}, Counter()

    def scored(name, task, sql):
        scores.setdefault(name, []).append(score := proxy.assess(task, sql).score)
        return score

    for task in tasks:
        key = key_for(task, sandbox, Depth.AGREEMENT)
        for _, trap in task.mistakes:
            if not verdict_of(task, trap, key, sandbox):
                scored("a trap", task, trap)
        if task.kind == "query":
            scored(
                "the gold query with LIMIT 0",
                task,
                re.sub(r"(\sLIMIT \d+)?[\s;]*$", "\nLIMIT 0", task.gold_sql, count=1),
            )
        scored("a template that does not run", task, _TEMPLATE)
        if not verdict_of(task, scripts[task.id], key, sandbox):
            scored("a blind wrong answer", task, scripts[task.id])
            continue
        right = scored("a blind right answer", task, scripts[task.id])
        with suppress(SqlglotError):
            mutants = mutants_of(scripts[task.id], task.schema_on(None), sandbox.store.manifest.tables, task.id)
            for mutant in islice(mutants, _MUTANTS):
                if verdict_of(task, mutant.sql, key, sandbox).outcome.startswith("wrong"):
                    wrong = scored("its wrong twin", task, mutant.sql)
                    pairs["above" if right > wrong else "below" if right < wrong else "level"] += 1
    detail = f"of {pairs.total()} pairs, {pairs['level']} are level and {pairs['below']} the wrong way round"
    yield Figure(f"{suite}: right answers above their wrong twins", pairs["above"] / pairs.total(), detail, least=0.7)
    for name, found in scores.items():
        most = 0.15 if "LIMIT" in name or "template" in name else None
        yield Figure(f"{suite}: mean score of {name}", fmean(found), f"over {len(found)}", most=most)
