"""What comes over time. Frames, events, hooks and notifications are all taken in the same ways."""

from __future__ import annotations

import abc
import contextlib
from collections.abc import AsyncIterator, Iterator
from typing import Generic, TypeVar

from .connection import Connection, Inbox, Notification, await_ready, deadline_after
from .errors import Timeout, WorldGone

Item = TypeVar("Item")
Self = TypeVar("Self", bound="Closing")


class Closing(abc.ABC):
    """A `with` block closes it."""

    @abc.abstractmethod
    def close(self) -> None:
        """Closing twice is harmless."""

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Stream(Closing, Generic[Item]):
    """Take its items with `for`, `async for`, `next`, or `select` and `poll`, from one thread or task at a time.

    A loop over it ends with its world, where the other ways raise `WorldGone`. All raise `Disconnected` once the
    daemon has gone.
    """

    @abc.abstractmethod
    def poll(self) -> Item | None:
        """The next item if there is one, without waiting."""

    @abc.abstractmethod
    def fileno(self) -> int:
        """For `select`. It is readable whenever `poll` has something to give or to raise, and at times when not."""

    def next(self, timeout: float | None = None) -> Item:
        """Waits for the next item, and raises `Timeout` after so many seconds."""
        deadline = deadline_after(timeout)
        while (item := self.poll()) is None:
            if not await_ready(self.fileno(), deadline):
                raise Timeout(f"nothing came in {timeout} s")
        return item

    async def next_async(self) -> Item:
        """Waits for the next item under asyncio. Cancelling that loses none."""
        import asyncio  # it is slow to import, and most programs do without

        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        await asyncio.sleep(0)  # a stream that always has more must not starve the other tasks
        while (item := self.poll()) is None:
            descriptor = self.fileno()
            readable.clear()
            loop.add_reader(descriptor, readable.set)
            try:
                await readable.wait()
            finally:
                loop.remove_reader(descriptor)
        return item

    def __iter__(self) -> Iterator[Item]:
        with contextlib.suppress(WorldGone):
            while True:
                yield self.next()

    async def __aiter__(self) -> AsyncIterator[Item]:
        with contextlib.suppress(WorldGone):
            while True:
                yield await self.next_async()


class Notifications(Stream[Notification]):
    """What the daemon sends to a connection unasked, from now on, but for the calls that a `StepHook` takes."""

    def __init__(self, connection: Connection) -> None:
        self._inbox = Inbox(connection)

    def poll(self) -> Notification | None:
        return self._inbox.take()

    def fileno(self) -> int:
        return self._inbox.fileno()

    def close(self) -> None:
        self._inbox.close()
