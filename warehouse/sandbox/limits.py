"""How long a script may run, and how much memory it may take."""

import math
import re
from dataclasses import dataclass

import psutil

from fiveboro.runtime.errors import UsageError
from fiveboro.warehouse.storage.store import Store

_GIB = 2**30
_LEAST_MEMORY = 100_000_000
_BYTES_PER_ORDER = 350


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

    def lean(self, store: Store) -> "Limits":
        """With memory that is enough for most of the suite's own gold queries and oracles."""
        return Limits(self.timeout, min(self.memory, max(4 * _GIB, _BYTES_PER_ORDER * store.manifest.orders)))


def parse_size(size: str | int) -> int:
    """Bytes, from a size such as 500MB or 2 GiB."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if not match:
        raise UsageError(f"A memory size looks like 500MB or 4GiB, not {size!r}.")
    number, prefix, binary = match.groups()
    return int(float(number) * (1024 if binary else 1000) ** ("kmgt".index(prefix) + 1 if prefix else 0))
