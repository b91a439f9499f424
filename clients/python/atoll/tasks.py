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
        """So many rows of starts. By default they are uniform within their ranges."""
        return low + (high - low) * random.random((count, len(low)), np.float32)


class Episodes(Closing):
    """A task, played in many worlds at once: in a private daemon, or in that of `client`.

    A world whose episode has ended begins another at its next step, which ignores its action and has no reward.
    """

    def __init__(self, task: Task, count: int, *, seed: int | None = None, client: Client | None = None,
                 threads: int | None = None) -> None:
        self.task, self.count = task, count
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
        self._steps = np.zeros(count, np.int64)
        self._ended = np.zeros(count, bool)

    def reset(self, mask: ArrayLike | None = None, *, starts: ArrayLike | None = None) -> Rows:
        """Begins new episodes, in all worlds or where `mask` is true, and gives all the worlds' observations."""
        chosen = np.ones(self.count, bool) if mask is None else np.asarray(mask, bool)
        rows = self._draw_starts(chosen) if starts is None else starts
        observations = self.clones.reset(chosen, starts=rows)
        self._steps[chosen], self._ended[chosen] = 0, False
        return observations if mask is None else self.clones.observe()

    def step(self, actions: ArrayLike, *,
             autoreset: bool = True) -> tuple[Rows, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """Gives the observations, the rewards, and whether each episode has terminated or been truncated."""
        rows = self._action_rows(np.asarray(actions))
        fresh = self._ended if autoreset else np.zeros(self.count, bool)
        starts = self._draw_starts(fresh)
        observations = self.clones.step(rows, ticks=self.task.ticks, reset=fresh, starts=starts)
        going = ~fresh
        self._steps = (self._steps + 1) * going
        rewards = np.where(going, np.asarray(self.task.reward(observations, rows), np.float64), 0.0)
        terminated = going & np.asarray(self.task.terminated(observations), bool)
        truncated = self._steps >= (self.task.max_steps or np.inf)
        self._ended = terminated | truncated
        return observations, rewards, terminated, truncated

    def close(self) -> None:
        self._daemon.close()

    def _draw_starts(self, chosen: NDArray[np.bool_]) -> ArrayLike | None:
        count = int(np.count_nonzero(chosen))
        if count == 0 or not self.task.starts:
            return None
        return self.task.draw_starts(self.random, count, self._start_low, self._start_high)

    def _action_rows(self, actions: NDArray[Any]) -> Rows:
        if self._choices is None:
            rows = actions[:, None] if actions.ndim == 1 else actions
            if rows.shape != (self.count, len(self.action_low)):
                raise ValueError(f"actions must have the shape {self.count, len(self.action_low)}, not {actions.shape}")
            clipped: Rows = np.minimum(np.maximum(rows, self.action_low), self.action_high).astype(np.float32)
            return clipped
        if actions.shape != (self.count,) or actions.dtype.kind not in "biu":
            raise ValueError(f"actions must be {self.count} integers, not {actions.dtype} of shape {actions.shape}")
        if actions.min() < 0 or actions.max() >= len(self._choices):
            raise ValueError(f"an action must be from 0 to {len(self._choices) - 1}")
        return self._choices.take(actions, axis=0)
