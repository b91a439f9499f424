// The methods of the connection and of the daemon as a whole.
#include "schemas/tables.h"

const SchemaType schema_role = {CHOICES("observer", "cosmetic", "authority")};

static const SchemaField hello_params[] = {
    FIELD(HelloParams, role, &schema_role,
          "A connection starts with the highest that its user is allowed, and can only lower it."),
};

static const SchemaField hello_result[] = {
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
};

static const SchemaField batch_result[] = {
    OUT("result", TYPE(.kind = KIND_ANY), "If the call was done."),
    OUT("error", TYPE(.kind = KIND_ANY), "If it was refused."),
};

static const SchemaField status_result[] = {
    OUT("pid", &type_count, "Its process id.", REQUIRED),
    OUT("version", &type_text, "Its version.", REQUIRED),
    OUT("protocol", &type_count, "The protocol's version.", REQUIRED),
    OUT("io", &type_text, "The event loop's back end: `uring` or `epoll`.", REQUIRED),
    OUT("simd", &type_text, "The kernels' instruction set.", REQUIRED),
    OUT("threads", &type_count, "That step authoritative worlds.", REQUIRED),
    OUT("connections", &type_count, "Open now, this one included.", REQUIRED),
    OUT("worlds", &type_count, "Of both kinds.", REQUIRED),
    OUT("rejected", &type_count, "Commands that were refused, those in batches too.", REQUIRED),
    OUT("uptime", OUT_NUMBER("s"), "Since it started.", REQUIRED),
};

const SchemaMethod daemon_methods[] = {
    {LITERAL("hello"), "Learn the versions, and lower this connection's role.",
     .params = PARAMS(HelloParams, hello_params), .result = RESULT(hello_result), .worldless = true, .alone = true},
    {LITERAL("api"), "Get the schema of every method.", .params = &type_nothing, .result = RESULT(api_result),
     .worldless = true, .heavy = true},
    {LITERAL("batch"), "Apply several calls between the same two ticks.",
     "Each call is done or refused by itself, in order, and sees those before it. "
     "Without authority it cannot hold up a tick, and the calls that one overtakes are refused.",
     PARAMS(BatchParams, batch_params), LIST(RESULT(batch_result), 0), .worldless = true, .alone = true},
    {LITERAL("daemon.status"), "Get facts about the daemon.", .params = &type_nothing, .result = RESULT(status_result),
     .worldless = true},
    {LITERAL("daemon.stop"), "End the daemon, as SIGTERM does.", "It answers first.", &type_nothing,
     .access = ACCESS_AUTHORITY, .worldless = true, .alone = true},
    {.summary = NULL},
};
