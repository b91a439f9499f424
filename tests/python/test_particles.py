import re
import subprocess
import sys

import numpy as np
import pytest

SHEET = {"type": "grid", "size": [1, 1], "columns": 5, "rows": 4}


def test_a_frame_has_the_particles_of_its_own_tick_20_km_out(sim):
    with sim.frames(particles=True) as frames, sim.frames() as plain:
        assert frames.copy().particles == {} and not hasattr(plain.copy(), "particles")
        sheet = sim.soft.create(form=SHEET, position=[20000, 5, 0], pins=[{"particles": [0]}])["id"]
        sim.world.step(10)
        view, copy = frames.view(), frames.copy([sheet])
        truth = np.array(sim.soft.particles(sheet)["position"])
        assert np.array_equal(view.particles[sheet].positions, truth) and view.valid and view.tick == 10
        assert truth[0] == pytest.approx([19999.5, 5, -0.5], abs=1e-6)
        assert np.shares_memory(view.particles[sheet].offsets, frames.view().particles[sheet].offsets)
        pytest.raises(ValueError, view.particles[sheet].offsets.fill, 0)
        for _ in range(4):
            sim.world.step()
        assert not view.valid and np.array_equal(copy.particles[sheet].positions, truth)
        assert frames.copy([1]).particles == {}


def test_a_reader_follows_the_growth_of_the_particles(sim):
    small = sim.soft.create(form=SHEET, position=[0, 9, 0])["id"]
    with sim.frames(particles=True) as frames:
        old = frames.view()
        count = 16 * sim.particles.attach()["capacity"]
        rope = {"type": "rope", "points": [[0, 0, 0], [100, 0, 0]], "segments": count}
        large = sim.soft.create(form=rope, position=[0, 20, 0], asleep=True)["id"]
        sim.world.step()
        sizes = {body: len(particles.offsets) for body, particles in frames.copy().particles.items()}
        assert sizes == {small: 20, large: count + 1} and old.particles[small].positions[:, 1] == pytest.approx(9)
    assert sim.topology(large)["edges"].shape == (count, 2)


def test_a_filled_mesh_has_its_own_surface(sim):
    vertices = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
    shape = {"type": "mesh", "vertices": vertices.tolist(), "triangles": triangles}
    sim.world.settings(gravity=[0, 0, 0])
    body = sim.soft.create(form={"type": "mesh", "shape": shape, "cell_size": 0.4}, position=[5, 9, 0])["id"]
    sim.world.step()
    with sim.frames(particles=True) as frames:
        points, corners = frames.copy().particles[body].surface(sim.topology(body))
    assert points[corners] == pytest.approx(vertices[triangles] + [5, 9, 0], abs=1e-4)


def test_a_cosmetic_cape_stays_on_and_leaves_the_hash_as_it_is(root):
    output = subprocess.run([sys.executable, root / "examples/cape.py"], check=True, text=True,
                            capture_output=True).stdout
    assert re.match(r"without one: (\w{16})\nwith a cape: \1\n", output)
    assert output.endswith("its collar is 0.33 m behind her, and 1.45 m up\n")
