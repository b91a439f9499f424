"""Run a million sleeping bodies and 1,000 awake ones at 60 Hz, in a real daemon with a reader attached.

Usage: million.py [--build DIR] [--sleepers N] [--threads N]

The scene is scenes.py's `idle`, sent by `atollctl load`. Each line then tells how the clock held
while something was done to it. The last adds bodies until there are over twice as many, which outgrows the ring and
every table. Run `make` first. Exits 1 if the wrong number of bodies is awake, or the reader fails.
"""

from __future__ import annotations

import json
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from running import Daemon, describe_clock, parser_with_build
from scenes import Json, crates_and_balls

MOVERS = 1000
PHASE = 1.5  # s, at least
BATCH = 500  # bodies


def resident_mib(pid: int) -> str:
    status = Path(f"/proc/{pid}/status").read_text()
    kib = {name: int(size) for name, size in re.findall(r"(\w+):\s+(\d+) kB", status)}
    return f"{kib['VmRSS'] >> 10} MiB, of which {kib['RssShmem'] >> 10} are the ring; peak {kib['VmHWM'] >> 10} MiB"


def crate_aloft(number: int) -> Json:
    return {"shape": "crate", "asleep": True, "position": [number % 1000 * 2, 50 + number // 1000 * 2, 0]}


def ask(daemon: Daemon) -> None:
    for _ in range(100):
        daemon.call("world.state")


def attach_late(daemon: Daemon) -> None:
    for _ in range(3):
        with daemon.follow():
            time.sleep(0.1)


def create_and_destroy(daemon: Daemon) -> None:
    for i in range(1, 51):
        daemon.call("body.destroy", body=f"b{i}")
        daemon.call("body.create", name=f"b{i}", **crate_aloft(i))


def grow(daemon: Daemon) -> None:
    for first in range(BATCH, daemon.call("world.state")["bodies"] * 51 // 50 + 4 * BATCH, BATCH):
        daemon.call("batch", calls=[["body.create", crate_aloft(first + i)] for i in range(BATCH)])


PHASES: dict[str, Callable[[Daemon], None]] = {
    "nothing": lambda daemon: None,
    "world.state": ask,
    "late readers": attach_late,
    "create, destroy": create_and_destroy,
    "growth": grow,
}


def report(daemon: Daemon, name: str, before: Json) -> None:
    state = daemon.call("world.state")
    step, publish = (
        1e3 * (state[mean] * state["tick"] - before[mean] * before["tick"]) / (state["tick"] - before["tick"])
        for mean in ("mean_step_time", "mean_publish_time")
    )
    clock = describe_clock({**state, "dropped_time": state["dropped_time"] - before["dropped_time"]})
    print(f"{name:16} step {step:.2f} ms, publishing {publish:.3f} ms; {clock}", flush=True)
    if state["awake"] != MOVERS:
        sys.exit(f"million.py: {state['awake']} bodies are awake")


def watch(daemon: Daemon, name: str, action: Callable[[Daemon], None]) -> None:
    daemon.call("batch", calls=[["world.pause"], ["world.resume"]])  # which starts `lateness` afresh
    before, end = daemon.call("world.state"), time.monotonic() + PHASE
    action(daemon)
    time.sleep(max(end - time.monotonic(), 0.1))
    report(daemon, name, before)


def write_scene(path: Path, sleepers: int) -> None:
    scene = crates_and_balls(sleepers, MOVERS, random.Random(1))
    path.write_text(json.dumps(scene.document(), separators=(",", ":")))


def main() -> None:
    parser = parser_with_build("Run a million sleeping bodies at 60 Hz.")
    parser.add_argument("--sleepers", type=int, default=1_000_000, metavar="N", help="default: %(default)s")
    parser.add_argument("--threads", type=int, metavar="N", help="the daemon's (default: one for each usable core)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="atoll-million-") as folder:
        path, daemon = Path(folder) / "scene.json", Daemon(args.build, Path(folder) / "atoll.sock")
        write_scene(path, args.sleepers)
        threads = ["--threads", args.threads] if args.threads else []
        with daemon.run("atolld", "--socket", daemon.socket, "--paused", *threads) as process:
            daemon.await_start(process)
            with daemon.follow() as reader:
                start = time.monotonic()
                daemon.ctl("load", path)
                print(f"{path.stat().st_size / 1e6:.0f} MB of JSON loaded in {time.monotonic() - start:.1f} s")
                watch(daemon, "first ticks", lambda daemon: None)
                print(f"the daemon holds {resident_mib(process.pid)}")
                for name, action in PHASES.items():
                    watch(daemon, name, action)
                if reader.poll() is not None:
                    sys.exit("million.py: the reader failed")


if __name__ == "__main__":
    main()
