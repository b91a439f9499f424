"""Measures what a state, and a replay of 12 inputs, cost on a heightfield among 10,000 other bodies.

Each time is the daemon's: that of a batch of 16 calls, less that of a batch of as many that do nothing.

    PYTHONPATH=clients/python python3 tests/bench/prediction.py
"""

import math
import statistics
import time
from typing import Any

import atoll

SIDE = 200
CALLS = 16
INPUTS: dict[str, Any] = {"character": {"velocity": [0, 0, 4], "yaw": 0.1}, "vehicle": {"throttle": 1, "steering": 0.1}}


def level() -> dict[str, Any]:
    heights = [0.3 * math.sin(row / 5) * math.cos(column / 7) for row in range(SIDE) for column in range(SIDE)]
    field = {"type": "heightfield", "rows": SIDE, "columns": SIDE, "spacing": [1, 1], "heights": heights}
    box = {"type": "box", "half_extents": [0.5, 0.5, 0.5]}
    rocks = [{"type": "static", "position": [20 + 2 * (i % 100), 0, 2 * (i // 100) - 100], "shape": box}
             for i in range(10000)]
    return {"bodies": [{"type": "static", "position": [-100, 0, -100], "shape": field}, *rocks],
            "characters": [{"name": "character", "position": [-20, 0.4, 0]}],
            "vehicles": [{"name": "vehicle", "position": [-50, 0.5, 0]}]}


def microseconds(sim: atoll.Client, method: str, params: dict[str, Any]) -> float:
    times = []
    for _ in range(100):
        began = time.perf_counter()
        answers = sim.call("batch", calls=[[method, params]] * CALLS)
        times.append(time.perf_counter() - began)
        assert "error" not in answers[0], answers[0]
    return statistics.median(times) / CALLS * 1e6


def main() -> None:
    with atoll.launch(level(), paused=True, threads=1) as sim:
        sim.character.move("character", **INPUTS["character"])
        sim.vehicle.drive("vehicle", **INPUTS["vehicle"])
        sim.world.step(180)
        nothing = microseconds(sim, "queue.list", {})
        for noun, given in INPUTS.items():
            state = sim.call(f"{noun}.state", **{noun: noun})["state"]
            size = len(sim.call(f"{noun}.export", **{noun: noun})["export"])
            reading = microseconds(sim, f"{noun}.state", {noun: noun}) - nothing
            replay = microseconds(sim, f"{noun}.replay", {noun: noun, "state": state, "inputs": [given] * 12}) - nothing
            print(f"{noun}: state {len(state)} bytes in {reading:.0f} us, export {size} bytes, replay {replay:.0f} us")


if __name__ == "__main__":
    main()
