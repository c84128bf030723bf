"""The subjects, in a module for each source system. Each module sets `SUBJECTS`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from fiveboro.tasks.families.metric.subject import Subject


@cache
def subjects() -> list[Subject]:
    modules = (import_module(f"{__name__}.{name}") for name in sorted(each.name for each in iter_modules(__path__)))
    return [subject for module in modules for subject in getattr(module, "SUBJECTS", ())]
