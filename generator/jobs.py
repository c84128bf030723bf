"""The units of work in a build. Each runs alone in any process, and needs nothing but the build's folder."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pyarrow as pa
from pydantic import BaseModel

from fiveboro.generator.facts import SPINE_FRAMES, Facts, Stage, projection_for, recipes
from fiveboro.generator.frames import Frame
from fiveboro.generator.plan import Chunk, Size
from fiveboro.generator.writer import write_table
from fiveboro.warehouse import declarations
from fiveboro.warehouse.manifest import PRIVATE, TABLES, TRUTH, Part, write_document

WORK = PRIVATE / "work"


class Receipt(BaseModel):
    """What a finished job wrote. A build that finds it skips the job."""

    tables: dict[str, list[Part]] = {}
    truth: dict[str, list[Part]] = {}


@dataclass(frozen=True)
class Site:
    """A build in progress, with the scratch frames that its stages hand to each other."""

    folder: Path
    seed: int
    size: Size

    def save(self, name: str, frame: Frame, chunk: Chunk | None = None) -> None:
        path = self._scratch(name, chunk)
        path.parent.mkdir(parents=True, exist_ok=True)
        frame.write_ipc(path)

    def load(self, name: str, chunk: Chunk | None = None) -> Frame:
        if name not in SPINE_FRAMES and recipes()[name].is_summary:
            return pl.concat(map(_mapped, sorted(self._scratch(name, None).parent.glob("*.arrow"))))
        return _mapped(self._scratch(name, chunk if name in SPINE_FRAMES else None))

    def _scratch(self, name: str, chunk: Chunk | None) -> Path:
        return self.folder / WORK / name / (f"{chunk.number:04}.arrow" if chunk else "all.arrow")


@dataclass(frozen=True)
class Job:
    site: Site
    stage: Stage
    chunk: Chunk | None = None

    @property
    def receipt_path(self) -> Path:
        return self.site.folder / WORK / f"{self.stage.name.lower()}-{self.chunk.number if self.chunk else 0}.json"

    def run(self) -> None:
        """Writes this stage's share of every table and truth frame."""
        site, chunk = self.site, self.chunk
        # The world is already on disk, so its job makes nothing but projections.
        stage = max(self.stage, Stage.DAYS)
        facts = Facts(site.seed, stage, {"size": site.size, "chunk": chunk}, lambda name: site.load(name, chunk))
        number = chunk.number if chunk else len(site.size.chunk_days()) + (self.stage == Stage.CLOSE)
        receipt = Receipt()
        for name, table in declarations.tables().items():
            if source := projection_for(name, self.stage):
                receipt.tables[name] = write_table(site.folder / TABLES, table, facts.make(source), number)
        for name, table in declarations.truth_frames().items():
            # A truth frame is the fact of the same name, unless a projection resolves it further.
            is_resolved = any(projection_for(f"truth_{name}", stage) for stage in Stage)
            if source := projection_for(f"truth_{name}" if is_resolved else name, self.stage):
                frame = facts.make(source) if is_resolved else facts[source]
                receipt.truth[name] = write_table(site.folder / TRUTH, table, frame, number)
        for name, recipe in recipes().items():
            if recipe.is_summary and chunk:
                site.save(name, facts[name], chunk)
        write_document(self.receipt_path, receipt)


def _mapped(path: Path) -> Frame:
    """Workers share the pages of a mapped file, so the world is in memory once."""
    return Frame(pa.ipc.open_file(pa.memory_map(str(path))).read_all())
