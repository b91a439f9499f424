// The caches of where things are: odometers, loose bounds, and the colliders that have yet to search for pairs.
#include "daemon/physics/image/parts.h"

// These two have a row for each slot that is in use.

typedef struct {
    double odometer, bounds_due, wake_due;
    Vec3 arm;
} BodyCache;

#define BODY(member, ...) COLUMN(BodyCache, #member, member, __VA_ARGS__)
static const ColumnForm body_columns[] = {
    BODY(odometer, F64, RANGE(0, INFINITY)),
    BODY(bounds_due, F64, ANY_NUMBER),
    BODY(wake_due, F64, ANY_NUMBER),
    BODY(arm, F32, WITHIN(IMAGE_REACH)),
};
const TableForm body_cache_table = {TABLE(BodyCache, "bodies", body_columns, WORLD_MAX_BODIES), .cache = true};

static const ColumnForm collider_columns[] = {{"bounds", 0, sizeof(Bounds), CELL_F32, WITHIN(1e18)}};
const TableForm collider_cache_table = {TABLE(Bounds, "colliders", collider_columns, WORLD_MAX_COLLIDERS),
                                        .cache = true};

// One for each static body, which is not measured again when its colliders change.
#define EXTENT(member, ...) COLUMN(Body, #member, member, __VA_ARGS__)
static const ColumnForm extent_columns[] = {
    EXTENT(reach, F32, RANGE(0, FLT_MAX)),
    EXTENT(turn_reach, F32, ANY_FINITE),
    EXTENT(thickness, F32, RANGE(0, INFINITY)),
    EXTENT(centre, F32, WITHIN(IMAGE_REACH)),
    COLUMN(Body, "spin_scale", attitude.spin_scale, F32, RANGE(1, 100)),
};
const TableForm extent_table = {TABLE(Body, "static_extents", extent_columns, WORLD_MAX_BODIES), .cache = true};

static const TableForm moved_table = {INDEX_LIST("moved_colliders"), .cache = true};

// NULL for a body that follows nothing.
static double *wake_due_of(const World *world, uint32_t body) {
    uint32_t follow = detail_at(world, body)->follow;
    return follow ? &world->follows.records.items[follow].wake_due : NULL;
}

void export_places(const World *world, Image *image) {
    Array(BodyCache) bodies = {0};
    EACH_SLOT(index, &world->body_slots) {
        const double *wake_due = wake_due_of(world, index);
        array_push(&bodies, (BodyCache){world->odometers.items[index], body_at(world, index)->bounds_due,
                                        wake_due ? *wake_due : 0, body_at(world, index)->attitude.arm});
    }
    image_put_array(image, &body_cache_table, &bodies);
    Array(Body) extents = {0};
    EACH_SLOT(index, &world->body_slots) {
        if (detail_at(world, index)->type == BODY_STATIC) array_push(&extents, *body_at(world, index));
    }
    image_put_array(image, &extent_table, &extents);
    Array(Bounds) bounds = {0};
    EACH_SLOT(index, &world->collider_slots) array_push(&bounds, collider_at(world, index)->bounds);
    image_put_array(image, &collider_cache_table, &bounds);
    image_put(image, &moved_table, world->moved_colliders.items, world->moved_colliders.count);
}

static bool import_extents(const Import *import) {
    const World *world = import->world;
    uint32_t count = 0;
    EACH_SLOT(index, &world->body_slots) count += detail_at(world, index)->type == BODY_STATIC;
    const Body *row = image_get_exactly(import->image, &extent_table, count);
    if (!row) return false;
    EACH_SLOT(index, &world->body_slots) {
        if (detail_at(world, index)->type != BODY_STATIC) continue;
        Body *body = body_at(world, index);
        body->reach = row->reach;
        body->turn_reach = row->turn_reach;
        body->thickness = row->thickness;
        body->centre = row->centre;
        body->attitude.spin_scale = row->attitude.spin_scale;
        row++;
    }
    return true;
}

static bool import_bounds(const Import *import) {
    World *world = import->world;
    const Bounds *rows = image_get_exactly(import->image, &collider_cache_table, world->collider_slots.live);
    if (!rows) return false;
    uint32_t row = 0;
    EACH_SLOT(index, &world->collider_slots) {
        Collider *collider = collider_at(world, index);
        collider->bounds = rows[row++];
        if (!collider_in_tree(world, collider)) continue;
        if (!bounds_overlap(collider->bounds, collider->bounds))
            return image_refuse(import->image, &collider_cache_table, row - 1, "`bounds` hold nothing");
        tree_move(world->trees[node_at(world, collider->body)->type], index, collider->bounds);
    }
    for (int type = 0; type < BODY_TYPES; type++) {
        tree_refit(world->trees[type]);
        tree_tidy(world->trees[type]);
        tree_trim(world->trees[type]);
    }
    return true;
}

static bool import_moved(const Import *import) {
    World *world = import->world;
    while (world->moved_colliders.count > 0) collider_at(world, array_pop(&world->moved_colliders))->moved = false;
    uint32_t count = 0;
    const uint32_t *moved = image_get(import->image, &moved_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (moved[i] >= world->colliders.count)
            return image_refuse(import->image, &moved_table, i, "there is no such collider");
        collider_mark_moved(world, moved[i]);
    }
    return image_is_sound(import->image);
}

bool import_places(const Import *import) {
    World *world = import->world;
    const BodyCache *row = image_get_exactly(import->image, &body_cache_table, world->body_slots.live);
    if (!row) return false;
    EACH_SLOT(index, &world->body_slots) {
        world->odometers.items[index] = row->odometer;
        body_at(world, index)->bounds_due = row->bounds_due;
        body_at(world, index)->attitude.arm = row->arm;
        if (wake_due_of(world, index)) *wake_due_of(world, index) = row->wake_due;
        row++;
    }
    return import_extents(import) && import_bounds(import) && import_moved(import);
}
