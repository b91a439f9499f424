"""What a program can rely on in a version, and whether a later version still gives it."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PROGRAMS = ["atolld", "atollctl", "atoll-bench", "atoll-import", "atoll-view"]
HEADER = Path(__file__).resolve().parents[2] / "clients/c/atoll.h"
# The library owns these and gives out one at a time. Any other structure's size is compiled into its users.
GROWING = ["AtollFrame", "AtollEvent"]
PROSE = {"doc", "summary", "details"}
# Of a type: what must stay as it is, the lists that may grow, and the bounds that may be lifted.
FIXED = ["type", "unit", "default", "cell", "width", "or_name", "or_number"]
LISTS = ["choices", "only_for", "or_words"]
BOUNDS = {"min": -1, "max": 1, "max_items": 1}


def output(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True).stdout


def flags(build: Path) -> dict[str, list[str]]:
    """Of each program, and those that each verb of atollctl has besides."""
    found = {name: set(re.findall(r"--[a-z][a-z-]*", output(build / name, "--help"))) for name in PROGRAMS}
    for verb in re.findall(r"^  ([a-z][a-z-]*(?: [a-z][a-z-]*)?)(?: |$)", output(build / "atollctl", "help"), re.M):
        if not verb.startswith("atollctl"):
            offered = output(build / "atollctl", "--complete", *verb.split(), "--").split()
            found[f"atollctl {verb}"] = set(offered) - found["atollctl"]
    return {name: sorted(words) for name, words in found.items()}


def library() -> dict[str, str]:
    """The text of each of libatoll's functions, constants and structures."""
    text = " ".join(re.sub(r"//.*|^#.*", "", HEADER.read_text(), flags=re.M).split())
    return {**{name: whole for whole, name in re.findall(r"(\w[\w *]*\b(atoll_\w+)\(.*?\));", text)},
            **dict(re.findall(r"(ATOLL_\w+) = (\d+)", text)),
            **{name: fields for fields, name in re.findall(r"typedef struct { (.*?) } (\w+);", text)}}


def bare(entry: Json) -> Json:
    """A method or a type, without its prose. What is false is left out too, unless it is a default."""
    kept = {key: value for key, value in entry.items() if key not in PROSE and value is not None}
    for key, value in kept.items():
        if key in ("params", "fields"):
            kept[key] = {name: bare(field) for name, field in value.items()}
        elif key in ("item", "result"):
            kept[key] = bare(value)
    return {key: value for key, value in kept.items() if value is not False or key == "default"}


def describe(build: Path, api: Json) -> Json:
    schema = {part: {name: bare(entry) for name, entry in api[part].items()} for part in ("methods", "types")}
    return {"flags": flags(build), "library": library(), **schema}


def as_text(interface: Json) -> str:
    """JSON, with a line for each entry."""
    def lines(entries: Json) -> str:
        return ",\n".join(json.dumps({name: entry}, separators=(",", ":"))[1:-1] for name, entry in entries.items())
    return "{" + ",\n".join(f'"{part}":{{\n{lines(entries)}}}' for part, entries in interface.items()) + "}\n"


class Comparison:
    """`sent` is whether a type is of what a program sends, or of what it gets."""

    def __init__(self, old: Json, new: Json) -> None:
        self.old, self.new = old, new
        self.followed: set[tuple[str, bool]] = set()

    def breaks(self) -> Iterator[str]:
        for part in ("flags", "library", "methods"):
            yield from (f"{name} is gone" for name in self.old[part] if name not in self.new[part])
        for name, words in self.old["flags"].items():
            yield from (f"{name} {word} is gone" for word in words if word not in self.new["flags"].get(name, words))
        for name, text in self.old["library"].items():
            later = self.new["library"].get(name, text)
            if text != (later[:len(text)] if name in GROWING else later):
                yield f"{name} has changed"
        for name, old in self.old["methods"].items():
            new = self.new["methods"].get(name, old)
            yield from (f"{name}: {key} has changed" for key in ("access", "batchable") if not same(old, new, key))
            yield from self.of_fields(name, old["params"], new["params"], sent=True)
            yield from self.of_type(f"{name}.result", old.get("result", {}), new.get("result", {}), sent=False)

    def of_fields(self, place: str, old: Json, new: Json, sent: bool) -> Iterator[str]:
        for name in {**old, **new}:
            was_required, is_required = ("required" in fields.get(name, {}) for fields in (old, new))
            if name not in new:
                yield f"{place}.{name} is gone"
            elif was_required != is_required and is_required == sent:
                yield f"{place}.{name} " + ("must now be given" if sent else "may now be missing")
            elif name in old:
                yield from self.of_type(f"{place}.{name}", old[name], new[name], sent)

    def of_type(self, place: str, old: Json, new: Json, sent: bool) -> Iterator[str]:
        if not old:
            return
        changed = [key for key in FIXED if not same(old, new, key)]
        changed += [key for key in LISTS if not set(old.get(key, [])) <= set(new.get(key, old.get(key, [])))]
        if sent:
            changed += [key for key, side in BOUNDS.items()
                        if key in new and (key not in old or side * new[key] < side * old[key])]
        if ("or_nil" in old) != ("or_nil" in new) and ("or_nil" in old) == sent:
            changed.append("or_nil")
        yield from (f"{place}: {key} has changed" for key in changed)
        yield from self.of_fields(place, old.get("fields", {}), new.get("fields", {}), sent)
        yield from self.of_type(f"{place}[]", old.get("item", {}), new.get("item", {}), sent)
        name = old["type"]
        if name in self.old["types"] and not changed and (name, sent) not in self.followed:
            self.followed.add((name, sent))
            yield from self.of_fields(name, self.old["types"][name]["fields"], self.new["types"][name]["fields"], sent)


def same(old: Json, new: Json, key: str) -> bool:
    return key not in old or new.get(key) == old[key]


def breaks(old: Json, new: Json) -> list[str]:
    """Each way in which a program that was written against `old` could fail with `new`."""
    return list(Comparison(old, new).breaks())
