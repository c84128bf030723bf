"""What a build leaves in `private/` for re-runs: the world, the days' thresholds, and a memory before each month.

All of it follows from the seed, so whatever is lost or damaged is simply made again.
"""

import io
import zipfile
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path

import polars as pl

from fiveboro.generator.engine.clock import FIRST_DAY, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import SPINE_FRAMES, Stage, ancestry, produce, recipes
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.spine.arrays import World
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.year import WORLD_FACTS, Year
from fiveboro.runtime.jobs.files import drafted
from fiveboro.runtime.jobs.progress import notify
from fiveboro.warehouse.storage.manifest import RERUNS

# The facts of the world that are made again from the changed policies.
REMADE = ("zone_surcharges", "surge_windows", "quests", "acquisition_spend")
# The last Monday before each month. Quests run within a week, so a re-run sees the whole of each.
BOOKMARKS = [day - 1 - (day - 1 - FIRST_DAY) % 7 for day in (day_number(date(2024, m, 1)) for m in range(2, 13))]


@cache
def rerun_facts() -> list[str]:
    """All that a re-run makes."""
    later = {name for name, recipe in recipes().items() if recipe.stage != Stage.WORLD}
    return [*REMADE, *(name for name in ancestry(["outcomes"], later) if name in later)]


@cache
def shelved_facts() -> list[str]:
    needed = ancestry([*WORLD_FACTS, *rerun_facts()], rerun_facts())
    return [name for name in needed if name not in (*rerun_facts(), *SPINE_FRAMES)]


@dataclass(frozen=True)
class Shelf:
    folder: Path
    size: Size
    seed: int = field(repr=False)

    def put_world(self, world: World) -> None:
        frames = {name: world[name] for name in shelved_facts()}
        self._put("world", frames | {"accounts": frames["accounts"].drop("first_name", "last_name")})

    def run_leg(self, year: Year, leg: int) -> Iterator[tuple[int, Mapping[str, Frame]]]:
        """Yields each chunk of one leg of the baseline, with the spine's frames for it."""

        def keep(day: int, memory: Memory) -> None:
            if day in BOOKMARKS:
                self._put(f"day-{day - FIRST_DAY}", {"memory": memory.as_frame()})

        chunk_days, thresholds = self.size.chunk_days(), []
        for number in self.size.spine_legs()[leg]:
            yield number, (frames := year.run(chunk_days[number], keep))
            thresholds.append(frames["daily_counts"].select("day", "threshold", "fair_threshold"))
        self._put(f"thresholds-{leg}", {"thresholds": pl.concat(thresholds)})

    def take(self, bookmark: int) -> dict[str, Frame]:
        """The world's frames, the `thresholds` and, unless the bookmark is the year's first day, the `memory`."""
        try:
            return self._taken(bookmark)
        except (FileNotFoundError, zipfile.BadZipFile):
            self._restock()
        return self._taken(bookmark)

    def _taken(self, bookmark: int) -> dict[str, Frame]:
        legs = (self._get(f"thresholds-{leg}")["thresholds"] for leg in range(len(self.size.spine_legs())))
        memory = self._get(f"day-{bookmark - FIRST_DAY}") if bookmark > FIRST_DAY else {}
        return self._get("world") | memory | {"thresholds": pl.concat(legs)}

    def _restock(self) -> None:
        notify(f"Making {self.folder / RERUNS} again from the seed, since it is missing or damaged.")
        wanted = list(dict.fromkeys([*shelved_facts(), *WORLD_FACTS]))
        world: dict[str, Frame] = {}
        world.update(produce(wanted, recipes(), self.seed, {"size": self.size}, world.__getitem__))
        self.put_world(world)
        year = Year(world, self.size, self.seed)
        for leg in range(len(self.size.spine_legs())):
            deque(self.run_leg(year, leg), maxlen=0)

    @property
    def _stamp(self) -> bytes:
        return str(Dice(self.seed, "shelf").salt(f"{self.size.orders} {sorted(shelved_facts())}")).encode()

    def _put(self, name: str, frames: Mapping[str, Frame]) -> None:
        with drafted(self.folder / RERUNS / f"{name}.zip") as draft, zipfile.ZipFile(draft, "w") as archive:
            archive.comment = self._stamp
            for member, frame in frames.items():
                archive.writestr(zipfile.ZipInfo(member), frame.write_ipc(None, compression="lz4").getbuffer())

    def _get(self, name: str) -> dict[str, Frame]:
        with zipfile.ZipFile(self.folder / RERUNS / f"{name}.zip") as archive:
            if archive.comment != self._stamp:
                raise zipfile.BadZipFile("It is of another warehouse or release")
            return {member: pl.read_ipc(io.BytesIO(archive.read(member))).rechunk() for member in archive.namelist()}
