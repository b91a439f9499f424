"""The types of the methods' results, which are plain dicts. Made from the schema by `make python`; do not edit."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

ColliderReportShapeType = Literal["sphere", "capsule", "box", "hull", "mesh", "cylinder", "heightfield"]
JointReportType = Literal["ball", "hinge", "cone_twist", "fixed", "slider", "distance", "hinge2", "generic"]
BodySetUnset = Literal["mass", "centre_of_mass", "inertia", "sleep_speed", "sleep_delay", "lifetime"]
BodyWhyStillResultReason = Literal["no_such_body", "expired", "disabled", "static", "replica", "following", "animated",
                                   "kinematic", "character", "controller", "locked", "asleep", "held", "resting",
                                   "no_force", "paused"]
PairWhyNotResultReason = Literal["no_colliders", "other_world", "disabled", "channel", "both_static", "both_meshes",
                                 "layers", "groups", "joint", "pair_block", "tag", "sensor", "follower", "not_dynamic",
                                 "ghost", "character", "apart", "mesh_back", "liquid", "one_way", "asleep",
                                 "max_pairs"]
JointSetUnset = Literal["limit", "swing_limit", "spring", "motor", "break_force", "break_torque"]
JointLoadsColumns = Literal["joint", "exists", "force", "torque", "axial", "shear", "bending", "torsion",
                            "break_share", "peak_force", "peak_torque", "peak_tension", "peak_compression",
                            "peak_shear", "peak_bending", "peak_torsion", "peak_break_share"]
JointStatesColumns = Literal["joint", "exists", "position", "rate", "at_limit", "motor_force", "limit_force"]
JointStatesAxes = Literal["turn_x", "turn_y", "turn_z", "slide_x", "slide_y", "slide_z"]
EventType = Literal["contact_begin", "contact_end", "sensor_enter", "sensor_leave", "sleep", "wake", "created",
                    "destroyed", "expired", "out_of_bounds", "not_finite", "joint_break", "landed", "hit", "wheel_off",
                    "ride_state", "ride_jump", "ride_land", "rider_thrown", "soft_built", "soft_refused"]
EventCause = Literal["reset", "jump", "left_ground", "landed", "recovered", "bad_tilt", "bad_heading", "hard_landing",
                     "crash", "overturned", "rider_fell"]
QueryRaysColumns = Literal["hit", "visible", "hits", "more", "tick", "liquid_body", "liquid_surface",
                           "liquid_distance", "body", "user_id", "collider", "collider_user_id", "rig", "in_parent",
                           "surface", "triangle", "distance", "started_inside", "point", "normal", "depth"]
VehicleStatesColumns = Literal["vehicle", "exists", "chassis", "position", "rotation", "velocity", "angular_velocity",
                               "speed", "asleep", "contact", "gear", "engine_speed"]
VehicleWheelsColumns = Literal["vehicle", "body", "attached", "position", "rotation", "contact", "ground", "surface",
                               "point", "normal", "travel", "load", "traction", "side_force", "slip_ratio",
                               "slip_angle", "spin", "steer"]
CharacterStatesColumns = Literal["character", "exists", "body", "position", "velocity", "yaw", "grounded", "falling",
                                 "crouched", "floor", "floor_normal", "platform", "seat", "collapsed"]
SkateboardGetResultFeedbackTouchingItem = Literal["deck", "front_truck", "rear_truck", "front_left", "front_right",
                                                  "rear_left", "rear_right"]
SkateboardGetResultControllerMove = Literal["none", "coast", "push", "brake", "slide", "manual", "pump", "grind"]
SkateboardStatesColumns = Literal["skateboard", "exists", "deck", "position", "rotation", "velocity",
                                  "angular_velocity", "speed", "asleep", "riding", "wheels_down", "touching", "normal",
                                  "tilt", "state", "move", "air_time", "landing_time", "landing_point"]
SoftPinsColumns = Literal["particle", "position", "target", "seconds", "force"]
SoftAttachmentsColumns = Literal["particle", "to", "in_parent", "anchor", "stiffness", "damping", "one_way", "force"]
DebugLinesKinds = Literal["drawn", "characters", "wheels", "skateboards", "joints", "soft", "contacts", "bounds"]
ConnectionListResultConnectionsItemHoldsItemKind = Literal["claim", "grant", "hook", "subscription", "world",
                                                           "recording", "replay", "file", "trace"]


class LaneOpenResult(TypedDict):
    version: int
    """Of the lane's layout."""
    file_size: int
    """Bytes to map."""
    capacity: int
    """Bytes in each of its two rings. A longer message streams through."""


class DaemonStatusResult(TypedDict):
    pid: int
    """Its process id."""
    version: str
    """Its version."""
    protocol: int
    """The protocol's version."""
    io: str
    """The event loop's back end: `uring` or `epoll`."""
    simd: str
    """The kernels' instruction set."""
    threads: int
    """That step authoritative worlds."""
    connections: int
    """Open now, this one included."""
    worlds: int
    """Of every kind."""
    rejected: int
    """Commands that were refused, those in batches too."""
    memory: int
    """Bytes that are resident."""
    spare_memory: int
    """Bytes that requests may yet take, under the tightest limit."""
    limits: DaemonStatusResultLimits
    """As configured."""
    state_dir: DaemonStatusResultStateDir | None
    """Nil without `--state-dir`."""
    uptime: float
    """Since it started. (s)"""


class DaemonStatusResultLimits(TypedDict):
    message_size: int
    """Bytes in a message."""
    message_values: int
    """Values and keys in a message."""
    nesting: int
    """Levels of lists and maps in a message."""
    connections: int
    """That are open at once."""
    reply_backlog: int
    """Unread bytes of replies at which a connection's requests wait."""
    queued_replies: int
    """Unread bytes at which it is closed."""
    worlds: int
    """Of all kinds."""
    cosmetic_worlds: int
    """Among those."""
    bodies: int
    """In each world."""
    contacts: int
    """The highest `max_pairs` of any world."""
    memory: int
    """Resident bytes."""


class DaemonStatusResultStateDir(TypedDict):
    path: str
    """As it was given."""
    journal_bytes: int
    """Written since the daemon started, as are the next three."""
    journal_writes: int
    """Groups of commands and ticks."""
    checkpoints: int
    """That were written."""
    failed_checkpoints: int
    """That could not be; the log says why."""
    writable: bool
    """False while changes are being refused."""
    trouble: str
    """Why they are, such as a full disk."""


class WorldCreateResult(TypedDict):
    name: str
    """The new world."""


class Queued(TypedDict):
    queued: int
    """Its number, for `queue.get` and `queue.cancel`."""
    tick: int
    """At which it will be applied."""


class WorldListResult(TypedDict):
    worlds: list[WorldListResultWorldsItem]
    """Oldest first."""


class WorldListResultWorldsItem(TypedDict):
    name: str
    """Its name."""
    kind: Literal["authoritative", "cosmetic", "replica"]
    """Its kind."""
    parent: str | None
    """Nil unless it is cosmetic."""
    paused: bool
    """Whether it waits for `world.step`."""
    tick: int
    """Ticks so far."""
    bodies: int
    """Of all types."""


class WorldLoadResult(TypedDict):
    bodies: int
    """Added."""
    colliders: int
    """Added."""
    joints: int
    """Added."""
    drives: int
    """Added."""
    follows: int
    """Added."""
    ragdolls: int
    """Added. Their bones and joints are counted above."""
    characters: int
    """Added. Their bodies are counted above."""
    ragdoll_definitions: int
    """Named."""
    vehicles: int
    """Added. Their bodies are counted above."""
    skateboards: int
    """Added. Their bodies and hinges are counted above, but not their drives."""
    soft_bodies: int
    """Added. They are counted in `bodies` too."""
    pending: int
    """Of those, how many are yet to be built."""
    shapes: int
    """Named."""
    surfaces: int
    """Defined."""
    dropped_triangles: int
    """Left out of its meshes for having no area."""


class WorldStepResult(TypedDict):
    tick: int
    """The tick that was reached."""


class WorldStateResult(TypedDict):
    name: str
    """Its name."""
    kind: Literal["authoritative", "cosmetic", "replica"]
    """Its kind."""
    parent: str | None
    """Nil unless it is cosmetic."""
    paused: bool
    """Whether it waits for `world.step`."""
    tick: int
    """Ticks so far."""
    bodies: int
    """Of all types."""
    static_bodies: int
    """Of those. Disabled ones count under their types too."""
    kinematic_bodies: int
    """Likewise."""
    dynamic_bodies: int
    """Likewise."""
    time: float
    """Simulated so far. (s)"""
    tick_rate: float
    """As in its settings. (Hz)"""
    awake: int
    """Dynamic bodies that are not asleep, and kinematic ones that move."""
    asleep: int
    """Dynamic bodies that are."""
    disabled: int
    """Bodies that are, and stand-ins that have left the bounds."""
    followers: int
    """Bodies that follow another."""
    lifetimes: int
    """Bodies that will expire."""
    islands: int
    """Asleep ones too."""
    awake_islands: int
    """Those that a tick solves."""
    joints: int
    """Those of rigs too."""
    drives: int
    """Of all modes."""
    contacts: int
    """Manifolds between colliders."""
    pairs: int
    """Of colliders whose bounds overlap."""
    pairs_refused: int
    """Those that were over `max_pairs`, and so passed through each other, since the world began. Two soft bodies
    count in each tick in which their contacts ran out of that room.
    """
    held_forces: int
    """On all bodies."""
    colliders: int
    """On all bodies."""
    sensors: int
    """Colliders with `sensor`, those of stand-ins too."""
    shapes: int
    """Distinct ones."""
    surfaces: int
    """With `default`."""
    contact_tags: int
    """All that have been named, with `default`."""
    contact_tag_rules: int
    """Those that are not `solid`."""
    blocked_pairs: int
    """Of bodies."""
    snapshots: int
    """That it keeps in memory."""
    snapshot_bytes: int
    """What those take."""
    cosmetic_worlds: int
    """That it is the parent of."""
    rigs: int
    """Of all types."""
    soft_bodies: int
    """They count as dynamic bodies too."""
    pending: int
    """Of those, how many are yet to be built."""
    particles: int
    """Of all that are built."""
    stand_ins: int
    """In a cosmetic world, one for each of its parent's rigid bodies."""
    layers: list[str]
    """All that have been named."""
    step_time: float
    """What the last step took. (s)"""
    mean_step_time: float
    """The mean of all its steps. (s)"""
    mean_publish_time: float
    """What follows a step: writing its frame, and waking readers. (s)"""
    received_time: float
    """Of all the ticks that have come due: simulated, dropped or behind. (s)"""
    simulated_time: float
    """Of all the steps that it has taken. Unlike `time`, it never goes back. (s)"""
    dropped_time: float
    """Not simulated, because the world could not keep up. (s)"""
    ticks_behind: int
    """That are due, or owed to `world.step`, and not yet taken."""
    published_steps: int
    """Between its last frame and the one before; 0 after an edit."""
    rejected: int
    """Commands that named it and were refused, those in batches too."""
    lateness: WorldStateResultLateness
    """How long after they were due its ticks began. Those of `world.step` and of a cosmetic world do not count."""
    edit_revision: int
    """Counts its edits, for `if_revision`. Forces and steering leave it alone."""
    queued_commands: int
    """That wait for their `at_tick`."""
    stale_commands: int
    """Refused so far for being late or outdated."""
    failed_queued_commands: int
    """Refused so far when their ticks came; `queue.get` says why."""
    missed_hooks: int
    """Calls of step hooks that were not answered in time."""
    revision: int
    """Of its structure, as in frames. It is not for `if_revision`."""
    epoch: int
    """An id means one object for a whole epoch."""


class WorldStateResultLateness(TypedDict):
    ticks: int
    """That these figures cover: the last 1,000 at most, since it was made or resumed."""
    late_ticks: int
    """Those of them that began over a millisecond late."""
    median: float
    """Half of them were no later than this. (s)"""
    p99: float
    """99% of them were no later than this. (s)"""
    worst: float
    """The latest of them. (s)"""


class Settings(TypedDict):
    gravity: list[float]
    """A new world has [0, -9.81, 0]. (m/s²)"""
    tick_rate: float
    """A new world has 60. A cosmetic world keeps its parent's. (Hz)"""
    time_scale: float
    """Simulated seconds for each real one. A new world has 1. It and the next two pace the clock: they are not in
    the hash, and a cosmetic world keeps its parent's.
    """
    max_catch_up_time: float
    """A world that falls behind catches up on this much real time, and drops the rest. A new world has 0.1. (s)"""
    max_catch_up_ticks: int
    """It catches up on this many ticks, if that is more. A new world has 4."""
    substeps: int
    """More makes stacks and joints stiffer, and costs in proportion."""
    substep_boost: int
    """An island that sags under a heavy load has its substeps doubled, up to this many times as many. A new world
    has 8.
    """
    max_tree_joints: int
    """An assembly with no loops and at most this many joints is solved exactly, if it has a weld, a rigid motor, a
    threshold or very unequal masses. A new world has 128.
    """
    sleep: bool
    """Whether islands at rest stop being simulated. In a new world they do."""
    sleep_speed: float
    """A body is at rest while no point of it moves faster. (m/s)"""
    sleep_delay: float
    """How long a whole island rests before it sleeps. (s)"""
    contact_hertz: float
    """Stiffness of contacts, capped by the rate of substeps. (Hz)"""
    contact_damping_ratio: float
    """Higher parts overlapping bodies more slowly."""
    joint_hertz: float
    """Stiffness of joints, capped by the rate of substeps. (Hz)"""
    joint_damping_ratio: float
    """Higher closes a stretched joint more slowly."""
    max_push_speed: float
    """The fastest that overlapping bodies are parted. (m/s)"""
    bounce_threshold: float
    """Slower impacts do not bounce. (m/s)"""
    max_speed: float
    """Faster dynamic bodies are slowed to it. (m/s)"""
    max_spin: float
    """The same for turning; a lone sphere may spin 20 times faster. (rad/s)"""
    recycle_distance: float
    """How far touching bodies move before they are collided afresh. (m)"""
    bounds: list[list[float]]
    """The low and high corners of a box, ±1,000 km in a new world. A moving body whose origin leaves it is disabled."""
    max_pairs: int
    """Of colliders that are near each other. Past it, the newest pass through each other. Eight contacts between
    soft bodies count as one. A new world has the most.
    """
    soft_substeps: int
    """Of soft bodies. More makes them stiffer in motion, and costs in proportion. A new world has 8."""
    soft_iterations: int
    """Sweeps over a soft body's elements in a substep. A new world has 1."""
    wind: list[float]
    """Only soft bodies feel it. A new world has none. (m/s)"""
    wind_gusts: float
    """The share by which the wind varies. A new world has 0.3."""
    air_density: float
    """For soft bodies' drag and lift. A new world has 1.2. (kg/m³)"""


class WorldDescribeResult(TypedDict):
    bodies: list[BodyReport]
    """Added or changed."""
    joints: list[JointReport]
    """Added or changed."""
    drives: list[DriveReport]
    """Added or changed."""
    rigs: list[RigReport]
    """Added or changed."""
    removed: WorldDescribeResultRemoved
    """It may name objects that you never saw."""
    cursor: str | None
    """Pass it back for the next page. Nil on the last."""
    revision: int
    """The world's. On the last page, keep it for the next `since`."""
    epoch: int
    """The world's."""
    tick: int
    """That the poses on this page are from."""


class BodyReport(TypedDict):
    id: int
    """As in frames."""
    name: str | None
    """Nil if it has none."""
    type: Literal["static", "kinematic", "dynamic"]
    """Its type."""
    position: list[float]
    """Of its origin. (m)"""
    rotation: list[float]
    """About its origin."""
    velocity: list[float]
    """Of its centre of mass. (m/s)"""
    angular_velocity: list[float]
    """In the world's frame. (rad/s)"""
    kinetic_energy: float
    """Of its motion and its spin. (J)"""
    asleep: bool
    """Only an enabled, dynamic body sleeps."""
    mass: float
    """What it has, or would have if it were dynamic. (kg)"""
    centre_of_mass: list[float]
    """In the body's frame. (m)"""
    inertia: list[list[float]]
    """About the centre of mass, in the body's axes. What a float32 cannot hold is given as the most that it can."""
    overrides: list[Literal["mass", "centre_of_mass", "inertia"]]
    """Which of those three were given, rather than come from the colliders."""
    linear_damping: float
    """The rate at which it loses speed. (1/s)"""
    angular_damping: float
    """The rate at which it loses spin. (1/s)"""
    gravity_scale: float
    """How much of the world's gravity it feels."""
    translation_locks: list[Literal["x", "y", "z"]]
    """The world's axes that it cannot move along."""
    rotation_locks: list[Literal["x", "y", "z"]]
    """The world's axes that it cannot turn about."""
    sleep_speed: float | None
    """Nil if it follows the world's. (m/s)"""
    sleep_delay: float | None
    """Nil if it follows the world's. (s)"""
    never_sleep: bool
    """Whether it keeps its island awake."""
    enabled: bool
    """A body that leaves the world's bounds is disabled."""
    ccd: bool
    """Whether it is swept against moving bodies too."""
    ghost: bool
    """Whether it is solid to nothing."""
    contact_events: bool
    """Whether its contacts are reported as events."""
    impact_threshold: float
    """Contacts that begin more slowly are not reported. (m/s)"""
    solver_order: int
    """Its place in the solver's order."""
    lifetime: float | None
    """What is left of it. Nil if it never expires. (s)"""
    expiry: Literal["remove", "freeze"] | None
    """Nil if it never expires."""
    layer: str
    """Its layer."""
    colliders: list[ColliderReport]
    """In the order that they were given in."""
    follow: FollowReport | None
    """Nil if it follows nothing."""
    rig: int | None
    """The id of the rig that it is part of, or nil."""
    soft: BodyReportSoft
    """Only of a soft body."""
    replaces: int
    """Only of a twin's body: the parent's body that is not to be drawn."""
    user_id: int
    """Yours."""
    user_data: Any
    """Yours, or nil."""
    detail: BodyDetail
    """From `body.get`, if it was asked for."""
    added: bool
    """In `world.describe`: whether it was created after `since`."""


class ColliderReport(TypedDict):
    shape: int
    """Its shape's id, for `shape.get`. Equal shapes have the same one."""
    shape_type: ColliderReportShapeType
    """Its shape's type."""
    position: list[float]
    """In the body's frame. (m)"""
    rotation: list[float]
    """In the body's frame."""
    surface: str
    """Its surface."""
    surfaces: list[str]
    """Of its materials, from 0 up."""
    density: float
    """Its density. (kg/m³)"""
    sensor: bool
    """Whether it only reports what enters it."""
    enabled: bool
    """Otherwise nothing meets it or finds it."""
    layer: str
    """Its own layer, or else its body's."""
    own_layer: bool
    """Whether it was given a layer, rather than follows its body's."""
    groups: int
    """A bit for each group that it is in."""
    filter: int
    """A bit for each group that it collides with."""
    contact_tag: str
    """Its contact tag."""
    channels: list[Literal["physics", "view", "fire"]]
    """That it is in."""
    surface_velocity: list[float]
    """In the body's frame. (m/s)"""
    one_way: list[float] | None
    """Unit, in the body's frame. Nil if it is solid from all sides."""
    user_id: int
    """Yours."""


class FollowReport(TypedDict):
    leader: int | None
    """A body's id. Nil if it only looks."""
    copy: Literal["pose", "position", "rotation"]
    """What it takes from `leader`."""
    offset: list[float] | None
    """Nil unless it takes a position. (m)"""
    offset_frame: Literal["leader", "world"]
    """The axes of `offset`."""
    rotation_offset: list[float] | None
    """Nil unless it takes a rotation."""
    look_at: int | None
    """A body's id. Nil, like the next three, unless it looks."""
    look_point: list[float]
    """In that body's frame. (m)"""
    forward: list[float]
    """Unit, in its own frame."""
    up: list[float]
    """Unit."""


class BodyReportSoft(TypedDict):
    status: Literal["pending", "built", "refused"]
    """Only one that is `built` takes part in anything."""
    kind: Literal["rope", "cloth", "volume"]
    """What its form makes it."""
    particles: int
    """0 unless it is built."""
    particle_radius: float
    """How far its surface stands off its particles. (m)"""


class BodyDetail(TypedDict):
    island: int | None
    """As in `world.islands`. This and the next three are nil unless it is enabled and dynamic."""
    island_bodies: int
    """That sleep and wake with it, itself included."""
    island_links: int
    """The island's contacts and joints."""
    boost: int
    """What the island's substeps are multiplied by, because it sags."""
    rest_time: float
    """Its sleep timer: how long it has been slower than `sleep_speed`. (s)"""
    restless: bool
    """Whether it keeps its island awake."""
    point_speed: float
    """The most that any point of it can have. (m/s)"""
    inverse_mass: float
    """0 if nothing can push it. (1/kg)"""
    inverse_inertia: list[list[float]]
    """In the world's axes, with its locks."""
    centre: list[float]
    """Of its mass, in the world. (m)"""
    force: list[float]
    """The sum of its held forces. (N)"""
    torque: list[float]
    """Their torque about its centre. (N·m)"""
    bounds: list[list[float]] | None
    """The loose box within which it finds pairs. Nil if it finds none."""
    reach: float
    """From its centre to its farthest point. (m)"""
    thickness: float | None
    """Its least inner radius: a move of half this is swept. Nil without colliders. (m)"""
    odometer: float
    """How far any point of it can have travelled. (m)"""
    target: list[float] | None
    """Of its `body.move_to`, or nil. (m)"""
    target_seconds: float | None
    """Until it is there, or nil. (s)"""
    joints: list[BodyDetailJointsItem]
    """And drives: those that the solver has."""
    contacts: list[BodyDetailContactsItem]
    """Its manifolds, those that are yet to touch too."""
    more: bool
    """Whether those two lists were cut short. Together they hold up to 256."""


class BodyDetailJointsItem(TypedDict):
    other: int | None
    """The other body's id, or nil for the world."""
    other_name: str | None
    """Its name, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `other` is an id in the parent."""
    color: int | None
    """Links are solved in the order of their colours, 0 to 63. Nil for one that found none."""
    joint: int
    """The id of the joint or the drive."""
    name: str | None
    """Its name, or nil."""
    force: list[float]
    """On this body. (N)"""
    torque: list[float]
    """On this body, about the point that `joint.get` takes. (N·m)"""
    exact: bool
    """Whether it is solved at once with the rest of its assembly."""


class BodyDetailContactsItem(TypedDict):
    other: int | None
    """The other body's id, or nil for the world."""
    other_name: str | None
    """Its name, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `other` is an id in the parent."""
    color: int | None
    """Links are solved in the order of their colours, 0 to 63. Nil for one that found none."""
    normal: list[float]
    """From this body toward the other."""
    impulse: float
    """Along the normal, in the last tick that it was awake. (N·s)"""
    friction_impulse: list[float]
    """On this body, in the last substep. (N·s)"""
    friction: float
    """Of the two surfaces together."""
    restitution: float
    """Likewise."""
    points: list[BodyDetailContactsItemPointsItem]
    """Up to four, those that are yet to touch too."""


class BodyDetailContactsItemPointsItem(TypedDict):
    position: list[float]
    """In the world. (m)"""
    separation: float
    """Negative in an overlap. (m)"""
    impulse: float
    """Its share of the contact's. (N·s)"""


class JointReport(TypedDict):
    id: int
    """Its id."""
    name: str | None
    """Nil if it has none."""
    a: int
    """A body's id."""
    b: int | None
    """The other body's id, or nil for the world."""
    anchor_a: list[float]
    """In a's frame. (m)"""
    anchor_b: list[float]
    """In b's frame, or the world's. (m)"""
    frame_a: list[float]
    """In a's frame."""
    frame_b: list[float]
    """In b's frame, or the world's."""
    solver_order: int
    """Its place in the solver's order."""
    user_id: int
    """Yours."""
    type: JointReportType
    """Its type."""
    limit: list[float] | None
    """Of the main axis, or nil. (m or rad)"""
    friction: float | None
    """Of the main axis, or nil if the type has none. (N or N·m)"""
    spring: Spring | None
    """Of the main axis, or nil."""
    motor: Motor | None
    """Of the main axis, or nil."""
    axes: JointAxes
    """All that its type opens."""
    swing_limit: Any
    """One number if the two are equal. Nil if it has none. (rad)"""
    mode: Literal["rod", "rope", "spring"] | None
    """Nil but for a distance joint."""
    length: float | None
    """Nil but for a distance joint. (m)"""
    break_force: float | None
    """Nil if it has none. (N)"""
    break_torque: float | None
    """Nil if it has none. (N·m)"""
    collide_connected: bool
    """Whether the two bodies still collide."""
    added: bool
    """In `world.describe`: whether it was created after `since`."""


class Spring(TypedDict):
    stiffness: float
    """At first 0. (N/m or N·m/rad)"""
    damping: float
    """At first 0. (N·s/m or N·m·s/rad)"""
    rest: float
    """Where it gives no force. At first 0. (m or rad)"""


class Motor(TypedDict):
    mode: Literal["off", "velocity", "position", "spring"]
    """Left out of a new motor: `spring` with a stiffness or a damping, else `position` with a target, else
    `velocity`.
    """
    velocity: float
    """The rate to reach; with a target, the rate at which that moves. (m/s or rad/s)"""
    target: float
    """The position to reach, in the modes `position` and `spring`. (m or rad)"""
    max_force: float | None
    """The most that it gives. Left out or nil, there is no limit. (N or N·m)"""
    max_speed: float | None
    """The fastest that `position` nears its target. Left out or nil, 8 rad/s or 20 m/s. (m/s or rad/s)"""
    stiffness: float
    """Of the mode `spring`. (N/m or N·m/rad)"""
    damping: float
    """Of the mode `spring`. (N·s/m or N·m·s/rad)"""


class JointAxes(TypedDict):
    turn_x: JointAxis
    """Of all but a slider, a distance and a fixed joint."""
    turn_y: JointAxis
    """Of a ball, a cone, a hinge2 (its steering) or a generic joint."""
    turn_z: JointAxis
    """Of a ball, a cone or a generic joint."""
    slide_x: JointAxis
    """Of a slider, a distance or a generic joint."""
    slide_y: JointAxis
    """Of a generic joint."""
    slide_z: JointAxis
    """Of a generic joint."""


class JointAxis(TypedDict):
    limit: Any
    """On its position. Nil is `free`. (m or rad)"""
    friction: float
    """What it takes to move it. (N or N·m)"""
    spring: Spring | None
    """Nil is none."""
    motor: Motor | None
    """Nil is none."""


class DriveReport(TypedDict):
    id: int
    """Its id."""
    name: str | None
    """Nil if it has none."""
    a: int
    """A body's id."""
    b: int | None
    """The other body's id, or nil for the world."""
    anchor_a: list[float]
    """In a's frame. (m)"""
    anchor_b: list[float]
    """In b's frame, or the world's. (m)"""
    frame_a: list[float]
    """In a's frame."""
    frame_b: list[float]
    """In b's frame, or the world's."""
    solver_order: int
    """Its place in the solver's order."""
    user_id: int
    """Yours."""
    linear: DriveHalf | None
    """With three strengths, or nil."""
    angular: DriveHalf | None
    """With three strengths, or nil."""
    added: bool
    """In `world.describe`: whether it was created after `since`."""


class DriveHalf(TypedDict):
    mode: Literal["disabled", "soft", "hard"]
    """Left out of a new half: `soft` with a spring or a damping, else `hard`."""
    spring: float
    """Of the mode `soft`. (N/m or N·m/rad)"""
    damping: float
    """Of the mode `soft`. (N·s/m or N·m·s/rad)"""
    max_speed: float | None
    """The fastest that `hard` corrects an error. Left out or nil, 8 rad/s or 20 m/s. (m/s or rad/s)"""
    strength: Any
    """The most that it gives on each axis. Left out or nil, there is no limit. (N or N·m)"""


class RigReport(TypedDict):
    type: Literal["ragdoll", "vehicle", "character", "skateboard"]
    """Its type."""
    id: int
    """Its id."""
    name: str
    """Its name."""
    user_id: int
    """Yours."""
    definition: str | None
    """The name that its definition had. Nil if that was given inline."""
    mode: Literal["animated", "limp", "powered", "simple"]
    """Its mode."""
    enabled: bool
    """Whether it is in any mode but `animated`."""
    bodies: list[int]
    """The ids of the bones that it still has, root first."""
    joints: list[int]
    """The ids of the joints that it still has."""
    drive: int
    """While it is powered, the id of its root's drive."""
    simple_body: int
    """While it is simple, the id of the body that stands for its bones."""
    blend_time: float
    """From a pose that it held into the poses that follow. (s)"""
    get_up_delay: float
    """It cannot get up for so long after it fell. (s)"""
    get_up_speed: float
    """It cannot get up while it is faster. (m/s)"""
    chassis: int | None
    """Its body's id. Nil if that has been destroyed."""
    wheel_bodies: list[int]
    """The ids of the wheels that are on."""
    body: int
    """The id of its body, as in frames."""
    radius: float
    """Of its capsule. (m)"""
    height: float
    """Standing. (m)"""
    crouch_height: float
    """Crouched. (m)"""
    step_height: float
    """The most that it steps up or down. (m)"""
    max_slope: float
    """The steepest that it stands on. (rad)"""
    acceleration: float | None
    """Nil is at once. (m/s²)"""
    air_acceleration: float | None
    """Nil is as on a floor. (m/s²)"""
    push_force: float
    """The most that it keeps up against a body. (N)"""
    braking: float
    """At which it recovers from a shove. (m/s²)"""
    gravity: bool
    """Without it, it flies."""
    gravity_scale: float
    """How much of the world's gravity it feels."""
    max_fall_speed: float
    """Gravity takes it no faster. (m/s)"""
    solid: bool
    """Otherwise it passes through everything."""
    stick_to_floor: bool
    """Whether it stays on a fast lift that stops dead."""
    damage: DamageCurves
    """Of its falls."""
    hit_mass: float
    """A lighter dynamic body raises no `hit`. (kg)"""
    hit_speed: float
    """Nor does a body that comes no faster. (m/s)"""
    ragdoll: int | None
    """The id of the ragdoll that it collapses into, or nil."""
    launch_on_hit: bool
    """Whether a `hit` makes it collapse."""
    launch: list[float]
    """The impulse then, in kg and N·s."""
    deck: int | None
    """Its body's id. Nil if that has been destroyed."""
    parts: list[int]
    """The ids of the bodies that it still has: deck, trucks, wheels."""
    controller_mode: Literal["none", "active", "observe"]
    """`none` for a loose board."""
    owner: str | None
    """Of its controller, or nil."""
    rider: int | None
    """The id of its rider's ragdoll, thrown or not; or nil."""
    riding: bool
    """Whether that is on it."""
    added: bool
    """In `world.describe`: whether it was created after `since`."""


class DamageCurves(TypedDict):
    health: DamageCurve
    """For a landing's `health_damage`."""
    shock: DamageCurve
    """For its `shock_damage`."""
    legs: DamageCurve
    """For its `leg_damage`."""


class DamageCurve(TypedDict):
    low: float
    """Up to this height it is 0. (m)"""
    high: float
    """From this height it is 1. It is not below `low`. (m)"""
    power: float
    """Of the share of the way between. (default 1.0)"""


class WorldDescribeResultRemoved(TypedDict):
    bodies: list[int]
    """Ids."""
    joints: list[int]
    """Ids."""
    drives: list[int]
    """Ids."""
    rigs: list[int]
    """Ids."""


class WorldHashResult(TypedDict):
    tick: int
    """That the hash is of."""
    hash: str
    """16 hex digits."""


class WorldDeltaResult(TypedDict):
    delta: bytes
    """For `world.apply`."""
    cursor: str
    """What a replica's will be, once it has applied this."""
    tick: int
    """That it is of."""
    whole: bool
    """Whether it replaces all that a replica has, and so needs nothing before it."""
    bodies: int
    """That it adds, changes or removes."""


class WorldApplyResult(TypedDict):
    outcome: Literal["applied", "old", "ahead"]
    """Nothing changes if it is `old`, being late or repeated, or `ahead`, assuming what the replica does not have."""
    cursor: str
    """What the replica now has, whatever the outcome: the `since` of its next delta."""
    source_tick: int
    """Of the newest delta that it has applied."""


class WorldIslandsResult(TypedDict):
    tick: int
    """That this page is from."""
    count: int
    """Of the bodies in this page."""
    id: NDArray[np.uint64]
    """uint64: each enabled, dynamic body."""
    island: NDArray[np.uint32]
    """uint32: its island. The numbers change as islands merge and split."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class WorldCostResult(TypedDict):
    tick: int | None
    """That the step led to. Nil before the first."""
    step_time: float
    """The sum of the stages. (s)"""
    publish_time: float
    """Writing the frame, after that. (s)"""
    stages: list[WorldCostResultStagesItem]
    """In the order of a step."""
    workers: list[float]
    """How long each was at work. The first has all that is not shared."""
    total: WorldCostResultTotal
    """The sums over all measured steps. Two readings give the mean between them."""
    recent: list[float]
    """The `step_time` of up to 240 measured steps, the newest last."""


class WorldCostResultStagesItem(TypedDict):
    name: str
    """Such as `collide` or `solve`."""
    time: float
    """By the wall's clock. (s)"""
    shared_time: float
    """The part of that in which its work was shared out among the workers. (s)"""


class WorldCostResultTotal(TypedDict):
    steps: int
    """That were measured."""
    step_time: float
    """The sum of the stages. (s)"""
    publish_time: float
    """Writing the frame, after that. (s)"""
    stages: list[WorldCostResultTotalStagesItem]
    """In the order of a step."""
    workers: list[float]
    """How long each was at work. The first has all that is not shared."""


class WorldCostResultTotalStagesItem(TypedDict):
    name: str
    """Such as `collide` or `solve`."""
    time: float
    """By the wall's clock. (s)"""
    shared_time: float
    """The part of that in which its work was shared out among the workers. (s)"""


class WorldCostsResult(TypedDict):
    worlds: list[WorldCostsResultWorldsItem]
    """Oldest first."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class WorldCostsResultWorldsItem(TypedDict):
    name: str
    """The world's."""
    kind: Literal["authoritative", "cosmetic", "replica"]
    """As it was made."""
    paused: bool
    """Whether its clock is stopped."""
    tick: int
    """That it is at."""
    tick_rate: float
    """Its setting. (Hz)"""
    bodies: int
    """Of all types."""
    awake: int
    """Bodies that move."""
    islands: int
    """Asleep ones too."""
    contacts: int
    """Manifolds between colliders."""
    joints: int
    """Those of rigs too."""
    soft_bodies: int
    """Among its bodies."""
    particles: int
    """Of those."""
    steps: int
    """That it has ever taken."""
    busy_time: float
    """That those took, with their publishing. (s)"""
    lateness: float
    """The 99th percentile of how late its last 1,000 ticks began. (s)"""
    dropped_time: float
    """That it has given up, to keep up. (s)"""


class WorldLargestIslandsResult(TypedDict):
    islands: list[WorldLargestIslandsResultIslandsItem]
    """By bodies, and then by contacts and joints."""


class WorldLargestIslandsResultIslandsItem(TypedDict):
    body: int
    """The id of one of its bodies."""
    name: str
    """That body's, if it has one."""
    bodies: int
    """All are dynamic."""
    contacts: int
    """Manifolds, those with static and kinematic bodies too."""
    joints: int
    """And drives."""
    substeps: int
    """With its boost."""
    asleep: bool
    """If so, it costs nothing."""


class StateAttachResult(TypedDict):
    version: int
    """Of the layout."""
    size: int
    """Bytes to map."""
    capacity: int
    """Rows in a slot."""
    slot_count: int
    """Frames that it holds."""
    slots_offset: int
    """Of the first slot, in bytes."""
    slot_size: int
    """In bytes."""
    columns: list[StateAttachResultColumnsItem]
    """The flat arrays of a frame."""


class StateAttachResultColumnsItem(TypedDict):
    name: str
    """Such as `position`."""
    type: Literal["u32", "u64", "f32", "f64"]
    """Of each number."""
    width: int
    """Numbers in a row."""
    offset: int
    """In a slot, in bytes."""


class ParticlesAttachResult(TypedDict):
    version: int
    """Of the layout."""
    size: int
    """Bytes to map."""
    capacity: int
    """Rows in a slot."""
    slot_count: int
    """Frames that it holds."""
    slots_offset: int
    """Of the first slot, in bytes."""
    slot_size: int
    """In bytes."""
    columns: list[ParticlesAttachResultColumnsItem]
    """The flat arrays of a frame."""


class ParticlesAttachResultColumnsItem(TypedDict):
    name: str
    """Such as `position`."""
    type: Literal["u32", "u64", "f32", "f64"]
    """Of each number."""
    width: int
    """Numbers in a row."""
    offset: int
    """In a slot, in bytes."""


class SnapshotTakeResult(TypedDict):
    tick: int
    """That it was taken at."""


class SnapshotRestoreResult(TypedDict):
    tick: int
    """That the world is now at."""
    epoch: int
    """The new one."""


class SnapshotListResult(TypedDict):
    snapshots: list[SnapshotListResultSnapshotsItem]
    """In the order in which they were named."""


class SnapshotListResultSnapshotsItem(TypedDict):
    name: str
    """As it was given."""
    tick: int
    """That it was taken at."""
    time: float
    """Simulated, at that tick. (s)"""
    bodies: int
    """How many it has."""
    bytes: int
    """About how much memory it takes, without its shapes."""


class SnapshotExportResult(TypedDict):
    size: int
    """Of the file, in bytes."""
    tick: int
    """That the world is at, in the file."""
    bodies: int
    """How many it has there."""


class SnapshotDownloadResult(TypedDict):
    data: bytes
    """The file's bytes, from `offset` on."""
    next: int | None
    """The `offset` of the next chunk. Nil on the last."""


class SnapshotImportResult(TypedDict):
    tick: int
    """That the world is at, in the file."""
    bodies: int
    """How many it has there."""
    engine: str
    """The version that wrote the file."""
    exact: bool
    """Whether the world will go on bit for bit as the saved one did."""


class RecordStartResult(TypedDict):
    tick: int
    """At which the recording begins."""
    hash_every: int
    """Ticks from one hash to the next."""


class RecordReadResult(TypedDict):
    data: bytes
    """The file's next bytes, or none."""
    more: bool
    """Whether there are more already."""
    state: Literal["running", "stopped", "destroyed", "full"]
    """`running`, or why it has ended: `record.stop`, the world's end, or a limit on its size or on memory."""
    tick: int
    """That it has reached."""


class ReplayOpenResult(TypedDict):
    world: str
    """The name of the world that was recorded."""
    tick: int
    """At which the recording begins."""
    engine: str
    """The version that recorded it."""
    exact: bool
    """Whether that is this version. If not, its hashes are not compared."""


class ReplayRunResult(TypedDict):
    tick: int
    """That the replay is at."""
    ticks: int
    """Steps taken so far."""
    commands: int
    """Done so far."""
    hashes: int
    """Found to be the same so far."""
    arrived: bool
    """Whether it has stopped at `until`."""
    done: bool
    """Whether nothing is left to play, or the world differs."""
    whole: bool
    """Whether it has met the recording's end, which one that was cut off lacks."""
    difference: ReplayRunResultDifference
    """If the world is not as it was at this `tick`."""


class ReplayRunResultDifference(TypedDict):
    agreed: int
    """The tick of the last hash that was the same."""
    reason: str
    """The two hashes, or the command that is now refused."""


class ReplayExportResult(TypedDict):
    size: int
    """Of the file, in bytes."""
    tick: int
    """That the replay is at."""


class ShapeGetResult(TypedDict):
    id: int
    """It means this geometry for a whole epoch."""
    type: ColliderReportShapeType
    """It decides the other fields."""
    bounds: list[list[float]]
    """The low and high corners of a box around it."""
    radius: float
    """Of a sphere, a capsule or a cylinder. (m)"""
    half_height: float
    """Of a capsule or a cylinder. (m)"""
    half_extents: list[float]
    """Of a box. (m)"""
    points: NDArray[np.float32]
    """A hull's corners, from `offset` on. (m)"""
    vertices: NDArray[np.float32]
    """A mesh's vertices, from `offset` on. (m)"""
    triangles: NDArray[np.uint32]
    """The surface of a hull or a mesh, from `offset` on."""
    vertex_count: int
    """Of the whole hull or mesh."""
    triangle_count: int
    """Of the whole hull or mesh."""
    dropped_triangles: int
    """How many that had no area were left out when the mesh was first given."""
    rows: int
    """Of a heightfield."""
    columns: int
    """Of a heightfield."""
    spacing: list[float]
    """Of a heightfield: [dx, dz]. (m)"""
    heights: NDArray[np.float32]
    """One for each sample, from `offset` on. (m)"""
    holes: NDArray[np.uint8] | None
    """One for each sample, from `offset` on. Nil if there are none."""
    materials: NDArray[np.uint8] | None
    """One for each triangle or sample, from `offset` on. Nil if all are 0."""
    next: int | None
    """The `offset` of the next chunk. Nil on the last."""


class BodyCreateResult(TypedDict):
    id: int
    """The new body."""


class BodyVelocityAtResult(TypedDict):
    velocity: list[float]
    """Of that point. (m/s)"""


class BodyForcesResult(TypedDict):
    forces: list[BodyForcesResultForcesItem]
    """The oldest, in order."""
    count: int
    """Of all that it holds."""


class BodyForcesResultForcesItem(TypedDict):
    force: list[float]
    """As it was given. (N)"""
    point: list[float] | None
    """Where it now acts. Nil for the centre of mass. (m)"""
    torque: list[float]
    """As it was given. (N·m)"""
    seconds: float
    """That are left. (s)"""


class BodyDropThroughResult(TypedDict):
    colliders: int
    """How many it drops through."""


class BodyContactsResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """How many there are in all."""
    contacts: list[BodyContactsResultContactsItem]
    """One for each pair of colliders and each normal."""


class BodyContactsResultContactsItem(TypedDict):
    a: int
    """The body that was asked about."""
    name_a: str | None
    """Its name, or nil."""
    user_id_a: int
    """Its user id."""
    collider_a: int
    """Its collider's index within it."""
    collider_user_id_a: int
    """That collider's user id."""
    surface_a: str
    """Its surface there."""
    rig_a: int | None
    """The id of its rig, or nil."""
    rig_user_id_a: int | None
    """The rig's, or nil."""
    in_parent_a: bool
    """In a cosmetic world: whether it is the parent's body."""
    b: int
    """The other body."""
    name_b: str | None
    """Its name, or nil."""
    user_id_b: int
    """Its user id."""
    collider_b: int
    """Its collider's index within it."""
    collider_user_id_b: int
    """That collider's user id."""
    surface_b: str
    """Its surface there."""
    rig_b: int | None
    """The id of its rig, or nil."""
    rig_user_id_b: int | None
    """The rig's, or nil."""
    in_parent_b: bool
    """In a cosmetic world: whether it is the parent's body."""
    point: list[float]
    """Where they touch. (m)"""
    normal: list[float]
    """From `a` toward `b`."""
    depth: float
    """Of the overlap after the tick; negative across a gap. (m)"""
    impulse: float
    """Along the normal, in one tick. (N·s)"""
    velocity: list[float]
    """Of `b` against `a` at the point, after the tick. (m/s)"""


class BodyTouchingResult(TypedDict):
    tick: int
    """That the answer is from."""
    touching: bool
    """Whether they do."""
    contact: Any
    """The strongest, as in `body.contacts`, with the impulse of all; or nil."""


class BodyStandingOnResult(TypedDict):
    tick: int
    """That the answer is from."""
    body: int
    """The body's id."""
    name: str | None
    """The body's name, or nil."""
    user_id: int
    """The body's."""
    rig: int | None
    """The id of the body's rig, or nil."""
    rig_user_id: int | None
    """The rig's, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `body` is an id in the parent."""
    collider: int
    """The collider's index within the body."""
    collider_user_id: int
    """The collider's."""
    surface: str
    """Underfoot."""
    point: list[float]
    """Where they touch. (m)"""
    normal: list[float]
    """Out of what it stands on."""


class BodyPeakImpulseResult(TypedDict):
    tick: int
    """That the answer is from."""
    since: int
    """The answer covers the ticks after this one."""
    impulse: float
    """The most that one other body gave it in one tick, or 0. (N·s)"""
    peak_tick: int | None
    """When that was, or nil."""
    contact: Any
    """As `body.contacts` gave it then, or nil."""


class BodySensedResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """How many there are in all."""
    bodies: list[BodySensedResultBodiesItem]
    """Each once, sleeping ones too."""


class BodySensedResultBodiesItem(TypedDict):
    body: int
    """The body's id."""
    name: str | None
    """The body's name, or nil."""
    user_id: int
    """The body's."""
    rig: int | None
    """The id of the body's rig, or nil."""
    rig_user_id: int | None
    """The rig's, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `body` is an id in the parent."""


class BodyWhyStillResult(TypedDict):
    reason: BodyWhyStillResultReason | None
    """The first that holds. Nil for a moving body."""
    detail: str
    """The same in words, with the particulars."""
    other: int | None
    """The id of the body that it rests on, is joined to or follows; or nil."""
    in_parent: bool
    """In a cosmetic world: whether `other` is an id in the parent."""
    joint: int | None
    """The id of the joint or the drive that bears it, or nil."""
    also: list[BodyWhyStillResultAlsoItem]
    """The other reasons that hold."""
    tick: int
    """That the answer is from."""


class BodyWhyStillResultAlsoItem(TypedDict):
    reason: BodyWhyStillResultReason
    """Another that holds."""
    detail: str
    """In words."""


class ColliderCreateResult(TypedDict):
    collider: int
    """Its index within the body."""


class SurfaceReport(TypedDict):
    name: str
    """Its name."""
    friction: float
    """Coulomb's coefficient."""
    static_friction: float
    """As it was given. One below `friction` counts as `friction`."""
    restitution: float
    """The share of speed that a bounce keeps."""
    rolling_resistance: float
    """A body that rolls on level ground slows by so many g."""
    spinning_resistance: float
    """The same for a spin about the normal."""
    liquid: bool
    """Whether bodies and rays pass into it."""
    tags: list[str]
    """Yours."""
    properties: dict[str, float]
    """Yours."""


class SurfaceListResult(TypedDict):
    surfaces: list[SurfaceReport]
    """`default` is the first."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class LayerListResult(TypedDict):
    layers: list[LayerListResultLayersItem]
    """Oldest first."""


class LayerListResultLayersItem(TypedDict):
    name: str
    """A layer."""
    collides_with: list[str]
    """The layers that it collides with."""


class PairListResult(TypedDict):
    pairs: list[PairListResultPairsItem]
    """Each once."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class PairListResultPairsItem(TypedDict):
    a: int
    """A body's id."""
    b: int
    """The other body's id."""


class PairWhyNotResult(TypedDict):
    reason: PairWhyNotResultReason | None
    """Nil if they do collide."""
    detail: str
    """The same in words, with the particulars."""
    collider_a: int | None
    """The index of a's collider that this is about, or nil."""
    collider_b: int
    """The same for b."""
    distance: float | None
    """Between those two; 0 if they overlap. Nil for two meshes. (m)"""
    joint: int | None
    """The id of the joint that keeps them apart, or nil."""
    tick: int
    """That the answer is from."""


class ContactTagListResult(TypedDict):
    rules: list[ContactTagRule]
    """Oldest first."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class ContactTagRule(TypedDict):
    a: str
    """A contact tag."""
    b: str
    """A contact tag, or the same one."""
    rule: Literal["solid", "sensor", "ignore"]
    """With `sensor` they pass through each other, and that is reported."""


class JointCreateResult(TypedDict):
    id: int
    """The new joint."""


class JointGetResult(TypedDict):
    id: int
    """Its id."""
    name: str | None
    """Nil if it has none."""
    a: int
    """A body's id."""
    b: int | None
    """The other body's id, or nil for the world."""
    anchor_a: list[float]
    """In a's frame. (m)"""
    anchor_b: list[float]
    """In b's frame, or the world's. (m)"""
    frame_a: list[float]
    """In a's frame."""
    frame_b: list[float]
    """In b's frame, or the world's."""
    solver_order: int
    """Its place in the solver's order."""
    user_id: int
    """Yours."""
    type: JointReportType
    """Its type."""
    limit: list[float] | None
    """Of the main axis, or nil. (m or rad)"""
    friction: float | None
    """Of the main axis, or nil if the type has none. (N or N·m)"""
    spring: Spring | None
    """Of the main axis, or nil."""
    motor: Motor | None
    """Of the main axis, or nil."""
    axes: JointAxes
    """All that its type opens."""
    swing_limit: Any
    """One number if the two are equal. Nil if it has none. (rad)"""
    mode: Literal["rod", "rope", "spring"] | None
    """Nil but for a distance joint."""
    length: float | None
    """Nil but for a distance joint. (m)"""
    break_force: float | None
    """Nil if it has none. (N)"""
    break_torque: float | None
    """Nil if it has none. (N·m)"""
    collide_connected: bool
    """Whether the two bodies still collide."""
    tick: int
    """That the answer is from."""
    point_a: list[float]
    """Where a's anchor is in the world. (m)"""
    point_b: list[float]
    """Where the other anchor is. (m)"""
    force: list[float]
    """On b, or without `b` on a: the mean of the last tick that it was awake. (N)"""
    torque: list[float]
    """On that body, about its anchor. (N·m)"""
    axial: float
    """The force along the member. Tension is positive. (N)"""
    shear: float
    """The size of the force across it. (N)"""
    bending: float
    """The size of the torque across it. (N·m)"""
    torsion: float
    """The torque along it. (N·m)"""
    break_share: float
    """The greater share of its two thresholds, or 0."""
    angle: float
    """The position of `turn_x`. (rad)"""
    angle_rate: float
    """Its rate. (rad/s)"""
    travel: float
    """The position of `slide_x`; in a distance joint, the distance. (m)"""
    travel_rate: float
    """Its rate. (m/s)"""
    swing: float
    """The angle between the two +X axes. (rad)"""
    swing_rate: float
    """Its rate. (rad/s)"""
    twist: float
    """`angle`, by the name that it has in a ball or a cone. (rad)"""
    twist_rate: float
    """Its rate. (rad/s)"""
    at_limit: bool
    """Whether any axis, or the swing, is at a limit."""
    motor_force: float | None
    """What the main axis's motor applied, or nil. (N or N·m)"""
    limit_force: float | None
    """What the main axis's limit applied, or nil. (N or N·m)"""
    at_swing_limit: bool
    """Whether the swing is at its limit."""
    swing_limit_torque: float
    """The size of what that limit applied. (N·m)"""
    axis_states: dict[str, JointGetResultAxisStatesItem]
    """All six, locked ones too."""


class JointGetResultAxisStatesItem(TypedDict):
    position: float
    """Of b against a. (m or rad)"""
    rate: float
    """Of that. (m/s or rad/s)"""
    at_limit: Literal["low", "high"] | None
    """Nil if it is at neither, or is locked."""
    motor_force: float
    """What its motor applied. (N or N·m)"""
    limit_force: float
    """What its limit or its lock applied. (N or N·m)"""


class JointListResult(TypedDict):
    joints: list[JointReport]
    """Each once."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class JointLoadsResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    joint: NDArray[np.uint64]
    """uint64: its id."""
    exists: NDArray[np.bool_]
    """uint8, or boolean. An id that has gone has zeros in the other columns."""
    force: NDArray[np.float32]
    """3 float32. This and the next six are as in `joint.get`."""
    torque: NDArray[np.float32]
    """3 float32."""
    axial: NDArray[np.float32]
    """float32."""
    shear: NDArray[np.float32]
    """float32."""
    bending: NDArray[np.float32]
    """float32."""
    torsion: NDArray[np.float32]
    """float32."""
    break_share: NDArray[np.float32]
    """float32."""
    peak_force: NDArray[np.float32]
    """float32: the greatest size of `force` in any tick since the last read."""
    peak_torque: NDArray[np.float32]
    """float32: the same of `torque`."""
    peak_tension: NDArray[np.float32]
    """float32: the greatest `axial`, or 0."""
    peak_compression: NDArray[np.float32]
    """float32: the size of the most negative `axial`, or 0."""
    peak_shear: NDArray[np.float32]
    """float32."""
    peak_bending: NDArray[np.float32]
    """float32."""
    peak_torsion: NDArray[np.float32]
    """float32: its greatest size, either way."""
    peak_break_share: NDArray[np.float32]
    """float32."""


class JointStatesResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    joint: NDArray[np.uint64]
    """uint64: its id."""
    exists: NDArray[np.bool_]
    """uint8, or boolean. An id that has gone has zeros in the other columns."""
    position: NDArray[np.float32]
    """float32: m or rad."""
    rate: NDArray[np.float32]
    """float32."""
    at_limit: NDArray[np.int8]
    """int8: -1 at the low one, 1 at the high one, or 0."""
    motor_force: NDArray[np.float32]
    """float32."""
    limit_force: NDArray[np.float32]
    """float32."""


class DriveCreateResult(TypedDict):
    id: int
    """The new drive."""


class DriveGetResult(TypedDict):
    id: int
    """Its id."""
    name: str | None
    """Nil if it has none."""
    a: int
    """A body's id."""
    b: int | None
    """The other body's id, or nil for the world."""
    anchor_a: list[float]
    """In a's frame. (m)"""
    anchor_b: list[float]
    """In b's frame, or the world's. (m)"""
    frame_a: list[float]
    """In a's frame."""
    frame_b: list[float]
    """In b's frame, or the world's."""
    solver_order: int
    """Its place in the solver's order."""
    user_id: int
    """Yours."""
    linear: DriveHalf | None
    """With three strengths, or nil."""
    angular: DriveHalf | None
    """With three strengths, or nil."""
    tick: int
    """That the answer is from."""
    point_a: list[float]
    """Where a's anchor is in the world. (m)"""
    point_b: list[float]
    """Where the other anchor is. (m)"""
    force: list[float]
    """On b, or without `b` on a: the mean of the last tick that it was awake. (N)"""
    torque: list[float]
    """On that body, about its anchor. (N·m)"""
    linear_error: list[float]
    """Of b's anchor in a's frame; without `b`, of a's in the world's. (m)"""
    angular_error: list[float]
    """The rotation vector between the frames, likewise. (rad)"""


class DriveListResult(TypedDict):
    drives: list[DriveReport]
    """Each once."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class EventsReadResult(TypedDict):
    events: list[Event]
    """The oldest first."""
    next: int
    """The `since` of the next read."""
    lost: int
    """How many events since the cursor, of any type or body, are no longer kept."""
    more: bool
    """Whether some are left for the next read."""


class Event(TypedDict):
    type: EventType
    """Skip those that you do not know."""
    number: int
    """A world's events count from 1."""
    tick: int
    """Of the step that raised it; for an edit's, the world's tick at the time."""
    epoch: int
    """That its ids belong to."""
    body: int
    """The body's id."""
    name: str | None
    """The body's name, or nil."""
    user_id: int
    """The body's."""
    rig: int | None
    """The id of the body's rig, or nil."""
    rig_user_id: int | None
    """The rig's, or nil."""
    position: list[float]
    """The body's. Only an event of one body has this and the five above. (m)"""
    a: int
    """A body with `contact_events`, the sensor's body, or the body of the character."""
    name_a: str | None
    """Its name, or nil."""
    user_id_a: int
    """Its user id."""
    collider_a: int
    """Its collider's index within it."""
    collider_user_id_a: int
    """That collider's user id."""
    surface_a: str
    """Its surface there."""
    rig_a: int | None
    """The id of its rig, or nil."""
    rig_user_id_a: int | None
    """The rig's, or nil."""
    in_parent_a: bool
    """In a cosmetic world: whether it is the parent's body."""
    b: int | None
    """The other body; nil for a joint to the world."""
    name_b: str | None
    """Its name, or nil."""
    user_id_b: int
    """Its user id."""
    collider_b: int
    """Its collider's index within it."""
    collider_user_id_b: int
    """That collider's user id."""
    surface_b: str
    """Its surface there."""
    rig_b: int | None
    """The id of its rig, or nil."""
    rig_user_id_b: int | None
    """The rig's, or nil."""
    in_parent_b: bool
    """In a cosmetic world: whether it is the parent's body."""
    point: list[float]
    """Where they touch. (m)"""
    normal: list[float]
    """From `a` toward `b`."""
    depth: float
    """Of the overlap after the tick; negative across a gap. (m)"""
    impulse: float
    """Along the normal, in one tick. (N·s)"""
    speed: float
    """At which they were closing along the normal, before the tick. Of a hit, the striker's. Of a skateboard: that a
    jump adds, that it lands with, or that its rider is thrown at. (m/s)
    """
    velocity_before: list[float]
    """Of `b` against `a` at the point, before the tick. (m/s)"""
    velocity_after: list[float]
    """The same after it. Only a contact has this and `depth`. (m/s)"""
    joint: int
    """The id of the joint that broke. Its event has `point`, and its bodies as `a` and `b`."""
    joint_name: str | None
    """Its name, or nil."""
    joint_user_id: int
    """Its user id."""
    force: list[float]
    """That it bore in its last tick, as in `joint.get`; or that broke a wheel off. (N)"""
    torque: list[float]
    """That the joint bore. (N·m)"""
    height: float
    """Of a landing: that of a free fall to its `speed`. (m)"""
    health_damage: float
    """From 0 to 1, by the character's curve."""
    shock_damage: float
    """Likewise."""
    leg_damage: float
    """Likewise."""
    state: Literal["ground", "air", "wipeout"]
    """That a skateboard's controller has entered."""
    state_before: Literal["ground", "air", "wipeout"]
    """That it has left."""
    cause: EventCause
    """Of that, or of a rider's fall. Of a `ride_land`, `landed` or what was wrong."""
    strength: float
    """Of a skateboard's jump, from 0 to 1."""
    off_wall: bool
    """Whether that was off a wall."""
    tilt: float
    """Of a skateboard's landing, as in `skateboard.get`; as are the next three. (rad)"""
    yaw: float
    """Between the board's length and its travel. (rad)"""
    air_time: float
    """Of the flight. (s)"""
    spin: float
    """That it turned in the air. (rad)"""


class EventsSubscribeResult(TypedDict):
    next: int
    """The cursor that it begins at."""


class EventsAttachResult(TypedDict):
    version: int
    """Of the layout."""
    size: int
    """Bytes to map."""
    slot_count: int
    """Events that it holds."""
    next: int
    """The number that the next event will have."""


class QueryRayResult(TypedDict):
    body: int
    """The id of the body that was hit."""
    name: str | None
    """The body's name, or nil."""
    user_id: int
    """The body's."""
    collider: int
    """The collider's index within the body."""
    collider_user_id: int
    """The collider's."""
    rig: int | None
    """The id of the body's rig, or nil."""
    rig_user_id: int | None
    """The rig's, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `body` is an id in the parent."""
    distance: float
    """From the start; for a sweep, how far the shape travels. (m)"""
    point: list[float]
    """On what was hit; from inside, the start. (m)"""
    normal: list[float]
    """Unit and outward; from inside, that of the shortest way out."""
    depth: float
    """The length of that way out; 0 from outside, and for a ray. (m)"""
    surface: str
    """The collider's surface, or its triangle's."""
    triangle: int | None
    """The triangle of a mesh, a heightfield or a soft body, a rope's segment, or nil."""
    started_inside: bool
    """Of a solid shape. The distance is then 0."""
    liquids: list[Hit]
    """The liquids that it crossed or overlapped, nearest first."""
    tick: int
    """That the answer is from."""


class Hit(TypedDict):
    body: int
    """The id of the body that was hit."""
    name: str | None
    """The body's name, or nil."""
    user_id: int
    """The body's."""
    collider: int
    """The collider's index within the body."""
    collider_user_id: int
    """The collider's."""
    rig: int | None
    """The id of the body's rig, or nil."""
    rig_user_id: int | None
    """The rig's, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `body` is an id in the parent."""
    distance: float
    """From the start; for a sweep, how far the shape travels. (m)"""
    point: list[float]
    """On what was hit; from inside, the start. (m)"""
    normal: list[float]
    """Unit and outward; from inside, that of the shortest way out."""
    depth: float
    """The length of that way out; 0 from outside, and for a ray. (m)"""
    surface: str
    """The collider's surface, or its triangle's."""
    triangle: int | None
    """The triangle of a mesh, a heightfield or a soft body, a rope's segment, or nil."""
    started_inside: bool
    """Of a solid shape. The distance is then 0."""


class QueryRayAnyResult(TypedDict):
    hit: bool
    """Whether it hit anything."""
    liquids: list[Hit]
    """The liquids that it crossed or overlapped, nearest first."""
    tick: int
    """That the answer is from."""


class QueryRayAllResult(TypedDict):
    hits: list[Hit]
    """Nearest first."""
    more: bool
    """Whether `max_hits` left any out."""
    liquids: list[Hit]
    """The liquids that it crossed or overlapped, nearest first."""
    tick: int
    """That the answer is from."""


class QuerySweepResult(TypedDict):
    body: int
    """The id of the body that was hit."""
    name: str | None
    """The body's name, or nil."""
    user_id: int
    """The body's."""
    collider: int
    """The collider's index within the body."""
    collider_user_id: int
    """The collider's."""
    rig: int | None
    """The id of the body's rig, or nil."""
    rig_user_id: int | None
    """The rig's, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `body` is an id in the parent."""
    distance: float
    """From the start; for a sweep, how far the shape travels. (m)"""
    point: list[float]
    """On what was hit; from inside, the start. (m)"""
    normal: list[float]
    """Unit and outward; from inside, that of the shortest way out."""
    depth: float
    """The length of that way out; 0 from outside, and for a ray. (m)"""
    surface: str
    """The collider's surface, or its triangle's."""
    triangle: int | None
    """The triangle of a mesh, a heightfield or a soft body, a rope's segment, or nil."""
    started_inside: bool
    """Of a solid shape. The distance is then 0."""
    liquids: list[Hit]
    """The liquids that it crossed or overlapped, nearest first."""
    tick: int
    """That the answer is from."""


class QueryOverlapResult(TypedDict):
    bodies: list[int]
    """Their ids, each once."""
    hits: list[Hit] | None
    """With `details`, one for each collider, whose `point` is on it; otherwise nil."""
    more: bool
    """Whether `max_hits` left any out."""
    liquids: list[Hit]
    """The liquids that it crossed or overlapped, nearest first."""
    tick: int
    """That the answer is from."""


class QueryClosestResult(TypedDict):
    body: int
    """The id of the body that was hit."""
    name: str | None
    """The body's name, or nil."""
    user_id: int
    """The body's."""
    collider: int
    """The collider's index within the body."""
    collider_user_id: int
    """The collider's."""
    rig: int | None
    """The id of the body's rig, or nil."""
    rig_user_id: int | None
    """The rig's, or nil."""
    in_parent: bool
    """In a cosmetic world: whether `body` is an id in the parent."""
    distance: float
    """From the start; for a sweep, how far the shape travels. (m)"""
    point: list[float]
    """On what was hit; from inside, the start. (m)"""
    normal: list[float]
    """Unit and outward; from inside, that of the shortest way out."""
    depth: float
    """The length of that way out; 0 from outside, and for a ray. (m)"""
    surface: str
    """The collider's surface, or its triangle's."""
    triangle: int | None
    """The triangle of a mesh, a heightfield or a soft body, a rope's segment, or nil."""
    started_inside: bool
    """Of a solid shape. The distance is then 0."""
    liquids: list[Hit]
    """The liquids that it crossed or overlapped, nearest first."""
    tick: int
    """That the answer is from."""


class QuerySightResult(TypedDict):
    visible: bool
    """Whether nothing is in the way."""
    distance: float
    """From end to end. (m)"""
    hit: Hit | None
    """The first thing in the way, or nil."""
    liquids: list[Hit]
    """The liquids that it crossed or overlapped, nearest first."""
    tick: int
    """That the answer is from."""


class QueryRaysResult(TypedDict):
    hit: NDArray[np.bool_]
    """uint8: whether each hit anything."""
    distance: NDArray[np.float32]
    """float32."""
    started_inside: NDArray[np.bool_]
    """uint8."""
    count: int
    """Of the entries."""
    tick: NDArray[np.uint64]
    """uint64: the tick that each saw."""
    liquid_body: NDArray[np.uint64]
    """uint64: that of the first liquid crossed, or 0."""
    liquid_surface: NDArray[np.uint32]
    """uint32: its surface."""
    liquid_distance: NDArray[np.float32]
    """float32: its distance."""
    body: NDArray[np.uint64]
    """uint64, or 0."""
    user_id: NDArray[np.uint64]
    """uint64."""
    collider: NDArray[np.uint32]
    """uint32."""
    collider_user_id: NDArray[np.uint64]
    """uint64."""
    rig: NDArray[np.uint64]
    """uint64, or 0."""
    in_parent: NDArray[np.bool_]
    """uint8."""
    surface: NDArray[np.uint32]
    """uint32: an index into `surface_names`."""
    triangle: NDArray[np.uint32]
    """uint32, with all bits set for none."""
    point: NDArray[np.float64]
    """3 float64."""
    normal: NDArray[np.float32]
    """3 float32."""
    surface_names: list[str]
    """By index; empty where none was hit."""


class QuerySweepsResult(TypedDict):
    hit: NDArray[np.bool_]
    """uint8: whether each hit anything."""
    distance: NDArray[np.float32]
    """float32."""
    started_inside: NDArray[np.bool_]
    """uint8."""
    depth: NDArray[np.float32]
    """float32."""
    count: int
    """Of the entries."""
    tick: NDArray[np.uint64]
    """uint64: the tick that each saw."""
    liquid_body: NDArray[np.uint64]
    """uint64: that of the first liquid crossed, or 0."""
    liquid_surface: NDArray[np.uint32]
    """uint32: its surface."""
    liquid_distance: NDArray[np.float32]
    """float32: its distance."""
    body: NDArray[np.uint64]
    """uint64, or 0."""
    user_id: NDArray[np.uint64]
    """uint64."""
    collider: NDArray[np.uint32]
    """uint32."""
    collider_user_id: NDArray[np.uint64]
    """uint64."""
    rig: NDArray[np.uint64]
    """uint64, or 0."""
    in_parent: NDArray[np.bool_]
    """uint8."""
    surface: NDArray[np.uint32]
    """uint32: an index into `surface_names`."""
    triangle: NDArray[np.uint32]
    """uint32, with all bits set for none."""
    point: NDArray[np.float64]
    """3 float64."""
    normal: NDArray[np.float32]
    """3 float32."""
    surface_names: list[str]
    """By index; empty where none was hit."""


class QueryOverlapsResult(TypedDict):
    hits: NDArray[np.uint32]
    """uint32: how many of each entry's `max_hits` places are filled."""
    more: NDArray[np.bool_]
    """uint8: whether any was left out."""
    depth: NDArray[np.float32]
    """float32."""
    count: int
    """Of the entries."""
    tick: NDArray[np.uint64]
    """uint64: the tick that each saw."""
    liquid_body: NDArray[np.uint64]
    """uint64: that of the first liquid crossed, or 0."""
    liquid_surface: NDArray[np.uint32]
    """uint32: its surface."""
    liquid_distance: NDArray[np.float32]
    """float32: its distance."""
    body: NDArray[np.uint64]
    """uint64, or 0."""
    user_id: NDArray[np.uint64]
    """uint64."""
    collider: NDArray[np.uint32]
    """uint32."""
    collider_user_id: NDArray[np.uint64]
    """uint64."""
    rig: NDArray[np.uint64]
    """uint64, or 0."""
    in_parent: NDArray[np.bool_]
    """uint8."""
    surface: NDArray[np.uint32]
    """uint32: an index into `surface_names`."""
    triangle: NDArray[np.uint32]
    """uint32, with all bits set for none."""
    point: NDArray[np.float64]
    """3 float64."""
    normal: NDArray[np.float32]
    """3 float32."""
    surface_names: list[str]
    """By index; empty where none was hit."""


class QuerySightsResult(TypedDict):
    visible: NDArray[np.bool_]
    """uint8."""
    distance: NDArray[np.float32]
    """float32."""
    started_inside: NDArray[np.bool_]
    """uint8."""
    count: int
    """Of the entries."""
    tick: NDArray[np.uint64]
    """uint64: the tick that each saw."""
    liquid_body: NDArray[np.uint64]
    """uint64: that of the first liquid crossed, or 0."""
    liquid_surface: NDArray[np.uint32]
    """uint32: its surface."""
    liquid_distance: NDArray[np.float32]
    """float32: its distance."""
    body: NDArray[np.uint64]
    """uint64, or 0."""
    user_id: NDArray[np.uint64]
    """uint64."""
    collider: NDArray[np.uint32]
    """uint32."""
    collider_user_id: NDArray[np.uint64]
    """uint64."""
    rig: NDArray[np.uint64]
    """uint64, or 0."""
    in_parent: NDArray[np.bool_]
    """uint8."""
    surface: NDArray[np.uint32]
    """uint32: an index into `surface_names`."""
    triangle: NDArray[np.uint32]
    """uint32, with all bits set for none."""
    point: NDArray[np.float64]
    """3 float64."""
    normal: NDArray[np.float32]
    """3 float32."""
    surface_names: list[str]
    """By index; empty where none was hit."""


class RagdollCreateResult(TypedDict):
    id: int
    """The new ragdoll."""
    bodies: list[int]
    """Its bones' ids, the root first."""


class RagdollSpawnResult(TypedDict):
    id: int
    """The new ragdoll."""
    bodies: list[int]
    """Its bones' ids, the root first."""


class RagdollGetResult(TypedDict):
    type: Literal["ragdoll"]
    """Its type."""
    id: int
    """Its id."""
    name: str
    """Its name."""
    user_id: int
    """Yours."""
    definition: str | None
    """The name that its definition had. Nil if that was given inline."""
    mode: Literal["animated", "limp", "powered", "simple"]
    """Its mode."""
    enabled: bool
    """Whether it is in any mode but `animated`."""
    bodies: list[int]
    """The ids of the bones that it still has, root first."""
    joints: list[int]
    """The ids of the joints that it still has."""
    drive: int
    """While it is powered, the id of its root's drive."""
    simple_body: int
    """While it is simple, the id of the body that stands for its bones."""
    blend_time: float
    """From a pose that it held into the poses that follow. (s)"""
    get_up_delay: float
    """It cannot get up for so long after it fell. (s)"""
    get_up_speed: float
    """It cannot get up while it is faster. (m/s)"""
    position: list[float]
    """Animated, of the model's frame. Otherwise under its root, level with its lowest point. (m)"""
    rotation: list[float]
    """Animated, of the model's frame. Otherwise upright, as it would rise."""
    speed: float
    """The greater of its root's and its centre of mass's. (m/s)"""
    asleep: bool
    """Whether all of it is."""
    bones: list[RagdollGetResultBonesItem]
    """Those that it still has."""


class RagdollGetResultBonesItem(TypedDict):
    index: int
    """In the definition."""
    name: str
    """In the definition."""
    body: int
    """Its id."""
    joint: int | None
    """The id of the joint to its parent, or nil."""
    strength: float
    """When powered. The root's is that of its drive."""
    position: list[float]
    """In the world, in the simple mode too. (m)"""
    rotation: list[float]
    """Likewise."""
    velocity: list[float]
    """What it would keep on going limp. (m/s)"""
    angular_velocity: list[float]
    """Likewise. (rad/s)"""


class RagdollListResult(TypedDict):
    ragdolls: list[RigReport]
    """In no fixed order."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class RagdollGetUpResult(TypedDict):
    allowed: bool
    """If not, nothing has changed."""
    reason: Literal["too_soon", "too_fast", "no_ground", "no_room"] | None
    """Nil if it is allowed."""
    detail: str
    """The reason, as a sentence."""
    wait: float
    """What is left of `get_up_delay`. (s)"""
    speed: float
    """The greater of its root's and its centre of mass's. (m/s)"""
    face_up: bool
    """Whether it lies on its back."""
    position: list[float] | None
    """Between the feet. Nil unless it is allowed. (m)"""
    rotation: list[float] | None
    """Upright, facing the way that it rises. Nil unless it is allowed."""


class RagdollDefinition(TypedDict):
    bones: list[Bone]
    """The root first."""


class Bone(TypedDict):
    name: str
    """Unique in the definition."""
    parent: str
    """An earlier bone. Only the first has none."""
    position: list[float]
    """Standing, in the model's frame. (m; default [0.0, 0.0, 0.0])"""
    rotation: list[float]
    """Standing, in the model's frame. (default [0.0, 0.0, 0.0, 1.0])"""
    mass: float
    """Left out, it comes from the densities. (kg)"""
    colliders: list[Collider]
    """In the bone's frame."""
    joint: BoneJoint
    """Every bone but the first has one."""


class Collider(TypedDict):
    shape: Shape
    """A shape, or the name that a scene gave one."""
    position: list[float]
    """In the body's frame. (m; default [0.0, 0.0, 0.0])"""
    rotation: list[float]
    """In the body's frame. (default [0.0, 0.0, 0.0, 1.0])"""
    surface: str
    """A surface that has been defined. (default "default")"""
    surfaces: list[str]
    """For a mesh or a heightfield: the surface of each material, from 0 up. The rest have `surface`."""
    density: float
    """It gives the body its mass, centre of mass and inertia. (kg/m³; default 1000.0)"""
    sensor: bool
    """It reports the bodies that enter it, and stops none. (default False)"""
    enabled: bool
    """Otherwise nothing meets it or finds it. (default True)"""
    layer: str
    """Left out, it is on the body's layer."""
    groups: int
    """A bit for each of the 32 groups that it is in. (default 4294967295)"""
    filter: int
    """A bit for each group that it collides with. (default 4294967295)"""
    contact_tag: str
    """What `contact_tag.set` knows it by. (default "default")"""
    channels: list[Literal["physics", "view", "fire"]]
    """Bodies meet it in `physics`, and a query looks in one channel. Left out, all three."""
    surface_velocity: list[float]
    """In the body's frame. Friction drags what touches it, as a conveyor does. (m/s; default [0.0, 0.0, 0.0])"""
    one_way: list[float]
    """In the body's frame: a direction along which bodies pass through it. Zero is none."""
    user_id: int
    """Yours; hits carry it. (default 0)"""


class Shape(TypedDict):
    type: ColliderReportShapeType
    """It decides the other fields."""
    radius: float
    """Of the ball, or of the caps. (m)"""
    half_height: float
    """Half the distance between the caps' centres, along Y. A cylinder's is at least 0.0001. (m)"""
    half_extents: list[float]
    """Half its size along each axis. (m)"""
    points: NDArray[np.float32]
    """The shape is their convex hull, with at most 256 corners. (m)"""
    vertices: NDArray[np.float32]
    """The triangles' corners. (m)"""
    triangles: NDArray[np.uint32]
    """Indices of vertices, counter-clockwise seen from outside. Those with no area are dropped."""
    rows: int
    """Samples along Z."""
    columns: int
    """Samples along X."""
    spacing: list[float]
    """[dx, dz]: from one column to the next, and from one row to the next. (m)"""
    heights: NDArray[np.float32]
    """Row by row. Sample (r, c) is at (c*dx, height, r*dz), and a cell is split from (r, c+1) to (r+1, c). (m)"""
    holes: bytes
    """One for each sample. 1, or true, leaves out the cell from (r, c) to (r+1, c+1)."""
    materials: bytes
    """An index into the collider's `surfaces` for each triangle, or for each sample and the cell that it begins.
    Left out, all are 0.
    """


class BoneJoint(TypedDict):
    type: Literal["ball", "hinge", "cone_twist", "fixed", "generic"]
    """As a joint's."""
    name: str
    """Unique among the definition's joints. Left out, its bone's."""
    pivot: list[float]
    """In the model's frame. Left out, its bone's position. (m)"""
    frame: list[float]
    """In the model's frame. Its +X is the axis of the hinge or the twist. (default [0.0, 0.0, 0.0, 1.0])"""
    cone: list[float]
    """The parent's frame, where the range is not centred on the standing pose."""
    limit: Any
    """On the turn about +X. (m or rad)"""
    swing_limit: Any
    """On the angle between the two +X axes: about Y, and about Z. (rad)"""
    axes: JointAxes
    """As a joint's, but with no motors."""
    friction: float
    """Of each turn that has none of its own. (N or N·m)"""
    stiffness: float
    """When powered. Left out, it suits the mass that the joint carries. (N·m/rad)"""
    damping: float
    """When powered. Left out, critical. (N·m·s/rad)"""
    strength: float
    """When powered: the most about each axis. Left out, it suits that mass. (N·m)"""
    break_force: float
    """It breaks at this force. Left out, at none. (N)"""
    break_torque: float
    """It breaks at this torque. Left out, at none. (N·m)"""
    collide_connected: bool
    """Whether the bone still collides with its parent. (default False)"""


class RagdollDefinitionsResult(TypedDict):
    definitions: list[RagdollDefinitionsResultDefinitionsItem]
    """A cosmetic world has its parent's too."""


class RagdollDefinitionsResultDefinitionsItem(TypedDict):
    name: str
    """Its name."""
    bones: int
    """How many it has."""
    bundled: bool
    """Whether it comes with the daemon."""


class VehicleCreateResult(TypedDict):
    id: int
    """The new vehicle."""
    bodies: list[int]
    """Its chassis's id, and then its wheels'."""


class VehicleGetResult(TypedDict):
    type: Literal["vehicle"]
    """Its type."""
    id: int
    """Its id."""
    name: str
    """Its name."""
    user_id: int
    """Yours."""
    chassis: int | None
    """Its body's id. Nil if that has been destroyed."""
    wheel_bodies: list[int]
    """The ids of the wheels that are on."""
    position: list[float]
    """Of its chassis, as are the next three. (m)"""
    rotation: list[float]
    """About its origin."""
    velocity: list[float]
    """Of its centre of mass. (m/s)"""
    angular_velocity: list[float]
    """In the world's frame. (rad/s)"""
    speed: float
    """Forward, over what its wheels are on. Negative in reverse. (m/s)"""
    asleep: bool
    """Whether its chassis is."""
    throttle: float
    """Its input."""
    steering: float
    """Its input."""
    brake: float
    """Its input."""
    handbrake: float
    """Its input."""
    gear: float
    """That it is in: -1 is reverse, and 0 neutral."""
    shifting: bool
    """Whether that gear has yet to bite."""
    engine_speed: float
    """From its idle to its limit. (rad/s)"""
    wheels: list[VehicleGetResultWheelsItem]
    """All of them, in order."""


class VehicleGetResultWheelsItem(TypedDict):
    name: str
    """Within the vehicle."""
    body: int | None
    """Its id. Nil if it has been destroyed."""
    attached: bool
    """One that is off has only a pose and a `torque`, and zeros for the rest."""
    position: list[float]
    """Of its centre. (m)"""
    rotation: list[float]
    """Steered and rolled. Its axle is along +X."""
    contact: bool
    """Whether it pressed on anything in the last tick that it was awake."""
    ground: int | None
    """That body's id. This, `surface`, `point` and `normal` are nil without one."""
    ground_in_parent: bool
    """Whether that id is of a cosmetic world's parent."""
    surface: str
    """Under it."""
    point: list[float]
    """Where it touches. (m)"""
    normal: list[float]
    """Of the ground, over the way that it went in the tick."""
    travel: float
    """From 0 as it hangs, to `max_travel` on its bump stop. (m)"""
    load: float
    """Along the normal. This and the next two are the tick's means. (N)"""
    traction: float
    """Forward, along its heading. (N)"""
    side_force: float
    """To its left. (N)"""
    slip_ratio: float
    """How much faster it spins than it rolls: going forward, -1 is locked."""
    slip_angle: float
    """Positive if it slides to its left. (rad)"""
    spin: float
    """Forward, against the chassis. (rad/s)"""
    steer: float
    """To the left. (rad)"""
    torque: float
    """Its input. (N·m)"""


class VehicleListResult(TypedDict):
    vehicles: list[RigReport]
    """In no fixed order."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class VehicleDefinitionResult(TypedDict):
    frame: list[float]
    """In the chassis's: its +Z is forward, and +Y up. (default [0.0, 0.0, 0.0, 1.0])"""
    wheels: list[Wheel]
    """Left out, a car's four, fitted to the chassis."""
    anti_roll_bars: list[AntiRollBar]
    """All of them. At first a car's four wheels have two, and others none."""
    engine: Engine
    """It drives the wheels that have a `drive`."""
    gearbox: Gearbox
    """Between the engine and the differential."""
    differential: Literal["open", "limited", "locked"]
    """Between all the driven wheels. At first `limited`."""
    locking_torque: float
    """The most that a limited one makes two wheels' torques differ by, in gear. (N·m)"""
    steer_rate: float
    """How fast the wheels follow `steering`. At first 4. (1/s)"""
    ackermann: float
    """At 0 the steered wheels are parallel. At first 1: all turn about one point."""
    cornering_limit: float
    """Full steering asks for no more than this; 0 is no limit. At first 10 with a car's four wheels, or 0. (m/s²)"""
    drag: float
    """The air's force over the speed squared. At first 0.45 for the bundled chassis, or 0. (kg/m)"""


class Wheel(TypedDict):
    name: str
    """Unique in the vehicle, and at most 31 bytes. Left out, `wheel_` and its index."""
    position: list[float]
    """Of its centre as it hangs, in the chassis's frame. (m)"""
    radius: float
    """Left out, 0.33. (m)"""
    width: float
    """Left out, 0.7 radii. (m)"""
    mass: float
    """Part of the chassis's while it is on. Left out, they share 6% of that. (kg)"""
    inertia: float
    """About its axle. Left out, a solid disc's. (kg·m²)"""
    cast: Literal["ray", "shape"]
    """What finds the ground: a ray, or its body's first collider. Left out, a ray."""
    solid: bool
    """Whether dynamic bodies strike it, and so its chassis. Left out, they pass through."""
    max_travel: float
    """From where it hangs up to its bump stop. Left out, 0.75 radii. (m)"""
    stiffness: float
    """Of its spring. Left out, it rests at 45% of `max_travel`. (N/m)"""
    damping: float
    """Of its damper. Left out, 0.45 of critical. (N·s/m)"""
    friction: float
    """Of sliding on a surface of friction 0.6, and in proportion on others. Left out, 1."""
    peak_grip: float
    """The peak of its slip curves, over `friction`. Left out, 1.15."""
    peak_slip_ratio: float
    """Of that peak, in braking and driving. Left out, 0.1."""
    peak_slip_angle: float
    """Of that peak, in cornering. Left out, 0.12. (rad)"""
    rolling_resistance: float
    """A share of its load, beside the surface's. Left out, 0.015."""
    max_steer: float
    """At full steering; negative to steer the other way. Left out, 0. (rad)"""
    drive: float
    """Its weight in sharing the engine's torque. Left out, 1."""
    brake_torque: float
    """At full `brake`. Left out, it suits its load. (N·m)"""
    handbrake_torque: float
    """At full `handbrake`. Left out, enough to lock it unless it steers. (N·m)"""
    break_load: float
    """It comes off past this force. At 0, or left out, it never does. (N)"""


class AntiRollBar(TypedDict):
    a: int | str
    """A wheel's name or index. A wheel has at most one bar."""
    b: int | str
    """Another's."""
    stiffness: float
    """For the difference of their travels. (N/m)"""


class Engine(TypedDict):
    max_torque: float
    """At first it suits the vehicle's weight and its wheels' radius. (N·m)"""
    torque_curve: list[float]
    """Shares of that, at even steps from rest to `max_speed`. At first [0.6, 0.85, 1, 1, 0.95, 0.8]."""
    idle_speed: float
    """Under it the clutch slips. At first 90. (rad/s)"""
    max_speed: float
    """Its limiter. At first 680. (rad/s)"""
    inertia: float
    """Of its flywheel. At first it suits `max_torque`. (kg·m²)"""
    braking: float
    """With the throttle shut at `max_speed`, as a share of `max_torque`. At first 0.15."""


class Gearbox(TypedDict):
    gears: list[float]
    """The forward ratios, falling. At first [3.4, 2.1, 1.45, 1.1, 0.87]."""
    reverse: float
    """At first 3.4."""
    final_drive: float
    """It multiplies them all. At first 3.7."""
    shift_time: float
    """Without torque, between two forward gears. At first 0.2. (s)"""
    automatic: bool
    """Whether it chooses its own gear. At first it does."""


class VehicleDetachWheelResult(TypedDict):
    body: int
    """The wheel's id."""


class VehicleStatesResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    vehicle: NDArray[np.uint64]
    """uint64: its id."""
    exists: NDArray[np.bool_]
    """uint8, or boolean. An id that has gone has zeros in the other columns."""
    chassis: NDArray[np.uint64] | None
    """uint64. This and the rest are as in `vehicle.get`, with zeros for nil."""
    position: NDArray[np.float64]
    """3 float64."""
    rotation: NDArray[np.float32]
    """4 float32."""
    velocity: NDArray[np.float32]
    """3 float32."""
    angular_velocity: NDArray[np.float32]
    """3 float32."""
    speed: NDArray[np.float32]
    """float32."""
    asleep: NDArray[np.bool_]
    """uint8, or boolean."""
    contact: NDArray[np.bool_]
    """uint8, or boolean: whether any wheel has contact."""
    gear: NDArray[np.int8]
    """int8: that it is in."""
    engine_speed: NDArray[np.float32]
    """float32."""


class VehicleWheelsResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the wheels on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    vehicle: NDArray[np.uint64]
    """uint64: the id of the wheel's vehicle."""
    body: NDArray[np.uint64] | None
    """uint64. This and the rest are as in `vehicle.get`, with zeros for nil."""
    attached: NDArray[np.bool_]
    """uint8, or boolean."""
    position: NDArray[np.float64]
    """3 float64."""
    rotation: NDArray[np.float32]
    """4 float32."""
    contact: NDArray[np.bool_]
    """uint8, or boolean."""
    ground: NDArray[np.uint64]
    """uint64."""
    surface: NDArray[np.uint32]
    """uint32: its index, as `surface.list` gives it."""
    point: NDArray[np.float64]
    """3 float64."""
    normal: NDArray[np.float32]
    """3 float32."""
    travel: NDArray[np.float32]
    """float32."""
    load: NDArray[np.float32]
    """float32."""
    traction: NDArray[np.float32]
    """float32."""
    side_force: NDArray[np.float32]
    """float32."""
    slip_ratio: NDArray[np.float32]
    """float32."""
    slip_angle: NDArray[np.float32]
    """float32."""
    spin: NDArray[np.float32]
    """float32."""
    steer: NDArray[np.float32]
    """float32."""


class VehicleStateResult(TypedDict):
    state: bytes | None
    """For `set_state` or `replay`. Nil while it is seated or collapsed, or its body is not enabled and dynamic."""
    tick: int
    """That it is of."""


class VehicleSetStateResult(TypedDict):
    correction: float
    """How far this has moved it, or in a dry run would. (m)"""


class VehicleReplayResult(TypedDict):
    state: bytes
    """After the last tick, as are the next three."""
    position: list[float]
    """Of its body. (m)"""
    rotation: list[float]
    """Of its body."""
    velocity: list[float]
    """Of its body. (m/s)"""
    correction: float
    """How far this has moved it, or in a dry run would. (m)"""
    path: list[VehicleReplayResultPathItem]
    """A pose after each tick, if that was asked for."""


class VehicleReplayResultPathItem(TypedDict):
    position: list[float]
    """Of its body. (m)"""
    rotation: list[float]
    """Of its body."""


class VehicleExportResult(TypedDict):
    export: bytes | None
    """For `predict`. Nil while it has no state."""
    tick: int
    """That it is of."""


class VehiclePredictResult(TypedDict):
    id: int
    """The twin, which has its original's name."""
    bodies: list[int]
    """Their ids, the main one first."""
    replaces: list[int]
    """For each of those, the parent's body that is not to be drawn."""


class CharacterCreateResult(TypedDict):
    id: int
    """The new character."""
    body: int
    """Its body's id, as in frames."""


class CharacterGetResult(TypedDict):
    type: Literal["character"]
    """Its type."""
    id: int
    """Its id."""
    name: str
    """Its name."""
    user_id: int
    """Yours."""
    position: list[float]
    """Of its feet. Collapsed, under its ragdoll's root. (m)"""
    rotation: list[float]
    """Of its body, as in frames."""
    yaw: float
    """From -π to π. Its body takes a new one in the next tick. (rad)"""
    velocity: list[float]
    """In the world, with its platform's. Collapsed, its ragdoll's. (m/s)"""
    input_velocity: list[float]
    """That it was last given. (m/s)"""
    grounded: bool
    """Whether it has a floor."""
    falling: bool
    """Whether it is in the air, and on its way down."""
    crouched: bool
    """It stays so until there is room to stand."""
    floor: int | None
    """The id of the body that it stands on. This and the next four are nil without one."""
    floor_name: str | None
    """That body's name, or nil."""
    floor_collider: int
    """The collider's index within it."""
    floor_surface: str
    """The surface under its feet."""
    floor_normal: list[float]
    """Out of the floor. On the edge of a step, that of its top."""
    floor_in_parent: bool
    """In a cosmetic world: whether `floor` is an id in the parent."""
    platform: int
    """The body in whose frame it moves: its floor, or what it jumped from. Never static."""
    seat: int | None
    """The body that it is seated on, or nil."""
    collapsed: bool
    """Whether its ragdoll stands for it."""
    asleep: bool
    """Whether its body is."""
    mass: float
    """Of its body. (kg)"""
    body: int
    """The id of its body, as in frames."""
    radius: float
    """Of its capsule. (m)"""
    height: float
    """Standing. (m)"""
    crouch_height: float
    """Crouched. (m)"""
    step_height: float
    """The most that it steps up or down. (m)"""
    max_slope: float
    """The steepest that it stands on. (rad)"""
    acceleration: float | None
    """Nil is at once. (m/s²)"""
    air_acceleration: float | None
    """Nil is as on a floor. (m/s²)"""
    push_force: float
    """The most that it keeps up against a body. (N)"""
    braking: float
    """At which it recovers from a shove. (m/s²)"""
    gravity: bool
    """Without it, it flies."""
    gravity_scale: float
    """How much of the world's gravity it feels."""
    max_fall_speed: float
    """Gravity takes it no faster. (m/s)"""
    solid: bool
    """Otherwise it passes through everything."""
    stick_to_floor: bool
    """Whether it stays on a fast lift that stops dead."""
    damage: DamageCurves
    """Of its falls."""
    hit_mass: float
    """A lighter dynamic body raises no `hit`. (kg)"""
    hit_speed: float
    """Nor does a body that comes no faster. (m/s)"""
    ragdoll: int | None
    """The id of the ragdoll that it collapses into, or nil."""
    launch_on_hit: bool
    """Whether a `hit` makes it collapse."""
    launch: list[float]
    """The impulse then, in kg and N·s."""


class CharacterListResult(TypedDict):
    characters: list[RigReport]
    """In no fixed order."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class CharacterUnseatResult(TypedDict):
    position: list[float]
    """Of its feet. (m)"""


class CharacterCollapseResult(TypedDict):
    ragdoll: int
    """Its id."""


class CharacterGetUpResult(TypedDict):
    allowed: bool
    """If not, nothing has changed."""
    reason: Literal["too_soon", "too_fast", "no_ground", "no_room"] | None
    """Nil if it is allowed."""
    detail: str
    """The reason, as a sentence."""
    wait: float
    """What is left of `get_up_delay`. (s)"""
    speed: float
    """The greater of its root's and its centre of mass's. (m/s)"""
    face_up: bool
    """Whether it lies on its back."""
    position: list[float] | None
    """Between the feet. Nil unless it is allowed. (m)"""
    rotation: list[float] | None
    """Upright, facing the way that it rises. Nil unless it is allowed."""


class CharacterTestPlaceResult(TypedDict):
    free: bool
    """Whether it would be in nothing by more than 1 mm."""
    obstacle: int | None
    """The body that it would be deepest in, or nil."""
    normal: list[float] | None
    """The way out of that, or nil."""
    depth: float
    """How far that is. (m)"""
    floor: int | None
    """If it is free, a body to stand on within a step below; or nil."""


class CharacterTestMoveResult(TypedDict):
    position: list[float]
    """Where its feet would end. (m)"""
    distance: float
    """How far that is along `motion`. (m)"""
    obstacle: int | None
    """The first body that would stop it or turn it aside, or nil."""
    point: list[float] | None
    """Where it would meet that, or nil. (m)"""
    normal: list[float] | None
    """Out of that, or nil."""
    floor: int | None
    """The body that it would end on, or nil."""


class CharacterStatesResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    character: NDArray[np.uint64]
    """uint64: its id."""
    exists: NDArray[np.bool_]
    """uint8, or boolean. An id that has gone has zeros in the other columns."""
    body: NDArray[np.uint64] | None
    """uint64. This and the rest are as in `character.get`, with zeros for nil."""
    position: NDArray[np.float64]
    """3 float64."""
    velocity: NDArray[np.float32]
    """3 float32."""
    yaw: NDArray[np.float32]
    """float32."""
    grounded: NDArray[np.bool_]
    """uint8, or boolean."""
    falling: NDArray[np.bool_]
    """uint8, or boolean."""
    crouched: NDArray[np.bool_]
    """uint8, or boolean."""
    floor: NDArray[np.uint64]
    """uint64."""
    floor_normal: NDArray[np.float32]
    """3 float32."""
    platform: NDArray[np.uint64]
    """uint64."""
    seat: NDArray[np.uint64]
    """uint64."""
    collapsed: NDArray[np.bool_]
    """uint8, or boolean."""


class CharacterStateResult(TypedDict):
    state: bytes | None
    """For `set_state` or `replay`. Nil while it is seated or collapsed, or its body is not enabled and dynamic."""
    tick: int
    """That it is of."""


class CharacterSetStateResult(TypedDict):
    correction: float
    """How far this has moved it, or in a dry run would. (m)"""


class CharacterReplayResult(TypedDict):
    state: bytes
    """After the last tick, as are the next three."""
    position: list[float]
    """Of its body. (m)"""
    rotation: list[float]
    """Of its body."""
    velocity: list[float]
    """Of its body. (m/s)"""
    correction: float
    """How far this has moved it, or in a dry run would. (m)"""
    path: list[CharacterReplayResultPathItem]
    """A pose after each tick, if that was asked for."""


class CharacterReplayResultPathItem(TypedDict):
    position: list[float]
    """Of its body. (m)"""
    rotation: list[float]
    """Of its body."""


class CharacterExportResult(TypedDict):
    export: bytes | None
    """For `predict`. Nil while it has no state."""
    tick: int
    """That it is of."""


class CharacterPredictResult(TypedDict):
    id: int
    """The twin, which has its original's name."""
    bodies: list[int]
    """Their ids, the main one first."""
    replaces: list[int]
    """For each of those, the parent's body that is not to be drawn."""


class SkateboardCreateResult(TypedDict):
    id: int
    """The new skateboard."""
    bodies: list[int]
    """Its deck's id, its two trucks' and its four wheels'."""
    rider: int | None
    """The id of its rider's ragdoll, or nil."""


class SkateboardGetResult(TypedDict):
    type: Literal["skateboard"]
    """Its type."""
    id: int
    """Its id."""
    name: str
    """Its name."""
    user_id: int
    """Yours."""
    deck: int | None
    """Its body's id. Nil if that has been destroyed."""
    parts: list[int]
    """The ids of the bodies that it still has: deck, trucks, wheels."""
    controller_mode: Literal["none", "active", "observe"]
    """`none` for a loose board."""
    owner: str | None
    """Of its controller, or nil."""
    rider: int | None
    """The id of its rider's ragdoll, thrown or not; or nil."""
    riding: bool
    """Whether that is on it."""
    made_rider: bool
    """Whether it made its rider, and so takes that along when destroyed."""
    joints: list[int]
    """The ids of the hinges that it still has."""
    drives: list[int]
    """Likewise of the trucks' drives, the steadying one, and a rider's feet's."""
    position: list[float]
    """Midway between its wheels' undersides, as `skateboard.create` takes it. (m)"""
    rotation: list[float]
    """Of its deck, as are the next two."""
    velocity: list[float]
    """Of its centre of mass. (m/s)"""
    angular_velocity: list[float]
    """In the world's frame. (rad/s)"""
    speed: float
    """Toward its nose, over the ground. Negative tail first. (m/s)"""
    asleep: bool
    """Whether none of its parts is dynamic and awake."""
    input: SkateboardGetResultInput
    """As `skateboard.input` takes it."""
    feedback: SkateboardGetResultFeedback
    """From the last tick in which it was awake."""
    steering: SkateboardGetResultSteering
    """Its state."""
    controller: SkateboardGetResultController | None
    """Its state. Nil for a loose board."""
    posture: SkateboardGetResultPosture | None
    """Of its rider, or nil. `ragdoll.get` gives the bones' places."""
    settings: SkateboardGetResultSettings
    """As `skateboard.create` and `skateboard.set` take them."""


class SkateboardGetResultInput(TypedDict):
    turn: float
    """Positive is to the left of the way that it rolls."""
    hard_turn: float
    """The same, but it reaches the trucks' limit however tight they are."""
    tightness: float
    """Of the trucks. It starts at 0.5."""
    balance: float
    """The weight is on the heels at -1, and on the toes at 1."""
    crouch: float
    """Of a rider: -1 stretches its legs, and 1 is as low as it goes."""
    lean: float
    """Of a rider: toward its heels at -1, and its toes at 1."""
    push: float
    """It pushes in strokes, up to its `push_speed`."""
    brake: float
    """A share of its `brake_deceleration`."""
    slide: float
    """A powerslide. Positive swings the leading end to the left."""
    manual: float
    """Positive is on the tail's wheels, and negative on the nose's."""
    pump: float
    """It gains speed in transitions."""
    spin: float
    """In the air. Positive is to the left."""
    jump_strength: float
    """From its `min_jump_height` to its `max_jump_height`."""
    jump_sequence: int
    """The last that it was given."""
    stance: Literal["regular", "goofy"]
    """The last that it was given."""


class SkateboardGetResultFeedback(TypedDict):
    touching: list[SkateboardGetResultFeedbackTouchingItem]
    """The parts that touch anything but the board and its rider."""
    grounded: list[SkateboardGetResultFeedbackTouchingItem]
    """Those whose contact is ground."""
    ground: int | None
    """The id of the body that bears the most, or nil."""
    ground_in_parent: bool
    """Whether that id is of a cosmetic world's parent."""
    surface: str | None
    """Of that, or nil."""
    wheels_down: int
    """How many wheels are on the ground."""
    point: list[float]
    """The mean of its contacts with the ground. This and the next two outlast the contact. (m)"""
    normal: list[float]
    """The mean of their normals, out of the ground."""
    ground_velocity: list[float]
    """Of the ground at that point. (m/s)"""
    load: float
    """On all the parts that are on the ground. (N)"""
    blow: float
    """The hardest of the last tick's contacts that were not ground, or 0. (N·s)"""
    blow_normal: list[float]
    """Of that, toward the board."""
    velocity: list[float]
    """Of the centre of mass of its seven parts. (m/s)"""
    acceleration: list[float]
    """Of that, over the last tick. A free fall reads as gravity. (m/s²)"""
    speed: float
    """Toward its nose, over the last ground. (m/s)"""
    time_without_contact: float
    """Since any part touched anything. (s)"""
    time_off_wheels: float
    """Since a wheel was down. (s)"""
    asleep: bool
    """It was read as it fell asleep, and stays so until it wakes."""
    blow_part: SkateboardGetResultFeedbackTouchingItem | None
    """That took the `blow`, or nil."""
    wheels: list[SkateboardGetResultFeedbackWheelsItem]
    """All four."""


class SkateboardGetResultFeedbackWheelsItem(TypedDict):
    name: SkateboardGetResultFeedbackTouchingItem
    """Within the board."""
    down: bool
    """Whether it is on the ground."""
    ground: int | None
    """The id of what it is down on, or else of what its probe hits. Without one, the next four are nil or 0."""
    ground_in_parent: bool
    """Whether that id is of a cosmetic world's parent."""
    surface: str
    """Of that."""
    point: list[float]
    """Where it touches, or else where its probe hits. (m)"""
    normal: list[float]
    """Of the ground there."""
    gap: float
    """From the wheel to there; 0 if it is down. (m)"""
    load: float
    """Along the normal: the last tick's mean. (N)"""
    drag: float
    """Of its spin, in the next tick. (1/s)"""


class SkateboardGetResultSteering(TypedDict):
    tilt: float
    """Of the deck, on its way to what is asked. Positive lowers its left edge. (rad)"""
    backward: bool
    """Whether it last rolled tail first."""
    aims: list[float]
    """The twists that the front and the rear truck are driven to. (rad)"""
    twists: list[float]
    """Those that they have. (rad)"""


class SkateboardGetResultController(TypedDict):
    state: Literal["ground", "air", "wipeout"]
    """That it is in."""
    cause: EventCause
    """Why it entered that."""
    move: SkateboardGetResultControllerMove
    """What it is doing on the ground."""
    fakie: bool
    """Whether it rolls tail first."""
    vert: bool
    """Whether it has flown off the top of a wall, and is to come back down it."""
    speed: float
    """Of board and rider, toward the nose and over the ground. (m/s)"""
    clocks: SkateboardGetResultControllerClocks
    """Each stops at 3,600."""
    forecast: SkateboardGetResultControllerForecast | None
    """Its predicted landing. Nil unless it is in the air, and foresees one."""
    landing: SkateboardGetResultControllerLanding
    """Its last."""
    memory: SkateboardGetResultControllerMemory
    """The rest of what it carries from tick to tick."""


class SkateboardGetResultControllerClocks(TypedDict):
    state: float
    """Since it entered its state. (s)"""
    air: float
    """Of this flight, or else of the last. (s)"""
    move: float
    """Since its move began. (s)"""
    since_push: float
    """Since a stroke began. This and the next two are 3,600 if none ever did. (s)"""
    since_jump: float
    """Since it jumped. (s)"""
    since_landing: float
    """Since it landed. (s)"""


class SkateboardGetResultControllerForecast(TypedDict):
    body: int
    """The id of what it will land on."""
    body_in_parent: bool
    """Whether that id is of a cosmetic world's parent."""
    point: list[float]
    """Where it will land. (m)"""
    normal: list[float]
    """Of the ground there."""
    time: float
    """From now. (s)"""


class SkateboardGetResultControllerLanding(TypedDict):
    tilt: float
    """Between the deck and the ground. (rad)"""
    yaw: float
    """Between the board's length and its travel. (rad)"""
    speed: float
    """Into the ground. (m/s)"""
    air_time: float
    """Of the flight. (s)"""
    spin: float
    """That it turned in the air. Positive is to the left. (rad)"""


class SkateboardGetResultControllerMemory(TypedDict):
    velocity: list[float]
    """Of board and rider, as the last tick began. (m/s)"""
    drag: list[float]
    """That the ground's friction gave them in that tick. (m/s²)"""
    top: list[float]
    """The deck's +Y, as that tick began."""
    spin: float
    """That it has turned in this flight. (rad)"""
    lost_speed: float
    """That recent blows have taken, which fades. (m/s)"""
    jump_wait: float
    """That is left for a jump to find ground. (s)"""
    unsupported: float
    """Since it was last on the ground. (s)"""
    trouble: float
    """For which it has lain overturned; or in a wipeout, has stood on its wheels. (s)"""
    jump_sequence: int
    """The last that it has seen."""


class SkateboardGetResultPosture(TypedDict):
    bones: dict[str, str]
    """Those that it poses, as `skateboard.mount` takes them."""
    streamed: list[str]
    """Those that `ragdoll.pose` has taken over."""
    blends: dict[str, list[float]]
    """Of the built-in poses: each one's value and rate."""
    goofy: bool
    """Whether it was stood with its right foot toward the nose."""
    airborne: bool
    """Whether it keeps to the deck, as it does in the air."""
    mass: float
    """As it mounted. (kg)"""
    leg_length: float
    """Likewise. (m)"""
    up: list[float]
    """The ground's normal, smoothed."""
    turning: list[float]
    """Of that. (rad/s)"""
    velocity: list[float]
    """Of the deck, a tick ago. (m/s)"""
    spin: list[float]
    """Of its pelvis, a tick ago. (rad/s)"""
    reserve: float
    """That its root's drive has taken and may give back. Negative if that has given more. (J)"""
    give: float
    """That the ground has raised the nose against its body. (rad)"""


class SkateboardGetResultSettings(TypedDict):
    definition: SkateboardDefinition
    """Its parts."""
    feedback: SkateboardFeedback
    """Its feedback's settings."""
    steering: SkateboardSteering
    """Its steering's settings."""
    controller: SkateboardController
    """Its controller's settings."""


class SkateboardDefinition(TypedDict):
    deck: SkateboardDeck
    """The deck."""
    truck: SkateboardTruck
    """Both trucks."""
    wheel: SkateboardWheel
    """All four wheels."""
    steady_strength: float
    """About each axis: the most that the drive which steadies the deck gives. (N·m)"""


class SkateboardDeck(TypedDict):
    width: float
    """Of its flat middle. (m)"""
    thickness: float
    """Of its middle, its nose and its tail. (m)"""
    length: float
    """Of its flat middle. (m)"""
    kick_length: float
    """Of the nose, and of the tail. At 0 it has neither. (m)"""
    kick_angle: float
    """By which they are raised. (rad)"""
    mass: float
    """Of the deck alone. (kg)"""
    surface: str
    """At first `skateboard_deck`, which is made if the world lacks it."""


class SkateboardTruck(TypedDict):
    radius: float
    """Of its hanger, a capsule along the axle. It must be less than a wheel's. (m)"""
    half_length: float
    """Of that capsule. (m)"""
    wheelbase: float
    """Between the two axles. (m)"""
    drop: float
    """From the deck's middle down to the axles. (m)"""
    pivot_angle: float
    """Between the axis that it twists about and the deck's length. (rad)"""
    max_twist: float
    """About that axis, either way. (rad)"""
    strength: float
    """The most that its drive gives. (N·m)"""
    max_speed: float
    """The fastest that its drive corrects. (rad/s)"""
    mass: float
    """Of each. (kg)"""
    surface: str
    """At first `skateboard_truck`, which is made if the world lacks it."""


class SkateboardWheel(TypedDict):
    radius: float
    """It is a ball. (m)"""
    offset: float
    """From the truck's middle to the wheel's. It must be more than the radius. (m)"""
    air_drag: float
    """Of its spin, off the ground. (1/s)"""
    wipeout_drag: float
    """Of its spin, in a wipeout. (1/s)"""
    mass: float
    """Of each. (kg)"""
    surface: str
    """At first `skateboard_wheel`, which is made if the world lacks it."""


class SkateboardFeedback(TypedDict):
    up: list[float]
    """At zero, as at first, it is the deck's own for the wheels, and against gravity for the other parts."""
    max_ground_angle: float
    """A contact whose normal is further than this from `up` is not ground. (rad)"""
    probe_length: float
    """Below each wheel. At 0 there are no probes. (m)"""


class SkateboardSteering(TypedDict):
    response_time: float
    """In which the tilt goes about two thirds of the way to what is asked. (s)"""
    relax_time: float
    """The same, for a truck in the air to straighten. (s)"""
    tight_share: float
    """Of the trucks' whole tilt, that `turn` and `balance` reach when they are tightest."""
    cornering_limit: float
    """A full `turn` or `balance` asks for no more than this; 0 is no limit. (m/s²)"""
    hard_cornering_limit: float
    """The same for `hard_turn`, and for all three together. (m/s²)"""


class SkateboardController(TypedDict):
    push_speed: float
    """A push adds nothing beyond it. (m/s)"""
    push_acceleration: float
    """During a stroke. (m/s²)"""
    push_time: float
    """That a stroke lasts. (s)"""
    push_interval: float
    """From the start of one stroke to that of the next. (s)"""
    brake_deceleration: float
    """At a full `brake`. (m/s²)"""
    slide_angle: float
    """From the way that it travels, in a full powerslide. (rad)"""
    manual_angle: float
    """From the ground, in a full manual. (rad)"""
    pump_height: float
    """That a full pump lifts the centre of mass over a right angle of transition. (m)"""
    min_jump_height: float
    """At a `jump_strength` of 0. (m)"""
    max_jump_height: float
    """At one of 1. (m)"""
    jump_grace: float
    """How long a jump waits for ground, and how long after leaving it one is allowed. (s)"""
    wall_jump_speed: float
    """Away from the wall. (m/s)"""
    spin_rate: float
    """In the air, at a full `spin`. (rad/s)"""
    level_rate: float
    """The fastest that it turns to meet its landing; 0 for no levelling. (rad/s)"""
    vert_angle: float
    """Steeper ground is a wall, and flying off its top is a vert air. (rad)"""
    max_landing_tilt: float
    """Between the deck and the ground. A landing with more is a wipeout. (rad)"""
    max_landing_yaw: float
    """Likewise, between the board's length and its travel. (rad)"""
    max_landing_speed: float
    """Likewise, into the ground. (m/s)"""
    crash_speed: float
    """That a blow must take from it, along the ground, to be a crash. (m/s)"""


class SkateboardListResult(TypedDict):
    skateboards: list[RigReport]
    """In no fixed order."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class SkateboardMountResult(TypedDict):
    rider: int
    """The id of its rider's ragdoll."""


class SkateboardStatesResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    skateboard: NDArray[np.uint64]
    """uint64: its id."""
    exists: NDArray[np.bool_]
    """uint8, or boolean. An id that has gone has zeros in the other columns."""
    deck: NDArray[np.uint64] | None
    """uint64. This and the rest are as in `skateboard.get`, with zeros for nil."""
    position: NDArray[np.float64]
    """3 float64."""
    rotation: NDArray[np.float32]
    """4 float32."""
    velocity: NDArray[np.float32]
    """3 float32."""
    angular_velocity: NDArray[np.float32]
    """3 float32."""
    speed: NDArray[np.float32]
    """float32."""
    asleep: NDArray[np.bool_]
    """uint8, or boolean."""
    riding: NDArray[np.bool_]
    """uint8, or boolean."""
    wheels_down: NDArray[np.uint32]
    """uint32."""
    touching: NDArray[np.uint32]
    """uint32: a bit for each part, in the order of `skateboard.create`'s `bodies`."""
    normal: NDArray[np.float32]
    """3 float32: of the ground."""
    tilt: NDArray[np.float32]
    """float32: its steering's."""
    state: NDArray[np.int8]
    """int8: 0 on the ground, 1 in the air, 2 in a wipeout, or -1 with no controller."""
    move: NDArray[np.int8]
    """int8: 0 for none, and from 1 coast, push, brake, slide, manual, pump and grind."""
    air_time: NDArray[np.float32]
    """float32: of this flight, or else of the last."""
    landing_time: NDArray[np.float32]
    """float32: its forecast's `time`."""
    landing_point: NDArray[np.float64]
    """3 float64: its forecast's `point`."""


class SoftCreateResult(TypedDict):
    id: int
    """Its body's."""
    status: Literal["pending", "built", "refused"]
    """Only one that is `built` takes part in anything."""
    kind: Literal["rope", "cloth", "volume"]
    """What its form makes it."""
    particles: int
    """0 unless it is built."""


class SoftGetResult(TypedDict):
    id: int
    """Its body's."""
    name: str | None
    """Nil if it has none."""
    status: Literal["pending", "built", "refused"]
    """Only one that is `built` takes part in anything."""
    kind: Literal["rope", "cloth", "volume"]
    """What its form makes it."""
    particles: int
    """0 unless it is built."""
    waiting_on: str
    """While it is pending: what is to be built."""
    reason: str
    """Why it was refused."""
    position: list[float]
    """Of its centre of mass; until it is built, of its form. (m)"""
    velocity: list[float]
    """Of its centre of mass. (m/s)"""
    asleep: bool
    """Whether it is."""
    material: SoftGetResultMaterial
    """All that `soft.set` takes."""
    mass: float | None
    """This and all that follow are nil unless it is built. (kg)"""
    edges: int
    """Between its particles."""
    triangles: int
    """Of cloth, or around a volume's cells."""
    cells: int
    """Tetrahedra."""
    vertices: int
    """Of its form's mesh, or 0."""
    pins: int
    """Particles that are pinned."""
    pin_force: list[float]
    """On all its pins, in the last tick that it was awake. (N)"""
    attachments: int
    """Particles that are attached."""
    bounds: list[list[float]]
    """The low and high corners of a box around it."""
    volume: float
    """Of its cells, or inside closed cloth; otherwise 0. (m³)"""
    rest_volume: float
    """The same at rest. (m³)"""
    pressure: float
    """Inside closed cloth. (Pa)"""
    greatest_strain: float
    """The greatest share by which an edge is longer or shorter than at rest."""
    inverted_cells: int
    """That are flat or inside out."""
    greatest_stress: float
    """Under `fem`: von Mises, in any cell. (Pa)"""
    elasticity: SoftGetResultElasticity
    """Under `fem`: what its material comes to with the world's settings."""
    self_crossings: int
    """How many times an edge goes through a triangle, or a rope through itself."""
    contacts: int
    """As many as `body.contacts` lists."""
    cost: float
    """What it took of the last step; 0 while it sleeps. (s)"""
    cost_share: float
    """That over the whole step's time. With several threads, shares can pass 1."""


class SoftGetResultMaterial(TypedDict):
    solver: Literal["constraints", "fem"]
    """Its solver."""
    surface: str
    """Its surface."""
    density: float
    """kg/m for a rope, kg/m² for cloth, kg/m³ for a volume. A `mass` replaces it."""
    particle_radius: float
    """How far its surface stands off its particles. (m)"""
    damping: float
    """How fast all motion dies but that of a rigid whole; a pinned swing, at a tenth. (1/s)"""
    stretch: float
    """The load for each unit of strain: N for a rope, N/m for cloth, Pa for a volume. 0 turns it off."""
    shear: float
    """The same for the diagonals of a grid. (N/m)"""
    bend: float
    """Flexural rigidity: N·m² for a rope, N·m for cloth."""
    bulk: float
    """What holds a volume's cells, or all that closed cloth encloses, to their volume. (Pa)"""
    pressure: float
    """Inside closed cloth at its rest volume, above that outside. (Pa)"""
    tether_slack: float
    """The share by which a tether is longer than the way to its pin at rest."""
    youngs_modulus: float
    """For `fem`. (Pa)"""
    poissons_ratio: float
    """For `fem`."""
    loss_factor: float
    """For `fem`: twice the damping ratio of its slowest stretching."""
    wind_scale: float
    """Multiplies the wind, its own or the world's."""
    drag: float
    """A coefficient. With it and `lift` at 0, the body feels no air."""
    lift: float
    """A coefficient."""
    tethers: bool
    """Whether each particle is kept within reach of the nearest pin."""
    self_collision: bool
    """Whether it collides with itself."""
    wind: list[float] | None
    """Nil if it feels the world's. (m/s)"""


class SoftGetResultElasticity(TypedDict):
    youngs_modulus: float
    """Its material's, unless that needs more passes than there can be. (Pa)"""
    poissons_ratio: float
    """Likewise."""
    passes: int
    """Over its cells, in each substep."""


class SoftListResult(TypedDict):
    soft_bodies: list[SoftListResultSoftBodiesItem]
    """By slot."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class SoftListResultSoftBodiesItem(TypedDict):
    id: int
    """Its body's."""
    name: str | None
    """Nil if it has none."""
    status: Literal["pending", "built", "refused"]
    """Only one that is `built` takes part in anything."""
    kind: Literal["rope", "cloth", "volume"]
    """What its form makes it."""
    particles: int
    """0 unless it is built."""
    solver: Literal["constraints", "fem"]
    """Its solver."""
    asleep: bool
    """Whether it is."""
    cost: float
    """As in `soft.get`. (s)"""
    cost_share: float
    """Likewise."""


class SoftPinResult(TypedDict):
    particles: int
    """That were chosen."""


class SoftUnpinResult(TypedDict):
    particles: int
    """That were chosen."""


class SoftPinsResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    particle: NDArray[np.uint32]
    """uint32: its index."""
    position: NDArray[np.float64]
    """3 float64."""
    target: NDArray[np.float64]
    """3 float64: where it is going."""
    seconds: NDArray[np.float32]
    """float32: what is left of its way."""
    force: NDArray[np.float32]
    """3 float32: on the pin, in the last tick that the body was awake."""


class SoftAttachResult(TypedDict):
    particles: int
    """That were chosen."""


class SoftDetachResult(TypedDict):
    particles: int
    """That were chosen."""


class SoftAttachmentsResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    particle: NDArray[np.uint32]
    """uint32: its index."""
    to: NDArray[np.uint64]
    """uint64: the rigid body's id."""
    in_parent: NDArray[np.bool_]
    """uint8, or boolean: whether that is an id of the parent world's."""
    anchor: NDArray[np.float32]
    """3 float32, in that body's frame."""
    stiffness: NDArray[np.float32]
    """float32; 0 if it does not give."""
    damping: NDArray[np.float32]
    """float32."""
    one_way: NDArray[np.bool_]
    """uint8, or boolean."""
    force: NDArray[np.float32]
    """3 float32: the particle's pull, in the last tick that they were awake."""


class SoftImpulseResult(TypedDict):
    particles: int
    """That were chosen."""


class SoftForceResult(TypedDict):
    particles: int
    """That were chosen."""


class SoftParticlesResult(TypedDict):
    tick: int
    """That the answer is from."""
    count: int
    """Of the entries on this page."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""
    particle: NDArray[np.uint32]
    """uint32: its index."""
    position: NDArray[np.float64]
    """3 float64."""
    velocity: NDArray[np.float32]
    """3 float32."""
    pinned: NDArray[np.bool_]
    """uint8, or boolean."""


class SoftSetParticlesResult(TypedDict):
    particles: int
    """That were chosen."""


class SoftTopologyResult(TypedDict):
    kind: Literal["rope", "cloth", "volume"]
    """Its kind."""
    particles: int
    """In all."""
    vertices: int
    """Of its form's mesh in all, or 0."""
    rest: NDArray[np.float32]
    """3 float32 for each particle: where it lies in the form."""
    uvs: NDArray[np.float32]
    """2 float32 for each particle of a rope or a grid, from 0 to 1."""
    edges: NDArray[np.uint32]
    """2 uint32 each: particles."""
    triangles: NDArray[np.uint32]
    """3 uint32 each: particles, counter-clockwise seen from outside."""
    cells: NDArray[np.uint32]
    """4 uint32 each: particles."""
    vertex_particles: NDArray[np.uint32]
    """uint32 for each vertex: the particle that moves it most, or 2³² - 1 if none does."""
    skin_triangles: NDArray[np.uint32]
    """3 uint32 for each triangle of a filled mesh: vertices."""
    bound_particles: NDArray[np.uint32]
    """4 uint32 for each vertex of a filled mesh."""
    bound_weights: NDArray[np.float32]
    """4 float32 for each: it is the sum of those particles by these."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class AuthorityGetResult(TypedDict):
    holder: AuthorityGetResultHolder | None
    """Nil unless the world is claimed."""
    grants: list[AuthorityGetResultGrantsItem]
    """One for each body or rig."""
    hooks: list[AuthorityGetResultHooksItem]
    """Its step hooks."""


class AuthorityGetResultHolder(TypedDict):
    connection: int
    """Its id."""
    name: str | None
    """Nil unless it gave `hello` one."""
    pid: int
    """Of the process that opened it."""


class AuthorityGetResultGrantsItem(TypedDict):
    connection: int
    """Its id."""
    name: str | None
    """Nil unless it gave `hello` one."""
    pid: int
    """Of the process that opened it."""
    body: int
    """The id of what it controls, if that is a body."""
    rig: int
    """Or else of the rig."""


class AuthorityGetResultHooksItem(TypedDict):
    connection: int
    """Its id."""
    name: str | None
    """Nil unless it gave `hello` one."""
    pid: int
    """Of the process that opened it."""
    before: bool
    """As it was set."""
    after: bool
    """As it was set."""
    deadline: float
    """As it was set. (s)"""
    missed: int
    """Calls that it did not answer in time."""


class QueueGetResult(TypedDict):
    status: Literal["waiting", "done", "failed"]
    """What has become of it."""
    tick: int
    """Its `at_tick`."""
    result: Any
    """If it was done."""
    error: Any
    """If it failed."""


class QueueListResult(TypedDict):
    count: int
    """Of all that wait."""
    commands: list[QueueListResultCommandsItem]
    """The first 256, in the order that they will apply."""


class QueueListResultCommandsItem(TypedDict):
    queued: int
    """Its number."""
    tick: int
    """Its `at_tick`."""
    method: str
    """What it calls."""


class ClonesCreateResult(TypedDict):
    name: str
    """The set's."""
    world: str
    """That it was made from."""
    count: int
    """Of its clones."""
    tick_rate: float
    """Of the state that it was made from. (Hz)"""
    action_size: int
    """The numbers in a row of actions."""
    observation_size: int
    """In a row of observations."""
    start_size: int
    """In a row of starts."""
    ticks: int
    """That its clones have taken, in all."""
    resets: int
    """The same of resets."""
    busy_time: float
    """That its steps, resets and readings have taken. (s)"""
    action_labels: list[str]
    """One for each number in a row, such as `cart.force.x`."""
    action_low: list[float]
    """The least that each may be."""
    action_high: list[float]
    """The most."""
    start_labels: list[str]
    """As for actions."""
    start_low: list[float]
    """As for actions."""
    start_high: list[float]
    """As for actions."""
    observation_labels: list[str]
    """As for actions."""


class ClonesStepResult(TypedDict):
    observations: NDArray[np.float32]
    """float32: a row for each clone, or for each in `clones`."""


class ClonesResetResult(TypedDict):
    observations: NDArray[np.float32]
    """float32: a row for each clone, or for each in `clones`."""


class ClonesObserveResult(TypedDict):
    observations: NDArray[np.float32]
    """float32: a row for each clone, or for each in `clones`."""


class ClonesHashResult(TypedDict):
    ticks: list[int]
    """That each clone is at."""
    hashes: list[str]
    """As `world.hash` gives them."""


class ClonesCallResult(TypedDict):
    result: Any
    """The method's."""


class ClonesCopyResult(TypedDict):
    name: str
    """The world's."""
    tick: int
    """That it is at."""


class ClonesShowResult(TypedDict):
    name: str
    """The world's."""
    tick: int
    """That it is at."""


class ClonesGetResult(TypedDict):
    name: str
    """The set's."""
    world: str
    """That it was made from."""
    count: int
    """Of its clones."""
    tick_rate: float
    """Of the state that it was made from. (Hz)"""
    action_size: int
    """The numbers in a row of actions."""
    observation_size: int
    """In a row of observations."""
    start_size: int
    """In a row of starts."""
    ticks: int
    """That its clones have taken, in all."""
    resets: int
    """The same of resets."""
    busy_time: float
    """That its steps, resets and readings have taken. (s)"""
    action_labels: list[str]
    """One for each number in a row, such as `cart.force.x`."""
    action_low: list[float]
    """The least that each may be."""
    action_high: list[float]
    """The most."""
    start_labels: list[str]
    """As for actions."""
    start_low: list[float]
    """As for actions."""
    start_high: list[float]
    """As for actions."""
    observation_labels: list[str]
    """As for actions."""


class ClonesListResult(TypedDict):
    sets: list[ClonesListResultSetsItem]
    """The oldest first."""


class ClonesListResultSetsItem(TypedDict):
    name: str
    """The set's."""
    world: str
    """That it was made from."""
    count: int
    """Of its clones."""
    tick_rate: float
    """Of the state that it was made from. (Hz)"""
    action_size: int
    """The numbers in a row of actions."""
    observation_size: int
    """In a row of observations."""
    start_size: int
    """In a row of starts."""
    ticks: int
    """That its clones have taken, in all."""
    resets: int
    """The same of resets."""
    busy_time: float
    """That its steps, resets and readings have taken. (s)"""


class DebugReasonsResult(TypedDict):
    why_still: list[DebugReasonsResultWhyStillItem]
    """Those of `body.why_still`, in the order of precedence."""
    why_not: list[DebugReasonsResultWhyNotItem]
    """Those of `pair.why_not`."""


class DebugReasonsResultWhyStillItem(TypedDict):
    reason: str
    """As a result gives it."""
    meaning: str
    """In words."""


class DebugReasonsResultWhyNotItem(TypedDict):
    reason: str
    """As a result gives it."""
    meaning: str
    """In words."""


class DebugLinesResult(TypedDict):
    tick: int
    """That the last of them is from."""
    count: int
    """Of the lines."""
    points: NDArray[np.float64]
    """float64 x, y, z: two points for each line."""
    colors: NDArray[np.uint8]
    """uint8 red, green, blue and alpha for each line."""
    truncated: bool
    """Whether `limit` left any out."""


class DebugDrawResult(TypedDict):
    kept: int
    """The lines and spheres that now stand in the caller's share."""
    dropped: int
    """The oldest ones that had to make room."""


class ConnectionListResult(TypedDict):
    connections: list[ConnectionListResultConnectionsItem]
    """Oldest first."""
    next: int | None
    """The `offset` of the next page. Nil on the last."""


class ConnectionListResultConnectionsItem(TypedDict):
    connection: int
    """Its id."""
    name: str | None
    """Nil unless it gave `hello` one."""
    pid: int
    """Of the process that opened it."""
    role: Literal["observer", "cosmetic", "authority"]
    """As it is now."""
    age: float
    """Since it opened. (s)"""
    calls: int
    """Messages that it has sent. A batch is one."""
    refused: int
    """Among those."""
    bytes_in: int
    """In those."""
    bytes_out: int
    """Of replies and notifications for it."""
    backlog: int
    """Bytes of those that its socket has yet to take."""
    method: str
    """The last that began to run for it."""
    holds: list[ConnectionListResultConnectionsItemHoldsItem]
    """What the daemon keeps for it."""


class ConnectionListResultConnectionsItemHoldsItem(TypedDict):
    kind: ConnectionListResultConnectionsItemHoldsItemKind
    """`world` is one that ends with it, or a cosmetic one that it made."""
    count: int
    """How many it has."""
    world: str
    """Of the first, if they belong to worlds."""


class TraceReadResult(TypedDict):
    state: Literal["running", "stopped", "full"]
    """`running`, or why it has ended."""
    events: list[Any]
    """The next ones, in Chrome's Trace Event Format; none while it runs."""
    done: bool
    """Whether these are the last. The daemon then forgets the trace."""
    seconds: float
    """That it has run for. (s)"""
    spans: int
    """That it holds."""
    dropped: int
    """Spans that it had no room for."""


class HelloResult(TypedDict):
    connection: int
    """This connection's id."""
    protocol: int
    """The protocol's version."""
    version: str
    """The daemon's version."""
    role: Literal["observer", "cosmetic", "authority"]
    """The connection's role from now on."""


class ApiResult(TypedDict):
    protocol: int
    """The protocol's version."""
    version: str
    """The daemon's version."""
    methods: dict[str, Any]
    """Each method's access, params and result."""
    types: dict[str, Any]
    """The records that methods refer to by name."""
