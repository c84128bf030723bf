"""The runtime-free score, for the terminal."""

from collections.abc import Mapping
from statistics import fmean

from fiveboro.harness.training.proxy import Agreement
from fiveboro.report.terminal.printing import say, show_table
from fiveboro.sql.likeness.requirements import Assessment

_FIGURES = ("score", "tables", "construction", "columns", "joins", "filters", "aggregates")


def show_assessments(found: Mapping[str, Assessment], scripts: Mapping[str, str | None]) -> None:
    rows = [
        [name, *(f"{getattr(each, part):.2f}" for part in _FIGURES)]
        for name, each in found.items()
        if scripts.get(name)
    ]
    show_table(["task", *_FIGURES], rows, right=range(1, 8))
    if missing := len(found) - len(rows):
        say(f"{missing} tasks have no SQL, and score 0. --task scores only some.", "red")
    score, tables, construction = (fmean(getattr(each, part) for each in found.values()) for part in _FIGURES[:3])
    matches = sum(each.canonical_match for each in found.values())
    say(
        f"\nRuntime-free score: {score:.3f}, with table selection at {tables:.3f} and construction at "
        f"{construction:.3f}. {matches} of {len(found)} match the gold query.",
        "bold",
    )


def show_agreement(found: Agreement) -> None:
    if found.agreement is None:
        say("The run has no graded SQL to compare with.", "yellow")
        return
    say(
        f"With a threshold of {found.threshold:g}, it agrees with execution on {found.agreement:.1%} of "
        f"{found.answers} answer{'s' * (found.answers != 1)}.",
        "bold",
    )
    for name, ids in (("False accepts", found.false_accepts), ("False rejects", found.false_rejects)):
        say(f"{name}: {len(ids)}{'. ' if ids else ''}{', '.join(ids[:5])}{' and more' if ids[5:] else ''}")
    for name, mean in (("right", found.mean_if_right), ("wrong", found.mean_if_wrong)):
        if mean is not None:
            say(f"The mean score of {name} answers is {mean:.3f}.")
