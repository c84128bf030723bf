WITH RECURSIVE lineage AS (
    SELECT
        account_id,
        CASE WHEN account_type = 'personal' THEN signup_channel ELSE 'internal' END AS origin,
        0 AS generation
    FROM cust_accounts
    WHERE account_id NOT IN (SELECT referred_account_id FROM cust_referrals)
    UNION ALL
    SELECT r.referred_account_id AS account_id, l.origin, l.generation + 1 AS generation
    FROM lineage AS l
    JOIN cust_referrals AS r ON r.referrer_account_id = l.account_id
),

cohort AS (
    -- An internal account is never referred. The business day starts at 09:00 UTC in January and 08:00 in October.
    SELECT l.account_id, l.origin, least(l.generation, 3) AS generation, a.opened_at + INTERVAL 90 DAY AS matures_at
    FROM lineage AS l
    JOIN cust_accounts AS a ON a.account_id = l.account_id
    WHERE l.generation > 0
        AND a.opened_at >= TIMESTAMP '2024-01-01 09:00:00'
        AND a.opened_at < TIMESTAMP '2024-10-01 08:00:00'
),

sales AS (
    SELECT c.account_id, sum(o.subtotal) AS sales
    FROM cohort AS c
    JOIN ord_orders AS o ON o.account_id = c.account_id AND o.placed_at < c.matures_at
    WHERE o.order_id IN (SELECT order_id FROM ord_status_events WHERE status IN ('delivered', 'collected'))
    GROUP BY c.account_id
),

onward AS (
    SELECT c.account_id, count(*) AS referrals
    FROM cohort AS c
    JOIN cust_referrals AS r ON r.referrer_account_id = c.account_id AND r.referred_at < c.matures_at
    GROUP BY c.account_id
),

rewards AS (
    -- A reward goes to the referrer's wallet, and only its order shows who was brought in.
    SELECT o.account_id, sum(w.amount_cents) AS cents
    FROM cust_wallet_entries AS w
    JOIN ord_orders AS o ON o.order_id = w.order_id
    WHERE w.entry_type = 'referral_reward'
    GROUP BY o.account_id
)

SELECT
    c.origin,
    c.generation,
    count(*) AS accounts,
    count(s.account_id) AS activated,
    coalesce(sum(s.sales), 0) AS sales_90_days,
    coalesce(sum(n.referrals), 0) AS onward_referrals,
    coalesce(sum(w.cents), 0) * 0.01 AS rewards
FROM cohort AS c
LEFT JOIN sales AS s ON s.account_id = c.account_id
LEFT JOIN onward AS n ON n.account_id = c.account_id
LEFT JOIN rewards AS w ON w.account_id = c.account_id
GROUP BY c.origin, c.generation
