// The methods that make, run and describe worlds.
#include "schemas/tables.h"

const SchemaType schema_world_kind = {CHOICES("authoritative", "cosmetic", "replica")};

static const SchemaField create_params[] = {
    FIELD(WorldCreateParams, name, &type_name, "Unique among the worlds.", REQUIRED),
    FIELD(WorldCreateParams, kind, &schema_world_kind,
          "A cosmetic world feels its parent, and cannot affect it. Only `world.apply` changes a replica.",
          DEFAULT(.integer = WORLD_AUTHORITATIVE)),
    FIELD(WorldCreateParams, parent, &type_name,
          "Of a cosmetic world: an authoritative one or a replica. Left out, it is `main`."),
    FIELD(WorldCreateParams, paused, &type_boolean, "Whether it waits for `world.step`.", DEFAULT(.flag = false)),
    FIELD(WorldCreateParams, owned, &type_boolean, "Whether it ends when this connection closes.",
          DEFAULT(.flag = false)),
    FIELD(WorldCreateParams, budget, INTEGER(1, 1 << 23),
          "Of a cosmetic world: the most bodies that it keeps. The oldest are removed to make room. Of a replica: the "
          "most that its source may have had at once; left out, 262,144."),
    FIELD(WorldCreateParams, settings, &schema_settings, "Changes to the defaults, or to the parent's settings."),
};

static const SchemaField create_result[] = {OUT("name", &type_name, "The new world.", REQUIRED)};

static const SchemaField summary[] = {
    OUT("name", &type_name, "Its name.", REQUIRED),
    OUT("kind", &schema_world_kind, "Its kind.", REQUIRED),
    OUT("parent", &type_name, "Nil unless it is cosmetic."),
    OUT("paused", &type_boolean, "Whether it waits for `world.step`.", REQUIRED),
    OUT("tick", &type_count, "Ticks so far.", REQUIRED),
    OUT("bodies", &type_count, "Of all types.", REQUIRED),
};

static const SchemaField list_result[] = {OUT("worlds", LIST(RESULT(summary), 0), "Oldest first.", REQUIRED)};

static const SchemaField load_params[] = {FIELD(LoadParams, scene, &schema_scene, "What to add.", REQUIRED)};

static const SchemaField load_result[] = {
    OUT("bodies", &type_count, "Added.", REQUIRED),
    OUT("colliders", &type_count, "Added.", REQUIRED),
    OUT("joints", &type_count, "Added.", REQUIRED),
    OUT("drives", &type_count, "Added.", REQUIRED),
    OUT("follows", &type_count, "Added.", REQUIRED),
    OUT("ragdolls", &type_count, "Added. Their bones and joints are counted above.", REQUIRED),
    OUT("characters", &type_count, "Added. Their bodies are counted above.", REQUIRED),
    OUT("ragdoll_definitions", &type_count, "Named.", REQUIRED),
    OUT("vehicles", &type_count, "Added. Their bodies are counted above.", REQUIRED),
    OUT("skateboards", &type_count, "Added. Their bodies and hinges are counted above, but not their drives.",
        REQUIRED),
    OUT("soft_bodies", &type_count, "Added. They are counted in `bodies` too.", REQUIRED),
    OUT("pending", &type_count, "Of those, how many are yet to be built.", REQUIRED),
    OUT("shapes", &type_count, "Named.", REQUIRED),
    OUT("surfaces", &type_count, "Defined.", REQUIRED),
    OUT("dropped_triangles", &type_count, "Left out of its meshes for having no area.", REQUIRED),
};

static const SchemaField step_params[] = {
    FIELD(StepParams, ticks, INTEGER(0, 1e9), "With 0, it only waits for builds, and publishes earlier edits.",
          DEFAULT(.integer = 1)),
};

static const SchemaField step_result[] = {OUT("tick", &type_count, "The tick that was reached.", REQUIRED)};

_Static_assert(LATENESS_TICKS == 1000, "the docs name it");
static const SchemaField lateness[] = {
    OUT("ticks", &type_count, "That these figures cover: the last 1,000 at most, since it was made or resumed.",
        REQUIRED),
    OUT("late_ticks", &type_count, "Those of them that began over a millisecond late.", REQUIRED),
    OUT("median", OUT_NUMBER("s"), "Half of them were no later than this.", REQUIRED),
    OUT("p99", OUT_NUMBER("s"), "99% of them were no later than this.", REQUIRED),
    OUT("worst", OUT_NUMBER("s"), "The latest of them.", REQUIRED),
};

static const SchemaField state_result[] = {
    OUT("name", &type_name, "Its name.", REQUIRED),
    OUT("kind", &schema_world_kind, "Its kind.", REQUIRED),
    OUT("parent", &type_name, "Nil unless it is cosmetic."),
    OUT("paused", &type_boolean, "Whether it waits for `world.step`.", REQUIRED),
    OUT("tick", &type_count, "Ticks so far.", REQUIRED),
    OUT("bodies", &type_count, "Of all types.", REQUIRED),
    OUT("static_bodies", &type_count, "Of those. Disabled ones count under their types too.", REQUIRED),
    OUT("kinematic_bodies", &type_count, "Likewise.", REQUIRED),
    OUT("dynamic_bodies", &type_count, "Likewise.", REQUIRED),
    OUT("time", OUT_NUMBER("s"), "Simulated so far.", REQUIRED),
    OUT("tick_rate", OUT_NUMBER("Hz"), "As in its settings.", REQUIRED),
    OUT("awake", &type_count, "Dynamic bodies that are not asleep, and kinematic ones that move.", REQUIRED),
    OUT("asleep", &type_count, "Dynamic bodies that are.", REQUIRED),
    OUT("disabled", &type_count, "Bodies that are, and stand-ins that have left the bounds.", REQUIRED),
    OUT("followers", &type_count, "Bodies that follow another.", REQUIRED),
    OUT("lifetimes", &type_count, "Bodies that will expire.", REQUIRED),
    OUT("islands", &type_count, "Asleep ones too.", REQUIRED),
    OUT("awake_islands", &type_count, "Those that a tick solves.", REQUIRED),
    OUT("joints", &type_count, "Those of rigs too.", REQUIRED),
    OUT("drives", &type_count, "Of all modes.", REQUIRED),
    OUT("contacts", &type_count, "Manifolds between colliders.", REQUIRED),
    OUT("pairs", &type_count, "Of colliders whose bounds overlap.", REQUIRED),
    OUT("pairs_refused", &type_count,
        "Those that were over `max_pairs`, and so passed through each other, since the world began. Two soft bodies "
        "count in each tick in which their contacts ran out of that room.",
        REQUIRED),
    OUT("held_forces", &type_count, "On all bodies.", REQUIRED),
    OUT("colliders", &type_count, "On all bodies.", REQUIRED),
    OUT("sensors", &type_count, "Colliders with `sensor`, those of stand-ins too.", REQUIRED),
    OUT("shapes", &type_count, "Distinct ones.", REQUIRED),
    OUT("surfaces", &type_count, "With `default`.", REQUIRED),
    OUT("contact_tags", &type_count, "All that have been named, with `default`.", REQUIRED),
    OUT("contact_tag_rules", &type_count, "Those that are not `solid`.", REQUIRED),
    OUT("blocked_pairs", &type_count, "Of bodies.", REQUIRED),
    OUT("snapshots", &type_count, "That it keeps in memory.", REQUIRED),
    OUT("snapshot_bytes", &type_count, "What those take.", REQUIRED),
    OUT("cosmetic_worlds", &type_count, "That it is the parent of.", REQUIRED),
    OUT("rigs", &type_count, "Of all types.", REQUIRED),
    OUT("soft_bodies", &type_count, "They count as dynamic bodies too.", REQUIRED),
    OUT("pending", &type_count, "Of those, how many are yet to be built.", REQUIRED),
    OUT("particles", &type_count, "Of all that are built.", REQUIRED),
    OUT("stand_ins", &type_count, "In a cosmetic world, one for each of its parent's rigid bodies.", REQUIRED),
    OUT("layers", LIST(&type_name, 0), "All that have been named.", REQUIRED),
    OUT("step_time", OUT_NUMBER("s"), "What the last step took.", REQUIRED),
    OUT("mean_step_time", OUT_NUMBER("s"), "The mean of all its steps.", REQUIRED),
    OUT("mean_publish_time", OUT_NUMBER("s"), "What follows a step: writing its frame, and waking readers.", REQUIRED),
    OUT("received_time", OUT_NUMBER("s"), "Of all the ticks that have come due: simulated, dropped or behind.",
        REQUIRED),
    OUT("simulated_time", OUT_NUMBER("s"), "Of all the steps that it has taken. Unlike `time`, it never goes back.",
        REQUIRED),
    OUT("dropped_time", OUT_NUMBER("s"), "Not simulated, because the world could not keep up.", REQUIRED),
    OUT("ticks_behind", &type_count, "That are due, or owed to `world.step`, and not yet taken.", REQUIRED),
    OUT("published_steps", &type_count, "Between its last frame and the one before; 0 after an edit.", REQUIRED),
    OUT("rejected", &type_count, "Commands that named it and were refused, those in batches too.", REQUIRED),
    OUT("lateness", RESULT(lateness),
        "How long after they were due its ticks began. Those of `world.step` and of a cosmetic world do not count.",
        REQUIRED),
    OUT("edit_revision", &type_count, "Counts its edits, for `if_revision`. Forces and steering leave it alone.",
        REQUIRED),
    OUT("queued_commands", &type_count, "That wait for their `at_tick`.", REQUIRED),
    OUT("stale_commands", &type_count, "Refused so far for being late or outdated.", REQUIRED),
    OUT("failed_queued_commands", &type_count, "Refused so far when their ticks came; `queue.get` says why.", REQUIRED),
    OUT("missed_hooks", &type_count, "Calls of step hooks that were not answered in time.", REQUIRED),
    OUT("revision", &type_count, "Of its structure, as in frames. It is not for `if_revision`.", REQUIRED),
    OUT("epoch", &type_count, "An id means one object for a whole epoch.", REQUIRED),
};

static const SchemaField describe_params[] = {
    FIELD(DescribeParams, since, &type_count, "The `revision` of an earlier last page. With 0, it lists everything.",
          DEFAULT(.integer = 0)),
    FIELD(DescribeParams, cursor, &type_text, "The page before's `cursor`, which also stands for its `since`."),
    FIELD(DescribeParams, limit, INTEGER(1, MAX_PAGE_ITEMS), "The most objects on a page; large ones fill it sooner.",
          DEFAULT(.integer = 1024)),
};

static const SchemaField removed[] = {
    OUT("bodies", LIST(&type_count, 0), "Ids.", REQUIRED),
    OUT("joints", LIST(&type_count, 0), "Ids.", REQUIRED),
    OUT("drives", LIST(&type_count, 0), "Ids.", REQUIRED),
    OUT("rigs", LIST(&type_count, 0), "Ids.", REQUIRED),
};

static const SchemaField describe_result[] = {
    OUT("bodies", LIST(&schema_body_report, 0), "Added or changed.", REQUIRED),
    OUT("joints", LIST(&schema_joint_report, 0), "Added or changed.", REQUIRED),
    OUT("drives", LIST(&schema_drive_report, 0), "Added or changed.", REQUIRED),
    OUT("rigs", LIST(&schema_rig_report, 0), "Added or changed.", REQUIRED),
    OUT("removed", RESULT(removed), "It may name objects that you never saw.", REQUIRED),
    OUT("cursor", &type_text, "Pass it back for the next page. Nil on the last."),
    OUT("revision", &type_count, "The world's. On the last page, keep it for the next `since`.", REQUIRED),
    OUT("epoch", &type_count, "The world's.", REQUIRED),
    OUT("tick", &type_count, "That the poses on this page are from.", REQUIRED),
};

static const SchemaField hash_result[] = {
    OUT("tick", &type_count, "That the hash is of.", REQUIRED),
    OUT("hash", &type_text, "16 hex digits.", REQUIRED),
};

static const SchemaField column[] = {
    OUT("name", &type_name, "Such as `position`.", REQUIRED),
    OUT("type", TYPE(CHOICES("u32", "u64", "f32", "f64")), "Of each number.", REQUIRED),
    OUT("width", &type_count, "Numbers in a row.", REQUIRED),
    OUT("offset", &type_count, "In a slot, in bytes.", REQUIRED),
};

static const SchemaField attach_result[] = {
    OUT("version", &type_count, "Of the layout.", REQUIRED),
    OUT("size", &type_count, "Bytes to map.", REQUIRED),
    OUT("capacity", &type_count, "Rows in a slot.", REQUIRED),
    OUT("slot_count", &type_count, "Frames that it holds.", REQUIRED),
    OUT("slots_offset", &type_count, "Of the first slot, in bytes.", REQUIRED),
    OUT("slot_size", &type_count, "In bytes.", REQUIRED),
    OUT("columns", LIST(RESULT(column), 0), "The flat arrays of a frame.", REQUIRED),
};

const SchemaMethod world_methods[] = {
    {LITERAL("world.create"), "Make an empty world.", "It lasts until it is destroyed, unless it is `owned`.",
     PARAMS(WorldCreateParams, create_params), RESULT(create_result), ACCESS_WRITE, .worldless = true, .heavy = true},
    {LITERAL("world.destroy"), "Destroy a world, and its cosmetic worlds.", "`main` cannot be destroyed.",
     &type_nothing, .access = ACCESS_WRITE},
    {LITERAL("world.list"), "List the worlds.", .params = &type_nothing, .result = RESULT(list_result),
     .worldless = true, .heavy = true},
    {LITERAL("world.load"), "Add a scene to the world, whole or not at all.", .params = PARAMS(LoadParams, load_params),
     .result = RESULT(load_result), .access = ACCESS_WRITE},
    {LITERAL("world.pause"), "Stop the world's clock.",
     "It also ends any `world.step` in progress, which answers with the tick that it reached.", &type_nothing,
     .access = ACCESS_WRITE},
    {LITERAL("world.resume"), "Start the world's clock.",
     "It also ends any `world.step` in progress, which answers with the tick that it reached.", &type_nothing,
     .access = ACCESS_WRITE},
    {LITERAL("world.step"), "Step a paused world.",
     "It first waits for any soft body that is pending, and answers once the frame is published. Other worlds and "
     "other connections go on meanwhile.",
     PARAMS(StepParams, step_params), RESULT(step_result), ACCESS_WRITE, .alone = true},
    {LITERAL("world.state"), "Get the world's clock and counts.",
     "A cosmetic world that is slow to catch up is described as it was before its running step.", &type_nothing,
     .result = RESULT(state_result)},
    {LITERAL("world.settings"), "Change any settings, and get them all.",
     "With nothing to change, any role may call it.", &schema_settings, &schema_settings, ACCESS_WRITE,
     .reads_if_empty = true},
    {LITERAL("world.describe"), "List the bodies, joints, drives and rigs, or what changed since a revision.",
     "Apply the pages in order: after the last, you know the world exactly as it is at `revision`. "
     "`stale` means that removals have been forgotten since; start again without `since`.",
     PARAMS(DescribeParams, describe_params), RESULT(describe_result), .heavy = true},
    {LITERAL("world.hash"), "Get a hash of all simulated state.",
     "Without authority, it is refused where it would make a tick late.", &type_nothing, .result = RESULT(hash_result),
     .heavy = true},
    {LITERAL("state.attach"), "Get the world's ring.",
     "Its descriptor comes with the reply, by `SCM_RIGHTS`. The result repeats the ring's own header.", &type_nothing,
     RESULT(attach_result), .alone = true},
    {LITERAL("particles.attach"), "Get the ring of the particles of the world's soft bodies.",
     "As `state.attach`. Each of its frames goes with the world's frame of the same number.", &type_nothing,
     RESULT(attach_result), .alone = true},
    {LITERAL("state.subscribe"), "Have this connection told when the world has a new frame.",
     "It is told by a notification, `[2, \"frame\", [{world, sequence, ended}]]`, which may stand for several frames.",
     .params = &type_nothing},
    {LITERAL("state.unsubscribe"), "End this connection's subscription to the world's frames, if it has one.",
     "No notification of that subscription follows the reply.", .params = &type_nothing},
    {.summary = NULL},
};
