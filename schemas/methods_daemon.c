// The methods of the connection and of the daemon as a whole.
#include "schemas/tables.h"

const SchemaType schema_role = {CHOICES("observer", "cosmetic", "authority")};

static const SchemaField hello_params[] = {
    FIELD(HelloParams, role, &schema_role,
          "A connection starts with the highest that its user is allowed, and can only lower it."),
    FIELD(HelloParams, name, &type_name, "What errors and grants call this connection. It need not be unique."),
};

static const SchemaField hello_result[] = {
    OUT("connection", &type_count, "This connection's id.", REQUIRED),
    OUT("protocol", &type_count, "The protocol's version.", REQUIRED),
    OUT("version", &type_text, "The daemon's version.", REQUIRED),
    OUT("role", &schema_role, "The connection's role from now on.", REQUIRED),
};

static const SchemaField api_result[] = {
    OUT("protocol", &type_count, "The protocol's version.", REQUIRED),
    OUT("version", &type_text, "The daemon's version.", REQUIRED),
    OUT("methods", TYPE(KIND_TABLE, .item = TYPE(.kind = KIND_ANY)), "Each method's access, params and result.",
        REQUIRED),
    OUT("types", TYPE(KIND_TABLE, .item = TYPE(.kind = KIND_ANY)), "The records that methods refer to by name.",
        REQUIRED),
};

static const SchemaField batch_params[] = {
    FIELD(BatchParams, calls, LIST(TYPE(.kind = KIND_ANY), MAX_BATCH_CALLS),
          "Each is `[method, params]`. One that names no `world` acts on the batch's.", REQUIRED),
    FIELD(BatchParams, at_tick, &type_serial, "For each call that changes a world, and has none of its own."),
    FIELD(BatchParams, if_revision, &type_serial, "Refuse the whole batch unless this is its world's `edit_revision`."),
};

static const SchemaField batch_result[] = {
    OUT("result", TYPE(.kind = KIND_ANY), "If the call was done."),
    OUT("error", TYPE(.kind = KIND_ANY), "If it was refused."),
};

#define LIMIT(...) FIELD(LimitsParams, __VA_ARGS__)
static const SchemaField limits[] = {
    LIMIT(message_size, INTEGER(256, 1 << 28), "Bytes in a message."),
    LIMIT(message_values, INTEGER(64, 1 << 25), "Values and keys in a message."),
    LIMIT(nesting, INTEGER(4, 32), "Levels of lists and maps in a message."),
    LIMIT(connections, INTEGER(1, 1 << 16), "That are open at once."),
    LIMIT(reply_backlog, INTEGER(1024, 1 << 30), "Unread bytes of replies at which a connection's requests wait."),
    LIMIT(queued_replies, INTEGER(1024, 1 << 30), "Unread bytes at which it is closed."),
    LIMIT(worlds, INTEGER(1, MAX_WORLDS), "Of all kinds."),
    LIMIT(cosmetic_worlds, INTEGER(0, MAX_COSMETIC_WORLDS), "Among those."),
    LIMIT(bodies, INTEGER(1, 1 << 23), "In each world."),
    LIMIT(contacts, INTEGER(1, 1 << 23), "The highest `max_pairs` of any world."),
    LIMIT(memory, INTEGER(1 << 25, 1e15), "Resident bytes."),
};

const SchemaType schema_limits = {FIELDS(limits), .size = sizeof(LimitsParams)};

static const SchemaField state_dir[] = {
    OUT("path", &type_text, "As it was given.", REQUIRED),
    OUT("journal_bytes", &type_count, "Written since the daemon started, as are the next three.", REQUIRED),
    OUT("journal_writes", &type_count, "Groups of commands and ticks.", REQUIRED),
    OUT("checkpoints", &type_count, "That were written.", REQUIRED),
    OUT("failed_checkpoints", &type_count, "That could not be; the log says why.", REQUIRED),
    OUT("writable", &type_boolean, "False while changes are being refused.", REQUIRED),
    OUT("trouble", &type_text, "Why they are, such as a full disk."),
};

static const SchemaField status_result[] = {
    OUT("pid", &type_count, "Its process id.", REQUIRED),
    OUT("version", &type_text, "Its version.", REQUIRED),
    OUT("protocol", &type_count, "The protocol's version.", REQUIRED),
    OUT("io", &type_text, "The event loop's back end: `uring` or `epoll`.", REQUIRED),
    OUT("simd", &type_text, "The kernels' instruction set.", REQUIRED),
    OUT("threads", &type_count, "That step authoritative worlds.", REQUIRED),
    OUT("connections", &type_count, "Open now, this one included.", REQUIRED),
    OUT("worlds", &type_count, "Of every kind.", REQUIRED),
    OUT("rejected", &type_count, "Commands that were refused, those in batches too.", REQUIRED),
    OUT("memory", &type_count, "Bytes that are resident.", REQUIRED),
    OUT("spare_memory", &type_count, "Bytes that requests may yet take, under the tightest limit.", REQUIRED),
    OUT("limits", &schema_limits, "As configured.", REQUIRED),
    OUT("state_dir", RESULT(state_dir), "Nil without `--state-dir`."),
    OUT("uptime", OUT_NUMBER("s"), "Since it started.", REQUIRED),
};

static const SchemaField lane_result[] = {
    OUT("version", &type_count, "Of the lane's layout.", REQUIRED),
    OUT("file_size", &type_count, "Bytes to map.", REQUIRED),
    OUT("capacity", &type_count, "Bytes in each of its two rings. A longer message streams through.", REQUIRED),
};

const SchemaMethod daemon_methods[] = {
    {LITERAL("hello"), "Learn the versions, name this connection, and lower its role.",
     .params = PARAMS(HelloParams, hello_params), .result = RESULT(hello_result), .worldless = true, .alone = true},
    {LITERAL("api"), "Get the schema of every method.", .params = &type_nothing, .result = RESULT(api_result),
     .worldless = true, .heavy = true},
    {LITERAL("batch"), "Apply several calls between the same two ticks.",
     "Each call is done or refused by itself, in order, and sees those before it. "
     "Without authority it cannot hold up a tick, and the calls that one overtakes are refused.",
     PARAMS(BatchParams, batch_params), LIST(RESULT(batch_result), 0), .worldless = true, .alone = true},
    {LITERAL("lane.open"), "Get a fast lane: shared memory for this connection's messages.",
     "Its descriptor comes with the reply, by `SCM_RIGHTS`. Nothing changes until the client enters the lane.",
     &type_nothing, RESULT(lane_result), .worldless = true, .alone = true},
    {LITERAL("daemon.status"), "Get facts about the daemon.", .params = &type_nothing, .result = RESULT(status_result),
     .worldless = true},
    {LITERAL("daemon.stop"), "End the daemon, as SIGTERM does.", "It answers first.", &type_nothing,
     .access = ACCESS_AUTHORITY, .worldless = true, .alone = true},
    {.summary = NULL},
};
