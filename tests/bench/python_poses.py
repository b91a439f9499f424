"""Reading 1,000 poses from Python, out of another process: Atoll's ring, and PyBullet's shared memory, in one run.

PyBullet's server has a core to itself and does nothing but answer, which is its best case. Both its sides spin, so a
busy machine slows it greatly: its fastest read counts, against Atoll's median. Atoll's world is running, and all its
bodies move. Every way ends with the positions and rotations in the reader's own memory. Needs PyBullet, and two cores.
"""

from __future__ import annotations

import argparse
import contextlib
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from multiprocessing.synchronize import Event
from pathlib import Path

import numpy as np
import pybullet  # type: ignore

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "clients/python"))
import atoll  # noqa: E402

TARGET = 100


def times(read: Callable[[], object], seconds: float, before: Callable[[], object] = lambda: None) -> list[float]:
    found, end = [], time.perf_counter() + seconds
    while time.perf_counter() < end:
        before()
        start = time.perf_counter()
        read()
        found.append(time.perf_counter() - start)
    return found


def segment_keys() -> set[int]:
    return {int(line.split()[0]) for line in Path("/proc/sysvipc/shm").read_text().splitlines()[1:]}


def serve(key: int, ready: Event, parent: int) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    pybullet.connect(pybullet.SHARED_MEMORY_SERVER, key=key)
    ready.set()
    while os.getppid() == parent:
        for _ in range(100_000):
            pybullet.isConnected()  # which is what makes it answer


@contextlib.contextmanager
def bullet_server() -> Iterator[int]:
    """It makes System V segments for its key and the next, which outlast it."""
    while {(key := random.randrange(1 << 20, 1 << 30)), key + 1} & segment_keys():
        pass
    ready = multiprocessing.Event()
    server = multiprocessing.Process(target=serve, args=(key, ready, os.getpid()))
    server.start()
    try:
        if not ready.wait(10):
            sys.exit("PyBullet's server did not start")
        yield key
    finally:
        server.kill()
        server.join()
        for made in {key, key + 1} & segment_keys():
            subprocess.run(["ipcrm", "--shmem-key", str(made)], check=True)


def time_bullet(count: int, seconds: float) -> list[float]:
    cores = os.sched_getaffinity(0)
    with bullet_server() as key:
        os.sched_setaffinity(0, {min(cores)})
        if pybullet.connect(pybullet.SHARED_MEMORY, key=key) < 0:
            sys.exit("cannot connect to PyBullet's server")
        ball = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, radius=0.5)
        bodies = [pybullet.createMultiBody(1, ball, basePosition=[2 * index, 0, 0], useMaximalCoordinates=True)
                  for index in range(count)]
        pose = pybullet.getBasePositionAndOrientation
        assert pose(bodies[-1])[0][0] == 2 * (count - 1)
        found = times(lambda: [pose(body) for body in bodies], seconds)
        pybullet.disconnect()
    os.sched_setaffinity(0, cores)
    return found


def time_atoll(build: Path, count: int, seconds: float) -> dict[str, list[float]]:
    bodies = [{"shape": {"type": "sphere", "radius": 0.5}, "position": [2 * index, 0, 0]} for index in range(count)]
    with atoll.launch({"bodies": bodies}, atolld=build / "atolld") as sim, sim.frames() as frames:
        ids = np.random.default_rng(1).permutation(frames.copy().id)
        assert len(ids) == count

        def poses() -> object:
            while True:
                frame = frames.view()
                copies = frame.position.copy(), frame.rotation.copy()
                if frame.valid:
                    return copies

        def poses_by_id() -> object:
            while True:
                frame = frames.view()
                rows = frame.rows(ids)
                copies = frame.position.take(rows, axis=0), frame.rotation.take(rows, axis=0)
                if frame.valid:
                    return copies

        def await_tick() -> None:
            tick = frames.view().tick
            while frames.view().tick == tick:
                pass

        return {"poses copied from a view": times(poses, seconds),
                "the same, once for each new tick": times(poses, seconds, await_tick),
                "poses from a view, by shuffled ids": times(poses_by_id, seconds),
                "a copy of every column": times(frames.copy, seconds),
                "the same, by shuffled ids": times(lambda: frames.copy(ids), seconds)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--bodies", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each way")
    options = parser.parse_args()
    bullet = time_bullet(options.bodies, 2 * options.seconds)
    theirs = min(bullet)
    print(f"{'PyBullet, its fastest':44}{1e6 * theirs:10.1f} µs; its median {1e6 * statistics.median(bullet):.0f}")
    for name, found in time_atoll(options.build, options.bodies, options.seconds).items():
        ours = statistics.median(found)
        print(f"{'Atoll, ' + name:44}{1e6 * ours:10.1f} µs{theirs / ours:8.0f}×  "
              f"{'meets' if theirs >= TARGET * ours else 'misses'} {TARGET}×")


if __name__ == "__main__":
    main()
