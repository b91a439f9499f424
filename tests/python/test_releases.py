"""Holds this version to what `make pin` stored of each version so far. Never write those files again."""

import copy
import json
import os
import shutil
import sys
import zlib
from pathlib import Path

import msgpack
import pytest

import atoll

RELEASES = Path(__file__).resolve().parents[1] / "releases"
BUILD = Path(os.environ["ATOLLD"]).parent
sys.path.insert(0, str(RELEASES))

import interface  # noqa: E402

each_release = pytest.mark.parametrize("release", sorted(RELEASES.glob("*.*.*")), ids=lambda folder: folder.name)


@pytest.fixture(scope="module")
def today():
    with atoll.launch(paused=True, threads=1, timeout=30) as client:
        return interface.describe(BUILD, client.call("api"))


def ctl(client, *words):
    return interface.output(BUILD / "atollctl", "--socket", client.socket, *words)


def state_of(path):
    return msgpack.unpackb(path.read_bytes())[2]["state"]


def last_hash(release):
    tick, digits = (release / "hashes.txt").read_text().split()[-2:]
    return {"tick": int(tick), "hash": digits}


def expect_the_end_of_the_run(client, release):
    """A later engine may step it otherwise, but must come to the same tick with all that was made."""
    assert client.world.hash()["tick"] == last_hash(release)["tick"]
    if client.hello()["version"] == release.name:
        assert client.world.hash() == last_hash(release)
    statuses = {name: client.soft.get(name)["status"] for name in ("awning", "wedge", "misfit")}
    assert statuses == {"awning": "built", "wedge": "built", "misfit": "refused"}
    assert client.soft.get("wedge")["pins"] == 1
    for name in ("taxi.chassis", "hiker.body", "skater.deck", "walker.head", "generic1"):
        assert client.body.get(name)["name"] == name
    assert client.world.state()["queued_commands"] == 0


@each_release
def test_its_programs_still_work(release, today):
    assert interface.breaks(json.loads((release / "interface.json").read_text()), today) == []


@pytest.mark.parametrize("path, value, complaint", [
    ("methods/body.get", None, "body.get is gone"),
    ("methods/body.get/access", "write", "body.get: access has changed"),
    ("methods/world.step/params/ticks", None, "world.step.ticks is gone"),
    ("methods/world.step/params/ticks/default", 2, "world.step.ticks: default has changed"),
    ("methods/world.step/params/ticks/max", 5, "world.step.ticks: max has changed"),
    ("methods/world.step/params/ticks/max", 1e18, None),
    ("methods/world.step/params/hurry", {"type": "boolean", "required": True}, "world.step.hurry must now be given"),
    ("methods/world.step/params/hurry", {"type": "boolean"}, None),
    ("methods/world.step/result/fields/tick/required", None, "world.step.result.tick may now be missing"),
    ("methods/world.step/result/fields/time", {"type": "number", "required": True}, None),
    ("methods/hello/params/role/choices", ["observer"], "hello.role: choices has changed"),
    ("types/shape/fields/radius/unit", "cm", "shape.radius: unit has changed"),
    ("flags/atollctl soft pin", [], "atollctl soft pin --near is gone"),
    ("library/atoll_wait", None, "atoll_wait is gone"),
    ("library/ATOLL_TIMEOUT", "9", "ATOLL_TIMEOUT has changed"),
    ("library/AtollBytes", "const char *data; size_t size; int more;", "AtollBytes has changed"),
    ("library/AtollEvent", interface.library()["AtollEvent"] + " int more;", None),
    ("library/AtollEvent", "int more; " + interface.library()["AtollEvent"], "AtollEvent has changed"),
    ("flags/atollctl step", None, "atollctl step is gone")])
def test_a_break_is_told_from_an_addition(today, path, value, complaint):
    later = holder = copy.deepcopy(today)
    *way, key = path.split("/")
    for step in way:
        holder = holder[step]
    if value is None:
        del holder[key]
    else:
        holder[key] = value
    found = interface.breaks(today, later)
    assert complaint in found if complaint else found == []


@each_release
def test_its_snapshot_opens_whole(release, tmp_path):
    """As another engine's file, so without its caches. A column that is no longer known would be passed over."""
    magic, version, contents, _ = msgpack.unpackb((release / "world.atoll").read_bytes())
    data = msgpack.packb([magic, version, {**contents, "engine": "0.0.0"}, 1 << 31])[:-4]
    (tmp_path / "old.atoll").write_bytes(data + zlib.crc32(data[:-1]).to_bytes(4, "big"))
    with atoll.launch(paused=True, threads=1, timeout=30) as client:
        ctl(client, "restore", tmp_path / "old.atoll", "--snapshot", "opened")
        ctl(client, "save", tmp_path / "new.atoll", "--snapshot", "opened")
        saved = state_of(tmp_path / "new.atoll")
        lost = [f"{name}.{column}" for name, table in contents["state"].items()
                for column, cells in table["columns"].items()
                if saved.get(name, {"columns": {}})["columns"].get(column) != cells]
        assert lost == []
        client.world.step(last_hash(release)["tick"] - contents["tick"])
        assert client.world.state()["failed_queued_commands"] == 0


@each_release
def test_its_journal_is_recovered(release, tmp_path, caplog):
    shutil.copytree(release / "state", tmp_path / "state")
    with atoll.launch(paused=True, threads=1, flags=["--state-dir", tmp_path / "state"], timeout=30) as client:
        expect_the_end_of_the_run(client, release)
        assert [snapshot["name"] for snapshot in client.snapshot.list()["snapshots"]] == ["busy"]
    assert "left out" not in caplog.text


@each_release
def test_its_recording_plays(release):
    with atoll.launch(paused=True, threads=1, timeout=30) as client:
        ctl(client, "replay", release / "run.rec", "--restore")
        expect_the_end_of_the_run(client, release)
