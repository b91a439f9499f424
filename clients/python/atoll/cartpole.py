"""The cart-pole of Barto, Sutton and Anderson, with the masses, lengths and rules of Gymnasium's CartPole-v1."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from .tasks import Rows, Task
from .values import Record

MAX_DISTANCE = 2.4
MAX_LEAN = math.radians(12)


def _box(x: float, y: float, z: float) -> Record:
    return {"type": "box", "half_extents": [x, y, z]}


class CartPole(Task):
    """Keep a pole upright, by pushing its cart left (0) or right (1) with 10 N.

    It observes the cart's position and velocity, and the pole's lean and its rate. Each step earns 1.
    """

    scene = {
        "settings": {"tick_rate": 50, "gravity": [0, -9.8, 0], "sleep": False, "substeps": 2, "substep_boost": 1,
                     "max_tree_joints": 0},
        "bodies": [
            {"name": "ground", "type": "static", "position": [0, -1, 0], "shape": _box(50, 1, 50)},
            {"name": "track", "type": "static", "position": [0, 1.2, 0], "shape": _box(3, 0.02, 0.02)},
            {"name": "cart", "position": [0, 1.2, 0], "mass": 1, "shape": _box(0.2, 0.1, 0.1)},
            {"name": "pole", "position": [0, 1.7, 0.15], "mass": 0.1, "shape": _box(0.02, 0.5, 0.02)}],
        "joints": [
            {"name": "rail", "type": "slider", "a": "track", "b": "cart", "limit": [-2.8, 2.8]},
            {"name": "pivot", "type": "hinge", "a": "cart", "b": "pole", "anchor_a": [0, 0, 0.15],
             "anchor_b": [0, -0.5, 0], "frame_a": [0, 1, 0, 1], "frame_b": [0, 1, 0, 1]}],
        "pair_rules": [{"a": "pole", "b": "track", "collide": False}],
    }
    actions = [{"type": "effort", "joint": "rail", "range": [-10, 10]}]
    choices = [[-10.0], [10.0]]
    observations = [{"type": kind, "joint": joint}
                    for joint in ("rail", "pivot") for kind in ("joint_position", "joint_rate")]
    starts = [{**term, "range": [-0.05, 0.05]} for term in observations]
    max_steps = 500

    def reward(self, observations: Rows, actions: Rows) -> ArrayLike:
        return 1.0

    def terminated(self, observations: Rows) -> ArrayLike:
        return np.logical_or(abs(observations[:, 0]) > MAX_DISTANCE, abs(observations[:, 2]) > MAX_LEAN)
