// A body's colliders: their shapes, and their loose bounds in the trees.
#include "daemon/physics/world/world.h"

// A moving collider's bounds are loose by a share of its size, up to a limit in metres, and reach ahead by a few
// ticks of its travel, up to its size. Looser bounds are renewed less often, but make more pairs.
#define SLACK_SHARE 0.15F
#define MOST_SLACK 0.05F
#define TICKS_AHEAD 3.0F

ColliderDef collider_default_def(Shape *shape) {
    return (ColliderDef){.shape = shape,
                         .pose = POSE_IDENTITY,
                         .layer = LAYER_OF_BODY,
                         .density = 1000,
                         .groups = UINT32_MAX,
                         .filter = UINT32_MAX,
                         .channels = CHANNEL_ALL,
                         .enabled = true};
}

const char *collider_fault(BodyType type, const Shape *shape) {
    return shape->type == SHAPE_MESH && type != BODY_STATIC ? "only a static body can carry a mesh" : NULL;
}

static uint32_t use_shape(World *world, Shape *shape) {
    uint32_t index = map_get(&world->shape_indices, (uintptr_t)shape);
    if (index == NONE) {
        index = slots_take(&world->shape_slots);
        table_cover(&world->shapes, index);
        world->shapes.items[index] = (SharedShape){.shape = shape_retain(shape)};
        map_set(&world->shape_indices, (uintptr_t)shape, index);
    }
    world->shapes.items[index].uses++;
    return index;
}

static void stop_using_shape(World *world, uint32_t index) {
    SharedShape *shared = &world->shapes.items[index];
    if (--shared->uses > 0) return;
    map_remove(&world->shape_indices, (uintptr_t)shared->shape);
    shape_release(shared->shape);
    slots_give_back(&world->shape_slots, index);
}

static bool pose_is_identity(Pose pose) {
    return vec_is_zero(pose.position) && vec_is_zero((Vec3){pose.rotation.x, pose.rotation.y, pose.rotation.z});
}

void colliders_create(World *world, uint32_t body, const ColliderDef *defs, uint32_t count) {
    uint32_t last = NONE;
    for (uint32_t i = 0; i < count; i++) {
        const ColliderDef *def = &defs[i];
        uint32_t index = slots_take(&world->collider_slots);
        table_cover(&world->colliders, index);
        bool own_layer = def->layer != LAYER_OF_BODY;
        // The slot may still be listed as moved from its last life.
        bool moved = collider_at(world, index)->moved;
        *collider_at(world, index) = (Collider){
            .pose = def->pose,
            .shape = use_shape(world, def->shape),
            .body = body,
            .next = NONE,
            .surface = (uint16_t)def->surface,
            .layer = (uint8_t)(own_layer ? def->layer : detail_at(world, body)->layer),
            .own_layer = own_layer,
            .centred = pose_is_identity(def->pose),
            .moved = moved,
            .channels = (uint8_t)def->channels,
            .sensor = def->sensor,
            .enabled = true,
        };
        table_cover(&world->collider_details, index);
        world->collider_details.items[index] = (ColliderDetail){.user_id = def->user_id, .density = def->density};
        *(last == NONE ? &body_at(world, body)->first_collider : &collider_at(world, last)->next) = index;
        last = index;
    }
}

void colliders_destroy(World *world, uint32_t body) {
    EACH_COLLIDER(index, world, body) {
        stop_using_shape(world, collider_at(world, index)->shape);
        slots_give_back(&world->collider_slots, index);
    }
    body_at(world, body)->first_collider = NONE;
}

ColliderDef body_collider(const World *world, BodyId id, uint32_t index) {
    const Collider *collider = collider_at(world, body_at(world, slot_of_id(id))->first_collider);
    for (uint32_t i = 0; i < index; i++) collider = collider_at(world, collider->next);
    return (ColliderDef){
        .shape = collider_shape(world, collider),
        .pose = collider->pose,
        .surface = collider->surface,
        .layer = collider->own_layer ? collider->layer : LAYER_OF_BODY,
        .density = collider_detail(world, collider)->density,
        .user_id = collider_detail(world, collider)->user_id,
    };
}

// Two colliders within the contact margin of each other have overlapping tight bounds.
static Bounds tight_bounds(const World *world, const Collider *collider, const Body *body) {
    Bounds near = shape_bounds(collider_shape(world, collider), collider_pose(collider, body->attitude.rotation));
    return bounds_at(bounds_grow(near, CONTACT_MARGIN / 2), body->position);
}

static Bounds loosen(Bounds tight, const Shape *shape, Vec3 travel) {
    float size = shape->outer_radius;
    Vec3 ahead = vec_scale(travel, TICKS_AHEAD), zero = {0, 0, 0};
    ahead = vec_max(vec_min(ahead, (Vec3){size, size, size}), (Vec3){-size, -size, -size});
    Bounds loose = bounds_grow(tight, float_min(SLACK_SHARE * size, MOST_SLACK));
    return (Bounds){vec_add(loose.low, vec_min(ahead, zero)), vec_add(loose.high, vec_max(ahead, zero))};
}

// Negative if the inner bounds stick out.
static float clearance(Bounds outer, Bounds inner) {
    Vec3 least = vec_min(vec_sub(inner.low, outer.low), vec_sub(outer.high, inner.high));
    return float_min(least.x, float_min(least.y, least.z));
}

void colliders_enter_tree(World *world, uint32_t body) {
    BodyType type = node_at(world, body)->type;
    EACH_COLLIDER(index, world, body) {
        Collider *collider = collider_at(world, index);
        Bounds tight = tight_bounds(world, collider, body_at(world, body));
        collider->bounds = type == BODY_STATIC ? tight : loosen(tight, collider_shape(world, collider), (Vec3){0});
        tree_insert(world->trees[type], index, collider->bounds);
        collider_mark_moved(world, index);
    }
    body_at(world, body)->bounds_due = world->odometers.items[body];
}

void colliders_leave_tree(World *world, uint32_t body) {
    EACH_COLLIDER(index, world, body) tree_remove(world->trees[node_at(world, body)->type], index);
}

void collider_mark_moved(World *world, uint32_t collider) {
    if (collider_at(world, collider)->moved) return;
    collider_at(world, collider)->moved = true;
    array_push(&world->moved_colliders, collider);
}

void colliders_mark_moved(World *world, uint32_t body) {
    EACH_COLLIDER(index, world, body) collider_mark_moved(world, index);
}

void colliders_follow(World *world, uint32_t body, Vec3 travel, IndexArray *escaped) {
    double odometer = world->odometers.items[body];
    if (odometer <= body_at(world, body)->bounds_due) return;
    float least = INFINITY;
    EACH_COLLIDER(index, world, body) {
        Collider *collider = collider_at(world, index);
        Bounds tight = tight_bounds(world, collider, body_at(world, body));
        if (clearance(collider->bounds, tight) < 0) {
            collider->bounds = loosen(tight, collider_shape(world, collider), travel);
            array_push(escaped, index);
        }
        least = float_min(least, clearance(collider->bounds, tight));
    }
    body_at(world, body)->bounds_due = odometer + least;
}
