import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import pyarrow.parquet as pq
import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.harness.training.dataset import Style, export
from fiveboro.rewards import Reward, compute_score
from fiveboro.warehouse.schema import declarations

BAD = ["", "SELECT FROM", "DROP VIEW ord_orders", "SELECT '\ud800'", "SELECT error('no')", "(" * 9_000, None]


@pytest.fixture
def gold(own_task):
    return (own_task / "gold.sql").read_text()


@pytest.mark.slow
def test_trl_rewards_take_plain_and_chat_completions_on_warm_workers(tiny, own_task, gold):
    fenced = f"<think>```sql\nSELECT 1\n```</think>So:\n```sql\n{gold}\n```"
    chat = [{"role": "assistant", "content": "Let me see."}, {"role": "assistant", "content": [{"text": fenced}]}]
    call = {"type": "function", "function": {"name": "submit", "arguments": {"sql": gold}}}
    agent = [{"role": "assistant", "tool_calls": [call]}, {"role": "assistant", "content": "Done"}]
    completions = [gold, chat, agent, gold.replace("* 2", "* 3"), *BAD]
    columns = {"task_id": [own_task.name] * len(completions), "trainer_state": None}
    before = psutil.Process().children()
    with closing(pickle.loads(pickle.dumps(Reward("execution", tiny)))) as reward:
        assert reward(prompts=completions, completions=completions, **columns) == [1, 1, 1, 0] + [0] * len(BAD)
        warm = psutil.Process().children()
        assert reward([""], [gold], task_id=[own_task.name]) == [1]
        assert (psutil.Process().children(), reward.__name__) == (warm, "fiveboro_execution")
    assert psutil.Process().children() == before != warm


@pytest.mark.slow
def test_only_a_right_answer_earns_the_whole_reward(tiny, own_task, gold):
    completions = [gold, f"FROM ({gold}) LIMIT 9", gold.replace("* 2", "* 3"), "SELECT 1"]
    with closing(Reward("both", tiny)) as both, closing(Reward("runtime-free", "nowhere")) as free:
        with_both, without = (reward(completions, completions, task_id=[own_task.name] * 4) for reward in (both, free))
    assert with_both[:2] + with_both[3:] == [1, 1, 0]
    assert 0.2 < with_both[2] < 0.5
    assert without[0] == 1 > without[1] > without[3] == 0


def test_a_hard_coded_result_earns_nothing_on_a_list_of_warehouses(tiny, small, own_task, gold):
    with fiveboro.open(tiny) as warehouse:
        rows = warehouse.sql(gold).to_pylist()
    copied = "VALUES " + ", ".join(str(tuple(row.values())) for row in rows)
    completions, ids = [gold, copied, gold.replace("* 2", "* 3"), f"{gold} LIMIT 0"], [own_task.name] * 4
    with closing(Reward("both", tiny)) as one, closing(Reward("both", [tiny, str(small)])) as two:
        assert one.of(ids, completions)[:2] == [1, 1]
        assert two.of(ids, completions) == [1, 0, one.of(ids, completions)[2], 0]
    with pytest.raises(FiveboroError, match="empty"):
        Reward("both", [])


def test_the_rows_that_a_desk_starts_with_earn_nothing(small):
    tasks = [task for task in fiveboro.load_tasks() if "INSERT" in (task.desk_sql or "").upper()][:3]
    with closing(Reward("both", small)) as reward:
        assert reward.of([task.id for task in tasks], ["SELECT 1"] * 3) == [0, 0, 0]


@pytest.mark.slow
def test_verl_calls_from_many_threads(tiny, own_task, gold, monkeypatch):
    monkeypatch.setenv("FIVEBORO_WAREHOUSE", str(tiny))
    replies = [gold, "SELECT 1"] * 16
    with closing(Reward()), ThreadPoolExecutor(16) as threads:
        scores = threads.map(lambda reply: compute_score("fiveboro", reply, own_task.name, {"index": 0}), replies)
        assert list(scores) == [1, 0] * 16


@pytest.mark.slow
def test_our_own_failure_is_not_the_models(tiny, own_task, gold):
    (own_task / "oracle.py").write_text("def oracle(truth): raise KeyError")
    with closing(Reward("both", tiny)) as reward:
        assert reward([""], [gold], task_id=[own_task.name]) == [None]
        with pytest.raises(FiveboroError, match="column task_id"):
            reward([""], [gold])


def test_rows_of_other_datasets_are_left_out(own_task, gold, caplog):
    with closing(Reward("runtime-free")) as reward:
        ids = [None, own_task.name, float("nan"), ""]
        assert reward(ids, [object(), gold, gold, gold], task_id=ids) == [None, 1, None, None]
        score = partial(compute_score, solution_str=gold, kind="runtime-free")
        assert score("renamed", ground_truth=own_task.name) == 1
        for source, truth in (("gsm8k", "72"), ("gsm8k", 72), ("code", {"tests": []}), ("fiveboro", None)):
            assert (score(source, ground_truth=truth), repr(source) in caplog.text) == (0, True)
        with pytest.raises(FiveboroError, match="There is no task 'misspelt'"):
            score("fiveboro", ground_truth="misspelt")


def test_the_dataset_has_a_fixed_split_and_no_answers(tmp_path):
    tasks = fiveboro.load_tasks()
    assert list(export(tmp_path, tasks, declarations.tables(), Style(needed_tables=True)).values()) == [161, 49]
    rows = {row["task_id"]: row for row in pq.read_table(tmp_path / "test.parquet").to_pylist()}
    for task in (task for task in tasks if task.split == "test"):
        system, user = (turn["content"] for turn in rows[task.id]["prompt"])
        assert (task.question in user, task.gold_sql[:80] in system + user) == (True, False)
        assert 0 < system.count("CREATE TABLE") < 40
        assert rows[task.id]["reward_model"]["ground_truth"] == task.id
    with pytest.raises(FiveboroError, match="would overwrite"):
        export(tmp_path, tasks[:1], declarations.tables(), Style(needed_tables=True))
