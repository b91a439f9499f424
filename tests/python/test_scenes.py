import pytest

import atoll

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def test_foreign_files_are_imported_with_their_flags(root, tmp_path, caplog):
    gem = tmp_path / "gem.OBJ"
    gem.write_text(TETRAHEDRON + "f 1 1 2\n")
    with atoll.launch(root / "examples/arm.urdf", paused=True, threads=1) as sim:
        assert sim.joint.get("elbow")["type"] == "hinge"
        sim.load(gem, as_="hull", scale=0.5, position=[-2, 0.25, 0], name=None)
        body = sim.body.get("gem")
        assert body["position"] == [-2, 0.25, 0] and body["mass"] == pytest.approx(1000 * 0.5 ** 3 / 6)
        pytest.raises(TypeError, sim.load, {}, scale=2).match("`scale` is for a file to import")
    assert "no area" in caplog.text
    pytest.raises(ValueError, atoll.read_scene, gem, scael=2).match("--scael")
    pytest.raises(FileNotFoundError, atoll.read_scene, tmp_path / "gone.obj")


def test_json_may_have_a_byte_order_mark_and_a_fault_has_its_line(tmp_path):
    path = tmp_path / "scene.json"
    path.write_text('{"format": 1}', "utf-8-sig")
    assert atoll.read_scene(path) == {"format": 1}
    pytest.raises(TypeError, atoll.read_scene, path, scale=2)
    path.write_text('\n// a level\n{"format": 1}')
    pytest.raises(ValueError, atoll.read_scene, path).match("line 2 column 1")
