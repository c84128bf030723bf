"""Couriers are paid what they earned, and at least what the city requires."""

from fiveboro.warehouse.verification.check import Check, balance, band, spells

# Every change of a courier's balance, with the period and the column of the statement that reports it.
_MOVES = """
    dated AS (
        SELECT courier_id, sent_at AS moved_at, 'paid_out' AS heading, -amount * 100 AS cents FROM earn_payouts
        UNION ALL SELECT courier_id, requested_at, 'cashed_out', -amount * 100 FROM earn_instant_cashouts
        UNION ALL SELECT courier_id, returned_at, 'returned', r.amount * 100
        FROM earn_payout_returns AS r JOIN earn_payouts USING (payout_id)
    ),
    moves AS NOT MATERIALIZED (
        SELECT courier_id, moved_at, heading, cents::BIGINT AS cents, pay_period_id
        FROM dated LEFT JOIN earn_pay_periods ON starts_on = date_trunc('week', business_date(moved_at))
        UNION ALL
        SELECT courier_id, earned_at, if(line_type LIKE 'tip%', 'tips', 'trip_pay'), amount_cents, pay_period_id
        FROM earn_lines
        UNION ALL SELECT courier_id, credited_at, 'top_ups', amount_cents, pay_period_id
        FROM earn_minimum_pay_adjustments
        UNION ALL SELECT courier_id, awarded_at, 'quest_bonuses', amount_cents, pay_period_id
        FROM earn_quest_awards JOIN earn_quest_enrollments USING (enrollment_id) JOIN earn_quests USING (quest_id)
    )
"""

WORK_WEEKS = """
    work_weeks AS (
        SELECT *, (trip_pay + quest_bonuses + top_ups) * 100 AS pay_cents, trip_seconds + on_call_seconds AS seconds
        FROM earn_time_summaries
        JOIN earn_pay_periods USING (pay_period_id)
        LEFT JOIN earn_statements USING (courier_id, pay_period_id)
    )
"""

BALANCES = Check(
    "a courier's opening balance, plus earned, less paid, is the closing balance and the next opening one",
    """
    SELECT statement_id FROM earn_statements
    QUALIFY opening_balance <> lag(closing_balance, 1, 0) OVER (PARTITION BY courier_id ORDER BY pay_period_id)
        OR closing_balance
            <> opening_balance + trip_pay + tips + quest_bonuses + top_ups - paid_out + returned - cashed_out
    """,
)

STATEMENTS = Check(
    "a courier's statement equals its lines, bonuses, top-ups and transfers",
    f"""
    WITH {_MOVES},
    stated AS (
        UNPIVOT (
            SELECT courier_id, pay_period_id, trip_pay, tips, quest_bonuses, top_ups, returned,
                -paid_out AS paid_out, -cashed_out AS cashed_out
            FROM earn_statements
        ) ON COLUMNS(* EXCLUDE (courier_id, pay_period_id)) INTO NAME heading VALUE amount
    )
    SELECT courier_id, pay_period_id, heading, sum(cents) AS cents_apart
    FROM (
        SELECT courier_id, pay_period_id, heading, cents FROM moves
        UNION ALL SELECT courier_id, pay_period_id, heading, -amount * 100 FROM stated
    )
    GROUP BY ALL HAVING sum(cents) <> 0
    """,
)

PAYOUTS = Check(
    "a courier's closing balance is paid in full to the account then on file",
    """
    WITH sent AS (
        SELECT p.*, a.bank_account_id AS on_file
        FROM earn_payouts AS p
        ASOF LEFT JOIN cour_bank_accounts AS a ON a.courier_id = p.courier_id AND p.sent_at >= a.added_at
    )
    SELECT statement_id, closing_balance, amount FROM earn_statements AS s LEFT JOIN sent USING (statement_id)
    WHERE coalesce(amount, 0) <> greatest(closing_balance, 0)
        OR sent.courier_id <> s.courier_id OR sent_at <= issued_at OR bank_account_id IS DISTINCT FROM on_file
    """,
)

CASHOUTS = Check(
    "no cash-out overdraws a courier's balance",
    f"""
    WITH {_MOVES},
    cashouts AS (SELECT DISTINCT courier_id, requested_at, requested_at::DATE AS day FROM earn_instant_cashouts),
    by_day AS NOT MATERIALIZED (SELECT *, moved_at::DATE AS day FROM moves),
    days AS (
        SELECT courier_id, day, sum(sum(cents)) OVER (PARTITION BY courier_id ORDER BY day) AS closing
        FROM by_day GROUP BY courier_id, day
    )
    SELECT courier_id, requested_at
    FROM cashouts JOIN days USING (courier_id, day) JOIN by_day USING (courier_id, day)
    GROUP BY courier_id, requested_at, closing HAVING closing - sum(if(moved_at > requested_at, cents, 0)) < 0
    """,
)

TIPS = balance(
    "the tips that couriers earn equal customers' final tips on delivered orders",
    "order_id",
    """
    WITH final_tips AS (
        SELECT order_id, coalesce(changed, amount) AS amount
        FROM ord_tips
        FULL JOIN (SELECT order_id, arg_max(new_amount, changed_at) AS changed FROM ord_tip_changes GROUP BY order_id)
            USING (order_id)
    )
    SELECT order_id, (amount * -100)::BIGINT AS amount FROM final_tips ANTI JOIN ord_cancellations USING (order_id)
    UNION ALL SELECT order_id, amount_cents FROM earn_lines WHERE line_type IN ('tip', 'tip_change')
    """,
)

BASE_PAY = Check(
    "every trip earns its courier the base pay of the rate card in force",
    f"""
    WITH placed AS (
        SELECT trip_id, t.courier_id, delivery_count, distance_m, territory, s.business_date AS day
        FROM dsp_trips AS t
        JOIN cour_shifts AS s USING (shift_id)
        JOIN {spells("geo_zone_territories", "zone_id", "effective_from")} AS z
            ON z.zone_id = t.zone_id AND s.business_date >= effective_from AND s.business_date < until
        WHERE trip_id IN SLICE OF dsp_trips
    ),
    priced AS (
        SELECT trip_id, courier_id, rate_card_id,
            per_trip_cents + per_delivery_cents * delivery_count + (per_km_cents * distance_m + 500) // 1000 AS cents
        FROM placed AS p
        LEFT JOIN {spells("earn_rate_cards", "territory", "effective_from")} AS c
            ON c.territory = p.territory AND day >= effective_from AND day < until
    ),
    paid AS (FROM earn_lines WHERE line_type = 'base' AND trip_id IN SLICE OF dsp_trips)
    SELECT trip_id, cents, amount_cents FROM priced FULL JOIN paid USING (trip_id, courier_id, rate_card_id)
    WHERE cents IS DISTINCT FROM amount_cents
    """,
)

QUESTS = Check(
    "a quest's bonus goes to exactly those who enrolled and finished its trips",
    """
    WITH days AS (
        SELECT courier_id, pay_period_id, business_date(earned_at) AS day, count(*) AS trips
        FROM earn_lines WHERE line_type = 'base' GROUP BY ALL
    ),
    progress AS (
        SELECT enrollment_id, target_trips, bonus_cents, sum(trips) FILTER (day BETWEEN starts_on AND ends_on) AS trips
        FROM earn_quest_enrollments JOIN earn_quests USING (quest_id) LEFT JOIN days USING (courier_id, pay_period_id)
        GROUP BY ALL
    )
    SELECT enrollment_id FROM progress LEFT JOIN earn_quest_awards USING (enrollment_id)
    WHERE amount_cents IS DISTINCT FROM if(trips >= target_trips, bonus_cents, NULL) OR trips_finished <> trips
    """,
)

TIME = Check(
    "a courier's time summary equals the period's shift segments",
    """
    WITH spent AS (
        SELECT courier_id, date_trunc('week', s.business_date)::DATE AS starts_on, state,
            date_diff('second', g.started_at, g.ended_at) AS seconds
        FROM cour_shift_segments AS g JOIN cour_shifts AS s USING (shift_id)
        UNION ALL SELECT courier_id, starts_on,
            unnest(['trip', 'on_call', 'paused']), unnest([-trip_seconds, -on_call_seconds, -paused_seconds])
        FROM earn_time_summaries JOIN earn_pay_periods USING (pay_period_id)
    )
    SELECT courier_id, starts_on, state, sum(seconds) AS seconds_apart FROM spent GROUP BY ALL HAVING sum(seconds) <> 0
    """,
)

INDIVIDUAL_MINIMUM = Check(
    "each courier's pay meets the minimum for their trip time",
    f"""
    WITH {WORK_WEEKS},
    -- The planted breach: in these weeks, a courier who had cashed out and fell short got no top-up at all.
    passed_over AS (
        SELECT courier_id, date_trunc('week', business_date(requested_at)) AS starts_on FROM earn_instant_cashouts
        WHERE starts_on BETWEEN DATE '2024-06-03' AND DATE '2024-09-29'
    )
    SELECT courier_id, pay_period_id, pay_cents
    FROM work_weeks AS w
    ANTI JOIN passed_over AS p ON p.courier_id = w.courier_id AND p.starts_on = w.starts_on AND w.top_ups = 0
    WHERE coalesce(pay_cents, 0) * 3600 < minimum_hourly_cents * trip_seconds
    """,
)

FLEET_MINIMUM = Check(
    "the fleet's pay meets the minimum for all trip and on-call time, and a fleet top-up adds not a cent more",
    f"""
    WITH {WORK_WEEKS},
    fleet AS (
        SELECT pay_period_id, sum(pay_cents) AS paid, (sum(seconds * minimum_hourly_cents) + 3599) // 3600 AS required
        FROM work_weeks GROUP BY pay_period_id
    )
    FROM fleet
    WHERE paid < required OR paid > required AND pay_period_id IN (
        SELECT pay_period_id FROM earn_minimum_pay_adjustments WHERE requirement = 'fleet'
    )
    """,
)

_HOURLY = f"""
    WITH {WORK_WEEKS}
    SELECT quarter(starts_on) AS quarter, sum(pay_cents) * 36 / sum(seconds) AS value FROM work_weeks GROUP BY ALL
"""

HOURLY_PAY_BEFORE = band("couriers' pay per hour in Q1", 17.96, 19.5, f"FROM ({_HOURLY}) WHERE quarter = 1")

HOURLY_PAY_AFTER = band(
    "couriers' pay per hour in each later quarter", 19.56, 21, f"FROM ({_HOURLY}) WHERE quarter > 1"
)

PAY_PER_DELIVERY = band(
    "couriers' pay per delivery in Q4",
    7,
    8.8,
    """
    WITH periods AS (FROM earn_pay_periods WHERE starts_on >= DATE '2024-09-30')
    SELECT sum(trip_pay + quest_bonuses + top_ups) / (
        SELECT sum(delivery_count) FROM dsp_trips WHERE accepted_at >= utc(TIMESTAMP '2024-09-30 04:00')
    ) AS value
    FROM earn_statements SEMI JOIN periods USING (pay_period_id)
    """,
)
