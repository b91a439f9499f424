"""Steps walking characters on a hilly heightfield, in a real daemon, and fails if a tick takes over its target.

Usage: characters.py [--build DIR] [--count N] [--spacing M] [--seconds S] [--threads N...] [--target MS]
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

from running import Daemon, parser_with_build
from scenes import Json

SPEED = 1.4  # m/s
MARGIN = 10  # m of ground around the characters


def ground_height(x: float, z: float) -> float:
    return 1.5 * math.sin(0.21 * x) * math.cos(0.17 * z) + 0.15 * math.sin(1.3 * x + 0.9 * z)


def scene(count: int, spacing: float, seconds: int) -> Json:
    side = math.ceil(math.sqrt(count))
    margin = MARGIN + math.ceil(SPEED * seconds)
    size = math.ceil(side * spacing) + 2 * margin
    heights = [ground_height(x, z) for z in range(size) for x in range(size)]
    field = {"type": "heightfield", "rows": size, "columns": size, "spacing": [1, 1], "heights": heights}
    places = [(margin + i % side * spacing, margin + i // side * spacing) for i in range(count)]
    characters = [{"name": f"walker{i}", "position": [x, ground_height(x, z) + 0.2, z]}
                  for i, (x, z) in enumerate(places)]
    return {"bodies": [{"type": "static", "shape": field}], "characters": characters}


def timed_second(daemon: Daemon) -> float:
    """Milliseconds a tick, with its frame and with the call."""
    start = time.monotonic()
    daemon.call("world.step", ticks=60)
    return 1000 * (time.monotonic() - start) / 60


def measure(args: argparse.Namespace, threads: int, path: Path) -> float:
    daemon = Daemon(args.build, path.with_name("atoll.sock"))
    rng = random.Random(1)
    ids, walking = list(range(1, args.count + 1)), []
    with daemon.run("atolld", "--socket", daemon.socket, "--paused", "--threads", threads, "--scene", path) as process:
        daemon.await_start(process)
        for _ in range(args.seconds):
            for first in range(0, args.count, 1000):
                some = ids[first:first + 1000]
                yaws = [round(rng.uniform(-math.pi, math.pi), 3) for _ in some]
                velocities = [[round(SPEED * math.sin(yaw), 3), 0, round(SPEED * math.cos(yaw), 3)] for yaw in yaws]
                daemon.call("character.set_moves", characters=some, velocities=velocities, yaws=yaws)
            walking.append(timed_second(daemon))
        grounded = sum(daemon.call("character.states", columns=["grounded"])["grounded"])
        contacts, digest = daemon.call("world.state")["contacts"], daemon.call("world.hash")["hash"]
        daemon.call("input.stop", rigs=ids)
        daemon.call("world.step", ticks=120)
        idle = timed_second(daemon)
    mean = sum(walking) / len(walking)
    print(f"{threads} thread(s): {mean:.2f} ms a tick walking (worst second {max(walking):.2f}), {idle:.2f} idle; "
          f"{grounded} of {args.count} grounded, {contacts} contacts; hash {digest}")
    return mean if grounded == args.count else math.inf


def main() -> None:
    parser = parser_with_build(__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=1000, metavar="N")
    parser.add_argument("--spacing", type=float, default=3, metavar="M", help="between them, at the start")
    parser.add_argument("--seconds", type=int, default=10, metavar="S", help="each turns once a second")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2], metavar="N")
    parser.add_argument("--target", type=float, default=4, metavar="MS")
    args = parser.parse_args()
    if min(args.count, args.seconds, args.spacing, *args.threads) <= 0:
        parser.error("every number must be above 0")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.json"
        path.write_text(json.dumps(scene(args.count, args.spacing, args.seconds)))
        results = [measure(args, threads, path) for threads in args.threads]
    sys.exit(0 if max(results) < args.target else 1)


if __name__ == "__main__":
    main()
