"""The scene of park.py: a bank that faces a quarter pipe, a half pipe, a rail, a wall, and a skater.

    python3 examples/park_scene.py >park.json
"""

import json
import math

from town_scene import Record, Span, ball, body, box, hull, pole, slight

Section = list[tuple[float, float]]  # z and height, from a ramp's foot to its lip

FACETS = 64  # of a transition; rigid wheels feel each
PLATFORM = 1.5  # behind a lip

# Everything is ridden along z. These are the x of each lane.
RAMPS_X, PIPE_X, FLAT_X, RAIL_X, WALL_X = -12.0, 0.0, 9.0, 14.0, 19.0
RAMP_FOOT, BANK_LENGTH, BANK_HEIGHT, QUARTER_RADIUS = 10.0, 7.0, 1.8, 2.4
PIPE_FOOT, PIPE_RADIUS, PIPE_HEIGHT = 3.0, 3.0, 3.3
RAIL_Z, RAIL_HEIGHT, RAIL_RADIUS = (3.0, 7.0), 0.3, 0.025
WALL_Z = -12.0
START: Record = {"position": [RAMPS_X + 4, 0, 7], "rotation": [0, 1, 0, 0]}


def transition(foot: float, radius: float, height: float) -> Section:
    """A quarter of a circle, and then a vertical wall. It leads away from z = 0."""
    angles = [math.pi / 2 * i / FACETS for i in range(FACETS + 1)]
    curve = [(foot + math.copysign(radius * math.sin(a), foot), radius * (1 - math.cos(a))) for a in angles]
    return curve + [(curve[-1][0], height)]


def mesh(x: Span, section: Section) -> Record:
    """The section, drawn out along x. A mesh has one side, so the order of its corners matters."""
    ordered = section if section[0] < section[-1] else section[::-1]
    vertices = [(side, height, z) for z, height in ordered for side in x]
    rows = range(0, len(vertices) - 2, 2)
    triangles = [corners for i in rows for corners in ((i, i + 2, i + 1), (i + 1, i + 2, i + 3))]
    return {"shape": {"type": "mesh", "vertices": vertices, "triangles": triangles}}


def cheek(x: Span, section: Section, back: float) -> list[Record]:
    """Closes the side of a ramp, with wedges that fan out from the bottom of its back."""
    corners = section[:-1:4] + [section[-1], (back, section[-1][1])]
    return [hull([(side, height, z) for z, height in (low, high, (back, 0)) for side in x])
            for low, high in zip(corners, corners[1:])]


def ramp(name: str, color: str, middle: float, width: float, section: Section) -> list[Record]:
    left, right = middle - width / 2, middle + width / 2
    lip, height = section[-1]
    back = lip + math.copysign(PLATFORM, lip)
    frame = cheek((left - 0.1, left), section, back) + cheek((right, right + 0.1), section, back)
    return [body(name, "#e3c08d", [mesh((left, right), section + [(back, height), (back, 0)])]),
            body(f"{name}.frame", color, frame)]


def rail() -> Record:
    start, end = RAIL_Z
    height = RAIL_HEIGHT - RAIL_RADIUS
    bar = slight({"type": "capsule", "radius": RAIL_RADIUS, "half_height": (end - start) / 2},
                 RAIL_X, height, (start + end) / 2)
    legs = [pole(RAIL_X, z, 0.015, height) for z in (start + 0.3, (start + end) / 2, end - 0.3)]
    return body("rail", "#f2c230", [{**bar, "rotation": [1, 0, 0, 1], "surface": "waxed_steel"}] + legs)


def grounds() -> list[Record]:
    trees: list[tuple[float, float]] = [(-23 + 2 * math.sin(z), z) for z in range(-24, 25, 6)]
    trees += [(x, -25 + math.sin(x)) for x in range(-14, 24, 7)]
    crowns = [ball(x + dx, y, z + dz, radius) for x, z in trees
              for dx, y, dz, radius in ((0, 3.9, 0, 1.5), (0.9, 3.1, 0.4, 1.05), (-0.8, 3.2, -0.3, 1.1))]
    joints = [box((x - 0.015, x + 0.015), (-0.1, 0.002), (-21, 21)) for x in range(-15, 24, 3)]
    joints += [box((-18, 24), (-0.1, 0.002), (z - 0.015, z + 0.015)) for z in range(-18, 21, 3)]
    return [body("grass", "#8fb866", [box((-500, 500), (-1, -0.02), (-500, 500))]),
            body("flat", "#b9bcc0", [box((-18, 24), (-0.5, 0), (-21, 21))]),
            body("joints", "#9a9ea5", joints, ghost=True),
            body("trunks", "#7a5a3e", [pole(x, z, 0.18, 3) for x, z in trees]), body("leaves", "#5c9a4c", crowns)]


SCENE = {
    "format": 1,
    "surfaces": {"waxed_steel": {"friction": 0.15}},
    "bodies": [
        *grounds(),
        *ramp("bank", "#2fa79b", RAMPS_X, 8, [(-RAMP_FOOT, 0), (-RAMP_FOOT - BANK_LENGTH, BANK_HEIGHT)]),
        *ramp("quarter_pipe", "#e8674a", RAMPS_X, 8, transition(RAMP_FOOT, QUARTER_RADIUS, QUARTER_RADIUS + 0.2)),
        *ramp("half_pipe.north", "#2f7fb5", PIPE_X, 10, transition(-PIPE_FOOT, PIPE_RADIUS, PIPE_HEIGHT)),
        *ramp("half_pipe.south", "#2f7fb5", PIPE_X, 10, transition(PIPE_FOOT, PIPE_RADIUS, PIPE_HEIGHT)),
        rail(),
        body("wall", "#c9705a", [box((WALL_X - 1.5, WALL_X + 3.5), (0, 2), (WALL_Z - 0.4, WALL_Z))])],
    "skateboards": [{"name": "board", "rider": True, **START}],
}

if __name__ == "__main__":
    print(json.dumps(SCENE))
