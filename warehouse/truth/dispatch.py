"""Deliveries, offers and predictions."""

from fiveboro.warehouse.schema import BasisPoints, Cents, Code, Date, Flag, Int, Text, Utc, table

_NOT_CARRIED = "if it was not carried"

DELIVERIES = table(
    "delivery_requests",
    "a delivery that was asked for",
    key="delivery_id",
    recorded="requested_at",
    delivery_id=Int("The delivery"),
    order_id=Int("The order"),
    day=Date("The order's business day"),
    is_redelivery=Flag("Whether it is the order's second"),
    zone_id=Int("The store's zone"),
    distance_m=Int("Metres from the store to the door"),
    requested_at=Utc("When it was asked for"),
    cancelled_at=Utc("When it was cancelled", null="if it was not", known_at="cancelled_at"),
    trip_id=Int("The trip", null=_NOT_CARRIED, known_at="accepted_at"),
    courier_id=Int("The courier", null=_NOT_CARRIED, known_at="accepted_at"),
    drop_position=Int("2 if it waited behind another drop-off, else 1", null=_NOT_CARRIED, known_at="accepted_at"),
    accepted_at=Utc("When the courier set off", null=_NOT_CARRIED, known_at="accepted_at"),
    arrived_at=Utc("When they reached the store", null=_NOT_CARRIED, known_at="arrived_at"),
    picked_up_at=Utc("When they took the food", null=_NOT_CARRIED, known_at="picked_up_at"),
    at_door_at=Utc("When they reached the door", null=_NOT_CARRIED, known_at="at_door_at"),
    delivered_at=Utc("When they handed it over", null=_NOT_CARRIED, known_at="delivered_at"),
    proof_type=Text("The proof taken", null="with none", known_at="captured_at"),
    metres_from_door=Int("The proof's straight distance from the door", null="with none", known_at="captured_at"),
    accuracy_m=Int("The accuracy that the proof claims", null="with none", known_at="captured_at"),
    captured_at=Utc("When the proof was taken", null="with none", known_at="captured_at"),
    is_for_partner=Flag("A label: whether its courier and customer collude"),
)

TRIP_DETAILS = table(
    "trip_details",
    "a trip's route and signal",
    key="trip_id",
    recorded="accepted_at",
    trip_id=Int("The trip"),
    zone_id=Int("The first store's zone"),
    is_redelivery=Flag("Whether it carried food sent again"),
    distance_m=Int("Metres from the first store to the last door"),
    boost_cents=Cents("The boost that it earned"),
    accepted_at=Utc("When the courier set off"),
    ended_at=Utc("When the last order was handed over", known_at="ended_at"),
    wait_seconds=Int("Time spent in stores", known_at="ended_at"),
    is_spoofed=Flag("A label: whether its positions were faked"),
    is_weak=Flag("A label: whether its positions were honestly far out"),
)

OFFERS = table(
    "trip_offers",
    "an offer with its answer",
    key="offer_id",
    recorded="offered_at",
    offer_id=Int("The offer"),
    delivery_id=Int("The proposed trip's first delivery"),
    courier_id=Int("The courier asked"),
    offered_at=Utc("When it was shown"),
    response=Code("The answer", "accepted declined expired", known_at="responded_at"),
    trip_id=Int("The trip that began", null="if none did", known_at="responded_at"),
    responded_at=Utc("When it was answered or lapsed", known_at="responded_at"),
)

ETA_ERRORS = table(
    "eta_errors",
    "a model's predictions for a delivery",
    key="delivery_id model_version",
    recorded="delivered_at",
    delivery_id=Int("The delivery"),
    model_version=Code("The model", "v1 v2"),
    is_shown=Flag("Whether the customer saw them"),
    assignment_error_seconds=Int("Predicted less actual, at assignment"),
    pickup_error_seconds=Int("Predicted less actual, at pickup"),
    delivered_at=Utc("When it was delivered"),
)

ETA_MODELS = table(
    "eta_models",
    "a model, with its planted accuracy",
    key="model_version",
    recorded=None,
    model_version=Text("The model"),
    first_day=Date("The first business day that it ran"),
    shown_from=Date("The first on which customers saw it"),
    error_bps=BasisPoints("The deviation of its error, as a share of the time to go"),
    storm_bias_bps=BasisPoints("How far too early it is in the worst weather"),
)
