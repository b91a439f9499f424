"""The package as pip installs it, with no network, used away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

PROGRAM = """
import atoll, atoll.cartpole, importlib.metadata, pathlib
with atoll.launch(paused=True) as sim:
    sim.world.step(3)
    assert sim.frames().copy().tick == 3 and sim.hello()["version"] == importlib.metadata.version("atoll")
print(pathlib.Path(atoll.__file__).parent)
"""


def run(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.strip()


def pip(*words):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run(sys.executable, "-m", "pip", *words, "--quiet", "--no-index", "--no-deps", "--no-build-isolation",
        "--no-cache-dir", "--disable-pip-version-check", env=environment | {"PIP_ROOT_USER_ACTION": "ignore"})


@pytest.fixture
def source(root, tmp_path):
    shutil.copytree(root / "clients/python", tmp_path / "source/clients/python")
    shutil.copy(root / "pyproject.toml", tmp_path / "source")
    return tmp_path / "source"


def check_installs(requirement, folder):
    pip("install", "--no-compile", "--target", folder / "site", requirement)
    environment = {"PYTHONPATH": str(folder / "site"), "PATH": f"{os.path.dirname(os.environ['ATOLLD'])}:{os.defpath}"}
    assert run(sys.executable, "-c", PROGRAM, cwd=folder, env=environment) == str(folder / "site/atoll")
    assert (folder / "site/atoll/py.typed").exists() and len(list((folder / "site").iterdir())) == 2


def test_it_installs_from_a_wheel(source, tmp_path):
    pip("wheel", "--wheel-dir", tmp_path, source / "clients/python")
    (wheel,) = tmp_path.glob("atoll-*-py3-none-any.whl")
    check_installs(wheel, tmp_path)


def test_it_installs_from_the_repositorys_url(source, tmp_path):
    (source / "build/lib").mkdir(parents=True)
    (source / "build/lib/libatoll.a").touch()  # as in a checkout that has been built
    for words in (["init"], ["add", "."], ["commit", "--message", "Begin"]):
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main",
            "-c", "commit.gpgsign=false", *words, cwd=source)
    check_installs(f"git+{source.as_uri()}", tmp_path)


def test_the_two_descriptions_agree(root):
    assert (root / "clients/python/pyproject.toml").read_text() in (root / "pyproject.toml").read_text()
