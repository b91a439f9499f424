"""Every method of the daemon. Made from the schema by `make python`; do not edit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from numpy.typing import NDArray

from . import results
from .namespace import Namespace, Send
from .values import Array, Flag, Integer, Number, Record, Reference, Vector


class LaneMethods(Namespace):
    def open(
        self, *, world: str | None = None,
    ) -> results.LaneOpenResult:
        """Get a fast lane: shared memory for this connection's messages.

        Its descriptor comes with the reply, by `SCM_RIGHTS`. Nothing changes until the client enters the lane.
        """
        result: results.LaneOpenResult = self._call("lane.open", {
            "world": world})
        return result


class DaemonMethods(Namespace):
    def status(
        self, *, world: str | None = None,
    ) -> results.DaemonStatusResult:
        """Get facts about the daemon."""
        result: results.DaemonStatusResult = self._call("daemon.status", {
            "world": world})
        return result

    def stop(
        self, *, world: str | None = None,
    ) -> None:
        """End the daemon, as SIGTERM does.

        It answers first.
        """
        result: None = self._call("daemon.stop", {
            "world": world})
        return result


class WorldMethods(Namespace):
    def create(
        self, name: str, *, kind: Literal["authoritative", "cosmetic", "replica"] | None = None,
        parent: str | None = None, paused: Flag | None = None, owned: Flag | None = None,
        budget: Integer | None = None, settings: Record | None = None, world: str | None = None,
    ) -> results.WorldCreateResult:
        """Make an empty world.

        It lasts until it is destroyed, unless it is `owned`.

        Args:
            name: Unique among the worlds.
            kind: A cosmetic world feels its parent, and cannot affect it. Only `world.apply` changes a replica.
                (default "authoritative")
            parent: Of a cosmetic world: an authoritative one or a replica. Left out, it is `main`.
            paused: Whether it waits for `world.step`. (default False)
            owned: Whether it ends when this connection closes. (default False)
            budget: Of a cosmetic world: the most bodies that it keeps. The oldest are removed to make room. Of a
                replica: the most that its source may have had at once; left out, 262,144.
            settings: Changes to the defaults, or to the parent's settings.
        """
        result: results.WorldCreateResult = self._call("world.create", {
            "name": name, "kind": kind, "parent": parent, "paused": paused, "owned": owned, "budget": budget,
            "settings": settings, "world": world})
        return result

    def destroy(
        self, *, world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a world, and its cosmetic worlds.

        `main` cannot be destroyed.
        """
        result: results.Queued | None = self._call("world.destroy", {
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, world: str | None = None,
    ) -> results.WorldListResult:
        """List the worlds."""
        result: results.WorldListResult = self._call("world.list", {
            "world": world})
        return result

    def load(
        self, scene: Record, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.WorldLoadResult:
        """Add a scene to the world, whole or not at all.

        Args:
            scene: What to add.
        """
        result: results.WorldLoadResult = self._call("world.load", {
            "scene": scene, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def pause(
        self, *, world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Stop the world's clock.

        It also ends any `world.step` in progress, which answers with the tick that it reached.
        """
        result: results.Queued | None = self._call("world.pause", {
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def resume(
        self, *, world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Start the world's clock.

        It also ends any `world.step` in progress, which answers with the tick that it reached.
        """
        result: results.Queued | None = self._call("world.resume", {
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def step(
        self, ticks: Integer | None = None, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.WorldStepResult:
        """Step a paused world.

        It first waits for any soft body that is pending, and answers once the frame is published. Other worlds and
        other connections go on meanwhile.

        Args:
            ticks: With 0, it only waits for builds, and publishes earlier edits. (default 1)
        """
        result: results.WorldStepResult = self._call("world.step", {
            "ticks": ticks, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def state(
        self, *, world: str | None = None,
    ) -> results.WorldStateResult:
        """Get the world's clock and counts.

        A cosmetic world that is slow to catch up is described as it was before its running step.
        """
        result: results.WorldStateResult = self._call("world.state", {
            "world": world})
        return result

    def settings(
        self, *, gravity: Vector | None = None, tick_rate: Number | None = None, time_scale: Number | None = None,
        max_catch_up_time: Number | None = None, max_catch_up_ticks: Integer | None = None,
        substeps: Integer | None = None, substep_boost: Integer | None = None, max_tree_joints: Integer | None = None,
        sleep: Flag | None = None, sleep_speed: Number | None = None, sleep_delay: Number | None = None,
        contact_hertz: Number | None = None, contact_damping_ratio: Number | None = None,
        joint_hertz: Number | None = None, joint_damping_ratio: Number | None = None,
        max_push_speed: Number | None = None, bounce_threshold: Number | None = None, max_speed: Number | None = None,
        max_spin: Number | None = None, recycle_distance: Number | None = None,
        bounds: Sequence[Vector] | NDArray[Any] | None = None, max_pairs: Integer | None = None,
        soft_substeps: Integer | None = None, soft_iterations: Integer | None = None, wind: Vector | None = None,
        wind_gusts: Number | None = None, air_density: Number | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Settings:
        """Change any settings, and get them all.

        With nothing to change, any role may call it.

        Args:
            gravity: A new world has [0, -9.81, 0]. (m/s²)
            tick_rate: A new world has 60. A cosmetic world keeps its parent's. (Hz)
            time_scale: Simulated seconds for each real one. A new world has 1. It and the next two pace the clock:
                they are not in the hash, and a cosmetic world keeps its parent's.
            max_catch_up_time: A world that falls behind catches up on this much real time, and drops the rest. A new
                world has 0.1. (s)
            max_catch_up_ticks: It catches up on this many ticks, if that is more. A new world has 4.
            substeps: More makes stacks and joints stiffer, and costs in proportion.
            substep_boost: An island that sags under a heavy load has its substeps doubled, up to this many times as
                many. A new world has 8.
            max_tree_joints: An assembly with no loops and at most this many joints is solved exactly, if it has a
                weld, a rigid motor, a threshold or very unequal masses. A new world has 128.
            sleep: Whether islands at rest stop being simulated. In a new world they do.
            sleep_speed: A body is at rest while no point of it moves faster. (m/s)
            sleep_delay: How long a whole island rests before it sleeps. (s)
            contact_hertz: Stiffness of contacts, capped by the rate of substeps. (Hz)
            contact_damping_ratio: Higher parts overlapping bodies more slowly.
            joint_hertz: Stiffness of joints, capped by the rate of substeps. (Hz)
            joint_damping_ratio: Higher closes a stretched joint more slowly.
            max_push_speed: The fastest that overlapping bodies are parted. (m/s)
            bounce_threshold: Slower impacts do not bounce. (m/s)
            max_speed: Faster dynamic bodies are slowed to it. (m/s)
            max_spin: The same for turning; a lone sphere may spin 20 times faster. (rad/s)
            recycle_distance: How far touching bodies move before they are collided afresh. (m)
            bounds: The low and high corners of a box, ±1,000 km in a new world. A moving body whose origin leaves it
                is disabled.
            max_pairs: Of colliders that are near each other. Past it, the newest pass through each other. Eight
                contacts between soft bodies count as one. A new world has the most.
            soft_substeps: Of soft bodies. More makes them stiffer in motion, and costs in proportion. A new world
                has 8.
            soft_iterations: Sweeps over a soft body's elements in a substep. A new world has 1.
            wind: Only soft bodies feel it. A new world has none. (m/s)
            wind_gusts: The share by which the wind varies. A new world has 0.3.
            air_density: For soft bodies' drag and lift. A new world has 1.2. (kg/m³)
        """
        result: results.Settings = self._call("world.settings", {
            "gravity": gravity, "tick_rate": tick_rate, "time_scale": time_scale,
            "max_catch_up_time": max_catch_up_time, "max_catch_up_ticks": max_catch_up_ticks, "substeps": substeps,
            "substep_boost": substep_boost, "max_tree_joints": max_tree_joints, "sleep": sleep,
            "sleep_speed": sleep_speed, "sleep_delay": sleep_delay, "contact_hertz": contact_hertz,
            "contact_damping_ratio": contact_damping_ratio, "joint_hertz": joint_hertz,
            "joint_damping_ratio": joint_damping_ratio, "max_push_speed": max_push_speed,
            "bounce_threshold": bounce_threshold, "max_speed": max_speed, "max_spin": max_spin,
            "recycle_distance": recycle_distance, "bounds": bounds, "max_pairs": max_pairs,
            "soft_substeps": soft_substeps, "soft_iterations": soft_iterations, "wind": wind,
            "wind_gusts": wind_gusts, "air_density": air_density, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def describe(
        self, *, since: Integer | None = None, cursor: str | None = None, limit: Integer | None = None,
        world: str | None = None,
    ) -> results.WorldDescribeResult:
        """List the bodies, joints, drives and rigs, or what changed since a revision.

        Apply the pages in order: after the last, you know the world exactly as it is at `revision`. `stale` means
        that removals have been forgotten since; start again without `since`.

        Args:
            since: The `revision` of an earlier last page. With 0, it lists everything. (default 0)
            cursor: The page before's `cursor`, which also stands for its `since`.
            limit: The most objects on a page; large ones fill it sooner. (default 1024)
        """
        result: results.WorldDescribeResult = self._call("world.describe", {
            "since": since, "cursor": cursor, "limit": limit, "world": world})
        return result

    def hash(
        self, *, world: str | None = None,
    ) -> results.WorldHashResult:
        """Get a hash of all simulated state.

        Without authority, it is refused where it would make a tick late.
        """
        result: results.WorldHashResult = self._call("world.hash", {
            "world": world})
        return result

    def delta(
        self, *, since: Reference | None = None, region: Sequence[Vector] | NDArray[Any] | None = None,
        world: str | None = None,
    ) -> results.WorldDeltaResult:
        """Get what has changed since a cursor or a tick, as bytes for a replica.

        The world goes on ticking while a large one is made, unless it is in a batch.

        Args:
            since: The `cursor` (a text) or the `tick` (an integer) of a delta that the replica has applied. Left
                out, or from another epoch, it gives everything.
            region: Two corners of a box, which is rounded out to 8 m. Left out, the whole world.
        """
        result: results.WorldDeltaResult = self._call("world.delta", {
            "since": since, "region": region, "world": world})
        return result

    def apply(
        self, delta: Array, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.WorldApplyResult:
        """Bring a replica up to a delta, whole or not at all.

        Args:
            delta: From `world.delta`.
        """
        result: results.WorldApplyResult = self._call("world.apply", {
            "delta": delta, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def islands(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.WorldIslandsResult:
        """Get the island of each dynamic body, in pages.

        Arrays are little-endian `bin`.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.WorldIslandsResult = self._call("world.islands", {
            "offset": offset, "world": world})
        return result

    def cost(
        self, *, world: str | None = None,
    ) -> results.WorldCostResult:
        """Get the last step's cost, by stage and by worker.

        It does not wait for a world that another thread has.
        """
        result: results.WorldCostResult = self._call("world.cost", {
            "world": world})
        return result

    def costs(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.WorldCostsResult:
        """List every world's size, and the time that it has taken.

        It waits for none of them.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.WorldCostsResult = self._call("world.costs", {
            "offset": offset, "world": world})
        return result

    def largest_islands(
        self, *, count: Integer | None = None, world: str | None = None,
    ) -> results.WorldLargestIslandsResult:
        """List the islands that have the most bodies.

        Without authority, a very large world may tick while they are counted.

        Args:
            count: The most to list. (default 10)
        """
        result: results.WorldLargestIslandsResult = self._call("world.largest_islands", {
            "count": count, "world": world})
        return result


class StateMethods(Namespace):
    def attach(
        self, *, world: str | None = None,
    ) -> results.StateAttachResult:
        """Get the world's ring.

        Its descriptor comes with the reply, by `SCM_RIGHTS`. The result repeats the ring's own header.
        """
        result: results.StateAttachResult = self._call("state.attach", {
            "world": world})
        return result

    def subscribe(
        self, *, world: str | None = None,
    ) -> None:
        """Have this connection told when the world has a new frame.

        It is told by a notification, `[2, "frame", [{world, sequence, ended}]]`, which may stand for several frames.
        """
        result: None = self._call("state.subscribe", {
            "world": world})
        return result

    def unsubscribe(
        self, *, world: str | None = None,
    ) -> None:
        """End this connection's subscription to the world's frames, if it has one.

        No notification of that subscription follows the reply.
        """
        result: None = self._call("state.unsubscribe", {
            "world": world})
        return result


class ParticlesMethods(Namespace):
    def attach(
        self, *, world: str | None = None,
    ) -> results.ParticlesAttachResult:
        """Get the ring of the particles of the world's soft bodies.

        As `state.attach`. Each of its frames goes with the world's frame of the same number.
        """
        result: results.ParticlesAttachResult = self._call("particles.attach", {
            "world": world})
        return result


class SnapshotMethods(Namespace):
    def take(
        self, name: str, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.SnapshotTakeResult:
        """Keep a copy of all of a world's state in memory, under a name.

        It replaces any snapshot of that name in this world. A cosmetic world has none.

        Args:
            name: The snapshot's.
        """
        result: results.SnapshotTakeResult = self._call("snapshot.take", {
            "name": name, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def restore(
        self, name: str, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.SnapshotRestoreResult:
        """Put a world back exactly as it was in a snapshot, which is kept.

        It begins a new epoch. The world stays paused or running, as it is.

        Args:
            name: The snapshot's.
        """
        result: results.SnapshotRestoreResult = self._call("snapshot.restore", {
            "name": name, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, world: str | None = None,
    ) -> results.SnapshotListResult:
        """List a world's snapshots."""
        result: results.SnapshotListResult = self._call("snapshot.list", {
            "world": world})
        return result

    def drop(
        self, name: str, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Forget a snapshot, and free its memory.

        Args:
            name: The snapshot's.
        """
        result: results.Queued | None = self._call("snapshot.drop", {
            "name": name, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def export(
        self, *, name: str | None = None, world: str | None = None,
    ) -> results.SnapshotExportResult:
        """Make a snapshot file of a world, for `snapshot.download`.

        It changes no world, but needs the authority role. The connection holds one file at a time, which this
        replaces.

        Args:
            name: A snapshot's. Left out, the world as it is now.
        """
        result: results.SnapshotExportResult = self._call("snapshot.export", {
            "name": name, "world": world})
        return result

    def download(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.SnapshotDownloadResult:
        """Get a chunk of the connection's snapshot file.

        The daemon forgets the file once it has sent the last.

        Args:
            offset: The `next` of the chunk before. (default 0)
        """
        result: results.SnapshotDownloadResult = self._call("snapshot.download", {
            "offset": offset, "world": world})
        return result

    def upload(
        self, data: Array, *, offset: Integer | None = None, world: str | None = None,
    ) -> None:
        """Send a chunk of a snapshot file, for `snapshot.import`.

        It changes no world, but needs the authority role.

        Args:
            data: The file's next bytes.
            offset: How many have been sent before. 0 begins a new file. (default 0)
        """
        result: None = self._call("snapshot.upload", {
            "data": data, "offset": offset, "world": world})
        return result

    def import_(
        self, name: str, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.SnapshotImportResult:
        """Turn the connection's snapshot file into a named snapshot, for `snapshot.restore`.

        The file is checked throughout, and is used up whether it is sound or not.

        Args:
            name: For the snapshot. It replaces any of that name.
        """
        result: results.SnapshotImportResult = self._call("snapshot.import", {
            "name": name, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class RecordMethods(Namespace):
    def start(
        self, *, hash_every: Integer | None = None, world: str | None = None,
    ) -> results.RecordStartResult:
        """Begin to record a world: its state now, then its commands, ticks and hashes.

        It changes no world, but needs the authority role. A connection has one recording at a time.

        Args:
            hash_every: Ticks from one hash to the next. Left out, 1, and one more for each 4,000 bodies.
        """
        result: results.RecordStartResult = self._call("record.start", {
            "hash_every": hash_every, "world": world})
        return result

    def read(
        self, *, world: str | None = None,
    ) -> results.RecordReadResult:
        """Get the next bytes of the connection's recording.

        The daemon forgets a recording once it has ended and has no `more`.
        """
        result: results.RecordReadResult = self._call("record.read", {
            "world": world})
        return result

    def stop(
        self, *, world: str | None = None,
    ) -> None:
        """End the connection's recording of a world, with a last hash.

        `record.read` gives the rest.
        """
        result: None = self._call("record.stop", {
            "world": world})
        return result


class ReplayMethods(Namespace):
    def open(
        self, *, world: str | None = None,
    ) -> results.ReplayOpenResult:
        """Begin to replay a recording, which `snapshot.upload` has sent.

        A replay is the connection's own, and touches no world. It takes the place of any earlier one.
        """
        result: results.ReplayOpenResult = self._call("replay.open", {
            "world": world})
        return result

    def run(
        self, *, until: Integer | None = None, world: str | None = None,
    ) -> results.ReplayRunResult:
        """Go on with the connection's replay, for about 50 ms.

        Call it until it is `done`, or has `arrived`.

        Args:
            until: A tick to stop at, after the commands that were given at it.
        """
        result: results.ReplayRunResult = self._call("replay.run", {
            "until": until, "world": world})
        return result

    def export(
        self, *, world: str | None = None,
    ) -> results.ReplayExportResult:
        """Make a snapshot file of the replay as it stands, as `snapshot.export` does of a world."""
        result: results.ReplayExportResult = self._call("replay.export", {
            "world": world})
        return result


class ShapeMethods(Namespace):
    def get(
        self, shape: Reference, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.ShapeGetResult:
        """Get a shape's geometry.

        A big mesh or heightfield comes in chunks: join the pieces of each long array. A shape lasts while it has a
        name or a collider.

        Args:
            shape: A collider's `shape`, or the name that a scene gave one.
            offset: The `next` of the chunk before. (default 0)
        """
        result: results.ShapeGetResult = self._call("shape.get", {
            "shape": shape, "offset": offset, "world": world, "packed": True})
        return result


class BodyMethods(Namespace):
    def create(
        self, name: str | None = None, *, type: Literal["static", "kinematic", "dynamic"] | None = None,
        position: Vector | None = None, rotation: Vector | None = None, velocity: Vector | None = None,
        angular_velocity: Vector | None = None, mass: Number | None = None, centre_of_mass: Vector | None = None,
        inertia: Sequence[Vector] | NDArray[Any] | None = None, linear_damping: Number | None = None,
        angular_damping: Number | None = None, gravity_scale: Number | None = None,
        translation_locks: Sequence[Literal["x", "y", "z"]] | None = None,
        rotation_locks: Sequence[Literal["x", "y", "z"]] | None = None, asleep: Flag | None = None,
        sleep_speed: Number | None = None, sleep_delay: Number | None = None, never_sleep: Flag | None = None,
        enabled: Flag | None = None, ccd: Flag | None = None, ghost: Flag | None = None,
        contact_events: Flag | None = None, impact_threshold: Number | None = None,
        solver_order: Integer | None = None, lifetime: Number | None = None,
        expiry: Literal["remove", "freeze"] | None = None, layer: str | None = None,
        colliders: Sequence[Record] | None = None, shape: Record | str | None = None, surface: str | None = None,
        density: Number | None = None, sensor: Flag | None = None, user_id: Integer | None = None,
        user_data: Any | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.BodyCreateResult:
        """Make a body.

        Args:
            name: Unique among the world's bodies.
            type: A kinematic body moves as told, and nothing pushes it. (default "dynamic")
            position: Of its origin. (m; default [0.0, 0.0, 0.0])
            rotation: About its origin. (default [0.0, 0.0, 0.0, 1.0])
            velocity: Of its centre of mass. A static body has none. (m/s; default [0.0, 0.0, 0.0])
            angular_velocity: In the world's frame. A static body has none. (rad/s; default [0.0, 0.0, 0.0])
            mass: Left out, it comes from the densities; with no collider it is 1. (kg)
            centre_of_mass: In the body's frame. Left out, it comes from the colliders. (m)
            inertia: Three rows, about the centre of mass and in the body's axes. Left out, it comes from the
                colliders.
            linear_damping: The rate at which it loses speed. (1/s; default 0.0)
            angular_damping: The rate at which it loses spin. (1/s; default 0.0)
            gravity_scale: How much of the world's gravity it feels. (default 1.0)
            translation_locks: The world's axes that it cannot move along while it is dynamic.
            rotation_locks: The world's axes that it cannot turn about while it is dynamic.
            asleep: Only an enabled, dynamic body sleeps, and it then has no velocity. (default False)
            sleep_speed: In place of the world's. (m/s)
            sleep_delay: In place of the world's. (s)
            never_sleep: It keeps its whole island awake. (default False)
            enabled: A disabled body keeps its pose and velocity, and takes no part in anything. (default True)
            ccd: It cannot pass through moving bodies. Static ones stop every body. (default False)
            ghost: It is solid to nothing, though queries and sensors find it. (default False)
            contact_events: Whether its contacts are reported as events. (default False)
            impact_threshold: Contacts that begin more slowly are not reported. (m/s; default 0.0)
            solver_order: The place of its joints and contacts in the solver's order. (default 0)
            lifetime: Simulated time from now until it expires. Left out, it never does. (s)
            expiry: What ends its `lifetime`. To freeze is to become static. (default "remove")
            layer: A layer comes into being when it is first named. (default "default")
            colliders: All of its colliders.
            shape: In place of `colliders`: one collider, at the body's origin.
            surface: In place of `colliders`: that collider's surface. (default "default")
            density: In place of `colliders`: that collider's density. (kg/m³; default 1000.0)
            sensor: In place of `colliders`: whether that collider is a sensor. (default False)
            user_id: Yours; frames and hits carry it. (default 0)
            user_data: Yours; `body.get` and `world.describe` give it back.
        """
        result: results.BodyCreateResult = self._call("body.create", {
            "name": name, "type": type, "position": position, "rotation": rotation, "velocity": velocity,
            "angular_velocity": angular_velocity, "mass": mass, "centre_of_mass": centre_of_mass, "inertia": inertia,
            "linear_damping": linear_damping, "angular_damping": angular_damping, "gravity_scale": gravity_scale,
            "translation_locks": translation_locks, "rotation_locks": rotation_locks, "asleep": asleep,
            "sleep_speed": sleep_speed, "sleep_delay": sleep_delay, "never_sleep": never_sleep, "enabled": enabled,
            "ccd": ccd, "ghost": ghost, "contact_events": contact_events, "impact_threshold": impact_threshold,
            "solver_order": solver_order, "lifetime": lifetime, "expiry": expiry, "layer": layer,
            "colliders": colliders, "shape": shape, "surface": surface, "density": density, "sensor": sensor,
            "user_id": user_id, "user_data": user_data, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def get(
        self, body: Reference, *, detail: Flag | None = None, world: str | None = None,
    ) -> results.BodyReport:
        """Get all about a body.

        Args:
            body: The body.
            detail: Whether to add what the solver holds for it. (default False)
        """
        result: results.BodyReport = self._call("body.get", {
            "body": body, "detail": detail, "world": world})
        return result

    def set(
        self, body: Reference, *, unset: Sequence[results.BodySetUnset] | None = None, name: str | None = None,
        type: Literal["static", "kinematic", "dynamic"] | None = None, position: Vector | None = None,
        rotation: Vector | None = None, velocity: Vector | None = None, angular_velocity: Vector | None = None,
        mass: Number | None = None, centre_of_mass: Vector | None = None,
        inertia: Sequence[Vector] | NDArray[Any] | None = None, linear_damping: Number | None = None,
        angular_damping: Number | None = None, gravity_scale: Number | None = None,
        translation_locks: Sequence[Literal["x", "y", "z"]] | None = None,
        rotation_locks: Sequence[Literal["x", "y", "z"]] | None = None, asleep: Flag | None = None,
        sleep_speed: Number | None = None, sleep_delay: Number | None = None, never_sleep: Flag | None = None,
        enabled: Flag | None = None, ccd: Flag | None = None, ghost: Flag | None = None,
        contact_events: Flag | None = None, impact_threshold: Number | None = None,
        solver_order: Integer | None = None, lifetime: Number | None = None,
        expiry: Literal["remove", "freeze"] | None = None, layer: str | None = None,
        colliders: Sequence[Record] | None = None, shape: Record | str | None = None, surface: str | None = None,
        density: Number | None = None, sensor: Flag | None = None, user_id: Integer | None = None,
        user_data: Any | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change any of a body's fields.

        What is left out stays. A new pose is a teleport that keeps the velocity. `shape` or `colliders` replaces all
        the colliders, and a `shape` keeps all but the pose of a lone one. Without them, `surface`, `density` and
        `sensor` go to every collider. `density` without `mass` makes the mass follow the densities again. `lifetime`
        starts the count again.

        Args:
            body: The body to change.
            unset: Fields to be as if they had never been given.
            name: Unique among the world's bodies.
            type: A kinematic body moves as told, and nothing pushes it.
            position: Of its origin. (m)
            rotation: About its origin.
            velocity: Of its centre of mass. A static body has none. (m/s)
            angular_velocity: In the world's frame. A static body has none. (rad/s)
            mass: Left out, it comes from the densities; with no collider it is 1. (kg)
            centre_of_mass: In the body's frame. Left out, it comes from the colliders. (m)
            inertia: Three rows, about the centre of mass and in the body's axes. Left out, it comes from the
                colliders.
            linear_damping: The rate at which it loses speed. (1/s)
            angular_damping: The rate at which it loses spin. (1/s)
            gravity_scale: How much of the world's gravity it feels.
            translation_locks: The world's axes that it cannot move along while it is dynamic.
            rotation_locks: The world's axes that it cannot turn about while it is dynamic.
            asleep: Only an enabled, dynamic body sleeps, and it then has no velocity.
            sleep_speed: In place of the world's. (m/s)
            sleep_delay: In place of the world's. (s)
            never_sleep: It keeps its whole island awake.
            enabled: A disabled body keeps its pose and velocity, and takes no part in anything.
            ccd: It cannot pass through moving bodies. Static ones stop every body.
            ghost: It is solid to nothing, though queries and sensors find it.
            contact_events: Whether its contacts are reported as events.
            impact_threshold: Contacts that begin more slowly are not reported. (m/s)
            solver_order: The place of its joints and contacts in the solver's order.
            lifetime: Simulated time from now until it expires. Left out, it never does. (s)
            expiry: What ends its `lifetime`. To freeze is to become static.
            layer: A layer comes into being when it is first named.
            colliders: All of its colliders.
            shape: In place of `colliders`: one collider, at the body's origin.
            surface: In place of `colliders`: that collider's surface.
            density: In place of `colliders`: that collider's density. (kg/m³)
            sensor: In place of `colliders`: whether that collider is a sensor.
            user_id: Yours; frames and hits carry it.
            user_data: Yours; `body.get` and `world.describe` give it back.
        """
        result: results.Queued | None = self._call("body.set", {
            "body": body, "unset": unset, "name": name, "type": type, "position": position, "rotation": rotation,
            "velocity": velocity, "angular_velocity": angular_velocity, "mass": mass,
            "centre_of_mass": centre_of_mass, "inertia": inertia, "linear_damping": linear_damping,
            "angular_damping": angular_damping, "gravity_scale": gravity_scale,
            "translation_locks": translation_locks, "rotation_locks": rotation_locks, "asleep": asleep,
            "sleep_speed": sleep_speed, "sleep_delay": sleep_delay, "never_sleep": never_sleep, "enabled": enabled,
            "ccd": ccd, "ghost": ghost, "contact_events": contact_events, "impact_threshold": impact_threshold,
            "solver_order": solver_order, "lifetime": lifetime, "expiry": expiry, "layer": layer,
            "colliders": colliders, "shape": shape, "surface": surface, "density": density, "sensor": sensor,
            "user_id": user_id, "user_data": user_data, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def destroy(
        self, body: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a body, and its joints.

        A ragdoll goes on without a destroyed bone, and ends with its last.

        Args:
            body: The body.
        """
        result: results.Queued | None = self._call("body.destroy", {
            "body": body, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def impulse(
        self, body: Reference, impulse: Vector | None = None, *, point: Vector | None = None,
        angular: Vector | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Strike a body, and wake it.

        Args:
            body: A dynamic body.
            impulse: The change in momentum. (N·s; default [0.0, 0.0, 0.0])
            point: Where it strikes. Left out, at the centre of mass. (m)
            angular: A change in angular momentum. (N·m·s; default [0.0, 0.0, 0.0])
        """
        result: results.Queued | None = self._call("body.impulse", {
            "body": body, "impulse": impulse, "point": point, "angular": angular, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def add_velocity(
        self, body: Reference, velocity: Vector | None = None, *, angular_velocity: Vector | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change a body's velocity by so much, whatever its mass, and wake it.

        It ends a kinematic body's `body.move_to`.

        Args:
            body: A dynamic or kinematic body.
            velocity: Added to that of its centre of mass. (m/s; default [0.0, 0.0, 0.0])
            angular_velocity: Added to its spin. (rad/s; default [0.0, 0.0, 0.0])
        """
        result: results.Queued | None = self._call("body.add_velocity", {
            "body": body, "velocity": velocity, "angular_velocity": angular_velocity, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def velocity_at(
        self, body: Reference, point: Vector, *, world: str | None = None,
    ) -> results.BodyVelocityAtResult:
        """Get the velocity of a point that moves with a body.

        Args:
            body: A body of any type.
            point: In the world. It need not be inside the body. (m)
        """
        result: results.BodyVelocityAtResult = self._call("body.velocity_at", {
            "body": body, "point": point, "world": world})
        return result

    def force(
        self, body: Reference, force: Vector | None = None, *, point: Vector | None = None,
        torque: Vector | None = None, seconds: Number | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Push a body for a time.

        Forces add up.

        Args:
            body: An enabled, dynamic body.
            force: It keeps its direction in the world. (N; default [0.0, 0.0, 0.0])
            point: Where it acts, carried with the body. Left out, the centre of mass. (m)
            torque: A torque as well. (N·m; default [0.0, 0.0, 0.0])
            seconds: How long it is held. Left out, for one tick. (s)
        """
        result: results.Queued | None = self._call("body.force", {
            "body": body, "force": force, "point": point, "torque": torque, "seconds": seconds, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def forces(
        self, body: Reference, *, world: str | None = None,
    ) -> results.BodyForcesResult:
        """List the forces that a body holds.

        Args:
            body: The body.
        """
        result: results.BodyForcesResult = self._call("body.forces", {
            "body": body, "world": world})
        return result

    def clear_forces(
        self, body: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """End all the forces that a body holds.

        Args:
            body: The body.
        """
        result: results.Queued | None = self._call("body.clear_forces", {
            "body": body, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def drop_through(
        self, body: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.BodyDropThroughResult:
        """Let a dynamic body fall through the one-way colliders that it is touching.

        They are solid to it again once it is clear of them.

        Args:
            body: The body.
        """
        result: results.BodyDropThroughResult = self._call("body.drop_through", {
            "body": body, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def teleport(
        self, body: Reference, position: Vector | None = None, *, rotation: Vector | None = None,
        keep_velocity: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Put a body somewhere else at once.

        Frames flag it as teleported, to the end of the next tick.

        Args:
            body: A body of any type.
            position: Left out, it stays. (m)
            rotation: Left out, it stays.
            keep_velocity: Otherwise it arrives at rest. (default False)
        """
        result: results.Queued | None = self._call("body.teleport", {
            "body": body, "position": position, "rotation": rotation, "keep_velocity": keep_velocity, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def move_to(
        self, body: Reference, seconds: Number, *, position: Vector | None = None, rotation: Vector | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Carry a kinematic body to a pose at a steady rate.

        It pushes what is in its way, and stops there.

        Args:
            body: An enabled, kinematic body.
            seconds: It takes at least one tick. (s)
            position: Left out, it stays. (m)
            rotation: Left out, it stays.
        """
        result: results.Queued | None = self._call("body.move_to", {
            "body": body, "seconds": seconds, "position": position, "rotation": rotation, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def follow(
        self, body: Reference, *, leader: Reference | None = None,
        copy: Literal["pose", "position", "rotation"] | None = None, offset: Vector | None = None,
        offset_frame: Literal["leader", "world"] | None = None, rotation_offset: Vector | None = None,
        look_at: Reference | None = None, look_point: Vector | None = None, forward: Vector | None = None,
        up: Vector | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Have a kinematic body follow another's position or rotation, or look at it.

        It replaces all that the body followed before, and teleports it into place. A cycle is refused.

        Args:
            body: A kinematic body.
            leader: A body of any type, whose pose it takes.
            copy: What it takes from `leader`. Left out, the pose; with `look_at`, the position.
            offset: Of its origin from the leader's. Left out, as it now is. (m)
            offset_frame: The axes of `offset`. Left out, the leader's if it copies the pose, and else the world's.
            rotation_offset: Its rotation in the leader's frame. Left out, as it now is.
            look_at: A body of any type, which it turns to face.
            look_point: What it faces, in that body's frame. (m; default [0.0, 0.0, 0.0])
            forward: The direction that faces it, in its own frame. Left out, +Z.
            up: What its +Y then leans towards, or its +Z if `forward` is along Y. Left out, +Y.
        """
        result: results.Queued | None = self._call("body.follow", {
            "body": body, "leader": leader, "copy": copy, "offset": offset, "offset_frame": offset_frame,
            "rotation_offset": rotation_offset, "look_at": look_at, "look_point": look_point, "forward": forward,
            "up": up, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def unfollow(
        self, body: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Stop a follower where it is.

        It does nothing to any other body.

        Args:
            body: The body.
        """
        result: results.Queued | None = self._call("body.unfollow", {
            "body": body, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def contacts(
        self, body: Reference, *, offset: Integer | None = None, limit: Integer | None = None,
        world: str | None = None,
    ) -> results.BodyContactsResult:
        """List what a body touches.

        It needs no `contact_events`.

        Args:
            body: A name or an id.
            offset: How many to skip. (default 0)
            limit: The most to give; a page can be shorter. (default 4096)
        """
        result: results.BodyContactsResult = self._call("body.contacts", {
            "body": body, "offset": offset, "limit": limit, "world": world})
        return result

    def touching(
        self, a: Reference, b: Reference, *, world: str | None = None,
    ) -> results.BodyTouchingResult:
        """Find whether two bodies touch.

        Args:
            a: A body.
            b: Another body.
        """
        result: results.BodyTouchingResult = self._call("body.touching", {
            "a": a, "b": b, "world": world})
        return result

    def standing_on(
        self, body: Reference, *, world: str | None = None,
    ) -> results.BodyStandingOnResult | None:
        """Find what a body stands on.

        That is what best holds it up against gravity, on a slope of under 60 degrees.

        Args:
            body: A name or an id.
        """
        result: results.BodyStandingOnResult | None = self._call("body.standing_on", {
            "body": body, "world": world})
        return result

    def peak_impulse(
        self, body: Reference, *, forget: Flag | None = None, world: str | None = None,
    ) -> results.BodyPeakImpulseResult:
        """Get a body's hardest knock since this connection last asked.

        The first read covers the last tick alone, and starts the watch.

        Args:
            body: A name or an id.
            forget: Stop watching the body after this read. (default False)
        """
        result: results.BodyPeakImpulseResult = self._call("body.peak_impulse", {
            "body": body, "forget": forget, "world": world})
        return result

    def sensed(
        self, body: Reference, *, offset: Integer | None = None, limit: Integer | None = None,
        world: str | None = None,
    ) -> results.BodySensedResult:
        """List the bodies that are in a body's sensors.

        Args:
            body: A name or an id.
            offset: How many to skip. (default 0)
            limit: The most to give; a page can be shorter. (default 4096)
        """
        result: results.BodySensedResult = self._call("body.sensed", {
            "body": body, "offset": offset, "limit": limit, "world": world})
        return result

    def why_still(
        self, body: Reference, *, world: str | None = None,
    ) -> results.BodyWhyStillResult:
        """Say why a body is not moving.

        A body that does not exist is an answer, not an error.

        Args:
            body: A body, or the name of a ragdoll for its root.
        """
        result: results.BodyWhyStillResult = self._call("body.why_still", {
            "body": body, "world": world})
        return result


class ColliderMethods(Namespace):
    def create(
        self, body: Reference, shape: Record | str, *, position: Vector | None = None, rotation: Vector | None = None,
        surface: str | None = None, surfaces: Sequence[str] | None = None, density: Number | None = None,
        sensor: Flag | None = None, enabled: Flag | None = None, layer: str | None = None,
        groups: Integer | None = None, filter: Integer | None = None, contact_tag: str | None = None,
        channels: Sequence[Literal["physics", "view", "fire"]] | None = None, surface_velocity: Vector | None = None,
        one_way: Vector | None = None, user_id: Integer | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.ColliderCreateResult:
        """Add a collider to a body.

        It comes after those that the body has.

        Args:
            body: The body to carry it.
            shape: A shape, or the name that a scene gave one.
            position: In the body's frame. (m; default [0.0, 0.0, 0.0])
            rotation: In the body's frame. (default [0.0, 0.0, 0.0, 1.0])
            surface: A surface that has been defined. (default "default")
            surfaces: For a mesh or a heightfield: the surface of each material, from 0 up. The rest have `surface`.
            density: It gives the body its mass, centre of mass and inertia. (kg/m³; default 1000.0)
            sensor: It reports the bodies that enter it, and stops none. (default False)
            enabled: Otherwise nothing meets it or finds it. (default True)
            layer: Left out, it is on the body's layer.
            groups: A bit for each of the 32 groups that it is in. (default 4294967295)
            filter: A bit for each group that it collides with. (default 4294967295)
            contact_tag: What `contact_tag.set` knows it by. (default "default")
            channels: Bodies meet it in `physics`, and a query looks in one channel. Left out, all three.
            surface_velocity: In the body's frame. Friction drags what touches it, as a conveyor does. (m/s; default
                [0.0, 0.0, 0.0])
            one_way: In the body's frame: a direction along which bodies pass through it. Zero is none.
            user_id: Yours; hits carry it. (default 0)
        """
        result: results.ColliderCreateResult = self._call("collider.create", {
            "body": body, "shape": shape, "position": position, "rotation": rotation, "surface": surface,
            "surfaces": surfaces, "density": density, "sensor": sensor, "enabled": enabled, "layer": layer,
            "groups": groups, "filter": filter, "contact_tag": contact_tag, "channels": channels,
            "surface_velocity": surface_velocity, "one_way": one_way, "user_id": user_id, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def get(
        self, body: Reference, *, collider: Integer | None = None, world: str | None = None,
    ) -> results.ColliderReport:
        """Get one collider.

        Args:
            body: The body.
            collider: Its index within the body. It may be left out if the body has just one.
        """
        result: results.ColliderReport = self._call("collider.get", {
            "body": body, "collider": collider, "world": world})
        return result

    def set(
        self, body: Reference, *, collider: Integer | None = None, unset: Sequence[Literal["layer"]] | None = None,
        shape: Record | str | None = None, position: Vector | None = None, rotation: Vector | None = None,
        surface: str | None = None, surfaces: Sequence[str] | None = None, density: Number | None = None,
        sensor: Flag | None = None, enabled: Flag | None = None, layer: str | None = None,
        groups: Integer | None = None, filter: Integer | None = None, contact_tag: str | None = None,
        channels: Sequence[Literal["physics", "view", "fire"]] | None = None, surface_velocity: Vector | None = None,
        one_way: Vector | None = None, user_id: Integer | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change any of a collider's fields.

        What is left out stays. A change of `surface_velocity` alone keeps its contacts, and is cheap enough for
        every tick.

        Args:
            body: The body.
            collider: Its index within the body. It may be left out if the body has just one.
            unset: Fields to be as if they had never been given.
            shape: A new shape, or a new size.
            position: In the body's frame. (m)
            rotation: In the body's frame.
            surface: A surface that has been defined.
            surfaces: For a mesh or a heightfield: the surface of each material, from 0 up. The rest have `surface`.
            density: It gives the body its mass, centre of mass and inertia. (kg/m³)
            sensor: It reports the bodies that enter it, and stops none.
            enabled: Otherwise nothing meets it or finds it.
            layer: Left out, it is on the body's layer.
            groups: A bit for each of the 32 groups that it is in.
            filter: A bit for each group that it collides with.
            contact_tag: What `contact_tag.set` knows it by.
            channels: Bodies meet it in `physics`, and a query looks in one channel. Left out, all three.
            surface_velocity: In the body's frame. Friction drags what touches it, as a conveyor does. (m/s)
            one_way: In the body's frame: a direction along which bodies pass through it. Zero is none.
            user_id: Yours; hits carry it.
        """
        result: results.Queued | None = self._call("collider.set", {
            "body": body, "collider": collider, "unset": unset, "shape": shape, "position": position,
            "rotation": rotation, "surface": surface, "surfaces": surfaces, "density": density, "sensor": sensor,
            "enabled": enabled, "layer": layer, "groups": groups, "filter": filter, "contact_tag": contact_tag,
            "channels": channels, "surface_velocity": surface_velocity, "one_way": one_way, "user_id": user_id,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def destroy(
        self, body: Reference, *, collider: Integer | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Remove a collider from its body.

        The indices of the later ones go down by one.

        Args:
            body: The body.
            collider: Its index within the body. It may be left out if the body has just one.
        """
        result: results.Queued | None = self._call("collider.destroy", {
            "body": body, "collider": collider, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class SurfaceMethods(Namespace):
    def create(
        self, name: str, *, friction: Number | None = None, static_friction: Number | None = None,
        restitution: Number | None = None, rolling_resistance: Number | None = None,
        spinning_resistance: Number | None = None, liquid: Flag | None = None, tags: Sequence[str] | None = None,
        properties: Mapping[str, Number] | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Define a surface.

        Args:
            name: Unique among the world's surfaces.
            friction: Coulomb's coefficient. (default 0.6)
            static_friction: It holds what is not yet sliding. One below `friction` counts as `friction`. (default
                0.0)
            restitution: The share of speed that a bounce keeps. (default 0.0)
            rolling_resistance: A body that rolls on level ground slows by so many g. (default 0.0)
            spinning_resistance: The same for a spin about the normal. (default 0.0)
            liquid: Bodies and rays pass into it, and a hit reports having crossed it. (default False)
            tags: Labels of yours, which have no effect on contacts.
            properties: Numbers of yours, such as a penetrability.
        """
        result: results.Queued | None = self._call("surface.create", {
            "name": name, "friction": friction, "static_friction": static_friction, "restitution": restitution,
            "rolling_resistance": rolling_resistance, "spinning_resistance": spinning_resistance, "liquid": liquid,
            "tags": tags, "properties": properties, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def get(
        self, surface: str, *, world: str | None = None,
    ) -> results.SurfaceReport:
        """Get a surface.

        Args:
            surface: The surface.
        """
        result: results.SurfaceReport = self._call("surface.get", {
            "surface": surface, "world": world})
        return result

    def set(
        self, surface: str, *, friction: Number | None = None, static_friction: Number | None = None,
        restitution: Number | None = None, rolling_resistance: Number | None = None,
        spinning_resistance: Number | None = None, liquid: Flag | None = None, tags: Sequence[str] | None = None,
        properties: Mapping[str, Number] | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change any of a surface's fields, for every collider that has it.

        What is left out stays. `tags` and `properties` are each replaced whole.

        Args:
            surface: The surface to change.
            friction: Coulomb's coefficient.
            static_friction: It holds what is not yet sliding. One below `friction` counts as `friction`.
            restitution: The share of speed that a bounce keeps.
            rolling_resistance: A body that rolls on level ground slows by so many g.
            spinning_resistance: The same for a spin about the normal.
            liquid: Bodies and rays pass into it, and a hit reports having crossed it.
            tags: Labels of yours, which have no effect on contacts.
            properties: Numbers of yours, such as a penetrability.
        """
        result: results.Queued | None = self._call("surface.set", {
            "surface": surface, "friction": friction, "static_friction": static_friction, "restitution": restitution,
            "rolling_resistance": rolling_resistance, "spinning_resistance": spinning_resistance, "liquid": liquid,
            "tags": tags, "properties": properties, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.SurfaceListResult:
        """List the surfaces.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.SurfaceListResult = self._call("surface.list", {
            "offset": offset, "world": world})
        return result

    def destroy(
        self, surface: str, *, replacement: str | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Remove a surface.

        One that a collider has needs a `replacement`.

        Args:
            surface: Any surface but `default`.
            replacement: The surface that its colliders get instead.
        """
        result: results.Queued | None = self._call("surface.destroy", {
            "surface": surface, "replacement": replacement, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result


class LayerMethods(Namespace):
    def set(
        self, a: str, b: str, collide: Flag, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Say whether two layers collide.

        A layer comes into being when it is first named, up to 64, and collides with every layer until then.

        Args:
            a: A layer.
            b: A layer, or the same one.
            collide: Whether they collide.
        """
        result: results.Queued | None = self._call("layer.set", {
            "a": a, "b": b, "collide": collide, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, world: str | None = None,
    ) -> results.LayerListResult:
        """Get the layer matrix."""
        result: results.LayerListResult = self._call("layer.list", {
            "world": world})
        return result


class PairMethods(Namespace):
    def set(
        self, a: Reference, b: Reference, collide: Flag, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Say whether two bodies collide.

        Their layers and their joints can still keep them apart.

        Args:
            a: A body.
            b: Another body.
            collide: False blocks the pair, and true lifts that block.
        """
        result: results.Queued | None = self._call("pair.set", {
            "a": a, "b": b, "collide": collide, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, body: Reference | None = None, offset: Integer | None = None, world: str | None = None,
    ) -> results.PairListResult:
        """List the blocked pairs of bodies.

        Args:
            body: Only this body's blocks, with it as `a`. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.PairListResult = self._call("pair.list", {
            "body": body, "offset": offset, "world": world})
        return result

    def why_not(
        self, a: Reference, b: Reference, *, collider_a: Integer | None = None, collider_b: Integer | None = None,
        world_b: str | None = None, world: str | None = None,
    ) -> results.PairWhyNotResult:
        """Say why two bodies do not collide, or that they do.

        It is refused if it needs more work than a query may take; naming a collider then helps.

        Args:
            a: A body.
            b: Another body.
            collider_a: Only this one of a's. Left out, all.
            collider_b: The same for b.
            world_b: The world that `b` is in, if another: a cosmetic world's parent, say.
        """
        result: results.PairWhyNotResult = self._call("pair.why_not", {
            "a": a, "b": b, "collider_a": collider_a, "collider_b": collider_b, "world_b": world_b, "world": world})
        return result


class ContactTagMethods(Namespace):
    def set(
        self, a: str, b: str, rule: Literal["solid", "sensor", "ignore"], *, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Say what happens where colliders with two contact tags meet.

        A contact tag comes into being when it is first named, and is solid to every tag until then.

        Args:
            a: A contact tag.
            b: A contact tag, or the same one.
            rule: With `sensor` they pass through each other, and that is reported.
        """
        result: results.Queued | None = self._call("contact_tag.set", {
            "a": a, "b": b, "rule": rule, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.ContactTagListResult:
        """List the rules for contact tags that are not `solid`.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.ContactTagListResult = self._call("contact_tag.list", {
            "offset": offset, "world": world})
        return result


class JointMethods(Namespace):
    def create(
        self, type: results.JointReportType, a: Reference, *, b: Reference | None = None, name: str | None = None,
        anchor_a: Vector | None = None, anchor_b: Vector | None = None, frame_a: Vector | None = None,
        frame_b: Vector | None = None, solver_order: Integer | None = None, user_id: Integer | None = None,
        limit: Vector | Literal["free", "locked"] | None = None, friction: Number | None = None,
        spring: Record | None = None, motor: Record | None = None, axes: Record | None = None,
        swing_limit: Vector | Number | None = None, mode: Literal["rod", "rope", "spring"] | None = None,
        length: Number | None = None, break_force: Number | None = None, break_torque: Number | None = None,
        collide_connected: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.JointCreateResult:
        """Join two bodies, or a body to the world.

        Args:
            type: It says which axes can move.
            a: A body.
            b: Another body. Left out, `a` is joined to the world.
            name: Unique among the world's joints.
            anchor_a: In a's frame. (m; default [0.0, 0.0, 0.0])
            anchor_b: In b's frame, within ±1e6; by default its origin. Without `b`: in the world; by default where
                a's is. (m)
            frame_a: In a's frame. Its +X is the axis of a hinge, a slide or a twist. (default [0.0, 0.0, 0.0, 1.0])
            frame_b: In b's frame; by default not turned. Without `b`: in the world; by default as a's is.
            solver_order: Its place in the solver's order, ahead of its id. (default 0)
            user_id: Yours. (default 0)
            limit: Of the main axis: `slide_x` of a slider or a distance, else `turn_x`. (m or rad)
            friction: Of the main axis; in a ball or a cone, of all three turns. (N or N·m)
            spring: Of the main axis.
            motor: Of the main axis.
            axes: Any that its type opens.
            swing_limit: On the angle between the two +X axes: about Y, and about Z. (rad)
            mode: By default `rod`, or `spring` if its axis is given anything.
            length: A rod's, a rope's, or a spring's at rest. By default, as the anchors are. (m)
            break_force: It breaks at this force. Left out or nil, at none. (N)
            break_torque: It breaks at this torque. Left out or nil, at none. (N·m)
            collide_connected: Whether the two bodies still collide. (default False)
        """
        result: results.JointCreateResult = self._call("joint.create", {
            "type": type, "a": a, "b": b, "name": name, "anchor_a": anchor_a, "anchor_b": anchor_b,
            "frame_a": frame_a, "frame_b": frame_b, "solver_order": solver_order, "user_id": user_id, "limit": limit,
            "friction": friction, "spring": spring, "motor": motor, "axes": axes, "swing_limit": swing_limit,
            "mode": mode, "length": length, "break_force": break_force, "break_torque": break_torque,
            "collide_connected": collide_connected, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def get(
        self, joint: Reference, *, world: str | None = None,
    ) -> results.JointGetResult:
        """Get a joint's definition, where its axes stand, and what it bears.

        Args:
            joint: The joint.
        """
        result: results.JointGetResult = self._call("joint.get", {
            "joint": joint, "world": world})
        return result

    def set(
        self, joint: Reference, *, unset: Sequence[results.JointSetUnset] | None = None, name: str | None = None,
        anchor_a: Vector | None = None, anchor_b: Vector | None = None, frame_a: Vector | None = None,
        frame_b: Vector | None = None, solver_order: Integer | None = None, user_id: Integer | None = None,
        limit: Vector | Literal["free", "locked"] | None = None, friction: Number | None = None,
        spring: Record | None = None, motor: Record | None = None, axes: Record | None = None,
        swing_limit: Vector | Number | None = None, mode: Literal["rod", "rope", "spring"] | None = None,
        length: Number | None = None, break_force: Number | None = None, break_torque: Number | None = None,
        collide_connected: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change a joint.

        Only the fields that are given change, within an axis, a spring or a motor too. Nil removes a limit, a
        threshold, a spring or a motor.

        Args:
            joint: The joint to change.
            unset: Fields to remove, as nil does.
            name: Unique among the world's joints.
            anchor_a: In a's frame. (m)
            anchor_b: In b's frame, within ±1e6; by default its origin. Without `b`: in the world; by default where
                a's is. (m)
            frame_a: In a's frame. Its +X is the axis of a hinge, a slide or a twist.
            frame_b: In b's frame; by default not turned. Without `b`: in the world; by default as a's is.
            solver_order: Its place in the solver's order, ahead of its id.
            user_id: Yours.
            limit: Of the main axis: `slide_x` of a slider or a distance, else `turn_x`. (m or rad)
            friction: Of the main axis; in a ball or a cone, of all three turns. (N or N·m)
            spring: Of the main axis.
            motor: Of the main axis.
            axes: Any that its type opens.
            swing_limit: On the angle between the two +X axes: about Y, and about Z. (rad)
            mode: By default `rod`, or `spring` if its axis is given anything.
            length: A rod's, a rope's, or a spring's at rest. By default, as the anchors are. (m)
            break_force: It breaks at this force. Left out or nil, at none. (N)
            break_torque: It breaks at this torque. Left out or nil, at none. (N·m)
            collide_connected: Whether the two bodies still collide.
        """
        result: results.Queued | None = self._call("joint.set", {
            "joint": joint, "unset": unset, "name": name, "anchor_a": anchor_a, "anchor_b": anchor_b,
            "frame_a": frame_a, "frame_b": frame_b, "solver_order": solver_order, "user_id": user_id, "limit": limit,
            "friction": friction, "spring": spring, "motor": motor, "axes": axes, "swing_limit": swing_limit,
            "mode": mode, "length": length, "break_force": break_force, "break_torque": break_torque,
            "collide_connected": collide_connected, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def destroy(
        self, joint: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a joint.

        Args:
            joint: The joint.
        """
        result: results.Queued | None = self._call("joint.destroy", {
            "joint": joint, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, body: Reference | None = None, offset: Integer | None = None, world: str | None = None,
    ) -> results.JointListResult:
        """List the joints.

        Args:
            body: Only this body's. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.JointListResult = self._call("joint.list", {
            "body": body, "offset": offset, "world": world})
        return result

    def loads(
        self, *, joints: Array | None = None, columns: Sequence[results.JointLoadsColumns] | None = None,
        offset: Integer | None = None, forget: Flag | None = None, world: str | None = None,
    ) -> results.JointLoadsResult:
        """Get many joints' loads, and their peaks since this connection last asked.

        A joint's first read covers the last tick alone, and starts the watch. With authority a page has up to 65,536
        entries; without, it can be shorter.

        Args:
            joints: Names or ids; packed, uint64. Left out, all of the world's.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
            forget: Do not watch these joints after this read. (default False)
        """
        result: results.JointLoadsResult = self._call("joint.loads", {
            "joints": joints, "columns": columns, "offset": offset, "forget": forget, "world": world, "packed": True})
        return result

    def states(
        self, *, joints: Array | None = None, columns: Sequence[results.JointStatesColumns] | None = None,
        offset: Integer | None = None, axes: Sequence[results.JointStatesAxes] | None = None, world: str | None = None,
    ) -> results.JointStatesResult:
        """Get the positions and rates of many joints' axes.

        It comes in pages as `joint.loads` does.

        Args:
            joints: Names or ids; packed, uint64. Left out, all of the world's.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
            axes: One for each joint, or for all. Left out, each one's main axis, or `turn_x` if it has none.
        """
        result: results.JointStatesResult = self._call("joint.states", {
            "joints": joints, "columns": columns, "offset": offset, "axes": axes, "world": world, "packed": True})
        return result

    def set_motors(
        self, joints: Array, *, axes: Sequence[results.JointStatesAxes] | None = None,
        mode: Literal["off", "velocity", "position", "spring"] | None = None, targets: Array | None = None,
        velocities: Array | None = None, max_forces: Array | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Set many motors' targets, velocities or forces.

        Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for
        all. What is left out stays as it is. If any entry is refused, none is applied.

        Args:
            joints: Names or ids; packed, uint64. Give a joint once for each of its axes.
            axes: One for each joint, or for all. Left out, each one's main axis.
            mode: For all. Left out, each keeps its own, and a new motor's is inferred.
            targets: A float32 each.
            velocities: A float32 each.
            max_forces: A float32 each.
        """
        result: results.Queued | None = self._call("joint.set_motors", {
            "joints": joints, "axes": axes, "mode": mode, "targets": targets, "velocities": velocities,
            "max_forces": max_forces, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class DriveMethods(Namespace):
    def create(
        self, a: Reference, *, b: Reference | None = None, name: str | None = None, anchor_a: Vector | None = None,
        anchor_b: Vector | None = None, frame_a: Vector | None = None, frame_b: Vector | None = None,
        solver_order: Integer | None = None, user_id: Integer | None = None, linear: Record | None = None,
        angular: Record | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.DriveCreateResult:
        """Drive a body toward another, or toward a place in the world.

        Args:
            a: A body.
            b: Another body. Left out, `a` is joined to the world.
            name: Unique among the world's drives.
            anchor_a: In a's frame. (m; default [0.0, 0.0, 0.0])
            anchor_b: In b's frame, within ±1e6; by default its origin. Without `b`: in the world; by default where
                a's is. (m)
            frame_a: In a's frame. Its +X is the axis of a hinge, a slide or a twist. (default [0.0, 0.0, 0.0, 1.0])
            frame_b: In b's frame; by default not turned. Without `b`: in the world; by default as a's is.
            solver_order: Its place in the solver's order, ahead of its id. (default 0)
            user_id: Yours. (default 0)
            linear: It brings the anchors together. At first it is disabled.
            angular: It aligns the frames. At first it is disabled.
        """
        result: results.DriveCreateResult = self._call("drive.create", {
            "a": a, "b": b, "name": name, "anchor_a": anchor_a, "anchor_b": anchor_b, "frame_a": frame_a,
            "frame_b": frame_b, "solver_order": solver_order, "user_id": user_id, "linear": linear,
            "angular": angular, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def get(
        self, drive: Reference, *, world: str | None = None,
    ) -> results.DriveGetResult:
        """Get a drive's definition, its error, and what it applies.

        Args:
            drive: The drive.
        """
        result: results.DriveGetResult = self._call("drive.get", {
            "drive": drive, "world": world})
        return result

    def set(
        self, drive: Reference, *, name: str | None = None, anchor_a: Vector | None = None,
        anchor_b: Vector | None = None, frame_a: Vector | None = None, frame_b: Vector | None = None,
        solver_order: Integer | None = None, user_id: Integer | None = None, linear: Record | None = None,
        angular: Record | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change a drive.

        Only the fields that are given change, within a half too.

        Args:
            drive: The drive to change.
            name: Unique among the world's drives.
            anchor_a: In a's frame. (m)
            anchor_b: In b's frame, within ±1e6; by default its origin. Without `b`: in the world; by default where
                a's is. (m)
            frame_a: In a's frame. Its +X is the axis of a hinge, a slide or a twist.
            frame_b: In b's frame; by default not turned. Without `b`: in the world; by default as a's is.
            solver_order: Its place in the solver's order, ahead of its id.
            user_id: Yours.
            linear: It brings the anchors together. At first it is disabled.
            angular: It aligns the frames. At first it is disabled.
        """
        result: results.Queued | None = self._call("drive.set", {
            "drive": drive, "name": name, "anchor_a": anchor_a, "anchor_b": anchor_b, "frame_a": frame_a,
            "frame_b": frame_b, "solver_order": solver_order, "user_id": user_id, "linear": linear,
            "angular": angular, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def destroy(
        self, drive: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a drive.

        Args:
            drive: The drive.
        """
        result: results.Queued | None = self._call("drive.destroy", {
            "drive": drive, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, body: Reference | None = None, offset: Integer | None = None, world: str | None = None,
    ) -> results.DriveListResult:
        """List the drives.

        Args:
            body: Only this body's. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.DriveListResult = self._call("drive.list", {
            "body": body, "offset": offset, "world": world})
        return result

    def set_frames(
        self, drives: Array, *, anchors_a: Array | None = None, anchors_b: Array | None = None,
        frames_a: Array | None = None, frames_b: Array | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Move many drives' anchors and frames.

        Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for
        all. What is left out stays as it is. If any entry is refused, none is applied.

        Args:
            drives: Names or ids; packed, uint64.
            anchors_a: 3 float64 each.
            anchors_b: 3 float64 each.
            frames_a: 4 float32 each.
            frames_b: 4 float32 each.
        """
        result: results.Queued | None = self._call("drive.set_frames", {
            "drives": drives, "anchors_a": anchors_a, "anchors_b": anchors_b, "frames_a": frames_a,
            "frames_b": frames_b, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class EventsMethods(Namespace):
    def read(
        self, *, since: Integer | None = None, types: Sequence[results.EventType] | None = None,
        body: Reference | None = None, limit: Integer | None = None, world: str | None = None,
    ) -> results.EventsReadResult:
        """Get the world's events since a cursor.

        Reading takes nothing away: each reader keeps a cursor of its own.

        Args:
            since: The `next` of the last read; 0 is the oldest kept. (default 0)
            types: Only events of these types. Left out, all.
            body: Only events of this body, which may since have been destroyed.
            limit: The most events to give. (default 4096)
        """
        result: results.EventsReadResult = self._call("events.read", {
            "since": since, "types": types, "body": body, "limit": limit, "world": world})
        return result

    def subscribe(
        self, *, since: Integer | None = None, types: Sequence[results.EventType] | None = None,
        body: Reference | None = None, world: str | None = None,
    ) -> results.EventsSubscribeResult:
        """Have the world's events sent to this connection.

        They come as notifications, `[2, "events", [{world, events, next, lost, ended}]]`. A second call replaces the
        connection's subscription to this world.

        Args:
            since: A cursor to begin at; 0 is the oldest kept. Left out, now.
            types: Only events of these types. Left out, all.
            body: Only events of this body, which may since have been destroyed.
        """
        result: results.EventsSubscribeResult = self._call("events.subscribe", {
            "since": since, "types": types, "body": body, "world": world})
        return result

    def unsubscribe(
        self, *, world: str | None = None,
    ) -> None:
        """End this connection's subscription to the world, if it has one.

        No notification of that subscription follows the reply.
        """
        result: None = self._call("events.unsubscribe", {
            "world": world})
        return result

    def attach(
        self, *, world: str | None = None,
    ) -> results.EventsAttachResult:
        """Get the world's event ring.

        Its descriptor comes with the reply, by `SCM_RIGHTS`.
        """
        result: results.EventsAttachResult = self._call("events.attach", {
            "world": world})
        return result


class QueryMethods(Namespace):
    def ray(
        self, origin: Vector, direction: Vector, *, max_distance: Number | None = None, frame: Reference | None = None,
        layers: Sequence[str] | None = None, types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QueryRayResult | None:
        """Find the first thing that a ray hits.

        It hits only the front faces of a mesh.

        Args:
            origin: Where it starts. (m)
            direction: Of any length. A zero one hits nothing.
            max_distance: How far it reaches. (m; default 100000000.0)
            frame: A body in whose frame the query is given. The answer is in the world's.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QueryRayResult | None = self._call("query.ray", {
            "origin": origin, "direction": direction, "max_distance": max_distance, "frame": frame, "layers": layers,
            "types": types, "channel": channel, "groups": groups, "exclude": exclude, "exclude_rigs": exclude_rigs,
            "hit_sensors": hit_sensors, "hit_liquids": hit_liquids, "world": world})
        return result

    def ray_any(
        self, origin: Vector, direction: Vector, *, max_distance: Number | None = None, frame: Reference | None = None,
        layers: Sequence[str] | None = None, types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QueryRayAnyResult:
        """Find whether a ray hits anything.

        It gives `liquids` only for a miss.

        Args:
            origin: Where it starts. (m)
            direction: Of any length. A zero one hits nothing.
            max_distance: How far it reaches. (m; default 100000000.0)
            frame: A body in whose frame the query is given. The answer is in the world's.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QueryRayAnyResult = self._call("query.ray_any", {
            "origin": origin, "direction": direction, "max_distance": max_distance, "frame": frame, "layers": layers,
            "types": types, "channel": channel, "groups": groups, "exclude": exclude, "exclude_rigs": exclude_rigs,
            "hit_sensors": hit_sensors, "hit_liquids": hit_liquids, "world": world})
        return result

    def ray_all(
        self, origin: Vector, direction: Vector, *, max_distance: Number | None = None, frame: Reference | None = None,
        max_hits: Integer | None = None, layers: Sequence[str] | None = None,
        types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QueryRayAllResult:
        """Find all that a ray hits, in order.

        It hits a mesh each time that it goes in.

        Args:
            origin: Where it starts. (m)
            direction: Of any length. A zero one hits nothing.
            max_distance: How far it reaches. (m; default 100000000.0)
            frame: A body in whose frame the query is given. The answer is in the world's.
            max_hits: The nearest so many are given. (default 256)
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QueryRayAllResult = self._call("query.ray_all", {
            "origin": origin, "direction": direction, "max_distance": max_distance, "frame": frame,
            "max_hits": max_hits, "layers": layers, "types": types, "channel": channel, "groups": groups,
            "exclude": exclude, "exclude_rigs": exclude_rigs, "hit_sensors": hit_sensors, "hit_liquids": hit_liquids,
            "world": world})
        return result

    def sweep(
        self, shape: Record | str, origin: Vector, direction: Vector, *, rotation: Vector | None = None,
        max_distance: Number | None = None, frame: Reference | None = None, layers: Sequence[str] | None = None,
        types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QuerySweepResult | None:
        """Find the first thing that a sliding shape hits.

        It does not hit what it only slides along. It has started inside a mesh if it cuts any triangle.

        Args:
            shape: A convex shape, or its name.
            origin: Where it starts. (m)
            direction: Of any length. A zero one hits nothing.
            rotation: The shape's. (default [0.0, 0.0, 0.0, 1.0])
            max_distance: How far it reaches. (m; default 100000000.0)
            frame: A body in whose frame the query is given. The answer is in the world's.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QuerySweepResult | None = self._call("query.sweep", {
            "shape": shape, "origin": origin, "direction": direction, "rotation": rotation,
            "max_distance": max_distance, "frame": frame, "layers": layers, "types": types, "channel": channel,
            "groups": groups, "exclude": exclude, "exclude_rigs": exclude_rigs, "hit_sensors": hit_sensors,
            "hit_liquids": hit_liquids, "world": world})
        return result

    def overlap(
        self, shape: Record | str, position: Vector, *, rotation: Vector | None = None, frame: Reference | None = None,
        details: Flag | None = None, max_hits: Integer | None = None, layers: Sequence[str] | None = None,
        types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QueryOverlapResult:
        """Find all that a shape overlaps.

        To touch is not to overlap.

        Args:
            shape: A convex shape, or its name.
            position: The shape's. (m)
            rotation: The shape's. (default [0.0, 0.0, 0.0, 1.0])
            frame: A body in whose frame the query is given. The answer is in the world's.
            details: Whether to give `hits`. (default False)
            max_hits: The most colliders. (default 65536)
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QueryOverlapResult = self._call("query.overlap", {
            "shape": shape, "position": position, "rotation": rotation, "frame": frame, "details": details,
            "max_hits": max_hits, "layers": layers, "types": types, "channel": channel, "groups": groups,
            "exclude": exclude, "exclude_rigs": exclude_rigs, "hit_sensors": hit_sensors, "hit_liquids": hit_liquids,
            "world": world})
        return result

    def closest(
        self, position: Vector, *, max_distance: Number | None = None, frame: Reference | None = None,
        layers: Sequence[str] | None = None, types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QueryClosestResult | None:
        """Find the nearest point of any collider.

        Its `liquids` are those that are nearer still.

        Args:
            position: Where to measure from. (m)
            max_distance: How far it reaches. (m; default 100000000.0)
            frame: A body in whose frame the query is given. The answer is in the world's.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QueryClosestResult | None = self._call("query.closest", {
            "position": position, "max_distance": max_distance, "frame": frame, "layers": layers, "types": types,
            "channel": channel, "groups": groups, "exclude": exclude, "exclude_rigs": exclude_rigs,
            "hit_sensors": hit_sensors, "hit_liquids": hit_liquids, "world": world})
        return result

    def sight(
        self, *, a: Reference | None = None, b: Reference | None = None, from_: Vector | None = None,
        to: Vector | None = None, layers: Sequence[str] | None = None,
        types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QuerySightResult:
        """Cast a ray between two bodies or points.

        It passes over both bodies' own colliders.

        Args:
            a: The body that looks.
            b: The body that is looked at.
            from_: In the frame of `a`, by default its origin. Without `a`, in the world's. (m)
            to: The same for `b`. (m)
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QuerySightResult = self._call("query.sight", {
            "a": a, "b": b, "from": from_, "to": to, "layers": layers, "types": types, "channel": channel,
            "groups": groups, "exclude": exclude, "exclude_rigs": exclude_rigs, "hit_sensors": hit_sensors,
            "hit_liquids": hit_liquids, "world": world})
        return result

    def rays(
        self, origins: Array, directions: Array, *, max_distances: Array | None = None,
        max_distance: Number | None = None, frames: Array | None = None, excludes: Array | None = None,
        columns: Sequence[results.QueryRaysColumns] | None = None, layers: Sequence[str] | None = None,
        types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QueryRaysResult:
        """Do query.ray for many rays.

        Each array given is a list, little-endian `bin` or base64, with an item for each entry or one for all. Each
        array of the result is little-endian `bin`, with zeros for a miss. For a caller who may change the world, all
        entries see one tick.

        Args:
            origins: 3 float64 each.
            directions: 3 float32 each, of any length.
            max_distances: A float32 each, in place of `max_distance`.
            max_distance: How far it reaches. (m; default 100000000.0)
            frames: The body in whose frame each is given: a uint64 id, with 0 for the world.
            excludes: What each passes over besides: a list each, or equally many uint64 ids, padded with 0.
            columns: The arrays of the result that are wanted. Left out, all.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QueryRaysResult = self._call("query.rays", {
            "origins": origins, "directions": directions, "max_distances": max_distances,
            "max_distance": max_distance, "frames": frames, "excludes": excludes, "columns": columns,
            "layers": layers, "types": types, "channel": channel, "groups": groups, "exclude": exclude,
            "exclude_rigs": exclude_rigs, "hit_sensors": hit_sensors, "hit_liquids": hit_liquids, "world": world})
        return result

    def sweeps(
        self, shape: Record | str, origins: Array, directions: Array, *, rotations: Array | None = None,
        max_distances: Array | None = None, max_distance: Number | None = None, frames: Array | None = None,
        excludes: Array | None = None, columns: Sequence[results.QueryRaysColumns] | None = None,
        layers: Sequence[str] | None = None, types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QuerySweepsResult:
        """Do query.sweep for many ways of one shape.

        Each array given is a list, little-endian `bin` or base64, with an item for each entry or one for all. Each
        array of the result is little-endian `bin`, with zeros for a miss. For a caller who may change the world, all
        entries see one tick.

        Args:
            shape: A convex shape, or its name.
            origins: 3 float64 each.
            directions: 3 float32 each, of any length.
            rotations: The shape's: 4 float32 each. Left out, it is not turned.
            max_distances: A float32 each, in place of `max_distance`.
            max_distance: How far it reaches. (m; default 100000000.0)
            frames: The body in whose frame each is given: a uint64 id, with 0 for the world.
            excludes: What each passes over besides: a list each, or equally many uint64 ids, padded with 0.
            columns: The arrays of the result that are wanted. Left out, all.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QuerySweepsResult = self._call("query.sweeps", {
            "shape": shape, "origins": origins, "directions": directions, "rotations": rotations,
            "max_distances": max_distances, "max_distance": max_distance, "frames": frames, "excludes": excludes,
            "columns": columns, "layers": layers, "types": types, "channel": channel, "groups": groups,
            "exclude": exclude, "exclude_rigs": exclude_rigs, "hit_sensors": hit_sensors, "hit_liquids": hit_liquids,
            "world": world})
        return result

    def overlaps(
        self, shape: Record | str, positions: Array, *, rotations: Array | None = None, frames: Array | None = None,
        details: Flag | None = None, max_hits: Integer | None = None, excludes: Array | None = None,
        columns: Sequence[results.QueryRaysColumns] | None = None, layers: Sequence[str] | None = None,
        types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QueryOverlapsResult:
        """Do query.overlap for many places of one shape.

        Each array given is a list, little-endian `bin` or base64, with an item for each entry or one for all. Each
        array of the result is little-endian `bin`, with zeros for a miss. For a caller who may change the world, all
        entries see one tick.

        Args:
            shape: A convex shape, or its name.
            positions: 3 float64 each.
            rotations: The shape's: 4 float32 each. Left out, it is not turned.
            frames: The body in whose frame each is given: a uint64 id, with 0 for the world.
            details: Whether to give points, normals and depths. (default False)
            max_hits: Each entry's room for colliders. (default 8)
            excludes: What each passes over besides: a list each, or equally many uint64 ids, padded with 0.
            columns: The arrays of the result that are wanted. Left out, all.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QueryOverlapsResult = self._call("query.overlaps", {
            "shape": shape, "positions": positions, "rotations": rotations, "frames": frames, "details": details,
            "max_hits": max_hits, "excludes": excludes, "columns": columns, "layers": layers, "types": types,
            "channel": channel, "groups": groups, "exclude": exclude, "exclude_rigs": exclude_rigs,
            "hit_sensors": hit_sensors, "hit_liquids": hit_liquids, "world": world})
        return result

    def sights(
        self, *, a_bodies: Array | None = None, b_bodies: Array | None = None, from_points: Array | None = None,
        to_points: Array | None = None, excludes: Array | None = None,
        columns: Sequence[results.QueryRaysColumns] | None = None, layers: Sequence[str] | None = None,
        types: Sequence[Literal["static", "kinematic", "dynamic"]] | None = None,
        channel: Literal["physics", "view", "fire"] | None = None, groups: Integer | None = None,
        exclude: Sequence[Reference] | NDArray[Any] | None = None,
        exclude_rigs: Sequence[Reference] | NDArray[Any] | None = None, hit_sensors: Flag | None = None,
        hit_liquids: Flag | None = None, world: str | None = None,
    ) -> results.QuerySightsResult:
        """Do query.sight for many pairs.

        Each array given is a list, little-endian `bin` or base64, with an item for each entry or one for all. Each
        array of the result is little-endian `bin`, with zeros for a miss. For a caller who may change the world, all
        entries see one tick.

        Args:
            a_bodies: A uint64 id each, with 0 for none.
            b_bodies: The same.
            from_points: 3 float64 each, as `from`.
            to_points: 3 float64 each, as `to`.
            excludes: What each passes over besides: a list each, or equally many uint64 ids, padded with 0.
            columns: The arrays of the result that are wanted. Left out, all.
            layers: The layers that it can hit. Left out, all.
            types: The types of body that it can hit. Left out, all.
            channel: It hits only colliders in this. (default "physics")
            groups: A mask: it hits only colliders in one of these groups. Left out, all.
            exclude: Bodies, or names of whole rigs, that it passes over.
            exclude_rigs: Rigs, by name or id, that it passes over.
            hit_sensors: Whether sensors can be hit. (default False)
            hit_liquids: Whether liquids are hit, rather than crossed. (default False)
        """
        result: results.QuerySightsResult = self._call("query.sights", {
            "a_bodies": a_bodies, "b_bodies": b_bodies, "from_points": from_points, "to_points": to_points,
            "excludes": excludes, "columns": columns, "layers": layers, "types": types, "channel": channel,
            "groups": groups, "exclude": exclude, "exclude_rigs": exclude_rigs, "hit_sensors": hit_sensors,
            "hit_liquids": hit_liquids, "world": world})
        return result


class RagdollMethods(Namespace):
    def create(
        self, name: str, position: Vector, *, rotation: Vector | None = None, definition: Record | str | None = None,
        enabled: Flag | None = None, mode: Literal["animated", "limp", "powered", "simple"] | None = None,
        velocity: Vector | None = None, angular_velocity: Vector | None = None, layer: str | None = None,
        user_id: Integer | None = None, strength: Number | None = None, root_strength: Number | None = None,
        bone_strengths: Mapping[str, Number] | None = None, blend_time: Number | None = None,
        get_up_delay: Number | None = None, get_up_speed: Number | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.RagdollCreateResult:
        """Make a ragdoll.

        Its bones and joints are ordinary ones, with names such as `NAME.pelvis` and `NAME.left_elbow`.

        Args:
            name: Unique among the world's rigs.
            position: Between the feet. (m)
            rotation: Unturned, it stands along +Y and faces +Z. (default [0.0, 0.0, 0.0, 1.0])
            definition: Or the name of one. Left out, `human`.
            enabled: On, it is limp; off, animated. (default False)
            mode: In place of `enabled`.
            velocity: Of its root. An animated ragdoll has none. (m/s; default [0.0, 0.0, 0.0])
            angular_velocity: Of the whole, about its root. (rad/s; default [0.0, 0.0, 0.0])
            layer: Of all its bones. (default "default")
            user_id: Yours. Its bones and joints start with it too. (default 0)
            strength: When powered: a factor on every joint's. At first 1.
            root_strength: The same, of the drive that holds the root up. At first 1.
            bone_strengths: By bone, in place of those two.
            blend_time: From a pose that it held into the poses that follow. At first 0.3. (s)
            get_up_delay: It cannot get up for so long after it fell. At first 2. (s)
            get_up_speed: It cannot get up while it is faster. At first 1. (m/s)
        """
        result: results.RagdollCreateResult = self._call("ragdoll.create", {
            "name": name, "position": position, "rotation": rotation, "definition": definition, "enabled": enabled,
            "mode": mode, "velocity": velocity, "angular_velocity": angular_velocity, "layer": layer,
            "user_id": user_id, "strength": strength, "root_strength": root_strength,
            "bone_strengths": bone_strengths, "blend_time": blend_time, "get_up_delay": get_up_delay,
            "get_up_speed": get_up_speed, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def spawn(
        self, name: str, *, from_body: Reference | None = None, from_ragdoll: Reference | None = None,
        position: Vector | None = None, rotation: Vector | None = None, velocity: Vector | None = None,
        angular_velocity: Vector | None = None, definition: Record | str | None = None,
        mode: Literal["animated", "limp", "powered", "simple"] | None = None, layer: str | None = None,
        user_id: Integer | None = None, strength: Number | None = None, root_strength: Number | None = None,
        bone_strengths: Mapping[str, Number] | None = None, blend_time: Number | None = None,
        get_up_delay: Number | None = None, get_up_speed: Number | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.RagdollSpawnResult:
        """Make a ragdoll with the pose and velocity of a body, or of another ragdoll.

        In a cosmetic world the source is the parent's. The new ragdoll does not collide with its source.

        Args:
            name: Unique among the world's rigs.
            from_body: It stands in this body's frame, and moves as the body does.
            from_ragdoll: Or each bone takes after this ragdoll's bone of the same name.
            position: Of its feet, in the body's frame. Left out, at the bottom of the body's colliders. (m)
            rotation: In the body's frame. (default [0.0, 0.0, 0.0, 1.0])
            velocity: In place of the body's. (m/s)
            angular_velocity: In place of the body's. (rad/s)
            definition: Or the name of one. Left out, that of `from_ragdoll`, or `human`.
            mode: That it starts in. (default "limp")
            layer: Of all its bones. (default "default")
            user_id: Yours. Its bones and joints start with it too. (default 0)
            strength: When powered: a factor on every joint's. At first 1.
            root_strength: The same, of the drive that holds the root up. At first 1.
            bone_strengths: By bone, in place of those two.
            blend_time: From a pose that it held into the poses that follow. At first 0.3. (s)
            get_up_delay: It cannot get up for so long after it fell. At first 2. (s)
            get_up_speed: It cannot get up while it is faster. At first 1. (m/s)
        """
        result: results.RagdollSpawnResult = self._call("ragdoll.spawn", {
            "name": name, "from_body": from_body, "from_ragdoll": from_ragdoll, "position": position,
            "rotation": rotation, "velocity": velocity, "angular_velocity": angular_velocity,
            "definition": definition, "mode": mode, "layer": layer, "user_id": user_id, "strength": strength,
            "root_strength": root_strength, "bone_strengths": bone_strengths, "blend_time": blend_time,
            "get_up_delay": get_up_delay, "get_up_speed": get_up_speed, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def get(
        self, ragdoll: Reference, *, world: str | None = None,
    ) -> results.RagdollGetResult:
        """Get a ragdoll's mode, place and bones.

        Args:
            ragdoll: The ragdoll.
        """
        result: results.RagdollGetResult = self._call("ragdoll.get", {
            "ragdoll": ragdoll, "world": world})
        return result

    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.RagdollListResult:
        """List the ragdolls.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.RagdollListResult = self._call("ragdoll.list", {
            "offset": offset, "world": world})
        return result

    def toggle(
        self, ragdoll: Reference, enabled: Flag, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Let a ragdoll fall, or hold it where it is.

        Args:
            ragdoll: The ragdoll.
            enabled: On, it is limp; off, animated, and it holds its pose.
        """
        result: results.Queued | None = self._call("ragdoll.toggle", {
            "ragdoll": ragdoll, "enabled": enabled, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def set(
        self, ragdoll: Reference, *, mode: Literal["animated", "limp", "powered", "simple"] | None = None,
        strength: Number | None = None, root_strength: Number | None = None,
        bone_strengths: Mapping[str, Number] | None = None, blend_time: Number | None = None,
        get_up_delay: Number | None = None, get_up_speed: Number | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change a ragdoll's mode, strengths or settings.

        Args:
            ragdoll: The ragdoll.
            mode: It keeps its pose and, unless it becomes animated, its velocity.
            strength: When powered: a factor on every joint's. At first 1.
            root_strength: The same, of the drive that holds the root up. At first 1.
            bone_strengths: By bone, in place of those two.
            blend_time: From a pose that it held into the poses that follow. At first 0.3. (s)
            get_up_delay: It cannot get up for so long after it fell. At first 2. (s)
            get_up_speed: It cannot get up while it is faster. At first 1. (m/s)
        """
        result: results.Queued | None = self._call("ragdoll.set", {
            "ragdoll": ragdoll, "mode": mode, "strength": strength, "root_strength": root_strength,
            "bone_strengths": bone_strengths, "blend_time": blend_time, "get_up_delay": get_up_delay,
            "get_up_speed": get_up_speed, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def pose(
        self, ragdoll: Reference, *, position: Vector | None = None, rotation: Vector | None = None,
        space: Literal["model", "world", "parent"] | None = None,
        bones: Sequence[Reference] | NDArray[Any] | None = None, positions: Array | None = None,
        rotations: Array | None = None, seconds: Number | None = None, teleport: Flag | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Give a ragdoll a pose to follow.

        A limp or simple one takes no notice. On a skateboard, each bone that it turns is streamed until
        `ragdoll.release`.

        Args:
            ragdoll: The ragdoll.
            position: Of the model's frame, in the world. (m)
            rotation: Of the model's frame, in the world.
            space: The frame of `positions` and `rotations`. The root's parent is the model. (default "model")
            bones: Names or indices. Left out, all in order.
            positions: One for each of those bones: a list, or packed float64. Left out, each stays on its pivot.
            rotations: One for each of those bones: a list, or packed float32.
            seconds: To reach it. It takes at least a tick. (s; default 0.0)
            teleport: Put the bones there at once, and stop them. It works on a limp one too. (default False)
        """
        result: results.Queued | None = self._call("ragdoll.pose", {
            "ragdoll": ragdoll, "position": position, "rotation": rotation, "space": space, "bones": bones,
            "positions": positions, "rotations": rotations, "seconds": seconds, "teleport": teleport, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def set_poses(
        self, poses: Sequence[Record], *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Give many ragdolls their poses.

        Args:
            poses: Applied in order, all or none.
        """
        result: results.Queued | None = self._call("ragdoll.set_poses", {
            "poses": poses, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def release(
        self, ragdoll: Reference, *, bones: Sequence[Reference] | NDArray[Any] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Give a rider's streamed bones back to its skateboard.

        They return to the built-in poses over its `blend_time`.

        Args:
            ragdoll: The ragdoll.
            bones: Names or indices. Left out, all.
        """
        result: results.Queued | None = self._call("ragdoll.release", {
            "ragdoll": ragdoll, "bones": bones, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def impulse(
        self, ragdoll: Reference, *, bone: Reference | None = None, impulse: Vector | None = None,
        point: Vector | None = None, angular: Vector | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Hit one bone, or a whole ragdoll.

        It must not be animated.

        Args:
            ragdoll: The ragdoll.
            bone: A name or an index. Left out, the whole takes it as one rigid body would.
            impulse: Through `point`. (N·s; default [0.0, 0.0, 0.0])
            point: Left out, the centre of mass of the bone, or of the whole. (m)
            angular: An angular impulse as well. (N·m·s; default [0.0, 0.0, 0.0])
        """
        result: results.Queued | None = self._call("ragdoll.impulse", {
            "ragdoll": ragdoll, "bone": bone, "impulse": impulse, "point": point, "angular": angular, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def teleport(
        self, ragdoll: Reference, *, bone: Reference | None = None, carry: Flag | None = None,
        position: Vector | None = None, rotation: Vector | None = None, keep_velocity: Flag | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Move one bone, or a whole ragdoll, at once.

        Args:
            ragdoll: The ragdoll.
            bone: A name or an index. Left out, the whole moves, in the pose that it has.
            carry: The rest of the ragdoll goes with `bone`. (default False)
            position: Of the bone; or of the whole, as `ragdoll.get` gives it. (m)
            rotation: Likewise.
            keep_velocity: Otherwise it stops. The whole's velocities turn with it. (default False)
        """
        result: results.Queued | None = self._call("ragdoll.teleport", {
            "ragdoll": ragdoll, "bone": bone, "carry": carry, "position": position, "rotation": rotation,
            "keep_velocity": keep_velocity, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def get_up(
        self, ragdoll: Reference, *, dry_run: Flag | None = None, mode: Literal["animated", "powered"] | None = None,
        seconds: Number | None = None, radius: Number | None = None, height: Number | None = None,
        max_slope: Number | None = None, reach: Number | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.RagdollGetUpResult:
        """Stand a ragdoll up at a free place on the ground, or say why it cannot.

        Args:
            ragdoll: The ragdoll.
            dry_run: Only answer, and leave it lying. (default False)
            mode: That it gets up in. (default "animated")
            seconds: To reach its standing pose, if no other pose comes. (s; default 1.0)
            radius: Of the capsule that must fit. Left out, half its standing width. (m)
            height: Of that capsule. Left out, its standing height. (m)
            max_slope: The steepest ground to stand on. (rad; default 0.87)
            reach: How far to the side it looks. (m; default 2.0)
        """
        result: results.RagdollGetUpResult = self._call("ragdoll.get_up", {
            "ragdoll": ragdoll, "dry_run": dry_run, "mode": mode, "seconds": seconds, "radius": radius,
            "height": height, "max_slope": max_slope, "reach": reach, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def destroy(
        self, ragdoll: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a ragdoll, with its bones and joints.

        Args:
            ragdoll: The ragdoll.
        """
        result: results.Queued | None = self._call("ragdoll.destroy", {
            "ragdoll": ragdoll, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def define(
        self, name: str, definition: Record, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Name a ragdoll definition.

        Args:
            name: One that exists is replaced, and its ragdolls stay as they are.
            definition: The definition.
        """
        result: results.Queued | None = self._call("ragdoll.define", {
            "name": name, "definition": definition, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def undefine(
        self, name: str, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Forget a ragdoll definition.

        Its ragdolls stay as they are.

        Args:
            name: The definition.
        """
        result: results.Queued | None = self._call("ragdoll.undefine", {
            "name": name, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def definition(
        self, name: str, *, world: str | None = None,
    ) -> results.RagdollDefinition:
        """Get a ragdoll definition, as it was given.

        Args:
            name: The definition.
        """
        result: results.RagdollDefinition = self._call("ragdoll.definition", {
            "name": name, "world": world})
        return result

    def definitions(
        self, *, world: str | None = None,
    ) -> results.RagdollDefinitionsResult:
        """List the ragdoll definitions."""
        result: results.RagdollDefinitionsResult = self._call("ragdoll.definitions", {
            "world": world})
        return result


class VehicleMethods(Namespace):
    def create(
        self, name: str, *, position: Vector | None = None, rotation: Vector | None = None,
        velocity: Vector | None = None, layer: str | None = None, user_id: Integer | None = None,
        chassis: Record | None = None, body: Reference | None = None, frame: Vector | None = None,
        wheels: Sequence[Record] | None = None, every_wheel: Record | None = None,
        anti_roll_bars: Sequence[Record] | None = None, engine: Record | None = None, gearbox: Record | None = None,
        differential: Literal["open", "limited", "locked"] | None = None, locking_torque: Number | None = None,
        steer_rate: Number | None = None, ackermann: Number | None = None, cornering_limit: Number | None = None,
        drag: Number | None = None, throttle: Number | None = None, steering: Number | None = None,
        brake: Number | None = None, handbrake: Number | None = None, gear: Number | None = None,
        torques: Sequence[Number] | NDArray[Any] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.VehicleCreateResult:
        """Make a vehicle.

        Its chassis and its wheels are bodies, with names such as `NAME.chassis` and `NAME.front_left`.

        Args:
            name: Unique among the world's rigs.
            position: Of a new chassis. The bundled one's origin is on the ground, between its wheels. (m)
            rotation: Of a new chassis.
            velocity: Of a new chassis. (m/s)
            layer: Of a new chassis. The wheels start on their chassis's.
            user_id: Yours. A new chassis starts with it, and the wheels with their chassis's. (default 0)
            chassis: A new one. Without a shape or colliders, it is the bundled car's, of 1,200 kg.
            body: Or a dynamic body that exists, and is in no rig.
            frame: In the chassis's: its +Z is forward, and +Y up. (default [0.0, 0.0, 0.0, 1.0])
            wheels: Left out, a car's four, fitted to the chassis.
            every_wheel: What each wheel has where it says nothing itself.
            anti_roll_bars: All of them. At first a car's four wheels have two, and others none.
            engine: It drives the wheels that have a `drive`.
            gearbox: Between the engine and the differential.
            differential: Between all the driven wheels. At first `limited`.
            locking_torque: The most that a limited one makes two wheels' torques differ by, in gear. (N·m)
            steer_rate: How fast the wheels follow `steering`. At first 4. (1/s)
            ackermann: At 0 the steered wheels are parallel. At first 1: all turn about one point.
            cornering_limit: Full steering asks for no more than this; 0 is no limit. At first 10 with a car's four
                wheels, or 0. (m/s²)
            drag: The air's force over the speed squared. At first 0.45 for the bundled chassis, or 0. (kg/m)
            throttle: In an automatic, one against its motion brakes, and a negative one then reverses.
            steering: Positive is to the left.
            brake: A share of each wheel's `brake_torque`.
            handbrake: A share of each wheel's `handbrake_torque`.
            gear: Of a gearbox that is not automatic: -1 is reverse, and 0 neutral.
            torques: Beside the engine's: one for each wheel, or one for all.
        """
        result: results.VehicleCreateResult = self._call("vehicle.create", {
            "name": name, "position": position, "rotation": rotation, "velocity": velocity, "layer": layer,
            "user_id": user_id, "chassis": chassis, "body": body, "frame": frame, "wheels": wheels,
            "every_wheel": every_wheel, "anti_roll_bars": anti_roll_bars, "engine": engine, "gearbox": gearbox,
            "differential": differential, "locking_torque": locking_torque, "steer_rate": steer_rate,
            "ackermann": ackermann, "cornering_limit": cornering_limit, "drag": drag, "throttle": throttle,
            "steering": steering, "brake": brake, "handbrake": handbrake, "gear": gear, "torques": torques,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def drive(
        self, vehicle: Reference, *, throttle: Number | None = None, steering: Number | None = None,
        brake: Number | None = None, handbrake: Number | None = None, gear: Number | None = None,
        torques: Sequence[Number] | NDArray[Any] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Work a vehicle's throttle, steering, brakes, gear or wheels' torques.

        Each holds until it is changed, and starts at 0.

        Args:
            vehicle: The vehicle.
            throttle: In an automatic, one against its motion brakes, and a negative one then reverses.
            steering: Positive is to the left.
            brake: A share of each wheel's `brake_torque`.
            handbrake: A share of each wheel's `handbrake_torque`.
            gear: Of a gearbox that is not automatic: -1 is reverse, and 0 neutral.
            torques: Beside the engine's: one for each wheel, or one for all.
        """
        result: results.Queued | None = self._call("vehicle.drive", {
            "vehicle": vehicle, "throttle": throttle, "steering": steering, "brake": brake, "handbrake": handbrake,
            "gear": gear, "torques": torques, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def get(
        self, vehicle: Reference, *, world: str | None = None,
    ) -> results.VehicleGetResult:
        """Get a vehicle's motion, inputs, engine and wheels.

        Args:
            vehicle: The vehicle.
        """
        result: results.VehicleGetResult = self._call("vehicle.get", {
            "vehicle": vehicle, "world": world})
        return result

    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.VehicleListResult:
        """List the vehicles.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.VehicleListResult = self._call("vehicle.list", {
            "offset": offset, "world": world})
        return result

    def set(
        self, vehicle: Reference, *, every_wheel: Record | None = None, wheels: Mapping[str, Record] | None = None,
        anti_roll_bars: Sequence[Record] | None = None, engine: Record | None = None, gearbox: Record | None = None,
        differential: Literal["open", "limited", "locked"] | None = None, locking_torque: Number | None = None,
        steer_rate: Number | None = None, ackermann: Number | None = None, cornering_limit: Number | None = None,
        drag: Number | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Tune a vehicle, or its wheels.

        Only the fields that are given change.

        Args:
            vehicle: The vehicle.
            every_wheel: For all of them.
            wheels: And then for some, by name.
            anti_roll_bars: All of them. At first a car's four wheels have two, and others none.
            engine: It drives the wheels that have a `drive`.
            gearbox: Between the engine and the differential.
            differential: Between all the driven wheels. At first `limited`.
            locking_torque: The most that a limited one makes two wheels' torques differ by, in gear. (N·m)
            steer_rate: How fast the wheels follow `steering`. At first 4. (1/s)
            ackermann: At 0 the steered wheels are parallel. At first 1: all turn about one point.
            cornering_limit: Full steering asks for no more than this; 0 is no limit. At first 10 with a car's four
                wheels, or 0. (m/s²)
            drag: The air's force over the speed squared. At first 0.45 for the bundled chassis, or 0. (kg/m)
        """
        result: results.Queued | None = self._call("vehicle.set", {
            "vehicle": vehicle, "every_wheel": every_wheel, "wheels": wheels, "anti_roll_bars": anti_roll_bars,
            "engine": engine, "gearbox": gearbox, "differential": differential, "locking_torque": locking_torque,
            "steer_rate": steer_rate, "ackermann": ackermann, "cornering_limit": cornering_limit, "drag": drag,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def definition(
        self, vehicle: Reference, *, world: str | None = None,
    ) -> results.VehicleDefinitionResult:
        """Get a vehicle's wheels and tuning, as `vehicle.create` takes them.

        Args:
            vehicle: The vehicle.
        """
        result: results.VehicleDefinitionResult = self._call("vehicle.definition", {
            "vehicle": vehicle, "world": world})
        return result

    def teleport(
        self, vehicle: Reference, *, position: Vector | None = None, rotation: Vector | None = None,
        upright: Flag | None = None, keep_velocity: Flag | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Move a vehicle at once, or put it back on its wheels.

        Args:
            vehicle: The vehicle.
            position: Of its chassis. (m)
            rotation: Of its chassis.
            upright: Then turn it about its centre of mass until its wheels are down, on its heading. (default False)
            keep_velocity: Otherwise it stops, wheels and all. Its velocities turn with it. (default False)
        """
        result: results.Queued | None = self._call("vehicle.teleport", {
            "vehicle": vehicle, "position": position, "rotation": rotation, "upright": upright,
            "keep_velocity": keep_velocity, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def detach_wheel(
        self, vehicle: Reference, wheel: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.VehicleDetachWheelResult:
        """Take a wheel off.

        Its body turns dynamic, keeps its spin, and takes its mass from the chassis.

        Args:
            vehicle: The vehicle.
            wheel: A name or an index.
        """
        result: results.VehicleDetachWheelResult = self._call("vehicle.detach_wheel", {
            "vehicle": vehicle, "wheel": wheel, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def attach_wheel(
        self, vehicle: Reference, wheel: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Put a wheel back, from wherever it is.

        Args:
            vehicle: The vehicle.
            wheel: A name or an index.
        """
        result: results.Queued | None = self._call("vehicle.attach_wheel", {
            "vehicle": vehicle, "wheel": wheel, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def set_inputs(
        self, vehicles: Array, *, throttles: Array | None = None, steerings: Array | None = None,
        brakes: Array | None = None, handbrakes: Array | None = None, gears: Array | None = None,
        torques: Array | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Drive many vehicles.

        Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for
        all. What is left out stays as it is. If any entry is refused, none is applied.

        Args:
            vehicles: Names or ids; packed, uint64.
            throttles: A float32 each.
            steerings: A float32 each.
            brakes: A float32 each.
            handbrakes: A float32 each.
            gears: A float32 each, which is a whole number.
            torques: A float32 for each wheel of each, in order.
        """
        result: results.Queued | None = self._call("vehicle.set_inputs", {
            "vehicles": vehicles, "throttles": throttles, "steerings": steerings, "brakes": brakes,
            "handbrakes": handbrakes, "gears": gears, "torques": torques, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def states(
        self, *, vehicles: Array | None = None, columns: Sequence[results.VehicleStatesColumns] | None = None,
        offset: Integer | None = None, world: str | None = None,
    ) -> results.VehicleStatesResult:
        """Get many vehicles' motions, as columns.

        With authority a page has the vehicles of about 262,144 wheels; without, it can be shorter.

        Args:
            vehicles: Names or ids; packed, uint64. Left out, all of the world's.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.VehicleStatesResult = self._call("vehicle.states", {
            "vehicles": vehicles, "columns": columns, "offset": offset, "world": world, "packed": True})
        return result

    def wheels(
        self, *, vehicles: Array | None = None, columns: Sequence[results.VehicleWheelsColumns] | None = None,
        offset: Integer | None = None, world: str | None = None,
    ) -> results.VehicleWheelsResult:
        """Get many vehicles' wheels, as columns.

        Each vehicle's are together and in order. Its pages are those of `vehicle.states`.

        Args:
            vehicles: Names or ids; packed, uint64. Left out, all of the world's.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.VehicleWheelsResult = self._call("vehicle.wheels", {
            "vehicles": vehicles, "columns": columns, "offset": offset, "world": world, "packed": True})
        return result

    def destroy(
        self, vehicle: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a vehicle, with its chassis and its wheels, on or off.

        Args:
            vehicle: The vehicle.
        """
        result: results.Queued | None = self._call("vehicle.destroy", {
            "vehicle": vehicle, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def state(
        self, vehicle: Reference, *, world: str | None = None,
    ) -> results.VehicleStateResult:
        """Get all that a vehicle carries from tick to tick, as bytes.

        Args:
            vehicle: The vehicle.
        """
        result: results.VehicleStateResult = self._call("vehicle.state", {
            "vehicle": vehicle, "world": world})
        return result

    def set_state(
        self, vehicle: Reference, state: Array, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.VehicleSetStateResult:
        """Give a vehicle a state, with its held inputs.

        One that rides a body is put where that now is. No grant allows it.

        Args:
            vehicle: The vehicle.
            state: From `state` or `replay`, in this world or the rig's own.
        """
        result: results.VehicleSetStateResult = self._call("vehicle.set_state", {
            "vehicle": vehicle, "state": state, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def replay(
        self, vehicle: Reference, inputs: Sequence[Record], *, state: Array | None = None, path: Flag | None = None,
        dry_run: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.VehicleReplayResult:
        """Take a vehicle through a tick for each input, while the rest of the world stays put.

        It then has the state that it came to, unless this is a dry run.

        Args:
            vehicle: The vehicle.
            inputs: One for each tick, given before that.
            state: To start from. Left out, the one that it has.
            path: Whether to give its pose after each tick. (default False)
            dry_run: Only answer, and leave it as it is. That is a read, which any role may do. (default False)
        """
        result: results.VehicleReplayResult = self._call("vehicle.replay", {
            "vehicle": vehicle, "inputs": inputs, "state": state, "path": path, "dry_run": dry_run, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def export(
        self, vehicle: Reference, *, world: str | None = None,
    ) -> results.VehicleExportResult:
        """Get a vehicle's definition and state, as bytes for a player's machine.

        Args:
            vehicle: The vehicle.
        """
        result: results.VehicleExportResult = self._call("vehicle.export", {
            "vehicle": vehicle, "world": world})
        return result

    def predict(
        self, export: Array, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.VehiclePredictResult:
        """Make a twin of an exported vehicle in a cosmetic world, in place of its stand-ins.

        The world takes the settings that the original's motion depends on.

        Args:
            export: From `export`, in the rig's own world.
        """
        result: results.VehiclePredictResult = self._call("vehicle.predict", {
            "export": export, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class CharacterMethods(Namespace):
    def create(
        self, name: str, position: Vector, *, yaw: Number | None = None, velocity: Vector | None = None,
        layer: str | None = None, user_id: Integer | None = None, radius: Number | None = None,
        height: Number | None = None, crouch_height: Number | None = None, step_height: Number | None = None,
        max_slope: Number | None = None, mass: Number | None = None, acceleration: Number | None = None,
        air_acceleration: Number | None = None, push_force: Number | None = None, braking: Number | None = None,
        gravity: Flag | None = None, gravity_scale: Number | None = None, max_fall_speed: Number | None = None,
        solid: Flag | None = None, stick_to_floor: Flag | None = None,
        damage_preset: Literal["dayz_1.29", "dayz_1.30"] | None = None, damage: Record | None = None,
        hit_mass: Number | None = None, hit_speed: Number | None = None, ragdoll: Reference | None = None,
        launch_on_hit: Flag | None = None, launch: Vector | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.CharacterCreateResult:
        """Make a character.

        It stands against gravity, or along +Y without any.

        Args:
            name: Unique among the world's rigs. Its body is `NAME.body`.
            position: Of its feet. (m)
            yaw: About its up. At 0 it faces +Z. (rad; default 0.0)
            velocity: That it sets off at, as in `character.move`. (m/s; default [0.0, 0.0, 0.0])
            layer: Of its body. (default "default")
            user_id: Yours. Its body starts with it too. (default 0)
            radius: Of its capsule. (m; default 0.3)
            height: From foot to crown: at least twice the radius. (m; default 1.8)
            crouch_height: From twice the radius to `height`. At first two thirds of that. (m)
            step_height: The most that it steps up or down. (m; default 0.35)
            max_slope: The steepest that it stands on. (rad; default 0.87)
            mass: That of its body. (kg; default 80.0)
            acceleration: Toward the velocity that it is given. Nil is at once. (m/s²)
            air_acceleration: The same in the air: 0 is no control. Nil is as on a floor. (m/s²)
            push_force: The most that it keeps up against a body. (N; default 500.0)
            braking: At which it recovers from a shove. (m/s²; default 8.0)
            gravity: Without it, it flies at the velocity that it is given. (default True)
            gravity_scale: How much of the world's gravity it feels. (default 1.0)
            max_fall_speed: Gravity takes it no faster. (m/s; default 55.0)
            solid: Otherwise it passes through everything, floors too. (default True)
            stick_to_floor: Whether it stays on a fast lift that stops dead. (default False)
            damage_preset: It sets all three curves. (default "dayz_1.29")
            damage: In place of those.
            hit_mass: A lighter dynamic body raises no `hit`. (kg; default 40.0)
            hit_speed: Nor does a body that comes no faster. At first 2 km/h. (m/s)
            ragdoll: That it collapses into, and which is stowed until then. Nil gives it back.
            launch_on_hit: Whether a `hit` makes it collapse. One with no `ragdoll` gets a human. (default False)
            launch: The impulse then: so many kg times the striker's level velocity, and so many N·s upward. (default
                [40.0, 60.0])
        """
        result: results.CharacterCreateResult = self._call("character.create", {
            "name": name, "position": position, "yaw": yaw, "velocity": velocity, "layer": layer, "user_id": user_id,
            "radius": radius, "height": height, "crouch_height": crouch_height, "step_height": step_height,
            "max_slope": max_slope, "mass": mass, "acceleration": acceleration, "air_acceleration": air_acceleration,
            "push_force": push_force, "braking": braking, "gravity": gravity, "gravity_scale": gravity_scale,
            "max_fall_speed": max_fall_speed, "solid": solid, "stick_to_floor": stick_to_floor,
            "damage_preset": damage_preset, "damage": damage, "hit_mass": hit_mass, "hit_speed": hit_speed,
            "ragdoll": ragdoll, "launch_on_hit": launch_on_hit, "launch": launch, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def move(
        self, character: Reference, *, velocity: Vector | None = None, yaw: Number | None = None,
        jump: Number | None = None, crouch: Flag | None = None, drop: Flag | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Tell a character where to go.

        What is left out stays as it is.

        Args:
            character: The character.
            velocity: Held until changed, against its floor. The part along gravity counts only if `gravity` is off.
                (m/s)
            yaw: Its facing, about its up. At 0 it faces +Z. (rad)
            jump: Upward, against its floor, in the next tick. It does nothing in the air. (m/s)
            crouch: Held until changed. It stands once there is room.
            drop: Through a one-way floor, in the next tick.
        """
        result: results.Queued | None = self._call("character.move", {
            "character": character, "velocity": velocity, "yaw": yaw, "jump": jump, "crouch": crouch, "drop": drop,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def get(
        self, character: Reference, *, world: str | None = None,
    ) -> results.CharacterGetResult:
        """Get a character's place, floor and settings.

        Args:
            character: The character.
        """
        result: results.CharacterGetResult = self._call("character.get", {
            "character": character, "world": world})
        return result

    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.CharacterListResult:
        """List the characters.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.CharacterListResult = self._call("character.list", {
            "offset": offset, "world": world})
        return result

    def set(
        self, character: Reference, *, radius: Number | None = None, height: Number | None = None,
        crouch_height: Number | None = None, step_height: Number | None = None, max_slope: Number | None = None,
        mass: Number | None = None, acceleration: Number | None = None, air_acceleration: Number | None = None,
        push_force: Number | None = None, braking: Number | None = None, gravity: Flag | None = None,
        gravity_scale: Number | None = None, max_fall_speed: Number | None = None, solid: Flag | None = None,
        stick_to_floor: Flag | None = None, damage_preset: Literal["dayz_1.29", "dayz_1.30"] | None = None,
        damage: Record | None = None, hit_mass: Number | None = None, hit_speed: Number | None = None,
        ragdoll: Reference | None = None, launch_on_hit: Flag | None = None, launch: Vector | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change a character's settings.

        A new size takes effect whether or not there is room.

        Args:
            character: The character.
            radius: Of its capsule. (m)
            height: From foot to crown: at least twice the radius. (m)
            crouch_height: From twice the radius to `height`. At first two thirds of that. (m)
            step_height: The most that it steps up or down. (m)
            max_slope: The steepest that it stands on. (rad)
            mass: That of its body. (kg)
            acceleration: Toward the velocity that it is given. Nil is at once. (m/s²)
            air_acceleration: The same in the air: 0 is no control. Nil is as on a floor. (m/s²)
            push_force: The most that it keeps up against a body. (N)
            braking: At which it recovers from a shove. (m/s²)
            gravity: Without it, it flies at the velocity that it is given.
            gravity_scale: How much of the world's gravity it feels.
            max_fall_speed: Gravity takes it no faster. (m/s)
            solid: Otherwise it passes through everything, floors too.
            stick_to_floor: Whether it stays on a fast lift that stops dead.
            damage_preset: It sets all three curves.
            damage: In place of those.
            hit_mass: A lighter dynamic body raises no `hit`. (kg)
            hit_speed: Nor does a body that comes no faster. At first 2 km/h. (m/s)
            ragdoll: That it collapses into, and which is stowed until then. Nil gives it back.
            launch_on_hit: Whether a `hit` makes it collapse. One with no `ragdoll` gets a human.
            launch: The impulse then: so many kg times the striker's level velocity, and so many N·s upward.
        """
        result: results.Queued | None = self._call("character.set", {
            "character": character, "radius": radius, "height": height, "crouch_height": crouch_height,
            "step_height": step_height, "max_slope": max_slope, "mass": mass, "acceleration": acceleration,
            "air_acceleration": air_acceleration, "push_force": push_force, "braking": braking, "gravity": gravity,
            "gravity_scale": gravity_scale, "max_fall_speed": max_fall_speed, "solid": solid,
            "stick_to_floor": stick_to_floor, "damage_preset": damage_preset, "damage": damage, "hit_mass": hit_mass,
            "hit_speed": hit_speed, "ragdoll": ragdoll, "launch_on_hit": launch_on_hit, "launch": launch,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def teleport(
        self, character: Reference, *, position: Vector | None = None, yaw: Number | None = None,
        keep_velocity: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Move a character at once.

        It has its floor at once if that is within a sixth of its radius. One that is seated or collapsed stands up.

        Args:
            character: The character.
            position: Of its feet. Left out, where it is. (m)
            yaw: Left out, as it is. (rad)
            keep_velocity: Otherwise it starts from rest on its floor. Its input stays either way. (default False)
        """
        result: results.Queued | None = self._call("character.teleport", {
            "character": character, "position": position, "yaw": yaw, "keep_velocity": keep_velocity, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def seat(
        self, character: Reference, body: Reference, *, position: Vector | None = None, rotation: Vector | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Seat a character on a body.

        It follows the body, and is solid to nothing, though rays and sensors find it.

        Args:
            character: The character.
            body: The seat: a body of any type.
            position: Of its feet, in the body's frame. Left out, where it is now. (m)
            rotation: In the body's frame. Left out, unturned; or without `position`, as it is now.
        """
        result: results.Queued | None = self._call("character.seat", {
            "character": character, "body": body, "position": position, "rotation": rotation, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def unseat(
        self, character: Reference, *, position: Vector | None = None, keep_velocity: Flag | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.CharacterUnseatResult:
        """Let a character off its seat.

        Args:
            character: The character.
            position: Of its feet. Left out, the nearest free place within twice its height. (m)
            keep_velocity: Whether it keeps the seat's. (default True)
        """
        result: results.CharacterUnseatResult = self._call("character.unseat", {
            "character": character, "position": position, "keep_velocity": keep_velocity, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def collapse(
        self, character: Reference, *, impulse: Vector | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.CharacterCollapseResult:
        """Swap a character for its limp ragdoll, which keeps its velocity.

        One without a `ragdoll` is given a human, named `NAME.ragdoll`.

        Args:
            character: The character.
            impulse: On the whole ragdoll, beside the velocity that it keeps. (N·s; default [0.0, 0.0, 0.0])
        """
        result: results.CharacterCollapseResult = self._call("character.collapse", {
            "character": character, "impulse": impulse, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def get_up(
        self, character: Reference, *, dry_run: Flag | None = None, force: Flag | None = None,
        reach: Number | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.CharacterGetUpResult:
        """Swap a character back in at a free place by its ragdoll, or say why it cannot.

        Args:
            character: The character.
            dry_run: Only answer, and leave it lying. (default False)
            force: However soon, and however fast its ragdoll moves. It keeps that velocity. (default False)
            reach: How far to the side it looks. (m; default 2.0)
        """
        result: results.CharacterGetUpResult = self._call("character.get_up", {
            "character": character, "dry_run": dry_run, "force": force, "reach": reach, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def test_place(
        self, character: Reference, *, position: Vector | None = None, crouched: Flag | None = None,
        world: str | None = None,
    ) -> results.CharacterTestPlaceResult:
        """Say whether a character would fit at a place.

        Args:
            character: The character.
            position: Of its feet. Left out, where it is. (m)
            crouched: Left out, as it is.
        """
        result: results.CharacterTestPlaceResult = self._call("character.test_place", {
            "character": character, "position": position, "crouched": crouched, "world": world})
        return result

    def test_move(
        self, character: Reference, motion: Vector, *, position: Vector | None = None, world: str | None = None,
    ) -> results.CharacterTestMoveResult:
        """Say how far a character would get.

        It goes as it would walk: along walls, up steps and down slopes. It pushes nothing.

        Args:
            character: The character.
            motion: The way to go. Gravity adds nothing to it. (m)
            position: Where its feet start. Left out, where they are. (m)
        """
        result: results.CharacterTestMoveResult = self._call("character.test_move", {
            "character": character, "motion": motion, "position": position, "world": world})
        return result

    def set_moves(
        self, characters: Array, *, velocities: Array | None = None, yaws: Array | None = None,
        jumps: Array | None = None, crouches: Array | None = None, drops: Array | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Tell many characters where to go.

        Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for
        all. What is left out stays as it is. If any entry is refused, none is applied.

        Args:
            characters: Names or ids; packed, uint64.
            velocities: 3 float64 each.
            yaws: A float32 each.
            jumps: A float32 each; 0 for none.
            crouches: A float32 each: 1 to crouch, and 0 to stand.
            drops: A float32 each: 1 to drop.
        """
        result: results.Queued | None = self._call("character.set_moves", {
            "characters": characters, "velocities": velocities, "yaws": yaws, "jumps": jumps, "crouches": crouches,
            "drops": drops, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def states(
        self, *, characters: Array | None = None, columns: Sequence[results.CharacterStatesColumns] | None = None,
        offset: Integer | None = None, world: str | None = None,
    ) -> results.CharacterStatesResult:
        """Get many characters' places and floors, as columns.

        With authority a page has up to 65,536 entries; without, it can be shorter.

        Args:
            characters: Names or ids; packed, uint64. Left out, all of the world's.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.CharacterStatesResult = self._call("character.states", {
            "characters": characters, "columns": columns, "offset": offset, "world": world, "packed": True})
        return result

    def destroy(
        self, character: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a character, with its body and a ragdoll that is stowed.

        Args:
            character: The character.
        """
        result: results.Queued | None = self._call("character.destroy", {
            "character": character, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def state(
        self, character: Reference, *, world: str | None = None,
    ) -> results.CharacterStateResult:
        """Get all that a character carries from tick to tick, as bytes.

        Args:
            character: The character.
        """
        result: results.CharacterStateResult = self._call("character.state", {
            "character": character, "world": world})
        return result

    def set_state(
        self, character: Reference, state: Array, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.CharacterSetStateResult:
        """Give a character a state, with its held inputs.

        One that rides a body is put where that now is. No grant allows it.

        Args:
            character: The character.
            state: From `state` or `replay`, in this world or the rig's own.
        """
        result: results.CharacterSetStateResult = self._call("character.set_state", {
            "character": character, "state": state, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def replay(
        self, character: Reference, inputs: Sequence[Record], *, state: Array | None = None, path: Flag | None = None,
        dry_run: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.CharacterReplayResult:
        """Take a character through a tick for each input, while the rest of the world stays put.

        It then has the state that it came to, unless this is a dry run.

        Args:
            character: The character.
            inputs: One for each tick, given before that.
            state: To start from. Left out, the one that it has.
            path: Whether to give its pose after each tick. (default False)
            dry_run: Only answer, and leave it as it is. That is a read, which any role may do. (default False)
        """
        result: results.CharacterReplayResult = self._call("character.replay", {
            "character": character, "inputs": inputs, "state": state, "path": path, "dry_run": dry_run,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def export(
        self, character: Reference, *, world: str | None = None,
    ) -> results.CharacterExportResult:
        """Get a character's definition and state, as bytes for a player's machine.

        Args:
            character: The character.
        """
        result: results.CharacterExportResult = self._call("character.export", {
            "character": character, "world": world})
        return result

    def predict(
        self, export: Array, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.CharacterPredictResult:
        """Make a twin of an exported character in a cosmetic world, in place of its stand-ins.

        The world takes the settings that the original's motion depends on.

        Args:
            export: From `export`, in the rig's own world.
        """
        result: results.CharacterPredictResult = self._call("character.predict", {
            "export": export, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class SkateboardMethods(Namespace):
    def create(
        self, name: str, *, position: Vector | None = None, rotation: Vector | None = None,
        velocity: Vector | None = None, layer: str | None = None, user_id: Integer | None = None,
        rider: Flag | None = None, ragdoll: Reference | None = None, bones: Mapping[str, str] | None = None,
        controller_mode: Literal["none", "active", "observe"] | None = None, owner: str | None = None,
        definition: Record | None = None, feedback: Record | None = None, steering: Record | None = None,
        controller: Record | None = None, turn: Number | None = None, hard_turn: Number | None = None,
        tightness: Number | None = None, balance: Number | None = None, crouch: Number | None = None,
        lean: Number | None = None, push: Number | None = None, brake: Number | None = None,
        slide: Number | None = None, manual: Number | None = None, pump: Number | None = None,
        spin: Number | None = None, jump_strength: Number | None = None, jump_sequence: Integer | None = None,
        stance: Literal["regular", "goofy"] | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.SkateboardCreateResult:
        """Make a skateboard, with a rider or without.

        Its parts are bodies, with names such as `NAME.deck`, `NAME.front_truck` and `NAME.rear_left`.

        Args:
            name: Unique among the world's rigs.
            position: Of the ground midway between its wheels. (m; default [0.0, 0.0, 0.0])
            rotation: Its +Z is toward its nose, and +Y up. (default [0.0, 0.0, 0.0, 1.0])
            velocity: Its wheels roll to match. (m/s; default [0.0, 0.0, 0.0])
            layer: Of its parts, and of a rider that it makes. (default "default")
            user_id: Yours. Its parts, and a rider that it makes, start with it. (default 0)
            rider: Whether to make a `human` ragdoll, `NAME.rider`, and stand it on the deck. (default False)
            ragdoll: Or a ragdoll that exists, to ride it.
            bones: The rider's own names for bones, by the `human`'s: `pelvis`, `left_thigh`, `left_shin` and so on.
            controller_mode: With `none` it is a loose board. (default "active")
            owner: Of its controller, which then takes input only in this name.
            definition: Its parts.
            feedback: Its feedback's settings.
            steering: Its steering's settings.
            controller: Its controller's settings.
            turn: Positive is to the left of the way that it rolls.
            hard_turn: The same, but it reaches the trucks' limit however tight they are.
            tightness: Of the trucks. It starts at 0.5.
            balance: The weight is on the heels at -1, and on the toes at 1.
            crouch: Of a rider: -1 stretches its legs, and 1 is as low as it goes.
            lean: Of a rider: toward its heels at -1, and its toes at 1.
            push: It pushes in strokes, up to its `push_speed`.
            brake: A share of its `brake_deceleration`.
            slide: A powerslide. Positive swings the leading end to the left.
            manual: Positive is on the tail's wheels, and negative on the nose's.
            pump: It gains speed in transitions.
            spin: In the air. Positive is to the left.
            jump_strength: From its `min_jump_height` to its `max_jump_height`.
            jump_sequence: It jumps once each time that this changes.
            stance: `regular` has the left foot toward the nose. A rider takes it up at a reset.
        """
        result: results.SkateboardCreateResult = self._call("skateboard.create", {
            "name": name, "position": position, "rotation": rotation, "velocity": velocity, "layer": layer,
            "user_id": user_id, "rider": rider, "ragdoll": ragdoll, "bones": bones,
            "controller_mode": controller_mode, "owner": owner, "definition": definition, "feedback": feedback,
            "steering": steering, "controller": controller, "turn": turn, "hard_turn": hard_turn,
            "tightness": tightness, "balance": balance, "crouch": crouch, "lean": lean, "push": push, "brake": brake,
            "slide": slide, "manual": manual, "pump": pump, "spin": spin, "jump_strength": jump_strength,
            "jump_sequence": jump_sequence, "stance": stance, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def input(
        self, skateboard: Reference, *, owner: str | None = None, turn: Number | None = None,
        hard_turn: Number | None = None, tightness: Number | None = None, balance: Number | None = None,
        crouch: Number | None = None, lean: Number | None = None, push: Number | None = None,
        brake: Number | None = None, slide: Number | None = None, manual: Number | None = None,
        pump: Number | None = None, spin: Number | None = None, jump_strength: Number | None = None,
        jump_sequence: Integer | None = None, stance: Literal["regular", "goofy"] | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Steer a skateboard, push, brake, slide or jump.

        Each input holds until it is changed. Those from `push` to `jump_sequence` must be 0 with no controller.

        Args:
            skateboard: The skateboard.
            owner: Its controller's, if that has one.
            turn: Positive is to the left of the way that it rolls.
            hard_turn: The same, but it reaches the trucks' limit however tight they are.
            tightness: Of the trucks. It starts at 0.5.
            balance: The weight is on the heels at -1, and on the toes at 1.
            crouch: Of a rider: -1 stretches its legs, and 1 is as low as it goes.
            lean: Of a rider: toward its heels at -1, and its toes at 1.
            push: It pushes in strokes, up to its `push_speed`.
            brake: A share of its `brake_deceleration`.
            slide: A powerslide. Positive swings the leading end to the left.
            manual: Positive is on the tail's wheels, and negative on the nose's.
            pump: It gains speed in transitions.
            spin: In the air. Positive is to the left.
            jump_strength: From its `min_jump_height` to its `max_jump_height`.
            jump_sequence: It jumps once each time that this changes.
            stance: `regular` has the left foot toward the nose. A rider takes it up at a reset.
        """
        result: results.Queued | None = self._call("skateboard.input", {
            "skateboard": skateboard, "owner": owner, "turn": turn, "hard_turn": hard_turn, "tightness": tightness,
            "balance": balance, "crouch": crouch, "lean": lean, "push": push, "brake": brake, "slide": slide,
            "manual": manual, "pump": pump, "spin": spin, "jump_strength": jump_strength,
            "jump_sequence": jump_sequence, "stance": stance, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def get(
        self, skateboard: Reference, *, world: str | None = None,
    ) -> results.SkateboardGetResult:
        """Get all of a skateboard's state and settings.

        Args:
            skateboard: The skateboard.
        """
        result: results.SkateboardGetResult = self._call("skateboard.get", {
            "skateboard": skateboard, "world": world})
        return result

    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.SkateboardListResult:
        """List the skateboards.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.SkateboardListResult = self._call("skateboard.list", {
            "offset": offset, "world": world})
        return result

    def set(
        self, skateboard: Reference, *, controller_mode: Literal["active", "observe"] | None = None,
        definition: Record | None = None, feedback: Record | None = None, steering: Record | None = None,
        controller: Record | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change a skateboard's definition or its settings.

        Only the fields that are given change. A `definition` gives all its parts new colliders and masses.

        Args:
            skateboard: The skateboard.
            controller_mode: Of the controller that it has, which keeps its state and its clocks.
            definition: Its parts.
            feedback: Its feedback's settings.
            steering: Its steering's settings.
            controller: Its controller's settings.
        """
        result: results.Queued | None = self._call("skateboard.set", {
            "skateboard": skateboard, "controller_mode": controller_mode, "definition": definition,
            "feedback": feedback, "steering": steering, "controller": controller, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def reset(
        self, skateboard: Reference, *, position: Vector | None = None, rotation: Vector | None = None,
        velocity: Vector | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Stand a skateboard on its wheels, with its rider back on.

        Its controller starts afresh, and its inputs are kept.

        Args:
            skateboard: The skateboard.
            position: Of the ground midway between its wheels. Left out, that under where it is. (m)
            rotation: Left out, it stands upright on the heading that it has.
            velocity: Its wheels roll to match. (m/s; default [0.0, 0.0, 0.0])
        """
        result: results.Queued | None = self._call("skateboard.reset", {
            "skateboard": skateboard, "position": position, "rotation": rotation, "velocity": velocity,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def teleport(
        self, skateboard: Reference, *, position: Vector | None = None, rotation: Vector | None = None,
        keep_velocity: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Carry a skateboard somewhere at once, as it is.

        A rider that is on it goes too.

        Args:
            skateboard: The skateboard.
            position: As `skateboard.get` gives it. (m)
            rotation: Of its deck.
            keep_velocity: Otherwise it stops. Its velocities turn with it. (default False)
        """
        result: results.Queued | None = self._call("skateboard.teleport", {
            "skateboard": skateboard, "position": position, "rotation": rotation, "keep_velocity": keep_velocity,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def attach_controller(
        self, skateboard: Reference, *, controller_mode: Literal["active", "observe"] | None = None,
        owner: str | None = None, controller: Record | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Give a loose skateboard a controller.

        A second is refused as `exists`.

        Args:
            skateboard: The skateboard.
            controller_mode: One that observes keeps its states and clocks, and acts on nothing. (default "active")
            owner: Of its controller, which then takes input only in this name.
            controller: Its controller's settings.
        """
        result: results.Queued | None = self._call("skateboard.attach_controller", {
            "skateboard": skateboard, "controller_mode": controller_mode, "owner": owner, "controller": controller,
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def detach_controller(
        self, skateboard: Reference, *, owner: str | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Take a skateboard's controller away.

        Its feedback and its steering go on, and a rider stays on.

        Args:
            skateboard: The skateboard.
            owner: The controller's, if it has one.
        """
        result: results.Queued | None = self._call("skateboard.detach_controller", {
            "skateboard": skateboard, "owner": owner, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def mount(
        self, skateboard: Reference, *, ragdoll: Reference | None = None, bones: Mapping[str, str] | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SkateboardMountResult:
        """Stand a ragdoll on a skateboard, as its rider.

        The ragdoll becomes powered. It must not belong to another skateboard, or to a character, and the board must
        not lie overturned.

        Args:
            skateboard: The skateboard.
            ragdoll: The rider. Left out, the one that it threw, or else a new `human`, `NAME.rider`.
            bones: The rider's own names for bones, by the `human`'s: `pelvis`, `left_thigh`, `left_shin` and so on.
        """
        result: results.SkateboardMountResult = self._call("skateboard.mount", {
            "skateboard": skateboard, "ragdoll": ragdoll, "bones": bones, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def dismount(
        self, skateboard: Reference, *, mode: Literal["animated", "limp", "powered"] | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Part a skateboard from its rider.

        The ragdoll stays, with its velocity.

        Args:
            skateboard: The skateboard.
            mode: That the ragdoll goes into, unless it has been thrown. (default "limp")
        """
        result: results.Queued | None = self._call("skateboard.dismount", {
            "skateboard": skateboard, "mode": mode, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def set_inputs(
        self, skateboards: Array, *, owner: str | None = None, turns: Array | None = None,
        hard_turns: Array | None = None, tightnesses: Array | None = None, balances: Array | None = None,
        crouches: Array | None = None, leans: Array | None = None, pushes: Array | None = None,
        brakes: Array | None = None, slides: Array | None = None, manuals: Array | None = None,
        pumps: Array | None = None, spins: Array | None = None, jump_strengths: Array | None = None,
        jump_sequences: Array | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Steer many skateboards.

        Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for
        all. What is left out stays as it is. If any entry is refused, none is applied.

        Args:
            skateboards: Names or ids; packed, uint64.
            owner: Of every controller among them that has one.
            turns: A float32 each, from -1 to 1.
            hard_turns: A float32 each, from -1 to 1.
            tightnesses: A float32 each, from 0 to 1.
            balances: A float32 each, from -1 to 1.
            crouches: A float32 each, from -1 to 1.
            leans: A float32 each, from -1 to 1.
            pushes: A float32 each, from 0 to 1.
            brakes: A float32 each, from 0 to 1.
            slides: A float32 each, from -1 to 1.
            manuals: A float32 each, from -1 to 1.
            pumps: A float32 each, from 0 to 1.
            spins: A float32 each, from -1 to 1.
            jump_strengths: A float32 each, from 0 to 1.
            jump_sequences: A float32 each, which is a whole number from 0 to 16,777,216.
        """
        result: results.Queued | None = self._call("skateboard.set_inputs", {
            "skateboards": skateboards, "owner": owner, "turns": turns, "hard_turns": hard_turns,
            "tightnesses": tightnesses, "balances": balances, "crouches": crouches, "leans": leans, "pushes": pushes,
            "brakes": brakes, "slides": slides, "manuals": manuals, "pumps": pumps, "spins": spins,
            "jump_strengths": jump_strengths, "jump_sequences": jump_sequences, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def states(
        self, *, skateboards: Array | None = None, columns: Sequence[results.SkateboardStatesColumns] | None = None,
        offset: Integer | None = None, world: str | None = None,
    ) -> results.SkateboardStatesResult:
        """Get many skateboards' motions and states, as columns.

        With authority a page has up to 65,536; without, it can be shorter.

        Args:
            skateboards: Names or ids; packed, uint64. Left out, all of the world's.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.SkateboardStatesResult = self._call("skateboard.states", {
            "skateboards": skateboards, "columns": columns, "offset": offset, "world": world, "packed": True})
        return result

    def destroy(
        self, skateboard: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a skateboard.

        A rider that it made goes with it, thrown or not. Any other falls limp.

        Args:
            skateboard: The skateboard.
        """
        result: results.Queued | None = self._call("skateboard.destroy", {
            "skateboard": skateboard, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class SoftMethods(Namespace):
    def create(
        self, form: Record, *, name: str | None = None, position: Vector | None = None, rotation: Vector | None = None,
        pins: Sequence[Record] | None = None, attachments: Sequence[Record] | None = None,
        solver: Literal["constraints", "fem"] | None = None, surface: str | None = None, density: Number | None = None,
        particle_radius: Number | None = None, damping: Number | None = None, stretch: Number | None = None,
        shear: Number | None = None, bend: Number | None = None, bulk: Number | None = None,
        pressure: Number | None = None, tether_slack: Number | None = None, youngs_modulus: Number | None = None,
        poissons_ratio: Number | None = None, loss_factor: Number | None = None, wind_scale: Number | None = None,
        drag: Number | None = None, lift: Number | None = None, tethers: Flag | None = None,
        self_collision: Flag | None = None, wind: Vector | None = None, velocity: Vector | None = None,
        angular_velocity: Vector | None = None, mass: Number | None = None, linear_damping: Number | None = None,
        gravity_scale: Number | None = None, asleep: Flag | None = None, sleep_speed: Number | None = None,
        sleep_delay: Number | None = None, never_sleep: Flag | None = None, enabled: Flag | None = None,
        ghost: Flag | None = None, contact_events: Flag | None = None, impact_threshold: Number | None = None,
        lifetime: Number | None = None, expiry: Literal["remove", "freeze"] | None = None, layer: str | None = None,
        user_id: Integer | None = None, user_data: Any | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SoftCreateResult:
        """Make a rope, cloth or a volume.

        A small form is built at once. Any other is `pending` until it has been built in the background, and then
        raises `soft_built` or `soft_refused`. On a paused world, steps and edits wait for that.

        Args:
            form: What it is at rest.
            name: Unique among the world's bodies.
            position: Of the form's origin. (m; default [0.0, 0.0, 0.0])
            rotation: Of the form. (default [0.0, 0.0, 0.0, 1.0])
            pins: The particles that are held where they start.
            attachments: The particles that rigid bodies hold.
            solver: A volume starts with `fem`, unless it is given `stretch` or `bulk`. All else has `constraints`.
            surface: A surface that has been defined.
            density: kg/m for a rope, kg/m² for cloth, kg/m³ for a volume. A `mass` replaces it.
            particle_radius: How far its surface stands off its particles. (m)
            damping: How fast all motion dies but that of a rigid whole; a pinned swing, at a tenth. (1/s)
            stretch: The load for each unit of strain: N for a rope, N/m for cloth, Pa for a volume. 0 turns it off.
            shear: The same for the diagonals of a grid. (N/m)
            bend: Flexural rigidity: N·m² for a rope, N·m for cloth.
            bulk: What holds a volume's cells, or all that closed cloth encloses, to their volume. (Pa)
            pressure: Inside closed cloth at its rest volume, above that outside. (Pa)
            tether_slack: The share by which a tether is longer than the way to its pin at rest.
            youngs_modulus: For `fem`. (Pa)
            poissons_ratio: For `fem`.
            loss_factor: For `fem`: twice the damping ratio of its slowest stretching.
            wind_scale: Multiplies the wind, its own or the world's.
            drag: A coefficient. With it and `lift` at 0, the body feels no air.
            lift: A coefficient.
            tethers: Whether each particle is kept within reach of the nearest pin.
            self_collision: Whether it collides with itself.
            wind: Its own, in place of the world's. (m/s)
            velocity: Of its centre of mass. (m/s; default [0.0, 0.0, 0.0])
            angular_velocity: With which its particles start. (rad/s; default [0.0, 0.0, 0.0])
            mass: Left out, it comes from `density`. (kg)
            linear_damping: The rate at which it loses speed. (1/s; default 0.0)
            gravity_scale: How much of the world's gravity it feels. (default 1.0)
            asleep: As for a rigid body, like all that follow. (default False)
            sleep_speed: In place of the world's. (m/s)
            sleep_delay: In place of the world's. (s)
            never_sleep: It keeps its whole island awake. (default False)
            enabled: A disabled body takes no part in anything. (default True)
            ghost: It is solid to nothing, though queries find it. (default False)
            contact_events: Whether its contacts are reported as events. (default False)
            impact_threshold: Contacts that begin more slowly are not reported. (m/s; default 0.0)
            lifetime: Simulated time from now until it expires. Left out, it never does. (s)
            expiry: What ends its `lifetime`. To freeze is to have every particle pinned. (default "remove")
            layer: A layer comes into being when it is first named. (default "default")
            user_id: Yours; frames and hits carry it. (default 0)
            user_data: Yours; `body.get` and `world.describe` give it back.
        """
        result: results.SoftCreateResult = self._call("soft.create", {
            "form": form, "name": name, "position": position, "rotation": rotation, "pins": pins,
            "attachments": attachments, "solver": solver, "surface": surface, "density": density,
            "particle_radius": particle_radius, "damping": damping, "stretch": stretch, "shear": shear, "bend": bend,
            "bulk": bulk, "pressure": pressure, "tether_slack": tether_slack, "youngs_modulus": youngs_modulus,
            "poissons_ratio": poissons_ratio, "loss_factor": loss_factor, "wind_scale": wind_scale, "drag": drag,
            "lift": lift, "tethers": tethers, "self_collision": self_collision, "wind": wind, "velocity": velocity,
            "angular_velocity": angular_velocity, "mass": mass, "linear_damping": linear_damping,
            "gravity_scale": gravity_scale, "asleep": asleep, "sleep_speed": sleep_speed, "sleep_delay": sleep_delay,
            "never_sleep": never_sleep, "enabled": enabled, "ghost": ghost, "contact_events": contact_events,
            "impact_threshold": impact_threshold, "lifetime": lifetime, "expiry": expiry, "layer": layer,
            "user_id": user_id, "user_data": user_data, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def get(
        self, body: Reference, *, world: str | None = None,
    ) -> results.SoftGetResult:
        """Get a soft body's status, its material and its readings.

        Args:
            body: A soft body.
        """
        result: results.SoftGetResult = self._call("soft.get", {
            "body": body, "world": world})
        return result

    def set(
        self, body: Reference, *, unset: Sequence[Literal["wind"]] | None = None,
        solver: Literal["constraints", "fem"] | None = None, surface: str | None = None, density: Number | None = None,
        particle_radius: Number | None = None, damping: Number | None = None, stretch: Number | None = None,
        shear: Number | None = None, bend: Number | None = None, bulk: Number | None = None,
        pressure: Number | None = None, tether_slack: Number | None = None, youngs_modulus: Number | None = None,
        poissons_ratio: Number | None = None, loss_factor: Number | None = None, wind_scale: Number | None = None,
        drag: Number | None = None, lift: Number | None = None, tethers: Flag | None = None,
        self_collision: Flag | None = None, wind: Vector | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Change a soft body's solver or its material.

        `body.set` changes all else.

        Args:
            body: The soft body to change.
            unset: Fields to be as if they had never been given.
            solver: A volume starts with `fem`, unless it is given `stretch` or `bulk`. All else has `constraints`.
            surface: A surface that has been defined.
            density: kg/m for a rope, kg/m² for cloth, kg/m³ for a volume. A `mass` replaces it.
            particle_radius: How far its surface stands off its particles. (m)
            damping: How fast all motion dies but that of a rigid whole; a pinned swing, at a tenth. (1/s)
            stretch: The load for each unit of strain: N for a rope, N/m for cloth, Pa for a volume. 0 turns it off.
            shear: The same for the diagonals of a grid. (N/m)
            bend: Flexural rigidity: N·m² for a rope, N·m for cloth.
            bulk: What holds a volume's cells, or all that closed cloth encloses, to their volume. (Pa)
            pressure: Inside closed cloth at its rest volume, above that outside. (Pa)
            tether_slack: The share by which a tether is longer than the way to its pin at rest.
            youngs_modulus: For `fem`. (Pa)
            poissons_ratio: For `fem`.
            loss_factor: For `fem`: twice the damping ratio of its slowest stretching.
            wind_scale: Multiplies the wind, its own or the world's.
            drag: A coefficient. With it and `lift` at 0, the body feels no air.
            lift: A coefficient.
            tethers: Whether each particle is kept within reach of the nearest pin.
            self_collision: Whether it collides with itself.
            wind: Its own, in place of the world's. (m/s)
        """
        result: results.Queued | None = self._call("soft.set", {
            "body": body, "unset": unset, "solver": solver, "surface": surface, "density": density,
            "particle_radius": particle_radius, "damping": damping, "stretch": stretch, "shear": shear, "bend": bend,
            "bulk": bulk, "pressure": pressure, "tether_slack": tether_slack, "youngs_modulus": youngs_modulus,
            "poissons_ratio": poissons_ratio, "loss_factor": loss_factor, "wind_scale": wind_scale, "drag": drag,
            "lift": lift, "tethers": tethers, "self_collision": self_collision, "wind": wind, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.SoftListResult:
        """List the soft bodies.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.SoftListResult = self._call("soft.list", {
            "offset": offset, "world": world})
        return result

    def destroy(
        self, body: Reference, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Destroy a soft body.

        `body.destroy` does so too.

        Args:
            body: A soft body.
        """
        result: results.Queued | None = self._call("soft.destroy", {
            "body": body, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def pin(
        self, body: Reference, *, particles: Array | None = None, vertices: Array | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, near: Vector | None = None,
        radius: Number | None = None, frame: Literal["world", "form"] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SoftPinResult:
        """Hold particles where they are.

        Args:
            body: A soft body.
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
        """
        result: results.SoftPinResult = self._call("soft.pin", {
            "body": body, "particles": particles, "vertices": vertices, "region": region, "near": near,
            "radius": radius, "frame": frame, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def unpin(
        self, body: Reference, *, particles: Array | None = None, vertices: Array | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, near: Vector | None = None,
        radius: Number | None = None, frame: Literal["world", "form"] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SoftUnpinResult:
        """Release particles from their pins.

        Those that have none are passed over.

        Args:
            body: A soft body.
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
        """
        result: results.SoftUnpinResult = self._call("soft.unpin", {
            "body": body, "particles": particles, "vertices": vertices, "region": region, "near": near,
            "radius": radius, "frame": frame, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def move_pins(
        self, body: Reference, positions: Array, *, particles: Array | None = None, seconds: Number | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Carry pins to new places at a steady rate.

        Args:
            body: A soft body.
            positions: Where each is to go; packed, 3 float64.
            particles: Pinned particles, each once. Left out, all of them, by rising index.
            seconds: That the way takes. Left out, one tick. With 0 they jump. (s)
        """
        result: results.Queued | None = self._call("soft.move_pins", {
            "body": body, "positions": positions, "particles": particles, "seconds": seconds, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def pins(
        self, body: Reference, *, columns: Sequence[results.SoftPinsColumns] | None = None,
        offset: Integer | None = None, world: str | None = None,
    ) -> results.SoftPinsResult:
        """List a soft body's pins, and what they bear.

        Args:
            body: A soft body.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.SoftPinsResult = self._call("soft.pins", {
            "body": body, "columns": columns, "offset": offset, "world": world, "packed": True})
        return result

    def attach(
        self, body: Reference, to: Reference, *, particles: Array | None = None, vertices: Array | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, near: Vector | None = None,
        radius: Number | None = None, frame: Literal["world", "form"] | None = None, in_parent: Flag | None = None,
        stiffness: Number | None = None, damping: Number | None = None, one_way: Flag | None = None,
        anchors: Array | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.SoftAttachResult:
        """Hold particles to a rigid body.

        It replaces any attachment that they had. An attachment ends with either body.

        Args:
            body: A soft body.
            to: A rigid body of any type, such as a ragdoll's bone.
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
            in_parent: In a cosmetic world: `to` is one of the parent's bodies. (default False)
            stiffness: For each particle. Left out, it does not give at all. (N/m)
            damping: With a `stiffness`. (N·s/m)
            one_way: The rigid body feels nothing of the soft one, as with a cape. (default False)
            anchors: One for each, in that body's frame; packed, 3 float64. Left out, where they are.
        """
        result: results.SoftAttachResult = self._call("soft.attach", {
            "body": body, "to": to, "particles": particles, "vertices": vertices, "region": region, "near": near,
            "radius": radius, "frame": frame, "in_parent": in_parent, "stiffness": stiffness, "damping": damping,
            "one_way": one_way, "anchors": anchors, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def detach(
        self, body: Reference, *, particles: Array | None = None, vertices: Array | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, near: Vector | None = None,
        radius: Number | None = None, frame: Literal["world", "form"] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SoftDetachResult:
        """Release particles from rigid bodies.

        Those that are not attached are passed over.

        Args:
            body: A soft body.
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
        """
        result: results.SoftDetachResult = self._call("soft.detach", {
            "body": body, "particles": particles, "vertices": vertices, "region": region, "near": near,
            "radius": radius, "frame": frame, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def attachments(
        self, body: Reference, *, columns: Sequence[results.SoftAttachmentsColumns] | None = None,
        offset: Integer | None = None, world: str | None = None,
    ) -> results.SoftAttachmentsResult:
        """List a soft body's attachments, and what they bear.

        Args:
            body: A soft body.
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.SoftAttachmentsResult = self._call("soft.attachments", {
            "body": body, "columns": columns, "offset": offset, "world": world, "packed": True})
        return result

    def impulse(
        self, body: Reference, impulse: Vector, *, particles: Array | None = None, vertices: Array | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, near: Vector | None = None,
        radius: Number | None = None, frame: Literal["world", "form"] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SoftImpulseResult:
        """Share an impulse between particles, by their masses.

        Those that are pinned lose their share.

        Args:
            body: A soft body.
            impulse: In all. (N·s)
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
        """
        result: results.SoftImpulseResult = self._call("soft.impulse", {
            "body": body, "impulse": impulse, "particles": particles, "vertices": vertices, "region": region,
            "near": near, "radius": radius, "frame": frame, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def force(
        self, body: Reference, force: Vector, *, seconds: Number | None = None, particles: Array | None = None,
        vertices: Array | None = None, region: Sequence[Vector] | NDArray[Any] | None = None,
        near: Vector | None = None, radius: Number | None = None, frame: Literal["world", "form"] | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SoftForceResult:
        """Hold a force on particles, shared by their masses.

        Each particle counts as one held force. `body.clear_forces` ends them.

        Args:
            body: A soft body.
            force: In all. (N)
            seconds: How long it is held. Left out, one tick. (s)
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
        """
        result: results.SoftForceResult = self._call("soft.force", {
            "body": body, "force": force, "seconds": seconds, "particles": particles, "vertices": vertices,
            "region": region, "near": near, "radius": radius, "frame": frame, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def particles(
        self, body: Reference, *, particles: Array | None = None, vertices: Array | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, near: Vector | None = None,
        radius: Number | None = None, frame: Literal["world", "form"] | None = None,
        columns: Sequence[Literal["particle", "position", "velocity", "pinned"]] | None = None,
        offset: Integer | None = None, world: str | None = None,
    ) -> results.SoftParticlesResult:
        """Get particles' positions and velocities.

        They come in the order given, or else by rising index.

        Args:
            body: A soft body.
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
            columns: The arrays of the result that are wanted. Left out, all.
            offset: The `next` of the page before. (default 0)
        """
        result: results.SoftParticlesResult = self._call("soft.particles", {
            "body": body, "particles": particles, "vertices": vertices, "region": region, "near": near,
            "radius": radius, "frame": frame, "columns": columns, "offset": offset, "world": world, "packed": True})
        return result

    def set_particles(
        self, body: Reference, *, positions: Array | None = None, velocities: Array | None = None,
        particles: Array | None = None, vertices: Array | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, near: Vector | None = None,
        radius: Number | None = None, frame: Literal["world", "form"] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.SoftSetParticlesResult:
        """Put particles somewhere, or give them velocities.

        They are taken in the order given, or else by rising index. A pin goes with its particle.

        Args:
            body: A soft body.
            positions: One for each that is chosen; packed, 3 float64.
            velocities: One for each, or one for all; packed, 3 float64.
            particles: Indices of particles, each once; packed, uint32.
            vertices: Or of a mesh's vertices. Each stands for the particle that moves it most.
            region: Or the particles in a box, by its low and high corners.
            near: Or the particle that is nearest to a point. With none of these four, all. (m)
            radius: With `near`: and all within so far of that particle. (m)
            frame: Of `region` and `near`. With `form`, they choose by where particles lie at rest. (default "world")
        """
        result: results.SoftSetParticlesResult = self._call("soft.set_particles", {
            "body": body, "positions": positions, "velocities": velocities, "particles": particles,
            "vertices": vertices, "region": region, "near": near, "radius": radius, "frame": frame, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result

    def topology(
        self, body: Reference, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.SoftTopologyResult:
        """Get what joins a soft body's particles, in order to draw it.

        It never changes. A large one comes in chunks: join the pieces of each array. An array that it lacks is
        empty.

        Args:
            body: A soft body.
            offset: The `next` of the page before. (default 0)
        """
        result: results.SoftTopologyResult = self._call("soft.topology", {
            "body": body, "offset": offset, "world": world, "packed": True})
        return result


class AuthorityMethods(Namespace):
    def claim(
        self, *, world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Become the only connection that can change a world.

        It lasts until this connection releases it, lowers its role or closes.
        """
        result: results.Queued | None = self._call("authority.claim", {
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def release(
        self, *, world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Give up a claim, and revoke its grants."""
        result: results.Queued | None = self._call("authority.release", {
            "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def grant(
        self, to: Reference, *, bodies: Sequence[Reference] | NDArray[Any] | None = None,
        rigs: Sequence[Reference] | NDArray[Any] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Let another connection steer some bodies and rigs of a world that this one has claimed.

        Args:
            to: A connection: the name that it gave `hello`, or the id that it got.
            bodies: With the motors and drives that move only its bodies.
            rigs: With their bodies.
        """
        result: results.Queued | None = self._call("authority.grant", {
            "to": to, "bodies": bodies, "rigs": rigs, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def revoke(
        self, from_: Reference, *, bodies: Sequence[Reference] | NDArray[Any] | None = None,
        rigs: Sequence[Reference] | NDArray[Any] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Take back what was granted.

        The inputs held on what it has steered are stopped, and all its queued commands in this world are cancelled.

        Args:
            from_: A connection's name or id.
            bodies: With neither these nor `rigs`, it loses all that it has.
            rigs: The rigs that it loses.
        """
        result: results.Queued | None = self._call("authority.revoke", {
            "from": from_, "bodies": bodies, "rigs": rigs, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def get(
        self, *, world: str | None = None,
    ) -> results.AuthorityGetResult:
        """Learn who has claimed a world, what is granted, and who has hooks on it."""
        result: results.AuthorityGetResult = self._call("authority.get", {
            "world": world})
        return result


class InputMethods(Namespace):
    def stop(
        self, *, bodies: Sequence[Reference] | NDArray[Any] | None = None,
        rigs: Sequence[Reference] | NDArray[Any] | None = None,
        joints: Sequence[Reference] | NDArray[Any] | None = None,
        drives: Sequence[Reference] | NDArray[Any] | None = None,
        queued: Sequence[Integer] | NDArray[Any] | None = None, world: str | None = None,
        at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Stop held inputs: forces, moves of bodies and pins, motors, drives and poses.

        It is what the end of a grant does.

        Args:
            bodies: They lose their held forces, and kinematic ones stand still.
            rigs: Their bodies do the same, and they keep the pose that they have reached.
            joints: Their motors get no velocity, and their present positions as targets.
            drives: Their frame b comes to where their frame a is.
            queued: Commands to cancel, if they still wait.
        """
        result: results.Queued | None = self._call("input.stop", {
            "bodies": bodies, "rigs": rigs, "joints": joints, "drives": drives, "queued": queued, "world": world,
            "at_tick": at_tick, "if_revision": if_revision})
        return result


class HookMethods(Namespace):
    def set(
        self, *, before: Flag | None = None, after: Flag | None = None, deadline: Number | None = None,
        world: str | None = None, at_tick: Integer | None = None, if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Have this connection called before or after each tick of a world.

        A call is the notification `hook`, with `world`, `phase`, `tick` and `call`. It replaces this connection's
        earlier hook on that world.

        Args:
            before: Call it when a tick is due. (default False)
            after: Call it when a tick has been published. (default False)
            deadline: How long the world waits for each answer. (s; default 0.005)
        """
        result: results.Queued | None = self._call("hook.set", {
            "before": before, "after": after, "deadline": deadline, "world": world, "at_tick": at_tick,
            "if_revision": if_revision})
        return result

    def done(
        self, call: Integer, *, world: str | None = None,
    ) -> None:
        """Answer a hook's call, so that the world goes on.

        After the deadline it is `stale`.

        Args:
            call: As in the notification.
        """
        result: None = self._call("hook.done", {
            "call": call, "world": world})
        return result

    def clear(
        self, *, world: str | None = None,
    ) -> None:
        """End this connection's hook on a world, if it has one."""
        result: None = self._call("hook.clear", {
            "world": world})
        return result


class QueueMethods(Namespace):
    def get(
        self, queued: Integer, *, world: str | None = None,
    ) -> results.QueueGetResult:
        """Learn what has become of a queued command.

        The last 4,096 that came due in this epoch are remembered.

        Args:
            queued: The number that the command was answered with.
        """
        result: results.QueueGetResult = self._call("queue.get", {
            "queued": queued, "world": world})
        return result

    def list(
        self, *, world: str | None = None,
    ) -> results.QueueListResult:
        """List the commands that wait for their ticks."""
        result: results.QueueListResult = self._call("queue.list", {
            "world": world})
        return result

    def cancel(
        self, queued: Integer, *, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.Queued | None:
        """Take a waiting command out of the queue.

        Args:
            queued: The number that the command was answered with.
        """
        result: results.Queued | None = self._call("queue.cancel", {
            "queued": queued, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result


class ClonesMethods(Namespace):
    def create(
        self, name: str, count: Integer, *, snapshot: str | None = None, actions: Sequence[Record] | None = None,
        observations: Sequence[Record] | None = None, starts: Sequence[Record] | None = None,
        owned: Flag | None = None, world: str | None = None, at_tick: Integer | None = None,
        if_revision: Integer | None = None,
    ) -> results.ClonesCreateResult:
        """Make a set of light copies of a world, which step together.

        They share the world's shapes, have no ring and no events, and tick only by `clones.step`. A state directory
        does not keep them.

        Args:
            name: For the set. Sets have names of their own, across all worlds.
            count: How many clones.
            snapshot: Of the world, to copy. Left out, the world as it is.
            actions: What a row of actions holds, in order.
            observations: What a row of observations holds.
            starts: What a row of starts holds, which varies a reset.
            owned: Whether it ends when this connection closes. (default False)
        """
        result: results.ClonesCreateResult = self._call("clones.create", {
            "name": name, "count": count, "snapshot": snapshot, "actions": actions, "observations": observations,
            "starts": starts, "owned": owned, "world": world, "at_tick": at_tick, "if_revision": if_revision})
        return result

    def step(
        self, name: str, actions: Array | None = None, *, ticks: Integer | None = None, reset: Array | None = None,
        snapshot: str | None = None, starts: Array | None = None, world: str | None = None,
    ) -> results.ClonesStepResult:
        """Apply a row of actions to each clone, step them all, and observe them.

        If any number is refused, nothing changes. Other worlds and clients are served meanwhile.

        Args:
            name: The set's.
            actions: A row for each clone. Left out, none is applied.
            ticks: How many each clone takes. (default 1)
            reset: Clones to reset instead of stepping them. Indices, each once: a list, or packed uint64.
            snapshot: Of the set's world, to reset to. Left out, the state that the set was made from.
            starts: A row for each clone that is reset, in that order. Left out, none is applied.
        """
        result: results.ClonesStepResult = self._call("clones.step", {
            "name": name, "actions": actions, "ticks": ticks, "reset": reset, "snapshot": snapshot, "starts": starts,
            "world": world, "packed": True})
        return result

    def reset(
        self, name: str, *, clones: Array | None = None, snapshot: str | None = None, starts: Array | None = None,
        world: str | None = None,
    ) -> results.ClonesResetResult:
        """Put clones back as they began, or as in a snapshot, and observe them.

        Args:
            name: The set's.
            clones: Indices, each once: a list, or packed uint64. Left out, all.
            snapshot: Of the set's world, to reset to. Left out, the state that the set was made from.
            starts: A row for each clone that is reset, in that order. Left out, none is applied.
        """
        result: results.ClonesResetResult = self._call("clones.reset", {
            "name": name, "clones": clones, "snapshot": snapshot, "starts": starts, "world": world, "packed": True})
        return result

    def observe(
        self, name: str, *, clones: Array | None = None, world: str | None = None,
    ) -> results.ClonesObserveResult:
        """Observe clones.

        Args:
            name: The set's.
            clones: Indices, each once: a list, or packed uint64. Left out, all.
        """
        result: results.ClonesObserveResult = self._call("clones.observe", {
            "name": name, "clones": clones, "world": world, "packed": True})
        return result

    def hash(
        self, name: str, *, clones: Array | None = None, world: str | None = None,
    ) -> results.ClonesHashResult:
        """Hash each clone's simulated state.

        Args:
            name: The set's.
            clones: Indices, each once: a list, or packed uint64. Left out, all.
        """
        result: results.ClonesHashResult = self._call("clones.hash", {
            "name": name, "clones": clones, "world": world})
        return result

    def call(
        self, name: str, clone: Integer, method: str, *, params: Any | None = None, world: str | None = None,
    ) -> results.ClonesCallResult:
        """Send an ordinary command or query to one clone.

        What it changes lasts until that clone is reset.

        Args:
            name: The set's.
            clone: Its index in the set.
            method: One that needs nothing but a world's own state, such as `body.set`.
            params: Its params, without `world`, `at_tick` or `if_revision`.
        """
        result: results.ClonesCallResult = self._call("clones.call", {
            "name": name, "clone": clone, "method": method, "params": params, "world": world})
        return result

    def copy(
        self, name: str, clone: Integer, to: str, *, world: str | None = None,
    ) -> results.ClonesCopyResult:
        """Make a new, paused world that is a copy of a clone.

        Args:
            name: The set's.
            clone: Its index in the set.
            to: The world's name.
        """
        result: results.ClonesCopyResult = self._call("clones.copy", {
            "name": name, "clone": clone, "to": to, "world": world})
        return result

    def show(
        self, name: str, clone: Integer, to: str, *, world: str | None = None,
    ) -> results.ClonesShowResult:
        """Have a world show a clone as it changes, for a viewer or any other reader.

        The world is made, unless it already shows a clone of this set. It can be read and destroyed, and ends with
        the set.

        Args:
            name: The set's.
            clone: Its index in the set.
            to: The world's name.
        """
        result: results.ClonesShowResult = self._call("clones.show", {
            "name": name, "clone": clone, "to": to, "world": world})
        return result

    def get(
        self, name: str, *, world: str | None = None,
    ) -> results.ClonesGetResult:
        """Get a set's size, and the meanings and ranges of its rows.

        Args:
            name: The set's.
        """
        result: results.ClonesGetResult = self._call("clones.get", {
            "name": name, "world": world})
        return result

    def list(
        self, *, world: str | None = None,
    ) -> results.ClonesListResult:
        """List the sets of clones."""
        result: results.ClonesListResult = self._call("clones.list", {
            "world": world})
        return result

    def destroy(
        self, name: str, *, world: str | None = None,
    ) -> None:
        """Destroy a set, and the worlds that show its clones.

        A call that is working on it ends with `not_found`.

        Args:
            name: The set's.
        """
        result: None = self._call("clones.destroy", {
            "name": name, "world": world})
        return result


class DebugMethods(Namespace):
    def reasons(
        self, *, world: str | None = None,
    ) -> results.DebugReasonsResult:
        """List every reason that `body.why_still` and `pair.why_not` can give."""
        result: results.DebugReasonsResult = self._call("debug.reasons", {
            "world": world})
        return result

    def lines(
        self, *, kinds: Sequence[results.DebugLinesKinds] | None = None,
        region: Sequence[Vector] | NDArray[Any] | None = None, limit: Integer | None = None, world: str | None = None,
    ) -> results.DebugLinesResult:
        """Get coloured lines that show contacts, joints, soft bodies, bounds and what clients have drawn.

        Arrays are little-endian `bin`. The world goes on ticking while a long answer is made, unless it is in a
        batch.

        Args:
            kinds: What to draw. Left out, all.
            region: Two corners of a box: only the lines whose bounds meet it. Left out, the whole world.
            limit: The most lines to give. (default 65536)
        """
        result: results.DebugLinesResult = self._call("debug.lines", {
            "kinds": kinds, "region": region, "limit": limit, "world": world})
        return result

    def draw(
        self, *, lines: Sequence[Record] | None = None, spheres: Sequence[Record] | None = None,
        color: Sequence[Integer] | NDArray[Any] | None = None, seconds: Number | None = None, name: str | None = None,
        world: str | None = None,
    ) -> results.DebugDrawResult:
        """Draw lines and spheres, for `debug.lines` to give to every viewer.

        Any role may, in a claimed world too: drawings are no part of the simulation, the hash, snapshots or the
        journal. A world keeps the newest 16384 from connections with authority, and apart from those the newest 4096
        from all others.

        Args:
            lines: Straight lines.
            spheres: Wire spheres.
            color: Red, green, blue and perhaps alpha. Left out, white.
            seconds: How long they last, by the wall's clock. (s; default 5.0)
            name: It replaces what was drawn under this name. With nothing to draw, it erases.
        """
        result: results.DebugDrawResult = self._call("debug.draw", {
            "lines": lines, "spheres": spheres, "color": color, "seconds": seconds, "name": name, "world": world})
        return result


class ConnectionMethods(Namespace):
    def list(
        self, *, offset: Integer | None = None, world: str | None = None,
    ) -> results.ConnectionListResult:
        """List the open connections, their traffic, and what they hold.

        Args:
            offset: The `next` of the page before. (default 0)
        """
        result: results.ConnectionListResult = self._call("connection.list", {
            "offset": offset, "world": world})
        return result


class TraceMethods(Namespace):
    def start(
        self, *, seconds: Number | None = None, ticks: Integer | None = None, spans: Integer | None = None,
        world: str | None = None,
    ) -> None:
        """Begin to note what each of the daemon's threads does.

        The daemon has one trace, which ends with its connection. It takes the place of that connection's own, or of
        one that a lower role began.

        Args:
            seconds: It stops after so long. (s; default 10.0)
            ticks: Or sooner, once `world` has taken so many.
            spans: Or once it holds so many, of 88 bytes each. (default 262144)
        """
        result: None = self._call("trace.start", {
            "seconds": seconds, "ticks": ticks, "spans": spans, "world": world})
        return result

    def stop(
        self, *, world: str | None = None,
    ) -> None:
        """End the connection's trace now, and keep it to be read."""
        result: None = self._call("trace.stop", {
            "world": world})
        return result

    def read(
        self, *, world: str | None = None,
    ) -> results.TraceReadResult:
        """See how the connection's trace is doing and, once it has ended, get its next events.

        Call it until it is `done`.
        """
        result: results.TraceReadResult = self._call("trace.read", {
            "world": world})
        return result


class Methods(Namespace):
    def __init__(self, send: Send, world: str) -> None:
        super().__init__(send, world)
        self.lane = LaneMethods(send, world)
        self.daemon = DaemonMethods(send, world)
        self.world = WorldMethods(send, world)
        self.state = StateMethods(send, world)
        self.particles = ParticlesMethods(send, world)
        self.snapshot = SnapshotMethods(send, world)
        self.record = RecordMethods(send, world)
        self.replay = ReplayMethods(send, world)
        self.shape = ShapeMethods(send, world)
        self.body = BodyMethods(send, world)
        self.collider = ColliderMethods(send, world)
        self.surface = SurfaceMethods(send, world)
        self.layer = LayerMethods(send, world)
        self.pair = PairMethods(send, world)
        self.contact_tag = ContactTagMethods(send, world)
        self.joint = JointMethods(send, world)
        self.drive = DriveMethods(send, world)
        self.events = EventsMethods(send, world)
        self.query = QueryMethods(send, world)
        self.ragdoll = RagdollMethods(send, world)
        self.vehicle = VehicleMethods(send, world)
        self.character = CharacterMethods(send, world)
        self.skateboard = SkateboardMethods(send, world)
        self.soft = SoftMethods(send, world)
        self.authority = AuthorityMethods(send, world)
        self.input = InputMethods(send, world)
        self.hook = HookMethods(send, world)
        self.queue = QueueMethods(send, world)
        self.clones = ClonesMethods(send, world)
        self.debug = DebugMethods(send, world)
        self.connection = ConnectionMethods(send, world)
        self.trace = TraceMethods(send, world)

    def hello(
        self, *, role: Literal["observer", "cosmetic", "authority"] | None = None, name: str | None = None,
        world: str | None = None,
    ) -> results.HelloResult:
        """Learn the versions, name this connection, and lower its role.

        Args:
            role: A connection starts with the highest that its user is allowed, and can only lower it.
            name: What errors and grants call this connection. It need not be unique.
        """
        result: results.HelloResult = self._call("hello", {
            "role": role, "name": name, "world": world})
        return result

    def api(
        self, *, world: str | None = None,
    ) -> results.ApiResult:
        """Get the schema of every method."""
        result: results.ApiResult = self._call("api", {
            "world": world})
        return result
