"""Writes the package's methods, result types and layouts from the daemon's schema. `make python` runs it.

Usage: reference --api | generate.py FOLDER
"""

from __future__ import annotations

import json
import keyword
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgpack  # type: ignore

Schema = dict[str, Any]

WIDTH = 120
NOTICE = "Made from the schema by `make python`; do not edit."

# Other optional params go by keyword alone, so that the schema is free to reorder them.
ALSO_POSITIONAL = {"body.create": "name", "body.impulse": "impulse", "body.force": "force", "world.step": "ticks",
                   "body.teleport": "position", "body.add_velocity": "velocity", "clones.step": "actions"}
# The client has a better form of it.
BY_HAND = {"batch"}
# Better names than those that would be made.
RENAMED = {"EventsReadResultEventsItem": "Event"}
# What a command that has no result of its own gives, when `at_tick` queues it.
QUEUED: Schema = {"type": "record", "or_nil": True, "fields": {
    "queued": {"type": "integer", "doc": "Its number, for `queue.get` and `queue.cancel`."},
    "tick": {"type": "integer", "doc": "At which it will be applied."}}}

PARAM_TYPES = {"boolean": "Flag", "integer": "Integer", "number": "Number", "name": "str", "text": "str",
               "reference": "Reference", "any": "Any", "user_data": "Any",
               **dict.fromkeys(("vector", "direction", "rotation", "interval", "pair"), "Vector"),
               **dict.fromkeys(("points", "indices", "floats", "bytes"), "Array")}
RESULT_TYPES = {"boolean": "bool", "integer": "int", "number": "float", "name": "str", "text": "str",
                "reference": "int | str", "bytes": "bytes", "any": "Any", "user_data": "Any",
                **dict.fromkeys(("vector", "direction", "rotation", "interval", "pair"), "list[float]")}
CELLS_OF_KIND = {"points": ("f32", 3), "indices": ("u32", 3), "floats": ("f32", 1)}


def cells(schema: Schema) -> tuple[str, int] | None:
    return (schema["cell"], schema["width"]) if "cell" in schema else CELLS_OF_KIND.get(schema["type"])


def dtype_code(cell: str) -> str:
    return "?" if cell == "bool" else f"<{cell[0]}{int(cell[1:]) // 8}"


def dtype_name(cell: str) -> str:
    return "bool_" if cell == "bool" else {"u": "uint", "i": "int", "f": "float"}[cell[0]] + cell[1:]


def camel(name: str) -> str:
    return "".join(word.capitalize() for word in re.split(r"[._]", name))


def identifier(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


def literal(choices: Iterable[str]) -> str:
    return f"Literal[{', '.join(map(json.dumps, choices))}]"


def fill(start: str, items: Iterable[str], end: str) -> list[str]:
    """Items with commas between, on as few lines as will hold them."""
    lines, indent = [start], " " * len(start)
    for item in items:
        if len(lines[-1]) > len(start) and len(lines[-1]) + len(item) + len(end) + 1 > WIDTH:
            lines[-1:] = [lines[-1].rstrip(), indent]
        lines[-1] += item + ", "
    return [*lines[:-1], lines[-1].removesuffix(", ") + end]


def wrap(text: str, first: int, rest: int) -> list[str]:
    return textwrap.wrap(text.replace("\\", "\\\\"), WIDTH - 3, initial_indent=" " * first,
                         subsequent_indent=" " * rest, break_long_words=False, break_on_hyphens=False)


def docstring(text: str, indent: int, more: Iterable[str] = ()) -> list[str]:
    lines = [*wrap('"""' + text + " " * text.endswith('"'), indent, indent), *more]
    return [lines[0] + '"""'] if len(lines) == 1 and not text.endswith('"') else [*lines, " " * indent + '"""']


def explain(field: Schema) -> str:
    notes = [field["unit"]] if "unit" in field else []
    if "default" in field:
        notes.append(f"default {field['default']!r}".replace("'", '"'))
    return f"{field['doc']} ({'; '.join(notes)})" if notes else str(field["doc"])


def module(summary: str, imports: list[str], body: Iterable[str]) -> str:
    return "\n".join([f'"""{summary} {NOTICE}"""', "", "from __future__ import annotations", "", *imports, *body, ""])


class Generator:
    def __init__(self, api: Schema) -> None:
        self.api = api
        self.methods = {name: method for name, method in api["methods"].items() if name not in BY_HAND}
        self.records: dict[str, list[str]] = {}
        self.choices: dict[tuple[str, ...], str] = {}

    def files(self) -> dict[str, str]:
        methods = module("Every method of the daemon.", [
            "import builtins", "from collections.abc import Mapping, Sequence", "from typing import Any, Literal", "",
            "from numpy.typing import NDArray", "", "from . import results", "from .namespace import Namespace, Send",
            "from .values import Array, Flag, Integer, Number, Record, Reference, Vector"], list(self.namespaces()))
        aliases = [line for choices, name in self.choices.items()
                   for line in fill(f"{name} = Literal[", map(json.dumps, choices), "]")]
        results = module("The types of the methods' results, which are plain dicts.", [
            "from typing import Any, Literal, TypedDict", "", "import numpy as np", "from numpy.typing import NDArray"],
            ["", *aliases, *(line for record in self.records.values() for line in ("", "", *record))])
        layouts = module("Where the packed arrays are.", ["from .values import Cells, Layout"], self.layouts())
        if "builtins." not in methods:
            methods = methods.replace("import builtins\n", "")
        return {"methods.py": methods, "results.py": results, "layouts.py": layouts}

    def choice(self, schema: Schema, name: str, prefix: str) -> str:
        """A few are spelt out, and more have a name."""
        if len(literal(schema["choices"])) <= 60:
            return literal(schema["choices"])
        name = "EventType" if "contact_begin" in schema["choices"] else name
        return prefix + self.choices.setdefault(tuple(schema["choices"]), name)

    def param_type(self, schema: Schema, name: str) -> str:
        kind = schema["type"]
        if "cell" in schema:
            return "Array"
        if kind == "choice":
            return self.choice(schema, name, "results.")
        if kind == "list":
            item = self.param_type(schema["item"], name)
            return f"Sequence[{item}]" + " | NDArray[Any]" * (item in ("Integer", "Number", "Reference", "Vector"))
        if kind == "table":
            return f"Mapping[str, {self.param_type(schema['item'], name)}]"
        others = ["str"] * ("or_name" in schema) + ["Number"] * ("or_number" in schema)
        others += [literal(schema["or_words"])] if "or_words" in schema else []
        return " | ".join([PARAM_TYPES.get(kind, "Record"), *others])

    def result_type(self, schema: Schema, name: str, prefix: str = "") -> str:
        kind = schema["type"]
        if packed := cells(schema):
            return f"NDArray[np.{dtype_name(packed[0])}]"
        if "or_number" in schema or "or_words" in schema:
            return "Any"
        if kind == "choice":
            return self.choice(schema, name, prefix)
        if kind in ("list", "table"):
            item = self.result_type(schema["item"], name + "Item", prefix)
            return f"list[{item}]" if kind == "list" else f"dict[str, {item}]"
        if kind == "record":
            return prefix + self.record(RENAMED.get(name, name), schema)
        if kind in self.api["types"]:
            return prefix + self.record(camel(kind), self.api["types"][kind])
        return RESULT_TYPES[kind]

    def record(self, name: str, schema: Schema) -> str:
        if name in self.records:
            return name
        if not all(key.isidentifier() and not keyword.iskeyword(key) for key in schema["fields"]):
            keys = (f'"{key}": Any' for key in schema["fields"])
            self.records[name] = fill(f'{name} = TypedDict("{name}", {{', keys, "})")
            return name
        lines = self.records[name] = [f"class {name}(TypedDict):"]
        for key, field in schema["fields"].items():
            kind = self.result_type(field, name + camel(key))
            may_be_nil = "or_nil" in field or re.search(r"\bnil\b", field["doc"], re.IGNORECASE)
            lines.append(f"    {key}: {kind}{' | None' if may_be_nil and kind != 'Any' else ''}")
            lines += docstring(explain(field), 4)
        return name

    def method(self, name: str, method: Schema) -> Iterator[str]:
        params = {key: field for key, field in method["params"].items() if key != "packed"}
        first = [key for key, field in params.items() if field["required"]]
        first += [ALSO_POSITIONAL[name]] if name in ALSO_POSITIONAL else []
        rest = [key for key in params if key not in first]

        def declare(key: str) -> str:
            kind = self.param_type(params[key], camel(name) + camel(key))
            return f"{identifier(key)}: {kind}{'' if params[key]['required'] else ' | None = None'}"

        result = method["result"] or (QUEUED if "at_tick" in params else None)
        title = "Queued" if result is QUEUED else camel(name) + "Result"
        returns = self.result_type(result, title, "results.") if result else "None"
        returns += " | None" if result and "or_nil" in result else ""
        yield f"    def {identifier(name.rpartition('.')[2])}("
        yield from fill(" " * 8, ["self", *map(declare, first), "*", *map(declare, rest)], ",")
        yield f"    ) -> {returns}:"
        notes = ["", *wrap(method["details"], 8, 8)] if method["details"] else []
        described = [key for key in first + rest if key not in ("world", "at_tick", "if_revision")]
        notes += ["", "        Args:"] if described else []
        notes += [line for key in described for line in wrap(f"{identifier(key)}: {explain(params[key])}", 12, 16)]
        yield from docstring(method["summary"], 8, notes)
        entries = [f'"{key}": {identifier(key)}' for key in first + rest]
        entries += ['"packed": True'] * ("packed" in method["params"])
        yield f'        result: {returns} = self._call("{name}", {{'
        yield from fill(" " * 12, entries, "})")
        yield "        return result"

    def namespaces(self) -> Iterator[str]:
        nouns: dict[str, list[str]] = {}
        for name in sorted(self.methods, key=lambda name: "." not in name):
            nouns.setdefault(name.rpartition(".")[0], []).append(name)
        for noun, names in nouns.items():
            yield from ("", "", f"class {camel(noun)}Methods(Namespace):")
            if not noun:
                yield from ("    def __init__(self, send: Send, world: str) -> None:",
                            "        super().__init__(send, world)")
                yield from (f"        self.{each} = {camel(each)}Methods(send, world)" for each in nouns if each)
            for index, name in enumerate(names):
                yield from [""] * (index > 0 or not noun)
                # Within its class, a method called `list` hides the type.
                yield from (re.sub(r"(->|result:) list\[", r"\1 builtins.list[", line)
                            for line in self.method(name, self.methods[name]))

    def layout(self, fields: Schema, named: dict[str, list[str]], sending: bool) -> list[str]:
        """The entries for the fields that hold packed arrays. Those of named records are added to `named`."""
        def place(schema: Schema) -> str | None:
            kind = schema["type"]
            if packed := cells(schema) or (("u8", 1) if kind == "bytes" and sending else None):
                return f'Cells("{dtype_code(packed[0])}", {packed[1]})'
            if kind in ("list", "table"):
                item = place(schema["item"])
                return item and (item if kind == "list" else f'{{"*": {item}}}')
            if kind == "record":
                entries = self.layout(schema["fields"], named, sending)
                return f"{{{', '.join(entries)}}}" if entries else None
            if kind in self.api["types"]:
                constant = f"_{kind.upper()}{'' if sending else '_RESULT'}"
                if entries := self.layout(self.api["types"][kind]["fields"], named, sending):
                    named[constant] = entries
                    return constant
            return None

        return [f'"{key}": {found}' for key, field in fields.items() if (found := place(field))]

    def layouts(self) -> Iterator[str]:
        named: dict[str, list[str]] = {}
        params = {name: self.layout(method["params"], named, True) for name, method in self.methods.items()}
        results = {name: self.layout((method["result"] or {}).get("fields", {}), named, False)
                   for name, method in self.methods.items()}
        yield from ("", f'VERSION = "{self.api["version"]}"', "")
        for constant, entries in named.items():
            yield from fill(f"{constant}: Layout = {{", entries, "}")
        for title, table in (("PARAMS", params), ("RESULTS", results)):
            yield from ("", f"{title}: dict[str, Layout] = {{")
            for name, entries in table.items():
                yield from fill(f'    "{name}": {{', entries, "},") if entries else ()
            yield "}"


if __name__ == "__main__":
    for file_name, text in Generator(msgpack.unpack(sys.stdin.buffer)).files().items():
        (Path(sys.argv[1]) / file_name).write_text(text, encoding="utf-8")
