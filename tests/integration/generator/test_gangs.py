"""Gangs differ in care and habits, change after an enforcement, and are no longer all found by one rule each."""

import polars as pl
import pytest
from polars import col

from fiveboro.generator.engine.facts import ancestry, produce, recipes
from fiveboro.generator.engine.plan import SCALES, Size
from fiveboro.generator.world.care import CLUMSY
from fiveboro.generator.world.gangs import SCHEMES

from .signatures import SIGNATURES, opened, score

CAREFUL = 50
# Each account of a gang, and whether it has a device, a card or a street address in common with an earlier one.
TIES = """
CREATE TEMP TABLE ties AS
WITH things AS (
    SELECT account_id, 'device' AS kind, device_id::VARCHAR AS thing FROM cust_device_links
    UNION ALL SELECT account_id, 'card', fingerprint FROM pay_methods
    UNION ALL SELECT account_id, 'address', street || postal_code FROM cust_addresses
),
held AS (
    SELECT *, account_id > min(account_id) OVER (PARTITION BY group_id, kind, thing) AS is_reused
    FROM things JOIN truth_accounts USING (account_id) WHERE care_pct IS NOT NULL
)
SELECT
    account_id, role, group_id, care_pct, coalesce(opened_day >= wary_from, false) AS is_recruit,
    coalesce(list(DISTINCT kind ORDER BY kind) FILTER (is_reused), []) AS kinds
FROM held GROUP BY ALL
"""


@pytest.fixture(scope="module")
def warehouse(small):
    with opened(small) as connection:
        connection.execute(TIES)
        yield connection


def row(warehouse, sql):
    return warehouse.execute(sql).fetchone()


def world(seed, *names, scale="small"):
    made = ancestry(names, recipes())
    return dict(produce(names, made, seed, {"size": Size(SCALES[scale])}, None))


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_obvious_rule_is_useful_and_far_from_perfect(warehouse, name):
    result = score(warehouse, SIGNATURES[name])
    assert max(0.2, 1.5 * result.chance) < result.f1 < 0.92


@pytest.mark.parametrize("seed", [11, 12])
def test_every_scheme_has_clumsy_gangs_and_careful_ones(seed):
    frames = world(seed, "gangs", "couriers", "detours")
    people = pl.concat(frames[name].select("role", "care") for name in frames)
    cheats = people.filter(col.role.is_in([*SCHEMES, "takeover_victim", "spoofer", "renter", "diverted"]))
    ranges = cheats.group_by("role").agg(clumsy=(col.care <= CLUMSY).sum(), most=col.care.max())
    assert len(ranges) == 11
    assert ranges.filter((col.clumsy < 5) | (col.most < 0.6)).is_empty()


def test_each_world_has_its_own_mix_of_habits():
    """Between worlds a kind's habit varies far more than the luck of so many groups would make it."""
    rates = []
    for seed in range(6):
        members = world(seed, "gang_members", scale="large")["gang_members"]
        members = members.filter(col.role == "flatmates", col.member > 0)
        rates.append(members.select((col.device_key != col.slot).mean()).item())
    luck = (0.25 / len(members)) ** 0.5
    assert max(rates) - min(rates) > 12 * luck


def test_farms_differ_in_what_they_share_and_each_leaves_a_trace(warehouse):
    clumsy, careful, styles = row(
        warehouse,
        f"""
        SELECT avg(len(kinds)) FILTER (care_pct <= 10), avg(len(kinds)) FILTER (care_pct > {CAREFUL}),
            count(DISTINCT kinds)
        FROM ties WHERE role = 'promo_farm' AND account_id <> group_id AND NOT is_recruit""",
    )
    assert (clumsy, careful < 2, styles >= 6) == (3, True, True)
    traceless = (
        "SELECT group_id FROM ties WHERE NOT is_recruit GROUP BY ALL HAVING count(*) > 1 AND max(len(kinds)) = 0"
    )
    assert warehouse.execute(traceless).fetchall() == []


def test_a_gang_turns_wary_the_day_after_a_suspension_and_some_of_it_goes_on(warehouse):
    gangs, prompted, alive = row(
        warehouse,
        """
        SELECT count(*), count_if(is_prompted), count_if(is_alive) FROM (
            SELECT
                bool_or(business_date(enforced_at) = wary_from - 1) AS is_prompted,
                bool_or(enforcement_id IS NULL OR outcome = 'granted') AS is_alive
            FROM truth_accounts
            LEFT JOIN (FROM risk_enforcements WHERE subject_type = 'account' AND action = 'suspension')
                ON subject_id = account_id
            LEFT JOIN risk_appeals USING (enforcement_id)
            WHERE wary_from IS NOT NULL GROUP BY group_id)""",
    )
    assert gangs == prompted == alive > 20


def test_accounts_opened_after_a_suspension_share_less(warehouse):
    before, after = row(
        warehouse,
        """
        SELECT avg(len(kinds)) FILTER (NOT is_recruit), avg(len(kinds)) FILTER (is_recruit) FROM ties
        WHERE account_id <> group_id AND group_id IN (SELECT group_id FROM ties WHERE is_recruit)""",
    )
    assert after < 0.7 * before


def test_the_careful_and_the_wary_lie_less(warehouse):
    clumsy, careful, wary = row(
        warehouse,
        f"""
        SELECT
            avg(claims) FILTER (care_pct <= 10 AND NOT is_wary),
            avg(claims) FILTER (care_pct > {CAREFUL}),
            avg(claims) FILTER (is_wary)
        FROM (
            SELECT care_pct, (remedy IS NOT NULL)::INT AS claims,
                coalesce(placed_at::DATE > wary_from, false) AS is_wary
            FROM orders JOIN truth_accounts USING (account_id)
            WHERE role IN ('refund_abuser', 'colluder', 'agent_friend'))""",
    )
    assert max(careful, wary) < 0.85 * clumsy


def test_spoofers_stray_less_when_careful_and_after_a_review(warehouse):
    clumsy, careful, wary = row(
        warehouse,
        f"""
        SELECT
            avg(is_far) FILTER (care_pct <= 10 AND NOT is_wary),
            avg(is_far) FILTER (care_pct > {CAREFUL}),
            avg(is_far) FILTER (is_wary)
        FROM (
            SELECT care_pct, coalesce(captured_at::DATE > wary_from, false) AS is_wary,
                (abs(p.latitude - c.latitude) * 111000 > greatest(200, accuracy_m))::INT AS is_far
            FROM dsp_dropoff_proofs AS p JOIN carried AS c USING (delivery_id, courier_id)
            JOIN truth_couriers USING (courier_id) WHERE role = 'spoofer')""",
    )
    assert max(careful, wary) < 0.75 * clumsy


def test_the_honest_hold_the_signatures_too(warehouse):
    assert sum(score(warehouse, signature).wronged > 0 for signature in SIGNATURES.values()) >= 7


def test_stolen_cards_are_declined_more(warehouse):
    stolen, ordinary = row(
        warehouse,
        """
        SELECT avg(retried) FILTER (role = 'stolen_card'), avg(retried) FILTER (role = 'ordinary') FROM (
            SELECT role, (count(*) > 1)::INT AS retried
            FROM pay_attempts JOIN pay_intents USING (intent_id) JOIN truth_accounts USING (account_id)
            GROUP BY intent_id, role)""",
    )
    assert stolen > 3 * ordinary


def test_thieves_change_contact_details_as_some_movers_do(warehouse):
    victims, movers, others = row(
        warehouse,
        """
        SELECT avg(changed) FILTER (role = 'takeover_victim'), avg(changed) FILTER (role = 'mover'),
            avg(changed) FILTER (role = 'ordinary')
        FROM (
            SELECT role, bool_or(recorded_at BETWEEN linked_at AND linked_at + INTERVAL 1 DAY)::INT AS changed
            FROM cust_device_links JOIN truth_accounts USING (account_id) JOIN cust_contact_points USING (account_id)
            WHERE linked_at > opened_at + INTERVAL 1 DAY GROUP BY account_id, role)""",
    )
    assert victims > movers > 0.15 > 10 * others


def test_proof_of_delivery_wins_chargebacks(warehouse):
    proved, unproved = row(
        warehouse,
        """
        SELECT avg(won) FILTER (proof_id IS NOT NULL), avg(won) FILTER (proof_id IS NULL) FROM (
            SELECT source_id AS order_id, bool_or(status = 'won')::INT AS won
            FROM pay_disputes JOIN pay_dispute_events USING (dispute_id) JOIN pay_intents USING (intent_id)
            WHERE reason <> 'not_as_described' GROUP BY ALL HAVING count(*) = 3)
        LEFT JOIN carried USING (order_id) LEFT JOIN dsp_dropoff_proofs USING (delivery_id)""",
    )
    assert proved > 1.5 * unproved


def test_who_is_charged_back_owes_nothing_to_tracking():
    assert not {"dropoff_proofs", "trip_signals", "location_pings"} & set(ancestry(["disputes"], recipes()))
