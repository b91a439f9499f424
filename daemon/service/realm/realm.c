#include "daemon/service/realm/realm.h"

#include "daemon/base/memory.h"
#include "daemon/service/replica/ledger.h"
#include "daemon/service/replica/replica.h"
#include "daemon/service/soft/order.h"
#include "jobs/clock.h"

#include <inttypes.h>

// A cosmetic world shares shapes with its parent, so its own have ids far above any of the parent's.
#define FIRST_COSMETIC_SHAPE_ID UINT64_C(1000000000000001)

enum { PARTICLES_LIKE_A_BODY = 16 };

Realm *realm_create(const WorldSettings *settings, bool cosmetic, uint64_t epoch, RingWriter *ring) {
    Realm *realm = memory_allocate(1, sizeof *realm);
    realm->world = world_create(settings);
    world_set_event_sink(realm->world, realm_hear, realm);
    world_set_pilot(realm->world, rigs_steer, realm);
    realm->cosmetic = cosmetic;
    realm->epoch = epoch;
    realm->pace = DEFAULT_PACE;
    if (ring) publisher_open(&realm->publisher, ring);
    array_push(&realm->extras, (BodyExtras){0});
    catalog_init(&realm->catalog, cosmetic ? FIRST_COSMETIC_SHAPE_ID : 1);
    realm->catalog.shapes.renumbers = !cosmetic;
    realm_publish(realm);
    return realm;
}

void realm_destroy(Realm *realm) {
    publisher_close(&realm->publisher);
    world_destroy(realm->world);
    peaks_free(&realm->peaks);
    drawings_free(&realm->drawings);
    snapshots_free(&realm->snapshots);
    array_free(&realm->recycler.elders);
    ledger_destroy(realm->ledger);
    replica_destroy(realm->replica);
    queue_free(&realm->queue);
    tally_free(&realm->tally);
    tape_free(&realm->tape);
    catalog_free(&realm->catalog);
    for (uint32_t i = 0; i < realm->extras.count; i++) free(realm->extras.items[i].user_data);
    for (ObjectKind kind = 0; kind < OBJECT_KINDS; kind++) directory_free(&realm->names[kind]);
    array_free(&realm->history.entries);
    array_free(&realm->bodies);
    array_free(&realm->extras);
    slots_free(&realm->extra_slots);
    array_free(&realm->joints);
    rigs_free(&realm->rigs);
    backlog_free(&realm->backlog);
    array_free(&realm->twins);
    array_free(&realm->stand_in_of_slot);
    array_free(&realm->notices);
    free(realm);
}

static void begin_tick(Realm *realm, const Stepper *stepper) {
    if (rigs_count(&realm->rigs) > 0) rigs_before_step(realm, stepper_pool(stepper));
    if (realm->replica) replica_coast(realm);
}

static void end_tick(Realm *realm, const Stepper *stepper) {
    if (rigs_count(&realm->rigs) > 0) rigs_after_step(realm, stepper_pool(stepper));
    peaks_update(realm);
}

void realm_step_convoy(Realm *const *realms, Stepper *const *steppers, uint32_t count) {
    World *worlds[CONVOY_MAX_WORLDS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        begin_tick(realms[i], steppers[i]);
        worlds[i] = realms[i]->world;
    }
    world_step_convoy(worlds, steppers, count);
    for (uint32_t i = 0; i < count; i++) end_tick(realms[i], steppers[i]);
}

void realm_step(Realm *realm, Stepper *stepper) {
    int64_t start = clock_now();
    begin_tick(realm, stepper);
    world_step(realm->world, stepper);
    end_tick(realm, stepper);
    realm->step_times.last = clock_now() - start;
    realm->step_times.total += realm->step_times.last;
    realm->step_times.count++;
    realm->step_times.simulated += 1.0 / world_settings(realm->world)->tick_rate;
}

static void publish(Realm *realm, Pool *pool) {
    WorldCounts counts = world_counts(realm->world);
    ledger_note(realm->ledger, realm->world);
    RingMoment moment = {counts.tick, counts.time, realm->epoch, realm->history.revision};
    realm->unpublished = !publisher_write(&realm->publisher, realm->world, moment, pool);
    if (realm->unpublished) return;
    realm->step_times.last_published = realm->step_times.count - realm->step_times.published;
    realm->step_times.published = realm->step_times.count;
}

void realm_publish_tick(Realm *realm, Pool *pool) {
    int64_t start = clock_now();
    publish(realm, pool);
    realm->step_times.publishing += clock_now() - start;
}

void realm_publish(Realm *realm) {
    publish(realm, NULL);
}

uint64_t realm_hash(const Realm *realm) {
    return backlog_hash(&realm->backlog, queue_hash(&realm->queue, rigs_hash(&realm->rigs, world_hash(realm->world))));
}

uint64_t realm_bulk(const Realm *realm) {
    return world_counts(realm->world).bodies + world_soft_counts(realm->world).particles / PARTICLES_LIKE_A_BODY;
}

bool realm_has(const Realm *realm, ObjectKind kind, uint64_t id) {
    if (kind == OBJECT_BODY) return realm_has_body(realm, id);
    if (kind == OBJECT_RIG) return realm_rig(realm, id) != NULL;
    return joint_exists(realm->world, id) && joint_kind(joint_type(realm->world, id)) == kind;
}

static bool refuse_name(const Realm *realm, ObjectKind kind, const char *noun, Text name, const char *field,
                        Refusal *refusal) {
    if (realm->parent && directory_find(&realm->parent->names[kind], name) != NONE)
        return refuse(refusal, REFUSED_NOT_FOUND, field,
                      "the %s \"%s\" is the parent world's, and a cosmetic world can name only its own", noun,
                      name_escape(name).string);
    // Off the loop the parent cannot be asked.
    if (realm->cosmetic && !realm->parent)
        return refuse(refusal, REFUSED_NOT_FOUND, field,
                      "there is no %s \"%s\"; a cosmetic world cannot name its parent's", noun,
                      name_escape(name).string);
    return directory_refuse(&realm->names[kind], NULL, noun, name, field, refusal);
}

bool realm_find(const Realm *realm, ObjectKind kind, Reference reference, const char *field, uint64_t *id,
                Refusal *refusal) {
    const char *noun = kind == OBJECT_RIG && field ? field : object_nouns[kind];
    *id = reference.id;
    if (!reference.name.data)
        return realm_has(realm, kind, *id) ||
               refuse(refusal, REFUSED_NOT_FOUND, field, "there is no %s with id %" PRIu64, noun, *id);
    const Directory *names = &realm->names[kind];
    uint32_t index = directory_find(names, reference.name);
    if (index == NONE) return refuse_name(realm, kind, noun, reference.name, field, refusal);
    *id = names->entries.items[index].value;
    return true;
}

bool realm_check_name(const Realm *realm, ObjectKind kind, Text name, Refusal *refusal) {
    return directory_find(&realm->names[kind], name) == NONE ||
           refuse(refusal, REFUSED_EXISTS, "name", "there is already a %s \"%s\"", object_nouns[kind],
                  name_escape(name).string);
}

bool realm_check_built(const Realm *realm, BodyId id, const char *field, Refusal *refusal) {
    if (!body_is_soft(realm->world, id) || soft_fabric(realm->world, id)) return true;
    const Order *order = backlog_find(&realm->backlog, id);
    if (order->recipe) return refuse(refusal, REFUSED_INVALID, field, "is pending; wait for its `soft_built`");
    return refuse(refusal, REFUSED_INVALID, field, "was refused, and can only be destroyed: %s", order->reason);
}

bool refuse_soft_body(Refusal *refusal, const char *field, const char *why) {
    return refuse(refusal, REFUSED_INVALID, field, "a soft body %s", why);
}

bool realm_check_rigid(const Realm *realm, BodyId id, const char *field, const char *why, Refusal *refusal) {
    return !body_is_soft(realm->world, id) || refuse_soft_body(refusal, field, why);
}

static bool check_count(uint64_t count, uint32_t most, const char *what, Refusal *refusal) {
    return count <= most || refuse(refusal, REFUSED_LIMIT, NULL, "a world holds at most %u %s", most, what);
}

bool realm_check_capacity(const Realm *realm, uint64_t bodies, uint64_t colliders, uint64_t joints, Refusal *refusal) {
    WorldCounts counts = world_counts(realm->world);
    return check_count(counts.bodies + bodies, WORLD_MAX_BODIES, "bodies", refusal) &&
           check_count(counts.colliders + colliders, WORLD_MAX_COLLIDERS, "colliders", refusal) &&
           check_count(counts.joints + counts.drives + joints, WORLD_MAX_JOINTS, "joints and drives", refusal);
}

bool realm_afford(const Realm *realm, uint64_t bytes, Refusal *refusal) {
    if (realm->hold) return budget_hold(realm->budget, realm->hold, bytes, refusal);
    return !realm->budget || budget_check(realm->budget, bytes, refusal);
}

bool realm_check_room(const Realm *realm, uint64_t bodies, uint64_t colliders, uint64_t joints, Refusal *refusal) {
    if (!realm_check_capacity(realm, bodies, colliders, joints, refusal)) return false;
    uint64_t cost = objects_cost(bodies, colliders, joints), present = world_counts(realm->world).bodies;
    if (!realm->limits || cost == 0) return true;
    return (bodies == 0 ||
            check_count(present - realm->stand_ins + bodies, (uint32_t)realm->limits->bodies, "bodies", refusal)) &&
           realm_afford(realm, (cost + present * GROWTH_COST) * (1 + realm->followers), refusal);
}
