"""A ride takes as long as the courier's vehicle needs, and what follows from it keeps step."""

from itertools import pairwise

import pytest

from fiveboro.generator.days.dispatch import REDELIVERY_DECISION_SECONDS
from fiveboro.warehouse.storage.store import Store
from tests.warehouses import connect

RIDES = """
CREATE TEMP TABLE rides AS
WITH steps AS (
    SELECT
        delivery_id,
        min(occurred_at) FILTER (event_type = 'picked_up') AS left_at,
        min(occurred_at) FILTER (event_type = 'arrived_at_door') AS at_door_at
    FROM dsp_delivery_events GROUP BY ALL
)
SELECT t.trip_id, vehicle_type, b.name = 'Manhattan' AS is_manhattan, distance_m, left_at, at_door_at
FROM dsp_trips AS t
JOIN dsp_trip_stops AS stop ON stop.trip_id = t.trip_id AND stop_type = 'dropoff'
JOIN steps USING (delivery_id)
JOIN cour_shifts AS s USING (shift_id)
JOIN geo_zones AS z ON z.zone_id = t.zone_id
JOIN geo_neighborhoods AS n USING (neighborhood_id)
JOIN geo_boroughs AS b ON b.borough_id = n.borough_id
ASOF JOIN cour_vehicles AS v ON v.courier_id = t.courier_id AND s.business_date >= v.effective_from
WHERE delivery_count = 1
"""


@pytest.fixture(scope="module")
def warehouse(small):
    with connect(Store.open(small)) as connection:
        connection.execute(RIDES)
        yield connection


@pytest.mark.parametrize(
    ("is_manhattan", "slowest_first"),
    [(True, ["bicycle", "car", "e_bike", "moped"]), (False, ["bicycle", "e_bike", "moped", "car"])],
)
def test_each_vehicle_has_its_own_pace(warehouse, is_manhattan, slowest_first):
    paces = dict(
        warehouse.sql(
            "SELECT vehicle_type, median(epoch(at_door_at - left_at) / distance_m) FROM rides "
            f"WHERE is_manhattan = {is_manhattan} AND distance_m BETWEEN 1500 AND 3500 GROUP BY ALL "
            "HAVING count(*) >= 200"
        ).fetchall()
    )
    # On some seeds, nobody who works much has one of the rarer vehicles.
    found = [paces[vehicle] for vehicle in slowest_first if vehicle in paces]
    assert len(found) >= 2
    assert all(slower > 1.02 * quicker for slower, quicker in pairwise(found)), paces


def test_a_redelivery_is_requested_a_set_time_after_the_real_drop_off(warehouse):
    waits = warehouse.sql(
        """
        SELECT DISTINCT epoch(again.requested_at - occurred_at)
        FROM dsp_deliveries AS again
        JOIN dsp_deliveries AS first ON first.order_id = again.order_id AND first.delivery_type = 'original'
        JOIN dsp_delivery_events AS e ON e.delivery_id = first.delivery_id AND event_type = 'delivered'
        WHERE again.delivery_type = 'redelivery'
        """
    ).fetchall()
    assert waits == [(REDELIVERY_DECISION_SECONDS,)]


def test_pings_show_a_moped_outrunning_a_bicycle(warehouse):
    speeds = dict(
        warehouse.sql(
            """
            WITH legs AS (
                SELECT
                    vehicle_type,
                    (abs(latitude - lag(latitude) OVER trip) * 111 + abs(longitude - lag(longitude) OVER trip) * 84)
                        * 3.6e6 / (pinged_at_ms - lag(pinged_at_ms) OVER trip) AS km_per_hour
                FROM dsp_location_pings JOIN rides USING (trip_id)
                WHERE distance_m > 2500 AND pinged_at_ms BETWEEN epoch_ms(left_at) AND epoch_ms(at_door_at)
                WINDOW trip AS (PARTITION BY trip_id ORDER BY pinged_at_ms)
            )
            SELECT vehicle_type, median(km_per_hour) FROM legs GROUP BY ALL
            """
        ).fetchall()
    )
    assert 9 < speeds["bicycle"] < 13 < 15 < speeds["moped"] < 20
