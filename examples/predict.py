"""A player predicts its character ahead of a server that is 100 ms away, and is corrected when the server shoves it.

Both daemons are stepped by hand here, and two queues stand for the network.

    PYTHONPATH=clients/python python3 examples/predict.py
"""

import math
from collections import deque
from typing import Any

import atoll

DELAY = 6  # ticks, each way
LEVEL = {"bodies": [{"type": "static", "position": [0, -1, 0], "shape": {"type": "box", "half_extents": [50, 1, 50]}}],
         "characters": [{"name": "ann", "position": [0, 0, 0]}]}


def main() -> None:
    with atoll.launch(LEVEL, paused=True) as server, atoll.launch(paused=True) as player:
        player.world.create("mirror", kind="replica", paused=True)
        player.world.create("own", kind="cosmetic", parent="mirror")
        mirror, own = player.in_world("mirror"), player.in_world("own")
        cursor = mirror.world.apply(server.world.delta()["delta"])["cursor"]
        own.character.predict(server.character.export("ann")["export"] or b"")

        inputs: list[Any] = []  # one for each tick
        downlink: deque[tuple[bytes, Any]] = deque()
        for tick in range(180):
            # The player acts at once.
            inputs.append({"velocity": [3 * math.cos(tick / 30), 0, 3 * math.sin(tick / 30)]})
            own.character.move("ann", **inputs[tick])
            mirror.world.step()

            # The server hears of it later.
            if tick >= DELAY:
                if tick == 90:
                    server.body.impulse("ann.body", [300, 0, 0])
                server.character.move("ann", **inputs[tick - DELAY])
                server.world.step()
                delta = server.world.delta(since=cursor)
                cursor = delta["cursor"]
                downlink.append((delta["delta"], server.character.state("ann")))

            # Its answer comes later still. The player goes back to that, and replays what it has done since.
            if len(downlink) > DELAY:
                changes, truth = downlink.popleft()
                mirror.world.apply(changes)
                replay = own.character.replay("ann", inputs[truth["tick"]:], state=truth["state"])
                if replay["correction"] > 0:
                    print(f"tick {tick}: corrected by {replay['correction']:.2f} m")


if __name__ == "__main__":
    main()
