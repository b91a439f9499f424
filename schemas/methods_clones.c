// The methods on sets of clones, for training.
#include "schemas/params_clones.h"
#include "schemas/tables.h"

const SchemaType schema_clone_rows = {KIND_FLOATS, .low = -1e12, .high = 1e12, .most = MAX_SET_INPUTS};

// It is checked as it is read.
static const SchemaType any = {.kind = KIND_ANY};

// clang-format off
#define CLONES(...) FIELD(ClonesParams, __VA_ARGS__)
#define NAME CLONES(name, &type_name, "The set's.", REQUIRED)
#define CLONE CLONES(clone, INTEGER(0, MAX_CLONES - 1), "Its index in the set.", REQUIRED)
#define CHOSEN CLONES(clones, CELLS(u64, 1), "Indices, each once: a list, or packed uint64. Left out, all.")
#define PACKED CLONES(packed, &type_boolean, "Whether to give `bin`, rather than a list of rows.", DEFAULT(.flag = true))
#define RESET_PARAMS \
    CLONES(snapshot, &type_name, "Of the set's world, to reset to. Left out, the state that the set was made from."), \
    CLONES(starts, &schema_clone_rows, "A row for each clone that is reset, in that order. Left out, none is applied.")

#define SUMMARY_FIELDS \
    OUT("name", &type_name, "The set's.", REQUIRED), \
    OUT("world", &type_name, "That it was made from.", REQUIRED), \
    OUT("count", &type_count, "Of its clones.", REQUIRED), \
    OUT("tick_rate", OUT_NUMBER("Hz"), "Of the state that it was made from.", REQUIRED), \
    OUT("action_size", &type_count, "The numbers in a row of actions.", REQUIRED), \
    OUT("observation_size", &type_count, "In a row of observations.", REQUIRED), \
    OUT("start_size", &type_count, "In a row of starts.", REQUIRED), \
    OUT("ticks", &type_count, "That its clones have taken, in all.", REQUIRED), \
    OUT("resets", &type_count, "The same of resets.", REQUIRED), \
    OUT("busy_time", OUT_NUMBER("s"), "That its steps, resets and readings have taken.", REQUIRED)
// clang-format on

static const SchemaField create_params[] = {
    CLONES(name, &type_name, "For the set. Sets have names of their own, across all worlds.", REQUIRED),
    CLONES(count, INTEGER(1, MAX_CLONES), "How many clones.", REQUIRED),
    CLONES(snapshot, &type_name, "Of the world, to copy. Left out, the world as it is."),
    CLONES(actions, LIST(&schema_action, MAX_SIGNALS), "What a row of actions holds, in order."),
    CLONES(observations, LIST(&schema_observation, MAX_SIGNALS), "What a row of observations holds."),
    CLONES(starts, LIST(&schema_action, MAX_SIGNALS), "What a row of starts holds, which varies a reset."),
    CLONES(owned, &type_boolean, "Whether it ends when this connection closes.", DEFAULT(.flag = false)),
};

static const SchemaField name_params[] = {NAME};
static const SchemaField summary[] = {SUMMARY_FIELDS};

static const SchemaField description[] = {
    SUMMARY_FIELDS,
    OUT("action_labels", LIST(&type_text, 0), "One for each number in a row, such as `cart.force.x`.", REQUIRED),
    OUT("action_low", LIST(OUT_NUMBER(NULL), 0), "The least that each may be.", REQUIRED),
    OUT("action_high", LIST(OUT_NUMBER(NULL), 0), "The most.", REQUIRED),
    OUT("start_labels", LIST(&type_text, 0), "As for actions.", REQUIRED),
    OUT("start_low", LIST(OUT_NUMBER(NULL), 0), "As for actions.", REQUIRED),
    OUT("start_high", LIST(OUT_NUMBER(NULL), 0), "As for actions.", REQUIRED),
    OUT("observation_labels", LIST(&type_text, 0), "As for actions.", REQUIRED),
};

static const SchemaField list_result[] = {OUT("sets", LIST(RESULT(summary), 0), "The oldest first.", REQUIRED)};

static const SchemaField step_params[] = {
    NAME,
    CLONES(actions, &schema_clone_rows, "A row for each clone. Left out, none is applied."),
    CLONES(ticks, INTEGER(1, MAX_CLONE_TICKS), "How many each clone takes.", DEFAULT(.integer = 1)),
    CLONES(reset, CELLS(u64, 1),
           "Clones to reset instead of stepping them. Indices, each once: a list, or packed uint64."),
    RESET_PARAMS,
    PACKED,
};

static const SchemaField reset_params[] = {NAME, CHOSEN, RESET_PARAMS, PACKED};
static const SchemaField observe_params[] = {NAME, CHOSEN, PACKED};
static const SchemaField hash_params[] = {NAME, CHOSEN};

static const SchemaField observed[] = {
    OUT("observations", CELLS(f32, 1), "float32: a row for each clone, or for each in `clones`.", REQUIRED)};

static const SchemaField hashed[] = {
    OUT("ticks", LIST(&type_count, 0), "That each clone is at.", REQUIRED),
    OUT("hashes", LIST(&type_text, 0), "As `world.hash` gives them.", REQUIRED),
};

static const SchemaField call_params[] = {
    NAME,
    CLONE,
    CLONES(method, &type_text, "One that needs nothing but a world's own state, such as `body.set`.", REQUIRED),
    CLONES(params, &any, "Its params, without `world`, `at_tick` or `if_revision`."),
};

static const SchemaField call_result[] = {OUT("result", &any, "The method's.")};

static const SchemaField world_params[] = {NAME, CLONE, CLONES(to, &type_name, "The world's name.", REQUIRED)};

static const SchemaField world_result[] = {
    OUT("name", &type_name, "The world's.", REQUIRED),
    OUT("tick", &type_count, "That it is at.", REQUIRED),
};

#define CHANGES_A_SET .access = ACCESS_AUTHORITY, .worldless = true, .alone = true
#define READS_A_SET .access = ACCESS_READ, .worldless = true, .alone = true

const SchemaMethod clones_methods[] = {
    {LITERAL("clones.create"), "Make a set of light copies of a world, which step together.",
     "They share the world's shapes, have no ring and no events, and tick only by `clones.step`. A state directory "
     "does not keep them.",
     PARAMS(ClonesParams, create_params), RESULT(description), .access = ACCESS_AUTHORITY, .alone = true},
    {LITERAL("clones.step"), "Apply a row of actions to each clone, step them all, and observe them.",
     "If any number is refused, nothing changes. Other worlds and clients are served meanwhile.",
     PARAMS(ClonesParams, step_params), RESULT(observed), CHANGES_A_SET},
    {LITERAL("clones.reset"), "Put clones back as they began, or as in a snapshot, and observe them.", NULL,
     PARAMS(ClonesParams, reset_params), RESULT(observed), CHANGES_A_SET},
    {LITERAL("clones.observe"), "Observe clones.", NULL, PARAMS(ClonesParams, observe_params), RESULT(observed),
     READS_A_SET},
    {LITERAL("clones.hash"), "Hash each clone's simulated state.", NULL, PARAMS(ClonesParams, hash_params),
     RESULT(hashed), READS_A_SET},
    {LITERAL("clones.call"), "Send an ordinary command or query to one clone.",
     "What it changes lasts until that clone is reset.", PARAMS(ClonesParams, call_params), RESULT(call_result),
     CHANGES_A_SET},
    {LITERAL("clones.copy"), "Make a new, paused world that is a copy of a clone.", NULL,
     PARAMS(ClonesParams, world_params), RESULT(world_result), CHANGES_A_SET},
    {LITERAL("clones.show"), "Have a world show a clone as it changes, for a viewer or any other reader.",
     "The world is made, unless it already shows a clone of this set. It can be read and destroyed, and ends with the "
     "set.",
     PARAMS(ClonesParams, world_params), RESULT(world_result), CHANGES_A_SET},
    {LITERAL("clones.get"), "Get a set's size, and the meanings and ranges of its rows.", NULL,
     PARAMS(ClonesParams, name_params), RESULT(description), READS_A_SET},
    {LITERAL("clones.list"), "List the sets of clones.", NULL, &type_nothing, RESULT(list_result), .worldless = true},
    {LITERAL("clones.destroy"), "Destroy a set, and the worlds that show its clones.",
     "A call that is working on it ends with `not_found`.", PARAMS(ClonesParams, name_params), CHANGES_A_SET},
    {.summary = NULL},
};
