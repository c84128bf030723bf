import json

import pytest

import fiveboro
from fiveboro.report.terminal.disputes import show_dispute
from fiveboro.tasks.evidence.dispute import dispute
from fiveboro.tasks.keys.keeping import key_for
from fiveboro.tasks.keys.record import Depth
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.storage.store import Store

(TASK,) = fiveboro.load_tasks(["late_deliveries_by_weather"])


@pytest.mark.slow
def test_the_audit_of_a_task_shows_all_its_evidence(cli, tiny):
    assert "1 of 1 keys" in cli("keys", TASK.id, "--warehouse", tiny).stdout
    (audit,) = json.loads(cli("audit", TASK.id, "--json", "--warehouse", tiny).stdout)
    assert (audit["gold_sql"], audit["oracle_agrees"], audit["key_rows"] > 0) == (TASK.gold_sql, True, True)
    assert [(trap["sql"], trap["killed"]) for trap in audit["traps"]] == [(sql, True) for sql in TASK.trap_scripts]
    assert "account_type" in audit["columns"]["cust_accounts"]
    assert audit["mutants"]["total"] == 12 == audit["mutants"]["killed"] + len(audit["mutants"]["survivors"])
    shown = cli("audit", TASK.id, "--warehouse", tiny).stdout
    joins, left = audit["mutants"]["kinds"]["join"], [mutant["kind"] for mutant in audit["mutants"]["survivors"]]
    for group, words, total, survived in (
        ("joins", "join mutants", joins, left.count("join")),
        ("others", "mutants other than joins", 12 - joins, len(left) - left.count("join")),
    ):
        assert audit["mutants"][group] == {"total": total, "killed": total - survived}
        assert f"{total - survived} of {total} {words} ({1 - survived / total:.1%}) were killed." in shown
    changes = [mutant["change"] for mutant in audit["mutants"]["survivors"]]
    evidence = (TASK.question, TASK.gold_sql, audit["normalized_sql"], "Key (answer)", TASK.traps[0].mistake, *changes)
    assert [part for part in evidence if part not in shown] == []


@pytest.mark.slow
def test_a_query_is_set_beside_the_gold_in_structure_and_rows(cli, tiny, tmp_path):
    def against(sql, *flags):
        (tmp_path / "mine.sql").write_text(sql, encoding="utf-8-sig")
        done = cli("audit", TASK.id, "--against", "mine.sql", "--warehouse", tiny, *flags)
        assert "\x1b" not in done.stdout + done.stderr
        return done.stdout

    careless = TASK.gold_sql.replace("'personal'", "'staff'")
    found = json.loads(against(careless, "--json"))
    assert found["structure"] == {
        "filters": {
            "only_gold": ["cust_accounts.account_type = 'personal'"],
            "only_query": ["cust_accounts.account_type = 'staff'"],
        }
    }
    assert found["rows"]["answer"]["only_key"]["rows"] != found["rows"]["answer"]["only_query"]["rows"]
    assert "Verdict: error" in against("VACUUM \x1b[2J; SELECT (")


@pytest.mark.slow
def test_a_dispute_names_a_trap_and_finds_nothing_in_the_gold(tiny, capsys):
    store = Store.open(tiny)
    with Sandbox(store, Limits.of(store)) as sandbox:
        key = key_for(TASK, sandbox, Depth.TRAPS)
        same, trapped, broken = (dispute(TASK, key, sql, sandbox) for sql in (TASK.gold_sql, TASK.trap_scripts[0], "("))
    assert (same.verdict.passed, same.structure, same.rows, broken.structure) == (True, {}, {}, None)
    show_dispute(TASK, trapped)
    shown = capsys.readouterr().out
    assert all(words in shown for words in (TASK.traps[0].mistake, "only in the key", "only in your result"))


@pytest.mark.slow
@pytest.mark.parametrize("ids", [[], [TASK.id, "monthly_cohort_retention"]])
def test_a_comparison_takes_one_task(cli, ids):
    assert "Name that task" in cli("audit", *ids, "--against", "mine.sql", status=2).stderr
