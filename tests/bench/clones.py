"""Measure how many steps a second sets of clones take, in a real daemon, with random actions and resets.

Usage: clones.py [--build DIR] [--tasks a,b] [--counts 1,256] [--threads 1,2] [--seconds S] [--settings JSON]

A step is one tick of one clone, with its actions and its observations. Each call also resets one clone in 64, which is
not counted. It needs Python's msgpack. Run `make` first.
"""

from __future__ import annotations

import argparse
import array
import json
import random
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deltas import Client
from running import Daemon, parser_with_build

ROOT = Path(__file__).resolve().parents[2]
EPISODE_CALLS = 64
Signals = dict[str, list[dict[str, Any]]]


def joint_states(joints: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"type": kind, **joint} for joint in joints for kind in ("joint_position", "joint_rate")]


def cartpole(daemon: Daemon) -> Signals:
    daemon.ctl("load", ROOT / "examples/cartpole.json")
    state = joint_states([{"joint": "rail"}, {"joint": "pivot"}])
    return {"actions": [{"type": "effort", "joint": "rail", "range": [-10, 10]}], "observations": state,
            "starts": state}


def arm(daemon: Daemon) -> Signals:
    daemon.ctl("load", ROOT / "examples/arm.urdf")
    hinges = [{"joint": joint["id"]} for joint in daemon.call("joint.list")["joints"] if joint["type"] == "hinge"]
    for hinge in hinges:
        daemon.call("joint.set", **hinge, motor={"mode": "position"})
    return {"actions": [{"type": "motor_target", "range": [-1, 1], **hinge} for hinge in hinges],
            "observations": [*joint_states(hinges), {"type": "position", "body": "hand"}], "starts": []}


def ragdoll(daemon: Daemon) -> Signals:
    daemon.call("body.create", type="static", position=[0, -1, 0], shape={"type": "box", "half_extents": [50, 1, 50]})
    root = daemon.call("ragdoll.create", name="bob", position=[0, 0, 0], enabled=True)["bodies"][0]
    axes = [{"joint": joint["id"], "axis": axis} for joint in daemon.call("joint.list")["joints"]
            for axis in (["turn_x"] if joint["type"] == "hinge" else ["turn_x", "turn_y", "turn_z"])]
    scan = {"type": "rays", "body": root, "whole": True, "level": True, "directions": [[0, -1, 0]],
            "points": [[x / 4, 0, z / 4] for x in range(-2, 3) for z in range(-2, 3)]}
    senses = [{"type": "gravity", "frame": root}, {"type": "contact_force", "body": root, "whole": True}, scan]
    return {"actions": [{"type": "effort", "range": [-1, 1], **axis} for axis in axes],
            "observations": joint_states(axes) + senses, "starts": []}


TASKS: dict[str, Callable[[Daemon], Signals]] = {"cartpole": cartpole, "arm": arm, "ragdoll": ragdoll}


def resident_kib(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def processor_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def plan_call(made: dict[str, Any], phase: int) -> dict[str, Any]:
    bounds = list(zip(made["action_low"], made["action_high"]))
    reset = range(phase, made["count"], EPISODE_CALLS)
    actions = (random.uniform(low, high) for _ in range(made["count"]) for low, high in bounds)
    starts = (random.uniform(-0.05, 0.05) for _ in range(len(reset) * made["start_size"]))
    return {"name": made["name"], "actions": array.array("f", actions).tobytes(), "reset": list(reset),
            "starts": array.array("f", starts).tobytes()}


def measure(daemon: Daemon, task: str, count: int, threads: str, args: argparse.Namespace) -> None:
    with daemon.run("atolld", "--socket", daemon.socket, "--threads", threads, "--paused") as process:
        daemon.await_start(process)
        signals = TASKS[task](daemon)
        daemon.call("world.settings", **args.settings)
        client, before = Client(daemon.socket), resident_kib(process.pid)
        made, _ = client.call("clones.create", name=task, count=count, **signals)
        plans = [plan_call(made, phase) for phase in range(EPISODE_CALLS)]
        calls, spent, start = 0, processor_seconds(process.pid), time.monotonic()
        while (elapsed := time.monotonic() - start) < args.seconds:
            client.call("clones.step", **plans[calls % EPISODE_CALLS])
            calls += 1
        spent = processor_seconds(process.pid) - spent
        steps = client.call("clones.get", name=task)[0]["ticks"]
        memory = f"{(resident_kib(process.pid) - before) / count:.0f}" if count >= 256 else ""
        print(f"{task:9} {count:6} {threads:>7} {steps / elapsed:10,.0f} {1e6 * elapsed / calls:10.0f}",
              f"{1e6 * spent / steps:15.2f} {memory:>12}", flush=True)


def main() -> None:
    parser = parser_with_build("Measure how fast sets of clones step.")
    parser.add_argument("--tasks", default=",".join(TASKS), help="default: %(default)s")
    parser.add_argument("--counts", default="1,256,4096", help="default: %(default)s")
    parser.add_argument("--threads", default="1,2", help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=0.5, metavar="S", help="for each (default: %(default)s)")
    parser.add_argument("--settings", type=json.loads, default={}, metavar="JSON", help="of the world, to change")
    args = parser.parse_args()
    print("task      clones threads    steps/s   call, us  CPU us a step  KiB a clone")
    with tempfile.TemporaryDirectory(prefix="atoll-clones-") as folder:
        daemon = Daemon(args.build, Path(folder) / "atoll.sock")
        for task in args.tasks.split(","):
            for count in args.counts.split(","):
                for threads in args.threads.split(","):
                    measure(daemon, task, int(count), threads, args)


if __name__ == "__main__":
    main()
