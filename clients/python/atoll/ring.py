"""One mapping of a world's ring, read as docs/ring.md says."""

from __future__ import annotations

import mmap
import platform
import struct
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import ProtocolError

HEADER = struct.Struct("<8sIIQQIIQQIIIII")
COLUMN = struct.Struct("<32sIIQ")
SLOT_HEADER = struct.Struct("<8xQdQQI4xQd")  # a Moment, after its sequence
LATEST, STATE = 128, 140
LIVE, SUPERSEDED = 1, 2
TYPES = {1: "<u4", 2: "<u8", 3: "<f4", 4: "<f8"}
BLOCK_ROWS = 64
BLOCKS_PER_RUN = 256  # the most that a patient copy loses when the writer overtakes it
LOADS_ARE_ORDERED = platform.machine() == "x86_64"

Columns = dict[str, NDArray[Any]]


def fence() -> None:
    """Keeps earlier loads ahead of later ones. Python has no fence, but to release a lock and take it again is one."""
    if not LOADS_ARE_ORDERED:
        lock = threading.Lock()
        lock.acquire()
        lock.release()
        lock.acquire()


class Moment(NamedTuple):
    """A frame's place in time, and its size."""

    sequence: int
    tick: int
    time: float
    epoch: int
    revision: int
    rows: int
    parent_tick: int
    parent_time: float


class Ring:
    """It stays mapped for as long as any array that it gave is in use."""

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
        (magic, version, _, _, self.stream, self._capacity, self._slot_count, self._slots_offset, self._slot_size, _,
         self._stamps_offset, columns_offset, column_size, column_count) = HEADER.unpack_from(self._memory)
        if (magic, version) != (b"ATOLRING", 1):
            raise ProtocolError(f"the world's ring is {magic!r} version {version}, which this package cannot read")
        self._layout: list[tuple[str, str, int, int]] = []
        for index in range(column_count):
            name, kind, width, offset = COLUMN.unpack_from(self._memory, columns_offset + index * column_size)
            if kind in TYPES:
                self._layout.append((name.rstrip(b"\0").decode(), TYPES[kind], width, offset))
        # An item of these is read by one aligned load, and so is never torn.
        self._u64, self._u32 = memoryview(self._memory).cast("Q"), memoryview(self._memory).cast("I")
        self._views: dict[int, tuple[int, Columns]] = {}

    @property
    def state(self) -> int:
        return self._u32[STATE // 4]

    @property
    def latest(self) -> int:
        return self._u64[LATEST // 8]

    def holds(self, sequence: int) -> bool:
        """Whether that frame is still in its slot, so that all that has been read of it is sound."""
        fence()
        return self._u64[self._slot(sequence) // 8] == sequence

    def view(self) -> tuple[Moment, Columns]:
        """The newest frame, in place. There must be one."""
        while (frame := self.view_at(self.latest)) is None:
            pass
        return frame

    def view_at(self, sequence: int) -> tuple[Moment, Columns] | None:
        """A frame that has been published, in place, if the ring holds it."""
        fence()
        slot = self._slot(sequence)
        moment = Moment(sequence, *SLOT_HEADER.unpack_from(self._memory, slot))
        return (moment, self._columns(slot, moment.rows)) if self.holds(sequence) else None

    def copy_patiently(self) -> Iterator[tuple[Moment, Columns] | None]:
        """Tries again and again, giving None for each failure, and keeps the blocks that it has fetched.

        So a large world that changes in few places is copied, though frames come faster than one whole copy takes.
        """
        copies = {name: np.empty(_shape(self._capacity, width), dtype) for name, dtype, width, _ in self._layout}
        held = np.zeros(-(-self._capacity // BLOCK_ROWS), np.uint64)
        while True:
            moment, views = self.view()
            whole = self._fetch_changes(moment, views, copies, held)
            yield (moment, {name: copy[:moment.rows] for name, copy in copies.items()}) if whole else None

    def _fetch_changes(self, moment: Moment, views: Columns, copies: Columns, held: NDArray[np.uint64]) -> bool:
        blocks = -(-moment.rows // BLOCK_ROWS)
        stamps = np.frombuffer(self._memory, "<u8", blocks, self._slot(moment.sequence) + self._stamps_offset).copy()
        for begin, end in _runs(stamps != held[:blocks]):
            rows = slice(begin * BLOCK_ROWS, min(end * BLOCK_ROWS, moment.rows))
            for name, view in views.items():
                copies[name][rows] = view[rows]
            if not self.holds(moment.sequence):
                held[begin:end] = 0
                return False
            held[begin:end] = stamps[begin:end]
        return self.holds(moment.sequence)

    def _slot(self, sequence: int) -> int:
        offset: int = self._slots_offset + sequence % self._slot_count * self._slot_size
        return offset

    def _columns(self, slot: int, rows: int) -> Columns:
        if slot not in self._views or self._views[slot][0] != rows:
            self._views[slot] = rows, {
                name: np.frombuffer(self._memory, dtype, rows * width, slot + offset).reshape(_shape(rows, width))
                for name, dtype, width, offset in self._layout}
        return dict(self._views[slot][1])


def _shape(rows: int, width: int) -> tuple[int, ...]:
    return (rows, width) if width > 1 else (rows,)


def _runs(chosen: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """The begin and end of each stretch of true values, with long ones cut up."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    for first, end in edges.reshape(-1, 2).tolist():
        for begin in range(first, end, BLOCKS_PER_RUN):
            yield begin, min(begin + BLOCKS_PER_RUN, end)
