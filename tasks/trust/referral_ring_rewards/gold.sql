WITH RECURSIVE saved_cards AS (
    SELECT p.account_id, p.fingerprint
    FROM pay_methods AS p
    JOIN cust_accounts AS a ON a.account_id = p.account_id
    WHERE a.account_type = 'personal'
),

suspect_referrals AS (
    SELECT DISTINCT r.referrer_account_id, r.referred_account_id
    FROM cust_referrals AS r
    JOIN saved_cards AS mine ON mine.account_id = r.referrer_account_id
    JOIN saved_cards AS theirs ON theirs.account_id = r.referred_account_id AND theirs.fingerprint = mine.fingerprint
),

members AS (
    -- An account has one referrer at most, and an older one, so each group is a tree under its head.
    SELECT DISTINCT referrer_account_id AS head_account_id, referrer_account_id AS account_id
    FROM suspect_referrals
    WHERE referrer_account_id NOT IN (SELECT referred_account_id FROM suspect_referrals)
    UNION ALL
    SELECT m.head_account_id, r.referred_account_id AS account_id
    FROM members AS m
    JOIN suspect_referrals AS r ON r.referrer_account_id = m.account_id
),

rewards AS (
    -- A reward goes to the referrer's wallet, and only its order shows which referral earned it.
    SELECT r.referred_account_id, count(*) AS rewards, sum(w.amount_cents) AS reward_cents
    FROM cust_wallet_entries AS w
    JOIN ord_orders AS o ON o.order_id = w.order_id
    JOIN suspect_referrals AS r ON r.referred_account_id = o.account_id AND r.referrer_account_id = w.account_id
    WHERE w.entry_type = 'referral_reward'
    GROUP BY r.referred_account_id
),

welcomes AS (
    SELECT order_id, -sum(amount_cents) AS discount_cents
    FROM ord_discounts
    WHERE promotion_type = 'welcome'
    GROUP BY order_id
),

spending AS (
    SELECT o.account_id, sum(w.discount_cents) AS discount_cents, sum(o.subtotal) AS sales
    FROM ord_orders AS o
    LEFT JOIN welcomes AS w ON w.order_id = o.order_id
    WHERE o.order_id IN (SELECT order_id FROM ord_status_events WHERE status IN ('delivered', 'collected'))
    GROUP BY o.account_id
)

SELECT
    m.head_account_id,
    count(*) AS accounts,
    coalesce(sum(r.rewards), 0) AS rewards,
    coalesce(sum(r.reward_cents), 0) * 0.01 AS reward_amount,
    coalesce(sum(s.discount_cents), 0) * 0.01 AS welcome_discounts,
    coalesce(sum(s.sales), 0) AS sales
FROM members AS m
LEFT JOIN rewards AS r ON r.referred_account_id = m.account_id
LEFT JOIN spending AS s ON s.account_id = m.account_id
GROUP BY m.head_account_id
HAVING count(*) >= 4
