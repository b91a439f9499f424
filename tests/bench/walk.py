"""Walks characters up a flight of stairs and about a level, from mesh files, in a real daemon.

Usage: walk.py STAIRS LEVEL [--build DIR] [--step-height M] [--seconds S] [--pictures DIR]

The stairs rise along +X. It fails unless one character climbs them and comes down again without leaving them, and
unless a crowd that wanders in the level stays out of it and above its floor.
"""

from __future__ import annotations

import argparse
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from running import Daemon, parser_with_build

Corners = tuple[list[float], list[float]]
CROWD = 40


def load(daemon: Daemon, world: str, file: Path) -> Corners:
    """Into a new world. Returns the corners of its bounds."""
    path = daemon.socket.with_name(f"{world}.json")
    subprocess.run(daemon.command("atoll-import", file, "-o", path, "--name", "level"), check=True)
    daemon.call("world.create", name=world, paused=True)
    daemon.ctl("--world", world, "load", path)
    shape = daemon.call("body.get", world=world, body="level")["colliders"][0]["shape"]
    low, high = daemon.call("shape.get", world=world, shape=shape)["bounds"]
    return low, high


def photograph(daemon: Daemon, world: str, folder: Path | None) -> None:
    if folder:
        flags = ["--socket", daemon.socket, "--world", world, "--screenshot", folder / f"{world}.png"]
        subprocess.run(daemon.command("atoll-view", *flags), check=True)


def climb(daemon: Daemon, args: argparse.Namespace) -> bool:
    def call(method: str, **params: object) -> Any:
        return daemon.call(method, world="stairs", **params)

    low, high = load(daemon, "stairs", args.stairs)
    middle, length = (low[2] + high[2]) / 2, high[0] - low[0]
    call("body.create", type="static", position=[low[0], low[1] - 0.1, middle],
         shape={"type": "box", "half_extents": [2, 0.1, 2]})
    call("character.create", name="climber", position=[low[0] - 1, low[1], middle], step_height=args.step_height)
    ticks, ends, grounded = round(60 * (length + 0.7)), [], True
    for speed in (1, -1):
        call("character.move", character="climber", velocity=[speed, 0, 0], yaw=speed * math.pi / 2)
        for tick in range(ticks):
            call("world.step")
            climber = call("character.get", character="climber")
            grounded &= climber["grounded"]
            if speed > 0 and tick == 2 * ticks // 3:
                photograph(daemon, "stairs", args.pictures)
        ends.append(climber["position"][1] - low[1])
    print(f"stairs of {high[1] - low[1]:.4f} m: up to {ends[0]:.4f} and back to {ends[1]:.4f}; "
          f"always grounded: {grounded}")
    return grounded and abs(ends[0] - (high[1] - low[1])) < 0.001 and abs(ends[1]) < 0.001


def wander(daemon: Daemon, args: argparse.Namespace) -> bool:
    def call(method: str, **params: object) -> Any:
        return daemon.call(method, world="level", **params)

    def heading(place: list[float]) -> list[float]:
        """Toward somewhere well inside, so that none walks off the edge."""
        way = [(low[axis] + high[axis]) / 2 + rng.uniform(-0.4, 0.4) * (high[axis] - low[axis]) - place[axis]
               for axis in (0, 2)]
        return [4 * way[0] / math.hypot(*way), 0, 4 * way[1] / math.hypot(*way)]

    low, high = load(daemon, "level", args.level)
    rng = random.Random(1)
    for i in range(CROWD):
        x, z = ((low[axis] + high[axis]) / 2 + rng.uniform(-0.4, 0.4) * (high[axis] - low[axis]) for axis in (0, 2))
        call("character.create", name=f"walker{i}", position=[x, high[1] + 0.5, z])
    call("world.step", ticks=120)
    places, walked, deepest, heights = call("character.states")["position"], 0.0, 0.0, []
    capsule = {"type": "capsule", "radius": 0.3, "half_height": 0.6}
    for half_second in range(2 * args.seconds):
        if half_second % 4 == 0:
            call("character.set_moves", characters=list(range(1, CROWD + 1)), velocities=[heading(p) for p in places],
                 jumps=[rng.choice([0, 0, 2.6]) for _ in places])
        call("world.step", ticks=30)
        before, places = places, call("character.states")["position"]
        walked += sum(map(math.dist, before, places))
        heights += [y for _, y, _ in places]
        calls = [["query.sweep", {"world": "level", "shape": capsule, "origin": [x, y + 0.9, z], "direction": [0, 1, 0],
                                  "max_distance": 0, "types": ["static"]}] for x, y, z in places]
        deepest = max([deepest] + [reply["result"]["depth"] for reply in daemon.call("batch", calls=calls)
                                   if reply["result"]])
    photograph(daemon, "level", args.pictures)
    print(f"level: {CROWD} characters walked {walked:.0f} m, at heights of {min(heights):.3f} to {max(heights):.3f} m, "
          f"and were at most {1000 * deepest:.3f} mm into it")
    return deepest < 0.001 and min(heights) >= low[1] - 0.001


def main() -> None:
    parser = parser_with_build(__doc__.splitlines()[0])
    parser.add_argument("stairs", type=Path)
    parser.add_argument("level", type=Path)
    parser.add_argument("--step-height", type=float, default=0.5, metavar="M", help="of the climber")
    parser.add_argument("--seconds", type=int, default=60, metavar="S", help="of wandering")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="for stairs.png and level.png")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        with daemon.run("atolld", "--socket", daemon.socket, "--paused") as process:
            daemon.await_start(process)
            results = [climb(daemon, args), wander(daemon, args)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
