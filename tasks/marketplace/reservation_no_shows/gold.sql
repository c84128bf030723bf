WITH slots AS (
    SELECT
        reservation_id,
        courier_id,
        date_diff('second', starts_at, ends_at) AS seconds,
        CAST((starts_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS day
    FROM cour_shift_reservations
    WHERE starts_at >= TIMESTAMP '2024-03-01 09:00:00' AND starts_at < TIMESTAMP '2024-08-31 08:00:00'
),

worked AS (
    SELECT s.reservation_id, sum(date_diff('second', g.started_at, g.ended_at)) AS seconds
    FROM cour_shifts AS s
    JOIN cour_shift_segments AS g ON g.shift_id = s.shift_id
    WHERE g.state <> 'paused'
    GROUP BY s.reservation_id
),

courier_months AS (
    SELECT
        s.courier_id,
        CAST(date_trunc('month', s.day) AS DATE) AS month,
        count(*) AS slots,
        count(*) FILTER (WHERE w.reservation_id IS NULL) AS no_shows,
        sum(s.seconds) FILTER (WHERE w.reservation_id IS NULL) AS missed_seconds,
        sum(s.seconds) AS reserved_seconds,
        sum(w.seconds) AS worked_seconds
    FROM slots AS s
    LEFT JOIN worked AS w ON w.reservation_id = s.reservation_id
    GROUP BY s.courier_id, date_trunc('month', s.day)
)

SELECT
    c.month,
    coalesce(t.tier, 'none') AS tier,
    sum(c.slots) AS slots,
    sum(c.no_shows) AS no_shows,
    count(*) FILTER (WHERE c.no_shows >= 2) AS repeat_couriers,
    round(coalesce(sum(c.missed_seconds), 0) / 3600, 2) AS no_show_hours,
    round(coalesce(sum(c.worked_seconds), 0) / sum(c.reserved_seconds), 4) AS fill_rate
FROM courier_months AS c
LEFT JOIN cour_tier_snapshots AS t ON t.courier_id = c.courier_id AND t.month = c.month - INTERVAL 1 MONTH
GROUP BY c.month, t.tier
