// The terms that commands may come with, and the methods that say who changes a world, and when.
#include "schemas/tables.h"

const SchemaType type_serial = {.kind = KIND_INTEGER, .high = 0x1p53};

const SchemaField schema_at_tick_field = {
    LITERAL("at_tick"), &type_serial,
    .doc = "Queue it until the world reaches this tick, and answer `{queued, tick}`. At the present tick it is done at "
           "once; for an earlier one it is `stale`."};

const SchemaField schema_if_revision_field = {
    LITERAL("if_revision"), &type_serial,
    .doc = "Do it only if this is still the `edit_revision` of `world.state`; otherwise it is `stale`."};

static const SchemaField queued_params[] = {
    {LITERAL("queued"), &type_serial, "The number that the command was answered with.", REQUIRED},
};

static const SchemaField get_result[] = {
    OUT("status", TYPE(CHOICES("waiting", "done", "failed")), "What has become of it.", REQUIRED),
    OUT("tick", &type_count, "Its `at_tick`.", REQUIRED),
    OUT("result", TYPE(.kind = KIND_ANY), "If it was done."),
    OUT("error", TYPE(.kind = KIND_ANY), "If it failed."),
};

static const SchemaField waiting[] = {
    OUT("queued", &type_count, "Its number.", REQUIRED),
    OUT("tick", &type_count, "Its `at_tick`.", REQUIRED),
    OUT("method", &type_text, "What it calls.", REQUIRED),
};

_Static_assert(MAX_LISTED_COMMANDS == 256 && MAX_REMEMBERED_OUTCOMES == 4096, "the docs name them");
static const SchemaField list_result[] = {
    OUT("count", &type_count, "Of all that wait.", REQUIRED),
    OUT("commands", LIST(RESULT(waiting), 0), "The first 256, in the order that they will apply.", REQUIRED),
};

static const SchemaType granted = {KIND_LIST, .item = &type_reference, .most = MAX_GRANTED_OBJECTS};

static const SchemaField grant_params[] = {
    {LITERAL("to"), &type_reference, "A connection: the name that it gave `hello`, or the id that it got.", REQUIRED},
    FIELD(GrantParams, bodies, &granted, "With the motors and drives that move only its bodies."),
    FIELD(GrantParams, rigs, &granted, "With their bodies."),
};

static const SchemaField revoke_params[] = {
    {LITERAL("from"), &type_reference, "A connection's name or id.", REQUIRED},
    FIELD(GrantParams, bodies, &granted, "With neither these nor `rigs`, it loses all that it has."),
    FIELD(GrantParams, rigs, &granted, "The rigs that it loses."),
};

static const SchemaField holder[] = {CONNECTION_FIELDS};

static const SchemaField grant[] = {
    CONNECTION_FIELDS,
    OUT("body", &type_count, "The id of what it controls, if that is a body."),
    OUT("rig", &type_count, "Or else of the rig."),
};

static const SchemaField hook[] = {
    CONNECTION_FIELDS,
    OUT("before", &type_boolean, "As it was set.", REQUIRED),
    OUT("after", &type_boolean, "As it was set.", REQUIRED),
    OUT("deadline", OUT_NUMBER("s"), "As it was set.", REQUIRED),
    OUT("missed", &type_count, "Calls that it did not answer in time.", REQUIRED),
};

static const SchemaField authority_result[] = {
    OUT("holder", RESULT(holder), "Nil unless the world is claimed."),
    OUT("grants", LIST(RESULT(grant), 0), "One for each body or rig.", REQUIRED),
    OUT("hooks", LIST(RESULT(hook), 0), "Its step hooks.", REQUIRED),
};

static const SchemaField stop_params[] = {
    FIELD(StopParams, bodies, LIST(&type_reference, MAX_GRANTED_OBJECTS),
          "They lose their held forces, and kinematic ones stand still."),
    FIELD(StopParams, rigs, LIST(&type_reference, MAX_GRANTED_OBJECTS),
          "Their bodies do the same, and they keep the pose that they have reached."),
    FIELD(StopParams, joints, LIST(&type_reference, 1 << 23),
          "Their motors get no velocity, and their present positions as targets."),
    FIELD(StopParams, drives, LIST(&type_reference, 1 << 23), "Their frame b comes to where their frame a is."),
    FIELD(StopParams, queued, LIST(&type_serial, MAX_QUEUED_COMMANDS), "Commands to cancel, if they still wait."),
};

static const SchemaField hook_params[] = {
    FIELD(HookParams, before, &type_boolean, "Call it when a tick is due.", DEFAULT(.flag = false)),
    FIELD(HookParams, after, &type_boolean, "Call it when a tick has been published.", DEFAULT(.flag = false)),
    FIELD(HookParams, deadline, NUMBER(1e-4, 60, "s"), "How long the world waits for each answer.",
          DEFAULT(.number = 0.005)),
};

static const SchemaField done_params[] = {{LITERAL("call"), &type_serial, "As in the notification.", REQUIRED}};

const SchemaMethod authority_methods[] = {
    {LITERAL("authority.claim"), "Become the only connection that can change a world.",
     "It lasts until this connection releases it, lowers its role or closes.", &type_nothing,
     .access = ACCESS_AUTHORITY},
    {LITERAL("authority.release"), "Give up a claim, and revoke its grants.", .params = &type_nothing,
     .access = ACCESS_AUTHORITY},
    {LITERAL("authority.grant"),
     "Let another connection steer some bodies and rigs of a world that this one has claimed.",
     .params = PARAMS(GrantParams, grant_params), .access = ACCESS_AUTHORITY},
    {LITERAL("authority.revoke"), "Take back what was granted.",
     "The inputs held on what it has steered are stopped, and all its queued commands in this world are cancelled.",
     PARAMS(GrantParams, revoke_params), .access = ACCESS_AUTHORITY},
    {LITERAL("authority.get"), "Learn who has claimed a world, what is granted, and who has hooks on it.",
     .params = &type_nothing, .result = RESULT(authority_result), .heavy = true},
    {LITERAL("input.stop"), "Stop held inputs: forces, moves of bodies and pins, motors, drives and poses.",
     "It is what the end of a grant does.", PARAMS(StopParams, stop_params), .access = ACCESS_WRITE},
    {LITERAL("hook.set"), "Have this connection called before or after each tick of a world.",
     "A call is the notification `hook`, with `world`, `phase`, `tick` and `call`. It replaces this connection's "
     "earlier hook on that world.",
     PARAMS(HookParams, hook_params), .access = ACCESS_AUTHORITY},
    {LITERAL("hook.done"), "Answer a hook's call, so that the world goes on.", "After the deadline it is `stale`.",
     .params = PARAMS(TargetParams, done_params)},
    {LITERAL("hook.clear"), "End this connection's hook on a world, if it has one.", .params = &type_nothing},
    {LITERAL("queue.get"), "Learn what has become of a queued command.",
     "The last 4,096 that came due in this epoch are remembered.", PARAMS(TargetParams, queued_params),
     .result = RESULT(get_result)},
    {LITERAL("queue.list"), "List the commands that wait for their ticks.", .params = &type_nothing,
     .result = RESULT(list_result), .heavy = true},
    {LITERAL("queue.cancel"), "Take a waiting command out of the queue.", .params = PARAMS(TargetParams, queued_params),
     .access = ACCESS_WRITE},
    {.summary = NULL},
};
