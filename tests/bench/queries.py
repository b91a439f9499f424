"""Time each kind of query in the engine, then batches of 100,000 rays through a daemon whose world runs at 60 Hz.

Usage: queries.py [--build DIR] [--threads N] [--seconds S]

Lateness is how long after they were due the ticks began, as `world.state` tells it. Authority's batches hold the world
still, and so make them late; an observer's should not. Run `make` first.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from running import Daemon, describe_clock, parser_with_build
from scenes import SCENES


class Site(NamedTuple):
    """Where a scene's queries start, and how long it runs before them."""

    half_width: float
    height: float
    steps: int


SITES = {"pile": Site(11, 15, 180), "terrain": Site(110, 90, 240)}
DAEMON_SCALE = 0.25  # of the terrain's bodies, so that any machine can step it in time


def write_scene(folder: Path, name: str, scale: float) -> Path:
    path = folder / f"{name}.json"
    path.write_text(json.dumps(SCENES[name](scale, random.Random(1)).document()))
    return path


def ask(build: Path, asker: str, site: Site, *words: object) -> str:
    command = [build / "bench/ask", asker, site.half_width, site.height, *words]
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def time_engine(build: Path, folder: Path, name: str) -> None:
    site = SITES[name]
    for line in ask(build, "engine", site, write_scene(folder, name, 1), site.steps).splitlines():
        kind, rate, share, unit = line.split()[:4]
        print(f"{name:8} {kind:20} {float(rate) / 1e6:6.2f} M/s  {float(share):4.0%} hit  {unit:>5} ns a unit of work")


def time_daemon(args: argparse.Namespace, scene: Path, role: str) -> None:
    daemon = Daemon(args.build, scene.with_name("atoll.sock"))
    threads = ["--threads", args.threads] if args.threads else []
    with daemon.run("atolld", "--socket", daemon.socket, "--scene", scene, "--paused", *threads) as process:
        daemon.await_start(process)
        daemon.call("world.resume")
        if role != "nobody":
            rate = float(ask(args.build, role, SITES["terrain"], daemon.socket, args.seconds))
        else:
            rate = 0
            time.sleep(args.seconds)
        state = daemon.call("world.state")
    print(f"{role:9} {rate / 1e6:5.2f} M rays/s  {describe_clock(state)}")


def main() -> None:
    parser = parser_with_build("Time queries, and batches of them beside a running world.")
    parser.add_argument("--threads", type=int, metavar="N", help="the daemon's (default: one for each usable core)")
    parser.add_argument("--seconds", type=float, default=3, metavar="S", help="of batches (default: %(default)s)")
    parser.add_argument("--daemon-only", action="store_true", help="leave out the engine's own times")
    parser.add_argument("--roles", default="nobody,observer,authority", help="who asks (default: %(default)s)")
    args = parser.parse_args()
    args.build = args.build.resolve()
    if not (args.build / "bench/ask").exists():
        sys.exit("queries.py: run `make` first")
    with tempfile.TemporaryDirectory(prefix="atoll-queries-") as folder:
        try:
            for name in () if args.daemon_only else SITES:
                time_engine(args.build, Path(folder), name)
            scene = write_scene(Path(folder), "terrain", DAEMON_SCALE)
            for role in args.roles.split(","):
                time_daemon(args, scene, role)
        except subprocess.CalledProcessError as error:
            sys.exit(f"queries.py: {Path(error.cmd[0]).name} failed")


if __name__ == "__main__":
    main()
