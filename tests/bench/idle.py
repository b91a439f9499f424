"""What share of a core an idle daemon uses, with a reader waiting: paused, and running a world that is asleep."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from running import Daemon, parser_with_build


def busy_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def report(name: str, pid: int, seconds: float) -> None:
    time.sleep(0.2)
    before, start = busy_seconds(pid), time.monotonic()
    time.sleep(seconds)
    print(f"{name:16} {100 * (busy_seconds(pid) - before) / (time.monotonic() - start):.2f}% of a core")


def main() -> None:
    parser = parser_with_build(__doc__)
    parser.add_argument("--seconds", type=float, default=2)
    args = parser.parse_args()
    ball = {"type": "sphere", "radius": 0.5}
    bodies = [{"shape": ball, "position": [2 * i, 0, 0], "asleep": True} for i in range(1000)]
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        with daemon.run("atolld", "--socket", daemon.socket, "--paused") as process:
            daemon.await_start(process)
            daemon.call("world.load", scene={"bodies": bodies})
            with daemon.follow():
                report("paused", process.pid, args.seconds)
                daemon.call("world.resume")
                report("asleep, at 60 Hz", process.pid, args.seconds)


if __name__ == "__main__":
    main()
