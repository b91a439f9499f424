// Bodies and their colliders.
#include "daemon/physics/api/columns.h"
#include "daemon/physics/image/parts.h"

typedef struct {
    BodyId id;
    BodyDef def;
    BodyOptions options;
    MassOverrides overrides;
} BodyRow;

#define BODY(member, ...) COLUMN(BodyRow, #member, def.member, __VA_ARGS__)
#define OPTION(member, ...) COLUMN(BodyRow, #member, options.member, __VA_ARGS__)
#define OVERRIDE(member, ...) COLUMN(BodyRow, #member, overrides.member, __VA_ARGS__)
static const ColumnForm body_columns[] = {
    COLUMN(BodyRow, "id", id, U64, ANY_ID),
    BODY(type, U32, RANGE(0, BODY_DYNAMIC)),
    BODY(position, F64, WITHIN(IMAGE_REACH)),
    BODY(rotation, F32, UNIT_LENGTH),
    BODY(velocity, F32, WITHIN(IMAGE_SPEED)),
    BODY(angular_velocity, F32, WITHIN(IMAGE_SPEED)),
    BODY(mass, F32, RANGE(0, 1e30)),
    DAMPING_COLUMNS(BODY),
    BODY(asleep, BOOL, ANY_FLAG),
    BODY(disabled, BOOL, ANY_FLAG),
    BODY(layer, U32, RANGE(0, WORLD_LAYERS - 1)),
    BODY(user_id, U64, ANY_NUMBER),
    BODY(collider_count, U32, RANGE(0, WORLD_MAX_COLLIDERS)),
    OPTION_COLUMNS(OPTION),
    OVERRIDE(has_centre, BOOL, ANY_FLAG),
    OVERRIDE(centre, F32, WITHIN(IMAGE_REACH)),
    OVERRIDE(has_inertia, BOOL, ANY_FLAG),
    OVERRIDE(inertia, F32, ANY_FINITE),
    OPTION(steered, BOOL, ANY_FLAG),
};
static const BodyRow plain_body = {.def = {.type = BODY_DYNAMIC, .rotation = {0, 0, 0, 1}, .collider_count = 1},
                                   .options = {.gravity_scale = 1, .sleep_speed = -1, .sleep_delay = -1}};
static const TableForm body_table = {TABLE(BodyRow, "bodies", body_columns, WORLD_MAX_BODIES), .defaults = &plain_body};
static const TableForm next_body_table = {ID_LIST("next_body_ids")};

// They are in the order of their bodies.
typedef struct {
    uint32_t shape;
    ColliderDef def;
    Bytes material_surfaces;
} ColliderRow;

#define COLLIDER(member, ...) COLUMN(ColliderRow, #member, def.member, __VA_ARGS__)
static const ColumnForm collider_columns[] = {
    COLUMN(ColliderRow, "shape", shape, U32, ANY_NUMBER),
    COLUMN(ColliderRow, "position", def.pose.position, F32, WITHIN(IMAGE_REACH)),
    COLUMN(ColliderRow, "rotation", def.pose.rotation, F32, UNIT_LENGTH),
    COLUMN(ColliderRow, "material_surfaces", material_surfaces, BYTES, RANGE(0, sizeof(uint32_t[MATERIALS]))),
    COLLIDER(surface, U32, ANY_NUMBER),
    COLLIDER(density, F32, RANGE(1e-30, 1e30)),
    COLLIDER(layer, U32, RANGE(0, LAYER_OF_BODY)),
    COLLIDER(groups, U32, ANY_NUMBER),
    COLLIDER(filter, U32, ANY_NUMBER),
    COLLIDER(tag, U32, RANGE(0, WORLD_MAX_TAGS - 1)),
    COLLIDER(channels, U32, RANGE(0, CHANNEL_ALL)),
    COLLIDER(sensor, BOOL, ANY_FLAG),
    COLLIDER(enabled, BOOL, ANY_FLAG),
    COLLIDER(surface_velocity, F32, WITHIN(1e5)),
    COLLIDER(one_way, F32, WITHIN(2)),
    COLLIDER(user_id, U64, ANY_NUMBER),
};
static const ColliderRow plain_collider = {.def = {.pose.rotation = {0, 0, 0, 1},
                                                   .density = 1000,
                                                   .layer = LAYER_OF_BODY,
                                                   .groups = UINT32_MAX,
                                                   .filter = UINT32_MAX,
                                                   .channels = CHANNEL_ALL,
                                                   .enabled = true}};
static const TableForm collider_table = {TABLE(ColliderRow, "colliders", collider_columns, WORLD_MAX_COLLIDERS - 1),
                                         .defaults = &plain_collider};
static const TableForm collider_slot_table = {ID_LIST("collider_slots"), .cache = true};

static BodyRow row_of(const World *world, uint32_t body) {
    BodyState state = body_state(world, slots_id(&world->body_slots, body));
    const BodyDetail *detail = detail_at(world, body);
    BodyDef def = {.type = detail->type,
                   .position = state.position,
                   .rotation = state.rotation,
                   .velocity = state.velocity,
                   .angular_velocity = state.angular_velocity,
                   .mass = detail->given_mass,
                   .linear_damping = body_at(world, body)->velocity.linear_damping,
                   .angular_damping = body_at(world, body)->velocity.angular_damping,
                   .asleep = state.asleep,
                   .disabled = state.disabled,
                   .layer = detail->layer,
                   .user_id = state.user_id,
                   .collider_count = detail->collider_count};
    return (BodyRow){state.id, def, detail->options, body_mass_overrides(world, state.id)};
}

void export_bodies(const World *world, Image *image, ShapeList *shapes) {
    Array(BodyRow) bodies = {0};
    Array(ColliderRow) colliders = {0};
    KeyArray next_ids = {0}, collider_ids = {0};
    EACH_SLOT(body, &world->body_slots) {
        array_push(&bodies, row_of(world, body));
        EACH_COLLIDER(index, world, body) {
            ColliderDef def = collider_definition(world, index);
            Bytes surfaces = {def.material_surfaces, def.material_count * (uint32_t)sizeof(uint32_t)};
            array_push(&colliders, (ColliderRow){shape_list_row(shapes, def.shape), def, surfaces});
            array_push(&collider_ids, slots_id(&world->collider_slots, index));
        }
    }
    list_next_ids(&world->body_slots, &next_ids);
    list_next_ids(&world->collider_slots, &collider_ids);
    image_put_array(image, &body_table, &bodies);
    image_put_array(image, &next_body_table, &next_ids);
    image_put_array(image, &collider_table, &colliders);
    image_put_array(image, &collider_slot_table, &collider_ids);
}

static bool read_collider(const Import *import, const ColliderRow *row, uint32_t index, BodyType type,
                          ColliderDef *def) {
    Image *image = import->image;
    if (row->shape >= import->shapes->shapes.count)
        return image_refuse(image, &collider_table, index, "there is no shape %u", row->shape);
    *def = row->def;
    def->shape = import->shapes->shapes.items[row->shape];
    const char *fault = collider_fault(type, def->shape);
    if (fault) return image_refuse(image, &collider_table, index, "%s", fault);
    if (def->layer >= WORLD_LAYERS && def->layer != LAYER_OF_BODY)
        return image_refuse(image, &collider_table, index, "there is no layer %u", def->layer);
    uint32_t highest = def->surface;
    def->material_count = row->material_surfaces.size / sizeof(uint32_t);
    if (def->material_count > 0) {
        uint32_t *surfaces = image_allocate(image, row->material_surfaces.size, 1);
        def->material_surfaces = memcpy(surfaces, row->material_surfaces.data, row->material_surfaces.size);
        for (uint32_t i = 0; i < def->material_count; i++) highest = surfaces[i] > highest ? surfaces[i] : highest;
    }
    return highest < import->world->surfaces.count ||
           image_refuse(image, &collider_table, index, "there is no surface %u", highest);
}

static bool has_usable_mass(const World *world, uint32_t body) {
    const BodyInertia *inertia = &body_at(world, body)->inertia;
    if (!isfinite(body_at(world, body)->reach)) return false;
    return detail_at(world, body)->type != BODY_DYNAMIC ||
           (inertia->inverse_mass > 0 && inertia->inverse_moment >= 0 &&
            isfinite(inertia->inverse_mass + inertia->inverse_moment + inertia->excess_x + inertia->excess_z +
                     inertia->principal.w));
}

static bool create_body(const Import *import, const BodyRow *row, uint32_t index, const ColliderDef *colliders) {
    BodyDef def = row->def;
    def.options = &row->options;
    def.overrides = &row->overrides;
    def.colliders = colliders;
    uint32_t body = slot_of_id(body_create(import->world, &def));
    // Even a zero keeps its sign.
    if (def.type != BODY_STATIC) {
        body_at(import->world, body)->velocity.linear = def.velocity;
        body_at(import->world, body)->velocity.angular = def.angular_velocity;
    }
    return has_usable_mass(import->world, body) ||
           image_refuse(import->image, &body_table, index, "its mass or its inertia is not one that a body can have");
}

// Lists may name slots that are empty.
static void cover_all_slots(World *world) {
    uint32_t bodies = slots_end(&world->body_slots), colliders = slots_end(&world->collider_slots);
    if (bodies > 0) {
        table_cover(&world->bodies, bodies - 1);
        table_cover(&world->nodes, bodies - 1);
        table_cover(&world->details, bodies - 1);
        table_cover(&world->odometers, bodies - 1);
    }
    if (colliders == 0) return;
    table_cover(&world->colliders, colliders - 1);
    table_cover(&world->collider_details, colliders - 1);
}

bool import_bodies(const Import *import) {
    World *world = import->world;
    uint32_t count = 0;
    const BodyRow *bodies = image_get(import->image, &body_table, &count);
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += bodies[i].def.collider_count;
    const ColliderRow *colliders =
        image_get_exactly(import->image, &collider_table, total < NONE ? (uint32_t)total : NONE);
    if (!colliders || !import_ids(import, &body_table, bodies, count, &next_body_table, &world->body_slots) ||
        !import_slots(import, &collider_slot_table, &world->collider_slots))
        return false;
    cover_all_slots(world);
    ColliderDef *defs = image_allocate(import->image, total, sizeof *defs);
    for (uint32_t i = 0, first = 0; i < count; first += bodies[i++].def.collider_count) {
        for (uint32_t k = first; k < first + bodies[i].def.collider_count; k++)
            if (!read_collider(import, &colliders[k], k, bodies[i].def.type, &defs[k])) return false;
        if (!create_body(import, &bodies[i], i, defs + first)) return false;
    }
    return true;
}
