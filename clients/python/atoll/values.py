"""The values that methods take and give, and how NumPy arrays travel as the daemon's packed arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Union

import msgpack  # type: ignore
import numpy as np
from numpy.typing import NDArray

Flag = Union[bool, np.bool_]
Integer = Union[int, "np.integer[Any]"]
Number = Union[float, "np.floating[Any]", "np.integer[Any]"]
Reference = Union[str, Integer]
"""A name or an id."""
Vector = Union[Sequence[Number], NDArray[Any]]
"""A vector, a quaternion as x, y, z, w, or a pair."""
Array = Union[Sequence[Any], NDArray[Any], bytes]
"""A long array. One from NumPy is sent packed, whatever its type."""
Record = Mapping[str, Any]
"""A map such as a shape or a scene, as docs/methods.md describes it."""


class Cells(NamedTuple):
    """How an array is packed: its NumPy type, and how many numbers make an item."""

    dtype: str
    width: int

    def pack(self, value: Any) -> Any:
        """What does not fit is left as it is, so that the daemon refuses it in its own words."""
        if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
            return value
        if self.width > 1 and value.ndim > 1 and value.shape[-1] != self.width:
            return value
        if value.dtype == self.dtype:
            return value.tobytes()
        with np.errstate(all="ignore"):
            cast = value.astype(self.dtype)
        return cast.tobytes() if cast.dtype.kind == "f" or np.array_equal(cast, value) else value

    def unpack(self, value: Any) -> Any:
        if not isinstance(value, bytes):
            return value
        array = np.frombuffer(bytearray(value), self.dtype)
        return array.reshape(-1, self.width) if self.width > 1 else array


Layout = Mapping[str, Union[Cells, "Layout"]]
"""Where the packed arrays are in a map, or in each of a list of maps. The key `*` stands for every key."""


def pack(value: Any, layout: Layout) -> Any:
    """A copy with bytes in place of the NumPy arrays that the layout names."""
    if isinstance(value, (list, tuple)):
        return [pack(item, layout) for item in value]
    if not isinstance(value, dict):
        return value
    packed = dict(value)
    for key, inner in _entries(value, layout):
        packed[key] = inner.pack(value[key]) if isinstance(inner, Cells) else pack(value[key], inner)
    return packed


def unpack(value: Any, layout: Layout) -> Any:
    """Puts arrays in place of the bytes that the layout names."""
    if isinstance(value, list):
        for item in value:
            unpack(item, layout)
    elif isinstance(value, dict):
        for key, inner in _entries(value, layout):
            value[key] = inner.unpack(value[key]) if isinstance(inner, Cells) else unpack(value[key], inner)
    return value


def _entries(value: Record, layout: Layout) -> list[tuple[str, Cells | Layout]]:
    if "*" in layout:
        return [(key, layout["*"]) for key in value]
    return [entry for entry in layout.items() if entry[0] in value]


def plain(value: object) -> object:
    """What MessagePack is to write for a value that it does not know."""
    if isinstance(value, np.floating):  # `tolist` leaves a long double as it is
        return float(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars, and other libraries' tensors
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"cannot send {value!r}, of type {type(value).__name__}")


def freeze(value: Any) -> Any:
    """A copy of plain values, which later changes to the original do not reach."""
    return msgpack.unpackb(msgpack.packb(value, default=plain), strict_map_key=False)
