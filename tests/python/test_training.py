import json
import subprocess
import sys

import numpy as np
import pytest

import atoll
from atoll.cartpole import CartPole
from atoll.tasks import Episodes

PUSH = [{"type": "impulse", "body": "ball", "components": ["x", "z"]}]
VELOCITY = [{"type": "velocity", "body": "ball"}]


def test_clones_take_and_give_rows(sim):
    pushes = np.arange(6).reshape(3, 2)
    with atoll.Clones(sim, 3, actions=PUSH, observations=VELOCITY, starts=VELOCITY) as clones:
        velocities = clones.step(pushes, ticks=6)
        assert velocities[:, ::2] == pytest.approx(pushes / 2) and velocities[:, 1] == pytest.approx(-0.981)
        stepped = clones.step(reset=np.array([False, True, False]), starts=[7, 8, 9])
        assert stepped[1].tolist() == [7, 8, 9] and np.array_equal(clones.observe([2, 1]), stepped[[2, 1]])
        assert clones.call(1, "body.get", body="ball")["velocity"] == [7, 8, 9]
        assert clones.show(1, "shown").frames().copy([2]).velocity.tolist() == [[7, 8, 9]]
        assert clones.reset([0, 2]).tolist() == [[0, 0, 0]] * 2 and len(set(clones.hashes())) == 2
        assert clones.reset([]).shape == (0, 3)
        pytest.raises(ValueError, clones.step, pushes.T).match(r"\(3, 2\)")
        pytest.raises(atoll.Invalid, clones.reset, [-1])
    assert sim.clones.list()["sets"] == []


def test_the_cart_pole_is_the_example_scene(root):
    assert {"format": 1, **CartPole.scene} == json.loads((root / "examples/cartpole.json").read_text())


def test_the_cart_pole_accelerates_as_mechanics_says():
    with Episodes(CartPole(), 2) as episodes:
        episodes.reset(starts=np.zeros((2, 4)))
        observations = episodes.step([1, 0])[0]
        for wrong in ([0, 2], [-1, 0], [0.5, 0], [0]):
            pytest.raises(ValueError, episodes.step, wrong)
        assert 0 < np.abs(episodes.reset()).max() <= 0.0501
    cart = 10 / (1 + 0.1 / 4)  # an upright rod adds a quarter of its mass, and turns back at 3a / 2L
    assert observations[0, 1::2] == pytest.approx([cart / 50, -1.5 * cart / 50], rel=0.01)
    assert observations[1] == pytest.approx(-observations[0], abs=1e-5)


def test_an_episode_that_ends_begins_again_at_the_next_step(sim):
    class Brief(CartPole):
        max_steps = 2
        starts = CartPole.observations

        def draw_starts(self, random, count, low, high):
            return np.full((count, 4), 0.01)

    with Episodes(Brief(), 2, client=sim) as episodes:
        episodes.reset(starts=[[0, 0, 0.3, 0], [0, 0, 0, 0]])
        steps = [episodes.step([1, 1]) for _ in range(3)]
    assert [rewards.tolist() for _, rewards, _, _ in steps] == [[1, 1], [0, 1], [1, 0]]
    assert [(ended.tolist(), cut.tolist()) for _, _, ended, cut in steps] == [
        ([True, False], [False, False]), ([False, False], [False, True]), ([False, False], [False, False])]
    assert steps[1][0][0] == pytest.approx([0.01] * 4, abs=1e-4)
    assert sim.body.get("ball")


def test_the_example_learns_to_balance(root):
    output = subprocess.run([sys.executable, root / "examples/balance.py"], check=True, capture_output=True, text=True)
    assert "Balanced" in output.stdout


def test_a_seed_gives_the_same_episodes_whatever_was_played_before():
    def play(episodes):
        episodes.random = np.random.default_rng(5)
        episodes.reset()
        return np.array([episodes.step(np.ones(6, np.uint64))[0] for _ in range(37)])

    with Episodes(CartPole(), 6) as episodes:
        first, second = play(episodes), play(episodes)
    starts = first[np.abs(first).max(axis=2) <= 0.0501]
    assert np.array_equal(first, second) and len(np.unique(starts, axis=0)) == len(starts) >= 12


def test_starts_without_a_range_are_not_drawn(sim):
    class Boundless(CartPole):
        starts = CartPole.observations

    with Episodes(Boundless(), 2, client=sim) as episodes:
        pytest.raises(ValueError, episodes.reset).match("`range`")


def test_a_reset_by_a_mask_leaves_the_other_endings_due():
    class Momentary(CartPole):
        max_steps = 1

    with Episodes(Momentary(), 2) as episodes:
        episodes.reset()
        assert episodes.step([1, 1])[3].all()
        episodes.reset([True, False])
        assert episodes.step([1, 1])[1].tolist() == [1, 0]
