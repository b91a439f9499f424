"""Rides skateboards on a mesh in a real daemon: the cost of one, and whether 50 with riders keep to 60 Hz.

They push and carve in circles, and each jumps every 2 s. It fails if any has stopped, wiped out or lost its rider.
Usage: skateboards.py [--build DIR] [--count N] [--seconds S] [--threads N]
"""

from __future__ import annotations

import argparse
import json
import math
import random
import sys
import tempfile
import time
from pathlib import Path

from running import Daemon, at_least_one, describe_clock, parser_with_build, tick_ms
from scenes import Json

SPACING = 25.0  # m between boards
MARGIN = 40.0  # m of ground beyond them
CELL = 2.0  # m
JUMP_GROUPS, JUMP_PERIOD = 4, 120  # the groups take turns; ticks
WARM_UP = 120  # ticks
WIPEOUT = 2


def ground(size: float) -> Json:
    cells = math.ceil(size / CELL)
    vertices = [[c * CELL, 0, r * CELL] for r in range(cells + 1) for c in range(cells + 1)]
    corners = [r * (cells + 1) + c for r in range(cells) for c in range(cells)]
    triangles = [t for k in corners for t in ([k, k + cells + 1, k + 1], [k + 1, k + cells + 1, k + cells + 2])]
    return {"type": "static", "shape": {"type": "mesh", "vertices": vertices, "triangles": triangles}}


def scene(count: int, rider: bool) -> Json:
    rng = random.Random(1)
    side = math.ceil(math.sqrt(count))
    boards = [{"name": f"board{i}", "position": [MARGIN + i % side * SPACING, 0, MARGIN + i // side * SPACING],
               "velocity": [0, 0, rng.uniform(2, 4)], "rider": rider, "push": 1, "turn": rng.uniform(0.6, 1),
               "jump_strength": rng.random()} for i in range(count)]
    return {"bodies": [ground(side * SPACING + 2 * MARGIN)], "skateboards": boards}


def queue_jumps(daemon: Daemon, boards: list[int], ticks: int) -> None:
    turns = range(WARM_UP, WARM_UP + ticks, JUMP_PERIOD // JUMP_GROUPS)
    daemon.call("batch", calls=[["skateboard.set_inputs", {"skateboards": boards[turn % JUMP_GROUPS::JUMP_GROUPS],
                                                           "jump_sequences": [turn + 1], "at_tick": tick}]
                                for turn, tick in enumerate(turns)])


def keep_time(daemon: Daemon, seconds: int) -> str:
    first, start = daemon.call("world.state")["tick"], time.monotonic()
    daemon.call("world.resume")
    time.sleep(seconds)
    daemon.call("world.pause")
    elapsed, state = time.monotonic() - start, daemon.call("world.state")
    return f"{(state['tick'] - first) / elapsed:.1f} ticks a second; {describe_clock(state)}"


def ride(args: argparse.Namespace, rider: bool, folder: Path) -> bool:
    path = folder / "scene.json"
    path.write_text(json.dumps(scene(args.count, rider)))
    daemon = Daemon(args.build, folder / f"{rider}.sock")
    flags = ("--socket", daemon.socket, "--paused", "--threads", args.threads, "--scene", path)
    with daemon.run("atolld", *flags) as process:
        daemon.await_start(process)
        ids = daemon.call("skateboard.states")["skateboard"]
        queue_jumps(daemon, ids, 60 * args.seconds * (2 if rider else 1))
        daemon.call("world.step", ticks=WARM_UP)
        riding = tick_ms(daemon, args.seconds)
        clock = keep_time(daemon, args.seconds) if rider else ""
        boards = daemon.call("skateboard.states")
        daemon.call("skateboard.set_inputs", skateboards=ids, pushes=[0], turns=[0], brakes=[1])
        daemon.call("world.step", ticks=420)
        standing = tick_ms(daemon, 1)
        asleep = sum(daemon.call("skateboard.states")["asleep"])
    lost = sum(abs(speed) < 1 or state == WIPEOUT or is_on != rider
               for speed, state, is_on in zip(boards["speed"], boards["state"], boards["riding"]))
    print(f"{args.count} boards {'with' if rider else 'without'} riders: {riding:.2f} ms a tick, or "
          f"{1000 * riding / args.count:.1f} µs each, at a mean of {sum(boards['speed']) / args.count:.1f} m/s; "
          f"{1000 * standing / args.count:.2f} µs each when stopped, with {asleep} asleep; {lost} are lost")
    if clock:
        print(f"  on the clock: {clock}")
    return not lost


def main() -> None:
    parser = parser_with_build(__doc__.splitlines()[0])
    parser.add_argument("--count", type=at_least_one, default=50, metavar="N")
    parser.add_argument("--seconds", type=at_least_one, default=4, metavar="S", help="of simulated time to measure")
    parser.add_argument("--threads", type=at_least_one, default=1, metavar="N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [ride(args, rider, Path(folder)) for rider in (False, True)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
