"""Gymnasium environments for any `Task`. Importing this registers `atoll/CartPole-v0`.

    env = gymnasium.make("atoll.gym:atoll/CartPole-v0")
    envs = atoll.gym.VectorEnv(MyTask(), 256)
"""

from __future__ import annotations

import functools
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .cartpole import CartPole
from .client import Client
from .tasks import Episodes, Rows, Task

Info = dict[str, Any]


def _spaces(episodes: Episodes) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    """Of one world's actions and observations."""
    most = np.finfo(np.float32).max
    observations = gymnasium.spaces.Box(-most, most, (episodes.clones.description["observation_size"],), np.float32)
    if episodes.task.choices is not None:
        return gymnasium.spaces.Discrete(len(episodes.task.choices)), observations
    return gymnasium.spaces.Box(episodes.action_low, episodes.action_high, dtype=np.float32), observations


class Env(gymnasium.Env[Rows, Any]):
    """One world of a task: in a private daemon, or in that of `client`. `reset` takes the option `starts`, a row."""

    def __init__(self, task: Task, *, client: Client | None = None, render_mode: None = None) -> None:
        self.episodes = Episodes(task, 1, client=client, threads=1)
        self.action_space, self.observation_space = _spaces(self.episodes)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Rows, Info]:
        super().reset(seed=seed)
        self.episodes.random = self.np_random
        return self.episodes.reset(starts=(options or {}).get("starts"))[0], {}

    def step(self, action: ArrayLike) -> tuple[Rows, float, bool, bool, Info]:
        observations, rewards, terminated, truncated = self.episodes.step(np.asarray(action)[None], autoreset=False)
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), {}

    def close(self) -> None:
        self.episodes.close()


class VectorEnv(gymnasium.vector.VectorEnv[Rows, Any, NDArray[Any]]):
    """Many worlds of a task, stepped by one call. `reset` takes the options `reset_mask` and `starts`."""

    metadata = {"render_modes": [], "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
    closed = True  # until it is made, since Gymnasium also closes one that could not be

    def __init__(self, task: Task, num_envs: int, *, client: Client | None = None, threads: int | None = None,
                 max_episode_steps: int | None = None, render_mode: None = None) -> None:
        self.episodes = Episodes(task, num_envs, client=client, threads=threads)
        self.episodes.max_steps = max_episode_steps or task.max_steps
        self.num_envs, self.closed = num_envs, False
        self.single_action_space, self.single_observation_space = _spaces(self.episodes)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Rows, Info]:
        super().reset(seed=seed)
        self.episodes.random = self.np_random
        options = options or {}
        return self.episodes.reset(options.get("reset_mask"), starts=options.get("starts")), {}

    def step(self, actions: ArrayLike) -> tuple[Rows, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        return (*self.episodes.step(actions), {})

    def close_extras(self, **options: Any) -> None:
        self.episodes.close()


def _endless_env(task: Task, **options: Any) -> Env:
    """`gymnasium.make` adds the time limit, which its caller may then lengthen too."""
    env = Env(task, **options)
    env.episodes.max_steps = None
    return env


def register(name: str, task: Task) -> None:
    """Lets `gymnasium.make` and `gymnasium.make_vec` make a task by this name."""
    gymnasium.register(name, entry_point=functools.partial(_endless_env, task),
                       vector_entry_point=functools.partial(VectorEnv, task), max_episode_steps=task.max_steps)


register("atoll/CartPole-v0", CartPole())
