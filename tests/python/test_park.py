import os
import re
import subprocess
import sys

import atoll


def test_the_run_rides_every_feature_and_ends_on_the_board(root):
    with atoll.launch(paused=True, threads=1, timeout=30) as sim:
        events = sim.event_cursor(["ride_jump", "rider_thrown"])
        run = subprocess.run([sys.executable, root / "examples/park.py", "--step"], text=True, capture_output=True,
                             env={**os.environ, "ATOLL_SOCKET": str(sim.socket)})
        assert run.returncode == 0, run.stdout + run.stderr
        assert [event.get("cause", "jump") for event in events] == ["jump", "jump", "crash"]
        board = sim.skateboard.get("board")
        assert board["riding"] and board["feedback"]["wheels_down"] == 4 and board["input"]["push"] == 0

    def figures(words):
        line, = (line for line in run.stdout.splitlines() if words in line)
        return [float(figure) for figure in re.findall(r"\d+\.\d", line)]

    assert figures("up the bank")[0] > 0.7 and figures("up the quarter pipe")[0] > 1.2
    pumped = figures("pumps the half pipe")
    assert pumped[0] < 3 and pumped[-1] > 3.3  # from the curve to over the lip
    assert 0.3 <= figures("jumps")[0] <= 0.7
    assert figures("grinds")[0] > 1.5 and figures("holds a manual")[0] > 2
    before, after = figures("powerslides")
    assert after < before - 1
