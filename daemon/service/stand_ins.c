// Applies a parcel to a cosmetic world's stand-ins.
#include "daemon/service/feed.h"

static BodyId create_stand_in(Realm *realm, const ParcelItem *item, const ColliderDef *originals) {
    Refusal full;
    if (!realm_check_room(realm, 1, item->collider_count, 0, &full)) return 0;
    const uint32_t *layers = realm->catalog.layer_of_parents.items;
    Array(ColliderDef) colliders = {0};
    for (uint32_t i = 0; i < item->collider_count; i++) {
        ColliderDef collider = originals[i];
        collider.surface = realm->catalog.surface_of_parents.items[collider.surface];
        if (collider.layer != LAYER_OF_BODY) collider.layer = layers[collider.layer];
        array_push(&colliders, collider);
    }
    BodyDef def = body_default_def();
    def.type = item->is_static ? BODY_STATIC : BODY_KINEMATIC;
    def.position = item->state.position;
    def.rotation = item->state.rotation;
    def.layer = layers[item->layer];
    def.user_id = item->state.user_id;
    def.colliders = colliders.items;
    def.collider_count = colliders.count;
    BodyId id = realm_add_stand_in(realm, &def, item->state.id);
    array_free(&colliders);
    return id;
}

static bool same_pose(const BodyState *a, const BodyState *b) {
    return vec_is_zero(position_sub(a->position, b->position)) && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

static void move_stand_in(World *world, BodyId id, const Parcel *parcel, const ParcelItem *item) {
    const BodyState *target = &item->state, now = body_state(world, id);
    if (same_pose(&now, target)) return;
    if (!parcel->steps || item->news == NEWS_TELEPORTED || body_properties(world, id).type == BODY_STATIC) {
        body_teleport(world, id, target->position, target->rotation, false);
        return;
    }
    // After dropped ticks it jumps to one tick short of the target, so that it never hits harder than its original.
    if (parcel->ticks_covered > 1) {
        Vec3 back = vec_scale(target->velocity, -1 / world_settings(world)->tick_rate);
        body_teleport(world, id, position_add(target->position, back), target->rotation, false);
    }
    body_move_to(world, id, target->position, target->rotation, 0);
}

void parcel_apply(const Parcel *parcel, Realm *realm, StandIns *stand_ins) {
    uint32_t first_collider = 0;
    for (uint32_t i = 0; i < parcel->items.count; i++) {
        const ParcelItem *item = &parcel->items.items[i];
        while (stand_ins->count <= item->slot) array_push(stand_ins, 0);
        BodyId *stand_in = &stand_ins->items[item->slot];
        if (item->news == NEWS_REBUILT) {
            if (*stand_in) realm_remove_stand_in(realm, *stand_in);
            *stand_in =
                item->collider_count ? create_stand_in(realm, item, &parcel->colliders.items[first_collider]) : 0;
            first_collider += item->collider_count;
        } else if (*stand_in && item->state.id) {
            move_stand_in(realm->world, *stand_in, parcel, item);
        }
    }
}
