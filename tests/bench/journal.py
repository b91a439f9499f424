"""Measure what --state-dir costs: a command's round trip, pipelined commands, checkpoints, and recovery.

Usage: journal.py [--build DIR] [--folder DIR] [--seconds S]

The state is kept in a new folder within --folder, which should be on the disk in question. Run `make` first.
"""

from __future__ import annotations

import contextlib
import json
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from impulses import write_scene
from running import Daemon, describe_clock, parser_with_build

BODIES = 1000
# [0, 1, "body.impulse", [{"body": 1, "impulse": [0, 0, 0]}]]
IMPULSE = b"\x94\x00\x01\xacbody.impulse\x91\x82\xa4body\x01\xa7impulse\x93\x00\x00\x00"


@contextlib.contextmanager
def serve(daemon: Daemon, **config: object) -> Iterator[subprocess.Popen[str]]:
    path = daemon.socket.with_name("config.json")
    path.write_text(json.dumps(config))
    with daemon.run("atolld", "--socket", daemon.socket, "--config", path) as process:
        daemon.await_start(process)
        yield process


def round_trip(daemon: Daemon, seconds: float) -> float:
    times = []
    with socket.socket(socket.AF_UNIX) as peer:
        peer.connect(str(daemon.socket))
        end = time.perf_counter() + seconds
        while (start := time.perf_counter()) < end:
            peer.sendall(IMPULSE)
            if peer.recv(64) != b"\x94\x01\x01\xc0\xc0":
                raise SystemExit("the impulse was refused")
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure_commands(daemon: Daemon, seconds: float) -> None:
    write_scene(daemon.socket.with_name("balls.json"), BODIES)
    cases: dict[str, dict[str, object]] = {
        "no journal": {},
        "journal": {"state_dir": "a"},
        "journal, epoll": {"state_dir": "b", "io": "epoll"},
        "synced": {"state_dir": "c", "sync_interval": 0},
    }
    for name, config in cases.items():
        with serve(daemon, scene="balls.json", **config):
            trip = round_trip(daemon, seconds / 4)
            push = daemon.command("bench/push", daemon.socket, "id", BODIES, seconds / 2)
            rate = float(subprocess.run(push, check=True, stdout=subprocess.PIPE).stdout)
            print(f"{name:15} round trip {1e6 * trip:5.0f} µs, pipelined {rate / 1e6:.2f} M/s", flush=True)


def measure_checkpoints(daemon: Daemon, sleepers: int, seconds: float) -> None:
    """Among the sleepers, a hundred bodies float along."""
    bodies = [{"shape": "ball", "position": (i % 300, 0, i // 300), "asleep": True} for i in range(sleepers)]
    bodies += [{"shape": "ball", "position": (i, 9, 0), "velocity": (0, 0, 1)} for i in range(100)]
    scene = {"settings": {"gravity": (0, 0, 0)}, "shapes": {"ball": {"type": "sphere", "radius": 0.25}}}
    daemon.socket.with_name("field.json").write_text(json.dumps({**scene, "bodies": bodies}))
    with serve(daemon, scene="field.json", state_dir=str(sleepers), checkpoint_interval=1) as process:
        time.sleep(seconds)
        state, count = daemon.call("world.state"), daemon.call("daemon.status")["state_dir"]["checkpoints"]
        process.kill()
    start = time.monotonic()
    with serve(daemon, state_dir=str(sleepers)):
        print(f"{sleepers} bodies, {count} checkpoints: {describe_clock(state)}")
        print(f"  recovered in {time.monotonic() - start:.2f} s", flush=True)


def main() -> None:
    parser = parser_with_build("Measure what --state-dir costs.")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="default: the one for temporary files")
    parser.add_argument("--seconds", type=float, default=4, metavar="S", help="of each case (default: %(default)s)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="atoll-journal-", dir=args.folder) as folder:
        daemon = Daemon(args.build.resolve(), Path(folder) / "atoll.sock")
        measure_commands(daemon, args.seconds)
        for sleepers in (10_000, 100_000):
            measure_checkpoints(daemon, sleepers, args.seconds)


if __name__ == "__main__":
    main()
