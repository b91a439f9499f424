import numpy as np
import pytest

from atoll.tasks import Task

gymnasium = pytest.importorskip("gymnasium", reason="this Python has no Gymnasium; set GYM_PYTHON to one that has")

from gymnasium.utils.env_checker import check_env  # noqa: E402

import atoll.gym  # noqa: E402

pytestmark = pytest.mark.filterwarnings("error")


class Hover(Task):
    scene = {"bodies": [{"name": "drone", "mass": 0.05, "shape": {"type": "sphere", "radius": 0.1}}]}
    actions = [{"type": "force", "body": "drone", "range": [-1, 1]}]
    observations = [{"type": "position", "body": "drone"}, {"type": "velocity", "body": "drone"}]
    starts = [{"type": "position", "body": "drone", "range": [-1, 1]}]
    ticks = 3

    def reward(self, observations, actions):
        return -np.linalg.norm(observations[:, :3], axis=1)


atoll.gym.register("test/Hover-v0", Hover())


@pytest.mark.parametrize("name", ["atoll/CartPole-v0", "test/Hover-v0"])
def test_environments_pass_the_checker(name):
    with gymnasium.make(name) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("name", ["atoll/CartPole-v0", "test/Hover-v0"])
def test_the_vector_environment_does_as_gymnasiums_own_does(name):
    """The checker takes no vector environment. So one world of ours is compared with a SyncVectorEnv of one."""
    ours, theirs = (gymnasium.make_vec(name, 1, mode) for mode in ("vector_entry_point", "sync"))
    assert isinstance(ours, atoll.gym.VectorEnv)
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    assert (ours.action_space, ours.observation_space) == (theirs.action_space, theirs.observation_space)
    assert np.array_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
    ours.action_space.seed(3)
    for _ in range(100):
        actions = ours.action_space.sample()
        for our, their in zip(ours.step(actions)[:4], theirs.step(actions)[:4]):
            assert np.array_equal(our, their) and our.dtype == their.dtype
    ours.close(), theirs.close()


def test_many_worlds_work_under_a_wrapper_and_reset_by_a_mask():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec("atoll/CartPole-v0", 8))
    envs.reset(seed=1)
    lengths = []
    for _ in range(15):
        observations, _, terminated, _, info = envs.step(np.ones(8, np.int64))
        assert observations in envs.observation_space
        lengths += info["episode"]["l"][terminated].tolist() if terminated.any() else []
    assert len(lengths) == 8 and all(7 <= length <= 12 for length in lengths)
    mask = np.arange(8) < 3
    after, _ = envs.unwrapped.reset(options={"reset_mask": mask})
    assert np.array_equal((after != observations).any(axis=1), mask)
    envs.close()


class Brief(Hover):
    max_steps = 3


atoll.gym.register("test/Brief-v0", Brief())


@pytest.mark.parametrize("limit", [None, 2, 5])
def test_the_time_limit_is_the_tasks_unless_another_is_asked_for(limit):
    options = {"max_episode_steps": limit} if limit else {}
    one, many = gymnasium.make("test/Brief-v0", **options), gymnasium.make_vec("test/Brief-v0", 1, **options)
    for env in (gymnasium.wrappers.TimeAwareObservation(one), many):
        env.reset()
        truncations = [bool(np.any(env.step(env.action_space.sample())[3])) for _ in range(limit or 3)]
        assert truncations[-1] and not any(truncations[:-1])
        env.close()
    pytest.raises(atoll.Disconnected, many.step, many.action_space.sample())


def test_a_vector_environment_that_cannot_be_made_raises_one_error():
    pytest.raises(atoll.Invalid, atoll.gym.VectorEnv, Hover(), 0)


def test_actions_are_clipped_to_their_range():
    with atoll.gym.Env(Hover()) as env:
        env.reset(options={"starts": [0, 0, 0]})
        assert env.step([5, 0, 0])[0][3] == pytest.approx(1 / 0.05 * 3 / 60)
