"""What the generated methods stand on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Send = Callable[[str, dict[str, Any]], Any]


class Namespace:
    """The methods whose names begin alike, such as `body.create` and `body.get`."""

    def __init__(self, send: Send, world: str) -> None:
        self._send, self._world = send, world

    def _call(self, method: str, params: dict[str, Any]) -> Any:
        given = {key: value for key, value in params.items() if value is not None}
        given.setdefault("world", self._world)
        return self._send(method, given)
