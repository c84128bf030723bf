"""The times when our own systems failed."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, literal, numbered, repeated, stack
from fiveboro.generator.world.processors import MIGRATION_ENDS, MIGRATION_STARTS

_OUTAGES_PER_SERVICE = 6
_CAUSES = {"bad_deploy": 4, "database_failover": 2, "capacity": 2, "expired_certificate": 1, "vendor": 2}
_FORTNIGHT = 14


@fact
def outages(dice: Dice) -> Frame:
    """Each service fails once in every two months, at the hours when it is busy."""
    roll = dice.by("service_id", "nth")
    services = literal(
        "service_id service from_hour to_hour median_seconds",
        [
            (1, "support_chat", 11, 20, 2 * HOUR),
            (2, "risk_scorer", 11, 20, 80 * MINUTE),
            (3, "warehouse_loader", 0, 1, 7 * HOUR),
        ],
    )
    span = (LAST_DAY - FIRST_DAY) // _OUTAGES_PER_SERVICE
    frame = repeated(services, _OUTAGES_PER_SERVICE, "nth")
    day = FIRST_DAY + col.nth * span + roll.between("day", 3, span - 1)
    start = pl.coalesce(
        when(col.service == service).then(roll.time_on("start", day, from_hour, to_hour))
        for service, from_hour, to_hour in services.select("service", "from_hour", "to_hour").rows()
    )
    frame = frame.with_columns(started_at=start, cause=roll.choice("cause", _CAUSES)).with_columns(
        detected_at=col.started_at + roll.between("noticed", MINUTE, 12 * MINUTE),
        ended_at=col.started_at + roll.about("length", col.median_seconds, 0.4),
    )
    return numbered(frame, "outage_id", "ended_at", "service_id")


def down_until(outages: Frame, service: str, instant: pl.Expr) -> pl.Expr:
    """The end of the service's outage at an instant, or NULL if it was up."""
    spans = outages.filter(service=service).select("started_at", "ended_at").rows()
    return pl.coalesce(when(instant.is_between(start, end, "left")).then(pl.lit(end, pl.Int64)) for start, end in spans)


@fact
def replayed_days(dice: Dice) -> Frame:
    """The UTC dates whose file from the legacy processor was loaded twice.

    It happens once in each fortnight, and daily in the migration's second half, when the old and new loaders both run.
    """
    fortnights = counting("fortnight", FIRST_DAY // _FORTNIGHT, LAST_DAY // _FORTNIGHT)
    slips = fortnights.select(day=col.fortnight * _FORTNIGHT + dice.by("fortnight").between("day", 0, _FORTNIGHT - 1))
    overlap = counting("day", (MIGRATION_STARTS + MIGRATION_ENDS) // 2, MIGRATION_ENDS)
    return stack(slips, overlap).unique().sort("day")
