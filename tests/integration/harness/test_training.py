"""The environment, the datasets and verl's tools, called as the trainers call them."""

import asyncio
import gc
import inspect
import json
from contextlib import closing
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.harness.episodes.tools import TOOLS
from fiveboro.harness.training import verl
from fiveboro.harness.training.dataset import Style, export
from fiveboro.harness.training.excerpts import briefing_within, tokens_in
from fiveboro.rewards import Environment, Reward, VerlTool, compute_score
from fiveboro.warehouse.schema import declarations

TABLES = declarations.tables()
METRICS = fiveboro.load_tasks(family="metric", count=60)


def exported(folder, tasks, style, warehouse=None):
    paths = export(folder, tasks, TABLES, style, warehouse)
    return {row["task_id"]: row for path in paths for row in pq.read_table(path).to_pylist()}


def test_trl_finds_the_agents_tools_and_no_others():
    methods = dict(inspect.getmembers(Environment, inspect.isfunction))
    assert {name for name in methods if not name.startswith("_")} == {"reset", "get_reward", *TOOLS}
    for name, tool in TOOLS.items():
        assert list(inspect.signature(methods[name]).parameters)[1:] == list(tool.properties)
        assert all(f"\n    {argument}: " in methods[name].__doc__ for argument in tool.properties)


def test_an_environment_is_reset_for_each_rollout_and_tells_no_verdict(small, tmp_path):
    task, environment = METRICS[1], Environment(small)
    row = exported(tmp_path, [task], Style(is_agent=True))[task.id]
    with closing(Reward("execution", small)) as reward:
        assert (environment.reset(**row), environment.get_reward()) == (None, 0)
        assert task.question in environment.reset(task_id=task.id)
        assert "ord_orders" in environment.list_tables()
        assert "does not exist" in environment.run_sql("FROM nowhere")
        assert environment.submit("SELECT 1") == "Submitted."
        assert "is over" in environment.submit(task.gold_sql)
        assert environment.get_reward() == 0
        environment.reset(**row)
        environment.run_sql(task.gold_sql, save_as="found")
        environment.submit(table="found")
        assert environment.get_reward() == 1
        assert reward([""], ["Done."], task_id=[task.id], environments=[environment]) == [1]
        assert (environment.reset(task_id=None), environment.get_reward()) == (None, None)
    with pytest.raises(FiveboroError, match="column task_id"):
        environment.reset(prompt=[])


class AgentData:
    def __init__(self, row):
        self.tools_kwargs, self.extra_fields = row["extra_info"]["tools_kwargs"], {}


def test_verls_agent_loop_keeps_rollouts_apart_and_frees_them(small, tmp_path):
    task = METRICS[0]
    row = exported(tmp_path, [task], Style(is_agent=True), small)[task.id]
    listed = json.loads((tmp_path / "verl_tools.yaml").read_text())["tools"]
    schemas = [SimpleNamespace(function=SimpleNamespace(**each["tool_schema"]["function"])) for each in listed]
    tools = {tool.name: tool for tool in map(VerlTool, (each["config"] for each in listed), schemas)}

    async def call(data, name, **arguments):
        instance, _ = await tools[name].create(**data.tools_kwargs[name])
        response, reward, _ = await tools[name].execute(instance, arguments, agent_data=data)
        await tools[name].release(instance)
        return response.text, reward

    first, second = AgentData(row), AgentData(row)
    asyncio.run(call(first, "run_sql", sql=task.gold_sql, save_as="found"))
    assert "No saved table" in asyncio.run(call(second, "submit", table="found"))[0]
    assert asyncio.run(call(first, "submit", table="found"))[1] == 0
    with closing(Reward("execution", small)):
        scores = compute_score(
            data_sources=[row["data_source"]] * 2 + ["sums"],
            solution_strs=["Done."] * 3,
            ground_truths=[task.id, task.id, "72"],
            extra_infos=[row["extra_info"] | first.extra_fields, row["extra_info"] | second.extra_fields, None],
            warehouse=small,
        )
    assert (scores, row["agent_name"]) == ([1, 0, 0], "tool_agent")
    del first, second
    gc.collect()
    assert verl._rollouts == {}


@pytest.mark.parametrize("budget", [4_000, 8_000])
def test_a_middle_prompt_fits_and_hides_the_needed_tables_among_others(tmp_path, budget):
    rows = exported(tmp_path, METRICS, Style(budget=budget))
    assert len(rows) >= len(METRICS) - 2
    for task in (task for task in METRICS if task.id in rows):
        system, user = (turn["content"] for turn in rows[task.id]["prompt"])
        shown = {name for name in TABLES if f"CREATE TABLE {name} (" in system}
        assert set(task.needed_tables(TABLES)) < shown
        assert 0.9 * budget < tokens_in(system + user) <= budget
        assert task.gold_sql not in system + user


def test_a_middle_prompt_has_the_rules_that_the_question_turns_on():
    (task,) = fiveboro.load_tasks("late_deliveries_by_weather")
    system = briefing_within(8_000, task, TABLES)
    for rule in ("runs from 04:00", "**Internal accounts**", "`late_grace` in force", "can arrive twice"):
        assert rule in system
    assert "minimum pay rule" not in system


def test_a_prompt_that_cannot_be_made_is_refused(tmp_path):
    for tasks, budget in ((METRICS, 100), (fiveboro.load_tasks("root_cause_1_1"), 8_000)):
        with pytest.raises(FiveboroError, match="No task fits"):
            export(tmp_path, tasks, TABLES, Style(budget=budget))
    with pytest.raises(FiveboroError, match="Choose one"):
        Style(is_agent=True, budget=4_000)
    assert list(tmp_path.iterdir()) == []
