"""Progress of a long job, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn


@contextmanager
def progress_bar(description: str, steps: int) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each step. A job with no steps shows nothing."""
    columns = TextColumn(description), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, disable=not steps) as progress:
        bar = progress.add_task(description, total=steps)
        yield lambda: progress.advance(bar)
