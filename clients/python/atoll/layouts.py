"""Where the packed arrays are. Made from the schema by `make python`; do not edit."""

from __future__ import annotations

from .values import Cells, Layout

VERSION = "0.1.0"

_SHAPE: Layout = {"points": Cells("<f4", 3), "vertices": Cells("<f4", 3), "triangles": Cells("<u4", 3),
                  "heights": Cells("<f4", 1), "holes": Cells("<u1", 1), "materials": Cells("<u1", 1)}
_COLLIDER: Layout = {"shape": _SHAPE}
_BODY: Layout = {"colliders": _COLLIDER, "shape": _SHAPE}
_BONE: Layout = {"colliders": _COLLIDER}
_RAGDOLL_DEFINITION: Layout = {"bones": _BONE}
_RAGDOLL: Layout = {"definition": _RAGDOLL_DEFINITION}
_VEHICLE: Layout = {"chassis": _BODY}
_SCENE: Layout = {"shapes": {"*": _SHAPE}, "bodies": _BODY, "ragdoll_definitions": {"*": _RAGDOLL_DEFINITION},
                  "ragdolls": _RAGDOLL, "vehicles": _VEHICLE}
_RAGDOLL_POSE: Layout = {"positions": Cells("<f8", 3), "rotations": Cells("<f4", 4)}

PARAMS: dict[str, Layout] = {
    "world.load": {"scene": _SCENE},
    "snapshot.upload": {"data": Cells("<u1", 1)},
    "world.apply": {"delta": Cells("<u1", 1)},
    "body.create": {"colliders": _COLLIDER, "shape": _SHAPE},
    "body.set": {"colliders": _COLLIDER, "shape": _SHAPE},
    "collider.create": {"shape": _SHAPE},
    "collider.set": {"shape": _SHAPE},
    "joint.loads": {"joints": Cells("<u8", 1)},
    "joint.states": {"joints": Cells("<u8", 1)},
    "joint.set_motors": {"joints": Cells("<u8", 1), "targets": Cells("<f4", 1), "velocities": Cells("<f4", 1),
                         "max_forces": Cells("<f4", 1)},
    "drive.set_frames": {"drives": Cells("<u8", 1), "anchors_a": Cells("<f8", 3), "anchors_b": Cells("<f8", 3),
                         "frames_a": Cells("<f4", 4), "frames_b": Cells("<f4", 4)},
    "query.sweep": {"shape": _SHAPE},
    "query.overlap": {"shape": _SHAPE},
    "query.rays": {"origins": Cells("<f8", 3), "directions": Cells("<f4", 3), "max_distances": Cells("<f4", 1),
                   "frames": Cells("<u8", 1), "excludes": Cells("<u8", 1)},
    "query.sweeps": {"shape": _SHAPE, "rotations": Cells("<f4", 4), "origins": Cells("<f8", 3),
                     "directions": Cells("<f4", 3), "max_distances": Cells("<f4", 1), "frames": Cells("<u8", 1),
                     "excludes": Cells("<u8", 1)},
    "query.overlaps": {"shape": _SHAPE, "positions": Cells("<f8", 3), "rotations": Cells("<f4", 4),
                       "frames": Cells("<u8", 1), "excludes": Cells("<u8", 1)},
    "query.sights": {"a_bodies": Cells("<u8", 1), "b_bodies": Cells("<u8", 1), "from_points": Cells("<f8", 3),
                     "to_points": Cells("<f8", 3), "excludes": Cells("<u8", 1)},
    "ragdoll.create": {"definition": _RAGDOLL_DEFINITION},
    "ragdoll.spawn": {"definition": _RAGDOLL_DEFINITION},
    "ragdoll.pose": {"positions": Cells("<f8", 3), "rotations": Cells("<f4", 4)},
    "ragdoll.set_poses": {"poses": _RAGDOLL_POSE},
    "ragdoll.define": {"definition": _RAGDOLL_DEFINITION},
    "vehicle.create": {"chassis": _BODY},
    "character.set_moves": {"characters": Cells("<u8", 1), "velocities": Cells("<f8", 3), "yaws": Cells("<f4", 1),
                            "jumps": Cells("<f4", 1), "crouches": Cells("<f4", 1), "drops": Cells("<f4", 1)},
    "character.states": {"characters": Cells("<u8", 1)},
    "clones.step": {"actions": Cells("<f4", 1), "reset": Cells("<u8", 1), "starts": Cells("<f4", 1)},
    "clones.reset": {"clones": Cells("<u8", 1), "starts": Cells("<f4", 1)},
    "clones.observe": {"clones": Cells("<u8", 1)},
    "clones.hash": {"clones": Cells("<u8", 1)},
}

RESULTS: dict[str, Layout] = {
    "shape.get": {"points": Cells("<f4", 3), "vertices": Cells("<f4", 3), "triangles": Cells("<u4", 3),
                  "heights": Cells("<f4", 1), "holes": Cells("<u1", 1), "materials": Cells("<u1", 1)},
    "joint.loads": {"joint": Cells("<u8", 1), "exists": Cells("?", 1), "force": Cells("<f4", 3),
                    "torque": Cells("<f4", 3), "axial": Cells("<f4", 1), "shear": Cells("<f4", 1),
                    "bending": Cells("<f4", 1), "torsion": Cells("<f4", 1), "break_share": Cells("<f4", 1),
                    "peak_force": Cells("<f4", 1), "peak_torque": Cells("<f4", 1), "peak_tension": Cells("<f4", 1),
                    "peak_compression": Cells("<f4", 1), "peak_shear": Cells("<f4", 1),
                    "peak_bending": Cells("<f4", 1), "peak_torsion": Cells("<f4", 1),
                    "peak_break_share": Cells("<f4", 1)},
    "joint.states": {"joint": Cells("<u8", 1), "exists": Cells("?", 1), "position": Cells("<f4", 1),
                     "rate": Cells("<f4", 1), "at_limit": Cells("<i1", 1), "motor_force": Cells("<f4", 1),
                     "limit_force": Cells("<f4", 1)},
    "query.rays": {"hit": Cells("?", 1), "distance": Cells("<f4", 1), "started_inside": Cells("?", 1),
                   "tick": Cells("<u8", 1), "liquid_body": Cells("<u8", 1), "liquid_surface": Cells("<u4", 1),
                   "liquid_distance": Cells("<f4", 1), "body": Cells("<u8", 1), "user_id": Cells("<u8", 1),
                   "collider": Cells("<u4", 1), "collider_user_id": Cells("<u8", 1), "rig": Cells("<u8", 1),
                   "in_parent": Cells("?", 1), "surface": Cells("<u4", 1), "triangle": Cells("<u4", 1),
                   "point": Cells("<f8", 3), "normal": Cells("<f4", 3)},
    "query.sweeps": {"hit": Cells("?", 1), "distance": Cells("<f4", 1), "started_inside": Cells("?", 1),
                     "depth": Cells("<f4", 1), "tick": Cells("<u8", 1), "liquid_body": Cells("<u8", 1),
                     "liquid_surface": Cells("<u4", 1), "liquid_distance": Cells("<f4", 1), "body": Cells("<u8", 1),
                     "user_id": Cells("<u8", 1), "collider": Cells("<u4", 1), "collider_user_id": Cells("<u8", 1),
                     "rig": Cells("<u8", 1), "in_parent": Cells("?", 1), "surface": Cells("<u4", 1),
                     "triangle": Cells("<u4", 1), "point": Cells("<f8", 3), "normal": Cells("<f4", 3)},
    "query.overlaps": {"hits": Cells("<u4", 1), "more": Cells("?", 1), "depth": Cells("<f4", 1),
                       "tick": Cells("<u8", 1), "liquid_body": Cells("<u8", 1), "liquid_surface": Cells("<u4", 1),
                       "liquid_distance": Cells("<f4", 1), "body": Cells("<u8", 1), "user_id": Cells("<u8", 1),
                       "collider": Cells("<u4", 1), "collider_user_id": Cells("<u8", 1), "rig": Cells("<u8", 1),
                       "in_parent": Cells("?", 1), "surface": Cells("<u4", 1), "triangle": Cells("<u4", 1),
                       "point": Cells("<f8", 3), "normal": Cells("<f4", 3)},
    "query.sights": {"visible": Cells("?", 1), "distance": Cells("<f4", 1), "started_inside": Cells("?", 1),
                     "tick": Cells("<u8", 1), "liquid_body": Cells("<u8", 1), "liquid_surface": Cells("<u4", 1),
                     "liquid_distance": Cells("<f4", 1), "body": Cells("<u8", 1), "user_id": Cells("<u8", 1),
                     "collider": Cells("<u4", 1), "collider_user_id": Cells("<u8", 1), "rig": Cells("<u8", 1),
                     "in_parent": Cells("?", 1), "surface": Cells("<u4", 1), "triangle": Cells("<u4", 1),
                     "point": Cells("<f8", 3), "normal": Cells("<f4", 3)},
    "character.states": {"character": Cells("<u8", 1), "exists": Cells("?", 1), "body": Cells("<u8", 1),
                         "position": Cells("<f8", 3), "velocity": Cells("<f4", 3), "yaw": Cells("<f4", 1),
                         "grounded": Cells("?", 1), "falling": Cells("?", 1), "crouched": Cells("?", 1),
                         "floor": Cells("<u8", 1), "floor_normal": Cells("<f4", 3), "platform": Cells("<u8", 1),
                         "seat": Cells("<u8", 1), "collapsed": Cells("?", 1)},
    "clones.step": {"observations": Cells("<f4", 1)},
    "clones.reset": {"observations": Cells("<f4", 1)},
    "clones.observe": {"observations": Cells("<f4", 1)},
    "debug.lines": {"points": Cells("<f8", 3), "colors": Cells("<u1", 4)},
    "world.islands": {"id": Cells("<u8", 1), "island": Cells("<u4", 1)},
}
