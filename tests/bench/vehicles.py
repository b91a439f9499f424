"""Drives bundled cars about a hilly heightfield, in a real daemon, and gives the time of a tick.

It fails if any has stopped, turned over or sunk.
Usage: vehicles.py [--build DIR] [--count N] [--seconds S] [--threads N]
"""

from __future__ import annotations

import argparse
import json
import math
import random
import sys
import tempfile
from pathlib import Path

from running import Daemon, at_least_one, parser_with_build, tick_ms
from scenes import Json

SPACING = 30.0  # m between cars
MARGIN = 60.0  # m of ground beyond them
CELL = 1.0  # m


def ground_height(x: float, z: float) -> float:
    return 1.5 * math.sin(0.07 * x) * math.cos(0.05 * z) + 0.05 * math.sin(0.9 * x + 0.7 * z)


def scene(count: int, cast: str) -> Json:
    rng = random.Random(1)
    side = math.ceil(math.sqrt(count))
    samples = math.ceil((side * SPACING + 2 * MARGIN) / CELL)
    heights = [round(ground_height(c * CELL, r * CELL), 4) for r in range(samples) for c in range(samples)]
    field = {"type": "heightfield", "rows": samples, "columns": samples, "spacing": [CELL, CELL], "heights": heights}
    cars = []
    for i in range(count):
        x, z = MARGIN + i % side * SPACING, MARGIN + i // side * SPACING
        cars.append({"name": f"car{i}", "position": [x, ground_height(x, z) + 0.3, z], "every_wheel": {"cast": cast},
                     "throttle": rng.uniform(0.2, 0.4), "steering": rng.uniform(0.6, 1)})
    return {"bodies": [{"type": "static", "shape": field}], "vehicles": cars}


def drive(args: argparse.Namespace, cast: str, folder: Path) -> bool:
    path = folder / "scene.json"
    path.write_text(json.dumps(scene(args.count, cast)))
    daemon = Daemon(args.build, folder / f"{cast}.sock")
    flags = ("--socket", daemon.socket, "--paused", "--threads", args.threads, "--scene", path)
    with daemon.run("atolld", *flags) as process:
        daemon.await_start(process)
        daemon.call("world.step", ticks=180)
        driving = tick_ms(daemon, args.seconds)
        cars = daemon.call("vehicle.states")
        daemon.call("vehicle.set_inputs", vehicles=cars["vehicle"], throttles=[0], brakes=[1])
        daemon.call("world.step", ticks=300)
        parked = tick_ms(daemon, 1)
    lost = sum(speed < 1 or y < ground_height(x, z) - 0.3 for speed, (x, y, z) in zip(cars["speed"], cars["position"]))
    lost += sum(x * x + z * z > 0.1 for x, _, z, _ in cars["rotation"])
    print(f"{cast} wheels: {driving:.2f} ms a tick at a mean of {sum(cars['speed']) / args.count:.1f} m/s, "
          f"and {parked:.3f} ms parked; {lost} of {args.count} are lost")
    return not lost


def main() -> None:
    parser = parser_with_build(__doc__.splitlines()[0])
    parser.add_argument("--count", type=at_least_one, default=200, metavar="N")
    parser.add_argument("--seconds", type=at_least_one, default=5, metavar="S", help="of simulated time to measure")
    parser.add_argument("--threads", type=at_least_one, default=1, metavar="N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [drive(args, cast, Path(folder)) for cast in ("ray", "shape")]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
