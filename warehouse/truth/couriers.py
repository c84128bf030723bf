"""Couriers, their shifts and their papers."""

from fiveboro.warehouse.schema.table import Code, Date, Flag, Int, Text, Utc, table

COURIERS = table(
    "couriers",
    "a courier",
    key="courier_id",
    recorded="signed_up_at",
    courier_id=Int("The courier"),
    borough=Text("Where they work"),
    signed_up_at=Utc("When the account was opened"),
    activated_at=Utc("When they could first work", known_at="activated_at"),
    deactivated_at=Utc("When they were deactivated", null="if they were not", known_at="deactivated_at"),
    deactivation_reason=Text("The reason given", null="if they were not", known_at="deactivated_at"),
    role=Text("A label for testing rules, never for applying them: their scheme or look-alike"),
    partner_group_id=Int("A label, like `role`: the group of customers that they collude with", null="with none"),
    care_pct=Int(
        "A label, like `role`: how careful they are, from 0 for clumsy to 100 for clean", null="outside a scheme"
    ),
    wary_from=Date(
        "A label, like `role`: the day on which they changed habits after an enforcement", null="if they never did"
    ),
)

STATUSES = table(
    "courier_statuses",
    "a change of a courier's status",
    key="event_id",
    recorded="occurred_at",
    event_id=Int("The change"),
    courier_id=Int("The courier"),
    status=Code("Their status from then on", "active suspended deactivated"),
    reason=Text("The reason given"),
    occurred_at=Utc("When it changed"),
)

APPLICATION_STEPS = table(
    "application_steps",
    "a step reached by an applicant",
    key="step_id",
    recorded="reached_at",
    step_id=Int("The step"),
    application_id=Int("The application"),
    step=Text("How far it got"),
    channel=Text("How the applicant found us"),
    courier_id=Int("The account opened", null="before approval"),
    reached_at=Utc("When it was reached"),
)

DOCUMENTS = table(
    "courier_documents",
    "a courier's document",
    key="document_id",
    recorded="verified_at",
    document_id=Int("The document"),
    courier_id=Int("The courier"),
    document_type=Text("What it is"),
    expires_on=Date("Its last valid day"),
    verified_at=Utc("When it was accepted"),
)

VEHICLES = table(
    "courier_vehicles",
    "a courier's vehicle from a date",
    key="vehicle_id",
    recorded="registered_at",
    vehicle_id=Int("The vehicle"),
    courier_id=Int("The courier"),
    vehicle_type=Text("What it is"),
    effective_from=Date("The first business day of its use"),
    registered_at=Utc("When it was registered"),
)

SHIFTS = table(
    "worked_shifts",
    "a shift",
    key="shift_id",
    recorded="started_at",
    shift_id=Int("The shift"),
    courier_id=Int("The courier"),
    day=Date("Its orders' business day"),
    zone_id=Int("The zone that it began in"),
    device_id=Int("The phone"),
    reservation_id=Int("The slot reserved", null="with none"),
    started_at=Utc("When it began"),
    ended_at=Utc("When it ended", known_at="ended_at"),
    trips=Int("Trips made", known_at="ended_at"),
    trip_seconds=Int("Time on trips", known_at="ended_at"),
    on_call_seconds=Int("Time on call", known_at="ended_at"),
    is_rented_out=Flag("A label: whether someone other than the account's holder worked it"),
)

RESERVATIONS = table(
    "shift_reservations",
    "a reserved slot",
    key="reservation_id",
    recorded="reserved_at",
    reservation_id=Int("The reservation"),
    courier_id=Int("The courier"),
    day=Date("The slot's business day"),
    starts_at=Utc("When the slot begins"),
    ends_at=Utc("When it ends"),
    reserved_at=Utc("When it was booked"),
)

INCIDENTS = table(
    "courier_incidents",
    "a reported accident or crime",
    key="incident_id",
    recorded="reported_at",
    incident_id=Int("The incident"),
    trip_id=Int("The trip"),
    incident_type=Text("What happened"),
    is_injured=Flag("Whether the courier was hurt"),
    reported_at=Utc("When it was reported"),
)

EFFECTS = table(
    "courier_effects",
    "an effect planted in couriers' work",
    key="effect",
    recorded=None,
    effect=Text("What it is, with its unit"),
    size=Int("How large it is"),
)

SEGMENTS = table(
    "shift_segments",
    "a stretch of a shift in one state",
    key="shift_id started_at",
    recorded="ended_at",
    shift_id=Int("The shift"),
    courier_id=Int("The courier"),
    day=Date("The shift's business day"),
    zone_id=Int("The zone that its time counts towards in the hourly supply figures"),
    state=Code("What the courier was doing", "on_call trip paused"),
    started_at=Utc("When it began"),
    ended_at=Utc("When it ended"),
)

TIERS = table(
    "courier_tiers",
    "a courier's tier for a month with offers",
    key="courier_id month",
    recorded="computed_at",
    courier_id=Int("The courier"),
    month=Date("The first day of the month that earned it"),
    tier=Code("The tier", "standard silver gold"),
    computed_at=Utc("When it was set"),
)

BACKGROUND_CHECKS = table(
    "background_checks",
    "a background check",
    key="check_id",
    recorded="completed_at",
    check_id=Int("The check"),
    application_id=Int("The application", null="for a recheck"),
    courier_id=Int("The courier rechecked", null="for an applicant"),
    is_clear=Flag("False if it failed"),
    completed_at=Utc("When it came back"),
)

DEVICES = table(
    "courier_devices",
    "a courier's phone",
    key="device_id",
    recorded="first_seen_at",
    device_id=Int("The phone"),
    courier_id=Int("The courier"),
    first_seen_at=Utc("The first login"),
)

BANK_ACCOUNTS = table(
    "courier_bank_accounts",
    "a courier's payout account, which replaces any before it",
    key="bank_account_id",
    recorded="added_at",
    bank_account_id=Int("The account"),
    courier_id=Int("The courier"),
    added_at=Utc("When it was added"),
)
