"""Steers bots from Python in a world that runs in real time, and fails if it drops any time or a bot misses a tick.

After each tick, every bot casts a fan of rays, counts its neighbours by an overlap, and is given a move. They walk on a
heightfield, among trees, loose crates and each other. Needs NumPy.
"""

from __future__ import annotations

import math
import random
import sys
import time
from pathlib import Path

import numpy as np

from characters import SPEED, ground_height, scene
from running import describe_clock, parser_with_build
from scenes import Json

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "clients/python"))
import atoll  # noqa: E402

RAYS = 32
SIGHT = 20  # m
SPACING = 4  # m, at the start
EYES = [0, 1.5, 0]
NEIGHBOURHOOD = {"type": "sphere", "radius": 2}
MOST_TURN = 0.05  # rad in a tick


def wood(count: int, seconds: int) -> Json:
    """It has a tree for each bot, and a crate for every other."""
    made, rng = scene(count, SPACING, seconds), random.Random(1)
    made["shapes"] = {"tree": {"type": "cylinder", "radius": 0.3, "half_height": 3},
                      "crate": {"type": "box", "half_extents": [0.3, 0.3, 0.3]}}
    for i, bot in enumerate(made["characters"]):
        x, _, z = (part + SPACING / 2 + rng.uniform(-0.5, 0.5) for part in bot["position"])
        made["bodies"].append({"type": "static", "shape": "tree", "position": [x, ground_height(x, z) + 2, z]})
        if i % 2:
            z -= SPACING / 2
            made["bodies"].append({"shape": "crate", "mass": 10, "position": [x, ground_height(x, z) + 0.6, z]})
    return made


class Bots:
    """Each turns toward its longest view, and slows down in a crowd."""

    def __init__(self, sim: atoll.Client) -> None:
        states = sim.character.states(columns=["character", "body"])
        self.sim, self.ids, self.bodies = sim, np.asarray(states["character"]), np.asarray(states["body"])
        self.yaws = np.random.default_rng(1).uniform(-math.pi, math.pi, len(self.ids))
        self.angles = np.linspace(-math.pi / 2, math.pi / 2, RAYS)
        fan = np.stack([np.sin(self.angles), 0 * self.angles, np.cos(self.angles)], axis=1)
        self.fans, self.owners = np.tile(fan, (len(self.ids), 1)).astype(np.float32), self.bodies.repeat(RAYS)
        self.share_hit = self.neighbours = 0.0

    def steer(self) -> None:
        scan = self.sim.query.rays(EYES, self.fans, frames=self.owners, excludes=self.owners, max_distance=SIGHT,
                                   columns=["hit", "distance"])
        near = self.sim.query.overlaps(NEIGHBOURHOOD, EYES, frames=self.bodies, excludes=self.bodies,
                                       types=["dynamic"], columns=["hits", "body"])["hits"]
        views = np.where(scan["hit"], scan["distance"], SIGHT).reshape(-1, RAYS) * np.cos(self.angles / 2)
        self.yaws += np.clip(self.angles[views.argmax(axis=1)], -MOST_TURN, MOST_TURN)
        speeds = SPEED / np.sqrt(1 + np.asarray(near))
        velocities = np.stack([speeds * np.sin(self.yaws), 0 * speeds, speeds * np.cos(self.yaws)], axis=1)
        self.sim.character.set_moves(self.ids, velocities=velocities, yaws=self.yaws)
        self.share_hit, self.neighbours = float(np.mean(scan["hit"])), float(np.mean(near))


def main() -> None:
    parser = parser_with_build(__doc__)
    parser.add_argument("--count", type=int, default=500, metavar="N")
    parser.add_argument("--seconds", type=int, default=10, metavar="S")
    parser.add_argument("--threads", type=int, metavar="N")
    options = parser.parse_args()
    with atoll.launch(wood(options.count, options.seconds), paused=True, threads=options.threads,
                      atolld=options.build / "atolld") as sim:
        bots, times = Bots(sim), []
        with sim.step_hook(before=False, after=True, deadline=1) as hook:
            sim.world.resume()
            for call in hook:
                start = time.perf_counter()
                bots.steer()
                times.append(1000 * (time.perf_counter() - start))
                if call.tick >= 60 * options.seconds:
                    break
            state = sim.world.state()
    print(f"{options.count} bots were steered in {len(times)} of {state['tick']} ticks; at the end",
          f"{bots.share_hit:.0%} of their rays hit, and they had {bots.neighbours:.1f} neighbours")
    print(f"steering takes {np.median(times):.1f} ms at the median, and {max(times):.1f} at the worst")
    print(describe_clock(dict(state)))
    sys.exit(0 if state["dropped_time"] == 0 and len(times) == state["tick"] else 1)


if __name__ == "__main__":
    main()
