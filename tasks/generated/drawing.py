"""Draws a generated task on a warehouse, again and again, until one proves fair."""

from dataclasses import replace

import duckdb
from polars.exceptions import PolarsError

from fiveboro.runtime.errors import FiveboroError
from fiveboro.tasks.generated.family import Secret, family_named
from fiveboro.tasks.keys.key import Key
from fiveboro.tasks.model.task import Task
from fiveboro.warehouse.sandbox.workshop import workshop
from fiveboro.warehouse.storage.manifest import SEED, Seed, read_document
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import month_end


def drawn_key(task: Task, number: int, stamp: str, memory: int, threads: int | None, store: Store) -> Key | str:
    """The key, or why there is none. It runs in a worker, under the usual memory cap."""
    if not (store.folder / SEED).is_file():
        return f"It is drawn from the seed, and {store.folder / SEED} is missing."
    family, fault = family_named(str(task.family)), "nothing that was drawn stood clear of noise"
    secret = Secret(str(read_document(store.folder / SEED, Seed).seed)).about(family.name)
    try:
        with workshop(store, month_end(task.as_of), memory, threads) as shop:
            for candidate in family.candidates(int(task.level or 0), number, secret, shop):
                if not isinstance(found := family.proven(candidate, shop), str):
                    return replace(candidate, drawing=found).key(stamp)
                fault = found
    except FiveboroError as error:
        return str(error)
    except (duckdb.Error, PolarsError, KeyError) as error:
        return f"It could not be drawn on this warehouse: {error}"
    return f"No fair task could be drawn: {fault}. Generated tasks are valid from the scale small up."
