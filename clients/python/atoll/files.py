"""Snapshots in files. The daemon opens no path that a client names, so their contents travel."""

from __future__ import annotations

import os
import uuid
from pathlib import Path
from typing import Union

from .methods import Methods
from .results import SnapshotExportResult, SnapshotImportResult

PathLike = Union[str, "os.PathLike[str]"]
CHUNK_SIZE = 1 << 20


def save(daemon: Methods, path: PathLike, snapshot: str | None) -> SnapshotExportResult:
    exported = daemon.snapshot.export(name=snapshot)
    draft = Path(path).with_name(f".atoll-{uuid.uuid4().hex}")
    try:
        with open(draft, "xb") as file:
            offset: int | None = 0
            while offset is not None:
                chunk = daemon.snapshot.download(offset=offset)
                file.write(chunk["data"])
                offset = chunk["next"]
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    return exported


def restore(daemon: Methods, path: PathLike, snapshot: str | None) -> SnapshotImportResult:
    with open(path, "rb") as file:
        offset = 0
        while chunk := file.read(CHUNK_SIZE):
            daemon.snapshot.upload(chunk, offset=offset)
            offset += len(chunk)
    if offset == 0:
        raise ValueError(f"{path} is empty")
    name = snapshot or f"restoring.{uuid.uuid4().hex}"
    imported = daemon.snapshot.import_(name)
    try:
        daemon.snapshot.restore(name)
    finally:
        if snapshot is None:
            daemon.snapshot.drop(name)
    return imported
