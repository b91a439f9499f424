"""Cart-pole steps a second from Python: Atoll's clones, and PyBullet in this process, in one run.

Both play the same game: random pushes of 10 N at 50 Hz, four numbers observed, and a reset when the pole has fallen.
The pushes are drawn beforehand. PyBullet is tried in each way that it can hold that many cart-poles, and its best
counts. It has no colliders, so Atoll is also tried without. Needs NumPy and PyBullet.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import math
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pybullet  # type: ignore

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "clients/python"))
import atoll  # noqa: E402
from atoll.cartpole import MAX_DISTANCE, MAX_LEAN, CartPole  # noqa: E402
from atoll.tasks import Episodes  # noqa: E402

TARGET = 10
DRAWN_STEPS = 1000

Step = Callable[[], int]
"""Steps some cart-poles, and says how many."""


class BareCartPole(CartPole):
    """Its shapes give the bodies their inertia, and meet nothing."""

    scene = {**CartPole.scene,
             "bodies": [{**{key: value for key, value in body.items() if key != "shape"},
                         "colliders": [{"shape": body["shape"], "enabled": False}]}
                        for body in CartPole.scene["bodies"]]}


class ExactCartPole(CartPole):
    """With the solver's default settings."""

    scene = {**CartPole.scene, "settings": {key: CartPole.scene["settings"][key] for key in ("tick_rate", "gravity")}}


def atoll_step(episodes: Episodes) -> Step:
    choices = itertools.cycle(np.random.default_rng(1).integers(0, 2, (DRAWN_STEPS, episodes.count)))
    episodes.reset()
    resets = 0

    def step() -> int:
        nonlocal resets
        _, _, terminated, truncated = episodes.step(next(choices))
        stepped = episodes.count - resets  # a reset takes the place of a step, and does not count
        resets = int(np.count_nonzero(terminated | truncated))
        return stepped
    return step


def bullet_cartpole(world: int, place: int) -> int:
    level = [0, 0, 0, 1]
    body: int = pybullet.createMultiBody(
        0, basePosition=[0, 3 * place, 0], linkMasses=[1, 0.1], linkCollisionShapeIndices=[-1, -1],
        linkVisualShapeIndices=[-1, -1], linkPositions=[[0, 0, 0]] * 2, linkOrientations=[level] * 2,
        linkInertialFramePositions=[[0, 0, 0], [0, 0, 0.5]], linkInertialFrameOrientations=[level] * 2,
        linkParentIndices=[0, 1], linkJointTypes=[pybullet.JOINT_PRISMATIC, pybullet.JOINT_REVOLUTE],
        linkJointAxis=[[1, 0, 0], [0, 1, 0]], physicsClientId=world)
    pybullet.changeDynamics(body, 1, localInertiaDiagonal=[0.1 / 12, 0.1 / 12, 1e-4], physicsClientId=world)
    pybullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0, physicsClientId=world)
    pybullet.setJointMotorControlArray(body, [0, 1], pybullet.VELOCITY_CONTROL, forces=[0, 0], physicsClientId=world)
    return body


def bullet_step(worlds: int, each: int) -> Step:
    random = np.random.default_rng(1)
    bodies = {}
    for _ in range(worlds):
        world = pybullet.connect(pybullet.DIRECT)
        pybullet.setGravity(0, 0, -9.8, physicsClientId=world)
        pybullet.setTimeStep(1 / 50, physicsClientId=world)
        bodies[world] = [bullet_cartpole(world, place) for place in range(each)]
    rounds = math.ceil(256 / (worlds * each))  # so that timing costs a lone cart-pole no more
    pushes = itertools.cycle(random.choice([-10.0, 10.0], DRAWN_STEPS * 256).tolist())

    def step() -> int:
        for world, cartpoles in list(bodies.items()) * rounds:
            for body in cartpoles:
                pybullet.setJointMotorControl2(body, 0, pybullet.TORQUE_CONTROL, force=next(pushes),
                                               physicsClientId=world)
            pybullet.stepSimulation(world)
            for body in cartpoles:
                cart, pole = pybullet.getJointStates(body, (0, 1), world)
                if abs(cart[0]) > MAX_DISTANCE or abs(pole[0]) > MAX_LEAN:
                    for joint, (position, rate) in enumerate(random.uniform(-0.05, 0.05, (2, 2)).tolist()):
                        pybullet.resetJointState(body, joint, position, rate, world)
        return rounds * worlds * each
    return step


def rate(step: Step, seconds: float) -> float:
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        steps += step()
    return steps / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--worlds", type=int, default=256)
    parser.add_argument("--rounds", type=int, default=7, help="each contender has 0.1 s in each; the median counts")
    parser.add_argument("--apart", type=int, default=16, help="PyBullet worlds of one cart-pole; each takes tens of MB")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        ours = {}
        for name, task, threads in (("Atoll, default settings", ExactCartPole(), None),
                                    ("Atoll, one thread", CartPole(), 1), ("Atoll", CartPole(), None),
                                    ("Atoll, no colliders", BareCartPole(), None)):
            daemon = stack.enter_context(atoll.launch(paused=True, threads=threads, atolld=options.build / "atolld"))
            ours[name] = atoll_step(stack.enter_context(Episodes(task, options.worlds, seed=1, client=daemon)))
        theirs = {"PyBullet, one cart-pole": bullet_step(1, 1),
                  f"PyBullet, {options.apart} worlds of one": bullet_step(options.apart, 1),
                  f"PyBullet, {options.worlds} in one world": bullet_step(1, options.worlds)}
        contenders = ours | theirs
        rounds = [{name: rate(step, 0.1) for name, step in contenders.items()} for _ in range(options.rounds)]
    rates = {name: statistics.median(each[name] for each in rounds) for name in contenders}
    best = max(rates[name] for name in theirs)
    for name, steps in rates.items():
        print(f"{name:32}{steps:12,.0f} steps/s{steps / best:8.2f}×")
    print(f"The target of {TARGET}× is {'met' if max(rates[name] for name in ours) >= TARGET * best else 'missed'}.")


if __name__ == "__main__":
    main()
