"""Measure snapshots in a real daemon: their cost against a step's, and its memory over many resets.

Usage: snapshots.py [--build DIR] [--scenes a,b] [--threads 1,2] [--rounds N] [--resets N]

The times are medians of a client's round trips, so a step's and a restore's include the frame that they publish. With
"spawn", each round makes a named body, so that the names are copied too. Run `make` first.
"""

from __future__ import annotations

import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

from running import Daemon, parser_with_build
from scenes import SCENES

ROOT = Path(__file__).resolve().parents[2]
FIRST_TICKS = 30
SPAWN = json.dumps({"name": "spawned", "position": [0, 500, 0], "shape": {"type": "sphere", "radius": 0.123},
                    "layer": "spawned", "user_data": {"kind": "ball"}})


def reset(daemon: Daemon, rounds: int, spawn: bool) -> list[float]:
    """Returns the seconds of a take, a restore and a step."""
    command = daemon.command("bench/reset", daemon.socket, rounds, *([SPAWN] if spawn else []))
    return [float(line) for line in subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()]


def measure_cost(daemon: Daemon, scene: Path, threads: str, rounds: int) -> None:
    with daemon.run("atolld", "--socket", daemon.socket, "--scene", scene, "--threads", threads, "--paused") as process:
        daemon.await_start(process)
        daemon.call("world.step", ticks=FIRST_TICKS)
        for edit in "none", "spawn":
            take, restore, step = (1e3 * seconds for seconds in reset(daemon, rounds, spawn=edit == "spawn"))
            snapshot = daemon.call("snapshot.list")["snapshots"][0]
            print(f"{scene.stem:9} {threads:>7} {edit:>6} {snapshot['bodies']:7} {snapshot['bytes'] / 2**20:6.1f}",
                  f"{take:9.2f} {restore:12.2f} {step:9.2f}", flush=True)


def measure_memory(daemon: Daemon, resets: int) -> None:
    with daemon.run("atolld", "--socket", daemon.socket, "--scene", ROOT / "examples/yard.json", "--paused") as process:
        daemon.await_start(process)
        daemon.call("ragdoll.create", name="tumbler", position=[0, 3, 3], enabled=True)
        for part in range(1, 5):
            restore = reset(daemon, resets // 4, spawn=True)[1]
            kib = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
            print(f"after {part * (resets // 4):6} resets of the yard: {kib} KiB; a restore is {1e6 * restore:.0f} us")


def main() -> None:
    parser = parser_with_build("Measure the cost of snapshots, and memory over many resets.")
    parser.add_argument("--scenes", default="islands,pile,ragdolls", help="default: %(default)s")
    parser.add_argument("--threads", default="1,2", help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=40, metavar="N", help="for each time (default: %(default)s)")
    parser.add_argument("--resets", type=int, default=100_000, metavar="N", help="0 for none (default: %(default)s)")
    args = parser.parse_args()
    print("scene     threads   edit  bodies    MiB  take, ms  restore, ms  step, ms")
    with tempfile.TemporaryDirectory(prefix="atoll-snapshots-") as folder:
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        for name in args.scenes.split(","):
            scene = Path(folder) / f"{name}.json"
            scene.write_text(json.dumps(SCENES[name](1, random.Random(f"{name}:1")).document()))
            for threads in args.threads.split(","):
                measure_cost(daemon, scene, threads, args.rounds)
        if args.resets > 0:
            measure_memory(daemon, args.resets)


if __name__ == "__main__":
    main()
