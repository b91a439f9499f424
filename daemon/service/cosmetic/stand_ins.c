// Applies a parcel to a cosmetic world's stand-ins.
#include "daemon/service/cosmetic/feed.h"

// Turns the parent's indices into this world's, in place.
static void translate(const Catalog *catalog, Parcel *parcel) {
    const uint32_t *layers = catalog->layer_of_parents.items, *surfaces = catalog->surface_of_parents.items;
    for (uint32_t i = 0; i < parcel->materials.count; i++)
        parcel->materials.items[i] = surfaces[parcel->materials.items[i]];
    uint32_t first_material = 0;
    for (uint32_t i = 0; i < parcel->colliders.count; i++) {
        ColliderDef *collider = &parcel->colliders.items[i];
        collider->surface = surfaces[collider->surface];
        collider->tag = catalog->tag_of_parents.items[collider->tag];
        collider->material_surfaces = collider->material_count ? &parcel->materials.items[first_material] : NULL;
        first_material += collider->material_count;
        if (collider->layer != LAYER_OF_BODY) collider->layer = layers[collider->layer];
    }
}

static BodyId create_stand_in(Realm *realm, const ParcelItem *item, const ColliderDef *colliders) {
    Refusal full;
    if (!realm_check_capacity(realm, 1, item->collider_count, 0, &full)) return 0;
    BodyOptions options = body_default_options();
    options.ghost = item->ghost;
    BodyDef def = body_default_def();
    def.type = item->is_static ? BODY_STATIC : BODY_KINEMATIC;
    def.position = item->state.position;
    def.rotation = item->state.rotation;
    def.layer = realm->catalog.layer_of_parents.items[item->layer];
    def.user_id = item->state.user_id;
    def.colliders = colliders;
    def.collider_count = item->collider_count;
    def.options = &options;
    return realm_add_stand_in(realm, &def, item->state.id);
}

static void move_stand_in(Realm *realm, BodyId id, const Parcel *parcel, const ParcelItem *item) {
    World *world = realm->world;
    const BodyState *target = &item->state, now = body_state(world, id);
    if (body_same_pose(&now, target)) return;
    if (!parcel->steps || item->news & NEWS_TELEPORTED || now.disabled || body_type(world, id) == BODY_STATIC) {
        body_teleport(world, id, target->position, target->rotation, false);
        // It had left this world's bounds, which may be narrower than its parent's.
        if (now.disabled && !twin_of(realm, target->id)) body_set_enabled(world, id, true);
        return;
    }
    // After dropped ticks it jumps to one tick short of the target, so that it never hits harder than its original.
    if (parcel->ticks_covered > 1) {
        Vec3 back = vec_scale(target->velocity, -1 / world_settings(world)->tick_rate);
        body_teleport(world, id, position_add(target->position, back), target->rotation, false);
    }
    body_move_to(world, id, target->position, target->rotation, 0);
}

// It stays the same body, so that what is attached to it holds on.
static void reshape_stand_in(Realm *realm, BodyId id, const ParcelItem *item, const ColliderDef *colliders) {
    World *world = realm->world;
    Refusal full;
    realm_count_stand_in(realm, id, -1);
    body_set_colliders(world, id, NULL, 0);
    body_set_type(world, id, item->is_static ? BODY_STATIC : BODY_KINEMATIC);
    body_teleport(world, id, item->state.position, item->state.rotation, false);
    if (realm_check_capacity(realm, 0, item->collider_count, 0, &full))
        body_set_colliders(world, id, colliders, item->collider_count);
    realm_count_stand_in(realm, id, 1);
}

// This keeps its contacts and its motion, as a game that sets a belt's speed on every tick needs.
static void alter_stand_in(Realm *realm, BodyId id, const ParcelItem *item, const ColliderDef *colliders) {
    World *world = realm->world;
    BodyOptions options = body_options(world, id);
    if (options.ghost != item->ghost) {
        options.ghost = item->ghost;
        body_set_options(world, id, &options);
    }
    body_set_layer(world, id, realm->catalog.layer_of_parents.items[item->layer]);
    body_set_user_id(world, id, item->state.user_id);
    if (body_collider_count(world, id) != item->collider_count ||
        (body_type(world, id) == BODY_STATIC) != item->is_static)
        reshape_stand_in(realm, id, item, colliders);
    else
        for (uint32_t i = 0; i < item->collider_count; i++) body_set_collider(world, id, i, &colliders[i]);
}

// Returns the stand-in that is there from now on, or 0.
static BodyId rebuild(Realm *realm, BodyId id, const ParcelItem *item, const ColliderDef *colliders) {
    BodyId original = item->is_soft ? 0 : item->state.id;
    if (id && realm_extras(realm, id)->stands_in_for == original) {
        alter_stand_in(realm, id, item, colliders);
        return id;
    }
    if (id) realm_remove_stand_in(realm, id);
    return original ? create_stand_in(realm, item, colliders) : 0;
}

void parcel_apply(Parcel *parcel, Realm *realm) {
    // A restore has since given the parent's indices other meanings. News of every body follows it.
    if (parcel->edition < realm->catalog.restored) return;
    translate(&realm->catalog, parcel);
    uint32_t first_collider = 0;
    for (uint32_t i = 0; i < parcel->items.count; i++) {
        const ParcelItem *item = &parcel->items.items[i];
        while (realm->stand_in_of_slot.count <= item->slot) array_push(&realm->stand_in_of_slot, 0);
        BodyId *stand_in = &realm->stand_in_of_slot.items[item->slot];
        if (item->news & NEWS_REBUILT) {
            const ColliderDef *colliders = item->collider_count ? &parcel->colliders.items[first_collider] : NULL;
            *stand_in = rebuild(realm, *stand_in, item, colliders);
            first_collider += item->collider_count;
        }
        if (*stand_in && item->state.id) move_stand_in(realm, *stand_in, parcel, item);
    }
    twins_review(realm);
}
