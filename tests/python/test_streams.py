import asyncio
import select
from concurrent.futures import ThreadPoolExecutor

import pytest

import atoll


def readable(stream, seconds=0):
    return bool(select.select([stream], [], [], seconds)[0])


def test_a_cursor_gives_what_has_happened_since_it_was_last_asked(sim):
    sim.body.set("ball", contact_events=True)
    everything, contacts = sim.event_cursor(), sim.event_cursor(["contact_begin"], body="ball")
    assert list(everything) == [] and [event["name"] for event in sim.event_cursor(since=0)] == ["ground", "ball"]
    sim.world.step(70)
    (landing,) = contacts
    assert landing["speed"] == pytest.approx((2 * 9.81 * 4.5) ** 0.5, rel=0.02) and list(contacts) == []


def test_a_cursor_goes_through_pages_and_counts_what_it_lost(sim):
    created = sim.event_cursor(["created"])
    sim.load({"bodies": [{"type": "static"}] * 66000})
    assert sum(1 for _ in created) == 65536 and created.lost == 66000 - 65536


def test_a_stream_is_readable_while_it_has_events_and_ends_with_its_world(sim):
    world = sim.in_world(sim.world.create("brief", paused=True)["name"])
    with world.event_stream(["created"]) as events:
        assert not readable(events) and events.poll() is None
        world.load({"bodies": [{"type": "static", "name": name} for name in "abc"]})
        for name in "abc":
            assert readable(events, 10) and events.poll()["name"] == name
        assert not readable(events)
        world.body.create("d", type="static")
        world.world.destroy()
        assert [event["name"] for event in events] == ["d"]
        pytest.raises(atoll.WorldGone, events.poll)


def test_a_notification_that_came_with_a_reply_still_wakes_select(sim):
    with sim.notifications() as notifications:
        sim.events.subscribe(types=["destroyed"])
        sim.body.destroy("ball")
        sim.world.step()
        assert readable(notifications, 10)
        method, params = notifications.poll()
        assert (method, params["events"][0]["name"]) == ("events", "ball") and not readable(notifications)


def test_a_wait_under_asyncio_can_be_cancelled_and_taken_up_again(sim):
    async def wait(events):
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(events.next_async(), 0.005)
        await asyncio.to_thread(sim.body.destroy, "ball")
        return await asyncio.wait_for(events.next_async(), 10)

    with sim.event_stream(["destroyed"]) as events:
        assert asyncio.run(wait(events))["name"] == "ball"


@pytest.mark.parametrize("kind", ["frames", "event_stream", "notifications", "step_hook"])
def test_a_closed_stream_says_so(sim, kind):
    with getattr(sim, kind)() as stream:
        stream.poll()
    for use in (stream.poll, stream.fileno, stream.next):
        pytest.raises(atoll.Disconnected, use).match("is closed")


def test_a_hook_holds_a_ball_up(sim):
    with sim.connect_again() as stepper, ThreadPoolExecutor() as pool:
        with sim.step_hook(after=True, deadline=30) as hook:
            stepped, seen = pool.submit(stepper.world.step, 5), []
            for call in hook:
                seen.append(call)
                if call.phase == "before":
                    sim.body.force("ball", [0, 2 * 9.81, 0], at_tick=call.tick)
                elif call.tick == 5:
                    break
        assert stepped.result(10) == {"tick": 5} and hook.missed == 0
    assert seen[:3] == [("before", 0), ("after", 1), ("before", 1)] and sim.authority.get()["hooks"] == []
    assert sim.body.get("ball")["velocity"] == pytest.approx([0, 0, 0], abs=1e-5)


def test_a_hook_counts_its_misses_and_ends_with_its_world(sim):
    world = sim.in_world(sim.world.create("brief", paused=True)["name"])
    with world.step_hook(deadline=0.001) as hook:
        world.world.step()
        assert hook.next(10).tick == 0 and hook.poll() is None and hook.missed == 1
        world.world.destroy()
        assert list(hook) == []
