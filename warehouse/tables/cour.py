"""Couriers: who they are, and when they work."""

from fiveboro.warehouse.schema import Code, Date, Int, Ref, Text, Utc, table

COURIERS = table(
    "cour_couriers",
    "a courier as signed up",
    key="courier_id",
    recorded="signed_up_at",
    courier_id=Int("The courier"),
    first_name=Text("The given name"),
    last_name=Text("The surname"),
    email=Text("The email address"),
    phone=Text("The mobile number"),
    borough_id=Ref("geo_boroughs", "The borough that they work in"),
    signed_up_at=Utc("When their application was approved and the account opened"),
)

STATUS_EVENTS = table(
    "cour_status_events",
    "an activation, suspension, reinstatement or deactivation",
    key="event_id",
    recorded="occurred_at",
    event_id=Int("The event"),
    courier_id=Ref("cour_couriers", "The courier"),
    status=Code("Their status from then on", "active suspended deactivated"),
    reason=Code("Why", "onboarded review_cleared fraud_review identity_check safety low_ratings failed_recheck"),
    occurred_at=Utc("When it changed"),
)

BANK_ACCOUNTS = table(
    "cour_bank_accounts",
    "a courier's payout account, which replaces any before it",
    key="bank_account_id",
    recorded="added_at",
    links={"routing_number": "ref_banks"},
    bank_account_id=Int("The account"),
    courier_id=Ref("cour_couriers", "The courier"),
    routing_number=Text("The bank"),
    account_last4=Text("The account number's last four digits"),
    added_at=Utc("When it was added"),
)

SHIFTS = table(
    "cour_shifts",
    "a courier going online (its segments tell how long)",
    key="shift_id",
    recorded="started_at",
    shift_id=Int("The shift"),
    courier_id=Ref("cour_couriers", "The courier"),
    zone_id=Ref("geo_zones", "The zone that they started in"),
    business_date=Date("The business day of its orders"),
    started_at=Utc("When they went online"),
)

SHIFT_SEGMENTS = table(
    "cour_shift_segments",
    "a stretch of trip, on-call or paused time, written when it ends",
    key="segment_id",
    recorded="ended_at",
    segment_id=Int("The segment"),
    shift_id=Ref("cour_shifts", "The shift"),
    state=Code("What the courier was doing", "trip on_call paused"),
    trip_id=Ref("dsp_trips", "The trip", null="unless on one"),
    started_at=Utc("When it began"),
    ended_at=Utc("When it ended"),
)
