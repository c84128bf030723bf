"""The jobs of a build. Each runs alone in any process, and needs nothing but the build's folder.

The world and the close have a job for each fact and projection. So has each leg of the spine, and each chunk.
"""

import fcntl
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial

from fiveboro.generator.building.site import WORK, Receipt, Site
from fiveboro.generator.engine.facts import SPINE_FRAMES, Stage, ancestry, produce, recipes
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.spine.year import WORLD_FACTS, Year
from fiveboro.generator.what_if.shelf import Shelf, shelved_facts
from fiveboro.generator.writing.writer import Writer
from fiveboro.runtime.jobs.files import locked
from fiveboro.runtime.jobs.schedule import Job
from fiveboro.warehouse.schema import declarations
from fiveboro.warehouse.schema.table import Table
from fiveboro.warehouse.storage.manifest import write_document

_SPINE, _SHELF, _DAYS = "spine-", "shelf", "days-"
# Rough shares of a build's time, for the time left.
_SPINE_SHARE, _DAYS_SHARE, _OTHER_SHARE = 0.05, 0.85, 0.1


def jobs_of(site: Site) -> list[Job[None]]:
    """The most urgent first, then those that let scratch frames go before the days fill the disk. What nothing waits
    for comes last, and fills the time in which a worker would idle."""
    chunks = [f"{_DAYS}{number}" for number in range(len(site.size.chunk_days()))]
    single = {name for name, recipe in recipes().items() if recipe.stage != Stage.DAYS}
    for_days = [name for name in ancestry(_chunk_outputs(), _of_days()) if name in single]
    urgent = ancestry(WORLD_FACTS, single)
    shared = dict.fromkeys(need for name in single for need in recipes()[name].needs)
    rest = [name for name in ancestry([*for_days, *sorted(shared), *sorted(single)], single) if name in single]
    of_world = [name for name in rest if recipes()[name].stage == Stage.WORLD]
    freeing = [name for name in of_world if name in for_days or not set(recipes()[name].needs) <= set(for_days)]
    early = [name for name in ancestry(freeing, single) if name not in urgent]

    def job(name: str, work: Callable[[], Receipt], needs: Iterable[str], weight: float) -> Job[None]:
        return Job(name, partial(_once, site, name, work), frozenset(needs), weight)

    def of_recipe(name: str) -> Job[None]:
        needs = (made_by for need in recipes()[name].needs for made_by in ([need] if need in single else chunks))
        is_kept = name in shared or name in for_days or name in WORLD_FACTS
        return job(name, partial(_single, site, name, is_kept), needs, _OTHER_SHARE / len(single))

    legs = list(enumerate(site.size.spine_legs()))
    spine = (
        job(
            f"{_SPINE}{leg}",
            partial(_spine, site, leg),
            [*WORLD_FACTS, *(f"{_SPINE}{earlier}" for earlier in range(leg))],
            _SPINE_SHARE * len(numbers) / len(chunks),
        )
        for leg, numbers in legs
    )
    days = (
        job(f"{_DAYS}{number}", partial(_days, site, number), [f"{_SPINE}{leg}", *for_days], _DAYS_SHARE / len(chunks))
        for leg, numbers in legs
        # Trade grows through the year, and the workers end closer together if the small chunks come last.
        for number in reversed(numbers)
    )
    return [
        *map(of_recipe, urgent),
        *spine,
        *map(of_recipe, early),
        job(_SHELF, partial(_shelve, site), shelved_facts(), _OTHER_SHARE / len(single)),
        *days,
        *(of_recipe(name) for name in rest if name not in (*urgent, *early)),
    ]


def discard_spent(site: Site, jobs: Sequence[Job[None]], done: Collection[str], last: Job[None]) -> None:
    """Deletes the scratch frames that `last` was the last job to need."""
    for name in last.needs.difference(*(job.needs for job in jobs if job.name not in done)):
        site.discard(name)
    if last.name.startswith(_DAYS):
        for name in SPINE_FRAMES:
            site.discard(name, int(last.name.removeprefix(_DAYS)))


def _once(site: Site, name: str, work: Callable[[], Receipt]) -> None:
    """The lock lets a new build wait for the jobs of one that was killed."""
    with locked(site.folder / WORK, fcntl.LOCK_SH):
        if not site.receipt_path(name).exists():
            write_document(site.receipt_path(name), work())


def _spine(site: Site, leg: int) -> Receipt:
    """Each leg leaves its memory under its own name."""
    memory = site.load(f"{_SPINE}{leg - 1}") if leg else None
    year = Year({name: site.load(name) for name in WORLD_FACTS}, site.size, site.seed, memory)
    for number, frames in Shelf(site.folder, site.size, site.seed).run_leg(year, leg):
        for name, frame in frames.items():
            site.save(name, frame, number)
    site.save(f"{_SPINE}{leg}", year.memory.as_frame())
    return Receipt()


def _shelve(site: Site) -> Receipt:
    Shelf(site.folder, site.size, site.seed).put_world({name: site.load(name) for name in shelved_facts()})
    return Receipt()


def _days(site: Site, number: int) -> Receipt:
    order_ids = site.load("placements", number)["order_id"]
    chunk = Chunk(number, site.size.chunk_days()[number], order_ids[0], len(order_ids))
    summaries = [name for name in _of_days() if recipes()[name].is_summary]
    return _make(site, _chunk_outputs(), _of_days(), summaries, chunk, number)


def _single(site: Site, name: str, is_kept: bool) -> Receipt:
    part = len(site.size.chunk_days()) + (recipes()[name].stage == Stage.CLOSE)
    return _make(site, [name], [name], [name] if is_kept else [], None, part)


def _make(
    site: Site, wanted: Sequence[str], made: Collection[str], kept: Collection[str], chunk: Chunk | None, part: int
) -> Receipt:
    receipt, number = Receipt(), chunk.number if chunk else None
    given, writer = {"size": site.size, "chunk": chunk}, Writer(site.folder, part, site.size)
    for name, frame in produce(wanted, made, site.seed, given, lambda name: site.load(name, number)):
        if name in kept:
            site.save(name, frame, number)
        for table, is_truth in _destinations().get(name, ()):
            if is_truth:
                receipt.truth[table.name] = writer.truth(table, frame)
            else:
                receipt.tables[table.name] = writer.table(table, frame)
    return receipt


@cache
def _of_days() -> frozenset[str]:
    return frozenset(name for name, recipe in recipes().items() if recipe.stage == Stage.DAYS)


def _chunk_outputs() -> list[str]:
    return [
        name for name in recipes() if name in _of_days() and (name in _destinations() or recipes()[name].is_summary)
    ]


@cache
def _destinations() -> dict[str, list[tuple[Table, bool]]]:
    """What each recipe's rows are written to, and whether that is part of the truth."""
    found: dict[str, list[tuple[Table, bool]]] = {}
    for is_truth, declared in ((False, declarations.tables()), (True, declarations.truth_frames())):
        for name, table in declared.items():
            # A truth frame is the fact of the same name, unless a projection resolves it further.
            sources = list(_sources(f"truth_{name}")) if is_truth else []
            for source in sources or _sources(name):
                found.setdefault(source, []).append((table, is_truth))
    return found


def _sources(table: str) -> Iterator[str]:
    stages: dict[Stage, str] = {}
    for name, recipe in recipes().items():
        if name.partition("__")[0] == table:
            if stages.setdefault(recipe.stage, name) != name:
                raise ValueError(f"{stages[recipe.stage]} and {name} both write to {table} in one stage")
            yield name
