"""Learns to balance a cart-pole with NumPy alone, by the cross-entropy method.

A policy is four weights: it pushes right when the weighted observations add up to more than 0. Each round tries
256 policies at once, a world for each, and draws the next round's from around the best.

    PYTHONPATH=clients/python python3 examples/balance.py
"""

import sys

import numpy as np
from numpy.typing import NDArray

from atoll.cartpole import CartPole
from atoll.tasks import Episodes

WORLDS = 256
ELITE = 25
SOLVED = 475  # steps of the 500, as Gymnasium has it


def play(episodes: Episodes, policies: NDArray[np.float64]) -> NDArray[np.float64]:
    """What each world earns in one episode."""
    observations = episodes.reset()
    earned, playing = np.zeros(WORLDS), np.ones(WORLDS, bool)
    while playing.any():
        observations, rewards, terminated, truncated = episodes.step((observations * policies).sum(axis=1) > 0)
        earned += rewards * playing
        playing &= ~(terminated | truncated)
    return earned


def main() -> None:
    random = np.random.default_rng(0)
    mean, spread = np.zeros(4), np.ones(4)
    with Episodes(CartPole(), WORLDS, seed=0) as episodes:
        for round_number in range(1, 31):
            policies = random.normal(mean, spread, (WORLDS, 4))
            earned = play(episodes, policies)
            best = policies[np.argsort(earned)[-ELITE:]]
            mean, spread = best.mean(axis=0), best.std(axis=0) + 0.01
            score = play(episodes, mean).mean()
            print(f"round {round_number}: those tried lasted {earned.mean():.0f} steps, and what it learnt {score:.0f}")
            if score >= SOLVED:
                print("Balanced, with the weights", mean.round(2))
                return
    sys.exit("It did not learn to balance.")


if __name__ == "__main__":
    main()
