"""The scene of town.py: a block with a garage and a yard, the street round it, and what lies beyond.

    python3 examples/town_scene.py >town.json
"""

import json
import math
from typing import Any

Record = dict[str, Any]
Span = tuple[float, float]

KERB, DOCK, ROOF = 0.15, 1.0, 6.15  # heights
LIFT_X, LIFT_Z = 5.0, -5.0
LIFT_LOW = KERB + 0.05  # its origin is on its deck

# Where each starts.
PEOPLE = {"player": (12, 9), "ann": (-16, 10.5), "ben": (0, -10.5), "cy": (16, 3), "dee": (-4, 11), "eli": (-16, -4),
          "fay": (16.5, -8), "gus": (11, -5), "hal": (1, 2), "ivy": (-2, 21.5)}


def box(x: Span, y: Span, z: Span, **more: Any) -> Record:
    """A collider, from its extents."""
    return {"shape": {"type": "box", "half_extents": [(high - low) / 2 for low, high in (x, y, z)]},
            "position": [(low + high) / 2 for low, high in (x, y, z)], **more}


def hull(points: list[tuple[float, float, float]]) -> Record:
    return {"shape": {"type": "hull", "points": points}}


def ramp(foot: float, top: float, y: Span, z: Span) -> Record:
    """It rises along x."""
    return hull([(x, height, side) for x, height in ((foot, y[0]), (top, y[0]), (top, y[1])) for side in z])


def slight(shape: Record, x: float, y: float, z: float) -> Record:
    """A collider that is not in the `view` channel, so that a chase camera does not dodge it."""
    return {"shape": shape, "position": [x, y, z], "channels": ["physics"]}


def pole(x: float, z: float, radius: float, height: float) -> Record:
    return slight({"type": "cylinder", "radius": radius, "half_height": height / 2}, x, height / 2, z)


def ball(x: float, y: float, z: float, radius: float) -> Record:
    return slight({"type": "sphere", "radius": radius}, x, y, z)


def body(name: str, color: str, colliders: list[Record], **more: Any) -> Record:
    return {"name": name, "type": "static", "user_data": {"color": color}, "colliders": colliders, **more}


def streets() -> list[Record]:
    low, paint = (-0.5, KERB), (-0.1, 0.006)
    dashes = [box((x, x + 2), paint, (z - 0.08, z + 0.08)) for x in range(-19, 20, 4) for z in (-16, 16) if x != -3]
    dashes += [box((x - 0.08, x + 0.08), paint, (z, z + 2)) for z in range(-13, 14, 4) for x in (-22, 22)]
    zebra = [box((-3.7, -0.3), paint, (z + 0.25, z + 0.75)) for z in range(12, 20)]
    return [
        body("grass", "#8fb866", [box((-500, 500), (-1, -0.02), (-500, 500))]),
        body("street", "#565b66", [box((-26, 26), (-0.5, 0), (-20, 20))]),
        body("markings", "#f4f1e6", dashes + zebra, ghost=True),
        body("pavement", "#cfc8ba", [box((-18, 18), low, (-12, 12)),
                                     box((-29, 29), low, (-23, -20)), box((-29, 29), low, (20, 23)),
                                     box((-29, -26), low, (-20, 20)), box((26, 29), low, (-20, 20))]),
        body("jump", "#e0a23c", [ramp(40, 48, (-0.02, 1.4), (1.5, 5.5))])]


def windows(x: Span, z: Span, floors: int) -> list[Record]:
    """Each pane goes right through the building, and shows on both sides."""
    def places(span: Span) -> list[float]:
        count = int((span[1] - span[0]) / 2.4)
        return [span[0] + (span[1] - span[0]) * (i + 0.5) / count for i in range(count)]

    panes = []
    for y in ((3 * floor + 1.1, 3 * floor + 2.6) for floor in range(floors)):
        panes += [box((at - 0.55, at + 0.55), y, (z[0] - 0.04, z[1] + 0.04)) for at in places(x)]
        panes += [box((x[0] - 0.04, x[1] + 0.04), y, (at - 0.55, at + 0.55)) for at in places(z)]
    return panes


def houses() -> list[Record]:
    colors = ["#e8b08a", "#f1e3c3", "#9dbfc9", "#d9826b", "#f0cf7e", "#b9c7a0"]
    plots: list[tuple[Span, Span]] = [((x, x + 9), (-32, -23)) for x in range(-29, 29, 10)]
    plots += [((-38, -29), (z, z + 9)) for z in range(-21, 19, 10)]
    bodies, panes, roofs = [], [], []
    for i, (x, z) in enumerate(plots):
        floors = (3, 2, 4, 3, 2)[i % 5]
        eaves = 3 * floors + 0.5
        bodies.append(body(f"house.{i}", colors[i % 6], [box(x, (-0.1, eaves), z)]))
        panes += windows(x, z, floors)
        corners = [(a, eaves, b) for a in (x[0] - 0.4, x[1] + 0.4) for b in (z[0] - 0.4, z[1] + 0.4)]
        roofs.append(hull(corners + [(x[0] + along, eaves + 2.6, z[0] + 4.5) for along in (3, 6)]))
    return bodies + [body("windows", "#4a6583", panes, ghost=True), body("tiles", "#a8553f", roofs)]


def garage() -> list[Record]:
    """Its roof is reached by stairs from the south, and by a lift from the east."""
    steps = [box((-11, -1.1 - 0.33 * i), (KERB + 0.2 * i, KERB + 0.2 * (i + 1)), (1, 3)) for i in range(30)]
    rim = (ROOF, ROOF + 0.6)
    parapet = [box((-14, 2), rim, (-9, -8.7)), box((-14, -13.7), rim, (-8.7, 3))]
    posts = [box((x, x + 0.25), (0, ROOF + 3), (z, z + 0.25)) for x in (2, 7.75) for z in (-7.6, -2.65)]
    beams = [box((2, 8), (ROOF + 3, ROOF + 3.3), (z, z + 0.25)) for z in (-7.6, -2.65)]
    beams += [box((x, x + 0.25), (ROOF + 3, ROOF + 3.3), (-7.35, -2.65)) for x in (2, 7.75)]
    return [
        body("garage", "#c9705a", [box((-14, 2), (0, ROOF - 0.3), (-9, 1))] + parapet),
        body("garage.windows", "#4a6583", windows((-14, 2), (-9, 1), 2), ghost=True),
        body("roof", "#9aa0a8", [box((-14, 2), (ROOF - 0.3, ROOF), (-9, 1))]),
        body("stairs", "#eee6d4", steps + [box((-14, -11), (0, ROOF), (1, 3))]),
        body("gantry", "#3f4a5c", [{**part, "channels": ["physics"]} for part in posts + beams]),
        body("lift", "#f2c230", [box((-2.95, 3), (-0.25, 0), (-2.3, 2.3))], type="kinematic",
             position=[LIFT_X, LIFT_LOW, LIFT_Z])]


def yard() -> list[Record]:
    """A ramp leads up to a dock, and a conveyor away from it."""
    places = [(x, DOCK, 6.5) for x in (-2.0, 0.5, 3.0)] + [(5, DOCK, 4.7), (6, DOCK, 4.7), (5.5, DOCK + 0.8, 4.7)]
    places += [(-11.5 + 0.9 * i + 0.45 * row, KERB + 0.8 * row, 7.5) for row in range(3) for i in range(3 - row)]
    crate = {"type": "box", "half_extents": [0.4, 0.4, 0.4]}
    return [
        body("dock", "#a9a79f", [box((4, 8), (0, DOCK), (4, 8))]),
        body("ramp", "#bdbab0", [ramp(14, 8, (KERB, DOCK), (4, 8))]),
        body("conveyor", "#33373f", [box((-5, 4), (DOCK - 0.2, DOCK), (5.8, 7.2), surface_velocity=[-0.7, 0, 0])]),
        body("trestles", "#3d86c6", [box((x, x + 0.2), (0, DOCK - 0.1), (5.7, 7.3)) for x in (-4.8, -2, 0.8, 3.6)]),
        *(body(f"crate.{i}", "#cf9a58", [{"shape": crate}], type="dynamic", mass=20, position=[x, y + 0.4, z])
          for i, (x, y, z) in enumerate(places))]


def trees_and_lamps() -> list[Record]:
    trees = [(12.5, -9.0), (12.5, 0.5)] + [(32 + 2 * math.sin(z), z) for z in range(-28, 22, 7)]
    trees += [(x, 26 + math.sin(x)) for x in range(-36, -8, 7)]
    lamps = [(x, z) for x in (-14, 4, 14) for z in (-20.5, 11.6)]
    crowns = [ball(x + dx, y, z + dz, radius) for x, z in trees
              for dx, y, dz, radius in ((0, 3.9, 0, 1.5), (0.9, 3.1, 0.4, 1.05), (-0.8, 3.2, -0.3, 1.1))]
    return [body("trunks", "#7a5a3e", [pole(x, z, 0.18, 3) for x, z in trees]), body("leaves", "#5c9a4c", crowns),
            body("lamp_posts", "#3f4a5c", [pole(x, z, 0.07, 4) for x, z in lamps]),
            body("lamps", "#fff3c4", [ball(x, 4.15, z, 0.24) for x, z in lamps])]


def car(name: str, color: str, x: float, z: float, yaw: float) -> Record:
    return {"name": name, "position": [x, 0, z], "rotation": [0, math.sin(yaw / 2), 0, math.cos(yaw / 2)], "brake": 1,
            "chassis": {"user_data": {"color": color}}}


SCENE = {
    "format": 1,
    "bodies": streets() + houses() + garage() + yard() + trees_and_lamps(),
    "vehicles": [car("car", "#d9433b", 9, 13.2, math.pi / 2), car("taxi", "#f5c431", -18, 17, math.pi / 2)],
    "characters": [{"name": name, "position": [x, KERB, z], "yaw": -2, "acceleration": 25,
                    "damage_preset": "dayz_1.30"} for name, (x, z) in PEOPLE.items()],
}

if __name__ == "__main__":
    print(json.dumps(SCENE))
