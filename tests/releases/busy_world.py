"""What pin.py adds to the fair, so that a version's stored files hold some of everything. Add to it what is new."""

from __future__ import annotations

import itertools
import random
from typing import Any

Json = dict[str, Any]

CUBE: Json = {"type": "box", "half_extents": [0.3, 0.3, 0.3]}
BALL: Json = {"type": "sphere", "radius": 0.3}
SHAPES: list[Json | str] = [CUBE, BALL, {"type": "capsule", "radius": 0.2, "half_height": 0.3}, "spare", "rock"]
AXIS: Json = {"limit": [-0.3, 0.4], "friction": 0.5, "spring": {"stiffness": 20, "damping": 1},
              "motor": {"velocity": 1, "max_force": 5}}
JOINTS: dict[str, Json] = {
    "fixed": {"break_force": 500}, "hinge": AXIS, "slider": AXIS, "hinge2": AXIS, "ball": {},
    "cone_twist": {"swing_limit": [0.3, 0.6], "limit": [-0.2, 0.2]}, "distance": {"mode": "rope", "length": 0.2},
    "generic": {"axes": {"turn_z": AXIS, "slide_y": AXIS}},
}


def heaps() -> list[Json]:
    """Every shape tumbles onto every other, on the fair's ground, mesh and heightfield."""
    spin = random.Random(1).uniform
    return [{"shape": shape, "position": [x + spin(-0.2, 0.2), 1.5 + 0.9 * level, z],
             "angular_velocity": [spin(-3, 3) for _ in range(3)], "surface": "rough" if level % 2 else "default"}
            for x, z in ((-14, 0), (30, 2), (-33, 0)) for level, shape in enumerate(SHAPES + SHAPES[::2])]


def bullets() -> list[Json]:
    """Two meet in the air, and two hit the mesh and the heightfield."""
    pair = [{"shape": BALL, "position": [side * 12, 9, -14], "velocity": [-side * 50, 0, 0], "ccd": True}
            for side in (-1, 1)]
    return pair + [{"shape": CUBE, "position": [x, 25, -2], "velocity": [0, -90, 0]} for x in (30, -34)]


def oddities() -> list[Json]:
    """Cylinders topple off each other onto the ground and the heightfield, and a ball rises through a one-way plate."""
    drum = {"type": "cylinder", "radius": 0.4, "half_height": 0.3}
    drums = [{"shape": drum, "position": [x + 0.25 * level, 1.5 + level, z], "rotation": [level % 2, 0, 0.1, 1]}
             for x, z in ((14, -14), (-32, 1.5)) for level in range(4)]
    plate = {"type": "static", "position": [5, 2, 14], "colliders": [{"shape": CUBE, "one_way": [0, 1, 0]}]}
    return drums + [plate, {"shape": BALL, "position": [5, 0.5, 14], "velocity": [0, 8, 0]}]


def chains() -> tuple[list[Json], list[Json]]:
    """Two links of each type of joint, with a heavy end."""
    bodies, joints = [], []
    for (z, (kind, fields)), link in itertools.product(enumerate(JOINTS.items()), range(2)):
        bodies.append({"name": f"{kind}{link}", "shape": CUBE, "position": [link, 12, z], "mass": 1 + 30 * link})
        hold = {"b": f"{kind}0", "anchor_b": [0.5, 0, 0]} if link else {}
        joints.append({"type": kind, "a": f"{kind}{link}", "anchor_a": [-0.5, 0, 0], **hold, **fields})
    return bodies, joints


def rigs() -> Json:
    """Characters on the mesh, on the heightfield, on the lift and in a car's way; a van that turns; and skateboards."""
    places = {"hiker": [29, 2, 1], "rambler": [-35, 2, 2], "rider": [-8, 1, -8], "jaywalker": [17, 0, 9]}
    van = {"name": "van", "position": [-5, 0, 15], "velocity": [0, 0, -4], "every_wheel": {"cast": "shape"}}
    boards = [{"name": "skater", "position": [-18, 0, 8], "velocity": [0, 0, 1], "rider": True, "push": 1, "turn": 0.3},
              {"name": "plank", "position": [10, 0, -18], "velocity": [0, 0, 3], "hard_turn": -0.5, "owner": "ann"}]
    return {"characters": [{"name": name, "position": place} for name, place in places.items()],
            "vehicles": [{"name": "taxi", "position": [17, 0, 4]}, van], "skateboards": boards}


def softs() -> list[Json]:
    """Cloth in the wind under a balloon; a rope that a character tows; and solids on and in another."""
    cube = {"type": "box", "half_extents": [0.3, 0.3, 0.3], "divisions": [2, 2, 2]}
    return [{"name": "awning", "position": [14, 1, -14], "wind": [3, 0, 1], "self_collision": True, "tethers": True,
             "form": {"type": "grid", "size": [2, 2], "columns": 6, "rows": 6}, "pins": [{"particles": [0, 5, 30]}]},
            {"position": [14, 2, -14], "pressure": 100, "form": {"type": "sphere", "radius": 0.3, "filled": False}},
            {"name": "leash", "position": [17, 1, 9], "form": {"type": "rope", "points": [[0, 0, 0], [2, 0, 0]]},
             "attachments": [{"to": "jaywalker.body", "particles": [0], "one_way": True}]},
            {"position": [11, 0.3, -14], "form": cube, "solver": "fem"},
            {"position": [10.7, 0.35, -13.9], "form": cube, "solver": "constraints"},
            {"name": "cushion", "position": [11.1, 1, -14], "form": cube}]


# Cages are built in the background. The first is refused then, and the second is saved while it is pending.
CAGE: Json = {"type": "mesh", "cell_size": 0.3,
              "shape": {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}}
REFUSED: Json = {"name": "misfit", "form": CAGE, "pins": [{"particles": [9999]}]}
PENDING: Json = {"name": "wedge", "form": {**CAGE, "cell_size": 0.35}, "position": [8, 1, 17],
                 "pins": [{"near": [8, 2, 17]}], "attachments": [{"to": "ground", "near": [9, 1, 17], "stiffness": 50}]}

# These leave held inputs and freed ids in the file.
HELD: list[tuple[str, Json]] = [
    ("body.force", {"body": "parcel", "force": [0, 1, 0], "seconds": 1}),
    ("body.move_to", {"body": "lift", "position": [-8, 1, -8], "seconds": 1}),
    ("soft.force", {"body": "awning", "force": [0, 1, 0], "particles": [35], "seconds": 1}),
    ("body.destroy", {"body": "gone"}),
    ("body.destroy", {"body": "barrel"}),
    ("joint.destroy", {"joint": "spare_link"}),
]

# They are queued, five ticks apart.
COMMANDS: list[tuple[str, Json]] = [
    ("vehicle.drive", {"vehicle": "taxi", "throttle": 1}),
    ("vehicle.drive", {"vehicle": "van", "steering": 1, "throttle": -0.5}),
    ("character.set_moves", {"characters": ["hiker", "rambler"], "velocities": [0.5, 0, -1]}),
    ("body.force", {"body": "hammer", "force": [0, 0, 9000], "point": [5, 1, -5], "seconds": 1}),
    ("body.move_to", {"body": "lift", "position": [-8, 2.5, -8], "seconds": 1}),
    ("body.impulse", {"body": "sleeper", "impulse": [2000, 3000, 0]}),
    ("body.create", {"shape": "crate", "position": [0.3, 4, 0.2], "mass": 300}),
    ("body.set", {"body": "hidden", "enabled": True}),
    ("drive.set", {"drive": "hover", "anchor_b": [12, 5, -8]}),
    ("ragdoll.create", {"name": "walker", "position": [-15, 0, -15]}),
    ("ragdoll.pose", {"ragdoll": "walker", "position": [-14, 0, -15], "seconds": 0.3}),
    ("ragdoll.impulse", {"ragdoll": "bob", "impulse": [100, 0, 0]}),
    ("body.teleport", {"body": "parcel", "position": [0, 3, 8]}),
    ("ragdoll.toggle", {"ragdoll": "walker", "enabled": True}),
    ("body.destroy", {"body": "base"}),
    ("body.follow", {"body": "lamp", "look_at": "arm"}),
    ("ragdoll.set", {"ragdoll": "flail", "mode": "limp"}),
    ("ragdoll.set", {"ragdoll": "bob", "mode": "simple"}),
    ("ragdoll.set", {"ragdoll": "walker", "get_up_delay": 0, "get_up_speed": 50}),
    ("ragdoll.get_up", {"ragdoll": "walker", "mode": "powered"}),
    ("character.move", {"character": "rider", "jump": 2.6, "crouch": True}),
    ("character.collapse", {"character": "rambler"}),
    ("character.seat", {"character": "hiker", "body": "van.chassis", "position": [0, 1.5, 0]}),
    ("vehicle.detach_wheel", {"vehicle": "van", "wheel": "rear_left"}),
    ("skateboard.input", {"skateboard": "plank", "owner": "ann", "slide": 1}),
    ("skateboard.input", {"skateboard": "skater", "push": 0, "jump_strength": 0.2, "jump_sequence": 1, "spin": 0.2}),
    ("ragdoll.pose", {"ragdoll": "skater.rider", "space": "parent", "bones": ["head"], "rotations": [[0, 1, 0, 3]]}),
    ("skateboard.reset", {"skateboard": "plank", "velocity": [0, 0, 2]}),
    ("skateboard.input", {"skateboard": "plank", "owner": "ann", "slide": 0, "manual": 1}),
    ("soft.move_pins", {"body": "awning", "particles": [0], "positions": [[13.3, 1.5, -15]], "seconds": 0.2}),
    ("soft.impulse", {"body": "cushion", "impulse": [0, 5, 5], "particles": [0]}),
]


def scene() -> Json:
    links, joints = chains()
    rough = {"friction": 0.6, "static_friction": 0.9, "rolling_resistance": 0.05, "spinning_resistance": 0.02}
    joints.append({"name": "spare_link", "type": "ball", "a": "ball1", "b": "hinge1"})
    return {"surfaces": {"rough": rough}, "bodies": heaps() + bullets() + oddities() + links, "joints": joints,
            **rigs(), "soft_bodies": softs()}
