"""Several calls in one message, applied between the same two ticks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from . import methods, values
from .errors import refusal
from .layouts import PARAMS, RESULTS
from .namespace import Namespace, Send
from .values import Record

Params = ParamSpec("Params")
Result = TypeVar("Result")


class Pending(Generic[Result]):
    """A call in a batch."""

    def __init__(self, method: str, params: Record) -> None:
        self.method, self.params = method, params
        self.reply: Record | None = None

    @property
    def result(self) -> Result:
        """Its result once the batch is sent. If this call was refused, it raises that."""
        if self.reply is None:
            raise RuntimeError(f"the batch with this {self.method} has not been sent")
        if self.reply.get("error"):
            raise refusal(self.reply["error"])
        result: Result = values.unpack(self.reply.get("result"), RESULTS.get(self.method, {}))
        return result


class Batch:
    """It is sent as its `with` block ends, unless by an exception. A refused call does not stop the others.

        with sim.batch() as batch:
            batch.add(sim.body.impulse, "crate", [0, 50, 0])
            crate = batch.add(sim.body.get, "crate")
        print(crate.result["velocity"])
    """

    def __init__(self, send: Send, world: str, terms: Record, check: bool) -> None:
        self._send, self._world, self._terms, self._check = send, world, terms, check
        self._calls: list[Pending[Any]] = []

    def add(self, method: Callable[Params, Result], /, *args: Params.args, **kwargs: Params.kwargs) -> Pending[Result]:
        """Adds a call of one of a client's methods, such as `sim.body.get`, in that client's world."""
        namespace, function = getattr(method, "__self__", None), getattr(method, "__func__", None)
        if function is None or function.__module__ != methods.__name__ or not isinstance(namespace, Namespace):
            raise TypeError(f"a batch takes one of the daemon's methods, such as sim.body.get, and not {method!r}")
        function(Namespace(self.call, namespace._world), *args, **kwargs)
        return self._calls[-1]

    def call(self, method: str, params: Record | None = None, /, **more: Any) -> Pending[Any]:
        """Adds a call of any method by its name."""
        given = {"world": self._world, **(params or {}), **more}
        # Encoded now, so that an array which is then changed or reused still goes as it was.
        self._calls.append(Pending(method, values.freeze(values.pack(given, PARAMS.get(method, {})))))
        return self._calls[-1]

    def send(self) -> None:
        """Sends the calls so far. Then it raises the first refusal, unless the batch was made without `check`."""
        calls, self._calls = self._calls, []
        replies = self._send("batch", {**self._terms, "calls": [(call.method, call.params) for call in calls]})
        for call, reply in zip(calls, replies):
            call.reply = reply
        for reply in replies:
            if self._check and reply.get("error"):
                raise refusal(reply["error"])

    def __enter__(self) -> Batch:
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        if kind is None and self._calls:
            self.send()
