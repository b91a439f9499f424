#include "daemon/service/clones/set.h"

#include "daemon/service/authority/roster.h"
#include "daemon/service/realm/realm_copy.h"

#include <inttypes.h>

// Bytes that a tiny world takes beyond its contents, in the spare room and the padding of its many arrays.
enum { CLONE_OVERHEAD = 12 << 10 };

uint64_t clone_cost(const Realm *state) {
    WorldCounts counts = world_counts(state->world);
    return CLONE_OVERHEAD + realm_bytes(state) + (uint64_t)counts.awake * PAIR_COST;
}

bool clone_check_state(const Realm *state, uint32_t count, const char *field, Refusal *refusal) {
    uint64_t bodies = realm_bulk(state);
    const char *counting = bodies > world_counts(state->world).bodies ? " with what its particles count for" : "";
    if (bodies > MAX_CLONE_BODIES)
        return refuse(refusal, REFUSED_LIMIT, field, "has %" PRIu64 " bodies%s, and a clone has at most %d", bodies,
                      counting, MAX_CLONE_BODIES);
    if (bodies * count > MAX_SET_BODIES)
        return refuse(refusal, REFUSED_LIMIT, field,
                      "has %" PRIu64 " bodies%s, and a set's clones have at most %d in all", bodies, counting,
                      MAX_SET_BODIES);
    if (state->backlog.pending > 0)
        return refuse(refusal, REFUSED_INVALID, field,
                      "has a soft body that is pending, which a clone cannot wait for");
    return state->queue.commands.count == 0 ||
           refuse(refusal, REFUSED_INVALID, field, "has commands queued for later ticks, which a clone cannot run");
}

void clone_set_fill(CloneSet *set, uint32_t count, Service *service) {
    uint32_t share = MAX_SET_BODIES / count, most = share < MAX_CLONE_BODIES ? share : MAX_CLONE_BODIES;
    set->limits = service->limits;
    if (most < set->limits.bodies) set->limits.bodies = most;
    array_resize(&set->clones, count);
    for (uint32_t i = 0; i < count; i++) {
        Realm *realm = realm_clone(set->start);
        realm->quiet = true;
        realm->limits = &set->limits;
        realm->budget = &service->budget;
        set->clones.items[i] = (Clone){realm, world_counts(realm->world).time, .is_of_start = true};
    }
    set->hand_count = pool_threads(service->pool);
    set->hands = memory_allocate(set->hand_count, sizeof(Hand));
    for (Hand *hand = set->hands; hand < set->hands + set->hand_count; hand++) {
        hand->pool = pool_create(1);
        if (!hand->pool) memory_run_out(1, CACHE_LINE);
        for (uint32_t i = 0; i < CONVOY_MAX_WORLDS; i++) hand->steppers[i] = stepper_create(hand->pool, service->simd);
    }
}

void clone_set_free(void *garbage) {
    CloneSet *set = garbage;
    for (uint32_t i = 0; i < set->hand_count; i++) {
        for (uint32_t k = 0; k < CONVOY_MAX_WORLDS; k++) stepper_destroy(set->hands[i].steppers[k]);
        pool_destroy(set->hands[i].pool);
        subject_free(&set->hands[i].subject);
    }
    free(set->hands);
    for (uint32_t i = 0; i < set->clones.count; i++) realm_destroy(set->clones.items[i].realm);
    array_free(&set->clones);
    array_free(&set->mirrors);
    for (LayoutRole role = 0; role < LAYOUTS; role++) layout_free(&set->layouts[role]);
    if (set->start) realm_destroy(set->start);
    free(set);
}

void clone_set_destroy(Service *service, CloneSet *set) {
    for (uint32_t i = 0; i < set->mirrors.count; i++) {
        Host *host = host_with_id(service, set->mirrors.items[i].host);
        if (host) host_destroy(host);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < service->clone_sets.count; i++)
        if (service->clone_sets.items[i] != set) service->clone_sets.items[kept++] = service->clone_sets.items[i];
    service->clone_sets.count = kept;
    log_write(&service->log, LOG_INFO, "destroyed the clones \"%s\"", set->name);
    service_discard(service, clone_set_free, set);
}

void clone_sets_destroy(Service *service, uint64_t owner) {
    for (uint32_t i = service->clone_sets.count; i-- > 0;)
        if (!owner || service->clone_sets.items[i]->owner == owner)
            clone_set_destroy(service, service->clone_sets.items[i]);
    if (service->clone_sets.count == 0) array_free(&service->clone_sets);
}

CloneSet *clone_set_find(const Service *service, Text name) {
    for (uint32_t i = 0; i < service->clone_sets.count; i++)
        if (text_equal(text_of(service->clone_sets.items[i]->name), name)) return service->clone_sets.items[i];
    return NULL;
}

CloneSet *clone_set_require(const Call *call, Text name) {
    const Service *service = call->service;
    CloneSet *set = clone_set_find(service, name);
    if (set) return set;
    Nearest nearest = nearest_begin(name);
    for (uint32_t i = 0; i < service->clone_sets.count; i++)
        nearest_offer(&nearest, text_of(service->clone_sets.items[i]->name));
    refuse(call->refusal, REFUSED_NOT_FOUND, "name", "there is no set of clones \"%s\"%s", name_escape(name).string,
           nearest_suggestion(&nearest).string);
    return NULL;
}

CloneSet *clone_set_require_again(const Call *call, uint64_t id) {
    const Service *service = call->service;
    for (uint32_t i = 0; i < service->clone_sets.count; i++)
        if (service->clone_sets.items[i]->id == id) return service->clone_sets.items[i];
    refuse(call->refusal, REFUSED_NOT_FOUND, "name", "the set was destroyed during the call");
    return NULL;
}

bool clone_set_check_claim(const CloneSet *set, const Call *call) {
    const Host *host = host_with_id(call->service, set->world);
    return !host || caller_may_change(call->caller, host) ||
           refuse(call->refusal, REFUSED_DENIED, NULL, "the world \"%s\" is claimed by %s, and its clones with it",
                  host->name, caller_label(roster_find(call->service, host->claim.holder)).string);
}

bool clone_set_check_index(const CloneSet *set, uint64_t index, const char *field, Refusal *refusal) {
    return index < set->clones.count ||
           refuse(refusal, REFUSED_INVALID, field, "must be from 0 to %u, not %" PRIu64, set->clones.count - 1, index);
}

// A clone's revision and its edition only rise until its next reset, so equal ones mean that nothing has changed.
void clone_reset(const CloneSet *set, Clone *clone, const Realm *state) {
    Realm *realm = clone->realm;
    bool related = !state && clone->is_of_start;
    clone->is_of_start = !state;
    if (!state) state = set->start;
    realm_copy(realm, state,
               (RealmDifference){.catalog = !related || realm->catalog.edition != state->catalog.edition,
                                 .structure = !related || realm->history.revision != state->history.revision});
    peaks_restart(realm);
    clone->began = world_counts(realm->world).time;
    clone->breaks++;
}
