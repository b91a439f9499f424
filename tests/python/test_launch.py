import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import atoll
from atoll.process import find_atolld

# It forks a child that outlasts it, until the test closes their standard input.
LAUNCHER = """
import atoll, os, sys
sim = atoll.launch(threads=1)
if os.fork():
    print(sim.daemon.status()["pid"], sim.socket, flush=True)
sys.stdin.read()
"""


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())  # a zombie's is empty
    except OSError:
        return False


def test_the_daemon_ends_with_a_process_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", LAUNCHER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as launcher:
        pid, socket = launcher.stdout.readline().decode().split()
        assert is_running(pid)
        launcher.kill()
        deadline = time.monotonic() + 10
        while is_running(pid) or Path(socket).parent.exists():
            assert time.monotonic() < deadline
            time.sleep(0.005)


FORKER = """
import atoll, os, select
with atoll.launch(paused=True, threads=1) as sim, sim.event_stream() as events:
    sim.body.create("first", type="static")
    select.select([events], [], [])
    if os.fork() == 0:
        try:
            events.poll()
        except atoll.Disconnected as error:
            print(error, sim.connect_again().body.get("first")["name"])
    else:
        os.wait()
        print(events.next(10)["name"], sim.world.step()["tick"])
"""


def test_a_forked_child_takes_nothing_from_its_parent():
    output = subprocess.run([sys.executable, "-c", FORKER], check=True, stdout=subprocess.PIPE, text=True).stdout
    assert output.endswith("`connect_again` first\nfirst 1\n")


def test_the_daemon_outlasts_its_thread_and_ends_with_its_last_user():
    with ThreadPoolExecutor() as pool:
        sim = pool.submit(atoll.launch, threads=1).result()
    pid, folder = sim.daemon.status()["pid"], Path(sim.socket).parent
    frames = sim.frames()
    del sim
    assert frames.next(10).tick < frames.next(10).tick
    del frames
    assert not folder.exists() and not is_running(pid)


def test_closing_ends_the_daemon(root):
    with atoll.launch(root / "examples/yard.json") as sim:
        pid = sim.daemon.status()["pid"]
        assert sim.body.get("crate")
    assert not is_running(pid)
    pytest.raises(atoll.Disconnected, sim.world.state)


def test_a_failure_to_start_is_explained(tmp_path):
    pytest.raises(atoll.LaunchFailed, atoll.launch, tmp_path / "missing.json").match("missing.json")
    pytest.raises(atoll.LaunchFailed, atoll.launch, threads=0).match("--threads takes 1 to 256")
    pytest.raises(atoll.LaunchFailed, atoll.launch, flags=["--threads", 0]).match("--threads takes 1 to 256")
    pytest.raises(atoll.Invalid, atoll.launch, [{"type": "static"}])


def test_atolld_is_found_by_variable_then_checkout_then_path(tmp_path, monkeypatch):
    built, on_path = tmp_path / "build/atolld", tmp_path / "bin/atolld"
    monkeypatch.setattr(atoll.process, "__file__", str(tmp_path / "clients/python/atoll/process.py"))
    monkeypatch.setenv("PATH", str(on_path.parent))
    monkeypatch.setenv("ATOLLD", str(built))
    pytest.raises(atoll.LaunchFailed, find_atolld).match("ATOLLD names")
    monkeypatch.delenv("ATOLLD")
    pytest.raises(atoll.LaunchFailed, find_atolld).match("cannot find atolld")
    for program in (on_path, built):
        program.parent.mkdir()
        program.touch(0o700)
        assert find_atolld() == str(program)
    monkeypatch.setenv("ATOLLD", str(on_path))
    assert find_atolld() == str(on_path)
