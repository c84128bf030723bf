"""Couriers and their time online."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.world.mailboxes import plain_letters


@projection
def cour_couriers(couriers: Frame, dice: Dice) -> Frame:
    """Mail domains are reserved ones, and an exchange that starts with 1 cannot be dialled."""
    roll = dice.by("courier_id")
    domain = roll.pick("domain", ["example.com", "example.net", "example.org"])
    email = pl.format(
        "{}.{}{}@{}", plain_letters("first_name"), plain_letters("last_name"), col.courier_id * 13 % 9_973, domain
    )
    area = roll.pick("area", ["347", "646", "718", "917", "929"])
    return couriers.with_columns(
        email=email.str.to_lowercase(), phone=pl.format("+1{}1{}", area, roll.digits("line", 6))
    )


@projection
def cour_status_events(courier_statuses: Frame) -> Frame:
    return courier_statuses


@projection
def cour_bank_accounts(courier_bank_accounts: Frame) -> Frame:
    return courier_bank_accounts


@projection
def cour_shifts(worked_shifts: Frame) -> Frame:
    return worked_shifts.with_columns(business_date="day")


@projection
def cour_shift_segments(shift_segments: Frame) -> Frame:
    return shift_segments.with_columns(trip_id=when(col.state == "trip").then("trip_id"))


@projection
def cour_background_checks(background_checks: Frame) -> Frame:
    return background_checks.with_columns(result=when(col.is_clear).then(lit("clear")).otherwise(lit("failed")))


@projection
def cour_application_steps(application_steps: Frame) -> Frame:
    return application_steps


@projection
def cour_documents(courier_documents: Frame) -> Frame:
    return courier_documents


@projection
def cour_vehicles(courier_vehicles: Frame) -> Frame:
    return courier_vehicles


@projection
def cour_devices(courier_devices: Frame) -> Frame:
    return courier_devices


@projection
def cour_shift_reservations(shift_reservations: Frame) -> Frame:
    return shift_reservations


@projection
def cour_tier_snapshots(courier_tiers: Frame) -> Frame:
    return courier_tiers.rename({"month": "month_start"})


@projection
def cour_incidents(courier_incidents: Frame) -> Frame:
    return courier_incidents
