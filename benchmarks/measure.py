"""What every benchmark measures with, and what it reports."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

GIB = 2**30
FIVEBORO = [sys.executable, "-m", "fiveboro"]


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    detail: str
    least: float | None = None
    most: float | None = None

    def __str__(self) -> str:
        target, is_met = "", True
        if self.least is not None:
            target, is_met = f"{self.least:g} or more", self.value >= self.least
        if self.most is not None:
            target, is_met = f"{self.most:g} or less", self.value <= self.most
        verdict = f" (target {target}: {'met' if is_met else 'MISSED'})" if target else ""
        return f"{self.name}: {self.value:,.2f}{verdict}\n    {self.detail}"


@dataclass(frozen=True)
class Cost:
    """`peak_bytes` adds up the resident memory of all the processes, so pages that they share count for each."""

    seconds: float
    peak_bytes: int


def cost_of(*command: object) -> Cost:
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=sys.stderr) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, list(map(str, command)))
    return Cost(time.perf_counter() - started, peak)


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
