"""Tasks for an agent to learn, and their episodes. This needs NumPy alone; `atoll.gym` wraps it for Gymnasium."""

from __future__ import annotations

import abc
import contextlib
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .client import Client, launch
from .clones import Clones
from .files import PathLike
from .streams import Closing
from .values import Record

Rows = NDArray[np.float32]
"""A row for each world."""
NO_WORLDS = np.zeros(0, np.intp)


class Task(abc.ABC):
    """What is to be learnt. A subclass sets the attributes, and says how a step is rewarded and when it fails."""

    scene: PathLike | Record
    """The world as each episode begins."""
    actions: Sequence[Record]
    """The terms of a row of actions. Give each a `range`, to which actions are clipped."""
    observations: Sequence[Record]
    """The terms of a row of observations."""
    starts: Sequence[Record] = ()
    """The terms that vary each episode's start. Give each a `range`, or override `draw_starts`."""
    choices: Sequence[Sequence[float]] | None = None
    """Rows of actions, if an action is to be the index of one of them."""
    ticks = 1
    """That one step takes."""
    max_steps: int | None = None
    """After which an episode is truncated."""

    @abc.abstractmethod
    def reward(self, observations: Rows, actions: Rows) -> ArrayLike:
        """For each world's step, from what it observes after it. One number serves for all."""

    def terminated(self, observations: Rows) -> ArrayLike:
        """Whether each world's episode has come to its own end."""
        return False

    def draw_starts(self, random: np.random.Generator, count: int, low: Rows, high: Rows) -> ArrayLike:
        """So many rows of starts, by default uniform within their ranges. Steps draw ahead, a row for each world."""
        if not all("range" in term for term in self.starts):
            raise ValueError("give each of a task's starts a `range`, or override `draw_starts`")
        return low + (high - low) * random.random((count, len(low)), np.float32)


class Episodes(Closing):
    """A task, played in many worlds at once: in a private daemon, or in that of `client`.

    A world whose episode has ended begins another at its next step, which ignores its action and has no reward.
    """

    def __init__(self, task: Task, count: int, *, seed: int | None = None, client: Client | None = None,
                 threads: int | None = None) -> None:
        self.task, self.count, self.max_steps = task, count, task.max_steps
        self.random = np.random.default_rng(seed)
        with contextlib.ExitStack() as made:
            # A connection of its own takes the world and the clones with it, however this process ends.
            daemon = made.enter_context(client.connect_again() if client else launch(paused=True, threads=threads))
            world = daemon.in_world(f"task.{uuid.uuid4().hex[:12]}")
            daemon.world.create(world.world_name, paused=True, owned=True)
            world.load(task.scene)
            self.clones = Clones(world, count, actions=task.actions, observations=task.observations, starts=task.starts)
            made.pop_all()
        self._daemon = daemon
        described = self.clones.description
        self.action_low, self.action_high, self._start_low, self._start_high = (
            np.array(bound, np.float32) for bound in
            (described["action_low"], described["action_high"], described["start_low"], described["start_high"]))
        self._choices = None if task.choices is None else np.array(task.choices, np.float32)
        self._clock = 0  # in steps
        self._began = np.zeros(count, np.int64)
        self._ended = NO_WORLDS
        self._spare_starts: Rows | None = None

    def reset(self, mask: ArrayLike | None = None, *, starts: ArrayLike | None = None) -> Rows:
        """Begins new episodes, in all worlds or where `mask` is true, and gives all the worlds' observations."""
        chosen = np.ones(self.count, bool) if mask is None else np.asarray(mask, bool)
        rows = self._draw_starts(int(np.count_nonzero(chosen))) if starts is None else starts
        observations = self.clones.reset(chosen, starts=rows)
        self._began[chosen] = self._clock
        self._ended = self._ended[~chosen[self._ended]]
        self._spare_starts = None  # `random` may have been seeded afresh
        return observations if mask is None else self.clones.observe()

    def step(self, actions: ArrayLike, *,
             autoreset: bool = True) -> tuple[Rows, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """Gives the observations, the rewards, and whether each episode has terminated or been truncated."""
        task, rows = self.task, self._action_rows(np.asarray(actions))
        fresh = self._ended if autoreset else NO_WORLDS
        observations = self.clones.step(rows, ticks=task.ticks, reset=fresh, starts=self._take_starts(len(fresh)))
        self._clock += 1
        self._began[fresh] = self._clock
        rewards, terminated = np.empty(self.count), np.empty(self.count, bool)
        rewards[...], terminated[...] = task.reward(observations, rows), task.terminated(observations)
        rewards[fresh], terminated[fresh] = 0.0, False
        truncated = self._began <= (self._clock - self.max_steps if self.max_steps else -1)
        self._ended = (terminated | truncated).nonzero()[0]
        return observations, rewards, terminated, truncated

    def close(self) -> None:
        self._daemon.close()

    def _draw_starts(self, count: int) -> Rows | None:
        if count == 0 or not self.task.starts:
            return None
        return np.asarray(self.task.draw_starts(self.random, count, self._start_low, self._start_high), np.float32)

    def _take_starts(self, count: int) -> Rows | None:
        """To draw a row for every world costs little more than to draw one."""
        if count == 0:
            return None
        spare = self._spare_starts
        if spare is None or len(spare) < count:
            spare = self._draw_starts(self.count)
            if spare is None:
                return None
        self._spare_starts = spare[count:]
        return spare[:count]

    def _action_rows(self, actions: NDArray[Any]) -> Rows:
        if self._choices is None:
            rows = actions[:, None] if actions.ndim == 1 else actions
            if rows.shape != (self.count, len(self.action_low)):
                raise ValueError(f"actions must have the shape {self.count, len(self.action_low)}, not {actions.shape}")
            clipped: Rows = np.minimum(np.maximum(rows, self.action_low), self.action_high, dtype=np.float32)
            return clipped
        if actions.shape != (self.count,) or actions.dtype.kind not in "biu":
            raise ValueError(f"actions must be {self.count} integers, not {actions.dtype} of shape {actions.shape}")
        indices = actions.astype(np.intp, copy=False)
        try:
            if indices.item(indices.argmin()) >= 0:  # in a quarter of the time of `min`
                return self._choices.take(indices, 0)
        except IndexError:
            pass
        raise ValueError(f"an action must be from 0 to {len(self._choices) - 1}")
