"""Measure what overloaded cosmetic worlds do to the clock of their parent, in a real daemon that runs at 60 Hz.

Usage: isolation.py [--build DIR] [--seconds S]

The parent is filled until a step takes a quarter of its tick. It runs alone, then beside one cosmetic world whose step
takes three ticks for each core, and then beside a world for each core that each take three ticks, and so fill them all.
The target is no dropped time, and a p99 lateness that rises by less than 2 ms. Run `make` first.
"""

from __future__ import annotations

import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

from running import Daemon, describe_clock, parser_with_build
from scenes import box

TICK = 1 / 60
TARGET_RISE = 2e-3
STACK, ROW = 5, 100


def fill(daemon: Daemon, world: str, seconds: float, z: float) -> None:
    """Adds rows of stacked crates, which never sleep, until a step of the paused world takes so long."""
    path = daemon.socket.with_name("scene.json")
    rows, wanted = 0, 2
    while wanted > rows:
        crates = [
            {"shape": "crate", "position": [2 * x, 0.5 + y, z + 2 * row]}
            for row in range(rows, wanted)
            for x in range(ROW)
            for y in range(STACK)
        ]
        path.write_text(json.dumps({"format": 1, "shapes": {"crate": box(0.5, 0.5, 0.5)}, "bodies": crates}))
        daemon.ctl("--world", world, "load", path)
        rows, times = wanted, []
        for _ in range(4):
            daemon.call("world.step", world=world, ticks=2)
            times.append(daemon.call("world.state", world=world)["step_time"])
        # Each crate costs more as the caches fill, so it goes only part of the way.
        if min(times) < seconds:
            wanted = rows + 1 + int(rows * min(0.6 * (seconds / min(times) - 1), 4))
    print(f"{world}: {rows * ROW * STACK} bodies, {1e3 * min(times):.1f} ms a step", flush=True)


def run(daemon: Daemon, label: str, cosmetic: list[str], seconds: float) -> Any:
    """Runs the parent beside these worlds, which it then destroys, and returns the parent's state."""
    first = daemon.call("world.state")
    for world in [*cosmetic, "main"]:
        daemon.call("world.resume", world=world)
    time.sleep(seconds)
    state = daemon.call("world.state")
    state["dropped_time"] -= first["dropped_time"]
    busy = state["mean_step_time"] * state["tick"] - first["mean_step_time"] * first["tick"]
    print(f"{label}: steps of {1e3 * busy / (state['tick'] - first['tick']):.1f} ms; {describe_clock(state)}")
    for world in cosmetic:
        print(f"  {world} dropped {daemon.call('world.state', world=world)['dropped_time']:.2f} s of {seconds:g}")
        daemon.call("world.destroy", world=world)
    daemon.call("world.pause")
    return state


def main() -> None:
    parser = parser_with_build("Measure what overloaded cosmetic worlds do to their parent.")
    parser.add_argument("--seconds", type=float, default=5, metavar="S", help="of each run (default: %(default)s)")
    args = parser.parse_args()
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory(prefix="atoll-isolation-") as folder:
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        with daemon.run("atolld", "--socket", daemon.socket, "--paused") as process:
            daemon.await_start(process)
            daemon.call("world.settings", sleep=False)
            daemon.call("body.create", type="static", position=[0, -1, 0], shape=box(300, 1, 9000))
            fill(daemon, "main", TICK / 4, -4000)
            alone = run(daemon, "alone", [], args.seconds)
            for count in sorted({1, min(cores, 64)}):
                worlds = [f"fx{i}" for i in range(count)]
                for world in worlds:
                    daemon.call("world.create", name=world, kind="cosmetic", paused=True)
                    fill(daemon, world, 3 * cores * TICK / count, 0)
                state = run(daemon, f"beside {count}", worlds, args.seconds)
                rise = state["lateness"]["p99"] - alone["lateness"]["p99"]
                met = rise < TARGET_RISE and state["dropped_time"] == 0
                print(f"  p99 rose by {1e3 * rise:.2f} ms: the target is {'met' if met else 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()
