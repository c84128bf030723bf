"""Couriers' shifts, and what befell them."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import COURIER_JOINS, COURIER_TERMS, VEHICLE, borough, zone_of
from fiveboro.tasks.families.metric.terms import Condition, Dimension, Measure, percent

_RESERVED = Condition("reserved", "t.reservation_id IS NOT NULL", "that had a reservation", rarity=0.05)
_WORKED = "sum(segments.trip_seconds + segments.on_call_seconds)"

SHIFTS = Subject(
    "shifts",
    "marketplace",
    "cour_shifts",
    "courier shifts | shifts",
    "worked {}",
    "t.business_date",
    30_000,
    joins={
        **COURIER_JOINS,
        **zone_of("start_zone", "t.zone_id"),
        "segments": """JOIN (
    SELECT
        shift_id,
        sum(CASE WHEN state = 'trip' THEN date_diff('second', started_at, ended_at) ELSE 0 END) AS trip_seconds,
        sum(CASE WHEN state = 'on_call' THEN date_diff('second', started_at, ended_at) ELSE 0 END) AS on_call_seconds
    FROM cour_shift_segments
    GROUP BY shift_id
) AS segments ON segments.shift_id = t.shift_id""",
    },
    terms=(
        Measure("hours_worked", f"{_WORKED} / 3600", "hours worked | the total hours worked", "net"),
        Measure("avg_hours_worked", f"{_WORKED} / 3600 / count(*)", "the average hours worked per shift", "ratio"),
        Measure("utilisation_pct", f"100 * sum(segments.trip_seconds) / {_WORKED}", "utilisation", "ratio"),
        percent("reserved_pct", _RESERVED, "the percentage with a reservation"),
        borough("start_borough", "start_zone", "borough that the shift started in", "that started in {}"),
        *(_RESERVED, VEHICLE, *COURIER_TERMS),
    ),
)

_INJURED = Condition("injured", "t.is_injured", "in which the courier was hurt", about="incident_type", rarity=0.15)

INCIDENTS = Subject(
    "incidents",
    "trust",
    "cour_incidents",
    "courier incidents",
    "reported {}",
    business_day("t.reported_at"),
    280,
    joins=COURIER_JOINS,
    terms=(
        percent("injured_pct", _INJURED, "the percentage with an injury"),
        Dimension(
            "incident_type",
            "t.incident_type",
            "type of incident",
            "that are of the type {}",
            ("fall", "collision", "theft"),
            rarity=0.18,
        ),
        *(_INJURED, *COURIER_TERMS),
    ),
)

SUBJECTS = (SHIFTS, INCIDENTS)
