"""What every re-run starts from: a warehouse's seed, and the nearest memory on its shelf."""

from fiveboro.generator.building.occupant import readable
from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.plan import DATA_VERSION
from fiveboro.generator.engine.scenario import scenario_of
from fiveboro.generator.what_if.shelf import BOOKMARKS
from fiveboro.runtime.errors import FiveboroError
from fiveboro.warehouse import timeline
from fiveboro.warehouse.storage.manifest import SEED, Seed
from fiveboro.warehouse.storage.store import Store, generate_command
from fiveboro.warehouse.truth_view import Truth


def bookmark_before(day: int) -> int:
    return max(mark for mark in (FIRST_DAY, *BOOKMARKS) if mark < day or mark == FIRST_DAY)


def seed_of(store: Store) -> int:
    if (version := store.manifest.data_version) != DATA_VERSION:
        scale = store.manifest.scale or "small"
        command = generate_command(store.folder.with_name(f"{store.folder.name}-new"), "--scale", scale)
        raise FiveboroError(
            f"The warehouse in {store.folder} is of data version {version}, and this release can run only the world of "
            f"version {DATA_VERSION} again. Build one with: {command}"
        )
    if (seed := readable(store.folder / SEED, Seed)) is None:
        raise FiveboroError(f"Running the year again needs the seed, and {store.folder / SEED} is missing or damaged.")
    stored = Truth(store, timeline.EXTRACTED_ON)["scenario_values"].collect()
    if dict(stored.rows()) != scenario_of(seed.seed).in_millionths():
        raise FiveboroError(f"{store.folder / SEED} is not the seed of that warehouse. Put its own back.")
    return seed.seed
