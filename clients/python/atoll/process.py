"""A private `atolld`, which never outlives this process."""

from __future__ import annotations

import logging
import os
import shutil
import subprocess
import tempfile
import time
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from .connection import Connection
from .errors import Disconnected, LaunchFailed
from .files import PathLike

# The shell becomes the daemon, and leaves behind a watcher that reads from a pipe whose other end only we hold. However
# we end, even by SIGKILL, that end closes. The watcher then ends its process group, which has the daemon and no other,
# and removes the folder ($0). PR_SET_PDEATHSIG would not do: it fires when the launching *thread* ends.
WATCHED = """exec 3<&0 </dev/null
(trap '' TERM; read -r _ <&3; kill -TERM 0; kill -CONT 0; rm -rf "$0") >/dev/null 2>&1 &
exec "$@" 3<&-"""
GRACE = 30.0  # seconds for a daemon to end, which may have a checkpoint to write


def find_atolld(chosen: PathLike | None = None) -> str:
    """`chosen`, else $ATOLLD, else the one built in the checkout that this package lies in, else the one on PATH."""
    if named := chosen or os.environ.get("ATOLLD"):
        if found := shutil.which(named):
            return os.fspath(found)
        raise LaunchFailed(f"{'`atolld`' if chosen else '$ATOLLD'} names {named}, which is not a program")
    folder = Path(__file__).resolve().parent.parent
    built = shutil.which(folder.parent.parent / "build/atolld") if folder.match("clients/python") else None
    if found := built or shutil.which("atolld"):
        return os.fspath(found)
    raise LaunchFailed("cannot find atolld. Build it with `make` in Atoll's checkout; then run `make install`, "
                       "put build/ on PATH, or set ATOLLD to the program's path")


class Process:
    """It ends at `stop`, when nothing refers to it any more, or with this process."""

    def __init__(self, program: str, flags: Sequence[str]) -> None:
        folder = tempfile.mkdtemp(prefix="atoll-")
        self.socket = f"{folder}/atoll.sock"
        self._log = tempfile.TemporaryFile()
        environment = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
        # In a session of its own, Ctrl-C at a prompt does not reach it.
        self._child = subprocess.Popen(["/bin/sh", "-c", WATCHED, folder, program, *flags, "--socket", self.socket],
                                       stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=self._log, bufsize=0,
                                       env=environment, start_new_session=True)
        self.stop = weakref.finalize(self, _stop, self._child, self._log, folder, os.getpid())
        _running.add(self)

    def connect(self, timeout: float | None) -> Connection:
        """Waits until it answers. The connection keeps it running."""
        while self._child.poll() is None:
            try:
                connection = Connection(self.socket, timeout, self)
                connection.check_daemon()
                return connection
            except Disconnected:
                time.sleep(0.002)
        complaint = _take_text(self._log) or f"it ended with status {self._child.returncode}"
        raise LaunchFailed(f"the daemon did not start: {complaint}")

    def _disown(self) -> None:
        if self._child.stdin:
            self._child.stdin.close()


def _take_text(log: IO[bytes]) -> str:
    log.seek(0)
    text = log.read().decode(errors="replace").strip()
    log.truncate(0)
    return text


def _stop(child: subprocess.Popen[bytes], log: IO[bytes], folder: str, owner: int) -> None:
    if os.getpid() != owner:
        return
    child.terminate()
    try:
        child.wait(GRACE)
    except subprocess.TimeoutExpired:
        child.kill()
    child.communicate()  # closes the pipe, which dismisses the watcher
    shutil.rmtree(folder, ignore_errors=True)
    with log:
        for line in _take_text(log).splitlines():
            logging.getLogger("atoll").warning("%s", line)


def _disown_all() -> None:
    """A forked child must not hold the pipes open after its parent has gone."""
    for process in _running:
        process._disown()


_running: weakref.WeakSet[Process] = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown_all)
