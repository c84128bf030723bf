"""Couriers' time adds up, their deliveries are possible, and their work looks like the city's."""

from fiveboro.warehouse.verification.check import Check, Step, balance, band

_TRIPS = Step(
    "trips",
    """
    WITH drops AS (FROM dsp_trip_stops WHERE stop_type = 'dropoff' AND trip_id IN SLICE OF dsp_trips),
    ends AS (
        SELECT trip_id, max(occurred_at) AS ended_at FROM dsp_delivery_events JOIN drops USING (delivery_id)
        WHERE event_type = 'delivered' GROUP BY trip_id
    )
    SELECT trip_id, courier_id, accepted_at, ended_at FROM dsp_trips JOIN ends USING (trip_id)
    WHERE trip_id IN SLICE OF dsp_trips
    """,
)
# A shift as far as its segments reach, with the number of those that do not follow on from the one before.
_SHIFTS = Step(
    "shifts",
    """
    WITH segments AS (
        SELECT *, lag(ended_at) OVER (PARTITION BY shift_id ORDER BY started_at, segment_id) AS follows
        FROM cour_shift_segments WHERE shift_id IN SLICE OF cour_shifts
    )
    SELECT shift_id, courier_id, s.started_at, max(ended_at) AS ended_at,
        count_if((ended_at > g.started_at AND g.started_at = coalesce(follows, s.started_at)) IS NOT TRUE) AS faults
    FROM (FROM cour_shifts WHERE shift_id IN SLICE OF cour_shifts) AS s LEFT JOIN segments AS g USING (shift_id)
    GROUP BY shift_id, courier_id, s.started_at
    """,
)

ONE_TRIP_AT_A_TIME = Check(
    "no courier is on two trips at once",
    """
    SELECT trip_id, courier_id FROM trips
    QUALIFY accepted_at < lag(ended_at) OVER (PARTITION BY courier_id ORDER BY accepted_at, trip_id)
    """,
    steps=(_TRIPS,),
)

SEGMENTS_TILE = Check(
    "segments tile each shift, and a courier's shifts never overlap",
    """
    SELECT shift_id FROM shifts
    QUALIFY faults > 0 OR started_at < lag(ended_at) OVER (PARTITION BY courier_id ORDER BY started_at, shift_id)
    """,
    steps=(_SHIFTS,),
)

TRIP_SEGMENTS = balance(
    "each trip has one segment of its shift and one accepted offer",
    "trip_id, courier_id, accepted_at",
    """
    SELECT trip_id, courier_id, accepted_at, -1001 AS amount FROM dsp_trips WHERE trip_id IN SLICE OF dsp_trips
    UNION ALL SELECT trip_id, courier_id, g.started_at, 1
    FROM cour_shift_segments AS g JOIN cour_shifts USING (shift_id)
    WHERE state = 'trip' AND trip_id IN SLICE OF dsp_trips
    UNION ALL SELECT trip_id, courier_id, responded_at, 1000
    FROM dsp_offers JOIN dsp_offer_responses USING (offer_id)
    WHERE trip_id IS NOT NULL AND trip_id IN SLICE OF dsp_trips
    """,
)

COURIERS_ACTIVE = Check(
    "no courier works while not active",
    """
    SELECT shift_id, status
    FROM (SELECT shift_id, courier_id, unnest([started_at, ended_at]) AS moment FROM shifts) AS m
    ASOF LEFT JOIN cour_status_events AS e ON e.courier_id = m.courier_id AND m.moment >= e.occurred_at
    WHERE status IS DISTINCT FROM 'active'
    """,
    steps=(_SHIFTS,),
)

OFFERED_ONLINE = Check(
    "offers go only to couriers who are online",
    """
    WITH offers AS (SELECT *, offered_at::DATE AS day FROM dsp_offers WHERE offer_id IN SLICE OF dsp_offers),
    near AS (
        SELECT *, unnest(generate_series(started_at::DATE, ended_at::DATE, INTERVAL 1 DAY))::DATE AS day FROM shifts
        WHERE ended_at > (SELECT min(offered_at) FROM offers) AND started_at <= (SELECT max(offered_at) FROM offers)
    ),
    pauses AS (FROM cour_shift_segments SEMI JOIN near USING (shift_id) WHERE state = 'paused')
    SELECT offer_id FROM offers AS o
    LEFT JOIN near AS s
        ON s.courier_id = o.courier_id AND s.day = o.day AND offered_at >= s.started_at AND offered_at < s.ended_at
    LEFT JOIN pauses AS p ON p.shift_id = s.shift_id AND offered_at >= p.started_at AND offered_at < p.ended_at
    WHERE s.shift_id IS NULL OR p.segment_id IS NOT NULL
    """,
    steps=(_SHIFTS,),
)

DELIVERY_EVENTS = Check(
    "a delivery's events come in order and end in one outcome",
    """
    WITH steps AS (
        SELECT
            delivery_id,
            min(occurred_at) FILTER (event_type = 'assigned') AS assigned,
            min(occurred_at) FILTER (event_type = 'arrived_at_store') AS at_store,
            min(occurred_at) FILTER (event_type = 'picked_up') AS picked_up,
            min(occurred_at) FILTER (event_type = 'arrived_at_door') AS at_door,
            min(occurred_at) FILTER (event_type = 'delivered') AS delivered,
            min(occurred_at) FILTER (event_type = 'cancelled') AS cancelled
        FROM dsp_delivery_events WHERE delivery_id IN SLICE OF dsp_deliveries GROUP BY delivery_id
    )
    SELECT delivery_id FROM dsp_deliveries LEFT JOIN steps USING (delivery_id)
    WHERE delivery_id IN SLICE OF dsp_deliveries AND if(
        cancelled IS NULL,
        requested_at < assigned AND assigned < at_store AND at_store < picked_up
            AND picked_up < at_door AND at_door < delivered,
        requested_at < cancelled AND coalesce(assigned, at_store, picked_up, at_door, delivered) IS NULL
    ) IS NOT TRUE
    """,
)

DELIVERED_ALIKE = Check(
    "an order is delivered when its original delivery is",
    """
    SELECT order_id
    FROM (
        SELECT order_id, occurred_at, 1 AS source FROM ord_status_events
        WHERE status = 'delivered' AND order_id IN SLICE OF ord_orders
        UNION ALL SELECT order_id, occurred_at, 2 FROM dsp_delivery_events JOIN dsp_deliveries USING (delivery_id)
        WHERE event_type = 'delivered' AND delivery_type = 'original' AND order_id IN SLICE OF ord_orders
    )
    GROUP BY order_id, occurred_at HAVING min(source) = max(source)
    """,
)

_FOURTH_QUARTER = Step(
    "fourth_quarter",
    """
    SELECT courier_id, date_trunc('week', business_date) AS week, state, sum(delivery_count) AS delivery_count,
        sum(epoch(ended_at - g.started_at)) / 3600 AS hours
    FROM cour_shift_segments AS g JOIN cour_shifts AS s USING (shift_id)
    LEFT JOIN (SELECT trip_id, delivery_count FROM dsp_trips WHERE shift_id IN SLICE OF cour_shifts) USING (trip_id)
    WHERE state <> 'paused' AND business_date BETWEEN DATE '2024-09-30' AND DATE '2024-12-29'
        AND shift_id IN SLICE OF cour_shifts
    GROUP BY ALL
    """,
)

DELIVERIES_PER_HOUR = band(
    "deliveries per hour worked",
    2.2,
    2.8,
    "SELECT sum(delivery_count) / sum(hours) AS value FROM fourth_quarter",
    (_FOURTH_QUARTER,),
)

TRIP_SHARE = band(
    "the trip share of hours worked",
    0.77,
    0.88,
    "SELECT sum(hours) FILTER (state = 'trip') / sum(hours) AS value FROM fourth_quarter",
    (_FOURTH_QUARTER,),
)

WEEKLY_HOURS = band(
    "hours per worker-week",
    13,
    17,
    "SELECT sum(hours) / count(DISTINCT (courier_id, week)) AS value FROM fourth_quarter",
    (_FOURTH_QUARTER,),
)

BATCHED_SHARE = band(
    "the share of deliveries that wait behind another",
    0.09,
    0.16,
    "SELECT sum(delivery_count - 1) / sum(delivery_count) AS value FROM dsp_trips",
)

ORDER_TO_DOOR = band(
    "mean order-to-door time in minutes",
    26,
    38,
    "SELECT sum(seconds) / sum(orders) / 60 AS value FROM waits",
    (
        Step(
            "waits",
            """
            SELECT sum(epoch(occurred_at - placed_at)) AS seconds, count(*) AS orders
            FROM ord_orders
            JOIN (SELECT DISTINCT order_id, occurred_at FROM ord_status_events WHERE status = 'delivered')
                USING (order_id)
            WHERE scheduled_for IS NULL AND order_id IN SLICE OF ord_orders
            """,
        ),
    ),
)
