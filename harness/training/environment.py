"""An agent's tools, in the shape of TRL's `environment_factory`."""

from collections.abc import Callable
from typing import TypeVar

from fiveboro.harness.episodes.submission import Submission
from fiveboro.harness.episodes.tools import TOOLS
from fiveboro.harness.training.reward import Reward, Warehouses, is_gap
from fiveboro.harness.training.rollouts import Rollout
from fiveboro.runtime.errors import UsageError

Method = TypeVar("Method", bound=Callable[..., str])


def _tool(method: Method) -> Method:
    """transformers reads a tool's description from a docstring in Google's style."""
    tool = TOOLS[method.__name__]
    arguments = "".join(f"\n    {name}: {about['description']}" for name, about in tool.properties.items())
    method.__doc__ = tool.description + f"\n\nArgs:{arguments}" * bool(arguments)
    return method


class Environment:
    """One rollout at a time. TRL offers every public method as a tool, but for `reset` and `get_reward`."""

    def __init__(
        self,
        warehouse: Warehouses = None,
        kind: str = "execution",
        timeout: float | None = None,
        memory: str | int | None = None,
    ) -> None:
        self._reward = Reward(kind, warehouse, timeout, memory)
        self._rollout: Rollout | None = None

    def reset(self, **row: object) -> str | None:
        """Starts the task that the dataset's row names. If the row has no prompt, this returns one."""
        if "task_id" not in row:
            raise UsageError("The dataset needs a column task_id. `fiveboro dataset DIR --mode agent` writes one.")
        if self._rollout:
            self._rollout.release()
        self._rollout = None
        if is_gap(row["task_id"]):
            return None
        self._rollout = Rollout(str(row["task_id"]), self._reward)
        return None if row.get("prompt") is not None else "\n".join(each["content"] for each in self._rollout.prompt)

    def get_reward(self) -> float | None:
        """Ends the rollout. TRL leaves out a None, which is for a failure on our side or a row with no task."""
        if (rollout := self._rollout) is None:
            return None
        rollout.release()
        if rollout.submitted is None:
            return None if rollout.failed_on_our_side else 0.0
        return self._reward.of([rollout.task.id], [rollout.submitted])[0]

    @property
    def submitted(self) -> Submission | None:
        return self._rollout.submitted if self._rollout else None

    @_tool
    def list_tables(self) -> str:
        return self._call("list_tables")

    @_tool
    def describe_table(self, name: str) -> str:
        return self._call("describe_table", name=name)

    @_tool
    def search_handbook(self, query: str) -> str:
        return self._call("search_handbook", query=query)

    @_tool
    def run_sql(self, sql: str, rows: int | None = None, save_as: str | None = None) -> str:
        return self._call("run_sql", sql=sql, rows=rows, save_as=save_as)

    @_tool
    def run_python(self, code: str) -> str:
        return self._call("run_python", code=code)

    @_tool
    def submit(self, sql: str | None = None, table: str | None = None) -> str:
        return self._call("submit", sql=sql, table=table)

    def _call(self, tool: str, **arguments: object) -> str:
        if self._rollout is None:
            raise UsageError("There is no task. Call reset(task_id=...) first.")
        return self._rollout.reply(tool, {name: value for name, value in arguments.items() if value is not None})
