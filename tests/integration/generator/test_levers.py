"""For each lever, the naive estimate from the tables is far off, and the careful one is near what a re-run shows."""

from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import polars as pl
import pytest
import statsmodels.formula.api as models
from polars import col
from statsmodels.genmod.families import Poisson

from fiveboro.generator.what_if.rerun import Rerun
from fiveboro.warehouse.storage.store import Store
from tests.integration.generator.analyst import analyst

NEW_YEAR = date(2024, 1, 1)


class Effect(NamedTuple):
    naive: float
    careful: float
    error: float
    true: float


def totals(store, start, changes, end=date(2024, 12, 31), after=0):
    """Each metric's baseline, and how much the change adds to it."""
    days = Rerun(store, start, changes, end).days().filter(col.day >= start + timedelta(after))
    sums = days.group_by("metric").agg(col.baseline.sum(), added=(col.changed - col.baseline).sum())
    return (dict(sums["metric", side].rows()) for side in ("baseline", "added"))


def slope(formula, rows, cluster=None, **model):
    """Of `x`, with its standard error."""
    errors = {"cov_type": "cluster", "cov_kwds": {"groups": rows[cluster]}} if cluster else {"cov_type": "HC1"}
    fit = models.glm(formula, rows, **model).fit(**errors)
    return fit.params["x"], fit.bse["x"]


def holdout(tables, name):
    tables.execute(
        "CREATE OR REPLACE TEMP TABLE arms AS SELECT account_id, is_control::INT AS x, first_date, last_date "
        "FROM exp_assignments JOIN exp_variants USING (variant_id) JOIN exp_experiments AS e "
        f"ON e.experiment_id = exp_variants.experiment_id WHERE e.name = '{name}'"
    )
    return tables.sql("SELECT first_date, last_date FROM arms LIMIT 1").fetchall()[0]


def fees(store, tables):
    """The log of orders for each dollar. Surcharges went to strong territories, but each began in its own week."""
    weeks = tables.sql(
        """
        WITH homes AS (SELECT account_id, zone_id FROM cust_addresses WHERE label = 'home'),
        charged AS (
            SELECT zone_id, day, territory FROM (FROM days, geo_zones) AS z
            ASOF JOIN (SELECT *, effective_from AS day FROM geo_zone_territories) USING (zone_id, day)
        ),
        felt AS (
            SELECT zone_id, day, avg(value / 100) OVER (PARTITION BY zone_id ORDER BY day ROWS 15 PRECEDING) AS dollars
            FROM charged JOIN settings USING (day) WHERE parameter = 'delivery_surcharge_' || slug(territory)
        ),
        counts AS (SELECT zone_id, day, count(*) AS orders FROM placed JOIN homes USING (account_id) GROUP BY ALL)
        SELECT zone_id, dayofyear(day) // 14 AS fortnight, avg(dollars) AS x, sum(coalesce(orders, 0))::INT AS y,
            any_value(accounts) AS accounts
        FROM felt LEFT JOIN counts USING (zone_id, day)
        JOIN (SELECT zone_id, count(*) AS accounts FROM homes GROUP BY ALL) USING (zone_id) GROUP BY ALL
        """
    ).df()
    zones = weeks.groupby("zone_id").mean()
    naive, _ = slope("y ~ x", zones, family=Poisson(), exposure=zones.accounts)
    base, added = totals(store, date(2024, 5, 6), {"delivery_fee_base": 359}, date(2024, 8, 31), after=21)
    true = np.log1p(added["orders"] / base["orders"]) / 2
    return Effect(naive, *slope("y ~ x + C(zone_id) + C(fortnight)", weeks, "zone_id", family=Poisson()), true)


def winback(store, tables):
    """Returns within a fortnight for each offer. They go to those who would come back anyway, but not in a holdout."""
    first, last = holdout(tables, "winback_holdout")
    tables.execute(
        """
        CREATE TEMP TABLE silent AS
        SELECT account_id, x, due.day, last.day AS since, orders
        FROM (FROM arms, days WHERE isodow(day) = 2 AND day BETWEEN first_date AND last_date - 14) AS due
        ASOF JOIN (
            SELECT account_id, placed.day + 1 AS day,
                count(*) OVER (PARTITION BY account_id ORDER BY placed.day) AS orders
            FROM placed
        ) AS last USING (account_id, day)
        WHERE due.day - since BETWEEN 20 AND 139;
        CREATE MACRO returned(orders, who, since) AS
        (SELECT count(*) > 0 FROM query_table(orders) AS o WHERE o.account_id = who AND o.day - since BETWEEN 1 AND 14);
        """
    )
    rerun = Rerun(store, first, {"winback_offer": 0}, last).frames(["placements"])["placements"]
    tables.register("without", rerun.select("account_id", col.day.cast(pl.Int32).cast(pl.Date)).to_arrow())
    weeks = tables.sql(
        """
        SELECT x, returned('placed', s.account_id, s.day)::INT AS y,
            returned('without', s.account_id, s.day)::INT AS y0,
            s.day = min(s.day) OVER (PARTITION BY s.account_id) AND s.day - since < 41 AND orders >= 2 AS is_first,
            ln(orders) AS history,
            (SELECT count(*) FROM sent WHERE is_offer AND account_id = s.account_id AND day = s.day) AS offered,
            (SELECT count(*) FROM sent WHERE is_offer AND account_id = s.account_id AND day - s.day IN (0, 7)) AS offers
        FROM silent AS s
        """
    ).df()
    naive = weeks[weeks.offered > 0].y.mean() - weeks[weeks.offered == 0].y.mean()
    cohort = weeks[weeks.is_first]
    treated = cohort[cohort.x == 1]
    careful, error = np.array(slope("y ~ x + history", cohort)) / treated.offers.mean()
    return Effect(naive, careful, error, (treated.y - treated.y0).mean() / treated.offers.mean())


def messages(store, tables):
    """Orders for each message. The keen get more messages, but not in a holdout."""
    first, last = holdout(tables, "message_holdout")
    accounts = tables.sql(
        """
        SELECT x, count(day) FILTER (day BETWEEN first_date AND last_date) AS y,
            coalesce(sum(exp((day - first_date) / 20)) FILTER (day < first_date), 0) AS lately,
            count(day) FILTER (day < first_date) AS earlier,
            (SELECT count(*) FROM sent WHERE NOT is_offer AND account_id = a.account_id
                AND day BETWEEN a.first_date AND a.last_date) AS messages
        FROM arms AS a LEFT JOIN placed USING (account_id) GROUP BY a.account_id, x, first_date, last_date
        """
    ).df()
    treated = accounts[accounts.x == 1]
    careful, error = np.array(slope("y ~ x + lately + earlier", accounts)) / treated.messages.mean()
    _, added = totals(store, first, {"message_volume": 0}, last)
    return Effect(np.polyfit(treated.messages, treated.y, 1)[0], careful, error, added["orders"] / added["messages"])


def advertising(store, tables):
    """Sign-ups for each day that a channel runs. Channels claim organic sign-ups, but they go dark by turns."""
    days = tables.sql(
        """
        WITH live AS (SELECT day, sum(value / 100) AS live FROM settings WHERE parameter LIKE 'ad_spend_%' GROUP BY ALL)
        SELECT live, avg(live) OVER (ORDER BY day ROWS 1 PRECEDING) AS x, 2 * pi() * dayofyear(day) / 366 AS t,
            count(account_id) AS y, count(account_id) FILTER (signup_channel NOT IN ('organic', 'referral')) AS claimed
        FROM live LEFT JOIN cust_accounts ON business_date(opened_at) = day WHERE day < '2024-12-31' GROUP BY day, live
        """
    ).df()
    careful = slope("y ~ x + np.sin(t) + np.cos(t) + np.sin(2 * t) + np.cos(2 * t)", days)
    without = Rerun(store, NEW_YEAR, {"ad_spend": 0}).frames(["daily_counts"])["daily_counts"]["signups"].sum()
    return Effect(days.claimed.sum() / days.live.sum(), *careful, (days.y.sum() - without) / days.live.sum())


def incentives(store, tables):
    """The share of deliveries made late by boosts and quests. They are paid in the worst hours, but boroughs pause."""
    trips = tables.sql(
        """
        WITH paid AS (
            SELECT borough_id, day, avg(value / 100) OVER (PARTITION BY borough_id ORDER BY day ROWS 5 PRECEDING) AS x
            FROM settings JOIN geo_boroughs ON parameter = 'boost_pay_' || slug(name)
        )
        SELECT borough_id, day, x, is_late::DOUBLE AS y, surge_id IS NOT NULL OR quest_id IS NOT NULL AS is_paid
        FROM placed JOIN dsp_deliveries USING (order_id) JOIN dsp_trip_stops USING (delivery_id)
        JOIN dsp_trips AS t USING (trip_id) JOIN geo_zones AS z ON z.zone_id = t.zone_id
        JOIN geo_neighborhoods USING (neighborhood_id) JOIN paid USING (borough_id, day)
        LEFT JOIN (SELECT * RENAME (borough_id AS place) FROM earn_quests) AS q
            ON place = paid.borough_id AND day BETWEEN starts_on AND ends_on
        WHERE delivery_type = 'original' AND stop_type = 'pickup'
        """
    ).df()
    naive = trips[trips.is_paid].y.mean() - trips[~trips.is_paid].y.mean()
    for _ in range(10):
        for fixed in ("borough_id", "day"):
            trips[["x", "y"]] -= trips.groupby(fixed)[["x", "y"]].transform("mean")
    trips["spell"] = trips.borough_id * 100 + trips.day.dt.day_of_year // 7
    start, end = date(2024, 5, 27), date(2024, 9, 15)
    base, added = totals(store, start, {"boost_pay": 0, "quest_bonus": 0}, end, after=7)
    [(paid,)] = tables.sql(
        "SELECT count(*) FROM placed JOIN dsp_deliveries USING (order_id) JOIN geo_zones ON zone_id = pickup_zone_id "
        "JOIN geo_neighborhoods USING (neighborhood_id) JOIN geo_boroughs AS b USING (borough_id) "
        "JOIN settings USING (day) WHERE parameter = 'boost_pay_' || slug(b.name) AND value > 0 "
        f"AND day BETWEEN DATE '{start}' + 7 AND '{end}'"
    ).fetchall()
    later = added["late_orders"] - added["orders"] * base["late_orders"] / base["orders"]
    return Effect(naive, *slope("y ~ x", trips, "spell"), -later / paid)


def gate(store, tables):
    """The share of blocked checkouts that were fraud. They have no outcome, but a random sample is let through."""
    orders = tables.sql(
        "SELECT gate_score >= value AS is_sampled, (amount IS NOT NULL)::INT AS y FROM placed "
        "JOIN settings USING (day) LEFT JOIN frauds USING (order_id) WHERE parameter = 'gate_score'"
    ).df()
    blocked = Rerun(store, NEW_YEAR, {}).frames(["blocked_checkouts"])["blocked_checkouts"]["order_key"]
    ungated = Rerun(store, NEW_YEAR, {"gate_score": 1_000}).frames(["placements", "disputes"])
    let_in = ungated["placements"].filter(col.order_key.is_in(blocked.implode()))["order_key"]
    true = let_in.is_in(ungated["disputes"].filter(reason="fraud")["order_key"].implode()).mean()
    sample = orders[orders.is_sampled].y
    return Effect(orders.y.mean(), sample.mean(), sample.sem(), true)


@pytest.fixture(scope="module")
def tables(small):
    with analyst(Store.open(small)) as connection:
        yield connection


@pytest.mark.parametrize("lever", [fees, winback, messages, advertising, incentives, gate])
def test_the_naive_estimate_is_far_off_and_the_careful_one_is_near(small, tables, lever):
    effect = lever(Store.open(small), tables)
    assert abs(effect.true) > 2.5 * effect.error, f"The effect is lost in the noise: {effect}"
    assert abs(effect.careful - effect.true) < min(3 * effect.error, abs(effect.true) / 2), effect
    assert abs(effect.naive - effect.true) > max(3 * effect.error, abs(effect.true) / 2), effect
