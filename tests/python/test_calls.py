import inspect
import itertools
import os
import pickle
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import msgpack
import numpy as np
import pytest

import atoll
import generate

BALL = {"type": "sphere", "radius": 0.5}


def test_the_generated_files_are_up_to_date(sim, root):
    for name, text in generate.Generator(sim.api()).files().items():
        is_current = (root / "clients/python/atoll" / name).read_text(encoding="utf-8") == text
        assert is_current, f"{name} is out of date: run `make python`"


def test_every_method_has_a_signature_and_a_docstring(sim):
    for name, schema in sim.api()["methods"].items():
        method = sim
        for word in name.split("."):
            method = getattr(method, generate.identifier(word))
        if name != "batch":
            params = {generate.identifier(key) for key in schema["params"]} - {"packed"}
            assert set(inspect.signature(method).parameters) == params
            assert method.__doc__.split()[:2] == schema["summary"].split()[:2]


def test_numpy_values_are_accepted(sim):
    made = sim.body.create("crate", shape={"type": "box", "half_extents": np.full(3, 0.5, np.float32)},
                           position=np.arange(3), mass=np.float32(4), user_id=np.uint64(2**64 - 1), ccd=np.True_)
    sim.body.impulse(np.uint64(made["id"]), np.array([8.0, 0, 0]))
    crate = sim.body.get("crate")
    assert (crate["position"], crate["velocity"], crate["user_id"]) == ([0, 1, 2], [2, 0, 0], 2**64 - 1)
    sim.body.set("crate", mass=np.longdouble(3), velocity=np.ones(3, np.longdouble))
    assert sim.body.get("crate")["mass"] == 3
    with pytest.raises(TypeError, match="cannot send"):
        sim.body.set("crate", user_data=object())
    assert sim.body.get("crate")["ccd"]


def test_refusals_are_raised_by_code(sim):
    with pytest.raises(atoll.Invalid) as caught:
        sim.body.set("ball", mass=-1)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, copy.field, str(copy)[:5]) == ("invalid", "mass", "mass:")
    pytest.raises(atoll.NotFound, sim.body.get, "nothing")
    pytest.raises(atoll.Exists, sim.body.create, "ball", shape=BALL)
    pytest.raises(atoll.UnknownMethod, sim.call, "body.juggle")
    sim.world.step(2)
    pytest.raises(atoll.Stale, sim.body.impulse, "ball", [0, 1, 0], at_tick=1)
    with sim.connect_again(role="observer") as observer:
        pytest.raises(atoll.Denied, observer.body.destroy, "ball")


def test_another_connection_keeps_a_lowered_role(sim):
    with sim.connect_again(role="observer") as observer:
        with observer.connect_again() as same, observer.connect_again(role="authority") as other:
            assert (same.hello()["role"], other.hello()["role"]) == ("observer", "authority")


def test_a_queued_command_gives_its_number(sim):
    assert sim.body.impulse("ball", [0, 1, 0]) is None
    queued = sim.body.destroy("ball", at_tick=2)
    sim.queue.cancel(queued["queued"])
    sim.world.step(3)
    assert queued["tick"] == 2 and sim.body.get("ball")


def test_packed_columns_are_arrays(sim):
    hits = sim.query.rays(np.array([[0, 9, 0], [3, 9, 0], [99, 9, 0]]), np.array([0.0, -1, 0]))
    assert hits["hit"].dtype == bool and hits["point"].shape == (3, 3)
    assert hits["distance"][hits["hit"]] == pytest.approx([3.5, 9])
    sim.joint.create("ball", "ball", name="pin", anchor_b=[0, 5, 0])
    sim.world.step(30)
    assert sim.joint.loads(joints=np.array(["pin"]))["force"][0] == pytest.approx([0, 2 * 9.81, 0], abs=0.05)


def test_an_array_that_does_not_fit_is_refused_rather_than_bent(sim):
    pytest.raises(atoll.Invalid, sim.query.rays, np.zeros((3, 6)), [0, -1, 0])
    mesh = {"type": "mesh", "vertices": np.eye(3), "triangles": np.array([[0, 1, 2]])}
    for wrong in ({"materials": np.array([256])}, {"triangles": np.array([[0, 1, 2.5]])}):
        pytest.raises(atoll.Invalid, sim.body.create, type="static", shape=mesh | wrong)


def test_arrays_deep_in_a_scene_go_packed_and_come_back(sim):
    heights = np.arange(12.0).reshape(4, 3).T
    hill = {"type": "heightfield", "rows": 3, "columns": 4, "spacing": [1, 1], "heights": heights}
    scene = {"shapes": {"hill": hill}}
    sent = atoll.values.pack({"scene": scene}, atoll.layouts.PARAMS["world.load"])
    assert sent["scene"]["shapes"]["hill"]["heights"] == heights.astype("<f4").tobytes()
    sim.load(scene)
    assert np.array_equal(sim.shape.get("hill")["heights"], heights.ravel()) and hill["heights"] is heights


def test_a_batch_gives_each_call_its_result(sim):
    sim.world.create("other")
    push = np.array([2.0, 0, 0])
    with sim.batch() as batch:
        batch.add(sim.body.impulse, "ball", push)
        push[0] = 100
        ball = batch.add(sim.body.get, "ball")
        rays = batch.add(sim.query.rays, np.array([3.0, 9, 0]), [0, -1, 0])
        other, named = batch.add(sim.in_world("other").world.state), batch.call("world.state")
        pytest.raises(RuntimeError, lambda: ball.result)
        pytest.raises(TypeError, batch.add, sim.frames)
    assert ball.result["velocity"] == [1, 0, 0] and rays.result["distance"].tolist() == [9]
    assert (other.result["name"], named.result["name"]) == ("other", "main")


def test_a_batch_raises_its_refusals(sim):
    with pytest.raises(atoll.NotFound), sim.batch() as batch:
        batch.add(sim.body.destroy, "nothing")
    with sim.batch(check=False) as batch:
        missing, ball = batch.add(sim.body.get, "nothing"), batch.add(sim.body.get, "ball")
    pytest.raises(atoll.NotFound, lambda: missing.result)
    assert ball.result["mass"] == 2
    with pytest.raises(ZeroDivisionError), sim.batch() as batch:
        batch.add(sim.body.destroy, "ball")
        1 / 0
    assert sim.body.get("ball")


def test_threads_share_a_client(sim):
    names = ["ball", "ground"] * 100
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: sim.body.get(name)["name"], names)) == names


def test_a_late_reply_is_not_taken_for_the_next(sim):
    with atoll.connect(sim.socket) as hasty, sim.step_hook(deadline=30) as hook:
        hasty.timeout = 0.01
        pytest.raises(atoll.Timeout, hasty.world.step)
        hook.next()
        hook.done()
        hasty.timeout = None
        assert hasty.body.get("ball")["name"] == "ball"


def test_a_timeout_covers_sending(sim):
    pid = sim.daemon.status()["pid"]
    with sim.connect_again() as hasty:
        hasty.timeout = 1e12
        assert hasty.hello()
        os.kill(pid, signal.SIGSTOP)
        try:
            os.waitid(os.P_PID, pid, os.WSTOPPED)
            hasty.timeout = 0.001
            pytest.raises(atoll.Timeout, hasty.query.rays, np.zeros((60000, 3)), [0, 1, 0]).match("did not take")
        finally:
            os.kill(pid, signal.SIGCONT)
        pytest.raises(atoll.Disconnected, hasty.hello).match("connect_again")
    assert len(sim.query.rays(np.zeros((60000, 3)), [0, 1, 0])["hit"]) == 60000


def test_an_interrupt_at_any_point_of_a_call_leaves_the_client_usable(sim):
    """A profiler's hook raises it after each call of a built-in in turn, which is where Python acts on a signal."""
    def interrupt(frame, event, argument):
        if event == "c_return" and next(returns) == point:
            raise KeyboardInterrupt

    for point in itertools.count():
        returns = itertools.count()
        try:
            sys.setprofile(interrupt)
            sim.api()  # its reply takes several reads
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.setprofile(None)
        assert sim.body.get("ball")["name"] == "ball"
    assert point > 5


def test_a_later_daemon_is_reached_by_call(tmp_path):
    def serve(listener):
        with listener, listener.accept()[0] as peer:
            for _, number, method, (params,) in msgpack.Unpacker(peer.makefile("rb", buffering=0)):
                error = {"code": "novel", "message": "no"} if method == "cloth.tear" else None
                peer.sendall(msgpack.packb([2, "news", [{}]]) + msgpack.packb([1, number, error, params]))

    listener = socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX)
    threading.Thread(target=serve, args=(listener,), daemon=True).start()
    with atoll.connect(tmp_path / "s") as later:
        assert later.call("cloth.create", {"from": 1}, size=np.ones(2)) == {"world": "main", "from": 1, "size": [1, 1]}
        assert pytest.raises(atoll.Refused, later.call, "cloth.tear").value.code == "novel"


def test_a_long_call_is_sent_to_a_daemon_that_waits_to_be_read(tmp_path):
    def serve(listener):
        with listener, listener.accept()[0] as peer:
            for _, number, _, (params,) in msgpack.Unpacker(peer.makefile("rb", buffering=0), read_size=1 << 16):
                peer.sendall(msgpack.packb([1, number, None, len(params.get("data", ""))]))
                if "data" not in params:
                    peer.sendall(msgpack.packb([2, "news", [{"data": bytes(1 << 20)}]]))

    listener = socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX)
    threading.Thread(target=serve, args=(listener,), daemon=True).start()
    with atoll.connect(tmp_path / "s", timeout=30) as client:
        assert client.call("take", data=bytes(1 << 20)) == 1 << 20


def test_the_default_socket_must_be_in_a_private_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("ATOLL_SOCKET", raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    pytest.raises(atoll.Disconnected, atoll.connect).match("no daemon answers .* `atollctl start`")
    (tmp_path / "atoll").mkdir()
    (tmp_path / "atoll").chmod(0o755)
    pytest.raises(atoll.Disconnected, atoll.connect).match("not a private folder")


def test_a_saved_world_goes_on_the_same_in_another_daemon(sim, tmp_path):
    heights = np.random.default_rng(1).random((600, 600))  # more than one chunk
    sim.body.create(type="static", shape={"type": "heightfield", "rows": 600, "columns": 600, "spacing": [1, 1],
                                          "heights": heights})
    sim.world.step(10)
    assert sim.save(tmp_path / "a.atoll")["size"] == (tmp_path / "a.atoll").stat().st_size > 1 << 20
    with atoll.launch(paused=True) as other:
        assert other.restore(tmp_path / "a.atoll")["exact"] and other.snapshot.list()["snapshots"] == []
        other.world.step(60), sim.world.step(60)
        assert other.world.hash() == sim.world.hash()
    (tmp_path / "a.atoll").write_bytes(b"spoilt")
    pytest.raises(atoll.Invalid, sim.restore, tmp_path / "a.atoll")
    pytest.raises(atoll.NotFound, sim.save, tmp_path / "a.atoll", snapshot="nothing")
    pytest.raises(ValueError, sim.load, tmp_path / "a.atoll").match("not a scene")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"spoilt"]


def test_skateboards_are_steered_and_read_as_arrays(sim):
    for i in range(3):
        sim.skateboard.create(f"s{i}", position=[3 + i, 0, 0], velocity=[0, 0, 1])
    sim.world.step(ticks=5)
    boards = sim.skateboard.states(columns=["skateboard"])["skateboard"]
    sim.skateboard.set_inputs(boards, turns=np.array([1.0, 0, -1]), jump_sequences=np.array([0, 1, 0]))
    sim.world.step(ticks=12)
    states = sim.skateboard.states()
    assert states["position"].shape == (3, 3) and states["position"].dtype == np.float64
    assert states["state"].tolist() == [0, 1, 0] and states["wheels_down"][1] == 0
    assert states["tilt"][0] > 0 > states["tilt"][2] and states["landing_point"][1, 2] > states["position"][1, 2]


def test_characters_are_steered_and_read_as_arrays(sim):
    for i in range(3):
        sim.character.create(f"c{i}", [3, 0, 2 * i])
    states = sim.character.states(columns=["character", "position"])
    goals = states["position"] + [[1, 0, 0], [2, 0, 0], [3, 0, 0]]
    sim.character.set_moves(states["character"], velocities=goals - states["position"],
                            crouches=np.array([True, False, True]))
    sim.world.step(ticks=60)
    states = sim.character.states()
    assert np.allclose(states["position"], goals, atol=1e-4)
    assert states["grounded"].all() and states["crouched"].tolist() == [True, False, True]
