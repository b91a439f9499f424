// The methods that tell where the daemon's time goes.
#include "schemas/params_profile.h"
#include "schemas/tables.h"

const SchemaType schema_trace_state = {CHOICES("running", "stopped", "full")};
const SchemaType schema_hold_kind = {
    CHOICES("claim", "grant", "hook", "subscription", "world", "recording", "replay", "file", "trace")};

static const SchemaField stage_cost[] = {
    OUT("name", &type_text, "Such as `collide` or `solve`.", REQUIRED),
    OUT("time", OUT_NUMBER("s"), "By the wall's clock.", REQUIRED),
    OUT("shared_time", OUT_NUMBER("s"), "The part of that in which its work was shared out among the workers.",
        REQUIRED),
};

#define COST_FIELDS                                                                                                    \
    OUT("step_time", OUT_NUMBER("s"), "The sum of the stages.", REQUIRED),                                             \
        OUT("publish_time", OUT_NUMBER("s"), "Writing the frame, after that.", REQUIRED),                              \
        OUT("stages", LIST(RESULT(stage_cost), 0), "In the order of a step.", REQUIRED),                               \
        OUT("workers", LIST(OUT_NUMBER("s"), 0), "How long each was at work. The first has all that is not shared.",   \
            REQUIRED)

static const SchemaField total_cost[] = {
    OUT("steps", &type_count, "That were measured.", REQUIRED),
    COST_FIELDS,
};

static const SchemaField cost_result[] = {
    OUT("tick", &type_count, "That the step led to. Nil before the first."),
    COST_FIELDS,
    OUT("total", RESULT(total_cost), "The sums over all measured steps. Two readings give the mean between them.",
        REQUIRED),
    OUT("recent", LIST(OUT_NUMBER("s"), 0), "The `step_time` of up to 240 measured steps, the newest last.", REQUIRED),
};

static const SchemaField world_load[] = {
    OUT("name", &type_name, "The world's.", REQUIRED),
    OUT("kind", &schema_world_kind, "As it was made.", REQUIRED),
    OUT("paused", &type_boolean, "Whether its clock is stopped.", REQUIRED),
    OUT("tick", &type_count, "That it is at.", REQUIRED),
    OUT("tick_rate", OUT_NUMBER("Hz"), "Its setting.", REQUIRED),
    OUT("bodies", &type_count, "Of all types.", REQUIRED),
    OUT("awake", &type_count, "Bodies that move.", REQUIRED),
    OUT("islands", &type_count, "Asleep ones too.", REQUIRED),
    OUT("contacts", &type_count, "Manifolds between colliders.", REQUIRED),
    OUT("joints", &type_count, "Those of rigs too.", REQUIRED),
    OUT("soft_bodies", &type_count, "Among its bodies.", REQUIRED),
    OUT("particles", &type_count, "Of those.", REQUIRED),
    OUT("steps", &type_count, "That it has ever taken.", REQUIRED),
    OUT("busy_time", OUT_NUMBER("s"), "That those took, with their publishing.", REQUIRED),
    OUT("lateness", OUT_NUMBER("s"), "The 99th percentile of how late its last 1,000 ticks began.", REQUIRED),
    OUT("dropped_time", OUT_NUMBER("s"), "That it has given up, to keep up.", REQUIRED),
};
static const SchemaField loads_result[] = {
    OUT("worlds", LIST(RESULT(world_load), 0), "Oldest first.", REQUIRED),
    PAGE_NEXT,
};
static const SchemaField page_params[] = {PAGE_OFFSET};

static const SchemaField islands_params[] = {
    FIELD(LargestIslandsParams, count, INTEGER(1, MAX_LISTED_ISLANDS), "The most to list.", DEFAULT(.integer = 10)),
};
static const SchemaField island_size[] = {
    OUT("body", &type_count, "The id of one of its bodies.", REQUIRED),
    OUT("name", &type_text, "That body's, if it has one."),
    OUT("bodies", &type_count, "All are dynamic.", REQUIRED),
    OUT("contacts", &type_count, "Manifolds, those with static and kinematic bodies too.", REQUIRED),
    OUT("joints", &type_count, "And drives.", REQUIRED),
    OUT("substeps", &type_count, "With its boost.", REQUIRED),
    OUT("asleep", &type_boolean, "If so, it costs nothing.", REQUIRED),
};
static const SchemaField islands_result[] = {
    OUT("islands", LIST(RESULT(island_size), 0), "By bodies, and then by contacts and joints.", REQUIRED),
};

static const SchemaField hold[] = {
    OUT("kind", &schema_hold_kind, "`world` is one that ends with it, or a cosmetic one that it made.", REQUIRED),
    OUT("count", &type_count, "How many it has.", REQUIRED),
    OUT("world", &type_name, "Of the first, if they belong to worlds."),
};
static const SchemaField connection[] = {
    CONNECTION_FIELDS,
    OUT("role", &schema_role, "As it is now.", REQUIRED),
    OUT("age", OUT_NUMBER("s"), "Since it opened.", REQUIRED),
    OUT("calls", &type_count, "Messages that it has sent. A batch is one.", REQUIRED),
    OUT("refused", &type_count, "Among those.", REQUIRED),
    OUT("bytes_in", &type_count, "In those.", REQUIRED),
    OUT("bytes_out", &type_count, "Of replies and notifications for it.", REQUIRED),
    OUT("backlog", &type_count, "Bytes of those that its socket has yet to take.", REQUIRED),
    OUT("method", &type_text, "The last that began to run for it."),
    OUT("holds", LIST(RESULT(hold), 0), "What the daemon keeps for it.", REQUIRED),
};
static const SchemaField connections_result[] = {
    OUT("connections", LIST(RESULT(connection), 0), "Oldest first.", REQUIRED),
    PAGE_NEXT,
};

static const SchemaField trace_params[] = {
    FIELD(TraceParams, seconds, NUMBER(0.001, MAX_TRACE_SECONDS, "s"), "It stops after so long.",
          DEFAULT(.number = 10)),
    FIELD(TraceParams, ticks, INTEGER(1, 1e9), "Or sooner, once `world` has taken so many."),
    FIELD(TraceParams, spans, INTEGER(1, MAX_TRACE_SPANS), "Or once it holds so many, of 88 bytes each.",
          DEFAULT(.integer = 1 << 18)),
};
static const SchemaField trace_result[] = {
    OUT("state", &schema_trace_state, "`running`, or why it has ended.", REQUIRED),
    OUT("events", LIST(TYPE(.kind = KIND_ANY), 0), "The next ones, in Chrome's Trace Event Format; none while it runs.",
        REQUIRED),
    OUT("done", &type_boolean, "Whether these are the last. The daemon then forgets the trace.", REQUIRED),
    OUT("seconds", OUT_NUMBER("s"), "That it has run for.", REQUIRED),
    OUT("spans", &type_count, "That it holds.", REQUIRED),
    OUT("dropped", &type_count, "Spans that it had no room for.", REQUIRED),
};

const SchemaMethod profile_methods[] = {
    {LITERAL("world.cost"), "Get the last step's cost, by stage and by worker.",
     "It does not wait for a world that another thread has.", .params = &type_nothing, .result = RESULT(cost_result)},
    {LITERAL("world.costs"), "List every world's size, and the time that it has taken.", "It waits for none of them.",
     PARAMS(ListParams, page_params), RESULT(loads_result), .worldless = true, .heavy = true},
    {LITERAL("world.largest_islands"), "List the islands that have the most bodies.",
     "Without authority, a very large world may tick while they are counted.",
     PARAMS(LargestIslandsParams, islands_params), RESULT(islands_result), .heavy = true},
    {LITERAL("connection.list"), "List the open connections, their traffic, and what they hold.",
     .params = PARAMS(ListParams, page_params), .result = RESULT(connections_result), .worldless = true, .heavy = true},
    {LITERAL("trace.start"), "Begin to note what each of the daemon's threads does.",
     "The daemon has one trace, which ends with its connection. It takes the place of that connection's own, or of "
     "one that a lower role began.",
     PARAMS(TraceParams, trace_params), .worldless = true, .alone = true},
    {LITERAL("trace.stop"), "End the connection's trace now, and keep it to be read.", .params = &type_nothing,
     .worldless = true, .alone = true},
    {LITERAL("trace.read"), "See how the connection's trace is doing and, once it has ended, get its next events.",
     "Call it until it is `done`.", &type_nothing, RESULT(trace_result), .worldless = true, .alone = true},
    {.summary = NULL},
};
