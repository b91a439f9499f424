"""The soak's writers. Each is one visit to the daemon, and leaves no more behind than the visit before it did."""

from __future__ import annotations

import collections
import random
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgpack  # type: ignore

GROUND = {"name": "ground", "type": "static", "position": [0, -1, 0],
          "shape": {"type": "box", "half_extents": [40, 1, 40]}}
BALL = {"type": "sphere", "radius": 0.3}
LASTING_WORLDS = ["main", "rollback", "claimed"]
PASSING_WORLDS = ["owned", "debris", "mirror"]


class Client:
    """A connection that lingers after each call, so that the soak is light."""

    def __init__(self, path: Path, tally: collections.Counter[str], pause: float) -> None:
        self.path, self.tally, self.pause = path, tally, pause
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.settimeout(60)
        self.unpacker = msgpack.Unpacker()
        tally["connections"] += 1

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def another(self) -> Client:
        return Client(self.path, self.tally, self.pause)

    def receive(self) -> Any:
        while (message := next(self.unpacker, None)) is None:
            data = self.socket.recv(1 << 16)
            if not data:
                raise ConnectionError("the daemon closed the connection")
            self.unpacker.feed(data)
        return message

    def call(self, method: str, allowed: str = "", /, **params: object) -> Any:
        """Gives None for a refusal with the code `allowed`. Any other ends the soak."""
        self.socket.sendall(request(method, **params))
        while (message := self.receive())[0] != 1:
            self.tally["notifications"] += 1
        self.tally["calls"] += 1
        if message[2] and message[2]["code"] != allowed:
            raise RuntimeError(f"{method}: {message[2]['message']}")
        time.sleep(self.pause)
        return message[3]

    def create_world(self, name: str, **params: object) -> None:
        """An owned world of the same name may not have gone yet."""
        while not self.call("world.create", "exists", name=name, owned=True, **params):
            pass


def request(method: str, /, **params: object) -> bytes:
    return bytes(msgpack.packb([0, 1, method, [params]]))


def place() -> list[float]:
    return [random.uniform(-6, 6), random.uniform(0.5, 2), random.uniform(-6, 6)]


def prop(**fields: object) -> dict[str, object]:
    """A body with a name and a shape that no other has had."""
    size = random.uniform(0.2, 0.5)
    shape = random.choice([
        {"type": "sphere", "radius": size},
        {"type": "box", "half_extents": [size, 0.3, 0.3]},
        {"type": "capsule", "radius": 0.2, "half_height": size},
        {"type": "hull", "points": [[random.uniform(-size, size) for _ in range(3)] for _ in range(12)]}])
    return {"name": f"prop.{random.getrandbits(64)}", "shape": shape, "position": place(), "contact_events": True,
            "user_data": "x" * random.randrange(200), **fields}


def spawns(client: Client) -> None:
    bodies = [client.call("body.create", **prop())["id"] for _ in range(8)]
    client.call("world.load", scene={"bodies": [prop(lifetime=0.5) for _ in range(8)]})
    client.call("batch", calls=[["body.create", {"shape": BALL, "position": place(), "lifetime": 0.1}]] * 2)
    client.call("collider.create", body=bodies[0], shape=BALL, sensor=True)
    client.call("body.set", body=bodies[1], mass=5, user_data={"hits": 1})
    client.call("body.force", body=bodies[2], force=[0, 50, 0], seconds=60)
    client.call("pair.set", a=bodies[3], b=bodies[4], collide=False)
    client.call("body.teleport", body=bodies[5], position=place())
    client.call("batch", calls=[["body.destroy", {"body": body}] for body in bodies])
    soft_bodies(client)


def drive(client: Client) -> None:
    car, driver = f"car.{random.getrandbits(64)}", f"driver.{random.getrandbits(64)}"
    client.call("vehicle.create", name=car, position=[20, 0, 0], throttle=0.2)
    client.call("character.create", name=driver, position=[24, 0, 0])
    client.call("character.replay", character=driver, inputs=[{"jump": 2}, {}])
    client.call("character.seat", character=driver, body=f"{car}.chassis")
    client.call("debug.lines")
    client.call("character.destroy", character=driver)
    client.call("vehicle.destroy", vehicle=car)


def skate(client: Client) -> None:
    board = f"board.{random.getrandbits(64)}"
    client.call("skateboard.create", name=board, position=[-20, 0, 0], rider=True, owner="soak", push=1)
    client.call("skateboard.input", skateboard=board, owner="soak", turn=0.5, jump_sequence=1)
    client.call("skateboard.set", skateboard=board, definition={"wheel": {"radius": random.uniform(0.025, 0.04)}})
    client.call("ragdoll.set", ragdoll=f"{board}.rider", mode="limp")
    client.call("skateboard.states")
    client.call("skateboard.reset", skateboard=board)
    client.call("skateboard.destroy", skateboard=board)


def soft_bodies(client: Client) -> None:
    """No two have one form, so the cache of fabrics is always evicting. The cage may be destroyed while pending."""
    size, bearer = random.uniform(0.2, 0.4), client.call("body.create", **prop())["id"]
    forms = [{"type": "grid", "size": [size, 1], "columns": 6, "rows": 6},
             {"type": "box", "half_extents": [size, 0.2, 0.2], "divisions": [2, 2, 2]},
             {"type": "mesh", "shape": {"type": "hull", "points": [[0, 0, 0], [size, 0, 0], [0, 1, 0], [0, 0, 1]]},
              "cell_size": 0.25}]
    cloth, jelly, cage = [client.call("soft.create", form=form, position=place())["id"] for form in forms]
    client.call("soft.attach", body=cloth, to=bearer, particles=[0], stiffness=100)
    client.call("soft.set", body=jelly, solver="fem")
    client.call("soft.pin", body=jelly, particles=[0])
    client.call("soft.particles", body=cloth)
    client.call("batch", calls=[["body.destroy", {"body": body}] for body in (bearer, cloth, jelly, cage)])


def joints_and_rigs(client: Client) -> None:
    links = [client.call("body.create", **prop())["id"] for _ in range(4)]
    joints = [client.call("joint.create", type=kind, a=a, b=b)["id"]
              for kind, a, b in zip(["ball", "hinge", "fixed"], links, links[1:])]
    client.call("joint.create", type="ball", a="ground", b=links[0], break_force=1)
    name = f"doll.{random.getrandbits(64)}"
    client.call("ragdoll.create", name=name, position=place(), enabled=True)
    client.call("ragdoll.impulse", ragdoll=name, impulse=[0, 60, 100])
    client.call("ragdoll.set", ragdoll=name, mode="powered")
    client.call("joint.get", joint=joints[1])
    client.call("joint.destroy", joint=joints[0])
    client.call("ragdoll.toggle", ragdoll=name, enabled=False)
    client.call("ragdoll.destroy", ragdoll=name)
    for link in links:
        client.call("body.destroy", body=link)
    drive(client)
    skate(client)


def snapshots(client: Client) -> None:
    world, name = "rollback", f"kept.{random.getrandbits(64)}"
    client.call("snapshot.take", world=world, name="start")
    client.call("world.load", world=world, scene={"bodies": [prop() for _ in range(20)]})
    client.call("ragdoll.create", world=world, name="bob", position=place(), enabled=True)
    client.call("snapshot.take", world=world, name=name)
    client.call("snapshot.export", world=world, name=name)
    client.call("snapshot.upload", world=world, data=client.call("snapshot.download", world=world)["data"])
    client.call("snapshot.import", world=world, name=name)
    client.call("snapshot.restore", world=world, name=name)
    client.call("snapshot.drop", world=world, name=name)
    client.call("snapshot.restore", world=world, name="start")
    client.call("snapshot.export", world=world)


def claims_and_queues(client: Client) -> None:
    """Its claim, grant and hook end with their connections."""
    world = "claimed"
    while client.call("authority.get", world=world)["holder"]:
        pass
    client.call("authority.claim", world=world)
    body = client.call("body.create", world=world, **prop(lifetime=2))["id"]
    with client.another() as guest:
        guest.call("body.create", "denied", world=world, **prop())
        client.call("authority.grant", "not_found", world=world, to=guest.call("hello")["connection"], bodies=[body])
        guest.call("hook.set", "denied", world=world, before=True, deadline=0.0001)
        tick = client.call("world.state", world=world)["tick"]
        client.call("body.create", "stale", world=world, at_tick=tick + 20, **prop(lifetime=1))
        client.call("body.destroy", "stale", world=world, at_tick=tick + 30, body="nobody")
        queued = client.call("body.create", world=world, at_tick=tick + 10**6, **prop())["queued"]
        client.call("queue.cancel", world=world, queued=queued)


def owned_worlds(client: Client) -> None:
    client.create_world("owned", paused=True)
    client.call("world.load", world="owned", scene={"bodies": [GROUND, *(prop() for _ in range(20))]})
    client.call("snapshot.take", world="owned", name="left")
    clones = f"clones.{random.getrandbits(64)}"
    client.call("clones.create", world="owned", name=clones, count=4, owned=True)
    client.call("clones.step", name=clones, ticks=2)
    client.create_world("mirror", kind="replica")
    cursor = None
    for _ in range(10):
        client.call("world.step", world="owned", ticks=2)
        delta = client.call("world.delta", since=cursor)["delta"]
        cursor = client.call("world.apply", world="mirror", delta=delta)["cursor"]


def cosmetic_worlds(client: Client) -> None:
    client.call("hello", role="cosmetic")
    client.create_world("debris", kind="cosmetic", budget=15)
    for _ in range(30):
        client.call("body.create", world="debris", **prop())


def subscriptions(client: Client) -> None:
    client.call("events.subscribe")
    for _ in range(3):
        body = client.call("body.create", **prop(lifetime=1))["id"]
        client.call("body.peak_impulse", "not_found", body=body)
        client.call("query.rays", origins=[place() for _ in range(20)], directions=[[0, -1, 0]])
        client.call("events.read")
        client.call("world.describe")
        client.call("world.hash")
        client.call("body.get", "not_found", body="nobody")


def vanishings(client: Client) -> None:
    """Goes with a request half sent, with replies unread, or with work under way."""
    grid = {"type": "heightfield", "rows": 200, "columns": 200, "spacing": [1, 1], "heights": bytes(4 * 200 * 200)}
    long = request("body.create", type="static", shape=grid, position=[100, 0, 100], lifetime=0.1)
    stepping = request("world.create", name="stepped", owned=True, paused=True)
    client.socket.sendall(random.choice([
        long,
        long[:random.randrange(len(long))],
        request("body.create", **prop(lifetime=0.1)),
        request("body.create", **prop(lifetime=0.1))[:20],
        request("state.attach") * 5 + request("events.attach"),
        request("lane.open"),
        request("api") * 5,
        request("snapshot.upload", data=bytes(100000)),
        request("query.rays", origins=bytes(24 * 2000), directions=[[0, -1, 0]]),
        stepping + request("world.step", world="stepped", ticks=200),
        b"\xc1"]))
    time.sleep(random.choice([0, 0, 0.001, 10 * client.pause]))


WRITERS: list[Callable[[Client], None]] = [
    spawns, joints_and_rigs, snapshots, claims_and_queues, owned_worlds, cosmetic_worlds, subscriptions, vanishings]
