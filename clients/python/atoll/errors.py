"""All that the package raises of its own. Each of the daemon's error codes has a class."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


class Error(Exception):
    """The base of them all."""


class Disconnected(Error, ConnectionError):
    """The daemon cannot be reached, or the connection has ended."""


class Timeout(Error, TimeoutError):
    """Nothing came in the time allowed."""


class LaunchFailed(Error):
    """`atolld` was not found, or did not start."""


class ProtocolError(Error):
    """What came is not what an Atoll daemon sends."""


class WorldGone(Error):
    """The world that a stream followed was destroyed, or has ended its hook."""


class Refused(Error):
    """The daemon refused a command, which has changed nothing. A code from a later release raises this class itself."""

    def __init__(self, message: str, code: str, field: str | None = None) -> None:
        super().__init__(message, code, field)
        self.message = message
        self.code = code
        self.field = field
        """The one that is at fault, such as `scene.bodies[3].mass`, or None."""

    def __str__(self) -> str:
        return self.message


class BadRequest(Refused):
    """The message was not MessagePack-RPC."""


class UnknownMethod(Refused):
    """This daemon has no such method."""


class Invalid(Refused):
    """A field is unknown, missing or out of range, or the command does not suit its object."""


class NotFound(Refused):
    """There is no such world, body or other object."""


class Exists(Refused):
    """The name is taken."""


class Denied(Refused):
    """The connection's role does not allow it, or another has claimed the world."""


class Stale(Refused):
    """A command is late or outdated, or a revision or a cursor is too old."""


class Limit(Refused):
    """It would pass one of the daemon's limits."""


class Io(Refused):
    """The daemon ran out of a system resource."""


_BY_CODE: dict[str, type[Refused]] = {
    "bad_request": BadRequest,
    "unknown_method": UnknownMethod,
    "invalid": Invalid,
    "not_found": NotFound,
    "exists": Exists,
    "denied": Denied,
    "stale": Stale,
    "limit": Limit,
    "io": Io,
}


def refusal(error: Mapping[str, Any]) -> Refused:
    """The exception for an error as the daemon sends it."""
    return _BY_CODE.get(error["code"], Refused)(error["message"], error["code"], error.get("field"))
