// Whether a replica can take a delta.
#include "daemon/base/memory.h"
#include "daemon/service/replica/replica.h"

// About how many bytes a slot takes, even without a body.
enum { SLOT_SIZE = 400 };

DeltaFit replica_fit(const Replica *replica, const Delta *delta) {
    const Bookmark *own = &replica->bookmark, *to = &delta->to;
    if (to->lineage < own->lineage || (to->lineage == own->lineage && to->stamp <= own->stamp)) return DELTA_OLD;
    if (!delta->from) return DELTA_FITS;
    bool follows = to->lineage == own->lineage && delta->from <= own->stamp && is_regional(to) == is_regional(own);
    return follows && cells_contain(own->region, delta->assumed) ? DELTA_FITS : DELTA_AHEAD;
}

static bool name_is_freed(const Realm *realm, const Delta *delta, uint32_t name) {
    const Directory *names = &realm->names[OBJECT_BODY];
    uint32_t index = directory_find(names, directory_name(&delta->names, name));
    if (index == NONE) return true;
    uint32_t slot = body_slot(names->entries.items[index].value);
    const DeltaBody *holder = delta_find_body(delta, delta->bodies.count, slot);
    if (holder) return holder->gone || holder->structure != NONE;
    return replica_may_drop(realm->replica, delta) && replica_drops(realm->replica, delta, slot);
}

// Returns what is wrong, or NULL. `named` has a flag for each of the delta's names.
static const char *body_fault(const Realm *realm, const Delta *delta, const DeltaBody *body, bool *named) {
    BodyState old;
    bool held = delta->from && world_body_in_slot(realm->world, body->slot, &old);
    if (body->structure == NONE) return held ? NULL : "it moves a body that the replica lacks";
    const DeltaStructure *structure = &delta->structures.items[body->structure];
    if (structure->keeps_shapes &&
        (!held || old.id != body->state.id || body_collider_count(realm->world, old.id) != structure->collider_count))
        return "it keeps shapes that the replica lacks";
    for (uint32_t i = 0; i < structure->collider_count; i++) {
        const DeltaCollider *collider = &delta->colliders.items[structure->first_collider + i];
        const Shape *shape = structure->keeps_shapes ? body_collider(realm->world, old.id, i).shape
                                                     : delta->shapes.items[collider->shape];
        if (collider->def.material_count > 0 && !shape->mesh) return "a convex shape has materials";
    }
    if (structure->name == NONE) return NULL;
    if (named[structure->name] || !name_is_freed(realm, delta, structure->name)) return "two bodies have one name";
    named[structure->name] = true;
    return NULL;
}

bool replica_check(const Realm *realm, const Delta *delta, Refusal *refusal) {
    bool *named = memory_allocate(delta->names.entries.count, sizeof *named);
    const char *fault = NULL;
    uint32_t highest = 0, added = 0;
    for (uint32_t i = 0; i < delta->bodies.count && !fault; i++) {
        const DeltaBody *body = &delta->bodies.items[i];
        if (body->gone) continue;
        fault = body_fault(realm, delta, body, named);
        highest = body->slot;
        added += !world_body_in_slot(realm->world, body->slot, &(BodyState){0});
    }
    free(named);
    if (fault) return refuse(refusal, REFUSED_INVALID, NULL, "is damaged: %s", fault);
    if (highest > realm->replica->budget)
        return refuse(refusal, REFUSED_LIMIT, NULL, "its source has had %u bodies at once, and the `budget` is %u",
                      highest, realm->replica->budget);
    uint32_t slots = world_body_slots(realm->world), new_slots = highest > slots ? highest - slots : 0;
    return realm_afford(realm, (uint64_t)new_slots * SLOT_SIZE, refusal) &&
           realm_check_room(realm, added, delta->colliders.count, 0, refusal);
}
