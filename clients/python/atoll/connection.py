"""MessagePack-RPC on a Unix socket: calls, the descriptors that come with replies, and notifications."""

from __future__ import annotations

import contextlib
import functools
import math
import os
import select
import socket
import stat
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import msgpack  # type: ignore

from .errors import Disconnected, ProtocolError, Timeout, refusal
from .values import Record, plain

REQUEST, RESPONSE, NOTIFICATION = range(3)
READ_SIZE = 1 << 16
SEND_FLAGS = int(socket.MSG_NOSIGNAL | socket.MSG_DONTWAIT)
SENT_WHOLE = 1 << 15  # Linux puts this many bytes on a Unix socket at one go, or none


class Notification(NamedTuple):
    method: str
    params: dict[str, Any]


def default_socket() -> str:
    """Where a daemon listens unless it is told otherwise."""
    if chosen := os.environ.get("ATOLL_SOCKET"):
        return chosen
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    folder = f"{runtime}/atoll" if runtime else f"/tmp/atoll-{os.geteuid()}"
    # Anyone can make a folder in /tmp first, and so pose as the daemon.
    with contextlib.suppress(FileNotFoundError):
        status = os.lstat(folder)
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
            raise Disconnected(f"{folder} is not a private folder of your own; remove it, or choose another socket")
    return f"{folder}/atoll.sock"


def deadline_after(timeout: float | None) -> float:
    return math.inf if timeout is None else time.monotonic() + timeout


def await_ready(descriptor: int, deadline: float, events: int = select.POLLIN) -> bool:
    """Whether it became ready in time."""
    poller = select.poll()
    poller.register(descriptor, events)
    return bool(poller.poll(_milliseconds_until(deadline)))


def _milliseconds_until(deadline: float) -> float | None:
    left = 1000 * max(deadline - time.monotonic(), 0)
    return left if left < 2**31 - 1 else None  # poll can count no further than 24 days


class Inbox:
    """The notifications that one reader has yet to take.

    Any call may take some off the socket on its way to its reply. So the descriptor joins the socket with a bell,
    which rings for as long as the inbox holds any.
    """

    def __init__(self, connection: Connection, wants: Callable[[Notification], bool] | None = None) -> None:
        """Without `wants` it has all that no other inbox wants."""
        self.wants = wants
        self._connection = connection
        self._waiting: deque[Notification] = deque()
        self._kept = self._ringing = False
        self._lock = threading.Lock()
        self._bell, self._rope = (open(end, mode, buffering=0) for end, mode in zip(os.pipe(), ("rb", "wb")))
        self._either = select.epoll()
        self._either.register(self._bell, select.EPOLLIN)
        self._either.register(connection.fileno(), select.EPOLLIN)
        connection.inboxes.add(self)

    def fileno(self) -> int:
        self.check_open()
        return self._either.fileno()

    def check_open(self) -> None:
        if self._either.closed:
            self._connection.check_open()
            raise Disconnected("the stream is closed")

    def put(self, notification: Notification) -> None:
        self._waiting.append(notification)
        self.set_bell()

    def take(self) -> Notification | None:
        """The oldest, if there is any. All that came are given before a lost connection is reported."""
        self.check_open()
        if not self._waiting:
            self._connection.collect()
        if not self._waiting:
            self._connection.check_open()
            return None
        notification = self._waiting.popleft()
        self.set_bell()
        return notification

    def keep_readable(self, kept: bool) -> None:
        """For a reader that has something of its own to give."""
        self._kept = kept
        self.set_bell()

    def set_bell(self) -> None:
        with self._lock:
            due = bool(self._waiting) or self._kept or self._connection.closed
            if due == self._ringing or self._bell.closed:
                return
            if due:
                self._rope.write(b"!")
            else:
                self._bell.read(1)
            self._ringing = due

    def close(self) -> None:
        self._connection.inboxes.discard(self)
        self._either.close()
        with self._lock:
            self._bell.close()
            self._rope.close()

    def disown(self) -> None:
        self._lock = threading.Lock()
        self.close()


class Connection:
    """One socket to a daemon. Threads may share it, and their calls take turns."""

    def __init__(self, path: str, timeout: float | None = None, keeps: object = None) -> None:
        """`keeps` is held for as long as the connection is: a private daemon's process."""
        self.path, self.timeout, self.keeps = path, timeout, keeps
        self.inboxes: weakref.WeakSet[Inbox] = weakref.WeakSet()
        self.role: str | None = None
        """The one that it has asked for."""
        self._ending: str | None = None
        self._lock = threading.Lock()
        self._last_id = 0
        self._reply: list[Any] | None = None
        self._packer = msgpack.Packer(default=plain)
        self._unpacker = msgpack.Unpacker(max_buffer_size=0, strict_map_key=False)
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._socket.connect(path)
        except OSError as error:
            self._socket.close()
            raise Disconnected(f"no daemon answers at {path} ({error.strerror or error}); "
                               "start one with `atollctl start`, or use atoll.launch()") from None
        self._poller = select.poll()
        self._poller.register(self._socket, select.POLLIN)
        # Each item is one read, fed to the unpacker. No Python code runs in between, so Ctrl-C cannot lose the bytes.
        self._reads = map(self._unpacker.feed, iter(functools.partial(self._socket.recv, READ_SIZE), b""))
        _connections.add(self)

    @property
    def closed(self) -> bool:
        return self._ending is not None

    def fileno(self) -> int:
        self.check_open()
        return self._socket.fileno()

    def check_open(self) -> None:
        if self._ending is not None:
            raise Disconnected(self._ending)

    def check_daemon(self) -> None:
        """A daemon that ends says that its worlds have, perhaps before it hangs up. A call tells the two apart."""
        self.call("hello", {})

    def close(self, reason: str = "the connection is closed") -> None:
        if self._ending is not None:
            return
        self._ending = reason
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # wakes any thread that waits for a reply
        for inbox in list(self.inboxes):
            inbox.set_bell()
        self._socket.close()

    def disown(self) -> None:
        """In a forked child, which must neither take what is sent to its parent nor keep the connection alive."""
        self._ending = self._ending or "a connection cannot be used across a fork; make another with `connect_again`"
        self._lock = threading.Lock()  # a thread that the child lacks may have held it
        self._socket.close()
        for inbox in list(self.inboxes):
            inbox.disown()

    def call(self, method: str, params: Record, descriptors: list[int] | None = None) -> Any:
        """Any descriptor that comes with the reply is added to `descriptors`, and is the caller's to close."""
        with self._lock:
            self.check_open()
            # The reply to a call that was interrupted, or that timed out, is known by its id and passed over.
            self._last_id = (self._last_id + 1) % 2**32
            self._reply = None
            deadline = deadline_after(self.timeout)
            self._send(self._packer.pack((REQUEST, self._last_id, method, (params,))), deadline)
            while self._reply is None:
                self.check_open()
                if deadline != math.inf and not self._poller.poll(_milliseconds_until(deadline)):
                    raise Timeout(f"{method} got no answer in {self.timeout} s; it may still be done")
                self._receive(descriptors)
            _, _, error, result = self._reply
        if error is not None:
            raise refusal(error)
        return result

    def collect(self) -> None:
        """Delivers the notifications that have come, without waiting. A call on another thread does that itself."""
        if self._lock.acquire(blocking=False):
            try:
                if not self.closed and self._poller.poll(0):
                    self._receive(None)
            finally:
                self._lock.release()

    def _send(self, message: bytes, deadline: float) -> None:
        try:
            sent = self._send_some(message)
            while sent < len(message):
                # The daemon stops reading from a client that has much unread, such as the reply to an interrupted call.
                if not await_ready(self.fileno(), deadline, select.POLLIN | select.POLLOUT):
                    raise Timeout(f"the daemon did not take a call in {self.timeout} s")
                if self._poller.poll(0):
                    self._receive(None)
                sent += self._send_some(memoryview(message)[sent:])
        except BaseException:
            if len(message) > SENT_WHOLE:
                self.close("a long call was cut off while it was being sent; go on with `connect_again`")
            raise

    def _send_some(self, data: bytes | memoryview) -> int:
        try:
            return self._socket.send(data, SEND_FLAGS)
        except BlockingIOError:
            return 0
        except OSError:
            return len(data)  # the daemon has hung up, and reading tells why

    def _receive(self, descriptors: list[int] | None) -> None:
        try:
            if descriptors is None:
                next(self._reads)
            else:
                self._read_with(descriptors)
        except (OSError, StopIteration):
            self.close(f"the daemon at {self.path} has closed the connection")
        try:
            for message in self._unpacker:
                self._deliver(message)
        except (ValueError, TypeError, LookupError) as error:
            complaint = f"what answers at {self.path} does not speak MessagePack-RPC"
            self.close(complaint)
            raise ProtocolError(complaint) from error

    def _read_with(self, descriptors: list[int]) -> None:
        data, received, _, _ = socket.recv_fds(self._socket, READ_SIZE, 1)
        descriptors += received
        if not data:
            raise ConnectionResetError
        self._unpacker.feed(data)

    def _deliver(self, message: list[Any]) -> None:
        if message[0] == NOTIFICATION:
            notification = Notification(message[1], message[2][0])
            inboxes = list(self.inboxes)
            takers = [inbox for inbox in inboxes if inbox.wants and inbox.wants(notification)]
            for inbox in takers or [inbox for inbox in inboxes if not inbox.wants]:
                inbox.put(notification)
        elif message[0] != RESPONSE or len(message) != 4:
            raise ValueError(message)
        elif message[1] in (self._last_id, None):  # without an id, it refuses a message that could not be read
            self._reply = message


def _disown_all() -> None:
    for connection in _connections:
        connection.disown()


_connections: weakref.WeakSet[Connection] = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown_all)
