#!/usr/bin/env python3
"""Follows a page of the docs as a newcomer would, and fails if one of its commands does.

Its `sh` blocks run in order in one shell, at the top of a scratch copy of the checkout that is already built. Blocks
that are fenced as `sh manual` are left out. A block after a paragraph that ends with "`FILE`:" is saved as that file,
or appended to it if the paragraph says "add" or "append". The home folder and the daemon's socket are private.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
SECONDS = 120

BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"`([\w./-]+\.\w+|Makefile)`:$")
WAYS_OUT = re.compile(r"--socket|ATOLL_SOCKET|XDG_RUNTIME_DIR|\bsystemctl\b|\bsudo\b")

# The goals that CI runs by themselves do nothing here, so that a test never starts the tests.
MAKE = """#!/bin/sh
goal=all private=
for word; do
    case $word in
    PREFIX={scratch}/* | DESTDIR={scratch}/*) private=yes ;;
    -* | *=*) ;;
    *) goal=$word ;;
    esac
done
case $goal$private in
all | test | demo) ;;
installyes | uninstallyes) exec {make} -s -C {source} BUILD={build} "$@" ;;
*) echo "make $*: a page may only build, test, demo, or install under its own home" >&2 && exit 1 ;;
esac
"""


def script_of(page: str) -> str:
    steps, end = [], 0
    for block in BLOCK.finditer(page):
        paragraph = page[end:block.start()].strip().rpartition("\n\n")[2]
        fence, text, end = block[1].split(), block[2], block.end()
        if fence == ["sh"]:
            if way_out := WAYS_OUT.search(text):
                sys.exit(f"a block with {way_out[0]} could reach beyond the scratch folder; fence it as `sh manual`")
            steps.append(text)
        elif fence[:1] != ["sh"] and (name := FILE_NAME.search(paragraph)):
            arrow = ">>" if re.search(r"\b(add|append)\b", paragraph, re.IGNORECASE) else ">"
            steps.append(f"cat {arrow} {name[1]} <<'END OF THE BLOCK'\n{text}END OF THE BLOCK\n")
    if not steps:
        sys.exit("the page has no commands")
    return "".join(steps)


def copy_checkout(build: Path, checkout: Path) -> None:
    shutil.copytree(SOURCE, checkout, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    (checkout / "build").mkdir()
    for entry in build.iterdir():
        (checkout / "build" / entry.name).symlink_to(entry)


def furnish(build: Path, scratch: Path) -> dict[str, str]:
    """Makes the private folders and the stand-in programs, and returns the whole environment."""
    folders = {name: scratch / name.lower() for name in ("HOME", "TMPDIR", "XDG_RUNTIME_DIR", "PATH")}
    for folder in folders.values():
        folder.mkdir(mode=0o700)
    paths = {"scratch": scratch, "make": shutil.which("make"), "source": SOURCE,
             "build": os.path.relpath(build, SOURCE)}
    programs = {"make": MAKE.format(**{name: shlex.quote(str(path)) for name, path in paths.items()}),
                "python3": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'}
    for name, text in programs.items():
        (folders["PATH"] / name).write_text(text)
        (folders["PATH"] / name).chmod(0o700)
    return {**{name: str(folder) for name, folder in folders.items()},
            "PATH": f"{folders['PATH']}:{os.environ['PATH']}", "ATOLL_SOCKET": str(scratch / "atoll.sock"),
            "LANG": "C.UTF-8", "PIP_NO_INDEX": "1", "PYTHONDONTWRITEBYTECODE": "1"}


def follow(page: Path, build: Path, scratch: Path) -> str | None:
    """Returns what went wrong, if anything."""
    script, log = scratch / "page.sh", scratch / "log"
    script.write_text(script_of(page.read_text()))
    copy_checkout(build, scratch / "atoll")
    environment = furnish(build, scratch)
    with log.open("w") as output:
        shell = subprocess.Popen(["bash", "-ex", "-o", "pipefail", script], cwd=scratch / "atoll", env=environment,
                                 stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)
    try:
        fault = f"a command failed with status {shell.returncode}" if shell.wait(SECONDS) else None
    except subprocess.TimeoutExpired:
        fault = f"it did not end in {SECONDS} s"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
        shell.wait()
        stop = subprocess.run([build / "atollctl", "stop"], env=environment, capture_output=True)
    if not fault and stop.returncode == 0:
        fault = "it left its daemon running"
    return fault and f"{log.read_text(errors='replace')[-4000:]}{page}: {fault}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("page", type=Path)
    parser.add_argument("--build", type=Path, default=SOURCE / "build")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the page's daemon is still stopped
    with tempfile.TemporaryDirectory() as scratch:
        if fault := follow(options.page, options.build.resolve(), Path(scratch)):
            sys.exit(fault)
    print(f"{options.page} works as written.")


if __name__ == "__main__":
    main()
