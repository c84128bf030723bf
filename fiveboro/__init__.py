"""Fiveboro: a text-to-SQL analytics benchmark whose every key is derived twice.

The names below are the whole public API. Everything deeper may move.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fiveboro.api import *  # noqa: F403

__all__ = [
    "FiveboroError",
    "Run",
    "SqlError",
    "Task",
    "Verdict",
    "Warehouse",
    "compare",
    "generate",
    "grade",
    "load_tasks",
    "open",
]


def __getattr__(name: str) -> Any:
    """Loads on first use, so that `--help` and the worker processes start without the heavy libraries."""
    if name not in __all__:
        raise AttributeError(f"module 'fiveboro' has no attribute {name!r}")
    return getattr(import_module("fiveboro.api"), name)


def __dir__() -> list[str]:
    return __all__
