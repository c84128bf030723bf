"""The middle prompt: the tables that a task needs among others, and the handbook's relevant parts, within a budget."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from math import ceil
from random import Random

from fiveboro.harness.episodes.passages import passages, ranked_passages
from fiveboro.tasks.model.prompts import briefing_from, prompt
from fiveboro.tasks.model.task import Task
from fiveboro.warehouse.schema.dictionary import schema_sql
from fiveboro.warehouse.schema.table import Table

# Common tokenizers average 3.3 or more on these prompts.
_CHARACTERS_A_TOKEN = 3
# Of the room that the needed tables leave, the most that goes to the handbook.
_HANDBOOK_SHARE = 0.6
_GENERAL = ("Clocks", "Units", "Tables only grow")
_SECTIONS = {
    "Codes and policies": "ref",
    "Customers": "cust",
    "Stores and menus": "mer menu geo",
    "Orders": "ord",
    "Payments": "pay",
    "Memberships": "mem",
    "Companies": "corp",
    "Experiments": "exp",
    "The app and ads": "app ads",
    "Couriers and dispatch": "cour dsp",
    "Courier pay": "earn",
    "Paying stores, and tax": "stl tax",
    "Support, risk and systems": "sup risk sys",
    "Marketing": "mkt",
    "The ledger and the bank": "gl bank",
    "Vendors and payroll": "ap hr",
    "Marts": "mart",
}


def tokens_in(text: str) -> int:
    """An estimate that errs high."""
    return ceil(len(text) / _CHARACTERS_A_TOKEN)


def briefing_within(budget: int, task: Task, tables: Mapping[str, Table]) -> str | None:
    """The budget covers the question too. None if the needed tables are secret, or leave no room for another."""
    needed = task.needed_tables(tables)
    costs = {name: tokens_in(schema_sql([tables[name]])) + 1 for name in needed}
    room = budget - tokens_in(briefing_from("", []) + prompt(task)) - sum(costs.values())
    kept, for_handbook = set[tuple[str, str]](), room * _HANDBOOK_SHARE
    for title, text in _relevant(task, needed):
        is_first = all(title != other for other, _ in kept)
        if (cost := tokens_in(f"\n## {title}\n\n" * is_first + f"- {text}\n")) <= for_handbook:
            kept.add((title, text))
            room, for_handbook = room - cost, for_handbook - cost
    shown = set(needed)
    for table in _distractors(needed, tables, Random(task.id)):
        if (cost := tokens_in(schema_sql([table])) + 1) <= room:
            shown.add(table.name)
            room -= cost
    if not needed or len(shown) == len(needed):
        return None
    sections: dict[str, str] = {}
    for title, text in (each for each in passages() if each in kept):
        sections[title] = sections.get(title, f"## {title}\n\n") + f"- {text}\n"
    return briefing_from("\n".join(sections.values()), [table for table in tables.values() if table.name in shown])


def _relevant(task: Task, needed: list[str]) -> list[tuple[str, str]]:
    """The rules of the needed tables' systems, the question's best matches first, in turns with the general ones."""
    prefixes = {name.partition("_")[0] for name in needed}
    titles = {title for title, systems in _SECTIONS.items() if prefixes & set(systems.split())}
    ranked = ranked_passages(" ".join([task.question, *needed]).replace("_", " "))
    matching = [each for each in dict.fromkeys([*ranked, *passages()]) if each[0] in titles]
    general = [each for title in _GENERAL for each in passages() if each[0] == title]
    return [each for pair in zip_longest(matching, general) for each in pair if each]


def _distractors(needed: list[str], tables: Mapping[str, Table], dice: Random) -> Iterator[Table]:
    """Tables of the same systems, which are the easiest to mistake, take turns with any others."""
    prefixes = {name.partition("_")[0] for name in needed}
    others = dice.sample([table for table in tables.values() if table.name not in needed], len(tables) - len(needed))
    near, far = (
        [each for each in others if (each.name.partition("_")[0] in prefixes) == side] for side in (True, False)
    )
    return (table for pair in zip_longest(near, far) for table in pair if table)
