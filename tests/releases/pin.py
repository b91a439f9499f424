"""Store what this version promises to keep, in a folder of its name. A version is pinned once, and never changed.

Usage: make pin

    interface.json   its methods, verbs, flags and library calls
    world.atoll      a busy world
    hashes.txt       that world's hashes on later ticks
    run.rec          a recording of how it was made, and of those ticks
    state/           the same, as the journal that a killed daemon left
"""

from __future__ import annotations

import shutil
import sys
import tempfile
import time
from pathlib import Path

import busy_world
import interface
from running import Daemon

HERE = Path(__file__).resolve().parent
FAIR = HERE.parent / "service/saved/fair.json"
FIRST_TICKS, PERIOD, PERIODS = 10, 20, 10


def save_busy_world(daemon: Daemon, path: Path) -> None:
    daemon.call("world.load", scene=busy_world.scene())
    daemon.call("soft.create", **busy_world.REFUSED)
    daemon.call("world.step", ticks=FIRST_TICKS)
    for method, params in busy_world.HELD:
        daemon.call(method, **params)
    for index, (method, params) in enumerate(busy_world.COMMANDS):
        daemon.call(method, **params, at_tick=FIRST_TICKS + 5 * index)
    # Only within a batch does a snapshot not wait for the build.
    daemon.call("batch", calls=[["soft.create", busy_world.PENDING], ["snapshot.take", {"name": "busy"}]])
    daemon.ctl("save", path, "--snapshot", "busy")


def later_hashes(daemon: Daemon) -> str:
    lines = []
    for _ in range(PERIODS):
        daemon.call("world.step", ticks=PERIOD)
        lines.append("{tick} {hash}\n".format(**daemon.call("world.hash")))
    if daemon.call("world.state")["failed_queued_commands"]:
        sys.exit("one of the commands failed")
    return "".join(lines)


def store(daemon: Daemon, folder: Path) -> None:
    (folder / "interface.json").write_text(interface.as_text(interface.describe(daemon.build, daemon.call("api"))))
    with daemon.run("atollctl", "--socket", daemon.socket, "record", folder / "run.rec", "--hash-every", PERIOD) as ctl:
        while not (folder / "run.rec").exists() and ctl.poll() is None:
            time.sleep(0.01)
        save_busy_world(daemon, folder / "world.atoll")
        (folder / "hashes.txt").write_text(later_hashes(daemon))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        daemon, folder = Daemon(Path(sys.argv[1]), Path(scratch) / "atoll.sock"), Path(scratch) / "pinned"
        folder.mkdir()
        flags = ["--socket", daemon.socket, "--scene", FAIR, "--paused", "--state-dir", folder / "state"]
        with daemon.run("atolld", *flags) as process:
            daemon.await_start(process)
            kept = HERE / daemon.call("hello")["version"]
            if kept.exists():
                sys.exit(f"{kept.name} is already pinned; raise VERSION in the Makefile first")
            store(daemon, folder)
            process.kill()
        shutil.copytree(folder, kept)


if __name__ == "__main__":
    main()
