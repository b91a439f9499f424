import os
import subprocess
import sys

import pytest

import atoll


@pytest.fixture
def town(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples")
    import town
    with atoll.launch(town.SCENE, paused=True, threads=1, timeout=30) as sim:
        yield town.Town(sim)


def play(town, seconds):
    for _ in range(10 * seconds):
        town.take_turn(town.sim.world.state()["time"])
        town.sim.world.step(6)


def test_the_program_loads_the_town_and_leaves_nothing_driving(root):
    with atoll.launch(paused=True, threads=1, timeout=30) as sim:
        output = subprocess.run([sys.executable, root / "examples/town.py", "--ticks", "300"], check=True, text=True,
                                capture_output=True, env={**os.environ, "ATOLL_SOCKET": str(sim.socket)}).stdout
        assert sim.world.state()["tick"] == 300 and "ivy was hit by taxi.chassis" in output
        assert sim.vehicle.get("taxi")["throttle"] == 0 and sim.character.get("ann")["input_velocity"] == [0, 0, 0]


def test_the_town_goes_about_its_day(town):
    sim = town.sim
    play(town, 11)
    assert sim.character.get("hal")["floor_name"] == "roof"
    assert sim.body.get("crate.0")["position"][0] < -5  # off the conveyor's end
    assert town.health["ivy"] == pytest.approx(1 - 7 / 20, abs=0.03)
    assert not sim.character.get("ivy")["collapsed"]


def test_the_lift_takes_a_car_to_the_roof_and_a_fall_from_there_hurts(town):
    sim = town.sim
    sim.vehicle.teleport("car", position=[5, 0.2, -6], rotation=[0, -1, 0, 1])
    play(town, 8)
    sim.character.teleport("player", position=[5, 6.15, 2])
    sim.vehicle.drive("car", throttle=0.5, brake=0)
    play(town, 3)
    assert {wheel["ground"] for wheel in sim.vehicle.get("car")["wheels"]} == {sim.body.get("roof")["id"]}
    assert town.health["player"] == pytest.approx(1 - ((6 - 2) / 10) ** 2, abs=0.01)
    assert sim.character.get("player")["collapsed"]
