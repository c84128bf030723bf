"""A build in progress: the frames that its jobs hand to each other, and the receipts of those that have ended."""

from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
import pyarrow as pa
from pydantic import BaseModel

from fiveboro.generator.engine.facts import SPINE_FRAMES, recipes
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.engine.plan import Size
from fiveboro.runtime.jobs.files import drafted
from fiveboro.warehouse.storage.manifest import PRIVATE, Part

WORK = PRIVATE / "work"


class Receipt(BaseModel):
    """What a finished job wrote. A build that finds it skips the job."""

    tables: dict[str, list[Part]] = {}
    truth: dict[str, list[Part]] = {}


@dataclass(frozen=True)
class Site:
    folder: Path
    seed: int = field(repr=False)
    size: Size

    def receipt_path(self, job: str) -> Path:
        return self.folder / WORK / f"{job}.json"

    def save(self, name: str, frame: Frame, chunk: int | None = None) -> None:
        """One batch, so that it can be mapped without a copy. A chunk's frames are many, and are compressed instead."""
        with drafted(self._scratch(name, chunk)) as draft, draft.open("wb") as file:
            compression = None if chunk is None else "lz4"
            rows = frame.rechunk().to_arrow(compat_level=pl.CompatLevel.newest())
            with pa.ipc.new_file(file, rows.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
                writer.write_table(rows)

    def load(self, name: str, chunk: int | None = None) -> Frame:
        if name in recipes() and recipes()[name].is_summary:
            return pl.concat(_mapped(self._scratch(name, chunk)) for chunk in range(len(self.size.chunk_days())))
        return _mapped(self._scratch(name, chunk if name in SPINE_FRAMES else None))

    def discard(self, name: str, chunk: int | None = None) -> None:
        self._scratch(name, chunk).unlink(missing_ok=True)

    def _scratch(self, name: str, chunk: int | None) -> Path:
        return self.folder / WORK / name / f"{'all' if chunk is None else chunk}.arrow"


def _mapped(path: Path) -> Frame:
    """Workers share the pages of a mapped file, and touch only the columns that they use."""
    return Frame(pa.ipc.open_file(pa.memory_map(str(path))).read_all())
