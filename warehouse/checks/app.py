"""Every order came out of a session and a cart, and sessions could have happened."""

from fiveboro.warehouse.verification.check import Check, Step, balance, band, spells

_PLACED = Step(
    "placed",
    """
    SELECT DISTINCT session_id, ids[1]::BIGINT AS cart_id, ids[2]::BIGINT AS order_id
    FROM (
        SELECT session_id, payload ->> ['cart_id', 'order_id'] AS ids FROM app_events
        WHERE event_name = 'order_placed' AND session_id IN SLICE OF app_sessions
    )
    """,
)
_SHARED_SESSIONS = Step(
    "shared_sessions",
    """
    SELECT min(order_id) AS order_id FROM placed WHERE session_id IN SLICE OF app_sessions
    GROUP BY session_id HAVING count(*) > 1
    """,
)

ORDER_SESSIONS = Check(
    "each order has a session of its own, on its account, device and release",
    """
    WITH events AS (FROM placed WHERE order_id IN SLICE OF ord_orders),
    sessions AS (SELECT order_id, account_id, device_id, release_id FROM app_sessions JOIN events USING (session_id))
    SELECT order_id
    FROM (FROM ord_orders WHERE order_id IN SLICE OF ord_orders) AS o FULL JOIN sessions AS s USING (order_id)
    WHERE (o.account_id = s.account_id AND o.device_id = s.device_id AND o.release_id = s.release_id) IS NOT TRUE
    UNION ALL FROM shared_sessions
    """,
    steps=(_PLACED, _SHARED_SESSIONS),
)

CARTS = balance(
    "a cart's adds less its removals equal its order's lines",
    "order_id, item_id, unit_price_cents",
    """
    SELECT order_id, item_id, unit_price_cents, if(action = 'add', quantity, -quantity) AS amount
    FROM app_cart_events JOIN (FROM placed WHERE order_id IN SLICE OF ord_orders) USING (cart_id)
    UNION ALL SELECT order_id, item_id, unit_price_cents, -quantity FROM ord_lines WHERE order_id IN SLICE OF ord_orders
    """,
    steps=(_PLACED,),
)

ACCOUNTS_ACTIVE = Check(
    "a signed-in session starts while its account is active, on a device that it has signed in on",
    f"""
    WITH signed_in AS (
        SELECT account_id, device_id, greatest(occurred_at, linked_at) AS since, until
        FROM {spells("cust_account_events", "account_id", "occurred_at")} JOIN cust_device_links USING (account_id)
        WHERE status = 'active'
    )
    SELECT session_id FROM app_sessions AS s
    ANTI JOIN signed_in AS l
        ON l.account_id = s.account_id AND l.device_id = s.device_id AND started_at >= since AND started_at < until
    WHERE s.account_id IS NOT NULL
    """,
)

FUNNEL = Check(
    "a session starts, views a store, fills its cart there and only then orders",
    """
    WITH carts AS (FROM app_carts WHERE cart_id IN SLICE OF app_carts),
    visits AS (SELECT carts.*, started_at FROM app_sessions JOIN carts USING (session_id)),
    views AS (
        SELECT cart_id, min(started_at) <= min(viewed_at) AND min(viewed_at) <= min(created_at) AS is_viewed
        FROM app_store_views JOIN visits USING (session_id, store_id) GROUP BY cart_id
    ),
    changes AS (
        SELECT cart_id, min(occurred_at) AS first_at, max(occurred_at) AS last_at
        FROM app_cart_events WHERE cart_id IN SLICE OF app_carts GROUP BY cart_id
    ),
    orders AS (
        SELECT cart_id, store_id AS ordered_from, placed_at
        FROM ord_orders JOIN (FROM placed WHERE cart_id IN SLICE OF app_carts) USING (order_id)
    )
    SELECT cart_id FROM carts LEFT JOIN views USING (cart_id) LEFT JOIN changes USING (cart_id)
    LEFT JOIN orders USING (cart_id)
    WHERE (is_viewed AND created_at = first_at) IS NOT TRUE OR last_at > placed_at OR ordered_from <> store_id
    """,
    steps=(_PLACED,),
)

SEARCH_VIEWS = Check(
    "a store reached from a search was among its results",
    """
    SELECT view_id
    FROM (FROM app_store_views WHERE source <> 'feed' AND search_id IN SLICE OF app_searches)
    LEFT JOIN (FROM app_search_results WHERE search_id IN SLICE OF app_searches) USING (search_id, store_id)
    WHERE (shown_at <= viewed_at) IS NOT TRUE
    """,
)

RESULTS_LIVE = Check(
    "a search lists only stores that are live that business day",
    """
    WITH shown AS (SELECT DISTINCT store_id, business_date(shown_at) AS day FROM app_search_results),
    statuses AS (SELECT store_id, status, business_date(occurred_at) AS day FROM mer_store_status_events)
    SELECT store_id, shown.day FROM shown ASOF LEFT JOIN statuses USING (store_id, day)
    WHERE status IS DISTINCT FROM 'live'
    """,
)

FIRST_LOGINS = Check(
    "an account's first use of a device in the year is a successful login",
    """
    SELECT l.account_id, l.device_id
    FROM cust_device_links AS l
    ANTI JOIN (FROM app_logins WHERE result = 'success') AS a
        ON a.account_id = l.account_id AND a.device_id = l.device_id AND a.attempted_at = l.linked_at
    WHERE business_date(linked_at) BETWEEN DATE '2024-01-01' AND DATE '2024-12-31'
    """,
)

CONVERSION = band(
    "the share of a platform's sessions that end in an order",
    0.12,
    0.55,
    """
    SELECT platform, sum(orders) / sum(sessions) AS value
    FROM (SELECT release_id, count(*) AS sessions FROM app_sessions GROUP BY ALL)
    LEFT JOIN (SELECT release_id, count(*) AS orders FROM ord_orders GROUP BY ALL) USING (release_id)
    JOIN ref_app_releases USING (release_id)
    GROUP BY platform
    """,
)
