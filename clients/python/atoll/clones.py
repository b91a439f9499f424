"""Many copies of a world, stepped together by one call with NumPy arrays."""

from __future__ import annotations

import contextlib
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import values
from .client import Client
from .errors import Disconnected, NotFound
from .layouts import PARAMS, RESULTS
from .streams import Closing
from .values import Record

FLOAT = np.dtype("<f4")


class Clones(Closing):
    """Copies of a client's world as it is now, or of one of its snapshots. They end with the client's connection.

    `actions`, `observations` and `starts` are lists of terms, such as `{"type": "position", "body": "cart"}`, which say
    what the numbers in a row are. Each array has a row for each clone. Clones are chosen by indices, or by a mask.
    """

    def __init__(self, client: Client, count: int, *, actions: Sequence[Record] = (),
                 observations: Sequence[Record] = (), starts: Sequence[Record] = (), snapshot: str | None = None,
                 name: str | None = None) -> None:
        self.client, self.count = client, count
        self.name = name or f"clones.{uuid.uuid4().hex[:12]}"
        self.description = client.clones.create(self.name, count, actions=actions, observations=observations,
                                                starts=starts, snapshot=snapshot, owned=True)
        """The sizes of the rows, and the label and range of each number in them."""
        self._action_size, self._start_size = self.description["action_size"], self.description["start_size"]
        self._observation_size = self.description["observation_size"]
        self._call = client._connection.call

    def __len__(self) -> int:
        return self.count

    def step(self, actions: ArrayLike | None = None, *, ticks: int = 1, reset: ArrayLike | None = None,
             starts: ArrayLike | None = None, snapshot: str | None = None) -> NDArray[np.float32]:
        """Applies the actions, steps, and gives all the observations.

        The clones in `reset` are reset instead of stepped, each with its row of `starts`.
        """
        # This is a training loop's one call, so it packs its own params rather than go by the method's layout.
        chosen = self._indices(reset)
        result = self._call("clones.step", {
            "name": self.name, "actions": _pack_rows("actions", actions, self.count, self._action_size), "ticks": ticks,
            "reset": chosen, "starts": _pack_rows("starts", starts, len(chosen or ()), self._start_size),
            "snapshot": snapshot, "packed": True})
        return np.ndarray((self.count, self._observation_size), FLOAT, bytearray(result["observations"]))

    def reset(self, clones: ArrayLike | None = None, *, starts: ArrayLike | None = None,
              snapshot: str | None = None) -> NDArray[np.float32]:
        """Puts those clones, or all, back as they began or as in a snapshot, and gives their observations."""
        chosen = self._indices(clones)
        count = self.count if chosen is None else len(chosen)
        result = self.client.clones.reset(self.name, clones=chosen, snapshot=snapshot,
                                          starts=_pack_rows("starts", starts, count, self._start_size))
        return result["observations"].reshape(count, self._observation_size)

    def observe(self, clones: ArrayLike | None = None) -> NDArray[np.float32]:
        chosen = self._indices(clones)
        result = self.client.clones.observe(self.name, clones=chosen)
        count = self.count if chosen is None else len(chosen)
        return result["observations"].reshape(count, self._observation_size)

    def hashes(self, clones: ArrayLike | None = None) -> list[str]:
        return self.client.clones.hash(self.name, clones=self._indices(clones))["hashes"]

    def call(self, clone: int, method: str, /, **params: Any) -> Any:
        """Sends one clone a command or a query, such as `body.set`. What that changes lasts until its reset."""
        packed = values.pack(params, PARAMS.get(method, {}))
        result = self.client.clones.call(self.name, clone, method, params=packed).get("result")
        return values.unpack(result, RESULTS.get(method, {}))

    def show(self, clone: int, world: str) -> Client:
        """Makes a world that follows a clone, for `atoll-view --world` or `frames`, and gives a client of it."""
        self.client.clones.show(self.name, clone, world)
        return self.client.in_world(world)

    def close(self) -> None:
        with contextlib.suppress(NotFound, Disconnected):
            self.client.clones.destroy(self.name)

    def _indices(self, clones: ArrayLike | None) -> list[int] | None:
        if clones is None:
            return None
        chosen = np.asarray(clones)
        if chosen.dtype.kind == "b":
            if chosen.shape != (self.count,):
                raise ValueError(f"a mask of clones must have the shape ({self.count},), not {chosen.shape}")
            chosen = chosen.nonzero()[0]
        indices: list[int] = chosen.ravel().tolist()
        return indices


def _pack_rows(name: str, given: ArrayLike | None, count: int, size: int) -> bytes | None:
    """The daemon sees only how many numbers there are, and so would take a transposed array."""
    if given is None:
        return None
    rows = np.asarray(given, FLOAT)
    if rows.shape != (count, size) and (rows.ndim != 1 or min(count, size) > 1 or len(rows) != count * size):
        raise ValueError(f"{name} must have the shape ({count}, {size}), not {rows.shape}")
    return rows.tobytes()
