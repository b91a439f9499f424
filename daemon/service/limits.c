#include "daemon/service/limits.h"

#include "daemon/base/array.h"
#include "schemas/pack.h"
#include "schemas/params.h"

#include <inttypes.h>
#include <unistd.h>

// The two have the same members in the same order, so the schema's fields serve for both.
_Static_assert(sizeof(Limits) / sizeof(uint64_t) == sizeof(LimitsParams) / sizeof(Value), "one member for each");

static size_t member_offset(const SchemaField *field) {
    return field->offset / sizeof(Value) * sizeof(uint64_t);
}

Limits limits_default(void) {
    ServerLimits server = SERVER_DEFAULT_LIMITS;
    return (Limits){
        .message_size = server.message.bytes,
        .message_values = server.message.elements,
        .nesting = server.message.depth,
        .connections = server.connections,
        .reply_backlog = server.reply_backlog,
        .queued_replies = server.reply_limit,
        .worlds = MAX_WORLDS,
        .cosmetic_worlds = MAX_COSMETIC_WORLDS,
        .bodies = WORLD_MAX_BODIES,
        .contacts = WORLD_MAX_PAIRS,
        .memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
    };
}

void limits_change(Limits *limits, const msgpack_object *map) {
    LimitsParams changes;
    schema_read(&schema_limits, map, &changes);
    for (uint32_t i = 0; i < schema_limits.field_count; i++) {
        const SchemaField *field = &schema_limits.fields[i];
        const Value *value = (const Value *)((const char *)&changes + field->offset);
        if (value->given) *(uint64_t *)((char *)limits + member_offset(field)) = value->integer;
    }
}

void limits_pack(msgpack_packer *out, const Limits *limits) {
    msgpack_pack_map(out, schema_limits.field_count);
    for (uint32_t i = 0; i < schema_limits.field_count; i++) {
        const SchemaField *field = &schema_limits.fields[i];
        put_integer(out, field->name.data, *(const uint64_t *)((const char *)limits + member_offset(field)));
    }
}

ServerLimits limits_for_server(const Limits *limits) {
    ServerLimits server = SERVER_DEFAULT_LIMITS;
    server.message = (FramingLimits){limits->message_size, limits->message_values, (uint32_t)limits->nesting};
    server.connections = (uint32_t)limits->connections;
    server.reply_backlog = limits->reply_backlog;
    server.reply_limit = limits->queued_replies;
    return server;
}

WorldSettings limits_default_settings(const Limits *limits) {
    WorldSettings settings = world_default_settings();
    settings.max_pairs = (uint32_t)limits->contacts;
    return settings;
}

bool limits_check_settings(const Limits *limits, const WorldSettings *settings, Refusal *refusal) {
    return !limits || settings->max_pairs <= limits->contacts ||
           refuse(refusal, REFUSED_LIMIT, "max_pairs", "the daemon's limit on contacts allows at most %" PRIu64,
                  limits->contacts);
}

static bool relieves(const SchemaMethod *method) {
    static const char *const verbs[] = {".destroy", ".drop", ".undefine", ".clear_forces", ".release",
                                        ".pause",   ".stop", ".revoke",   ".cancel"};
    const char *verb = strrchr(method->name.data, '.');
    for (size_t i = 0; verb && i < COUNT_OF(verbs); i++)
        if (strcmp(verb, verbs[i]) == 0) return true;
    return false;
}

bool limits_check_write(Budget *budget, const SchemaMethod *method, Refusal *refusal) {
    return budget_check_reserve(budget, refusal) || relieves(method);
}
