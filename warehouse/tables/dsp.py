"""Dispatch: deliveries, the trips that carry them, and what couriers' phones report."""

from fiveboro.warehouse.schema import Cents, Code, Flag, Int, PlannedUtc, Ref, Utc, table

DELIVERIES = table(
    "dsp_deliveries",
    "a delivery requested for an order (a redelivery is a second one)",
    key="delivery_id",
    recorded="requested_at",
    delivery_id=Int("The delivery"),
    order_id=Ref("ord_orders", "The order"),
    delivery_type=Code("Whether it is the order's first", "original redelivery"),
    pickup_zone_id=Ref("geo_zones", "The store's zone"),
    dropoff_zone_id=Ref("geo_zones", "The customer's zone"),
    distance_m=Int("Metres by road from the store to the door"),
    is_priority=Flag("Whether it must ride alone"),
    due_at=PlannedUtc("The time promised to the customer", null="for a redelivery"),
    requested_at=Utc("When dispatch was asked"),
)

TRIPS = table(
    "dsp_trips",
    "a trip of one or two deliveries, as it was planned when a courier set off",
    key="trip_id",
    recorded="accepted_at",
    trip_id=Int("The trip"),
    courier_id=Ref("cour_couriers", "The courier"),
    shift_id=Ref("cour_shifts", "Their shift"),
    zone_id=Ref("geo_zones", "The first store's zone"),
    delivery_count=Int("Deliveries on it"),
    distance_m=Int("Metres by road from the first store to the last door"),
    surge_id=Ref("dsp_surge_windows", "The boost that it earns", null="with none"),
    accepted_at=Utc("When the courier accepted it"),
)

SURGE_WINDOWS = table(
    "dsp_surge_windows",
    "a pay boost in a zone for a time window",
    key="surge_id",
    recorded="announced_at",
    surge_id=Int("The window"),
    zone_id=Ref("geo_zones", "The zone"),
    reason=Code("Why it was called", "weather rush"),
    boost_cents=Cents("The extra pay for each trip"),
    starts_at=PlannedUtc("Its first instant"),
    ends_at=PlannedUtc("The first instant after it"),
    announced_at=Utc("When couriers were told"),
)
