#!/usr/bin/env python3
"""One command's round trip from C, by the socket and by a lane; and PyBullet's over its shared memory, if it is there.

Each is measured with the server and its client on a core each, on the same core, and wherever the kernel puts them.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from running import Daemon, parser_with_build

CALLS = {
    "body.velocity_at": {"body": "ball", "point": [0, 1, 0]},
    "body.impulse": {"body": "ball", "impulse": [0, 0.001, 0]},
    "body.get": {"body": "ball"},
    "world.step": {},
}


@contextlib.contextmanager
def on(cores: set[int]) -> Iterator[None]:
    """Processes that start meanwhile stay on these cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def show(name: str, figures: str) -> None:
    print(f"  {name:42}" + "".join(f"{float(figure):9.2f}" for figure in figures.split()), flush=True)


def measure_atoll(build: Path, server: set[int], client: set[int], rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        daemon = Daemon(build, Path(folder) / "atoll.sock")
        with on(server):
            flags = ["--socket", daemon.socket, "--paused", "--threads", 1, "--log-level", "error"]
            daemon.await_start(stack.enter_context(daemon.run("atolld", *flags)))
        daemon.call("world.settings", gravity=[0, 0, 0], sleep=False)
        daemon.call("body.create", name="ball", shape={"type": "sphere", "radius": 0.5})
        for method, params in CALLS.items():
            for way, count in (("socket", rounds // 10), ("lane", rounds)):
                command = daemon.command("bench/round_trip", daemon.socket, way, count, method, json.dumps(params))
                with on(client):
                    show(f"{method}, by the {way}", subprocess.check_output(command, text=True))


def serve_pybullet(key: int) -> None:
    """Until its input ends. The server works only within a call, so it spins on one. Leaving removes the segments."""
    pybullet = importlib.import_module("pybullet")
    pybullet.connect(pybullet.SHARED_MEMORY_SERVER, key)
    print("ready", flush=True)
    os.set_blocking(0, False)
    while sys.stdin.buffer.raw.read(1) is None:  # type: ignore[attr-defined]
        for _ in range(100000):
            pybullet.isConnected()
    pybullet.disconnect()


def ask_pybullet(key: int, rounds: int) -> None:
    pybullet = importlib.import_module("pybullet")
    if pybullet.connect(pybullet.SHARED_MEMORY, key) < 0:
        sys.exit("PyBullet did not connect")
    ball = pybullet.createMultiBody(1, pybullet.createCollisionShape(pybullet.GEOM_SPHERE))
    ask, clock = pybullet.getBasePositionAndOrientation, time.perf_counter_ns
    times: list[float] = []
    end = clock() + 10**9
    while len(times) < rounds and clock() < end:
        start = clock()
        ask(ball)
        times.append((clock() - start) / 1000)
    pybullet.disconnect()
    times.sort()
    print("\n", times[len(times) // 2], times[-1 - len(times) // 100], sum(times) / len(times))


def measure_pybullet(server: set[int], client: set[int], rounds: int) -> None:
    key = 0x41000000 + 2 * os.getpid()  # it also takes the next
    command = [sys.executable, __file__, "--rounds", str(rounds), "--key", str(key), "--pybullet"]
    with on(server):
        process = subprocess.Popen([*command, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.DEVNULL, text=True)
    with process, on(client):
        if not process.stdout or not any("ready" in line for line in process.stdout):
            sys.exit("PyBullet's server did not start")
        output = subprocess.check_output([*command, "client"], stderr=subprocess.DEVNULL, text=True, timeout=30)
        show("PyBullet's pose of a body, from Python", next(line for line in output.splitlines() if line[:1] == " "))
        process.communicate()


def main() -> None:
    parser = parser_with_build(__doc__)
    parser.add_argument("--rounds", type=int, default=20000)
    parser.add_argument("--pybullet", choices=["server", "client"], help=argparse.SUPPRESS)
    parser.add_argument("--key", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.pybullet == "server":
        return serve_pybullet(options.key)
    if options.pybullet == "client":
        return ask_pybullet(options.key, options.rounds)
    cores = sorted(os.sched_getaffinity(0))
    places = {"one core": ({cores[0]}, {cores[0]})}
    if len(cores) > 1:
        places = {"a core each": ({cores[0]}, {cores[-1]}), "unpinned": (set(cores), set(cores)), **places}
    for place, (server, client) in places.items():
        print(f"{place + ', in microseconds':44}{'p50':>9}{'p99':>9}{'mean':>9}")
        measure_atoll(options.build, server, client, options.rounds)
        if importlib.util.find_spec("pybullet"):
            measure_pybullet(server, client, options.rounds)


if __name__ == "__main__":
    main()
