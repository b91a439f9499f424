"""A world's frames, read from shared memory without a word to the daemon."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .connection import Connection, Inbox
from .errors import NotFound, ProtocolError, Timeout, WorldGone
from .particles import Particles, list_particles
from .ring import LIVE, SUPERSEDED, Columns, Moment, Ring
from .streams import Stream

ASLEEP, TELEPORTED, DISABLED = 1, 2, 4
PATIENCE = 5.0  # seconds, for a frame that is due at once


class Frame:
    """All of a world's bodies at one tick. Row `i` of each array is the same body, but a body's row can change."""

    __slots__ = ("sequence", "tick", "time", "epoch", "revision", "parent_tick", "parent_time", "columns",
                 "_rings", "_finder", "_particles")

    def __init__(self, moment: Moment, columns: Columns, rings: tuple[Ring, ...], finder: RowFinder,
                 particles: dict[int, Particles] | None = None) -> None:
        self.sequence, self.tick, self.time, self.epoch, self.revision, _, self.parent_tick, self.parent_time = moment
        self.columns = columns
        """Each array by its name, with any that a later daemon adds."""
        self._rings, self._finder, self._particles = rings, finder, particles

    def __len__(self) -> int:
        return len(self.id)

    def __repr__(self) -> str:
        return f"<atoll.Frame {'view' if self._rings else 'copy'} of {len(self)} bodies at tick {self.tick}>"

    @property
    def valid(self) -> bool:
        """Whether all that you have read so far is of this frame. Ask a view *after* reading; a copy always is."""
        return all(ring.holds(self.sequence) for ring in self._rings)

    @property
    def particles(self) -> dict[int, Particles]:
        """Of each soft body that is built, by its id."""
        if self._particles is None:
            raise AttributeError("this frame has no particles: read it with frames(particles=True)")
        return self._particles

    @property
    def id(self) -> NDArray[np.uint64]:
        return self.columns["id"]

    @property
    def user_id(self) -> NDArray[np.uint64]:
        return self.columns["user_id"]

    @property
    def position(self) -> NDArray[np.float64]:
        """Of each body's origin, n × 3."""
        return self.columns["position"]

    @property
    def rotation(self) -> NDArray[np.float32]:
        """Quaternions as x, y, z, w, n × 4."""
        return self.columns["rotation"]

    @property
    def velocity(self) -> NDArray[np.float32]:
        """Of each centre of mass, n × 3."""
        return self.columns["velocity"]

    @property
    def angular_velocity(self) -> NDArray[np.float32]:
        """In the world's frame, n × 3."""
        return self.columns["angular_velocity"]

    @property
    def asleep(self) -> NDArray[np.bool_]:
        return self._flagged(ASLEEP)

    @property
    def teleported(self) -> NDArray[np.bool_]:
        """Where it is true, do not blend from the tick before."""
        return self._flagged(TELEPORTED)

    @property
    def disabled(self) -> NDArray[np.bool_]:
        return self._flagged(DISABLED)

    def rows(self, ids: ArrayLike) -> NDArray[np.intp]:
        """The row of each body, in the shape of `ids`: `frame.position[frame.rows(ids)]`.

        An id that is not there raises `KeyError`. In a view that is no longer valid, any id may.
        """
        return self._finder.find(self.id, ids)

    def _flagged(self, bit: int) -> NDArray[np.bool_]:
        return (self.columns["flags"] & bit).astype(bool)


class RowFinder:
    """Rows seldom move, so it tries its last answer, then its last sorting, and only then sorts again."""

    def __init__(self) -> None:
        self._last = self._order = np.zeros(0, np.intp)
        self._sorted = np.zeros(0, np.uint64)

    def find(self, column: NDArray[np.uint64], ids: ArrayLike) -> NDArray[np.intp]:
        given = np.asarray(ids)
        if given.size and given.dtype.kind not in "iu":
            raise TypeError(f"ids are integers, not {given.dtype}; body.get gives the id for a name")
        wanted = given.astype(np.uint64, copy=False).ravel()
        if len(self._order) != len(column) or not self._is_answer(column, wanted):
            self._search(column, wanted)
        return self._last.reshape(given.shape).copy()

    def _is_answer(self, column: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> bool:
        return column.take(self._last).tobytes() == wanted.tobytes()

    def _search(self, column: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> None:
        for afresh in (False, True):
            if afresh:
                self._last, self._order = np.zeros(0, np.intp), np.argsort(column)
                self._sorted = column[self._order]
            if len(self._order) == len(column) > 0:
                self._last = self._order.take(np.searchsorted(self._sorted, wanted), mode="clip")
                if self._is_answer(column, wanted):
                    return
        if len(wanted):
            raise KeyError(f"the frame has no body with id {wanted[np.argmin(np.isin(wanted, self._sorted))]}")


class FrameReader(Stream[Frame]):
    """`view` and `copy` give a world's newest frame. As a stream it gives a copy whenever there is a newer one.

    It follows the world as that grows. The daemon never waits for it, so a slow reader skips frames.
    """

    def __init__(self, connection: Connection, world: str, particles: bool = False) -> None:
        self._connection, self._world = connection, world
        self._ring = self._attach("state.attach")
        self._particle_ring = self._attach("particles.attach") if particles else None
        self._inbox: Inbox | None = None
        self._finder = RowFinder()
        self._taken = 0
        self._gone = False

    def view(self) -> Frame:
        """Read-only arrays in shared memory, which the daemon reuses a few frames later: see `Frame.valid`."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self._catch_up()
            moment, views = self._ring.view()
            self._taken = moment.sequence
            if not (ring := self._particle_ring):
                return Frame(moment, views, (self._ring,), self._finder)
            if (particles := self._particles_at(ring, moment.sequence, lambda found: found)) is not None:
                return Frame(moment, views, (self._ring, ring), self._finder, particles)
            _check_patience(deadline)

    def copy(self, ids: ArrayLike | None = None) -> Frame:
        """Arrays of your own, all of one tick. With `ids`, only those bodies, in that order; else `KeyError`."""
        def copies(found: dict[int, Particles]) -> dict[int, Particles]:
            wanted = found if ids is None else [body for body in np.ravel(ids).tolist() if body in found]
            return {body: Particles(found[body].origin, found[body].offsets.copy()) for body in wanted}

        deadline = time.monotonic() + PATIENCE
        while True:
            self._catch_up()
            moment, columns = self._copy_all() if ids is None else self._copy_some(ids)
            ring = self._particle_ring
            particles = self._particles_at(ring, moment.sequence, copies) if ring else None
            if not ring or particles is not None:
                self._taken = moment.sequence
                return Frame(moment, columns, (), self._finder if ids is None else RowFinder(), particles)
            _check_patience(deadline)

    def poll(self) -> Frame | None:
        """A copy of the newest frame, unless you have had it."""
        self._subscribe()
        self._catch_up()
        return self.copy() if self._ring.latest > self._taken else None

    def fileno(self) -> int:
        """For `select`. It is readable while there is a frame that you have not had, and at times when not."""
        return self._subscribe().fileno()

    def close(self) -> None:
        """Frames that you hold stay readable."""
        if self._inbox:
            self._inbox.close()
        self._connection.close()

    def _attach(self, method: str) -> Ring:
        descriptors: list[int] = []
        try:
            self._connection.call(method, {"world": self._world}, descriptors)
            if not descriptors:
                raise ProtocolError("the ring's descriptor did not come; this process may have too many open files")
            ring = Ring(descriptors[0])
            if ring.latest == 0:  # attaching publishes one, unless the daemon lacks the memory
                raise Timeout(f'the world "{self._world}" has no frame yet')
            return ring
        finally:
            for descriptor in descriptors:
                os.close(descriptor)

    def _subscribe(self) -> Inbox:
        if self._inbox is None:
            self._inbox = Inbox(self._connection)
            try:
                self._connection.call("state.subscribe", {"world": self._world})
            except NotFound:
                self._gone = True
            self._inbox.keep_readable(self._gone or self._ring.latest > self._taken or self._ring.state != LIVE)
        return self._inbox

    def _catch_up(self) -> None:
        """Comes to the live ring. Notifications are taken first, so none for a later frame is lost."""
        if self._inbox:
            while notification := self._inbox.take():
                self._gone |= notification.params["ended"]
            self._inbox.keep_readable(self._gone)
        elif self._ring.latest == self._taken:
            self._connection.collect()  # a daemon that is killed leaves its ring looking live
        self._connection.check_open()
        while self._gone or self._ring.state != LIVE:
            self._ring = self._successor(self._ring, "state.attach")

    def _successor(self, old: Ring, method: str) -> Ring:
        if self._gone or old.state not in (LIVE, SUPERSEDED):
            self._connection.check_daemon()
            raise WorldGone(f'the world "{self._world}" has been destroyed')
        try:
            ring = self._attach(method)
        except NotFound:
            self._gone = True
            return old
        self._gone = ring.stream != old.stream  # a new world has taken the name
        return old if self._gone else ring

    def _particles_at(self, ring: Ring, sequence: int,
                      take: Callable[[dict[int, Particles]], dict[int, Particles]]) -> dict[int, Particles] | None:
        """What `take` makes of those of a frame, or None if they have been overwritten or are in another ring."""
        frame = ring.view_at(sequence)
        particles = take(list_particles(frame[1])) if frame else None
        if frame and ring.holds(sequence):
            return particles
        if ring.state != LIVE:
            self._particle_ring = self._successor(ring, "particles.attach")
        return None

    def _copy_all(self) -> tuple[Moment, Columns]:
        moment, views = self._ring.view()
        columns = {name: view.copy() for name, view in views.items()}
        if self._ring.holds(moment.sequence):
            return moment, columns
        deadline, tries = time.monotonic() + PATIENCE, self._ring.copy_patiently()
        while (copy := next(tries)) is None:
            _check_patience(deadline)
        return copy

    def _copy_some(self, ids: ArrayLike) -> tuple[Moment, Columns]:
        deadline = time.monotonic() + PATIENCE
        while True:
            moment, views = self._ring.view()
            try:
                rows = self._finder.find(views["id"], ids).ravel()
            except KeyError:
                if self._ring.holds(moment.sequence):
                    raise
            else:
                columns = {name: view.take(rows, axis=0) for name, view in views.items()}
                if self._ring.holds(moment.sequence):
                    return moment, columns
            _check_patience(deadline)


def _check_patience(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise Timeout("frames are being overwritten faster than they can be copied")
