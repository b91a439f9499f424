"""Measure what publishing adds to a step, in a real daemon that runs at 60 Hz.

Usage: publish.py [--build DIR] [--scenes a,b] [--threads 1,2] [--seconds S] [--reader waiting|none]

A scene is one of scenes.py's, or SLEEPERS+MOVERS for `idle` with those counts. The times are the daemon's own, from
`world.state`: means over the run, without its first ticks. They include waking the reader, which copies each frame.
Run `make` first.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
import tempfile
import time
from pathlib import Path

from running import Daemon, parser_with_build
from scenes import SCENES, Scene, crates_and_balls

PROPORTION = ["1000+200", "300000+200", "100000+2000", "100000+20000"]
FIRST_TICKS = 8


def make_scene(name: str) -> Scene:
    rng = random.Random(f"{name}:1")
    if counts := re.fullmatch(r"(\d+)\+(\d+)", name):
        return crates_and_balls(int(counts[1]), int(counts[2]), rng)
    if name not in SCENES:
        sys.exit(f"publish.py: there is no scene {name!r}; give SLEEPERS+MOVERS or one of {', '.join(SCENES)}")
    return SCENES[name](1, rng)


def run(daemon: Daemon, seconds: float) -> tuple[int, float, float]:
    """Returns the bodies that were awake at the end, and the mean seconds of a step and of its publishing."""
    daemon.call("world.step", ticks=FIRST_TICKS)
    first = daemon.call("world.state")
    daemon.call("world.resume")
    time.sleep(seconds)
    last = daemon.call("world.state")
    step, publish = (
        (last[mean] * last["tick"] - first[mean] * first["tick"]) / (last["tick"] - first["tick"])
        for mean in ("mean_step_time", "mean_publish_time")
    )
    return last["awake"], step, publish


def measure(args: argparse.Namespace, path: Path, threads: str) -> tuple[int, float, float]:
    daemon = Daemon(args.build, path.with_name("atoll.sock"))
    with daemon.run("atolld", "--socket", daemon.socket, "--scene", path, "--threads", threads, "--paused") as process:
        daemon.await_start(process)
        if args.reader == "none":
            return run(daemon, args.seconds)
        with daemon.follow():
            return run(daemon, args.seconds)


def main() -> None:
    parser = parser_with_build("Measure what publishing adds to a step.")
    parser.add_argument("--scenes", default=",".join([*SCENES, *PROPORTION]), help="default: %(default)s")
    parser.add_argument("--threads", default="1,2", help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=2, metavar="S", help="of each run (default: %(default)s)")
    parser.add_argument("--reader", choices=("waiting", "none"), default="waiting")
    args = parser.parse_args()
    print(f"{'scene':13} threads  awake  step, ms  publishing, us   share  ns for each awake")
    with tempfile.TemporaryDirectory(prefix="atoll-publish-") as folder:
        for name in args.scenes.split(","):
            path = Path(folder) / "scene.json"
            path.write_text(json.dumps(make_scene(name).document()))
            for threads in args.threads.split(","):
                awake, step, publish = measure(args, path, threads)
                print(
                    f"{name:13} {threads:>7} {awake:6} {1e3 * step:9.3f} {1e6 * publish:15.1f} {publish / step:7.1%}",
                    f"{1e9 * publish / max(awake, 1):18.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
