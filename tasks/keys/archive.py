"""The zip file that stores a key."""

import io
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from fiveboro.runtime.jobs.files import write_atomically
from fiveboro.tasks.keys.key import Key, Tables
from fiveboro.tasks.keys.record import KEY_FORMAT_VERSION, KeyRecord


def save_key(key: Key, path: Path) -> None:
    groups = {"key": key.tables, "halves": key.halves} | {f"trap-{n}": tables for n, tables in key.mistaken.items()}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("key.json", key.record.model_dump_json(indent=1))
        for group, tables in groups.items():
            for name, table in tables.items():
                with archive.open(f"{group}/{name}.parquet", "w") as member:
                    pq.write_table(table, member, compression="zstd")
    write_atomically(path, content.getvalue())


def load_key(path: Path, stamp: str) -> Key | None:
    """None if the file is absent, damaged or stale. A key can always be derived again."""
    groups: dict[str, Tables] = {}
    try:
        with zipfile.ZipFile(path) as archive:
            record = KeyRecord.model_validate_json(archive.read("key.json"))
            if (record.format_version, record.stamp) != (KEY_FORMAT_VERSION, stamp):
                return None
            for member in map(Path, archive.namelist()):
                if member.suffix == ".parquet":
                    # One of Arrow's threads that still held these bytes as Python exits would abort the process.
                    content = pa.BufferReader(archive.read(str(member)))
                    table = pq.ParquetFile(content, pre_buffer=False).read(use_threads=False)
                    groups.setdefault(member.parent.name, {})[member.stem] = table
        tables, halves = groups.pop("key"), groups.pop("halves", {})
    except (OSError, KeyError, zipfile.BadZipFile, ValidationError):
        return None
    return Key(record, tables, halves, {int(group.removeprefix("trap-")): wrong for group, wrong in groups.items()})
