"""A client for Atoll, the physics daemon. docs/python.md is its manual.

    import atoll

    with atoll.launch(paused=True) as sim:
        sim.body.create("ball", shape={"type": "sphere", "radius": 0.5}, position=[0, 10, 0])
        sim.world.step(60)
        print(sim.frames().copy().position)
"""

from .batch import Batch, Pending
from .client import Client, connect, launch
from .clones import Clones
from .connection import Notification
from .errors import (BadRequest, Denied, Disconnected, Error, Exists, Invalid, Io, LaunchFailed, Limit, NotFound,
                     ProtocolError, Refused, Stale, Timeout, UnknownMethod, WorldGone)
from .events import EventCursor, EventStream
from .frames import Frame, FrameReader
from .hooks import HookCall, StepHook
from .layouts import VERSION as __version__
from .particles import Particles
from .results import Event
from .scenes import read_scene
from .streams import Notifications, Stream
from .tasks import Episodes, Task

__all__ = [
    "__version__", "connect", "launch", "read_scene", "Client", "Batch", "Pending", "Clones", "Episodes", "Task",
    "Stream", "Frame", "FrameReader", "Event", "EventCursor", "EventStream", "HookCall", "StepHook", "Notification",
    "Notifications", "Particles",
    "Error", "Disconnected", "Timeout", "LaunchFailed", "ProtocolError", "WorldGone", "Refused", "BadRequest",
    "UnknownMethod", "Invalid", "NotFound", "Exists", "Denied", "Stale", "Limit", "Io",
]
