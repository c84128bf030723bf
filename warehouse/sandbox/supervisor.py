"""Runs scripts in a worker, and replaces the worker when it has to be killed."""

import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, Self, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from fiveboro.warehouse.sandbox.child import SETUP_SECONDS, Child, KilledError
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.messages import LONGEST_SCRIPT_BYTES, Request, Result, SqlError
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON

Value = TypeVar("Value")

_ORDERS_SET_UP_A_SECOND = 10_000
_SCRIPT_FAULTS = ("Parser Error", "Binder Error", "Catalog Error", "Conversion Error", "Out of Range Error")


class _Workers:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.children: dict[str, Child] = {}

    def stop(self, *subjects: str) -> None:
        for subject in subjects:
            if child := self.children.pop(subject, None):
                child.stop()


class Sandbox:
    """Runs one script at a time, each from a clean state. The worker starts with the first script.

    It uses every core unless `threads` says otherwise. A script is killed as soon as `is_cancelled` says so.
    If it `tries_twice`, a script whose worker is killed from outside is run again. Once the warehouse has been
    replaced, even during a script, it raises ReplacedError and gives no result.
    """

    def __init__(
        self,
        store: Store,
        limits: Limits,
        threads: int | None = None,
        is_cancelled: Callable[[], bool] = lambda: False,
        tries_twice: bool = False,
    ) -> None:
        store.require_whole()
        self.store, self.limits, self.threads = store, limits, threads
        self._is_cancelled, self._tries_twice = is_cancelled, tries_twice
        self._readable: set[str] = set()
        self._by_process: dict[int, _Workers] = {}

    def run(self, request: Request, timeout: float | None = None) -> Result:
        """Raises SqlError if the script gives no result. `timeout` replaces the usual deadline."""
        try:
            size = len(request.sql.encode())
        except UnicodeEncodeError:
            raise SqlError("error", "Parser Error: the script is not valid Unicode text.") from None
        if size > LONGEST_SCRIPT_BYTES:
            raise SqlError("refused", f"The script has {size:,} bytes, and the limit is {LONGEST_SCRIPT_BYTES:,}.")
        mentioned = sorted(self.store.manifest.tables.keys() & re.findall(r"\w+", request.sql.lower()))
        reply: Result | SqlError = self._reply("script", request, timeout or self.limits.timeout)
        # Files that are copied over a warehouse may arrive before their manifest.
        self.store.require_whole(mentioned)
        if isinstance(reply, SqlError):
            self._rule_out_damage(reply, mentioned)
            raise reply
        return reply

    def run_oracle(self, oracle: Callable[[Store], Value], timeout: float | None = None) -> Value:
        """Our own code gets the same limits, in a process that never sees a script."""
        reply: Value | SqlError = self._reply("oracle", oracle, timeout or self.limits.timeout)
        if isinstance(reply, SqlError):
            raise reply
        return reply

    @property
    def _workers(self) -> _Workers:
        """A forked child has its own, and its own lock."""
        return self._by_process.setdefault(os.getpid(), _Workers())

    def _reply(self, subject: str, message: object, timeout: float) -> Any:
        """A worker's failure is returned, as a script's is, so that the warehouse is looked at in either case."""
        with self._workers.lock:
            self.store.require_current()
            reply = self._exchange(subject, message, timeout)
            if self._tries_twice and isinstance(reply, KilledError):
                reply = self._exchange(subject, message, timeout)
            self.store.require_current()
            return reply

    def _exchange(self, subject: str, message: object, timeout: float) -> Any:
        if self._is_cancelled():
            raise CancelledError
        children = self._workers.children
        self._workers.stop(*(name for name, child in children.items() if not child.is_fit))
        try:
            try:
                if subject not in children:
                    children[subject] = Child(subject, self.store, self.limits, self.threads, self._is_cancelled)
                # Setting up may mean writing a task's own copy of a table, whatever the script's deadline is.
                seconds = max(SETUP_SECONDS, self.limits.timeout, self.store.manifest.orders / _ORDERS_SET_UP_A_SECOND)
                reply = children[subject].ask(message, seconds)
            except SqlError as error:
                raise type(error)("unscored", f"The sandbox failed before the {subject} began: {error}") from None
            return children[subject].hear(timeout, self.limits.memory) if reply == "running" else reply
        except BaseException as error:
            self._workers.stop(subject)
            if isinstance(error, SqlError):
                return error
            raise

    def _rule_out_damage(self, error: SqlError, mentioned: list[str]) -> None:
        """A broken file is not the script's fault. DuckDB does not always name the file, and a script can word its
        own errors, so the tables that it mentions are read through."""
        if error.outcome != "error" or error.reason.startswith(_SCRIPT_FAULTS):
            return
        self.store.require_whole()
        for name in set(mentioned) - self._readable:
            for path in self.store.files(self.store.manifest.tables[name], EXTRACTED_ON):
                try:
                    pq.ParquetFile(path).scan_contents()
                except (pa.ArrowException, OSError):
                    raise self.store.damaged(path, "cannot be read") from None
            self._readable.add(name)

    def close(self) -> None:
        """Ends the workers. A later script starts another."""
        with self._workers.lock:
            self._workers.stop(*self._workers.children)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
