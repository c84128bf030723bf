"""Puts a composition into words, as a colleague might."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from fiveboro.tasks.families.metric.composition import Composition, Panel
from fiveboro.tasks.families.metric.terms import Term

_OPENINGS = (*[""] * 6, "Quick one. ", "Hi. ", "One for the weekly review. ", "This is for a slide. ", "A favour. ")
_CLOSINGS = (*[""] * 6, " Thanks!", " Thank you.", " No rush.")
_ASKS = (
    "Can you pull {wanted}? Cover {rows}.",
    "I need {wanted}. Use {rows}.",
    "Take {rows}. Give me {wanted}.",
    "For {rows}, show {wanted}.",
    "Looking at {rows}: could you work out {wanted}?",
    "Please send me {wanted}, over {rows}.",
    "We are going through {rows}. I'd like {wanted}.",
    "From {rows}, report {wanted}.",
)
_COUNTS = ("How many {rows} are there{by}?", "Count {rows}{by}.", "What is the number of {rows}{by}?")
_BY = ("by {}", "for each {}", "broken down by {}", "split by {}", "per {}")
_REAL = ("Real accounts only.", "Leave out internal accounts.", "Skip staff and test accounts.")
_INTERNAL = ("Include internal accounts.", "Internal accounts count too.", "Keep staff and test accounts in.")
_NO_EMPTY = ("Skip any group with no such rows.", "A group with no matching rows is left out.")
_GRAINS = {
    "week": "Name a week by its Monday.",
    "month": "Name a month by its first day.",
    "quarter": "Name a quarter by its first day.",
    "weekday": "Monday is weekday 1, and Sunday 7.",
}
# What each shape wants, and then what it must spell out.
_SHAPES = {
    "table": ("{figures}{by}", ""),
    "top": ("the top {size} {party}s by {first}{also}", "Put the highest first, and the lower id first in a tie."),
    "share": ("{figures}{by}, with each one's percentage of {whole}", ""),
    "above_average": (
        "how many {party}s are above the average {party} in {figures}{by}, and the percentage of that figure that they "
        "account for",
        "The average is over every {party} that appears in these rows{there}.",
    ),
    "change": (
        "{figures}{by}, beside the same for those {earlier}",
        "List the groups with rows in either period, and give 0 for the other if it has none. The change is a "
        "percentage of the earlier figure, or NULL if that is 0.",
    ),
    "running": ("{figures}{by}, with a running total over the {grain}s{within}", ""),
    "trailing": (
        "{figures} for every day, with the total of that day and the {before} before it",
        "That total reaches back before the month. A day with none has 0.",
    ),
    "leaders": (
        "each {grain}'s top {leaders} by {figures}",
        "The highest has place 1, and in a tie the lower id has the better place.",
    ),
    "cohorts": (
        "{figures}, by cohort and by months since the cohort's month",
        "A {party}'s cohort is the first month of this period in which it appears in these rows. Name it by its first "
        "day, and count it as 0 months since.",
    ),
    "newcomers": (
        "{figures}{by}, as one figure for new {party}s and one for returning ones",
        "A {party} is new in the first {grain} of this period in which it appears in these rows, and returning "
        "afterwards. Give 0 where one side has none.",
    ),
    "retention": (
        "the number of {party}s that appear{by}, and the percentage of them that appear again in the next "
        "{grain}{same}",
        "For the last {grain}, look at the one after the period.",
    ),
    "streaks": (
        "the number of {party}s by the length of their longest streak",
        "A streak is a run of consecutive weeks of this period, in each of which the {party} appears in these rows.",
    ),
}


@dataclass
class Wording:
    asked: Composition
    dice: Random

    def question(self) -> str:
        opening, closing = self.dice.choice(_OPENINGS), self.dice.choice(_CLOSINGS)
        asked = self.asked
        rules = [_GRAINS[asked.grain]] if asked.grain else []
        if any(name.endswith("_pct") for name in asked.columns):
            rules.append("A percentage is out of 100.")
        if asked.shape == "dashboard":
            return opening + self._dashboard(rules)
        if any(each.adds_up and "coalesce(" in each.sql for each in asked.measures):
            rules.append("A total of nothing is 0.")
        if (asked.groups and asked.shape not in ("change", "leaders")) or asked.shape == "cohorts":
            rules.insert(0, self.dice.choice(_NO_EMPTY))
        return opening + " ".join([self._request(), *self._notes(asked.panel), *rules]) + closing

    def _request(self) -> str:
        asked, dice = self.asked, self.dice
        period = asked.panel.subject.dated.format(asked.period.words) if asked.period else None
        rows, figures = self._rows(asked.panel, period), [self._said(each) for each in asked.measures]
        cuts = [self._said(each) for each in asked.by]
        by = _listed([asked.grain, *cuts] if asked.grain else cuts)
        by = by and f", {dice.choice(_BY).format(by)}"
        if asked.shape == "table" and [each.kind for each in asked.measures] == ["count"] and dice.random() < 0.6:
            return dice.choice(_COUNTS).format(rows=rows, by=by)
        party = asked.party.words if asked.party else ""
        parts = {
            "figures": _listed(figures),
            "first": "".join(figures[:1]),
            "also": f", with {_listed(figures[1:])} too" * (len(figures) > 1),
            "by": by,
            "party": party,
            "grain": asked.grain,
            "size": asked.size,
            "before": asked.size - 1,
            "leaders": f"{asked.size} {party}s" if asked.size > 1 else party,
            "whole": f"its {asked.grain}'s total" if asked.grain else "the total",
            "within": f" within each {_listed(cuts)}" * bool(cuts),
            "same": f", with the same {_listed(cuts)}" * bool(cuts),
            "there": ", within the group" * bool(by),
            "earlier": asked.earlier and asked.panel.subject.dated.format(asked.earlier.words),
        }
        wanted, spelled_out = (text.format(**parts) for text in _SHAPES[asked.shape])
        spelled_out = spelled_out.replace(f"A {party}", f"An {party}") if party[:1] in tuple("aei") else spelled_out
        return f"{dice.choice(_ASKS).format(wanted=wanted, rows=f'the {rows}')} {spelled_out}".strip()

    def _dashboard(self, rules: list[str]) -> str:
        asked = self.asked
        assert asked.period
        lines = (
            " ".join([f"- `{measure.name}`: {self._said(measure)}, over the {rows}.", *self._notes(panel)])
            for panel in asked.panels
            for rows in [self._rows(panel, panel.subject.dated.format(f"in the {asked.grain}"))]
            for measure in panel.measures
        )
        ask = self.dice.choice(["Build me a dashboard", "I need a scorecard", "Can we have one table"])
        empty = f"In a {asked.grain} with none, a count or a sum is 0, and an average or a rate is NULL."
        heading = f"{ask} with a row for every {asked.grain} {asked.period.words}, and these figures:"
        return "\n\n".join([heading, "\n".join(lines), " ".join([empty, *rules])])

    def _rows(self, panel: Panel, dated: str | None) -> str:
        noun, clauses = self.dice.choice(panel.subject.nouns.split(" | ")), map(self._said, panel.conditions)
        return " ".join(filter(None, [noun, dated or "on record", _listed(list(clauses))]))

    def _notes(self, panel: Panel) -> list[str]:
        subject = panel.subject
        settled = {topic for term in (*panel.conditions, *self.asked.by) for topic in term.topics}
        notes = [note for topic, note in subject.notes.items() if topic not in settled]
        if subject.has_accounts and not (panel.is_real_only and subject.is_about_orders):
            notes.append(self.dice.choice(_REAL if panel.is_real_only else _INTERNAL))
        return notes

    def _said(self, term: Term) -> str:
        return self.dice.choice(term.wordings)


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
