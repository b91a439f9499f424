"""Measure how a step scales with threads and with the size of its world.

Usage: scaling.py DRIVER [--scenes a,b] [--threads N] [--scale K] [--runs N] [--seed S] [--only threads|size]

Runs alternate, and each figure is the median of their ratios. The serial share is the time in which only the first
thread has work, over the whole step's on one thread. Sizes are compared for each body, on one thread.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scenes import SCENES

# The others change their nature with their size: a taller wall, a deeper crowd in the same bowl.
SIZED = ["islands", "ragdolls", "chains", "idle"]


@dataclass
class Run:
    ms: float
    serial_ms: float
    mib: float


def write_scene(folder: str, name: str, scale: float, seed: int) -> tuple[Path, int]:
    """Returns its path, and its number of bodies."""
    scene = SCENES[name](scale, random.Random(f"{name}:{seed}"))
    path = Path(folder, f"{name}.{scale}.json")
    path.write_text(json.dumps(scene.document()))
    return path, len(scene.bodies)


def run(driver: str, scene: Path, threads: int) -> Run:
    command = [driver, str(scene), "--threads", str(threads)]
    figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    # As race.py has it.
    ms = figures["p50_ms" if figures["scene"] == "idle" else "mean_ms"]
    return Run(ms, sum(figures["serial_ms"].values()), figures["peak_rss_kib"] / 1024)


def median(pairs: list[tuple[Run, Run]], figure: Callable[[Run, Run], float]) -> float:
    return statistics.median(figure(*pair) for pair in pairs)


def compare_threads(args: argparse.Namespace, folder: str, name: str) -> None:
    path, _ = write_scene(folder, name, 1, args.seed)
    pairs = [(run(args.driver, path, 1), run(args.driver, path, args.threads)) for _ in range(args.runs)]
    gains = [one.ms / many.ms for one, many in pairs]
    print(
        f"{name:9} {args.threads} threads: {statistics.median(gains):4.2f}x ({min(gains):4.2f} to {max(gains):4.2f})"
        f"  serial share {median(pairs, lambda one, many: many.serial_ms / one.ms):5.1%}"
        f"  peak {median(pairs, lambda one, _: one.mib):5.1f} and {median(pairs, lambda _, many: many.mib):5.1f} MiB",
        flush=True,
    )


def compare_sizes(args: argparse.Namespace, folder: str, name: str) -> None:
    (small, few), (large, many) = (write_scene(folder, name, scale, args.seed) for scale in (1, args.scale))
    pairs = [(run(args.driver, small, 1), run(args.driver, large, 1)) for _ in range(args.runs)]
    time = median(pairs, lambda a, b: b.ms / a.ms) * few / many
    memory = median(pairs, lambda a, b: b.mib / a.mib) * few / many
    print(f"{name:9} {many} bodies against {few}, for each: time {time:4.2f}x  memory {memory:4.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how a step scales.")
    parser.add_argument("driver", metavar="DRIVER")
    parser.add_argument("--scenes", default=",".join(SCENES))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--scale", type=float, default=10.0)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["threads", "size"])
    args = parser.parse_args()
    names = args.scenes.split(",")
    if unknown := [name for name in names if name not in SCENES]:
        parser.error(f"unknown scene: {unknown[0]}")

    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            if args.only != "size" and name != "idle":
                compare_threads(args, folder, name)
        for name in names:
            if args.only != "threads" and name in SIZED:
                compare_sizes(args, folder, name)


if __name__ == "__main__":
    main()
