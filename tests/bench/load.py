"""Load a one-million-triangle level and a 4096 x 4096 heightfield with atollctl, while another world runs at 60 Hz.

Usage: load.py [--build DIR] [--cases a,b] [--threads N] [--at-most SECONDS]

Each case has a daemon of its own. Its time is that of the whole `atollctl load`, from the file to the reply. The gap is
the longest that a reader of the other world waited for a tick, where 16.7 ms is perfect. Run `make` first.
Exits 1 if a ray finds the ground at the wrong height, or a load takes longer than --at-most.
"""

from __future__ import annotations

import argparse
import base64
import json
import math
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from running import Daemon, parser_with_build
from scenes import Json, Scene, Vec

FIELD_SIDE = 4096  # samples
LEVEL_SIDE = 709  # vertices, which make 1,002,528 triangles
TOP = 40  # m, the greatest height
PROBE = (300, 500)  # the row and column where the ground's height is checked
BALLS = 100  # in the other world


def relief(side: int) -> Iterator[list[float]]:
    """Rows of heights from 0 to TOP, for samples a metre apart."""
    across = [TOP / 4 * (1 + math.sin(column / 23)) for column in range(side)]
    for row in range(side):
        swell = 1 + math.cos(row / 37)
        yield [height * swell for height in across]


def probed_height() -> float:
    row, column = PROBE
    return list(relief(max(PROBE) + 1))[row][column]


def level_vertices() -> list[Vec]:
    return [(x, round(y, 4), z) for z, heights in enumerate(relief(LEVEL_SIDE)) for x, y in enumerate(heights)]


def level_triangles() -> list[tuple[int, int, int]]:
    n = LEVEL_SIDE
    cells = (row * n + column for row in range(n - 1) for column in range(n - 1))
    return [triangle for i in cells for triangle in ((i, i + n, i + 1), (i + n + 1, i + 1, i + n))]


def packed(code: str, rows: Iterable[Sequence[float]]) -> str:
    return base64.b64encode(b"".join(array(code, row).tobytes() for row in rows)).decode()


def scene_of(shape: Json) -> bytes:
    return json.dumps({"bodies": [{"type": "static", "shape": shape}]}).encode()


def level_base64() -> bytes:
    vertices, triangles = packed("f", level_vertices()), packed("I", level_triangles())
    return scene_of({"type": "mesh", "vertices": vertices, "triangles": triangles})


def level_lists() -> bytes:
    return scene_of({"type": "mesh", "vertices": level_vertices(), "triangles": level_triangles()})


def level_obj() -> bytes:
    vertices = [f"v {x} {y} {z}\n" for x, y, z in level_vertices()]
    return "".join(vertices + [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in level_triangles()]).encode()


def field_of(heights: object) -> bytes:
    size = {"rows": FIELD_SIDE, "columns": FIELD_SIDE, "spacing": (1, 1)}
    return scene_of({"type": "heightfield", **size, "heights": heights})


def field_base64() -> bytes:
    return field_of(packed("f", relief(FIELD_SIDE)))


def field_lists() -> bytes:
    return field_of([[int(1000 * height) / 1000 for height in row] for row in relief(FIELD_SIDE)])


def field_png() -> bytes:
    """In 16-bit grey."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    line = struct.Struct(f">x{FIELD_SIDE}H")
    pixels = b"".join(line.pack(*[int(height * 0xFFFF / TOP) for height in row]) for row in relief(FIELD_SIDE))
    head = chunk(b"IHDR", struct.pack(">IIB4x", FIELD_SIDE, FIELD_SIDE, 16))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(pixels, 1)) + chunk(b"IEND", b"")


class Case(NamedTuple):
    extension: str
    contents: Callable[[], bytes]
    flags: Sequence[object] = ()


CASES = {
    "level_base64": Case("json", level_base64),
    "level_lists": Case("json", level_lists),
    "level_obj": Case("obj", level_obj),
    "field_base64": Case("json", field_base64),
    "field_lists": Case("json", field_lists),
    "field_png": Case("png", field_png, ("--height-range", 0, TOP)),
}


class Figures(NamedTuple):
    seconds: float
    dropped_time: float
    longest_gap: float
    height: float


def fill_main(daemon: Daemon) -> None:
    """Gives the main world some bodies that never rest."""
    scene = Scene(steps=1, sleep=False)
    ball = scene.shape("ball", {"type": "sphere", "radius": 0.25})
    for i in range(BALLS):
        scene.body(ball, (i, 0, 0))
    daemon.call("world.load", scene=scene.document())


def measure(args: argparse.Namespace, path: Path, flags: Sequence[object]) -> Figures:
    daemon = Daemon(args.build, path.with_name("atoll.sock"))
    threads = ["--threads", args.threads] if args.threads else []
    with daemon.run("atolld", "--socket", daemon.socket, *threads) as process:
        daemon.await_start(process)
        fill_main(daemon)
        daemon.call("world.create", name="level")
        with daemon.run("bench/follow", daemon.socket) as reader:
            if not reader.stdout or not reader.stdout.readline():
                sys.exit("load.py: the reader did not start")
            start = time.monotonic()
            daemon.ctl("--world", "level", "load", path, *flags)
            seconds = time.monotonic() - start
            time.sleep(0.25)  # the daemon frees the message after it has replied
            hit = daemon.call("query.ray", world="level", origin=(PROBE[1], 100, PROBE[0]), direction=(0, -1, 0))
            dropped_time = daemon.call("world.state")["dropped_time"]
            process.terminate()
            if process.wait() != 0 or reader.wait() != 0:
                sys.exit("load.py: the daemon or the reader failed")
            longest_gap = float(reader.stdout.read().split()[1])
    return Figures(seconds, dropped_time, longest_gap, hit["point"][1] if hit else math.nan)


def run_case(name: str, args: argparse.Namespace, folder: Path) -> bool:
    path = folder / f"{name}.{CASES[name].extension}"
    megabytes = path.write_bytes(CASES[name].contents()) / 1e6
    figures = measure(args, path, CASES[name].flags)
    path.unlink()
    faults = [] if abs(figures.height - probed_height()) < 0.002 else [f"the ground is at {figures.height:.3f}"]
    faults += ["too slow"] if figures.seconds > args.at_most else []
    print(
        f"{name:13} {megabytes:4.0f} MB  {figures.seconds:5.2f} s  other world: dropped {figures.dropped_time:.3f} s,",
        f"longest gap {1000 * figures.longest_gap:.1f} ms",
        *faults,
        flush=True,
    )
    return not faults


def main() -> None:
    parser = parser_with_build("Load large levels beside a running world.")
    parser.add_argument("--cases", default=",".join(CASES), help="default: %(default)s")
    parser.add_argument("--threads", type=int, metavar="N", help="the daemon's (default: one for each usable core)")
    parser.add_argument("--at-most", type=float, default=math.inf, metavar="SECONDS")
    args = parser.parse_args()
    names = args.cases.split(",")
    if unknown := [name for name in names if name not in CASES]:
        parser.error(f"there is no case {unknown[0]!r}; the cases are {', '.join(CASES)}")
    args.build = args.build.resolve()
    if not (args.build / "bench/follow").exists():
        sys.exit("load.py: run `make` first")
    with tempfile.TemporaryDirectory(prefix="atoll-load-") as folder:
        try:
            sys.exit(not all([run_case(name, args, Path(folder)) for name in names]))
        except subprocess.CalledProcessError as error:
            sys.exit(f"load.py: {Path(error.cmd[0]).name} failed")


if __name__ == "__main__":
    main()
