"""A run through a skate park. It steers by what it reads of the board, and prints what happens.

    atollctl start
    PYTHONPATH=clients/python python3 examples/park.py &
    atoll-view --steer board --role observer
"""

import argparse
import contextlib
import functools
import math
import signal
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import atoll
from park_scene import (FLAT_X, PIPE_HEIGHT, PIPE_X, RAIL_HEIGHT, RAIL_X, RAIL_Z, RAMP_FOOT, RAMPS_X, SCENE,
                        START, WALL_X)

Way = tuple[int, int]  # x and z

STEP_TICKS = 3  # between its readings, with --step
GRAVITY = 9.81
NORTH, EAST, SOUTH = (0, -1), (1, 0), (0, 1)
LOOK_AHEAD = 0.7  # s; it steers for the point of its line that is so far ahead
TURN_SPEED, TURN_ROOM = 2.5, 2.5  # m/s, and m before a corner
PATIENCE = 60  # s, for any one thing to happen
AT_REST = dict.fromkeys(["turn", "hard_turn", "push", "brake", "pump", "slide", "manual", "spin", "crouch"], 0.0)


class Bailed(Exception):
    pass


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))


class Skater:
    def __init__(self, sim: atoll.Client, wait: Callable[[], Any]) -> None:
        """`wait` returns when the world has moved on."""
        self.sim, self.wait = sim, wait
        self.events = sim.event_cursor(["ride_land", "rider_thrown"])
        self.line: tuple[tuple[float, float], Way] = (RAMPS_X, 0), NORTH  # a point on it, and its way
        self.distances: defaultdict[str, float] = defaultdict(float)  # by move
        self.read()

    def read(self) -> None:
        self.board, self.time = self.sim.skateboard.get("board"), self.sim.world.state()["time"]
        self.x, self.height, self.z = self.board["position"]
        self.speed = math.hypot(*self.board["velocity"])
        controller = self.board["controller"]
        if not controller:
            raise Bailed("the board has no controller")
        self.state, self.move, self.fakie = controller["state"], controller["move"], controller["fakie"]
        for event in self.events:
            if event["type"] == "rider_thrown":
                print(f"is thrown: {event['cause']}")
            elif event["air_time"] > 0.25:
                print(f"  {event['air_time']:.1f} s in the air, turning {abs(math.degrees(event['spin'])):.0f}°")

    def is_on_the_flat(self) -> bool:
        return self.state == "ground" and self.height < 0.05

    def steer(self) -> float:
        """Toward its line, whichever end leads. On a ramp it goes straight."""
        if not self.is_on_the_flat():
            return 0
        (x, z), (way_x, way_z) = self.line
        left = (self.x - x) * way_z - (self.z - z) * way_x
        wanted = math.atan2(way_x, way_z) - math.atan2(left, max(LOOK_AHEAD * self.speed, 1.5))
        _, sine, _, cosine = self.board["rotation"]
        heading = 2 * math.atan2(sine, cosine) + (math.pi if self.fakie else 0)
        return clamp(3 * math.remainder(wanted - heading, math.tau), -1, 1)

    def ride(self, until: Callable[[], bool], speed: float = 0, **inputs: float) -> float:
        """Follows its line, and keeps to a speed if it is given one. Returns the greatest height on the way."""
        began, top = self.time, self.height
        while not until():
            if self.time > began + PATIENCE or self.state == "wipeout":
                raise Bailed(f"the run ended at x = {self.x:.1f}, z = {self.z:.1f}")
            turn, lack = self.steer(), speed - self.speed if speed and self.is_on_the_flat() else 0
            carving = abs(turn) > 0.5 and self.speed > 2  # which takes both feet
            pace = {"push": 0 if carving else clamp(4 * lack, 0, 1), "brake": clamp(-2 * lack - 0.5, 0, 1)}
            given: dict[str, Any] = {**AT_REST, "hard_turn": turn, **pace, **inputs}
            self.sim.skateboard.input("board", **given)
            before = self.time
            self.wait()
            self.read()
            self.distances[self.move] += self.speed * (self.time - before)
            top = max(top, self.height)
        return top

    def after(self, seconds: float) -> Callable[[], bool]:
        end = self.time + seconds
        return lambda: self.time >= end

    def jump(self, height: float) -> None:
        settings: Any = self.board["settings"]["controller"]
        low, high = settings["min_jump_height"], settings["max_jump_height"]
        self.sim.skateboard.input("board", jump_strength=(height - low) / (high - low),
                                  jump_sequence=(self.board["input"]["jump_sequence"] + 1) % 2**32)
        self.ride(lambda: self.state != "ground")

    def turn_about(self, z: float, x: float, way: Way) -> None:
        """Crosses eastward at z, into the lane at x."""
        self.ride(lambda: (z - self.z) * self.line[1][1] < TURN_ROOM, speed=TURN_SPEED)
        self.line = (0, z), EAST
        self.ride(lambda: x - self.x < TURN_ROOM, speed=TURN_SPEED)
        self.line = (x, 0), way

    def up_and_back(self, speed: float = 0, **inputs: float) -> float:
        """Rides the ramp that its line leads to, and turns the line round. Returns how high it got."""
        self.ride(lambda: self.height > 0.1, speed, **inputs)
        point, (way_x, way_z) = self.line
        self.line = point, (-way_x, -way_z)
        return self.ride(self.is_on_the_flat, **inputs)

    def bank(self) -> None:
        self.ride(lambda: self.z < 4 - RAMP_FOOT, speed=5)
        print(f"pushes off, and carves to the bank at {self.speed:.1f} m/s")
        print(f"rides {self.up_and_back():.1f} m up the bank")

    def quarter_pipe(self) -> None:
        self.ride(lambda: self.z > RAMP_FOOT - 5, speed=6)
        print(f"rides {self.up_and_back():.1f} m up the quarter pipe")

    def half_pipe(self) -> None:
        """It goes in and out by the open sides."""
        self.turn_about(-2, PIPE_X, SOUTH)
        self.up_and_back(speed=TURN_SPEED)
        self.up_and_back(speed=6)
        heights = [self.up_and_back(speed=6)]
        while heights[-1] < PIPE_HEIGHT + 0.3 and len(heights) < 20:
            heights.append(self.up_and_back(pump=1))
        print("pumps the half pipe to " + ", ".join(f"{height:.1f}" for height in heights) + " m")
        self.up_and_back(speed=TURN_SPEED)
        self.up_and_back(speed=TURN_SPEED)
        self.line = (0, 0), EAST
        self.ride(lambda: self.x > FLAT_X - TURN_ROOM, speed=3)

    def flat(self) -> None:
        self.line = (FLAT_X, 0), NORTH
        self.ride(lambda: self.z < -4, speed=4)
        self.ride(lambda: self.move == "coast")
        self.ride(self.after(0.4), crouch=0.6)
        self.jump(0.5)
        print(f"jumps {self.ride(lambda: self.state != 'air'):.1f} m")

    def rail(self) -> None:
        self.turn_about(-17, RAIL_X, SOUTH)
        self.ride(lambda: self.z > RAIL_Z[0] - 10, speed=5.5)
        height = RAIL_HEIGHT + 0.15
        self.ride(lambda: self.z + self.speed * math.sqrt(2 * height / GRAVITY) > RAIL_Z[0] - 0.2)
        self.jump(height)
        self.ride(self.is_on_the_flat)
        print(f"grinds {self.distances['grind']:.1f} m of the rail")

    def manual(self) -> None:
        self.ride(self.after(0.5))
        self.ride(self.after(1.2), manual=1)
        print(f"holds a manual for {self.distances['manual']:.1f} m")

    def powerslide(self) -> None:
        self.turn_about(18, WALL_X, NORTH)
        self.ride(lambda: self.z < 3, speed=6)
        before = self.speed
        self.ride(self.after(0.4), slide=1, hard_turn=0)
        self.ride(lambda: self.move != "slide", hard_turn=0)
        print(f"powerslides from {before:.1f} to {self.speed:.1f} m/s")

    def wall(self) -> None:
        self.ride(lambda: self.state == "wipeout", speed=6)
        has_lain = self.after(2)
        while not has_lain():
            self.wait()
            self.read()
        self.sim.skateboard.reset("board", position=[WALL_X, 0, -8], rotation=[0, 0, 0, 1])
        self.read()
        self.ride(self.after(1))
        print("is back on the board")

    def run(self) -> None:
        for part in (self.bank, self.quarter_pipe, self.half_pipe, self.flat, self.rail, self.manual, self.powerslide,
                     self.wall):
            part()


def main() -> None:
    parser = argparse.ArgumentParser(description="Loads the park into a running daemon, and rides it once.")
    parser.add_argument("--step", action="store_true", help="step a paused daemon, as fast as it goes")
    step = parser.parse_args().step
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with atoll.connect(name="park") as sim, contextlib.suppress(KeyboardInterrupt, atoll.Disconnected):
        try:
            sim.skateboard.reset("board", **START)
        except atoll.NotFound:
            sim.load(SCENE)
        wait: Callable[[], Any] = sim.frames().next
        if step:
            wait = functools.partial(sim.world.step, STEP_TICKS)
        try:
            Skater(sim, wait).run()
        except Bailed as why:
            sys.exit(str(why))
        finally:
            sim.input.stop(rigs=["board"])


if __name__ == "__main__":
    main()
