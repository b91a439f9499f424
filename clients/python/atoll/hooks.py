"""Being called before or after each tick, while the world waits."""

from __future__ import annotations

import contextlib
from typing import Literal, NamedTuple

from .connection import Connection, Inbox, Notification
from .errors import Disconnected, Refused, Stale, WorldGone
from .streams import Stream
from .values import Record


class HookCall(NamedTuple):
    phase: Literal["before", "after"]
    tick: int
    """That the step starts from, or has reached. Give it to your inputs as `at_tick`."""


class StepHook(Stream[HookCall]):
    """The world waits from each call until you ask for the next or say `done`, or until the deadline has passed."""

    def __init__(self, connection: Connection, params: Record) -> None:
        self._connection, self._world = connection, params["world"]
        self._unanswered: int | None = None
        self._ended = False
        self.missed = 0
        """How many answers came too late."""
        self._inbox = Inbox(connection, self._is_mine)
        try:
            connection.call("hook.set", params)
        except BaseException:
            self._inbox.close()
            raise

    def done(self) -> None:
        """Lets the world go on."""
        call, self._unanswered = self._unanswered, None
        if call is not None:
            try:
                self._connection.call("hook.done", {"world": self._world, "call": call})
            except Stale:
                self.missed += 1
            except Refused:
                self._ended = True

    def poll(self) -> HookCall | None:
        self._inbox.check_open()
        self.done()
        if not self._ended and (notification := self._inbox.take()):
            call = notification.params
            self._ended = call["phase"] == "ended"
            if not self._ended:
                self._unanswered = call["call"]
                return HookCall(call["phase"], call["tick"])
        if self._ended:
            self._connection.check_daemon()
            raise WorldGone(f'the world "{self._world}" has been destroyed, or claimed by another')
        return None

    def fileno(self) -> int:
        """For `select`. Say `done` before you wait on it."""
        return self._inbox.fileno()

    def close(self) -> None:
        with contextlib.suppress(Refused, Disconnected):
            self.done()
            if not self._ended:
                self._connection.call("hook.clear", {"world": self._world})
        self._ended = True
        self._inbox.close()

    def _is_mine(self, notification: Notification) -> bool:
        return notification.method == "hook" and notification.params["world"] == self._world
