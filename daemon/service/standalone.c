#include "daemon/service/standalone.h"

#include "daemon/base/memory.h"
#include "daemon/service/command.h"

bool standalone_load_into(Realm *realm, const msgpack_object *scene, Refusal *refusal) {
    msgpack_object_kv entry = {{MSGPACK_OBJECT_STR, .via.str = {sizeof "scene" - 1, "scene"}}, *scene};
    msgpack_object params = {MSGPACK_OBJECT_MAP, .via.map = {1, &entry}};
    Invocation invocation;
    if (!command_decode(text_of("world.load"), &params, &invocation, refusal)) return false;

    Builds builds = {0};
    builds_run(&builds, &params);
    msgpack_sbuffer counts = {0};
    Call call = {.caller = &(Caller){.role = ROLE_AUTHORITY},
                 .realm = realm,
                 .builds = &builds,
                 .out = &(msgpack_packer){&counts, msgpack_sbuffer_write},
                 .refusal = refusal,
                 .lent = true};
    bool loaded = command_run(&call, &invocation);
    msgpack_sbuffer_destroy(&counts);
    builds_free(&builds);
    while (loaded && realm->backlog.pending > 0)
        loaded = backlog_build_here(realm, backlog_next(&realm->backlog).body, refusal) ||
                 refusal_within(refusal, "scene.soft_bodies");
    return loaded;
}

bool standalone_load(Standalone *standalone, const msgpack_object *scene, Refusal *refusal) {
    WorldSettings settings = world_default_settings();
    Realm *realm = realm_create(&settings, false, 1, NULL);
    *standalone = (Standalone){0};
    if (!standalone_load_into(realm, scene, refusal)) {
        realm_destroy(realm);
        return false;
    }
    // A fresh world fills its slots in order.
    uint32_t count = world_counts(realm->world).bodies, found = 0;
    *standalone = (Standalone){realm->world, memory_allocate(count, sizeof(BodyId)), count, realm};
    BodyState body;
    for (uint32_t slot = 0; found < count; slot++)
        if (world_body_in_slot(realm->world, slot, &body)) standalone->bodies[found++] = body.id;
    return true;
}

void standalone_step(const Standalone *standalone, Stepper *stepper) {
    uint32_t rigs = 0;
    for (int type = 0; type < RIG_TYPES; type++) rigs += standalone->realm->rigs.of_type[type].count;
    if (rigs)
        realm_step(standalone->realm, stepper);
    else
        world_step(standalone->world, stepper);
}

uint64_t standalone_hash(const Standalone *standalone) {
    return realm_hash(standalone->realm);
}

void standalone_free(Standalone *standalone) {
    if (standalone->realm) realm_destroy(standalone->realm);
    free(standalone->bodies);
    *standalone = (Standalone){0};
}
