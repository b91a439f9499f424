"""A small game's server. It runs a lift, walks pedestrians, drives a taxi round the block, and keeps everyone's health.

    atollctl start
    PYTHONPATH=clients/python python3 examples/town.py &
    atoll-view --steer player
"""

import argparse
import contextlib
import math
import signal
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

import atoll
from town_scene import KERB, LIFT_LOW, LIFT_X, LIFT_Z, PEOPLE, ROOF, SCENE

TURN_TICKS = 3  # between the turns of the game, with --ticks
WALK_SPEED, TAXI_SPEED = 1.5, 7.0
DEADLY_SPEED, FELLING_SPEED = 20.0, 3.0  # of a hit
FELLING_SHOCK = 0.4  # of a fall
STAGE_SECONDS = 4  # the lift waits below, rises, waits above, and comes down
BELOW, RISING, ABOVE, SINKING = range(4)


class Stop(NamedTuple):
    x: float
    z: float
    until: int | None = None  # one waits here until the lift begins this stage


BLOCK = [Stop(16, 10.5), Stop(16, -10.5), Stop(-16, -10.5), Stop(-16, 10.5)]
BACKWARD = [Stop(16.8, 11), Stop(-16.8, 11), Stop(-16.8, -11.2), Stop(16.8, -11.2)]
ROUTES = {
    "ann": BLOCK, "cy": BLOCK[1:] + BLOCK[:1], "ben": BLOCK[2:] + BLOCK[:2],
    "fay": BACKWARD, "dee": BACKWARD[1:] + BACKWARD[:1], "eli": BACKWARD[2:] + BACKWARD[:2],
    "gus": [Stop(9.5, LIFT_Z, BELOW), Stop(LIFT_X, LIFT_Z, ABOVE), Stop(0, LIFT_Z), Stop(0, -1),
            Stop(6, 0), Stop(10, -1)],  # off the roof's edge
    "hal": [Stop(-12.5, 2), Stop(-12.5, -4), Stop(-6, -4), Stop(-12.5, -1), Stop(-12.5, 2), Stop(1, 2)],
    "ivy": [Stop(-2, 9), Stop(-2, 21.5)],  # over the crossing, without looking
}
LAP = [Stop(23, 17), Stop(23, -17), Stop(-23, -17), Stop(-23, 17)]


class Town:
    def __init__(self, sim: atoll.Client) -> None:
        self.sim = sim
        self.events = sim.event_cursor(["landed", "hit"])
        self.health = dict.fromkeys(PEOPLE, 1.0)
        self.felled: set[str] = set()
        self.stops_passed = dict.fromkeys([*ROUTES, "taxi"], 0)
        self.stage = SINKING

    def take_turn(self, time: float) -> None:
        begun = self.run_lift(time)
        self.walk(begun)
        self.drive()
        for event in self.events:
            self.hurt(event)
        for name in sorted(self.felled):
            if not self.sim.character.get(name)["collapsed"] or self.sim.character.get_up(name)["allowed"]:
                self.felled.remove(name)
                print(f"{name} is up again")

    def run_lift(self, time: float) -> int | None:
        """Returns the stage that it has just begun, if any."""
        stage = int(time / STAGE_SECONDS) % 4
        if stage == self.stage:
            return None
        self.stage = stage
        if stage in (RISING, SINKING):
            height = ROOF if stage == RISING else LIFT_LOW
            self.sim.body.move_to("lift", position=[LIFT_X, height, LIFT_Z], seconds=STAGE_SECONDS)
        return stage

    def next_stop(self, name: str, route: list[Stop]) -> Stop:
        return route[self.stops_passed[name] % len(route)]

    def walk(self, begun: int | None) -> None:
        """One call reads them all, and one steers them all."""
        states = self.sim.character.states(characters=list(ROUTES), columns=["position", "yaw"])
        stops = [self.next_stop(name, route) for name, route in ROUTES.items()]
        ways = np.array([(stop.x, 0, stop.z) for stop in stops]) - states["position"] * [1, 0, 1]
        distances = np.linalg.norm(ways, axis=1)
        there = distances < 0.4
        for name, stop, arrived in zip(ROUTES, stops, there):
            if arrived and stop.until in (None, begun):
                self.stops_passed[name] += 1
        speeds = np.where(there, 0, WALK_SPEED / np.maximum(distances, 0.4))
        self.sim.character.set_moves(list(ROUTES), velocities=ways * speeds[:, None],
                                     yaws=np.where(there, states["yaw"], np.arctan2(ways[:, 0], ways[:, 2])))

    def drive(self) -> None:
        taxi, corner = self.sim.vehicle.get("taxi"), self.next_stop("taxi", LAP)
        if self.sim.character.get("player")["seat"] == taxi["chassis"]:
            return
        way_x, way_z = corner.x - taxi["position"][0], corner.z - taxi["position"][2]
        if math.hypot(way_x, way_z) < 6:
            self.stops_passed["taxi"] += 1
        heading = 2 * math.atan2(taxi["rotation"][1], taxi["rotation"][3])
        turn = math.remainder(math.atan2(way_x, way_z) - heading, math.tau)
        self.sim.vehicle.drive("taxi", steering=np.clip(2 * turn, -1, 1), brake=0,
                               throttle=np.clip((TAXI_SPEED - taxi["speed"]) / 3, 0, 1))

    def hurt(self, event: Any) -> None:
        name = event["name_a"].removesuffix(".body")
        if event["type"] == "landed":
            what = f"fell {event['height']:.1f} m"
            damage, felled = event["health_damage"], event["shock_damage"] > FELLING_SHOCK
        else:
            what = f"was hit by {event['name_b']} at {3.6 * event['speed']:.0f} km/h"
            felled = event["speed"] > FELLING_SPEED
            damage = event["speed"] / DEADLY_SPEED if felled else 0
        if name not in self.health or damage == 0:
            return
        self.health[name] = max(self.health[name] - damage, 0)
        print(f"{name} {what}, and has {self.health[name]:.0%} health")
        if self.health[name] == 0:
            self.health[name] = 1
            self.sim.character.teleport(name, position=[PEOPLE[name][0], KERB, PEOPLE[name][1]])
            print(f"{name} starts again")
        elif felled and not self.sim.character.get(name)["collapsed"]:
            self.sim.character.collapse(name)
            self.felled.add(name)


def step(sim: atoll.Client, ticks: int) -> Iterator[float]:
    """Steps a paused world, and gives its time at each turn."""
    for done in range(0, ticks, TURN_TICKS):
        yield sim.world.state()["time"]
        sim.world.step(min(TURN_TICKS, ticks - done))


def main() -> None:
    parser = argparse.ArgumentParser(description="Loads the town into a running daemon, and plays it.")
    parser.add_argument("--ticks", type=int, help="step a paused daemon so far, and end")
    ticks = parser.parse_args().ticks
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with atoll.connect(name="town") as sim, contextlib.suppress(KeyboardInterrupt, atoll.Disconnected):
        try:
            sim.character.get("player")
        except atoll.NotFound:
            sim.load(SCENE)
        town = Town(sim)
        try:
            for time in (frame.time for frame in sim.frames()) if ticks is None else step(sim, ticks):
                town.take_turn(time)
        finally:
            sim.input.stop(rigs=[*ROUTES, "taxi"])


if __name__ == "__main__":
    main()
