#include "daemon/service/replica/replica.h"

#include "daemon/base/memory.h"

// Seconds for which bodies go on at their last velocities.
#define LONGEST_COAST 0.25

// A correction of more metres than this is a teleport to cosmetic worlds, whose stand-ins would make it up at speed.
#define GENTLE_CORRECTION 0.05F

void replica_begin(Host *host, uint32_t budget) {
    Replica *replica = memory_allocate(1, sizeof *replica);
    *replica = (Replica){.budget = budget ? budget : DEFAULT_REPLICA_BUDGET};
    host->realm->replica = replica;
    host->is_replica = true;
    WorldSettings settings = *world_settings(host->realm->world);
    settings.bounds = bounds_grow((Bounds){0}, 1e7F); // as wide as any source's
    world_configure(host->realm->world, &settings);
}

void replica_destroy(Replica *replica) {
    if (!replica) return;
    array_free(&replica->cells);
    array_free(&replica->coasting);
    free(replica);
}

static void place(Realm *realm, const BodyState *target) {
    BodyState now = body_state(realm->world, target->id);
    if (body_same_pose(&now, target)) return;
    if (target->teleported)
        body_teleport(realm->world, now.id, target->position, target->rotation, false);
    else
        body_correct(realm->world, now.id, target->position, target->rotation);
    if (target->teleported || vec_length(position_sub(target->position, now.position)) > GENTLE_CORRECTION)
        realm_body_teleported(realm, now.id);
}

static void stop_coasting(Realm *realm, bool go_back) {
    for (uint32_t i = 0; i < realm->replica->coasting.count; i++) {
        const BodyState *given = &realm->replica->coasting.items[i];
        if (go_back) place(realm, given);
        body_set_velocity(realm->world, given->id, (Vec3){0}, (Vec3){0});
    }
}

void replica_coast(Realm *realm) {
    Replica *replica = realm->replica;
    double middle_of_tick = world_counts(realm->world).time + 0.5 / world_settings(realm->world)->tick_rate;
    if (replica->coasting_end == INFINITY || middle_of_tick < replica->coasting_end) return;
    replica->coasting_end = INFINITY;
    stop_coasting(realm, false);
}

// All that goes, and every name that may pass to another body, goes first.
static void make_way(Realm *realm, const Delta *delta, bool other_lineage) {
    BodyState old;
    uint32_t end = replica_may_drop(realm->replica, delta) ? world_body_slots(realm->world) : 0;
    for (uint32_t slot = 0; slot < end; slot++)
        if (world_body_in_slot(realm->world, slot, &old) &&
            (other_lineage ||
             (replica_drops(realm->replica, delta, slot) && !delta_find_body(delta, delta->bodies.count, slot))))
            realm_remove_body(realm, old.id);
    for (uint32_t i = 0; i < delta->bodies.count; i++) {
        const DeltaBody *body = &delta->bodies.items[i];
        if ((!body->gone && body->structure == NONE) || !world_body_in_slot(realm->world, body->slot, &old)) continue;
        if (body->gone || old.id != body->state.id)
            realm_remove_body(realm, old.id);
        else
            realm_set_body_name(realm, old.id, (Text){0});
    }
}

// Room for the colliders of one body after another.
typedef struct {
    Array(ColliderDef) colliders;
    IndexArray materials; // all of the delta's
} Scratch;

static void find_colliders(Realm *realm, const Delta *delta, const DeltaBody *body, Scratch *scratch) {
    const DeltaStructure *structure = &delta->structures.items[body->structure];
    scratch->colliders.count = 0;
    for (uint32_t i = 0; i < structure->collider_count; i++) {
        const DeltaCollider *collider = &delta->colliders.items[structure->first_collider + i];
        ColliderDef def = collider->def;
        def.shape = structure->keeps_shapes ? body_collider(realm->world, body->state.id, i).shape
                                            : delta->shapes.items[collider->shape];
        def.surface = replica_surface(realm, delta, def.surface);
        def.tag = replica_contact_tag(realm, delta, def.tag);
        def.layer = def.layer == NONE ? LAYER_OF_BODY : replica_layer(realm, delta, def.layer);
        def.material_surfaces = def.material_count ? &scratch->materials.items[collider->first_material] : NULL;
        array_push(&scratch->colliders, def);
    }
}

static void alter_body(Realm *realm, const BodyDef *def, ColliderDef *colliders, Text name) {
    World *world = realm->world;
    body_set_type(world, def->id, def->type);
    body_set_options(world, def->id, def->options);
    body_set_layer(world, def->id, def->layer);
    body_set_user_id(world, def->id, def->user_id);
    realm_set_colliders(realm, def->id, colliders, def->collider_count);
    body_set_mass(world, def->id, def->mass);
    body_set_mass_overrides(world, def->id, def->overrides);
    realm_set_body_name(realm, def->id, name);
    realm_body_changed(realm, def->id, true);
}

static void set_user_data(Realm *realm, BodyId id, Text packed) {
    if (packed.size == 0 && !realm_extras(realm, id)->user_data) return;
    msgpack_unpacked data; // it starts as nil
    msgpack_unpacked_init(&data);
    if (packed.size > 0 && msgpack_unpack_next(&data, packed.data, packed.size, NULL) != MSGPACK_UNPACK_SUCCESS)
        abort();
    realm_set_user_data(realm, id, &data.data);
    msgpack_unpacked_destroy(&data);
}

static void apply_structure(Realm *realm, const Delta *delta, const DeltaBody *body, Scratch *scratch) {
    const DeltaStructure *structure = &delta->structures.items[body->structure];
    find_colliders(realm, delta, body, scratch);
    BodyOptions options = body_default_options();
    options.ghost = structure->ghost;
    // It turns about the same point as its original.
    MassOverrides overrides = {.has_centre = true, .centre = structure->centre};
    BodyDef def = {.id = body->state.id,
                   .type = structure->is_static ? BODY_STATIC : BODY_KINEMATIC,
                   .position = body->state.position,
                   .rotation = body->state.rotation,
                   .mass = structure->mass,
                   .disabled = body->state.disabled,
                   .layer = replica_layer(realm, delta, structure->layer),
                   .user_id = body->state.user_id,
                   .collider_count = structure->collider_count,
                   .options = &options,
                   .overrides = &overrides};
    Text name = directory_name(&delta->names, structure->name);
    if (realm_has_body(realm, def.id)) {
        alter_body(realm, &def, scratch->colliders.items, name);
    } else {
        realm_add_body(realm, def, scratch->colliders.items, name);
        // A stand-in may be left from a body that had this id.
        realm_body_teleported(realm, def.id);
    }
    set_user_data(realm, def.id, structure->user_data);
}

static void apply_motion(Realm *realm, const DeltaBody *body) {
    World *world = realm->world;
    BodyState target = body->state, now;
    world_body_in_slot(world, body->slot, &now);
    target.id = now.id;
    if (now.disabled != target.disabled) {
        body_set_enabled(world, now.id, !target.disabled);
        realm_body_changed(realm, now.id, true);
    }
    place(realm, &target);
    if (body_type(world, now.id) == BODY_STATIC) return;
    body_set_velocity(world, now.id, target.velocity, target.angular_velocity);
    target.teleported = false;
    if (body_is_moving(&target) && !target.disabled) array_push(&realm->replica->coasting, target);
}

static void apply_settings(World *world, const Delta *delta) {
    WorldSettings settings = *world_settings(world);
    if (settings.tick_rate == delta->tick_rate && vec_is_zero(vec_sub(settings.gravity, delta->gravity))) return;
    settings.tick_rate = delta->tick_rate;
    settings.gravity = delta->gravity;
    world_configure(world, &settings);
}

void replica_apply(Realm *realm, const Delta *delta, Service *service) {
    Replica *replica = realm->replica;
    bool other_lineage = delta->to.lineage != replica->bookmark.lineage;
    // After a tick, a delta lists every body that moves. Without one, the source has not gone where they have.
    bool paused = !other_lineage && delta->tick == replica->source_tick;
    if (paused) stop_coasting(realm, true);
    replica->coasting.count = 0;
    make_way(realm, delta, other_lineage);
    if (other_lineage && replica->bookmark.lineage) {
        realm->epoch = service_new_epoch(service);
        realm->history.epoch_began = ++realm->history.revision;
    }
    apply_settings(realm->world, delta);
    realm->pace.time_scale = delta->time_scale;
    replica_apply_catalog(realm, delta);
    Scratch scratch = {0};
    for (uint32_t i = 0; i < delta->materials.count; i++)
        array_push(&scratch.materials, replica_surface(realm, delta, delta->materials.items[i]));
    for (uint32_t i = 0; i < delta->bodies.count; i++) {
        const DeltaBody *body = &delta->bodies.items[i];
        if (body->gone) continue;
        if (body->structure != NONE) apply_structure(realm, delta, body, &scratch);
        apply_motion(realm, body);
        while (replica->cells.count <= body->slot) array_push(&replica->cells, (Cells){0});
        if (body->has_cells) replica->cells.items[body->slot] = body->cells;
    }
    array_free(&scratch.colliders);
    array_free(&scratch.materials);
    replica->coasting_end = world_counts(realm->world).time + (paused ? 0 : LONGEST_COAST);
    replica->bookmark = delta->to;
    replica->source_tick = delta->tick;
}
