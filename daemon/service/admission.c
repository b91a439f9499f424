#include "daemon/service/admission.h"

#include "daemon/service/cosmetic.h"

typedef struct {
    Service *service;
    const Caller *caller;
    bool first_try;
    bool waiting; // the second pass, for a command that has turned out not to be ready
} Survey;

static bool host_ready(const Survey *survey, Host *host) {
    if (!host) return true; // it will be refused, or made by the batch itself
    if (survey->waiting) host->wanted = true;
    if (!host->parent) return !host->away;
    if (survey->first_try && !survey->waiting) cosmetic_pass_edits(host);
    if (host->away || host->parent->away) return false;
    const Caller *caller = survey->caller;
    return !cosmetic_catch_up(host, caller->wrote_epoch == host->parent->epoch ? caller->wrote_tick : 0);
}

static Text text_or(const msgpack_object *value, Text otherwise) {
    bool is_text = value && (value->type == MSGPACK_OBJECT_STR || value->type == MSGPACK_OBJECT_BIN);
    return is_text ? object_text(value) : otherwise;
}

static bool is_named(Text name, const char *method) {
    return text_equal(name, text_of(method));
}

// The calls of a batch, or NULL for any other method.
static const msgpack_object *calls_of(const Invocation *invocation) {
    return is_named(invocation->method->name, "batch") ? invocation->params.batch.calls.object : NULL;
}

// The world that a call in a batch needs. Its params have not been checked yet.
static Host *world_of_entry(const Service *service, const msgpack_object *entry, Text world, Text *name) {
    const msgpack_object *params = NULL;
    if (!batch_entry(entry, name, &params)) return NULL;
    if (!is_named(*name, "world.create")) return host_find(service, text_or(object_find(params, "world"), world));
    return host_find(service, text_or(object_find(params, "parent"), schema_world_field.fallback->text));
}

static bool survey_worlds(const Survey *survey, const Invocation *invocation) {
    const Service *service = survey->service;
    if (!invocation->method->worldless) return host_ready(survey, host_find(service, invocation->world.text));
    if (is_named(invocation->method->name, "world.create")) {
        const Value *parent = &invocation->params.world_create.parent;
        return host_ready(survey, host_find(service, parent->given ? parent->text : schema_world_field.fallback->text));
    }
    const msgpack_object *calls = calls_of(invocation);
    bool ready = true;
    for (uint32_t i = 0; i < object_count(calls); i++) {
        Text name;
        ready &= host_ready(survey, world_of_entry(service, &calls->via.array.ptr[i], invocation->world.text, &name));
    }
    return ready;
}

bool admission_ready(Service *service, const Caller *caller, const Invocation *invocation, bool first_try) {
    Survey survey = {service, caller, first_try, false};
    if (survey_worlds(&survey, invocation)) return true;
    survey.waiting = true;
    survey_worlds(&survey, invocation);
    return false;
}

// Hashing this many bodies takes about a millisecond.
static bool is_large(const Host *host) {
    return world_counts(host->realm->world).bodies >= 5000;
}

Host *admission_world_to_lend(const Service *service, const Invocation *invocation, bool long_message) {
    const msgpack_object *calls = calls_of(invocation);
    if (!calls) {
        Place place = invocation->command->place;
        if (place == ON_LOOP || place == SLICED || (place == CONFINED && !long_message)) return NULL;
        Host *host = host_find(service, invocation->world.text);
        return host && (long_message || is_large(host)) ? host : NULL;
    }
    Host *sole = NULL;
    bool slow = long_message;
    for (uint32_t i = 0; i < object_count(calls); i++) {
        Text name;
        Host *host = world_of_entry(service, &calls->via.array.ptr[i], invocation->world.text, &name);
        if (!host || (sole ? host != sole : !long_message && !is_large(host))) return NULL;
        const Command *command = command_find(name);
        if (!command || command->place == ON_LOOP) return NULL;
        sole = host;
        slow |= command->place == LENGTHY;
    }
    return slow ? sole : NULL;
}
