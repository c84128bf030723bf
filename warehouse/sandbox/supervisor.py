"""Holds a worker to its deadline and memory cap from outside, and replaces it when it has to be killed."""

import atexit
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from fiveboro.warehouse.errors import UsageError
from fiveboro.warehouse.sandbox.messages import (
    LONGEST_SCRIPT_BYTES,
    Request,
    Result,
    SqlError,
    parse_size,
    spill_folder,
)
from fiveboro.warehouse.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON

_GIB = 2**30
_LEAST_MEMORY = 100_000_000
_SPILL_PER_MEMORY = 4
_SETUP_SECONDS = 120
_POLL_SECONDS = 0.01
_SCRATCH_LOCK = threading.Lock()
_SCRIPT_FAULTS = ("Parser Error", "Binder Error", "Catalog Error", "Conversion Error", "Out of Range Error")


@dataclass(frozen=True)
class Limits:
    """Seconds for a script with its fetching, and bytes on top of what an idle worker holds."""

    timeout: float
    memory: int

    @classmethod
    def of(cls, store: Store, timeout: float | None = None, memory: str | int | None = None) -> "Limits":
        """The limits asked for, and defaults that grow with the warehouse for the rest."""
        orders = store.manifest.orders
        roomy = min(4 * _GIB if orders <= 2_000_000 else 16 * _GIB, psutil.virtual_memory().total * 2 // 3)
        limits = cls(
            max(60, orders / 40_000) if timeout is None else timeout, parse_size(roomy if memory is None else memory)
        )
        if not 0 < limits.timeout < math.inf:
            raise UsageError(f"A timeout is a number of seconds above 0, not {timeout}.")
        if limits.memory < _LEAST_MEMORY:
            raise UsageError(f"The memory cap must be 100MB or more, not {memory}.")
        return limits

    def or_usual(self, store: Store) -> "Limits":
        """For our own queries: a tight limit on a model's must not cost a task its key."""
        usual = Limits.of(store)
        return Limits(max(usual.timeout, self.timeout), max(usual.memory, self.memory))


class _Worker:
    def __init__(self, store: Store, limits: Limits, threads: int | None, is_over: threading.Event) -> None:
        with _SCRATCH_LOCK:
            scratch = _scratch_folder(os.getpid())
        self._limits, self._idle_memory, self._is_over = limits, 0, is_over
        self.channel, theirs = Pipe()
        with theirs:
            # -P keeps the user's working folder, and any duckdb.py in it, off the import path.
            command = [
                sys.executable,
                "-P",
                "-m",
                f"{__package__}.worker",
                str(theirs.fileno()),
                str(os.getpid()),
                str(scratch),
            ]
            self._process = psutil.Popen(
                command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
            )
        self.stop = weakref.finalize(self, _kill, self._process, self.channel, spill_folder(scratch, self._process.pid))
        spill = min(_SPILL_PER_MEMORY * limits.memory, shutil.disk_usage(scratch).free // 2)
        self.ask((store, limits.memory, spill, threads), _SETUP_SECONDS)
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
            if self._is_over.is_set():
                raise CancelledError
            if self._memory() - self._idle_memory > memory:
                raise SqlError("out_of_memory", f"The script passed the memory cap of {memory / 1e6:,.0f} MB.")
            if time.monotonic() > deadline:
                raise SqlError("timeout", f"The script did not finish in {seconds:g} seconds.")
        try:
            return self.channel.recv()
        except (EOFError, OSError):
            status = self._process.wait()
        if status in (-signal.SIGKILL, -signal.SIGTERM):
            raise SqlError("unscored", "Something outside Fiveboro killed the worker that ran the script.")
        raise SqlError("error", f"The script crashed DuckDB (exit status {status}).")

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return int(self._process.memory_info().rss)
        return 0


def _kill(process: psutil.Popen, channel: Connection, spill: Path) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    process.wait()
    channel.close()
    shutil.rmtree(spill, ignore_errors=True)


@cache
def _scratch_folder(owner: int) -> Path:
    """One for each process, so that its workers share the catalogs, which take a second each to make."""
    folder = tempfile.mkdtemp(prefix="fiveboro-")

    @atexit.register
    def remove() -> None:
        # A forked child inherits this, and must leave its parent's folder alone.
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)

    return Path(folder).resolve()


class Sandbox:
    """Runs one script at a time, each from a clean state. The worker starts with the first script.

    It uses every core unless `threads` says otherwise. Another thread can cancel its work by setting `is_over`.
    """

    def __init__(
        self, store: Store, limits: Limits, threads: int | None = None, is_over: threading.Event | None = None
    ) -> None:
        store.require_whole()
        self.store, self.limits = store, limits
        self._threads, self._is_over = threads, is_over or threading.Event()
        self._worker: _Worker | None = None
        self._readable: set[str] = set()
        self._lock = threading.Lock()

    def run(self, request: Request, timeout: float | None = None) -> Result:
        """Raises SqlError if the script gives no result. `timeout` replaces the usual deadline."""
        try:
            size = len(request.sql.encode())
        except UnicodeEncodeError:
            raise SqlError("error", "Parser Error: the script is not valid Unicode text.") from None
        if size > LONGEST_SCRIPT_BYTES:
            raise SqlError("refused", f"The script has {size:,} bytes, and the limit is {LONGEST_SCRIPT_BYTES:,}.")
        if self._is_over.is_set():
            raise CancelledError
        with self._lock:
            try:
                reply = self._exchange(request, timeout or self.limits.timeout)
            except BaseException:
                self.close()
                raise
        if isinstance(reply, SqlError):
            self._rule_out_damage(reply, request.sql)
            raise reply
        return reply

    def _exchange(self, request: Request, timeout: float) -> Result | SqlError:
        try:
            if self._worker is None or not self._worker.is_fit:
                self.close()
                self._worker = _Worker(self.store, self.limits, self._threads, self._is_over)
            reply = self._worker.ask(request, max(_SETUP_SECONDS, self.limits.timeout))
        except SqlError as error:
            raise SqlError("unscored", f"The sandbox failed before the script began: {error}") from None
        outcome: Result | SqlError = self._worker.hear(timeout, self.limits.memory) if reply == "running" else reply
        return outcome

    def _rule_out_damage(self, error: SqlError, sql: str) -> None:
        """A broken file is not the script's fault. DuckDB does not always name the file, and a script can word its
        own errors, so the tables that it mentions are read through."""
        if error.outcome != "error" or error.reason.startswith(_SCRIPT_FAULTS):
            return
        self.store.require_whole()
        for name in set(re.findall(r"\w+", sql.lower())) & set(self.store.manifest.tables) - self._readable:
            for path in self.store.files(self.store.manifest.tables[name], EXTRACTED_ON):
                try:
                    pq.ParquetFile(path).scan_contents()
                except (pa.ArrowException, OSError):
                    raise self.store.damaged(path, "cannot be read") from None
            self._readable.add(name)

    def close(self) -> None:
        """Ends the worker. A later script starts another."""
        if self._worker:
            self._worker.stop()
            self._worker = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
