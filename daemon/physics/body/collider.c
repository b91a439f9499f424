// The records of colliders, with the shapes and the palettes that they use.
#include "daemon/physics/world/world.h"

#include "daemon/base/memory.h"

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
    return shape->mesh && type == BODY_DYNAMIC ? "only a static or kinematic body can carry a mesh or a heightfield"
                                               : NULL;
}

bool body_can_be_dynamic(const World *world, BodyId id) {
    EACH_COLLIDER(index, world, slot_of_id(id)) {
        if (collider_fault(BODY_DYNAMIC, collider_shape(world, collider_at(world, index)))) return false;
    }
    return true;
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

void palette_review(const World *world, Palette *palette) {
    palette->liquids = (MaterialSet){0};
    for (uint32_t i = 0; i < MATERIALS; i++)
        palette->liquids.bits[i / 64] |= (uint64_t)world->surfaces.items[palette->surfaces[i]].liquid << i % 64;
}

static uint32_t create_palette(World *world, const ColliderDef *def) {
    Palette *palette = memory_allocate(1, sizeof *palette);
    palette->count = def->material_count;
    for (uint32_t i = 0; i < MATERIALS; i++)
        palette->surfaces[i] = i < def->material_count ? def->material_surfaces[i] : def->surface;
    palette_review(world, palette);
    uint32_t index = slots_take(&world->palette_slots);
    table_cover(&world->palettes, index);
    world->palettes.items[index] = palette;
    return index;
}

// It keeps the collider's place in the lists: a slot may even be listed as moved from its last life.
static void define(World *world, uint32_t index, const ColliderDef *def) {
    Collider *collider = collider_at(world, index);
    bool own_layer = def->layer != LAYER_OF_BODY;
    *collider = (Collider){
        .pose = def->pose,
        .shape = use_shape(world, def->shape),
        .body = collider->body,
        .next = collider->next,
        .groups = def->groups,
        .filter = def->filter,
        .surface = (uint16_t)def->surface,
        .tag = (uint16_t)def->tag,
        .layer = (uint8_t)(own_layer ? def->layer : detail_at(world, collider->body)->layer),
        .channels = (uint8_t)def->channels,
        .moved = collider->moved,
        .own_layer = own_layer,
        .centred = pose_is_identity(def->pose),
        .enabled = def->enabled,
        .sensor = def->sensor,
        .has_palette = def->material_count > 0 && def->shape->mesh,
        .is_belt = !vec_is_zero(def->surface_velocity),
        .is_one_way = !vec_is_zero(def->one_way),
    };
    *collider_detail(world, collider) =
        (ColliderDetail){.user_id = def->user_id,
                         .rank = collider_rank(world, index),
                         .density = def->density,
                         .surface_velocity = def->surface_velocity,
                         .one_way = def->one_way,
                         .palette = collider->has_palette ? create_palette(world, def) : NONE};
    world->belts += collider->is_belt;
    world->sensings += collider->sensor;
    world->sensors += collider->sensor;
}

static void release(World *world, const Collider *collider, uint32_t palette) {
    stop_using_shape(world, collider->shape);
    if (palette != NONE) {
        free(world->palettes.items[palette]);
        slots_give_back(&world->palette_slots, palette);
    }
    world->belts -= collider->is_belt;
    world->sensings -= collider->sensor;
    world->sensors -= collider->sensor;
}

static uint64_t rank_key(uint32_t body, uint32_t rank) {
    return (uint64_t)body << 32 | rank;
}

uint32_t collider_of_rank(const World *world, uint32_t body, uint32_t rank) {
    return rank == 0 ? body_at(world, body)->first_collider : map_get(&world->ranked_colliders, rank_key(body, rank));
}

// Puts a collider, or NONE for the end of the list, after those of lower rank.
static void set_rank(World *world, uint32_t body, uint32_t rank, uint32_t collider) {
    if (collider != NONE) world->collider_details.items[collider].rank = rank;
    if (rank == 0) {
        body_at(world, body)->first_collider = collider;
        return;
    }
    collider_at(world, collider_of_rank(world, body, rank - 1))->next = collider;
    if (collider != NONE) map_set(&world->ranked_colliders, rank_key(body, rank), collider);
}

uint32_t collider_create(World *world, uint32_t body, const ColliderDef *def) {
    uint32_t index = slots_take(&world->collider_slots);
    table_cover(&world->colliders, index);
    table_cover(&world->collider_details, index);
    collider_at(world, index)->body = body;
    collider_at(world, index)->next = NONE;
    define(world, index, def);
    set_rank(world, body, detail_at(world, body)->collider_count++, index);
    return index;
}

void colliders_destroy(World *world, uint32_t body, uint32_t first_rank, uint32_t count) {
    if (count == 0) return;
    uint32_t index = collider_of_rank(world, body, first_rank), rank = first_rank;
    for (uint32_t i = 0; i < count; i++, index = collider_at(world, index)->next) {
        release(world, collider_at(world, index), world->collider_details.items[index].palette);
        slots_give_back(&world->collider_slots, index);
    }
    for (; index != NONE; index = collider_at(world, index)->next) set_rank(world, body, rank++, index);
    set_rank(world, body, rank, NONE);
    for (uint32_t *end = &detail_at(world, body)->collider_count; *end > rank;)
        if (--*end > 0) map_remove(&world->ranked_colliders, rank_key(body, *end));
}

void collider_redefine(World *world, uint32_t collider, const ColliderDef *def) {
    Collider old = *collider_at(world, collider);
    uint32_t palette = world->collider_details.items[collider].palette;
    define(world, collider, def);
    release(world, &old, palette);
}

ColliderDef collider_definition(const World *world, uint32_t collider) {
    const Collider *record = collider_at(world, collider);
    const ColliderDetail *detail = collider_detail(world, record);
    const Palette *palette = collider_palette(world, record);
    return (ColliderDef){
        .shape = collider_shape(world, record),
        .pose = record->pose,
        .surface = record->surface,
        .material_surfaces = palette ? palette->surfaces : NULL,
        .material_count = palette ? palette->count : 0,
        .density = detail->density,
        .layer = record->own_layer ? record->layer : LAYER_OF_BODY,
        .groups = record->groups,
        .filter = record->filter,
        .tag = record->tag,
        .channels = record->channels,
        .sensor = record->sensor,
        .enabled = record->enabled,
        .surface_velocity = detail->surface_velocity,
        .one_way = detail->one_way,
        .user_id = detail->user_id,
    };
}
