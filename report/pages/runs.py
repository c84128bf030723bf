"""The pages of each run and its tasks, and of several runs side by side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from fiveboro.graders.figures import Figures
from fiveboro.harness.runs.comparisons import gap, paired, rates, unlike
from fiveboro.harness.runs.run import Run, TaskResult
from fiveboro.harness.runs.scores import Tally, breakdown, by_level, by_suite, funnel, repeats, tallies, tokens
from fiveboro.report.pages.site import Site, slug
from fiveboro.report.sheet import sheet_of
from fiveboro.report.terminal.runs import gap_in_words, notes_on
from fiveboro.runtime.errors import FiveboroError
from fiveboro.tasks.model.task import Task
from fiveboro.tasks.suite import is_task, load_tasks, suite_digest, task_folders
from fiveboro.warehouse.schema import declarations

_TABLE_BANDS = {4: "1 to 4", 7: "5 to 7", 11: "8 to 11", 23: "12 to 23", 1_000: "24 or more"}
_NAMED_MISTAKES = 10


@dataclass(frozen=True)
class Entry:
    """A run, with its name and its place in the report."""

    run: Run
    name: str
    slug: str
    page: str

    @property
    def folder(self) -> str:
        return f"runs/{self.slug}"

    @property
    def tally(self) -> Tally:
        return Tally.of(self.run.results)

    @property
    def suites(self) -> dict[str, Tally]:
        return by_suite(self.run)

    @property
    def tokens(self) -> tuple[int, int] | None:
        return tokens(self.run)

    def page_of(self, task_id: str) -> str:
        return f"{self.folder}/tasks/{slug(task_id)}.html"


def add_pages(site: Site, runs: Sequence[Run]) -> None:
    """A run may have tasks that this release lacks. Those are shown with no question."""
    written = task_folders()
    known = (name for run in runs for name in run.header.tasks if is_task(name, written))
    tasks = {task.id: task for task in load_tasks(known)}
    sizes = {name: len(task.needed_tables(declarations.tables())) for name, task in tasks.items() if not task.family}
    entries = _entries(runs)
    for entry in entries:
        _add_run(site, entry, tasks, sizes)
    if len(entries) > 1:
        _add_leaderboard(site, sorted(entries, key=lambda entry: -(entry.run.score or 0)))


def _entries(runs: Sequence[Run]) -> list[Entry]:
    names, entries = Counter(run.header.setting.name for run in runs), []
    for number, run in enumerate(runs, 1):
        name = run.header.setting.name
        name += f" ({run.folder.resolve().name if run.folder else number})" if names[name] > 1 else ""
        short = f"{number}-{slug(name)}"
        entries.append(Entry(run, name, short, f"runs/{short}/index.html" if len(runs) > 1 else "index.html"))
    return entries


def _add_run(site: Site, entry: Entry, tasks: Mapping[str, Task], sizes: Mapping[str, int]) -> None:
    run, attempts = entry.run, dict[str, list[TaskResult]]()
    for result in run.results:
        attempts.setdefault(result.id, []).append(result)
    notes = list(notes_on(run))
    if suite_digest(tasks[name] for name in run.header.tasks if name in tasks) != run.header.task_digest:
        notes.append(("The tasks have changed since this run. The questions and gold queries shown are today's.", True))
    by_size = tallies(run, lambda result: _band(sizes.get(result.id)))
    charts = {
        "By area": breakdown(run, "area"),
        "By difficulty": breakdown(run, "difficulty"),
        "By number of tables": {label: by_size[most] for most, label in _TABLE_BANDS.items() if most in by_size},
    }
    for family, levels in by_level(run).items():
        title = f"{family.replace('_', ' ').capitalize()}, by level"
        charts = {title: {f"level {level}" if level else "all": each for level, each in levels.items()}} | charts
    mistakes = Counter((result.mistake, result.id) for result in run.results if result.mistake)
    figures: dict[str | None, list[Figures]] = {}
    for result in run.results:
        if result.figures:
            figures.setdefault(result.family, []).append(result.figures)
    shared = {"entry": entry, "tasks": tasks, "sizes": sizes}
    site.page(
        entry.page,
        "run.html",
        **shared,
        attempts=attempts,
        notes=notes,
        charts=charts,
        levels=by_level(run),
        figures=figures,
        funnel=funnel(run),
        repeats=repeats(run),
        outcomes=Counter(result.outcome for result in run.results).most_common(),
        mistakes=mistakes.most_common(_NAMED_MISTAKES),
    )
    site.files[f"{entry.folder}/results.csv"] = sheet_of(run)
    ids = [None, *attempts, None]
    for before, (task_id, results), after in zip(ids, attempts.items(), ids[2:], strict=False):
        site.page(entry.page_of(task_id), "task.html", **shared, results=results, before=before, after=after)


def _band(tables: int | None) -> int | None:
    return None if tables is None else next(most for most in _TABLE_BANDS if tables <= most)


def _add_leaderboard(site: Site, entries: Sequence[Entry]) -> None:
    """Runs are ranked only against those that they can be compared with."""
    groups: list[list[Entry]] = []
    for entry in entries:
        if group := next((group for group in groups if not unlike(group[0].run, entry.run)), None):
            group.append(entry)
        else:
            groups.append([entry])
    pairs = []
    for first, second in combinations(entries, 2):
        ours, theirs, reasons = rates(first.run), rates(second.run), unlike(first.run, second.run)
        pair = {
            "first": first,
            "second": second,
            "reasons": reasons,
            "paired": None if reasons else paired(first.run, second.run),
            "gap": _gap_between(first.run, second.run),
            "parted": [(name, ours[name], theirs[name]) for name in ours if theirs.get(name, ours[name]) != ours[name]],
            "page": f"pairs/{first.slug}--{second.slug}.html",
        }
        pairs.append(pair)
        site.page(str(pair["page"]), "pair.html", **pair)
    site.page("index.html", "leaderboard.html", groups=groups, pairs=pairs, headline=_headline(entries))


def _headline(entries: Sequence[Entry]) -> dict[str, dict[str, Tally]]:
    """The open and the core score of each setting, which may come from two runs. The latest of each stands."""
    scores: dict[str, dict[str, Tally]] = {}
    for entry in sorted(entries, key=lambda entry: entry.run.header.started_at):
        setting = entry.run.header.setting
        scores.setdefault("; ".join([setting.name, *setting.labels]), {}).update(entry.suites)
    ranked = sorted(scores.items(), key=lambda item: -item[1]["open"].rate if "open" in item[1] else 1)
    return dict(ranked) if any("open" in suites for suites in scores.values()) else {}


def _gap_between(one: Run, other: Run) -> str | None:
    for untold, told in ((one, other), (other, one)):
        with suppress(FiveboroError):
            return gap_in_words(gap(untold, told))
    return None
