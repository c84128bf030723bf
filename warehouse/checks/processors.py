"""What the processors took and gave back is what they deposit."""

from fiveboro.warehouse.verification.check import Check, Step

# A file that was loaded twice repeats its references.
LEGACY_DAYS = Step(
    "legacy_days",
    """
    SELECT processor_id, utc(processed_local)::DATE AS batch_date, sum(amount) * 100 AS cents
    FROM (
        SELECT DISTINCT ON (reference) intent_id, processed_local, amount FROM pay_legacy_transactions
        WHERE txn_type IN ('SALE', 'CREDIT') AND intent_id IN SLICE OF pay_intents
    )
    LEFT JOIN (FROM pay_intents WHERE intent_id IN SLICE OF pay_intents) USING (intent_id)
    GROUP BY ALL
    """,
)

BATCHES = Check(
    "captures less refunds, chargebacks and fees equal the batches and what is not yet reported",
    """
    WITH current_processor AS (SELECT processor_id FROM pay_processors WHERE platform = 'current'),
    moved (processor_id, batch_date, cents) AS (
        SELECT processor_id, captured_at::DATE, amount_cents FROM pay_captures, current_processor
        UNION ALL SELECT processor_id, refunded_at::DATE, -amount_cents FROM pay_refunds, current_processor
        UNION ALL FROM legacy_days
        UNION ALL SELECT processor_id, occurred_at::DATE, if(status = 'won', 100, -100) * amount
        FROM pay_dispute_events JOIN pay_disputes USING (dispute_id) JOIN pay_intents USING (intent_id)
        WHERE status IN ('opened', 'won')
        UNION ALL SELECT processor_id, assessed_at::DATE, -amount_cents FROM pay_processor_fees
        UNION ALL SELECT processor_id, batch_date, -net_amount * 100 FROM pay_settlement_batches
    )
    SELECT processor_id, batch_date, sum(cents) AS cents_apart FROM moved
    -- A batch is reported the next morning, so those of the extract's own day are still to come.
    WHERE batch_date < DATE '2025-01-31'
    GROUP BY ALL HAVING sum(cents) <> 0
    """,
    steps=(LEGACY_DAYS,),
)

LINES = Check(
    "a settlement batch equals its lines",
    """
    WITH lines AS (
        SELECT batch_id, sum(gross_cents) AS gross, sum(fee_cents) AS fee FROM pay_settlement_lines GROUP BY batch_id
    )
    SELECT batch_id FROM pay_settlement_batches LEFT JOIN lines USING (batch_id)
    WHERE gross IS DISTINCT FROM gross_amount * 100 OR fee <> fee_amount * 100 OR gross - fee <> net_amount * 100
    """,
)
