"""Measure the size and the cost of deltas, from one real daemon to a replica in another.

Usage: deltas.py [--build DIR] [--scenes SLEEPERS+MOVERS,...]

Each delta covers three ticks. Times are medians of round trips on the socket. It needs Python's msgpack.
Run `make` first.
"""

from __future__ import annotations

import json
import socket
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import msgpack  # type: ignore
from publish import make_scene
from running import Daemon, parser_with_build

ROUNDS = 15


class Client:
    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.replies = msgpack.Unpacker(self.socket.makefile("rb", buffering=0), read_size=1 << 18)

    def call(self, method: str, **params: object) -> tuple[Any, float]:
        """Returns the result, and the milliseconds that it took."""
        start = time.perf_counter()
        self.socket.sendall(msgpack.packb([0, 1, method, [params]]))
        _, _, error, result = next(self.replies)
        if error:
            raise RuntimeError(error["message"])
        return result, 1e3 * (time.perf_counter() - start)


def measure(name: str, server: Client, player: Client) -> None:
    player.call("world.create", name="mirror", kind="replica", paused=True, budget=1 << 23)
    rows: list[list[float]] = []
    cursor = None
    for _ in range(ROUNDS):
        server.call("world.step", ticks=3)
        delta, making = server.call("world.delta", since=cursor)
        applied, applying = player.call("world.apply", world="mirror", delta=delta["delta"])
        cursor = applied["cursor"]
        rows.append([delta["bodies"], len(delta["delta"]), making, applying])
    for kind, part in (("whole", rows[:1]), ("next", rows[1:])):
        bodies, size, making, applying = (statistics.median(row[i] for row in part) for i in range(4))
        print(f"{name:13} {kind:5} {bodies:7.0f} {size / bodies:11.1f} {making:10.2f} {applying:10.2f}", flush=True)


def main() -> None:
    parser = parser_with_build("Measure the size and the cost of deltas.")
    parser.add_argument("--scenes", default="1000+200,100000+200,100000+2000", help="default: %(default)s")
    args = parser.parse_args()
    print(f"{'scene':13} delta  bodies  bytes each  delta, ms  apply, ms")
    with tempfile.TemporaryDirectory(prefix="atoll-deltas-") as folder:
        scene = Path(folder) / "scene.json"
        server, player = (Daemon(args.build, Path(folder) / name) for name in ("server.sock", "player.sock"))
        for name in args.scenes.split(","):
            scene.write_text(json.dumps(make_scene(name).document()))
            with (
                server.run("atolld", "--socket", server.socket, "--scene", scene, "--paused") as first,
                player.run("atolld", "--socket", player.socket, "--paused") as second,
            ):
                server.await_start(first)
                player.await_start(second)
                measure(name, Client(server.socket), Client(player.socket))


if __name__ == "__main__":
    main()
