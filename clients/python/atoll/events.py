"""Two ways through a world's events: a cursor for those who step it, and a stream for those who wait."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from .connection import Connection, Inbox
from .errors import WorldGone
from .results import Event
from .streams import Stream
from .values import Record


class EventCursor(Iterator[Event]):
    """Each loop over it gives all that has happened since the last, up to the newest tick, and never waits."""

    def __init__(self, connection: Connection, params: Record) -> None:
        self._connection, self._params = connection, params
        self._unread: deque[Event] = deque()
        self.lost = 0
        """How many events, of any type or body, the world dropped before they were read."""
        self._next: int = params["since"]
        if self._next is None:
            self._next = connection.call("events.read", {"world": params["world"], "types": []})["next"]
        self._read()

    def __next__(self) -> Event:
        while not self._unread and self._read():
            pass
        if not self._unread:
            raise StopIteration
        return self._unread.popleft()

    def _read(self) -> bool:
        """Whether there are more."""
        page = self._connection.call("events.read", {**self._params, "since": self._next})
        self._unread += page["events"]
        self._next = page["next"]
        self.lost += page["lost"]
        return bool(page["more"])


class EventStream(Stream[Event]):
    """Events as the daemon sends them, which can be a moment after the frame or the reply that shows their tick."""

    def __init__(self, connection: Connection, params: Record) -> None:
        self._connection, self._world = connection, params["world"]
        self._inbox = Inbox(connection)
        self._unread: deque[Event] = deque()
        self._ended = False
        self.lost = 0
        """How many events, of any type or body, the world dropped before they could be sent."""
        connection.call("events.subscribe", params)

    def poll(self) -> Event | None:
        self._inbox.check_open()
        while not self._unread and not self._ended and (notification := self._inbox.take()):
            self._unread += notification.params["events"]
            self.lost += notification.params["lost"]
            self._ended = notification.params["ended"]
        event = self._unread.popleft() if self._unread else None
        self._inbox.keep_readable(bool(self._unread) or self._ended)
        if event is None and self._ended:
            self._connection.check_daemon()
            raise WorldGone(f'the world "{self._world}" has been destroyed')
        return event

    def fileno(self) -> int:
        return self._inbox.fileno()

    def close(self) -> None:
        self._inbox.close()
        self._connection.close()
