"""A worker process, held to a deadline and a memory cap from outside."""

import atexit
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache, partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from fiveboro.runtime.forks import NO_FORK, finalizer
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.messages import SqlError, overlay_folder, spill_folder
from fiveboro.warehouse.storage.store import Store

SETUP_SECONDS = 120
_POLL_SECONDS = 0.01


class KilledError(SqlError):
    """Something other than its supervisor ended the worker."""


class Child:
    """`subject` is what it runs, in messages. With no store, it takes only functions."""

    def __init__(
        self, subject: str, store: Store | None, limits: Limits, threads: int | None, is_cancelled: Callable[[], bool]
    ) -> None:
        self._subject, self._limits, self._idle_memory, self._is_cancelled = subject, limits, 0, is_cancelled
        with NO_FORK:
            scratch = scratch_folder(os.getpid())
            self.channel, theirs = Pipe()
            with theirs:
                self._process = psutil.Popen(
                    worker_command(f"{__package__}.worker", theirs.fileno(), os.getpid(), scratch),
                    env=os.environ | ({"POLARS_MAX_THREADS": str(threads)} if threads else {}),
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                )
        folders = [folder(scratch, self._process.pid) for folder in (spill_folder, overlay_folder)]
        self.stop = finalizer(self, partial(_kill, self._process, self.channel, folders))
        try:
            self.ask((store, limits.memory, threads), SETUP_SECONDS)
        except BaseException:
            self.stop()
            raise
        self._idle_memory = self._memory()

    @property
    def is_fit(self) -> bool:
        """Memory that one script left behind must not count against the next."""
        return self._process.poll() is None and self._memory() - self._idle_memory < self._limits.memory // 4

    def ask(self, message: object, seconds: float) -> Any:
        """For our own setting up, which the script's memory cap does not govern."""
        with suppress(ConnectionError):
            self.channel.send(message)
        return self.hear(seconds, math.inf)

    def hear(self, seconds: float, memory: float) -> Any:
        deadline = time.monotonic() + seconds
        while not self.channel.poll(_POLL_SECONDS):
            if self._is_cancelled():
                raise CancelledError
            if self._memory() - self._idle_memory > memory:
                raise SqlError("out_of_memory", f"The {self._subject} passed the memory cap of {memory / 1e6:,.0f} MB.")
            if time.monotonic() > deadline:
                raise SqlError("timeout", f"The {self._subject} did not finish in {seconds:g} seconds.")
        try:
            return self.channel.recv()
        except (EOFError, OSError):
            status = self._process.wait()
        if status in (-signal.SIGKILL, -signal.SIGTERM):
            raise KilledError("unscored", f"Something outside Fiveboro killed the worker that ran the {self._subject}.")
        raise SqlError("error", f"The {self._subject} crashed its worker (exit status {status}).")

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return int(self._process.memory_info().rss)
        return 0


def worker_command(module: str, *arguments: object) -> list[str]:
    """-P keeps the user's working folder, and any duckdb.py in it, off the import path."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def _kill(process: psutil.Popen, channel: Connection, folders: list[Path]) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    process.wait()
    channel.close()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


@cache
def scratch_folder(owner: int) -> Path:
    """One for each process, so that its workers share the catalogs, which take a second each to make."""
    folder = tempfile.mkdtemp(prefix="fiveboro-")

    @atexit.register
    def remove() -> None:
        # A forked child inherits this, and must leave its parent's folder alone.
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)

    return Path(folder).resolve()
