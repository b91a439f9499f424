"""Drop a crowd on a level in a real daemon, at 60 Hz, while two readers follow the ring and atollctl sends commands.

Usage: level.py [LEVEL] [--build DIR] [--bodies N] [--ragdolls N] [--seconds S] [--threads N] [--seed S]

LEVEL is any file that atoll-import reads; without one, a small walled yard is used. Run `make` first.
Exits 1 if a body passed through the level.

A body has passed through when its centre crossed a triangle from the front, and did not come back. One that rolls
off an edge crosses none.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import math
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from running import Daemon, parser_with_build
from scenes import Json, Scene, Vec, Y, add, cross, dot, grid, mul, primitives, rock, sub, turn, unit

TICK_RATE = 60
SIGHTING = struct.Struct("=Q3d")  # as follow.c writes it
CELL = 1.0  # m, of the grid that sorts the triangles
CELLS_ACROSS = 256  # at most: a larger level has larger cells


# The level.


def block(x: tuple[float, float], z: tuple[float, float], base: float, tops: tuple[float, float]) -> str:
    """A closed block as OBJ text. Its top slopes along X."""
    corners = [(x[i], (base, tops[i])[j], z[k]) for i, j, k in itertools.product((0, 1), repeat=3)]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    lines = ["v {} {} {}".format(*corner) for corner in corners]
    return "\n".join(lines + ["f " + " ".join(str(corner - 8) for corner in face) for face in faces]) + "\n"


def yard() -> str:
    """A floor with two walls, a ramp up to a platform, stairs and a thin shelf."""
    blocks = [
        block((-20, 20), (-20, 20), -1, (0, 0)),
        block((-20, -19.5), (-20, 20), 0, (3, 3)),
        block((19.5, 20), (-20, 20), 0, (3, 3)),
        block((-12, -2), (-10, -4), -0.5, (0, 3)),
        block((-2, 6), (-10, -4), 0, (3, 3)),
        block((-10, -4), (4, 10), 2, (2.1, 2.1)),
    ]
    return "".join(blocks + [block((2 + i, 3 + i), (4, 10), 0, (0.3 * (i + 1),) * 2) for i in range(8)])


class Triangle(NamedTuple):
    corners: Sequence[Vec]
    normal: Vec
    offset: float

    def crossing(self, start: Vec, end: Vec) -> tuple[float, bool] | None:
        """The share of the way at which a path crosses it, and whether that is from the front."""
        before, after = dot(self.normal, start) - self.offset, dot(self.normal, end) - self.offset
        if (before >= 0) == (after >= 0):
            return None
        share = before / (before - after)
        point = add(start, mul(sub(end, start), share))
        edges = zip(self.corners, [*self.corners[1:], self.corners[0]])
        inside = all(dot(cross(sub(b, a), sub(point, a)), self.normal) >= 0 for a, b in edges)
        return (share, before >= 0) if inside else None


class Level:
    def __init__(self, mesh: Json) -> None:
        vertices = mesh["vertices"]
        self.low, self.high = ([bound(v[axis] for v in vertices) for axis in range(3)] for bound in (min, max))
        self.cell = max(CELL, max(sub(self.high, self.low)) / CELLS_ACROSS)
        self.triangles: list[Triangle] = []
        self.cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for a, b, c in ([vertices[i] for i in triangle] for triangle in mesh["triangles"]):
            normal = cross(sub(b, a), sub(c, a))
            if any(normal):
                normal = mul(normal, 1 / math.hypot(*normal))
                for cell in self.cells_under((a, b, c)):
                    self.cells[cell].append(len(self.triangles))
                self.triangles.append(Triangle((a, b, c), normal, dot(normal, a)))

    def cells_under(self, points: Sequence[Vec]) -> Iterator[tuple[int, int]]:
        xs, zs = ([math.floor(p[axis] / self.cell) for p in points] for axis in (0, 2))
        return itertools.product(range(min(xs), max(xs) + 1), range(min(zs), max(zs) + 1))

    def crossings(self, start: Vec, end: Vec) -> list[tuple[bool, Vec]]:
        """For each face on a straight path, in order: whether it is entered, and its normal."""
        near = {i for cell in self.cells_under((start, end)) for i in self.cells.get(cell, ())}
        found = {(*hit, self.triangles[i].normal) for i in near if (hit := self.triangles[i].crossing(start, end))}
        return [(entered, normal) for _, entered, normal in sorted(found)]


class Track:
    """What a body's centre has done to the level."""

    def __init__(self, position: Vec) -> None:
        self.position = position
        self.entered: list[Vec] = []  # the normals of the faces that it has gone in by, and not come back from
        self.dipped = False

    def move(self, level: Level, position: Vec) -> None:
        for entered, normal in level.crossings(self.position, position):
            if entered:
                self.entered.append(normal)
                self.dipped = True
            # Out by the far side is through. Out by any other, it was pushed back, or a missed frame cut a corner.
            elif self.entered and dot(normal, self.entered[-1]) > -0.5:
                self.entered.pop()
        self.position = position


def read_trace(level: Level, trace: Path) -> dict[int, Track]:
    tracks: dict[int, Track] = {}
    for body, *position in SIGHTING.iter_unpack(trace.read_bytes()):
        if body not in tracks:
            tracks[body] = Track(position)
        # A body that trembles in place is looked at again once it has gone a centimetre.
        elif math.dist(position, tracks[body].position) > 0.01:
            tracks[body].move(level, position)
    return tracks


# The crowd.


def sites(level: Level, count: int, pitch: float, height: float) -> list[Vec]:
    """Places in layers above the middle of the level, from `height` up."""
    width = 0.7 * min(level.high[axis] - level.low[axis] for axis in (0, 2))
    layer = grid(min(max(2, int(width / pitch)), math.ceil(math.sqrt(max(count, 1)))) ** 2, pitch)
    middle = mul(add(level.low, level.high), 0.5)
    places = ((middle[0] + x, height + pitch * i, middle[2] + z) for i in itertools.count() for x, z in layer)
    return list(itertools.islice(places, count))


def crowd(level: Level, count: int, rng: random.Random) -> Scene:
    scene = Scene(steps=1, sleep=True)
    families = [*primitives(scene), [scene.shape(f"rock{corners}", rock(rng, corners)) for corners in (8, 12, 16)]]
    for site in sites(level, count, 1.1, level.high[1] + 1):
        scene.body(rng.choice(rng.choice(families)), site, unit(rng, 4))
    return scene


# The run.


def populate(daemon: Daemon, level: Level, folder: Path, args: argparse.Namespace, rng: random.Random) -> Scene:
    scene, path = crowd(level, args.bodies, rng), folder / "crowd.json"
    path.write_text(json.dumps(scene.document()))
    daemon.ctl("load", path)
    top = max(body["position"][1] for body in scene.bodies)
    for i, site in enumerate(sites(level, args.ragdolls, 3.0, top + 1)):
        facing = turn(Y, rng.uniform(0, math.tau))
        daemon.call("ragdoll.create", name=f"doll{i}", position=site, rotation=facing, enabled=True)
    return scene


def play(daemon: Daemon, scene: Scene, ticks: int, rng: random.Random) -> list[Json]:
    """Runs the world under a stream of commands. Returns its state at each round of them."""
    daemon.command_ms.clear()
    states = [daemon.call("world.state")]
    daemon.ctl("resume")
    while states[-1]["tick"] < ticks:
        time.sleep(0.1)
        body = rng.choice(scene.bodies)
        daemon.ctl("impulse", body["name"], 0, 500, 0)
        daemon.ctl("get", body["name"])
        daemon.call("query.ray", origin=body["position"], direction=(0, -1, 0))
        states.append(daemon.call("world.state"))
    daemon.ctl("pause")
    return [*states, daemon.call("world.state")]


def busiest_second(states: Sequence[Json]) -> float:
    """The highest mean step time between two states that are a second or more apart."""
    marks = [(state["tick"], state["tick"] * state["mean_step_time"]) for state in states]
    spans = [(a, next((b for b in marks if b[0] >= a[0] + TICK_RATE), None)) for a in marks]
    return float(max((b[1] - a[1]) / (b[0] - a[0]) for a, b in spans if b))


def report(daemon: Daemon, states: list[Json], seen: list[int], level: Level, tracks: dict[int, Track]) -> bool:
    end = states[-1]
    mean_ms, busiest_ms = 1000 * end["mean_step_time"], 1000 * busiest_second(states)
    through = {body: track for body, track in tracks.items() if track.entered}
    dipped = sum(track.dipped and not track.entered for track in tracks.values())
    fallen = sum(track.position[1] < level.low[1] and not track.entered for track in tracks.values())
    print(f"world           {end['bodies']} bodies, {end['joints']} joints, {len(level.triangles)} triangles")
    print(f"ticks           {end['tick']}, with {end['awake']} bodies awake and {end['contacts']} contacts at the end")
    print(f"step time       {mean_ms:.2f} ms; in the busiest second {busiest_ms:.2f} ms")
    print(f"dropped time    {end['dropped_time']:.3f} s")
    print(f"frames seen     {' and '.join(map(str, seen))} of {end['tick'] + 1}")
    print(f"commands        {len(daemon.command_ms)}; median {statistics.median(daemon.command_ms):.1f} ms a process")
    print(f"off the edge    {fallen}")
    print(f"sank and rose   {dipped}")
    print(f"passed through  {len(through)}")
    for body, track in through.items():
        print(f"  body {body}, last at", *(f"{c:.2f}" for c in track.position))
    return not through


def bench(args: argparse.Namespace, folder: Path) -> bool:
    source, trace, rng = args.level or folder / "yard.obj", folder / "trace", random.Random(args.seed)
    if not args.level:
        source.write_text(yard())
    imported = subprocess.run([args.build / "atoll-import", source], check=True, stdout=subprocess.PIPE).stdout
    level = Level(json.loads(imported)["bodies"][0]["shape"])
    daemon = Daemon(args.build, folder / "atoll.sock")
    threads = ["--threads", args.threads] if args.threads else []
    with contextlib.ExitStack() as running:
        process = running.enter_context(daemon.run("atolld", "--socket", daemon.socket, "--paused", *threads))
        daemon.await_start(process)
        daemon.ctl("load", source)
        scene = populate(daemon, level, folder, args, rng)
        daemon.call("world.step", ticks=0)
        readers = [
            running.enter_context(daemon.run("bench/follow", daemon.socket, trace)),
            running.enter_context(daemon.run("bench/follow", daemon.socket)),
        ]
        outputs = [reader.stdout for reader in readers if reader.stdout and reader.stdout.readline()]
        if len(outputs) != len(readers):
            sys.exit("level.py: a reader did not start")
        states = play(daemon, scene, args.seconds * TICK_RATE, rng)
        process.terminate()
        if any(ended.wait() != 0 for ended in (process, *readers)):
            sys.exit("level.py: the daemon or a reader failed")
        seen = [int(output.read().split()[0]) for output in outputs]
    return report(daemon, states, seen, level, read_trace(level, trace))


def main() -> None:
    parser = parser_with_build("Drop a crowd on a level in a real daemon.")
    parser.add_argument("level", nargs="?", type=Path, metavar="LEVEL", help="an OBJ, STL or glTF file")
    parser.add_argument("--bodies", type=int, default=2000, metavar="N")
    parser.add_argument("--ragdolls", type=int, default=20, metavar="N")
    parser.add_argument("--seconds", type=int, default=10, metavar="S")
    parser.add_argument("--threads", type=int, metavar="N", help="the daemon's (default: one for each usable core)")
    parser.add_argument("--seed", type=int, default=1, metavar="S")
    args = parser.parse_args()
    if args.bodies < 1 or args.seconds < 1 or args.ragdolls < 0:
        parser.error("--bodies and --seconds must be at least 1, and --ragdolls at least 0")
    args.build = args.build.resolve()
    if not (args.build / "bench/follow").exists():
        sys.exit("level.py: run `make` first")
    with tempfile.TemporaryDirectory(prefix="atoll-level-") as folder:
        try:
            sys.exit(not bench(args, Path(folder)))
        except subprocess.CalledProcessError as error:
            sys.exit(f"level.py: {Path(error.cmd[0]).name} failed")


if __name__ == "__main__":
    main()
