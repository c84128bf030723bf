"""The gold query of a composition, over the tables, and the mistakes that it invites."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from textwrap import indent

from fiveboro.tasks.families.metric.composition import Composition, Panel
from fiveboro.tasks.families.metric.periods import Period
from fiveboro.tasks.families.metric.subjects.shared import IS_REAL

_BUSINESS_DAY = re.compile(r"\(([\w.]+) AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York'\) - INTERVAL 4 HOUR")


def gold_sql(asked: Composition) -> str:
    return _SHAPES[asked.shape](asked)


def traps(asked: Composition) -> Iterator[tuple[str, str]]:
    """Each mistake, with the script that makes it. On some warehouses a mistake changes nothing."""
    gold = gold_sql(asked)
    if _BUSINESS_DAY.search(gold):
        yield "goes by UTC dates, not business days", _BUSINESS_DAY.sub(r"\1", gold)
    if IS_REAL in gold:
        yield "counts internal accounts", gold.replace(IS_REAL, "true")
    for place, panel in enumerate(asked.panels):
        yield from ((mistake, gold.replace(rule, "true")) for mistake, rule in panel.subject.rules.items())
        for condition in panel.conditions:
            loose = replace(panel, conditions=tuple(each for each in panel.conditions if each != condition))
            script = gold_sql(replace(asked, panels=(*asked.panels[:place], loose, *asked.panels[place + 1 :])))
            yield f"does not keep to the {panel.subject.nouns.split(' | ')[0]} {condition.wordings[0]}", script


def _select(panel: Panel, period: Period | None, groups: Mapping[str, str], figures: Mapping[str, str]) -> str:
    subject = panel.subject
    terms = [*subject.rules.values(), *(each.sql for each in panel.conditions), *[IS_REAL] * panel.is_real_only]
    terms += [_within(subject.day, period)] if period else []
    columns = [sql if sql == f"t.{name}" else f"{sql} AS {name}" for name, sql in {**groups, **figures}.items()]
    short = ", ".join(columns)
    select = "SELECT" if figures else "SELECT DISTINCT"
    lines = [f"{select} {short}" if len(short) < 100 else f"{select}\n" + indent(",\n".join(columns), "    ")]
    lines += [f"FROM {subject.table} AS t", *subject.joins_for([*columns, *terms])]
    lines += ["WHERE " + "\n    AND ".join(terms)] if terms else []
    return "\n".join(lines + ["GROUP BY ALL"] * bool(groups and figures))


def _within(day: str, period: Period) -> str:
    return f"{day} BETWEEN DATE '{period.first}' AND DATE '{period.last}'"


def _start_of(grain: str, day: str) -> str:
    return f"isodow({day})" if grain == "weekday" else f"CAST(date_trunc('{grain}', {day}) AS DATE)"


def _figures(asked: Composition, period: Period | None = None, **more: str) -> str:
    """The measures by the grain, the dimensions and the party."""
    groups = {str(asked.grain): _start_of(asked.grain, asked.panel.subject.day)} if asked.grain else {}
    groups |= {each.name: each.sql for each in (*asked.by, asked.party) if each} | more
    return _select(asked.panel, period or asked.period, groups, {each.name: each.sql for each in asked.measures})


def _with(last: str, **steps: str) -> str:
    named = (f"{name} AS (\n{indent(step, '    ')}\n)" for name, step in steps.items())
    return "WITH " + ",\n\n".join(named) + f"\n\n{last}"


def _names(asked: Composition) -> tuple[str, str, str]:
    """The first measure, the party, and the groups with a comma after each."""
    measure = next((each.name for each in asked.measures), "")
    return measure, asked.party.name if asked.party else "", "".join(f"{name}, " for name in asked.groups)


def _over(*partition: str | None, order: str = "") -> str:
    names = ", ".join(filter(None, partition))
    return f"OVER ({' '.join(filter(None, [names and f'PARTITION BY {names}', order and f'ORDER BY {order}']))})"


def _period(asked: Composition) -> Period:
    assert asked.period
    return asked.period


def _calendar(period: Period, grain: str) -> str:
    series = f"generate_series(DATE '{period.first}', DATE '{period.last}', INTERVAL 1 {grain.upper()})"
    return f"SELECT CAST(moment AS DATE) AS {grain} FROM {series} AS series (moment)"


def _top(asked: Composition) -> str:
    return f"{_figures(asked)}\nORDER BY 2 DESC, 1\nLIMIT {asked.size}"


def _share(asked: Composition) -> str:
    measure, _, _ = _names(asked)
    share = f"100 * {measure} / nullif(sum({measure}) {_over(asked.grain)}, 0)"
    return _with(f"SELECT *, {share} AS share_pct\nFROM figures", figures=_figures(asked))


def _above_average(asked: Composition) -> str:
    measure, _, groups = _names(asked)
    over, (above, share) = _over(*asked.groups), list(asked.columns)[-2:]
    judged = f"SELECT *, {measure} * count(*) {over} > sum({measure}) {over} AS is_above\nFROM figures"
    last = f"""SELECT
    {groups}count(*) FILTER (WHERE is_above) AS {above},
    100 * coalesce(sum({measure}) FILTER (WHERE is_above), 0) / nullif(sum({measure}), 0) AS {share}
FROM judged
GROUP BY ALL"""
    return _with(last, figures=_figures(asked), judged=judged)


def _change(asked: Composition) -> str:
    measure, _, groups = _names(asked)
    paired = f"""SELECT
    {groups}coalesce(first_period.{measure}, 0) AS earlier,
    coalesce(second_period.{measure}, 0) AS later
FROM first_period
FULL JOIN second_period USING ({", ".join(asked.groups)})"""
    last = "SELECT *, 100 * (later - earlier) / nullif(earlier, 0) AS change_pct\nFROM paired"
    return _with(last, first_period=_figures(asked, asked.earlier), second_period=_figures(asked), paired=paired)


def _running(asked: Composition) -> str:
    over = _over(*(each.name for each in asked.by), order=str(asked.grain))
    return _with(f"SELECT *, sum({_names(asked)[0]}) {over} AS running_total\nFROM figures", figures=_figures(asked))


def _trailing(asked: Composition) -> str:
    measure, period = _names(asked)[0], _period(asked)
    reach = replace(period, first=period.first - timedelta(asked.size - 1))
    filled = f"SELECT day, coalesce({measure}, 0) AS {measure}\nFROM days\nLEFT JOIN figures USING (day)"
    last = f"""SELECT *, sum({measure}) OVER (ORDER BY day ROWS {asked.size - 1} PRECEDING) AS trailing_total
FROM filled
QUALIFY day >= DATE '{period.first}'"""
    figures = _figures(asked, reach, day=asked.panel.subject.day)
    return _with(last, days=_calendar(reach, "day"), figures=figures, filled=filled)


def _leaders(asked: Composition) -> str:
    measure, party, groups = _names(asked)
    place = f"row_number() {_over(asked.grain, order=f'{measure} DESC, {party}')}"
    last = f"SELECT {groups}{place} AS place, {party}, {measure}\nFROM figures\nQUALIFY place <= {asked.size}"
    return _with(last, figures=_figures(asked))


def _cohorts(asked: Composition) -> str:
    assert asked.party
    panel, party = asked.panel, asked.party.sql
    month = _start_of("month", panel.subject.day)
    firsts = _select(panel, asked.period, {"party_id": party}, {"cohort": f"min({month})"})
    joins = {**panel.subject.joins, "firsts": f"JOIN firsts ON firsts.party_id = {party}"}
    groups = {"cohort": "firsts.cohort", "months_since": f"date_diff('month', firsts.cohort, {month})"}
    joined = replace(panel, subject=replace(panel.subject, joins=joins))
    return _with(_select(joined, asked.period, groups, {each.name: each.sql for each in asked.measures}), firsts=firsts)


def _newcomers(asked: Composition) -> str:
    (measure, party, _), grain = _names(asked), asked.grain
    judged = f"SELECT *, {grain} = min({grain}) {_over(party)} AS is_new\nFROM figures"
    last = f"""SELECT
    {grain},
    coalesce(sum({measure}) FILTER (WHERE is_new), 0) AS from_new,
    coalesce(sum({measure}) FILTER (WHERE NOT is_new), 0) AS from_returning
FROM judged
GROUP BY {grain}"""
    return _with(last, figures=_figures(asked), judged=judged)


def _retention(asked: Composition) -> str:
    (_, party, groups), grain, period = _names(asked), str(asked.grain), _period(asked)
    following = period.last + timedelta(7) if grain == "week" else (period.last + timedelta(32)).replace(day=1)
    reach = replace(period, last=following - timedelta(grain == "month"))
    over = _over(party, *(each.name for each in asked.by), order=grain)
    judged = f"SELECT *, lead({grain}) {over} = {grain} + INTERVAL 1 {grain.upper()} AS is_retained\nFROM active"
    last = f"""SELECT
    {groups}count(*) AS {list(asked.columns)[-2]},
    100 * count(*) FILTER (WHERE is_retained) / count(*) AS retained_pct
FROM judged
WHERE {grain} <= DATE '{period.last}'
GROUP BY ALL"""
    return _with(last, active=_figures(asked, reach), judged=judged)


def _streaks(asked: Composition) -> str:
    _, party, _ = _names(asked)
    active = _figures(asked, week=_start_of("week", asked.panel.subject.day))
    runs = f"SELECT {party}, week - to_weeks(row_number() {_over(party, order='week')}) AS run\nFROM active"
    streaks = f"SELECT {party}, count(*) AS weeks\nFROM runs\nGROUP BY {party}, run"
    longest = f"SELECT max(weeks) AS longest_streak\nFROM streaks\nGROUP BY {party}"
    last = f"SELECT longest_streak, count(*) AS {list(asked.columns)[-1]}\nFROM longest\nGROUP BY longest_streak"
    return _with(last, active=active, runs=runs, streaks=streaks, longest=longest)


def _dashboard(asked: Composition) -> str:
    grain = str(asked.grain)
    steps = {f"of_{panel.subject.name}": _figures(replace(asked, panels=(panel,))) for panel in asked.panels}
    columns = (
        each.name if each.kind == "ratio" else f"coalesce({each.name}, 0) AS {each.name}" for each in asked.measures
    )
    joins = (f"LEFT JOIN {name} USING ({grain})" for name in steps)
    last = "\n".join(["SELECT", indent(",\n".join([grain, *columns]), "    "), "FROM calendar", *joins])
    return _with(last, calendar=_calendar(_period(asked), grain), **steps)


_SHAPES: dict[str, Callable[[Composition], str]] = {
    "table": _figures,
    "top": _top,
    "share": _share,
    "above_average": _above_average,
    "change": _change,
    "running": _running,
    "trailing": _trailing,
    "leaders": _leaders,
    "cohorts": _cohorts,
    "newcomers": _newcomers,
    "retention": _retention,
    "streaks": _streaks,
    "dashboard": _dashboard,
}
