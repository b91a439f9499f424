"""Time pipelined `body.impulse` requests on one socket, replies included, to a world that runs at 60 Hz.

Usage: impulses.py [--build DIR] [--io a,b] [--bodies N] [--threads N] [--seconds S] [--at-least RATE]

The client is in C. It packs each request afresh, and checks each reply. Run `make` first.
Exits 1 if a request is refused, or fewer than --at-least are answered a second.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from running import Daemon, describe_clock, parser_with_build

ROW = 32  # bodies


def write_scene(path: Path, count: int) -> None:
    """Balls that float apart from each other."""
    bodies = [
        {"name": f"body_{i + 1}", "shape": "ball", "position": (2 * (i % ROW), 0, 2 * (i // ROW))} for i in range(count)
    ]
    shapes = {"ball": {"type": "sphere", "radius": 0.25}}
    path.write_text(json.dumps({"settings": {"gravity": (0, 0, 0)}, "shapes": shapes, "bodies": bodies}))


def measure(args: argparse.Namespace, scene: Path, io: str, by: str) -> bool:
    daemon = Daemon(args.build, scene.with_name("atoll.sock"))
    flags = ["--scene", scene, "--paused", "--io", io, *(["--threads", args.threads] if args.threads else [])]
    with daemon.run("atolld", "--socket", daemon.socket, *flags) as process:
        daemon.await_start(process)
        daemon.call("world.resume")
        command = daemon.command("bench/push", daemon.socket, by, args.bodies, args.seconds)
        rate = float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        state = daemon.call("world.state")
    faults = ["too slow"] if rate < args.at_least else []
    print(f"{io:5} by {by:4} {rate / 1e6:5.2f} M/s  {describe_clock(state)}", *faults, flush=True)
    return not faults


def main() -> None:
    parser = parser_with_build("Time pipelined impulses to a running world.")
    parser.add_argument("--io", default="auto,epoll", help="auto is io_uring where allowed (default: %(default)s)")
    parser.add_argument("--bodies", type=int, default=1000, metavar="N", help="default: %(default)s")
    parser.add_argument("--threads", type=int, metavar="N", help="the daemon's (default: one for each usable core)")
    parser.add_argument("--seconds", type=float, default=1, metavar="S", help="of each case (default: %(default)s)")
    parser.add_argument("--at-least", type=float, default=0, metavar="RATE")
    args = parser.parse_args()
    args.build = args.build.resolve()
    if not (args.build / "bench/push").exists():
        sys.exit("impulses.py: run `make` first")
    with tempfile.TemporaryDirectory(prefix="atoll-impulses-") as folder:
        scene = Path(folder) / "balls.json"
        write_scene(scene, args.bodies)
        try:
            sys.exit(not all([measure(args, scene, io, by) for io in args.io.split(",") for by in ("id", "name")]))
        except subprocess.CalledProcessError as error:
            sys.exit(f"impulses.py: {Path(error.cmd[0]).name} failed")


if __name__ == "__main__":
    main()
