"""From one prediction to its verdict on one warehouse."""

import time
from contextlib import suppress
from typing import Any

from fiveboro.graders.references import tables_named
from fiveboro.graders.verdict import Verdict
from fiveboro.harness.predictions import Prediction
from fiveboro.harness.run import TaskResult
from fiveboro.tasks.derive import NoKeyError
from fiveboro.tasks.key import Key, Tables
from fiveboro.tasks.keys import Depth, key_for
from fiveboro.tasks.task import ANSWER, Task
from fiveboro.warehouse.sandbox.messages import LONGEST_SCRIPT_BYTES, SqlError
from fiveboro.warehouse.sandbox.supervisor import Sandbox


def result_for(task: Task, prediction: Prediction | None, verdict: Verdict, **findings: Any) -> TaskResult:
    given = {"reply": prediction.raw, "sql": prediction.sql, "extra": prediction.extra} if prediction else {}
    fields = {"id": task.id, "area": task.area, "difficulty": task.difficulty, **vars(verdict), **given, **findings}
    # Validation would reject a reply that is not valid Unicode, and a reply is kept as it came.
    return TaskResult.model_construct(**fields)


def judge(task: Task, prediction: Prediction, sandbox: Sandbox, key_sandbox: Sandbox) -> TaskResult:
    key = key_for(task, key_sandbox, Depth.AGREEMENT)
    if isinstance(key, NoKeyError):
        return result_for(task, prediction, Verdict("unscored", f"The task has no key. {key}"))
    started, mistake = time.monotonic(), None
    try:
        answer, is_cut = _answer(task, prediction, key, sandbox)
    except SqlError as error:
        verdict, seconds = Verdict(error.outcome, error.reason), time.monotonic() - started
    else:
        verdict, seconds = _verdict(answer, is_cut, key), time.monotonic() - started
        # Only a wrong answer is worth the time that the traps take.
        if not verdict and isinstance(with_traps := key_for(task, key_sandbox, Depth.TRAPS, key), Key):
            if is_cut and with_traps.longest > key.longest:
                with suppress(SqlError):
                    answer, is_cut = _answer(task, prediction, with_traps, sandbox)
                    # The first run has failed the answer. This one can only say more about why.
                    verdict = verdict if (fuller := _verdict(answer, is_cut, with_traps)) else fuller
            if not is_cut and (mistake := with_traps.mistake_in(answer)):
                verdict = Verdict(verdict.outcome, f"{verdict.reason} It equals a known wrong answer, which {mistake}.")
    was_read = len(prediction.sql or "") <= LONGEST_SCRIPT_BYTES and verdict.outcome != "no_sql"
    parsed = was_read and not verdict.reason.startswith("Parser Error")
    return result_for(
        task,
        prediction,
        verdict,
        mistake=mistake,
        parsed=parsed,
        missed_tables=_missed_tables(task, prediction.sql, sandbox)
        if parsed and prediction.sql and not verdict
        else (),
        seconds=round(seconds, 3),
    )


def _answer(task: Task, prediction: Prediction, key: Key, sandbox: Sandbox) -> tuple[Tables, bool]:
    if prediction.sql is None:
        return {ANSWER: prediction.result}, False
    result = sandbox.run(task.request(prediction.sql, key.longest))
    return dict(zip(task.results, result.tables, strict=True)), result.is_cut


def _verdict(answer: Tables, is_cut: bool, key: Key) -> Verdict:
    """Rows past a cut were never fetched, so nothing can be said of which are missing."""
    if not is_cut or any(table.num_columns != key.tables[name].num_columns for name, table in answer.items()):
        return key.judge(answer)
    name = max(answer, key=lambda name: len(answer[name]))
    subject = "The answer" if name == ANSWER else f"desk.{name}"
    return Verdict("wrong_shape", f"{subject} has more than {key.longest:,} rows, expected {len(key.tables[name]):,}.")


def _missed_tables(task: Task, sql: str, sandbox: Sandbox) -> tuple[str, ...]:
    known = sandbox.store.manifest.tables
    named = tables_named(sql, known)
    return tuple(table for table in tables_named(task.gold_sql, known) if table not in named)
