"""Whether a daemon's memory, mappings, threads and descriptors stay flat under readers, writers and reconnects.

The first half of the run warms it up. A figure is flat if its median in the last quarter is no more than an allowance
above its median in the third. Once the clients have gone, the daemon must have exactly the descriptors that it had
before they came. It exits with 1 if not, if a call fails, or if the daemon does not end cleanly.
"""

from __future__ import annotations

import argparse
import collections
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path

from running import Daemon, parser_with_build
from writers import GROUND, LASTING_WORLDS, PASSING_WORLDS, WRITERS, Client

# For the worlds and connections that happen to exist at a sample.
ALLOWANCES = {"resident KiB": 1024, "mappings": 8, "threads": 1, "descriptors": 4}
SAMPLES = 1200
LOGGED_REMOVALS = 150000

Sample = dict[str, int]


def sample(pid: int) -> Sample:
    process = Path(f"/proc/{pid}")
    return {"resident KiB": int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024,
            "mappings": (process / "maps").read_text().count("\n"),
            "threads": len(os.listdir(process / "task")),
            "descriptors": len(os.listdir(process / "fd"))}


def keep_visiting(visit: Callable[[Client], None], socket: Path, pause: float,
                  ending: threading.Event) -> collections.Counter[str]:
    tally: collections.Counter[str] = collections.Counter()
    while not ending.wait(pause):
        with Client(socket, tally, pause) as client:
            visit(client)
    return tally


def furnish(client: Client, world: str) -> None:
    """A world makes two rings on demand, and its logs grow up to a bound. Neither must pass for a leak."""
    client.call("world.pause", world=world)
    client.call("events.attach", world=world)
    client.call("particles.attach", world=world)
    litter = [{"name": f"{number:064}", "lifetime": 0.001} for number in range(250)]
    for _ in range(LOGGED_REMOVALS // len(litter)):
        client.call("world.load", world=world, scene={"bodies": litter})
        client.call("world.step", world=world)
    client.call("world.load", world=world, scene={"bodies": [GROUND]})
    client.call("world.resume", world=world)


def soak(daemon: Daemon, pid: int, args: argparse.Namespace) -> list[Sample]:
    command = daemon.command("bench/readers", daemon.socket, args.readers, *LASTING_WORLDS, *PASSING_WORLDS)
    samples, ending, start = [], threading.Event(), time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as readers, \
            ThreadPoolExecutor(len(WRITERS)) as pool:
        writers = [pool.submit(keep_visiting, visit, daemon.socket, args.pause, ending) for visit in WRITERS]
        try:
            for number in range(1, SAMPLES + 1):
                left = start + args.seconds * number / SAMPLES - time.monotonic()
                if wait(writers, max(left, 0), FIRST_EXCEPTION).done or readers.poll() is not None:
                    break
                samples.append(sample(pid))
                if number % (SAMPLES // 10) == 0:
                    figures = ", ".join(f"{value} {name}" for name, value in samples[-1].items())
                    print(f"{time.monotonic() - start:5.0f} s: {figures}", flush=True)
        finally:
            ending.set()
        tally = sum((writer.result() for writer in writers), collections.Counter[str]())
        read = readers.communicate()[0].strip()
        if readers.returncode != 0:
            sys.exit("a reader failed")
    print(f"{args.readers} readers: {read}")
    print(f"{len(WRITERS)} writers: " + ", ".join(f"{count} {name}" for name, count in tally.items()))
    return samples


def is_flat(samples: list[Sample], name: str) -> bool:
    size = len(samples) // 4
    medians = [statistics.median_low(one[name] for one in samples[i * size:(i + 1) * size]) for i in range(4)]
    flat = medians[3] - medians[2] <= ALLOWANCES[name]
    print(f"{name:14}" + "".join(f"{median:9}" for median in medians) + f"{ALLOWANCES[name]:11}  "
          + ("flat" if flat else "GROWS"))
    return flat


def settles(pid: int, descriptors: int) -> bool:
    deadline = time.monotonic() + 10
    while (left := sample(pid)["descriptors"]) > descriptors and time.monotonic() < deadline:
        time.sleep(0.1)
    print(f"descriptors without clients: {descriptors} before, {left} after")
    return left <= descriptors


def main() -> None:
    parser = parser_with_build(__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--readers", type=int, default=64)
    parser.add_argument("--pause", type=float, default=0.015, help="seconds that a writer waits after each call")
    parser.add_argument("flags", nargs="*", help="for atolld, after --")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        with daemon.run("atolld", "--socket", daemon.socket, "--log-level", "error", *args.flags) as process:
            daemon.await_start(process)
            with Client(daemon.socket, collections.Counter(), 0) as client:
                for world in LASTING_WORLDS:
                    client.call("world.create", "exists", name=world)
                    furnish(client, world)
            time.sleep(0.5)
            before = sample(process.pid)
            samples = soak(daemon, process.pid, args)
            print(f"{'median of quarter':17}{1:6}{2:9}{3:9}{4:9}  allowance")
            verdicts = [is_flat(samples, name) for name in ALLOWANCES] + [settles(process.pid, before["descriptors"])]
    if process.returncode != 0:
        sys.exit(f"the daemon ended with status {process.returncode}")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
