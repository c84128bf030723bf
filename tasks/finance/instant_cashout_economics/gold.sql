WITH periods AS (
    SELECT pay_period_id, starts_on, pay_date
    FROM earn_pay_periods
    WHERE starts_on BETWEEN DATE '2024-07-01' AND DATE '2024-09-30'
),

cashouts AS (
    SELECT
        c.courier_id,
        p.pay_period_id,
        CAST(c.amount * 100 AS BIGINT) AS amount_cents,
        CAST(c.fee * 100 AS BIGINT) AS fee_cents,
        greatest(p.pay_date - c.settles_on, 0) AS days_early,
        row_number() OVER (PARTITION BY c.courier_id, p.pay_period_id ORDER BY c.requested_at) AS nth
    FROM earn_instant_cashouts AS c
    JOIN periods AS p
        ON p.starts_on = date_trunc(
            'week', (c.requested_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR
        )
),

usage AS (
    SELECT
        courier_id,
        count(DISTINCT pay_period_id) AS weeks,
        count(*) AS cashouts,
        sum(fee_cents) AS fee_cents,
        sum(25 + ((amount_cents - fee_cents) * days_early * 12 + 18250) // 36500) AS cost_cents,
        sum(least(greatest((amount_cents * 3 + 50) // 100, 100), 300)) FILTER (WHERE nth > 1) AS proposed_cents
    FROM cashouts
    GROUP BY courier_id
),

workers AS (
    SELECT courier_id, count(*) AS weeks
    FROM earn_time_summaries
    WHERE pay_period_id IN (SELECT pay_period_id FROM periods)
    GROUP BY courier_id
),

pay AS (
    SELECT courier_id, sum(trip_pay + quest_bonuses + top_ups) AS amount
    FROM earn_statements
    WHERE pay_period_id IN (SELECT pay_period_id FROM periods)
    GROUP BY courier_id
)

SELECT
    CASE WHEN u.weeks IS NULL THEN 'never' WHEN 2 * u.weeks < w.weeks THEN 'under_half' ELSE 'half_or_more' END AS band,
    count(*) AS couriers,
    coalesce(sum(u.cashouts), 0) AS cashouts,
    coalesce(sum(u.fee_cents), 0) * 0.01 AS fees,
    round(coalesce(sum(u.fee_cents), 0) / sum(p.amount), 3) AS fees_pct_of_pay,
    coalesce(sum(u.fee_cents - u.cost_cents), 0) * 0.01 AS margin,
    coalesce(sum(u.proposed_cents), 0) * 0.01 AS proposed_fees
FROM workers AS w
LEFT JOIN pay AS p ON p.courier_id = w.courier_id
LEFT JOIN usage AS u ON u.courier_id = w.courier_id
GROUP BY band
