"""What the tables say of each account that could tell a cheat from a look-alike."""

from datetime import date

from fiveboro.tasks.simulated.study import STANDING, STUDY, day

_TIES = """
CREATE OR REPLACE TEMP TABLE ties AS
WITH things AS (
    SELECT account_id, 'device' AS tie, device_id::VARCHAR AS thing FROM cust_device_links
    UNION SELECT account_id, 'card', fingerprint FROM pay_methods
    UNION SELECT account_id, 'address', concat(street, '/', unit, '/', zone_id) FROM cust_addresses WHERE label = 'home'
),
shared AS (FROM things QUALIFY count(*) OVER (PARTITION BY tie, thing) BETWEEN 2 AND 30)
SELECT a.account_id, b.account_id AS other_id, list(DISTINCT tie) AS kinds
FROM shared AS a JOIN shared AS b USING (tie, thing) WHERE a.account_id <> b.account_id GROUP BY ALL;
"""

_SIGNALS = """
CREATE OR REPLACE TEMP TABLE signals AS
WITH histories AS (
    SELECT account_id, any_value(opened_at) AS opened_at, count(order_id) AS orders
    FROM cust_accounts LEFT JOIN ord_orders USING (account_id) GROUP BY ALL
),
referrals AS (
    SELECT referred_account_id AS account_id, referrer_account_id AS other_id FROM cust_referrals
    UNION SELECT referrer_account_id, referred_account_id FROM cust_referrals
),
links AS (
    SELECT
        account_id, count(kinds) AS tied, count_if(len(kinds) > 1) AS doubly_tied,
        count_if('device' IN kinds) AS same_device, count_if('card' IN kinds) AS same_card,
        count_if(kinds IS NOT NULL AND is_brief) AS brief_ties, count_if(is_referral AND is_brief) AS brief_referrals,
        count_if(is_referral AND kinds IS NOT NULL) AS tied_referrals,
        count_if(kinds IS NOT NULL AND NOT is_brief) AS lasting_ties
    FROM (
        SELECT l.*, other.orders <= 3 AND abs(date_diff('day', own.opened_at, other.opened_at)) <= 45 AS is_brief
        FROM (FROM ties FULL JOIN (SELECT *, true AS is_referral FROM referrals) USING (account_id, other_id)) AS l
        JOIN histories AS own USING (account_id) JOIN histories AS other ON other.account_id = l.other_id
    ) GROUP BY ALL
),
claims AS (
    SELECT
        account_id, count_if(topic IN ('missing_item', 'never_arrived')) AS loss_claims,
        count_if(topic = 'wrong_item') AS wrong_claims, count_if(topic = 'food_quality') AS quality_claims,
        count_if(topic = 'food_quality' AND remedy = 'credit' AND team = 'customer_care') AS quiet_credits
    FROM placed JOIN sup_resolutions USING (order_id) JOIN sup_tickets USING (ticket_id)
    JOIN sup_agents USING (agent_id)
    GROUP BY ALL
),
stores AS (
    SELECT
        account_id, max(n) AS top_store_orders, arg_max(store_id, (n, store_id)) AS top_store_id,
        arg_max(pickups, (n, store_id)) AS top_store_pickups,
        arg_max(top_marks, (n, store_id)) AS top_store_fives, arg_max(other_marks, (n, store_id)) AS top_store_lows
    FROM (
        SELECT account_id, store_id, count(*) AS n, count_if(NOT is_delivery) AS pickups,
            count_if(stars = 5) AS top_marks, count_if(stars < 5) AS other_marks
        FROM placed LEFT JOIN (FROM ord_ratings WHERE subject = 'store') USING (order_id) GROUP BY ALL
    ) GROUP BY ALL
),
partners AS (
    SELECT
        ties.account_id, count_if(own.top_store_id = other.top_store_id) AS fellow_patrons,
        sum(other.top_store_fives) FILTER (own.top_store_id = other.top_store_id) AS fellows_fives,
        sum(other.top_store_orders) FILTER (own.top_store_id = other.top_store_id) AS fellows_orders,
        max(loss_claims + 2 * quiet_credits - 2 * wrong_claims - other.top_store_orders / 5) AS partner_claims
    FROM ties JOIN stores AS own USING (account_id) JOIN stores AS other ON other.account_id = other_id
    LEFT JOIN claims ON claims.account_id = other_id GROUP BY ALL
),
checkouts AS (
    SELECT account_id, avg(gate_score) AS gate_score, count_if(NOT is_completed) AS cancelled
    FROM placed JOIN ord_quotes USING (quote_id, account_id) GROUP BY ALL
),
disputes AS (
    SELECT account_id, count(*) AS disputes FROM pay_disputes JOIN pay_intents USING (intent_id)
    WHERE reason = 'fraud' GROUP BY ALL
),
newcomers AS (
    -- A phone and an address that are both new to an old account, and what was ordered with them.
    SELECT account_id, count(*) AS strange_orders, max(date_diff('day', linked_at, placed_at)) AS strange_days
    FROM ord_orders JOIN cust_device_links USING (account_id, device_id)
    JOIN cust_addresses USING (account_id, address_id)
    JOIN cust_accounts USING (account_id)
    WHERE least(linked_at, created_at) > opened_at + INTERVAL 2 DAY AND year(linked_at) = 2024
        AND date_diff('day', linked_at, created_at) BETWEEN 0 AND 14
    GROUP BY ALL
),
contacts AS (
    SELECT account_id, count(*) AS new_contacts FROM cust_contact_points JOIN cust_accounts USING (account_id)
    JOIN cust_device_links USING (account_id)
    WHERE linked_at > opened_at + INTERVAL 2 DAY AND date_diff('day', linked_at, recorded_at) BETWEEN 0 AND 14
    GROUP BY ALL
)
SELECT
    s.* EXCLUDE (days_to_bill), (signup_channel = 'referral')::INT AS was_referred,
    (opened_on > DATE '2023-12-31')::INT AS is_new,
    coalesce(COLUMNS(links.* EXCLUDE (account_id)), 0), coalesce(COLUMNS(claims.* EXCLUDE (account_id)), 0),
    coalesce(COLUMNS(stores.* EXCLUDE (account_id, top_store_id)), 0),
    coalesce(COLUMNS(checkouts.* EXCLUDE (account_id)), 0),
    coalesce(COLUMNS(newcomers.* EXCLUDE (account_id)), 0), coalesce(COLUMNS(partners.* EXCLUDE (account_id)), 0),
    coalesce(disputes, 0) AS disputes, coalesce(new_contacts, 0) AS new_contacts
FROM standing({start}) AS s JOIN studied USING (account_id) LEFT JOIN links USING (account_id)
LEFT JOIN claims USING (account_id)
LEFT JOIN stores USING (account_id) LEFT JOIN checkouts USING (account_id) LEFT JOIN disputes USING (account_id)
LEFT JOIN newcomers USING (account_id) LEFT JOIN partners USING (account_id) LEFT JOIN contacts USING (account_id);
"""


def signals_sql(start: date) -> str:
    """Makes `signals`, with a row for each active account that has ordered."""
    return STUDY + STANDING + _TIES + _SIGNALS.format(start=day(start))
