"""The uncommon turns of dispatch and of couriers' pay, which careless SQL gets wrong, occur on every seed."""

import pytest

from fiveboro.warehouse.storage.store import Store
from tests.warehouses import connect

CASES = {
    "a delivery is turned down before the acceptance that is given back": (
        100,
        """
        SELECT delivery_id FROM dsp_offers JOIN dsp_offer_responses USING (offer_id)
        WHERE delivery_id IN (SELECT delivery_id FROM dsp_reassignments)
        GROUP BY ALL HAVING arg_min(response, responded_at) <> 'accepted'
        """,
    ),
    "each month ends with two payouts in a row sent back, of different amounts": (
        12,
        """
        SELECT DISTINCT date_trunc('month', later.sent_at)
        FROM earn_payouts AS later JOIN earn_payouts AS earlier USING (courier_id)
        WHERE date_diff('day', earlier.sent_at, later.sent_at) BETWEEN 5 AND 9 AND later.amount > earlier.amount
            AND day(later.sent_at) > 21
            AND later.payout_id IN (SELECT payout_id FROM earn_payout_returns)
            AND earlier.payout_id IN (SELECT payout_id FROM earn_payout_returns)
        """,
    ),
    "a segment earns commission that nobody budgeted": (
        1,
        """
        SELECT DISTINCT combination_id FROM gl_journal_lines JOIN gl_account_combinations USING (combination_id)
        WHERE account_number = 4000 AND product_line = 'pickup'
            AND combination_id NOT IN (SELECT combination_id FROM gl_budget_lines WHERE version_id = 1)
        """,
    ),
}


@pytest.fixture(scope="module")
def warehouse(small):
    with connect(Store.open(small)) as connection:
        yield connection


@pytest.mark.parametrize("name", CASES)
def test_the_case_occurs(warehouse, name):
    fewest, sql = CASES[name]
    assert len(warehouse.sql(sql).fetchall()) >= fewest


def test_a_week_that_needs_a_top_up_more_often_has_a_cash_out(warehouse):
    """Until the summer, no top-up is passed over."""
    shares = dict(
        warehouse.sql(
            """
            WITH weeks AS (
                SELECT courier_id, pay_period_id, cashed_out > 0 AS has_cashed_out
                FROM earn_statements WHERE pay_period_id <= 22 AND trip_pay >= 20
            )
            SELECT adjustment_id IS NOT NULL, avg(has_cashed_out::INT)
            FROM weeks LEFT JOIN (FROM earn_minimum_pay_adjustments WHERE requirement = 'individual')
                USING (courier_id, pay_period_id)
            GROUP BY ALL
            """
        ).fetchall()
    )
    assert shares[True] > shares[False] + 0.1
