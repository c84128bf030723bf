"""The back office's rare cases occur on every seed, so these small faults in a gold query give a wrong answer."""

import pytest

import fiveboro
from fiveboro.tasks.evidence.mutants import mutants_of
from fiveboro.tasks.keys.keeping import key_for
from fiveboro.tasks.keys.record import Depth
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.storage.store import Store

# By task, some words of each mutant's description.
CAUGHT = {
    "accrue_month_end_payroll": ["`SUM(hr_payroll_lines.amount)` into MAX"],
    "accrue_unbilled_vendor_costs": ["`MIN(ap_vendors.vendor_id)` into MAX"],
    "book_bad_debt_allowance": ["`SUM(amount)` into MAX", "filter `SUM(amount) <> 0`"],
    "build_vendor_payment_run": [
        "filter `i.document_type",
        "filter `NOT b.is_duplicate`",
        "2024-11-21 to 2024-11-20",
        "`SUM(bills.paid)` into MAX",
        "`SUM(d.net)` into MAX",
    ],
    "chargeback_reserve_by_age": ["45 to 46", "15 to 16"],
    "cheapest_prepaid_vendor_commitments": ["filter `i.document_type"],
    "commission_over_cap_by_brand": ["component = 'card_processing'"],
    "company_days_to_pay_and_dso": ["2024-11-30 to 2024-12-01"],
    "company_receivables_ageing": [
        "`SUM(CASE WHEN invoices.days_overdue BETWEEN",
        "> 60 THEN invoices.balance ELSE 0 END)` into MAX",
        "2024-09-30 to 2024-10-01",
    ],
    "control_account_tie_out": ["2024-10-29 in `mem_billing_attempts.term_last_date"],
    "depreciation_rollforward": ["close_id)` into MIN"],
    "flexed_budget_variance": ["filter `p.fiscal_year"],
    "forecast_accuracy_by_version": ["action = 'closed'"],
    "gift_card_breakage_curve": ["2024-12-01 09:00:00 in `e.recorded_at"],
    "owner_concentration_of_sales": ["`SUM(borough_owners.reassigned_sales)` into MAX"],
    "reapply_receipts_oldest_first": ["moves 2024-07-01"],
    "received_not_invoiced_ageing": ["30 to 29", "90 to 89", "moves 2024-07-01", "entered_at)` into MAX"],
    "refund_development_triangle": ["filter `ref_codes.code_set"],
    "reverse_stale_accruals": ["`SUM(l.debit)` into MAX"],
    "run_rate_revenue_projection": ["effective_from)` into ARG_MIN"],
    "set_company_credit_limits": ["2024-10-30 to 2024-10-29", "30 to 29 in `l.worst", "`SUM(corp_invoices.total)`"],
    "thirteen_week_cash_forecast": ["2024-12-29 to 2024-12-28"],
    "unposted_journals_effect": [
        "4000 to 4001",
        "created_by IS NULL",
        "'awaiting' THEN e.amount ELSE 0 END)` into MAX",
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("task_id", CAUGHT)
def test_a_fault_that_only_a_rare_case_shows_is_caught(small, task_id):
    (task,), store = fiveboro.load_tasks([task_id]), Store.open(small)
    mutants = list(mutants_of(task.gold_sql, task.schema_on(store), store.manifest.tables, seed=task.id))
    with Sandbox(store, Limits.of(store)) as sandbox:
        key = key_for(task, sandbox, Depth.AGREEMENT)
        assert task.rules.verdict(key, task.answer(sandbox, task.gold_sql))
        for words in CAUGHT[task_id]:
            meant = [mutant for mutant in mutants if words in mutant.change]
            assert meant, words
            assert [each.change for each in meant if task.rules.verdict(key, task.answer(sandbox, each.sql))] == []
