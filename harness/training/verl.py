"""What verl calls: a reward function, and the tools of its agent loop. It goes by their shape, so none imports verl."""

import asyncio
import json
import logging
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, overload

from fiveboro.harness.episodes.submission import Submission
from fiveboro.harness.episodes.tools import TOOLS
from fiveboro.harness.training.reward import Reward, Warehouses, is_gap
from fiveboro.harness.training.rollouts import Rollout
from fiveboro.tasks.suite import is_task, task_folders

DATA_SOURCE = "fiveboro"
# verl copies what a tool leaves in a rollout's `extra_fields` into the reward function's `extra_info`.
_SUBMITTED = "fiveboro_submitted"
_log = logging.getLogger("fiveboro")
_rollouts: dict[int, Rollout] = {}

Extra = Mapping[str, Any] | None


@overload
def compute_score(data_source: str, solution_str: str, *rest: Any, **options: Any) -> float: ...
@overload
def compute_score(*, solution_strs: Sequence[str], **options: Any) -> list[float]: ...
def compute_score(
    data_source: str = DATA_SOURCE,
    solution_str: str = "",
    ground_truth: object = None,
    extra_info: Extra = None,
    *,
    kind: str = "execution",
    warehouse: Warehouses = None,
    timeout: float | None = None,
    memory: str | int | None = None,
    **batch: Any,
) -> float | list[float]:
    """`ground_truth` is the task's id. Any thread may call it. The batch manager gives the first four in the plural.

    verl needs a number, so a row of another dataset earns 0, as does one that could not be graded.
    """
    rows = [(data_source, solution_str, ground_truth, extra_info)]
    if is_batch := "solution_strs" in batch:
        names = ("data_sources", "solution_strs", "ground_truths", "extra_infos")
        rows = list(zip(*(batch.get(name, [None] * len(batch["solution_strs"])) for name in names), strict=True))
    ids = [_task_id(str(source), truth) for source, _, truth, _ in rows]
    answers = [
        Submission(**json.loads(given)) if (given := (extra or {}).get(_SUBMITTED)) else text
        for _, text, _, extra in rows
    ]
    earned = Reward(kind, warehouse, timeout, memory).of(ids, answers) if any(ids) else [0.0] * len(rows)
    return [each or 0.0 for each in earned] if is_batch else earned[0] or 0.0


def _task_id(data_source: str, truth: object) -> str | None:
    if isinstance(truth, str) and not is_gap(truth) and (data_source == DATA_SOURCE or is_task(truth, task_folders())):
        return truth
    _warn_of_no_task(data_source)
    return None


@cache
def _warn_of_no_task(data_source: str) -> None:
    _log.warning("Rows of the data source %r earn 0 where their ground truth is no Fiveboro task's id.", data_source)


@dataclass(frozen=True)
class _Response:
    text: str = ""


class VerlTool:
    """verl creates and releases a tool around each call, so a rollout's state lasts as long as its `agent_data`."""

    def __init__(self, config: Mapping[str, Any], tool_schema: Any) -> None:
        self.tool_schema, self.name = tool_schema, tool_schema.function.name
        self._reward = Reward("execution", config.get("warehouse"), config.get("timeout"), config.get("memory"))

    async def create(self, instance_id: str | None = None, **_: object) -> tuple[str, _Response]:
        return instance_id or self.name, _Response()

    async def execute(
        self, instance_id: str, parameters: Mapping[str, Any], agent_data: Any
    ) -> tuple[_Response, float, dict[str, object]]:
        """A step earns nothing, so no verdict reaches the rollout."""
        if (rollout := _rollouts.get(id(agent_data))) is None:
            task_id = agent_data.tools_kwargs[self.name]["create_kwargs"]["task_id"]
            rollout = _rollouts[id(agent_data)] = Rollout(task_id, self._reward)
            weakref.finalize(agent_data, _end, id(agent_data))
        text = await asyncio.to_thread(rollout.reply, self.name, parameters)
        agent_data.extra_fields[_SUBMITTED] = rollout.submitted and json.dumps(vars(rollout.submitted))
        return _Response(text), 0.0, {}

    async def release(self, instance_id: str, **_: object) -> None:
        return None


def _end(rollout: int) -> None:
    _rollouts.pop(rollout).release()


def tool_configuration(warehouse: Path | None) -> str:
    """For `tool_config_path`. JSON is also YAML."""
    settings = {"type": "native", "warehouse": warehouse and str(warehouse.resolve())}
    tools = [
        {"class_name": "fiveboro.rewards.VerlTool", "config": settings, "tool_schema": each.schema}
        for each in TOOLS.values()
    ]
    return json.dumps({"tools": tools}, indent=2) + "\n"


def tools_kwargs(task_id: str) -> dict[str, object]:
    return {name: {"create_kwargs": {"task_id": task_id}} for name in TOOLS}
