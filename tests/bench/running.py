"""A real daemon on a private socket, and the programs that talk to it."""

from __future__ import annotations

import argparse
import contextlib
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Daemon:
    def __init__(self, build: Path, socket: Path) -> None:
        self.build, self.socket = build, socket
        self.command_ms: list[float] = []

    def command(self, program: str, *words: object) -> list[str]:
        return [str(self.build / program), *map(str, words)]

    def ctl(self, *words: object) -> str:
        start = time.monotonic()
        command = self.command("atollctl", "--socket", self.socket, *words)
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        self.command_ms.append(1000 * (time.monotonic() - start))
        return output

    def call(self, method: str, **params: object) -> Any:
        return json.loads(self.ctl("call", method, json.dumps(params)))

    @contextlib.contextmanager
    def run(self, program: str, *words: object) -> Iterator[subprocess.Popen[str]]:
        with subprocess.Popen(self.command(program, *words), stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.terminate()

    def await_start(self, process: subprocess.Popen[str]) -> None:
        status = self.command("atollctl", "--socket", self.socket, "status")
        while subprocess.run(status, capture_output=True).returncode != 0:
            if process.poll() is not None:
                sys.exit("the daemon did not start")
            time.sleep(0.01)

    @contextlib.contextmanager
    def follow(self) -> Iterator[subprocess.Popen[str]]:
        """A reader of the main world that has copied its first frame."""
        with self.run("bench/follow", self.socket) as reader:
            if not reader.stdout or not reader.stdout.readline():
                sys.exit("the reader did not start")
            yield reader


def describe_clock(state: dict[str, Any]) -> str:
    """How well a world has kept time, from its `world.state`."""
    late = state["lateness"]
    times = ", ".join(f"{name} {1e3 * late[name]:.2f}" for name in ("median", "p99", "worst"))
    count = f"{late['late_ticks']} of {late['ticks']} ticks over 1 ms"
    return f"lateness: {times} ms; {count}; dropped {state['dropped_time']:.3f} s"


def time_so_far(daemon: Daemon) -> float:
    state = daemon.call("world.state")
    return float(state["mean_step_time"] * state["tick"])


def tick_ms(daemon: Daemon, seconds: int) -> float:
    """The median over the seconds, each of them the mean of its ticks."""
    times = []
    for _ in range(seconds):
        before = time_so_far(daemon)
        daemon.call("world.step", ticks=60)
        times.append(1000 * (time_so_far(daemon) - before) / 60)
    return float(sorted(times)[seconds // 2])


def parser_with_build(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build", metavar="DIR")
    return parser


def at_least_one(word: str) -> int:
    if not word.isdecimal() or int(word) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, and at least 1")
    return int(word)
