"""Why generated tasks are fair, for the terminal."""

from collections.abc import Sequence

from fiveboro.graders.figures import worded
from fiveboro.report.terminal.printing import say, show_table
from fiveboro.tasks.generated.audit import Fairness
from fiveboro.tasks.model.task import Task


def show_fairness(audited: Sequence[tuple[Task, Fairness]], in_full: bool) -> None:
    for task, found in audited if in_full else ():
        if found.valid:
            _show_one(task, found)
    header = ["task", "valid", "best baseline", "reference", "ceiling", "reference's score", "out of reach"]
    show_table(header, (_row(found) for _, found in audited), [2, 3, 4, 5, 6])
    for _, found in audited:
        if found.fault:
            say(f"{found.id} has no key. {found.fault}", "red")
    say(f"{sum(found.valid for _, found in audited)} of {len(audited)} generated tasks are proven fair.", "bold")


def _figure(found: Fairness, raw: float) -> str:
    return worded(raw, found.marks.unit).removeprefix("a ").replace(" of", "") if found.marks else f"{raw:.2f}"


def _row(found: Fairness) -> list[str]:
    if not found.valid:
        return [found.id, "NO", *[""] * 5]
    marks = found.marks
    raws = (max(each.raw for each in found.baselines), marks.reference if marks else 1, marks.ceiling if marks else 1)
    scores = (found.reference_score, marks.out_of_reach if marks else 0)
    return [found.id, "yes", *(_figure(found, raw) for raw in raws), *(f"{score:.2f}" for score in scores)]


def _show_one(task: Task, found: Fairness) -> None:
    baselines = (f"- One that {each.name}: {_figure(found, each.raw)}" for each in found.baselines)
    sections = {
        task.id: task.question,
        "What was drawn": found.story,
        "Hint": found.hint,
        "Why it can be known": "\n".join(f"- {line}" for line in found.proof),
        f"Reference, which scores {found.reference_score:.2g}": found.reference_sql,
        "Baselines, which score 0, with their raw figures": "\n".join(baselines),
    }
    for title, text in ((title, text) for title, text in sections.items() if text):
        say(title, "bold")
        say(f"{text}\n")
