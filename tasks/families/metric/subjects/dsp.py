"""Offers, trips and deliveries."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import (
    ANY_ORDERS,
    COURIER_JOINS,
    COURIER_TERMS,
    VEHICLE,
    borough,
    zone_of,
)
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, mean, percent, total

_ACCEPTED = Condition("accepted", "answer.response = 'accepted'", "that were accepted", about="response", rarity=0.4)
_EXPIRED = Condition("expired", "answer.response = 'expired'", "that expired", about="response", rarity=0.08)

OFFERS = Subject(
    "offers",
    "marketplace",
    "dsp_offers",
    "trip offers | offers to couriers",
    "shown {}",
    business_day("t.offered_at"),
    250_000,
    joins={**COURIER_JOINS, "answer": "JOIN dsp_offer_responses AS answer ON answer.offer_id = t.offer_id"},
    notes=ANY_ORDERS,
    terms=(
        percent("acceptance_pct", _ACCEPTED, "the acceptance rate | the percentage accepted"),
        percent("expired_pct", _EXPIRED, "the percentage left to expire"),
        mean(
            "avg_response_seconds",
            "date_diff('second', t.offered_at, answer.responded_at)",
            "the average seconds until the answer or the lapse",
        ),
        Dimension("response", "answer.response", "response"),
        *(_ACCEPTED, _EXPIRED, VEHICLE, *COURIER_TERMS),
    ),
)

_DOUBLE = Condition(
    "double", "t.delivery_count = 2", "that carried two deliveries", about="delivery_count", rarity=0.05
)
_BOOSTED = Condition("boosted", "t.surge_id IS NOT NULL", "that earned a boost", rarity=0.04)
_KM = mean("avg_km", "t.distance_m / 1000", "the average distance in kilometres | the mean length in km")

TRIPS = Subject(
    "trips",
    "marketplace",
    "dsp_trips",
    "trips | courier trips",
    "accepted {}",
    business_day("t.accepted_at"),
    150_000,
    joins=COURIER_JOINS | zone_of("first_zone", "t.zone_id"),
    notes=ANY_ORDERS,
    terms=(
        total("metres", "t.distance_m", "the total distance in metres", WHOLE),
        total("deliveries_carried", "t.delivery_count", "the deliveries carried", WHOLE, about="delivery_count"),
        percent("double_pct", _DOUBLE, "the percentage with two deliveries"),
        percent("boosted_pct", _BOOSTED, "the percentage with a boost"),
        Dimension("delivery_count", "t.delivery_count", "number of deliveries on the trip", type=WHOLE),
        borough("pickup_borough", "first_zone", "borough of the first store", "whose first store was in {}"),
        *(_KM, _DOUBLE, _BOOSTED, VEHICLE, *COURIER_TERMS),
    ),
)

_AGAIN = Condition(
    "redelivery", "t.delivery_type = 'redelivery'", "that are redeliveries", about="delivery_type", rarity=0.002
)

DELIVERIES = Subject(
    "deliveries",
    "marketplace",
    "dsp_deliveries",
    "deliveries",
    "requested {}",
    business_day("t.requested_at"),
    170_000,
    joins=zone_of("from_zone", "t.pickup_zone_id") | zone_of("door", "t.dropoff_zone_id"),
    notes=ANY_ORDERS | {"outcome": "Cancelled deliveries count.", "delivery_type": "A redelivery counts as another."},
    terms=(
        percent("redelivery_pct", _AGAIN, "the percentage that are redeliveries"),
        Dimension(
            "delivery_type", "t.delivery_type", "type of delivery", "that are of the type {}", ("original",), rarity=0.9
        ),
        borough("pickup_borough", "from_zone", "pickup borough", "whose pickup was in {}"),
        borough("dropoff_borough", "door", "drop-off borough", "whose drop-off was in {}"),
        _KM,
    ),
)

SUBJECTS = (OFFERS, TRIPS, DELIVERIES)
