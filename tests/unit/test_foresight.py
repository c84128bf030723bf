"""Nothing that a solver is shown tells it what happened after its task's as-of date."""

import re
import tomllib
from calendar import month_name
from datetime import date, timedelta
from pathlib import Path

import pytest

from fiveboro import load_tasks
from fiveboro.harness.episodes.tools import TOOLS
from fiveboro.tasks.model.prompts import orientation, prompt
from fiveboro.warehouse.schema import declarations
from fiveboro.warehouse.schema.dictionary import handbook, module_titles, schema_sql
from fiveboro.warehouse.timeline import FIRST_DAY, month_end

PLANS = tomllib.loads((Path(__file__).parents[1] / "cases" / "dates_ahead.toml").read_text())
MONTHS = {name: number for number, name in enumerate(month_name) if name}
QUARTERS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
DATE = re.compile(
    rf"\b(?:(?P<day>\d\d?) )?(?P<month>{'|'.join(MONTHS)})(?: (?P<year>20\d\d))?\b"
    r"|\b(?P<iso>20\d\d-\d\d(?:-\d\d)?)\b"
    rf"|\b(?:Q(?P<q>[1-4])|(?P<quarter>{'|'.join(QUARTERS)}) quarter)\b"
    r"|\b(?P<later_year>20(?:2[5-9]|[3-9]\d))\b"
)
VAGUE_TIME = re.compile(
    r"\b(spring|summer|autumn|winter|(during|later in|earlier in|end of) the year|this year|mid-?year"
    r"|for (some|a few|several) (days|weeks|months)|migration|pay rise)\b",
    re.IGNORECASE,
)
# The calendar is known in advance.
RULES = ("second Sunday of March", "first Sunday of November")


def first_day_of(match):
    if match["iso"]:
        return date.fromisoformat(f"{match['iso']}-01"[:10])
    if match["month"]:
        return date(int(match["year"] or FIRST_DAY.year), MONTHS[match["month"]], int(match["day"] or 1))
    if match["later_year"]:
        return date(int(match["later_year"]), 1, 1)
    return date(FIRST_DAY.year, 3 * int(match["q"] or QUARTERS[match["quarter"]]) - 2, 1)


def dates_after(day, text):
    return [match[0] for match in DATE.finditer(" ".join(text.split())) if first_day_of(match) > day]


def events_in(text):
    text = re.sub("|".join(RULES), "", " ".join(text.split()))
    return dates_after(FIRST_DAY, text) + [match[0] for match in VAGUE_TIME.finditer(text)]


SHOWN_WITH_EVERY_TASK = {
    "the handbook": handbook,
    "the orientation": orientation,
    "the schema": lambda: schema_sql(declarations.tables().values()),
    "the modules' titles": lambda: "\n".join(module_titles().values()),
    "the tools": lambda: "\n".join(f"{tool.description} {tool.parameters}" for tool in TOOLS.values()),
}


@pytest.mark.parametrize("name", SHOWN_WITH_EVERY_TASK)
def test_what_every_task_is_shown_dates_no_event(name):
    """Give the rule, and name the table that records when it applied."""
    assert events_in(SHOWN_WITH_EVERY_TASK[name]()) == []


@pytest.mark.parametrize(
    "text",
    [
        "From 1\n  April a shift needs a reservation.",
        "Accounts moved between May and July.",
        "It was extracted in 2025.",
        "The rate changed on 2024-10-01.",
        "Fees rose in Q3.",
        "Fees rose in the second quarter.",
        "Some codes were renumbered during the year.",
        "For some weeks two models scored each order.",
    ],
)
def test_a_dated_event_is_noticed(text):
    assert events_in(text)


def test_a_prompt_names_a_later_date_only_as_a_plan_or_a_deadline():
    """If a question's new date is a plan or a deadline, and not something that has happened, add it to the file."""
    tasks = [*load_tasks(), *load_tasks(suite="open")]
    found = {task.id: sorted(set(dates_after(month_end(task.as_of), prompt(task)))) for task in tasks}
    # A simulated task names only the day on which its futures begin.
    starts = {task.id: [f"1 {task.as_of + timedelta(1):%B}"] for task in tasks if task.family and task.as_of}
    assert {name: dates for name, dates in found.items() if dates} == PLANS | starts


def test_only_the_calendar_has_dates_in_every_view():
    """A table with no `recorded` column is whole in every as-of view."""
    dated = {
        table.name
        for table in declarations.tables().values()
        if not table.recorded and any(column.kind in ("date", "utc", "local", "epoch_ms") for column in table.columns)
    }
    assert dated == {"ref_calendar_days", "ref_fiscal_periods", "ref_holidays"}
