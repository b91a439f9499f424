"""Scenes from files. The daemon opens no path that a client names, and reads no foreign format."""

from __future__ import annotations

import json
import logging
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import msgpack  # type: ignore
import numpy as np

from .errors import LaunchFailed
from .files import PathLike
from .process import find_atolld
from .values import Record

FOREIGN = (".obj", ".stl", ".gltf", ".glb", ".png", ".urdf", ".ragdoll")
MAP_LEADS = bytes([*range(0x80, 0x90), 0xde, 0xdf])  # the first byte of a map in MessagePack


def is_foreign(path: PathLike) -> bool:
    return Path(path).suffix.lower() in FOREIGN


def read_scene(path: PathLike, **flags: Any) -> dict[str, Any]:
    """Gives the scene in a file of JSON or MessagePack, or that which atoll-import makes of a foreign one.

    Args:
        flags: Those of atoll-import, such as `position=[0, 1, 0]`, `height_range=(0, 30)` or `as_="hull"`.
    """
    if flags and not is_foreign(path):
        raise TypeError(f"`{next(iter(flags))}` is for a file to import, and not for a scene")
    data = _import(path, flags) if is_foreign(path) else Path(path).read_bytes()
    try:
        scene = msgpack.unpackb(data) if data and data[0] in MAP_LEADS else json.loads(data)
    except ValueError as error:
        raise ValueError(f"{path} is not a scene ({error}), and its name ends in none of {' '.join(FOREIGN)}") from None
    if not isinstance(scene, dict):
        raise ValueError(f"{path} is not a scene, which is a map")
    return scene


def _find_importer() -> str:
    """The one beside the daemon that `launch` would run, else the one on PATH."""
    try:
        beside = shutil.which(Path(find_atolld()).with_name("atoll-import"))
    except LaunchFailed:
        beside = None
    if found := beside or shutil.which("atoll-import"):
        return os.fspath(found)
    raise LaunchFailed("cannot find atoll-import, beside atolld or on PATH")


def _import(path: PathLike, flags: Record) -> bytes:
    os.stat(path)  # for the usual FileNotFoundError
    words = [f"--{name.rstrip('_').replace('_', '-')}={','.join(map(str, np.ravel(value).tolist()))}"
             for name, value in flags.items() if value is not None]
    done = subprocess.run([_find_importer(), *words, "--msgpack", "--", path], capture_output=True)
    notes = done.stderr.decode(errors="replace").splitlines()
    if done.returncode != 0:
        raise ValueError(notes[0] if notes else f"{path}: atoll-import ended with status {done.returncode}")
    for note in notes:
        logging.getLogger("atoll").warning("%s", note)
    return done.stdout
