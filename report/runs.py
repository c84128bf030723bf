"""A run, for the terminal or as JSON."""

import textwrap
from typing import Any

from fiveboro.harness.run import Run
from fiveboro.harness.scores import breakdown, funnel, interval
from fiveboro.report.terminal import say, show_table

_GROUPINGS = ("area", "difficulty")


def show_run(run: Run) -> None:
    """The failures come first, so that the score is what stays on the screen."""
    for result in run.results:
        if result.outcome not in ("pass", "missing"):
            say(f"{result.id}: {result.outcome}", "yellow" if result.outcome == "unscored" else "red")
            say(textwrap.indent(result.reason, "    ") + "\n")
    if missing := [result.id for result in run.results if result.outcome == "missing"]:
        say(f"missing: {len(missing)} with no answer, which count as failed. --task grades only some.", "red")
        say(textwrap.fill(", ".join(missing), 116, initial_indent="    ", subsequent_indent="    ") + "\n")
    scored = run.total - run.unscored
    if scored:
        for by in _GROUPINGS:
            rows = (
                [name, passed, total, f"{passed / total:.0%}"] for name, (passed, total) in breakdown(run, by).items()
            )
            show_table([by, "passed", "of", "rate"], rows, right=[1, 2, 3])
            say()
        show_table(["funnel", "tasks"], funnel(run).items(), right=[1])
        low, high = interval(run.passed, scored)
        say(
            f"\nScore: {run.passed} of {scored} passed, {run.score:.1%} (95% interval {low:.1%} to {high:.1%}).", "bold"
        )
    if run.unscored:
        say(
            f"Unscored: {run.unscored} of {run.total}, through no fault of the answers. The score leaves them out.",
            "yellow",
        )


def run_json(run: Run) -> dict[str, Any]:
    scored = run.total - run.unscored
    groups = {
        f"by_{by}": {name: {"passed": passed, "total": total} for name, (passed, total) in breakdown(run, by).items()}
        for by in _GROUPINGS
    }
    return {
        "passed": run.passed,
        "total": run.total,
        "unscored": run.unscored,
        "score": run.score,
        "interval": interval(run.passed, scored) if scored else None,
        **groups,
        "funnel": funnel(run),
        "results": [
            {name: getattr(result, name) for name in ("id", "outcome", "reason", "mistake")} for result in run.results
        ],
    }
