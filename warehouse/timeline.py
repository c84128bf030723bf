"""The span of time that every warehouse covers, and how it is cut into monthly partitions."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from fiveboro.runtime.errors import UsageError

NEW_YORK = "America/New_York"
FIRST_DAY = date(2024, 1, 1)
LAST_DAY = date(2024, 12, 31)
EXTRACTED_ON = date(2025, 1, 31)

# The first partition also holds everything older.
MONTH_ENDS = tuple(date(2024 + month // 12, month % 12 + 1, 1) - timedelta(days=1) for month in range(14))
MONTHS = tuple(f"{day:%Y-%m}" for day in MONTH_ENDS)


def end_of(day: date) -> datetime:
    """The first instant after a New York calendar day."""
    return datetime.combine(day + timedelta(days=1), time(), ZoneInfo(NEW_YORK)).astimezone(UTC)


def month_end(as_of: date | str | None) -> date:
    """The as-of date that a caller asked for. None means the whole extract."""
    if as_of is None:
        return EXTRACTED_ON
    for day in MONTH_ENDS:
        if str(as_of).strip() == day.isoformat():
            return day
    raise UsageError(
        f"An as-of date is the last day of a month from {MONTH_ENDS[0]} to {EXTRACTED_ON}, "
        f"written like 2024-06-30, not {str(as_of)!r}."
    )


def day_from(given: date | str) -> date:
    """Year first, since any other order is ambiguous."""
    text = f"{given:%Y-%m-%d}" if isinstance(given, date) else re.sub("[/.]", "-", given.strip())
    try:
        return datetime.strptime(text, "%Y-%m-%d").date()
    except ValueError:
        raise UsageError(f"A date is written like 2024-10-01, not {given!r}.") from None
