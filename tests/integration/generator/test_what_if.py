import json
import shutil
from datetime import date
from pathlib import Path

import polars as pl
import pytest
from polars import col

import fiveboro
from fiveboro.generator.engine.clock import day_number
from fiveboro.generator.what_if.rerun import Rerun
from fiveboro.runtime.errors import FiveboroError, UsageError
from fiveboro.warehouse.levers import LEVERS
from fiveboro.warehouse.storage.manifest import RERUNS
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON
from fiveboro.warehouse.truth.outcomes import COSTS, INCOME, METRICS
from fiveboro.warehouse.truth_view import Truth
from tests.integration.generator.analyst import analyst

START, END = date(2024, 9, 12), date(2024, 10, 20)
COMPLETED = "(FROM placed WHERE completed_at IS NOT NULL)"
# Each gives a `day` and a value, by the definitions in the docs.
TOTALS = {
    "orders": "SELECT day, 1 FROM placed",
    "cancellations": "SELECT day, 1 FROM placed JOIN ord_cancellations USING (order_id)",
    "late_orders": "SELECT day, 1 FROM placed WHERE is_late",
    "complaints": "SELECT day, 1 FROM placed JOIN sup_resolutions USING (order_id)",
    "blocked_checkouts": "SELECT business_date(quoted_at), 1 FROM ord_quotes WHERE is_blocked",
    "signups": "SELECT business_date(opened_at), 1 FROM cust_accounts",
    "churned_accounts": """
        SELECT day + 28, 1 FROM (SELECT DISTINCT account_id, day FROM placed)
        QUALIFY lead(day, 1, DATE '2030-01-01') OVER (PARTITION BY account_id ORDER BY day) > day + 28""",
    "membership_starts": "SELECT business_date(created_at), 1 FROM mem_subscriptions",
    "membership_cancellations": """
        SELECT business_date(occurred_at), 1 FROM mem_subscription_events WHERE event_type = 'cancel_requested'""",
    "messages": "SELECT day, 1 FROM sent WHERE NOT is_offer",
    "winback_offers": "SELECT day, 1 FROM sent WHERE is_offer",
    "unsubscribes": "SELECT business_date(occurred_at), 1 FROM mkt_message_events WHERE event_type = 'unsubscribe'",
    "sales": f"SELECT day, subtotal FROM {COMPLETED}",
    "customer_fees": f"SELECT day, amount_cents / 100 FROM {COMPLETED} JOIN ord_charges USING (order_id)",
    "commission": """
        SELECT day, -amount_cents / 100 FROM placed JOIN stl_payables USING (order_id)
        WHERE entry_type LIKE '%commission'""",
    "membership_fees": """
        SELECT business_date(finished_at), amount_cents / 100 FROM mem_billing_attempts WHERE outcome = 'paid'""",
    "discounts": f"""
        SELECT day, -amount_cents / 100 FROM {COMPLETED} JOIN ord_discounts USING (order_id)
        WHERE funded_by = 'platform'""",
    "remedies": "SELECT day, amount FROM placed JOIN sup_resolutions USING (order_id)",
    "courier_fares": """
        SELECT day, amount_cents / 100 FROM earn_lines JOIN (
            SELECT DISTINCT trip_id, day
            FROM dsp_trip_stops JOIN dsp_deliveries USING (delivery_id) JOIN placed USING (order_id)
        ) USING (trip_id) WHERE line_type IN ('base', 'boost', 'wait')""",
    "quest_bonuses": """
        SELECT ends_on, amount_cents / 100
        FROM earn_quest_awards JOIN earn_quest_enrollments USING (enrollment_id) JOIN earn_quests USING (quest_id)""",
    "ad_spend": """
        SELECT spend_date, arg_max(spend_micros, version) / 1e6
        FROM mkt_daily_spend JOIN mkt_campaigns USING (campaign_id)
        WHERE objective = 'acquisition' GROUP BY campaign_id, spend_date""",
    "fraud_losses": "SELECT day, amount FROM placed JOIN frauds USING (order_id)",
}
# A change, the metrics that it must raise and lower, and some that it cannot reach.
CHANGES = {
    "service_fee_rate=2500": ("customer_fees", "orders", "signups ad_spend"),
    "member_service_fee_rate=0": ("orders", "customer_fees", "signups ad_spend"),
    "delivery_fee_base=0": ("orders", "customer_fees", "signups ad_spend"),
    "delivery_surcharge=600": ("customer_fees churned_accounts", "orders", "signups ad_spend"),
    "winback_offer=0": ("", "orders discounts winback_offers", "signups ad_spend"),
    "winback_silence=7": ("winback_offers discounts", "", "signups ad_spend"),
    "message_volume=300": ("orders messages unsubscribes", "", "signups ad_spend"),
    "ad_spend=300": ("signups orders ad_spend", "", ""),
    "boost_pay=400": ("courier_fares", "", "signups ad_spend"),
    "quest_bonus=0": ("late_orders complaints", "quest_bonuses", "signups ad_spend"),
    "gate_score=200": ("blocked_checkouts", "orders fraud_losses", "signups ad_spend"),
}


def moved(days):
    return days.filter(col.changed != col.baseline)


def placed(store, changes, **more):
    rerun = Rerun(store, START, changes, END, **more)
    orders = rerun.frames(["checkouts"])["checkouts"].filter(col.day >= day_number(START))
    return orders.select("order_key", "account_id", "placed_at", "store_id", "is_cancelled", "subtotal_cents")


@pytest.fixture(scope="module")
def store(small):
    return Store.open(small)


@pytest.fixture(scope="module")
def as_it_was(store):
    return placed(store, {})


@pytest.mark.parametrize("start", ["2024-01-01", "2024-06-19", "2024-10-01", "2024-12-31"])
def test_no_change_gives_exactly_the_baseline(tiny, start):
    rows = fiveboro.open(tiny).what_if(start)
    assert len(rows) == 12 * len(METRICS)
    assert [row for row in rows if row["changed"] != row["baseline"]] == []


def test_nor_does_a_change_to_what_was_done_anyway(store):
    changes = {"service_fee_rate": 1_300, "ad_spend": 100, "quest_bonus": 100, "boost_pay_queens": "100%"}
    assert moved(Rerun(store, START, changes, END).days()).is_empty()


def test_the_baseline_equals_the_tables_own_totals(tiny):
    rows = fiveboro.open(tiny).what_if("2024-12-31")
    with analyst(Store.open(tiny)) as tables:
        totals = {
            (month, metric): round(float(value), 2)
            for metric, sql in TOTALS.items()
            for month, value in tables.sql(
                f"SELECT strftime(d, '%Y-%m'), sum(v) FROM ({sql}) AS t(d, v) WHERE year(d) = 2024 GROUP BY ALL"
            ).fetchall()
        }
    for month in {month for month, _ in totals}:
        income, costs = (sum(totals.get((month, name), 0) for name in side) for side in (INCOME, COSTS))
        totals[month, "margin"] = round(income - costs, 2)
    assert {(row["month"], row["metric"]): row["baseline"] for row in rows if row["baseline"]} == totals
    assert {metric for _, metric in totals} == set(METRICS)


@pytest.mark.parametrize("change", CHANGES)
def test_a_lever_moves_what_it_should_from_its_day_on(store, change):
    days = Rerun(store, START, dict([change.split("=")]), END).days()
    raised, lowered, untouched = (set(names.split()) for names in CHANGES[change])
    added = dict(days.group_by("metric").agg((col.changed - col.baseline).sum()).rows())
    assert raised <= {metric for metric in added if added[metric] > 0}
    assert lowered <= {metric for metric in added if added[metric] < 0}
    assert not untouched & set(moved(days)["metric"])
    assert moved(days)["day"].min() >= START


def test_every_lever_is_tried():
    assert {change.partition("=")[0] for change in CHANGES} == set(LEVERS)


def test_a_fee_in_one_territory_moves_nobody_who_lives_in_another_borough(store, as_it_was):
    changed = placed(store, {"Delivery surcharge: Queens North": 900})
    homes = Truth(store, EXTRACTED_ON)["addresses"].filter(label="home", borough="Queens").collect()["account_id"]
    there = col.account_id.is_in(homes.implode())
    assert changed.filter(~there).equals(as_it_was.filter(~there))
    assert len(changed.filter(there)) < 0.95 * len(as_it_was.filter(there))


def test_more_advertising_adds_orders_and_moves_none(store, as_it_was):
    changed = placed(store, {"ad_spend_paid_social": 400})
    assert len(changed) > len(as_it_was) + 50
    assert as_it_was.join(changed, on=as_it_was.columns, how="anti").is_empty()


def test_a_fee_is_felt_late_and_sends_some_to_pickup(store):
    days = Rerun(store, START, {"delivery_fee_base": 700}, END).days().filter(col.day >= START, metric="orders")
    first, later = (1 - part["changed"].sum() / part["baseline"].sum() for part in (days.head(2), days.tail(14)))
    assert 0 < first < 0.6 * later
    pickups = [
        Rerun(store, START, changes, END).frames(["placements"])["placements"]["is_pickup"].mean()
        for changes in ({}, {"delivery_fee_base": 1_200})
    ]
    assert pickups[1] > 1.05 * pickups[0]


def test_a_boost_relieves_its_own_zone_and_takes_couriers_from_next_door(store):
    unboosted, boosted = (
        Rerun(store, START, {"boost_pay": pay}, END)
        .frames(["placements"])["placements"]
        .select("order_key", is_short=col.courier_delay > 0)
        for pay in (0, 400)
    )
    both = unboosted.join(boosted, on="order_key", suffix="_boosted")
    relieved, poached = (len(both.filter(is_short=was, is_short_boosted=not was)) for was in (True, False))
    assert relieved > 1.5 * poached > 30


def test_other_luck_gives_other_orders_of_about_the_same_number(store, as_it_was):
    lucky = placed(store, {}, luck=1)
    assert len(lucky.join(as_it_was, on=["account_id", "placed_at"])) < 0.05 * len(lucky)
    assert len(lucky) == pytest.approx(len(as_it_was), rel=0.05)
    assert len(lucky) != len(as_it_was)


def test_each_seed_has_its_own_scenario(store, tiny):
    one, other = (Truth(each, EXTRACTED_ON)["scenario_values"].collect() for each in (store, Store.open(tiny)))
    assert len(one) > 30
    assert one.join(other, on=one.columns).is_empty()


@pytest.mark.slow
@pytest.mark.parametrize("harm", ["lost", "damaged"])
def test_what_a_build_left_for_reruns_is_made_again(tiny, tiny_copy, harm):
    if harm == "lost":
        shutil.rmtree(tiny_copy / RERUNS)
    else:
        content = bytearray((path := tiny_copy / RERUNS / "world.zip").read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    expected, found = (fiveboro.open(each).what_if("2024-12-01", {"ad_spend": 0}) for each in (tiny, tiny_copy))
    assert found == expected


def test_a_rerun_that_strays_from_the_baseline_is_refused(tiny, monkeypatch):
    monkeypatch.setattr("fiveboro.generator.spine.mailings._FATIGUE_KEPT", 0.1)
    with pytest.raises(FiveboroError, match="no longer gives its data"):
        fiveboro.open(tiny).what_if("2024-12-20")


def test_another_seed_is_refused(tiny_copy):
    (tiny_copy / "private" / "seed.json").write_text('{"format_version": 1, "seed": 3}')
    with pytest.raises(FiveboroError, match="not the seed of that warehouse"):
        fiveboro.open(tiny_copy).what_if("2024-12-01")


@pytest.mark.parametrize(
    ("start", "changes", "message"),
    [
        ("2025-01-01", {}, "lies within 2024-01-01 to 2024-12-31"),
        ("10/01/2024", {}, "written like 2024-10-01"),
        ("2024-12-01", {"service_fee": 1}, "Did you mean service_fee_rate"),
        ("2024-12-01", {"late_grace": 1}, "no lever 'late_grace'"),
        ("2024-12-01", {"boost_pay_jersey": 1}, "no lever 'boost_pay_jersey'"),
        ("2024-12-01", {"service_fee_rate": "15%"}, "is in basis points"),
        ("2024-12-01", {"service_fee_rate": 0.15}, "a whole number from 0 to 5000"),
        ("2024-12-01", {"ad_spend": -1}, "from 0 to 400"),
        ("2024-12-01", {"ad_spend": 1, "AD-SPEND": 2}, "set twice"),
    ],
)
def test_a_bad_request_says_why(tiny, start, changes, message):
    with pytest.raises(UsageError, match=message):
        fiveboro.open(tiny).what_if(start, changes)


def test_an_old_warehouse_is_refused_with_the_command_that_builds_a_new_one():
    old = fiveboro.open(Path(__file__).parents[2] / "cases" / "format_1" / "warehouse")
    with pytest.raises(FiveboroError, match=r"data version \d.*fiveboro generate --scale small --out"):
        old.what_if("2024-12-01")


@pytest.mark.slow
def test_the_command(tiny_copy, cli):
    before = {path: path.stat().st_mtime_ns for path in tiny_copy.rglob("*")}
    command = ("what-if", "--warehouse", tiny_copy, "--from", "2024-11-01", "--set", "service_fee_rate=3000")
    rows = pl.DataFrame(json.loads(cli(*command, "--json").stdout), infer_schema_length=None)
    assert rows.columns == ["month", "metric", "baseline", "changed"]
    assert rows.filter(metric="orders")["baseline"].sum() == 20_000
    assert moved(rows.filter(metric="orders"))["month"].to_list() == ["2024-11", "2024-12"]
    assert "Totals from 2024-11-01 to 2024-11-30" in cli(*command, "--until", "2024-11-30").stdout
    assert set(LEVERS) <= set(cli("what-if", "--help").stdout.split())
    assert "LEVER=VALUE" in cli(*command, "--set", "ad_spend", status=2).stderr
    assert before == {path: path.stat().st_mtime_ns for path in tiny_copy.rglob("*")}
