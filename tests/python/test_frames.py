import asyncio
import os
import select
import signal

import numpy as np
import pytest

import atoll
from atoll.ring import Ring


def readable(stream, seconds=0):
    return bool(select.select([stream], [], [], seconds)[0])


def add_drifters(sim, count, **fields):
    """All have one height, whatever the tick."""
    sim.load({"bodies": [{"type": "kinematic", "position": [index, 0, 0], **fields} for index in range(count)]})


def test_a_view_is_read_only_and_knows_when_it_is_overwritten(sim):
    with sim.frames() as frames:
        view, copy = frames.view(), frames.copy()
        pytest.raises(ValueError, view.position.fill, 0)
        view.columns.pop("flags")
        assert view.valid and len(view) == 2 and not frames.view().disabled.any()
        for _ in range(8):
            sim.world.step()
        assert not view.valid and copy.valid and copy.position[copy.rows(2)].tolist() == [0, 5, 0]
        newest = frames.view()
    assert newest.tick == 8 and newest.velocity[newest.rows(2), 1] == pytest.approx(-9.81 * 8 / 60)


def test_rows_follow_bodies_as_they_move_about(sim):
    add_drifters(sim, 10)
    with sim.frames() as frames:
        ids = np.array([[12, 3], [7, 7]])
        for doomed in (4, 5, "ball"):
            frame = frames.copy()
            assert np.array_equal(frame.position[frame.rows(ids), 0], ids - 3)
            sim.body.destroy(doomed)
            sim.body.create(type="static")
        assert frames.copy([12, 3]).position[:, 0].tolist() == [9, 0] and len(frames.copy([])) == 0
        assert frame.id[frame.rows(2)] == 2
        pytest.raises(KeyError, frames.copy, [3, 4]).match("id 4")
        pytest.raises(TypeError, frame.rows, ["ball"])


def test_a_reader_follows_growth_and_old_views_stay_readable(sim):
    with sim.frames() as frames:
        old = frames.view()
        count = sim.state.attach()["capacity"] + 1
        add_drifters(sim, count)
        assert len(frames.view()) == count + 2 and old.valid and old.id.tolist() == [1, 2]


@pytest.mark.parametrize("grown", [False, True])
def test_a_new_world_of_the_same_name_is_not_followed(sim, grown):
    world = sim.in_world(sim.world.create("brief", paused=True)["name"])
    with world.frames() as frames:
        assert len(frames.copy()) == 0
        if grown:
            add_drifters(world, world.state.attach()["capacity"] + 1)
        world.world.destroy()
        sim.world.create("brief")
        assert readable(frames, 10) or not grown
        pytest.raises(atoll.WorldGone, frames.copy)
        assert list(frames) == []


@pytest.mark.parametrize("ids", [None, [3, 900]])
def test_a_copy_that_is_overtaken_is_made_again(sim, monkeypatch, ids):
    add_drifters(sim, 1000, velocity=[0, 60, 0])
    view, overtakings = Ring.view, [True] * 3

    def view_and_be_overtaken(ring):
        seen = view(ring)
        if overtakings and overtakings.pop():
            for _ in range(4):
                sim.world.step()
        return seen

    with sim.frames() as frames:
        monkeypatch.setattr(Ring, "view", view_and_be_overtaken)
        frame = frames.copy(ids)
    assert frame.tick == 12 and frame.position[frame.id > 2, 1] == pytest.approx(12)


def test_copies_are_whole_under_a_fast_writer(sim):
    add_drifters(sim, 3000, velocity=[0, 60, 0])
    sim.world.settings(time_scale=100)
    sim.world.resume()
    with sim.frames() as frames:
        for _ in range(50):
            frame = frames.next(10)
            assert np.allclose(frame.position[frame.id > 2, 1], frame.tick, atol=0.1)


def test_the_descriptor_is_readable_for_a_new_frame(sim):
    with sim.frames() as frames:
        assert readable(frames) and frames.poll().tick == 0
        assert not readable(frames) and frames.poll() is None
        pytest.raises(atoll.Timeout, frames.next, 0.001)
        sim.world.step(3)
        assert readable(frames, 10) and frames.view().tick == 3


def test_frames_come_under_asyncio(sim):
    async def follow(frames):
        ticks = []
        async for frame in frames:
            ticks.append(frame.tick)
            if len(ticks) == 3:
                return ticks
            asyncio.get_running_loop().call_later(0.001, sim.world.step)

    with sim.frames() as frames:
        assert asyncio.run(asyncio.wait_for(follow(frames), 10)) == [0, 1, 2]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_dead_daemon_is_noticed(sim, ending):
    with sim.frames() as waiting, sim.frames() as looking, sim.event_stream() as events:
        last, _ = looking.view(), waiting.next()
        os.kill(sim.daemon.status()["pid"], ending)
        pytest.raises(atoll.Disconnected, waiting.next, 10)
        pytest.raises(atoll.Disconnected, events.next, 10)
        pytest.raises(atoll.Disconnected, sim.world.state)
        pytest.raises(atoll.Disconnected, lambda: [looking.view() for _ in range(10**6)])
        assert last.valid and len(last) == 2
