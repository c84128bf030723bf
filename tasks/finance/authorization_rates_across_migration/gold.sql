WITH legacy_tries AS (
    -- A replayed row differs from its original only in its row id.
    SELECT DISTINCT reference, intent_id, response_code, processed_local
    FROM pay_legacy_transactions
    WHERE txn_type = 'AUTH'
),

tries AS (
    -- Both go on New York's clock, which is safe to order by: the window holds no clock change.
    SELECT intent_id, 'legacy_response' AS code_set, response_code AS code, processed_local AS tried_local
    FROM legacy_tries
    UNION ALL
    SELECT
        intent_id,
        'authorization_result',
        result_code,
        attempted_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York'
    FROM pay_attempts
),

results AS (
    SELECT t.intent_id, t.tried_local, c.category
    FROM tries AS t
    ASOF JOIN ref_codes AS c
        ON c.code_set = t.code_set
        AND c.code = t.code
        AND CAST(t.tried_local - INTERVAL 4 HOUR AS DATE) >= c.effective_from
),

payments AS (
    -- The legacy processor does not number its tries.
    SELECT
        intent_id,
        CAST(min(tried_local) - INTERVAL 4 HOUR AS DATE) AS business_date,
        arg_min(category, tried_local) AS first_result,
        bool_or(category = 'approved') AS is_approved,
        count(*) - 1 AS retries
    FROM results
    GROUP BY intent_id
)

SELECT
    r.platform AS processor,
    m.card_type,
    count(*) AS payments,
    round(100 * count(*) FILTER (WHERE p.first_result = 'approved') / count(*), 2) AS first_try_approval_pct,
    count(*) FILTER (WHERE p.first_result = 'issuer_decline') AS issuer_declines,
    count(*) FILTER (WHERE p.first_result = 'technical') AS technical_declines,
    round(100 * avg(CAST(p.is_approved AS INTEGER)) FILTER (WHERE p.first_result <> 'approved'), 2) AS recovered_pct,
    sum(p.retries) AS retries,
    coalesce(sum(i.amount_cents) FILTER (WHERE NOT p.is_approved), 0) * 0.01 AS never_approved_amount
FROM payments AS p
JOIN pay_intents AS i ON i.intent_id = p.intent_id
JOIN pay_methods AS m ON m.method_id = i.method_id
JOIN pay_processors AS r ON r.processor_id = i.processor_id
WHERE p.business_date BETWEEN DATE '2024-04-01' AND DATE '2024-09-30'
GROUP BY r.platform, m.card_type
