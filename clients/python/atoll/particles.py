"""Soft bodies' particles, as a frame has them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .ring import Columns


class Particles(NamedTuple):
    """One soft body's, in the order of `soft.topology`."""

    origin: NDArray[np.float64]
    offsets: NDArray[np.float32]
    """From the origin, along the world's axes, n × 3. In a view, this is shared memory."""

    @property
    def positions(self) -> NDArray[np.float64]:
        """In the world, n × 3, in a new array."""
        return self.origin + self.offsets

    def surface(self, topology: Mapping[str, Any]) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
        """What to draw, given `Client.topology`: vertices in the world, and three of those for each triangle.

        For a filled mesh they are that mesh's own, and otherwise the particles.
        """
        if topology["next"] is not None:
            raise ValueError("this is one chunk of a large topology: Client.topology joins them")
        if len(topology["skin_triangles"]) == 0:
            return self.positions, topology["triangles"]
        bound = np.einsum("vc,vca->va", topology["bound_weights"], self.offsets[topology["bound_particles"]])
        return self.origin + bound, topology["skin_triangles"]


def join_chunks(chunks: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {key: np.concatenate([chunk[key] for chunk in chunks]) if isinstance(value, np.ndarray) else value
            for key, value in chunks[-1].items()}


def list_particles(columns: Columns) -> dict[int, Particles]:
    """Views of a frame of the particle ring, by body. They are nonsense, but harmless, if it has been overwritten."""
    firsts = np.flatnonzero(columns["count"])
    offsets = columns["offsets"]
    return {
        body: Particles(origin, offsets[first:].reshape(-1, 3)[:count])
        for first, count, body, origin in zip(firsts.tolist(), columns["count"][firsts].tolist(),
                                              columns["id"][firsts].tolist(), columns["origin"][firsts])}
