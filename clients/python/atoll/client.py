"""Where a program begins: `connect` to a daemon, or `launch` its own."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from . import files, values
from .batch import Batch
from .connection import Connection, default_socket
from .events import EventCursor, EventStream
from .files import PathLike
from .frames import FrameReader
from .hooks import StepHook
from .layouts import PARAMS, RESULTS
from .methods import Methods
from .particles import join_chunks
from .process import Process, find_atolld
from .results import EventType, SnapshotExportResult, SnapshotImportResult, WorldLoadResult
from .scenes import is_foreign, read_scene
from .streams import Closing, Notifications
from .values import Integer, Record, Reference

Role = Literal["authority", "cosmetic", "observer"]


class Client(Methods, Closing):
    """A connection, and the world that its calls go to. The method `body.create` is `client.body.create`.

    A param that is None is left out, and a refusal is raised as a `Refused`. A call that is queued by `at_tick`
    gives `{"queued", "tick"}` in place of its result.
    """

    def __init__(self, connection: Connection, world: str = "main", process: Process | None = None) -> None:
        super().__init__(functools.partial(_send, connection), world)
        self._connection, self._process = connection, process

    def __repr__(self) -> str:
        return f"<atoll.Client of {self._world!r} at {self.socket}{', closed' * self._connection.closed}>"

    @property
    def socket(self) -> str:
        """The daemon's, for `atollctl --socket` and `atoll-view --socket`."""
        return self._connection.path

    @property
    def world_name(self) -> str:
        return self._world

    @property
    def timeout(self) -> float | None:
        """The seconds that a call on this connection waits for its answer, or None for no limit."""
        return self._connection.timeout

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        self._connection.timeout = seconds

    def call(self, method: str, params: Record | None = None, /, **more: Any) -> Any:
        """Calls any method by its name, even one that is newer than this package."""
        return self._send(method, {"world": self._world, **(params or {}), **more})

    def in_world(self, name: str) -> Client:
        """A client on this same connection, whose calls go to another world. Closing either closes both."""
        return Client(self._connection, name)

    def connect_again(self, *, role: Role | None = None, name: str | None = None) -> Client:
        """A client of this world with a connection of its own, for another thread or a forked process.

        By default it has the role that this one was made with.
        """
        with self._another_connection(role or self._connection.role, name) as connection:
            return Client(connection, self._world)

    def close(self) -> None:
        """Closes the connection. If `launch` gave this client, it also ends the daemon."""
        self._connection.close()
        if self._process:
            self._process.stop()

    def batch(self, *, at_tick: Integer | None = None, if_revision: Integer | None = None, check: bool = True) -> Batch:
        """Begins calls that are applied together. Without `check`, a refusal is raised only by its own `result`."""
        terms = {"world": self._world, "at_tick": at_tick, "if_revision": if_revision}
        return Batch(self._send, self._world, terms, check)

    def frames(self, *, particles: bool = False) -> FrameReader:
        """Attaches to the world's frames in shared memory. With `particles`, they have those of soft bodies too."""
        with self._another_connection("observer") as connection:
            return FrameReader(connection, self._world, particles)

    def topology(self, body: Reference) -> dict[str, Any]:
        """All of a soft body's `soft.topology`, with its chunks joined."""
        chunks = [self.soft.topology(body)]
        while (offset := chunks[-1]["next"]) is not None:
            chunks.append(self.soft.topology(body, offset=offset))
        return join_chunks(chunks)

    def event_cursor(self, types: Iterable[EventType] | None = None, *, body: Reference | None = None,
                     since: Integer | None = None) -> EventCursor:
        """For a program that steps the world. It begins now, or at the event `since`; 0 is the oldest kept."""
        return EventCursor(self._connection, self._event_params(types, body, since))

    def event_stream(self, types: Iterable[EventType] | None = None, *, body: Reference | None = None,
                     since: Integer | None = None) -> EventStream:
        """For a program that waits for events. It begins now, or at the event `since`; 0 is the oldest kept."""
        with self._another_connection("observer") as connection:
            return EventStream(connection, self._event_params(types, body, since))

    def step_hook(self, *, before: bool = True, after: bool = False, deadline: float | None = None) -> StepHook:
        """Has the world wait for you around each tick, for up to `deadline` seconds.

        A connection that waits for its own `world.step` cannot answer, so step from another: see `connect_again`.
        """
        params = {"world": self._world, "before": before, "after": after, "deadline": deadline}
        return StepHook(self._connection, params)

    def notifications(self) -> Notifications:
        """All that the daemon sends this connection unasked. Open it before you subscribe to anything."""
        return Notifications(self._connection)

    def load(self, scene: PathLike | Record, **flags: Any) -> WorldLoadResult:
        """Adds a scene to the world: a map, or any file that `read_scene` takes, with its flags."""
        if isinstance(scene, (str, os.PathLike)):
            return self.world.load(read_scene(scene, **flags))
        if flags:
            raise TypeError(f"`{next(iter(flags))}` is for a file to import, and not for a map")
        return self.world.load(scene)

    def save(self, path: PathLike, *, snapshot: str | None = None) -> SnapshotExportResult:
        """Writes the world, or one of its snapshots, to a file. A failure leaves any old file as it was."""
        return files.save(self, path, snapshot)

    def restore(self, path: PathLike, *, snapshot: str | None = None) -> SnapshotImportResult:
        """Replaces all that is in the world by a saved file. With `snapshot`, also keeps it under that name."""
        return files.restore(self, path, snapshot)

    def _event_params(self, types: Iterable[str] | None, body: Reference | None, since: Integer | None) -> Record:
        params: Record = values.freeze({"world": self._world, "types": types, "body": body, "since": since})
        return params

    @contextlib.contextmanager
    def _another_connection(self, role: str | None, name: str | None = None) -> Iterator[Connection]:
        with _greeting(Connection(self.socket, self._connection.timeout, self._connection.keeps), role, name) as made:
            yield made


@contextlib.contextmanager
def _greeting(connection: Connection, role: str | None, name: str | None) -> Iterator[Connection]:
    """Says hello, and closes the connection if that or the block fails."""
    try:
        connection.call("hello", {"role": role, "name": name})
        connection.role = role
        yield connection
    except BaseException:
        connection.close()
        raise


def _send(connection: Connection, method: str, params: Record) -> Any:
    result = connection.call(method, values.pack(params, PARAMS[method]) if method in PARAMS else params)
    return values.unpack(result, RESULTS[method]) if method in RESULTS else result


def connect(socket: PathLike | None = None, *, world: str = "main", role: Role | None = None, name: str | None = None,
            timeout: float | None = None) -> Client:
    """Connects to a running daemon.

    Args:
        socket: By default $ATOLL_SOCKET, else where `atollctl start` puts it.
        world: That calls go to, unless they name another.
        role: A lower one than the daemon would give.
        name: By which others see this connection, and can grant it bodies.
        timeout: The seconds that a call waits for its answer. By default it waits for ever.
    """
    with _greeting(Connection(os.fspath(socket or default_socket()), timeout), role, name) as connection:
        return Client(connection, world)


def launch(scene: PathLike | Record | None = None, *, paused: bool = False, threads: int | None = None,
           flags: Sequence[PathLike | float] = (), atolld: PathLike | None = None,
           timeout: float | None = None) -> Client:
    """Starts a private daemon, and connects to it. It ends when the client is closed, and at the latest with Python.

    Args:
        scene: For the world `main`: a map, or any file that `load` takes.
        paused: Whether that world moves only by `world.step`, rather than in real time.
        threads: That step worlds. By default, one for each core.
        flags: More of atolld's own.
        atolld: The program. By default $ATOLLD, else the one built in this package's checkout, else the one on PATH.
        timeout: As for `connect`.
    """
    words = [str(flag) for flag in flags]
    if paused:
        words += ["--paused"]
    if threads is not None:
        words += ["--threads", str(threads)]
    if isinstance(scene, (str, os.PathLike)) and not is_foreign(scene):
        words += ["--scene", os.fspath(scene)]
        scene = None
    process = Process(find_atolld(atolld), words)
    try:
        client = Client(process.connect(timeout), process=process)
        if scene is not None:
            client.load(scene)
        return client
    except BaseException:
        process.stop()
        raise
