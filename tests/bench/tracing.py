"""What measuring and tracing cost: a tiny world's step, and the ticks of a running world while a trace is taken."""

from __future__ import annotations

import json
import tempfile
import time
from pathlib import Path

from running import Daemon, describe_clock, parser_with_build

BALL = {"type": "sphere", "radius": 0.5}
STEPS = 5000


def step_microseconds(daemon: Daemon, trace: bool) -> tuple[float, float]:
    """The median of the steps that were measured, and the mean of all. A trace has every step measured."""
    before = daemon.call("world.costs")["worlds"][0]["busy_time"]
    if trace:
        with daemon.run("atollctl", "--socket", daemon.socket, "--json", "trace", "/dev/null", "--ticks", STEPS):
            while "trace" not in [hold["kind"] for one in daemon.call("connection.list")["connections"]
                                  for hold in one["holds"]]:
                time.sleep(0.01)
            daemon.call("world.step", ticks=STEPS)
    else:
        daemon.call("world.step", ticks=STEPS)
    recent = sorted(daemon.call("world.cost")["recent"][-50:])
    return 1e6 * recent[len(recent) // 2], 1e6 * (daemon.call("world.costs")["worlds"][0]["busy_time"] - before) / STEPS


def main() -> None:
    parser = parser_with_build(__doc__)
    parser.add_argument("--seconds", type=float, default=2)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        with daemon.run("atolld", "--socket", daemon.socket, "--paused") as process:
            daemon.await_start(process)
            daemon.call("world.settings", gravity=[0, 0, 0], sleep=False, tick_rate=500)
            daemon.call("body.create", shape=BALL)
            for trace in (False, True):
                measured, tick = map(min, zip(*(step_microseconds(daemon, trace) for _ in range(3))))
                print(f"one body, trace {'on ' if trace else 'off'}: a measured step {measured:.2f} us; "
                      f"the mean step and its publishing {tick:.2f} us")

            bodies = [{"shape": BALL, "position": [2 * i, 2, 0]} for i in range(1000)]
            daemon.call("world.load", scene={"bodies": bodies})
            for trace in (False, True):
                daemon.call("world.resume")
                if trace:
                    told = daemon.ctl("--json", "trace", "/dev/null", "--seconds", args.seconds * 0.8)
                    label = f"{json.loads(told)['spans']} spans taken and read:"
                else:
                    time.sleep(args.seconds)
                    label = "no trace:"
                daemon.call("world.pause")
                print(label, describe_clock(daemon.call("world.state")))


if __name__ == "__main__":
    main()
