import re
import subprocess
import sys


def test_the_example_is_corrected_only_for_the_shove(root):
    output = subprocess.run([sys.executable, root / "examples/predict.py"], check=True, text=True,
                            capture_output=True).stdout
    # The shove comes at tick 90, and the news takes 6 more.
    assert re.fullmatch(r"tick 96: corrected by 0\.[1-9]\d m\n", output)
