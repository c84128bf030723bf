import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fiveboro
from fiveboro import FiveboroError, Run
from fiveboro.harness.grading.grounds import Ground
from fiveboro.harness.grading.replay import replay
from fiveboro.harness.transports.carriers import TRANSPORTS, PathError

AWKWARD = st.text(st.sampled_from("'\"\\$`;\n\r (){}a\0é\ud83d\ude00") | st.characters())


@given(AWKWARD, st.sampled_from(["json", "shell-escaped"]))
def test_an_escaped_transport_changes_nothing(sql, name):
    assert TRANSPORTS[name].carry(sql) == sql


@pytest.mark.parametrize(
    ("name", "sent", "arrives"),
    [
        ("shell-unescaped", "SELECT \"order\" FROM t WHERE a = 'b; c' > 1", "SELECT order FROM t WHERE a = 'b; c' > 1"),
        ("shell-unescaped", 'SELECT 1 AS "two words" FROM t', "SELECT 1 AS two"),
        ("shell-unescaped", "SELECT '$5', '$USD', '${x}y', '$.a', '`id`$(id)$'", "SELECT '', '', 'y', '$.a', '$'"),
        ("shell-unescaped", r"SELECT \"a\", '\d \\ \$5'", r"""SELECT "a", '\d \ $5'"""),
        ("shell-unescaped", "SELECT '\"'", None),
        ("shell-unescaped", "SELECT '`'", None),
        ("join-lines", "SELECT 1 -- one\r\nFROM t", "SELECT 1 -- one FROM t"),
        ("split-semicolons", "SELECT 1; -- a; b\nSELECT 2;", "SELECT 1\n; -- a\n; b\nSELECT 2"),
        ("split-semicolons", "SELECT 'a;b'", None),
    ],
)
def test_what_a_rough_transport_does(name, sent, arrives):
    if arrives is None:
        with pytest.raises(PathError):
            TRANSPORTS[name].carry(sent)
    else:
        assert TRANSPORTS[name].carry(sent) == arrives


@pytest.mark.slow
def test_a_replay_blames_the_path_only_for_what_it_broke(tiny, own_task, tmp_path):
    gold, grounds = (own_task / "gold.sql").read_text(), [Ground.open(tiny)]
    for sql, blame in ((gold, "path"), (gold.replace("* 2", "* 3"), "generation")):
        reply = f'Here:\n```sql\n-- Counts; by "kind of order"\n{sql}\n```'
        first = Run.load(fiveboro.grade({own_task.name: reply}, tiny, out=tmp_path / blame).folder)
        (direct,) = first.results
        for name in ("json", "shell-escaped"):
            (same,) = replay(first, name, grounds, None).results
            assert (same.outcome, same.reason, same.sql) == (direct.outcome, direct.reason, direct.sql)
        (joined,) = replay(first, "join-lines", grounds, None).results
        assert (joined.outcome, joined.blame, joined.reply, joined.written_sql) == ("no_sql", blame, reply, direct.sql)
        texts = {"reply": reply, "extract": direct.sql, "transport join-lines": joined.sql}
        assert {step.name: step.digest for step in joined.steps} == {
            name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()
        }


def test_a_replay_needs_the_warehouse_of_its_run(tiny, small, own_task):
    with pytest.raises(FiveboroError, match="another warehouse, of 20,000 orders"):
        replay(fiveboro.grade({}, tiny), "json", [Ground.open(small)], None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dialect", "is_pickup"),
    [
        ("sqlite", "iif([fulfillment] = 'pickup', 1, 0)"),
        ("postgres", "fulfillment ~ 'ick'"),
        ("snowflake", "IFF(NVL(fulfillment, '') = 'pickup', TRUE, FALSE)"),
        ("bigquery", '`fulfillment` = "pickup"'),
    ],
)
def test_another_dialect_is_transpiled_on_the_record(tiny, own_task, dialect, is_pickup):
    sql = f"SELECT {is_pickup}, count(*), (count(*) * 2 + 1) / 8.0 FROM ord_orders GROUP BY 1"
    run = fiveboro.grade({own_task.name: sql}, tiny, dialect=dialect)
    (result,) = run.results
    assert (result.outcome, result.written_sql, result.steps[-1].name) == ("pass", sql, f"dialect {dialect}")
    assert result.sql != sql
    assert run.header.setting.labels == [f"transpiled from {dialect}"]


def test_what_cannot_be_transpiled_fails_and_says_so(tiny, own_task):
    (result,) = fiveboro.grade({own_task.name: "SELECT (("}, tiny, dialect="Postgres").results
    assert (result.outcome, result.sql, "cannot translate" in result.reason) == ("error", None, True)


def test_the_proxy_is_measured_against_execution(cli, small, tmp_path):
    same, reworded, trapped = [
        task for task in fiveboro.load_tasks() if task.difficulty == "easy" and not task.ordered and not task.desk
    ][:3]
    answers = {
        same.id: same.gold_sql,
        reworded.id: f"FROM ({reworded.gold_sql.rstrip().rstrip(';')}) LIMIT 100000",
        trapped.id: trapped.trap_scripts[0],
    }
    fiveboro.grade(answers, small, tasks=answers, out=tmp_path / "run")
    (tmp_path / "a.json").write_text(json.dumps(answers))
    found = json.loads(cli("score", "a.json", "--against", "run", "--json").stdout)
    assert (found["answers"], found["false_accepts"], found["false_rejects"]) == (3, [], [reworded.id])
    assert [each["id"] for each in found["scores"] if each["canonical_match"]] == [same.id]
    assert f"False accepts: 1. {trapped.id}" in cli("score", "--against", "run", "--threshold", "0.1").stdout
    assert "False accepts: 0" in cli("score", "--against", "run", "--threshold", "0.5").stdout
