"""Drives the daemon at $ATOLL_SOCKET, which is paused, with pynvim's MessagePack-RPC client as it comes."""

import os

from pynvim.msgpack_rpc import socket_session  # type: ignore


class Refusal(Exception):
    pass


# It begins with a notification for Neovim, which the daemon must pass over.
session = socket_session(os.environ["ATOLL_SOCKET"])
session.error_wrapper = Refusal


def refusal(*call):
    try:
        session.request(*call)
    except Refusal as error:
        return error.args[0]["code"], error.args[0].get("field")


def notification(method):
    kind, name, (params,) = session.next_message()
    assert (kind, name) == ("notification", method), (kind, name)
    return params


assert session.request("hello")["role"] == "authority"
shape = {"type": "sphere", "radius": 0.5}
data = {"text": "\u00e9", "bytes": b"\xff\x00", "list": [1, 2.5, None, True]}
params = {"shape": shape, "position": [0, 100, 0], "user_id": 2**64 - 1, "user_data": data}
ball = session.request("body.create", params)
assert session.request("world.step", {"ticks": 60}) == {"tick": 60}
report = session.request("body.get", {"body": ball["id"]})
assert abs(report["velocity"][1] + 9.81) < 1e-3, report
assert (report["user_id"], report["user_data"]) == (2**64 - 1, data), report

assert refusal("body.get", {"body": "nobody"}) == ("not_found", "body")
assert refusal("body.set", {"body": ball["id"], "mass": -1}) == ("invalid", "mass")
assert refusal("body.fly") == ("unknown_method", None)

# A reply that takes many reads, and one that comes with a descriptor.
assert "body.create" in repr(session.request("api"))
assert session.request("state.attach")

session.request("events.subscribe", {"types": ["destroyed"]})
session.request("body.destroy", {"body": ball["id"]}, async_=True)
assert [event["type"] for event in notification("events")["events"]] == ["destroyed"]

session.request("hook.set", {"before": True, "deadline": 60})
session.request("world.resume", async_=True)
for tick in (60, 61):
    call = notification("hook")
    assert call["tick"] == tick, call
    session.request("hook.done", {"call": call["call"]}, async_=True)
print("done")
