"""Drops heaps of bundled humans on a bumpy mesh, in a real daemon, and fails unless they all fall asleep above it.

Usage: ragdolls.py [--build DIR] [--count N] [--heap N] [--seeds N] [--seconds S] [--threads N]
"""

from __future__ import annotations

import argparse
import json
import math
import random
import sys
import tempfile
from pathlib import Path

from running import Daemon, at_least_one, parser_with_build
from scenes import Json, X, Y, compose, turn

SPACING = 4.0  # m between heaps
CELL = 0.5  # m


def ground_height(x: float, z: float) -> float:
    return 0.15 * math.sin(1.3 * x) * math.cos(1.7 * z)


def ground(width: float) -> Json:
    side = math.ceil(width / CELL) + 1
    places = [(column * CELL, row * CELL) for row in range(side) for column in range(side)]
    cells = [row * side + column for row in range(side - 1) for column in range(side - 1)]
    triangles = [t for i in cells for t in ([i, i + side, i + 1], [i + 1, i + side, i + side + 1])]
    vertices = [[x, ground_height(x, z), z] for x, z in places]
    return {"type": "static", "shape": {"type": "mesh", "vertices": vertices, "triangles": triangles}}


def scene(count: int, heap: int, rng: random.Random) -> Json:
    side = math.ceil(math.sqrt(math.ceil(count / heap)))
    ragdolls = []
    for i in range(count):
        row, column = divmod(i // heap, side)
        yaw = rng.uniform(0, math.tau)
        # Each lies flat, with its middle near that of its heap.
        x = (column + 2) * SPACING - 0.9 * math.sin(yaw) + rng.uniform(-0.3, 0.3)
        z = (row + 2) * SPACING - 0.9 * math.cos(yaw) + rng.uniform(-0.3, 0.3)
        rotation = compose(compose(turn(Y, yaw), turn(X, math.pi / 2)), turn(Y, rng.uniform(0, math.tau)))
        ragdolls.append({"name": f"doll{i}", "position": [x, 1 + 0.7 * (i % heap), z], "rotation": rotation,
                         "enabled": True})
    return {"bodies": [ground((side + 3) * SPACING)], "ragdolls": ragdolls}


def drop(args: argparse.Namespace, seed: int, folder: Path) -> bool:
    path = folder / "scene.json"
    path.write_text(json.dumps(scene(args.count, args.heap, random.Random(seed))))
    daemon = Daemon(args.build, folder / "atoll.sock")
    flags = ["--socket", daemon.socket, "--paused", "--threads", args.threads, "--scene", path]
    with daemon.run("atolld", *flags) as process:
        daemon.await_start(process)
        for second in range(1, args.seconds + 1):
            daemon.call("world.step", ticks=60)
            awake = daemon.call("world.state")["awake"]
            if awake == 0:
                break
        places = [body["position"] for body in json.loads(daemon.ctl("--json", "frame"))["bodies"][1:]]
    sunk = sum(y < ground_height(x, z) for x, y, z in places)
    print(f"seed {seed}: after {second} s, {awake} of {len(places)} bones are awake and {sunk} are under the ground")
    return bool(awake == 0 and sunk == 0)


def main() -> None:
    parser = parser_with_build(__doc__.splitlines()[0])
    parser.add_argument("--count", type=at_least_one, default=300, metavar="N")
    parser.add_argument("--heap", type=at_least_one, default=6, metavar="N", help="ragdolls in each heap")
    parser.add_argument("--seeds", type=at_least_one, default=1, metavar="N")
    parser.add_argument("--seconds", type=at_least_one, default=30, metavar="S", help="of simulated time, at most")
    parser.add_argument("--threads", type=at_least_one, default=1, metavar="N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [drop(args, seed, Path(folder)) for seed in range(1, args.seeds + 1)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
