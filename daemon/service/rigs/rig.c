#include "daemon/service/rigs/rig.h"

#include "daemon/base/copy.h"
#include "daemon/base/memory.h"
#include "daemon/service/rigs/operations.h"

#include <stdio.h>

#define ADDRESS_OF_OPERATIONS(type, operations) [type] = &(operations),
const RigOperations *const rig_operations[RIG_TYPES] = {EACH_RIG_TYPE(ADDRESS_OF_OPERATIONS)};

PartName rig_part_name(Text rig, Text part) {
    PartName name;
    snprintf(name.string, sizeof name.string, "%.*s.%.*s", (int)rig.size, rig.data, (int)part.size, part.data);
    return name;
}

Rig rig_blank(RigType type) {
    return (Rig){.type = type, .state = memory_allocate(1, rig_operations[type]->state_size)};
}

void rig_free(Rig *rig) {
    if (rig_operations[rig->type]->free) rig_operations[rig->type]->free(rig);
    free(rig->state);
}

// Finding one

static void note_place(Rigs *rigs, const Rig *rig) {
    uint32_t index = (uint32_t)(rig - rigs->of_type[rig->type].items);
    map_set(&rigs->place_of_id, rig->id, index * RIG_TYPES + rig->type);
}

Rig *realm_rig(const Realm *realm, uint64_t id) {
    uint32_t place = map_get(&realm->rigs.place_of_id, id);
    return place == NONE ? NULL : &realm->rigs.of_type[place % RIG_TYPES].items[place / RIG_TYPES];
}

Rig *realm_find_rig(const Realm *realm, RigType type, Reference reference, const char *field, Refusal *refusal) {
    uint64_t id = 0;
    if (!realm_find(realm, OBJECT_RIG, reference, field, &id, refusal)) return NULL;
    Rig *rig = realm_rig(realm, id);
    if (rig->type == type) return rig;
    refuse(refusal, REFUSED_INVALID, field, "\"%s\" is a %s, not a %s", name_escape(realm_rig_name(realm, rig)).string,
           rig_operations[rig->type]->noun, rig_operations[type]->noun);
    return NULL;
}

Text realm_rig_name(const Realm *realm, const Rig *rig) {
    return directory_name(&realm->names[OBJECT_RIG], rig->name);
}

uint32_t realm_rig_bodies(const Realm *realm, const Rig *rig, BodyId bodies[RIG_MAX_BODIES]) {
    uint32_t count = 0;
    for (uint32_t i = 0, listed = rig_operations[rig->type]->list_bodies(rig, bodies); i < listed; i++)
        if (realm_has_body(realm, bodies[i])) bodies[count++] = bodies[i];
    return count;
}

// Adding, changing and removing one

Rig *realm_insert_rig(Realm *realm, RigType type, uint64_t id, Text name, uint64_t user_id) {
    RigList *list = &realm->rigs.of_type[type];
    array_push(list, rig_blank(type));
    Rig *rig = &list->items[list->count - 1];
    rig->id = id;
    rig->user_id = user_id;
    rig->revision = history_add(&realm->history, OBJECT_RIG, id);
    rig->name = directory_add(&realm->names[OBJECT_RIG], name, id);
    note_place(&realm->rigs, rig);
    return rig;
}

Rig *realm_add_rig(Realm *realm, RigType type, Text name, uint64_t user_id) {
    return realm_insert_rig(realm, type, ++realm->rigs.last_id, name, user_id);
}

void realm_rig_changed(Realm *realm, Rig *rig) {
    rig->revision = history_change(&realm->history, rig->revision);
}

void realm_rig_teleported(Realm *realm, const Rig *rig) {
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = realm_rig_bodies(realm, rig, bodies); i-- > 0;) realm_body_teleported(realm, bodies[i]);
}

void realm_remove_rig(Realm *realm, const Rig *rig) {
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = 0, count = realm_rig_bodies(realm, rig, bodies); i < count; i++)
        realm_remove_body(realm, bodies[i]);
}

static void forget_rig(Realm *realm, Rig *rig) {
    RigList *list = &realm->rigs.of_type[rig->type];
    uint32_t index = (uint32_t)(rig - list->items);
    history_remove(&realm->history, rig->revision);
    directory_remove(&realm->names[OBJECT_RIG], rig->name);
    map_remove(&realm->rigs.place_of_id, rig->id);
    rig_free(rig);
    array_remove(list, index);
    if (index < list->count) note_place(&realm->rigs, &list->items[index]);
}

void realm_rig_lost_body(Realm *realm, Rig *rig) {
    BodyId bodies[RIG_MAX_BODIES];
    if (realm_rig_bodies(realm, rig, bodies) > 0)
        realm_rig_changed(realm, rig);
    else
        forget_rig(realm, rig);
}

void realm_rig_lost_joint(Realm *realm, Rig *rig, JointId id) {
    const RigOperations *operations = rig_operations[rig->type];
    if (operations->has_joint && operations->has_joint(rig, id)) realm_rig_changed(realm, rig);
}

// All of them

static void run_hook(RigStepHook *hook, Realm *realm, RigType type, Pool *pool) {
    const RigList *list = &realm->rigs.of_type[type];
    if (hook && list->count > 0) hook(realm, list->items, list->count, pool);
}

typedef struct {
    const Realm *realm;
    const Rig *rigs;
    RigTask *task;
} Sharing;

static void run_share(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Sharing *sharing = context;
    for (uint32_t i = begin; i < end; i++) sharing->task(sharing->realm, &sharing->rigs[i]);
}

void rigs_share_out(const Realm *realm, const Rig *rigs, uint32_t count, Pool *pool, uint32_t grain, RigTask *task) {
    pool_for(pool, count, grain, run_share, &(Sharing){realm, rigs, task});
}

void rigs_before_step(Realm *realm, Pool *pool) {
    for (RigType type = 0; type < RIG_TYPES; type++) run_hook(rig_operations[type]->before_step, realm, type, pool);
}

void rigs_steer(void *realm, Pool *pool) {
    for (RigType type = 0; type < RIG_TYPES; type++) run_hook(rig_operations[type]->steer, realm, type, pool);
}

void rigs_after_step(Realm *realm, Pool *pool) {
    for (RigType type = 0; type < RIG_TYPES; type++) run_hook(rig_operations[type]->after_step, realm, type, pool);
}

uint64_t rigs_hash(const Rigs *rigs, uint64_t seed) {
    for (RigType type = 0; type < RIG_TYPES; type++)
        for (uint32_t i = 0; i < rigs->of_type[type].count; i++)
            seed = rig_operations[type]->hash(&rigs->of_type[type].items[i], seed);
    return seed;
}

static void copy_list(RigList *to, const RigList *from, RigType type) {
    while (to->count > from->count) rig_free(&array_pop(to));
    while (to->count < from->count) array_push(to, rig_blank(type));
    for (uint32_t i = 0; i < from->count; i++) {
        void *state = to->items[i].state;
        to->items[i] = from->items[i];
        to->items[i].state = state;
        rig_operations[type]->copy(&to->items[i], &from->items[i]);
    }
}

void rigs_copy(Rigs *to, const Rigs *from) {
    for (RigType type = 0; type < RIG_TYPES; type++) copy_list(&to->of_type[type], &from->of_type[type], type);
    map_copy(&to->place_of_id, &from->place_of_id);
    to->last_id = from->last_id;
}

size_t rigs_bytes(const Rigs *rigs) {
    size_t bytes = 0;
    for (RigType type = 0; type < RIG_TYPES; type++) {
        const RigOperations *operations = rig_operations[type];
        const RigList *list = &rigs->of_type[type];
        bytes += list->count * (sizeof(Rig) + operations->state_size);
        for (uint32_t i = 0; operations->bytes && i < list->count; i++) bytes += operations->bytes(&list->items[i]);
    }
    return bytes;
}

void rigs_free(Rigs *rigs) {
    for (RigType type = 0; type < RIG_TYPES; type++) {
        RigList *list = &rigs->of_type[type];
        for (uint32_t i = 0; i < list->count; i++) rig_free(&list->items[i]);
        array_free(list);
    }
    map_free(&rigs->place_of_id);
}
