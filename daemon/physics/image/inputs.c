// What commands have left to happen: kinematic bodies' moves, held forces, and lifetimes.
#include "daemon/physics/api/soft.h"
#include "daemon/physics/image/parts.h"

// s
#define LONGEST 0x1p54

typedef struct {
    BodyId body;
    MoveTarget target;
} MoveRow;

#define MOVE(member, ...) COLUMN(MoveRow, #member, target.member, __VA_ARGS__)
static const ColumnForm move_columns[] = {
    COLUMN(MoveRow, "body", body, U64, ANY_ID),
    MOVE(position, F64, WITHIN(IMAGE_REACH)),
    MOVE(rotation, F32, UNIT_LENGTH),
    MOVE(seconds, F64, RANGE(0, LONGEST)),
};
static const TableForm move_table = {TABLE(MoveRow, "moves", move_columns, WORLD_MAX_BODIES)};

typedef struct {
    BodyId body;
    HeldForce held;
} ForceRow;

#define FORCE(member, ...) COLUMN(ForceRow, #member, held.member, __VA_ARGS__)
static const ColumnForm force_columns[] = {
    COLUMN(ForceRow, "body", body, U64, ANY_ID),
    FORCE(force, F32, ANY_FINITE),
    FORCE(torque, F32, ANY_FINITE),
    FORCE(point, F32, WITHIN(IMAGE_REACH)),
    FORCE(at_point, BOOL, ANY_FLAG),
    FORCE(seconds, F64, RANGE(0, INFINITY)),
    FORCE(particle, U32, ANY_NUMBER),
};
static const TableForm force_table = {TABLE(ForceRow, "held_forces", force_columns, WORLD_MAX_HELD_FORCES)};

typedef struct {
    BodyId body;
    Lifetime lifetime;
} LifetimeRow;

static const ColumnForm lifetime_columns[] = {
    COLUMN(LifetimeRow, "body", body, U64, ANY_ID),
    COLUMN(LifetimeRow, "end", lifetime.end, F64, RANGE(0, LONGEST)),
    COLUMN(LifetimeRow, "expiry", lifetime.expiry, U32, RANGE(0, EXPIRY_FREEZE)),
};
static const TableForm lifetime_table = {TABLE(LifetimeRow, "lifetimes", lifetime_columns, WORLD_MAX_BODIES)};

void export_inputs(const World *world, Image *image) {
    const Slots *slots = &world->body_slots;
    Array(MoveRow) moves = {0};
    for (uint32_t i = 0; i < world->targets.count; i++)
        array_push(&moves, (MoveRow){slots_id(slots, world->targets.items[i].body), world->targets.items[i]});
    image_put_array(image, &move_table, &moves);
    Array(ForceRow) forces = {0};
    for (uint32_t i = 0; i < world->held_forces.count; i++)
        array_push(&forces, (ForceRow){slots_id(slots, world->held_forces.items[i].body), world->held_forces.items[i]});
    image_put_array(image, &force_table, &forces);
    Array(LifetimeRow) ends = {0};
    for (uint32_t i = 0; i < world->lifetimes.count; i++)
        array_push(&ends, (LifetimeRow){slots_id(slots, world->lifetimes.items[i].body), world->lifetimes.items[i]});
    image_put_array(image, &lifetime_table, &ends);
}

static bool import_moves(const Import *import) {
    World *world = import->world;
    uint32_t count = 0;
    MoveRow *rows = image_get(import->image, &move_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t body = rows[i].target.body = import_body(import, &move_table, i, rows[i].body);
        if (node_at(world, body)->type != BODY_KINEMATIC || detail_at(world, body)->target != NONE)
            return image_refuse(import->image, &move_table, i, "only an enabled, kinematic body has one, and just one");
        detail_at(world, body)->target = i;
        array_push(&world->targets, rows[i].target);
        kinematic_review(world, body);
    }
    return true;
}

static bool import_forces(const Import *import) {
    World *world = import->world;
    uint32_t count = 0;
    ForceRow *rows = image_get(import->image, &force_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t body = rows[i].held.body = import_body(import, &force_table, i, rows[i].body);
        if (!body_is_dynamic(world, body))
            return image_refuse(import->image, &force_table, i, "only an enabled, dynamic body has one");
        if (body_is_hub(world, body) && rows[i].held.particle >= soft_fabric(world, rows[i].body)->particle_count)
            return image_refuse(import->image, &force_table, i, "there is no such particle");
        detail_at(world, body)->held_count++;
        array_push(&world->held_forces, rows[i].held);
    }
    return true;
}

// `first_end` is left at 0, and so the next tick finds it.
static bool import_lifetimes(const Import *import) {
    World *world = import->world;
    uint32_t count = 0;
    LifetimeRow *rows = image_get(import->image, &lifetime_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t body = rows[i].lifetime.body = import_body(import, &lifetime_table, i, rows[i].body);
        if (!body || detail_at(world, body)->lifetime != NONE)
            return image_refuse(import->image, &lifetime_table, i, "its body already has one");
        detail_at(world, body)->lifetime = i;
        array_push(&world->lifetimes, rows[i].lifetime);
    }
    return true;
}

bool import_inputs(const Import *import) {
    return import_moves(import) && import_forces(import) && import_lifetimes(import) && image_is_sound(import->image);
}
