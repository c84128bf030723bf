"""Cases that sit on the edge of a trust rule occur on every seed."""

import pytest

from .signatures import opened

CASES = {
    "stores are sold on three month ends": """
        SELECT count(DISTINCT effective_from) = 3 FROM mer_store_ownerships
        WHERE effective_from IN ('2024-09-30', '2024-10-31', '2024-12-31')
    """,
    "a kitchen's last inspection is 240 days before October": """
        SELECT count(*) > 0 FROM (
            SELECT store_id FROM mer_inspections WHERE inspected_on < '2024-10-01'
            GROUP BY store_id HAVING DATE '2024-10-01' - max(inspected_on) = 240
        )
    """,
    "a visitor has exactly 100 sessions in a quarter": """
        SELECT count(*) > 0 FROM (
            SELECT visitor_id FROM app_sessions
            WHERE started_at >= '2024-07-01 08:00:00' AND started_at < '2024-10-01 08:00:00'
            GROUP BY visitor_id HAVING count(*) = 100 AND count(account_id) = 0
        )
    """,
    "a card rate is cut on the year's first day": """
        SELECT count(*) >= 2 FROM sys_audit_log
        WHERE field = 'card_processing_bps' AND changed_at::DATE = '2024-01-01' AND new_value::INT < old_value::INT
    """,
    "couriers cash out on New Year's Day": """
        SELECT max(requested_at) >= '2025-01-01 09:00:00' FROM earn_instant_cashouts
    """,
    "a courier is hurt on a last shift on 28 December": """
        SELECT count(*) > 0 FROM cour_incidents JOIN dsp_trips USING (trip_id) JOIN (
            SELECT * FROM cour_shifts QUALIFY business_date = max(business_date) OVER (PARTITION BY courier_id)
        ) USING (shift_id)
        WHERE is_injured AND business_date = '2024-12-28'
    """,
}


@pytest.fixture(scope="module")
def warehouse(small):
    with opened(small) as connection:
        yield connection


@pytest.mark.parametrize("case", CASES)
def test_the_case_occurs(warehouse, case):
    assert warehouse.execute(CASES[case]).fetchone() == (True,)
