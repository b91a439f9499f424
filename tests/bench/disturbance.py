"""Measure how late a running world's ticks are while one client does something costly, in a real daemon.

Usage: disturbance.py [--build DIR] [--seconds S] [--bodies N] [--cases NAME,...]

The world runs at 240 Hz with N sleepers and 200 movers. Each case is repeated for S seconds, by one connection. The
`fx_` cases have the role `cosmetic`, and a cosmetic world of N sleepers. It needs Python's msgpack. Run `make` first.
"""

from __future__ import annotations

import itertools
import json
import math
import random
import socket
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deltas import Client
from publish import make_scene
from running import Daemon, describe_clock, parser_with_build
from scenes import box

HEIGHT = 500  # of the cosmetic world's floor, clear of its parent's bodies
NUMBERS = itertools.count()


def furnish(client: Client, bodies: int) -> None:
    """Makes a cosmetic world that is at its budget, with crates that have settled on one floor."""
    client.call("world.create", name="fx", kind="cosmetic", budget=bodies + 1, paused=True, owned=True)
    crates = [{"shape": "bit", "position": [2 * (i % 400), HEIGHT + 0.5, 2 * (i // 400)]} for i in range(bodies)]
    floor = {"name": "floor", "type": "static", "position": [0, HEIGHT - 1, 0], "shape": box(900, 1, 9000)}
    client.call("world.load", world="fx", scene={"shapes": {"bit": box(0.5, 0.5, 0.5)}, "bodies": [floor, *crates]})
    client.call("world.step", world="fx", ticks=2)


def ragdoll(spread: float = 100) -> dict[str, object]:
    number = next(NUMBERS)
    place = [spread * (number % 31) / 31, 0, spread * (number % 37) / 37]
    return {"world": "fx", "name": f"r{number}", "from_body": "victim", "position": place}


def spawn_many(client: Client, spread: float = 100) -> None:
    results = client.call("batch", calls=[["ragdoll.spawn", ragdoll(spread)] for _ in range(200)])[0]
    if "error" in results[-1]:
        raise RuntimeError(results[-1]["error"]["message"])


def family(client: Client) -> None:
    client.call("world.create", name="brief", kind="cosmetic")
    client.call("world.hash", world="brief")
    client.call("world.destroy", world="brief")


def apply_hulls(client: Client) -> None:
    """A delta of under 128 KiB that is all hulls."""
    rng = random.Random(1)
    directions = [[[rng.gauss(0, 1) for _ in range(3)] for _ in range(64)] for _ in range(120)]
    hulls = [{"type": "hull", "points": [[x / math.hypot(*p) for x in p] for p in points]} for points in directions]
    client.call("world.create", name="source", paused=True)
    client.call("world.load", world="source", scene={"bodies": [{"shape": hull} for hull in hulls]})
    delta = client.call("world.delta", world="source")[0]["delta"]
    client.call("world.destroy", world="source")
    for _ in range(10):
        client.call("world.create", name="mirror", kind="replica", paused=True)
        client.call("world.apply", world="mirror", delta=delta)
        client.call("world.destroy", world="mirror")


def replace_floor(client: Client) -> None:
    client.call("body.set", world="fx", body="floor", shape=box(900, 1, 9000 + time.monotonic() % 1))
    client.call("world.step", world="fx")


def lift_floor(client: Client) -> None:
    client.call("body.teleport", world="fx", body="floor", position=[time.monotonic() % 1, HEIGHT - 1, 0])
    client.call("world.step", world="fx")


CASES: dict[str, tuple[str, Callable[[Client], Any]]] = {
    "nothing": ("observer", lambda client: time.sleep(0.1)),
    "whole_delta": ("authority", lambda client: client.call("world.delta")),
    "observers_delta": ("observer", lambda client: client.call("world.delta")),
    "hull_deltas": ("authority", apply_hulls),
    "new_world": ("cosmetic", family),
    "fx_spawn": ("cosmetic", lambda client: client.call("ragdoll.spawn", **ragdoll())),
    "fx_spawns": ("cosmetic", spawn_many),
    "fx_heap": ("cosmetic", lambda client: spawn_many(client, 0)),
    "fx_create": ("cosmetic", lambda client: client.call("body.create", world="fx")),
    "fx_reshape": ("cosmetic", replace_floor),
    "fx_teleport": ("cosmetic", lift_floor),
    "fx_contacts": ("cosmetic", lambda client: client.call("body.contacts", world="fx", body="floor")),
    "fx_step": ("cosmetic", lambda client: client.call("world.step", world="fx")),
}


def measure(name: str, daemon: Daemon, bodies: int, seconds: float) -> None:
    role, act = CASES[name]
    owner, client = Client(daemon.socket), Client(daemon.socket)
    client.call("hello", role=role)
    if name.startswith("fx_"):
        furnish(client, bodies)
    before = owner.call("world.state")[0]
    owner.call("world.resume")
    times: list[float] = []
    try:
        while sum(times) < seconds:
            start = time.perf_counter()
            act(client)
            times.append(time.perf_counter() - start)
        state = owner.call("world.state")[0]
        state["dropped_time"] -= before["dropped_time"]
        print(f"{name:16} {1e3 * statistics.median(times):7.2f} ms each; {describe_clock(state)}", flush=True)
    except RuntimeError as refusal:
        print(f"{name:16} refused: {refusal}")
    owner.call("world.pause")
    client.socket.shutdown(socket.SHUT_RDWR)


def main() -> None:
    parser = parser_with_build("Measure how late one client can make a running world's ticks.")
    parser.add_argument("--seconds", type=float, default=1.5, metavar="S", help="of each case (default: %(default)s)")
    parser.add_argument("--bodies", type=int, default=100000, metavar="N", help="default: %(default)s")
    parser.add_argument("--cases", default=",".join(CASES), help="default: %(default)s")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="atoll-disturbance-") as folder:
        scene = Path(folder) / "scene.json"
        scene.write_text(json.dumps(make_scene(f"{args.bodies}+200").document()))
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        with daemon.run("atolld", "--socket", daemon.socket, "--scene", scene, "--paused") as process:
            daemon.await_start(process)
            daemon.call("world.settings", tick_rate=240)
            daemon.call("body.create", name="victim", type="kinematic", position=[0, 2 * HEIGHT, 0])
            daemon.call("world.step", ticks=10)
            for name in args.cases.split(","):
                measure(name, daemon, args.bodies, args.seconds)


if __name__ == "__main__":
    main()
