"""A cosmetic cape on an authoritative character, whose world's hash is the same without it.

    PYTHONPATH=clients/python python3 examples/cape.py           # walks with and without, and prints both hashes
    PYTHONPATH=clients/python python3 examples/cape.py --live    # walks for ever in a running daemon, for atoll-view
"""

import math
import sys

import atoll

LEVEL = {
    "settings": {"wind": [1, 0, 0]},
    "bodies": [
        {"name": "ground", "type": "static", "position": [0, -1, 0],
         "shape": {"type": "box", "half_extents": [50, 1, 50]}},
        {"name": "crate", "position": [0.5, 0.25, 2], "mass": 5,
         "shape": {"type": "box", "half_extents": [0.25, 0.25, 0.25]}}],
    "characters": [{"name": "ann", "position": [0, 0, 0]}]}
TICKS = 240
SPEED, TURN = 3.5, 0.8  # m/s and rad/s


def put_on_cape(sim: atoll.Client) -> atoll.Client:
    """Returns the cosmetic world that has it."""
    sim.world.create("fx", kind="cosmetic", parent="main", owned=True)
    fx = sim.in_world("fx")
    # A grid lies flat, so it is turned to hang down her back. Its first row is then at the top.
    fx.soft.create(name="cape", form={"type": "grid", "size": [0.7, 1.1], "columns": 12, "rows": 18},
                   position=[0, 0.9, -0.33], rotation=[1, 0, 0, 1], user_data={"color": "#c8322f"},
                   attachments=[{"to": "ann.body", "in_parent": True, "particles": [3, 4, 5, 6, 7, 8]}])
    return fx


def steer(sim: atoll.Client, seconds: float) -> None:
    yaw = TURN * seconds
    sim.character.move("ann", velocity=[SPEED * math.sin(yaw), 0, SPEED * math.cos(yaw)], yaw=yaw)


def walk(with_cape: bool) -> None:
    with atoll.launch(LEVEL, paused=True) as sim:
        fx = put_on_cape(sim) if with_cape else None
        for tick in range(TICKS):
            steer(sim, tick / 60)
            sim.world.step()
        print("with a cape:" if fx else "without one:", sim.world.hash()["hash"])
        if fx:
            cape = fx.body.get("cape")["id"]  # any call waits until a cosmetic world has caught up
            with fx.frames(particles=True) as frames:
                places = frames.copy().particles[cape].positions - sim.character.get("ann")["position"]
            print(f"its collar is {math.hypot(*places[5, ::2]):.2f} m behind her, and {places[5, 1]:.2f} m up")


def walk_live() -> None:
    with atoll.connect() as sim:
        sim.load(LEVEL)
        put_on_cape(sim)
        with sim.frames() as frames:
            start = frames.view().time
            for frame in frames:
                steer(sim, frame.time - start)


if __name__ == "__main__":
    if sys.argv[1:] == ["--live"]:
        walk_live()
    else:
        walk(with_cape=False)
        walk(with_cape=True)
