import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "clients/python"))
os.environ["PYTHONPATH"] = sys.path[0]
os.environ.setdefault("ATOLLD", str(ROOT / "build/atolld"))

import atoll  # noqa: E402


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def sim():
    """A paused daemon with a ball of 2 kg, whose bottom is 4.5 m above the ground."""
    scene = {"bodies": [
        {"name": "ground", "type": "static", "position": [0, -1, 0],
         "shape": {"type": "box", "half_extents": [50, 1, 50]}},
        {"name": "ball", "position": [0, 5, 0], "mass": 2, "shape": {"type": "sphere", "radius": 0.5}}]}
    with atoll.launch(scene, paused=True, threads=1, timeout=30) as client:
        yield client
