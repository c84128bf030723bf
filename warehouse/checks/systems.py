"""The logs of our own systems agree with the tables that they speak of."""

from fiveboro.warehouse.verification.check import Check, Step

_LEGACY_FILES = Step(
    "legacy_files",
    """
    SELECT utc(processed_local)::DATE AS file_date, count(*) AS found, count(DISTINCT reference) AS different
    FROM pay_legacy_transactions WHERE intent_id IN SLICE OF pay_intents GROUP BY ALL
    """,
)

LEGACY_LOADS = Check(
    "the legacy processor's files were loaded as often as their rows appear",
    """
    SELECT file_date
    FROM (
        SELECT file_date, count(*) AS loads, sum(row_count) AS loaded FROM sys_load_batches
        WHERE target_table = 'pay_legacy_transactions' GROUP BY file_date
    )
    FULL JOIN (
        SELECT file_date, sum(found) AS found, sum(found) / sum(different) AS copies FROM legacy_files GROUP BY ALL
    ) USING (file_date)
    WHERE loads IS DISTINCT FROM copies OR loaded IS DISTINCT FROM found
    """,
    steps=(_LEGACY_FILES,),
)

OUTAGES = Check(
    "a service does nothing while it is down",
    """
    SELECT service, worked_at
    FROM (
        SELECT 'support_chat' AS service, opened_at AS worked_at FROM sup_tickets WHERE channel = 'chat'
        UNION ALL SELECT 'risk_scorer', scored_at - INTERVAL 1 SECOND FROM risk_order_scores
        UNION ALL SELECT 'warehouse_loader', started_at FROM sys_load_batches
    ) AS work
    JOIN sys_outages USING (service)
    WHERE worked_at >= started_at AND worked_at < ended_at
    """,
)
