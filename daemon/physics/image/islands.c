// The caches of islands, and the orders of the islands and the bodies that are awake.
#include "daemon/physics/image/parts.h"

// One for each island, by slot.
typedef struct {
    uint32_t body_count;
    Boost boost;
    bool cut, restless;
} IslandRow;

#define ISLAND(member, ...) COLUMN(IslandRow, #member, member, __VA_ARGS__)
#define BOOST(member, ...) COLUMN(IslandRow, #member, boost.member, __VA_ARGS__)
static const ColumnForm island_columns[] = {
    ISLAND(body_count, U32, RANGE(1, WORLD_MAX_BODIES)),
    ISLAND(cut, BOOL, ANY_FLAG),
    ISLAND(restless, BOOL, ANY_FLAG),
    BOOST(squared_sags, U64, ANY_NUMBER),
    BOOST(rung, U8, RANGE(0, TOP_RUNG)),
    BOOST(foreseen, U8, RANGE(0, TOP_RUNG)),
    BOOST(pressing, U16, ANY_NUMBER),
    BOOST(easy, U16, ANY_NUMBER),
};
const TableForm island_table = {TABLE(IslandRow, "islands", island_columns, WORLD_MAX_BODIES), .cache = true};
const TableForm member_table = {INDEX_LIST("island_bodies"), .cache = true};
static const TableForm slot_table = {ID_LIST("island_slots"), .cache = true};
static const TableForm awake_island_table = {INDEX_LIST("awake_islands"), .cache = true};
static const TableForm awake_body_table = {INDEX_LIST("awake_bodies"), .cache = true};
static const TableForm moving_table = {INDEX_LIST("moving_kinematics"), .cache = true};

void export_islands(const World *world, Image *image) {
    Array(IslandRow) rows = {0};
    IndexArray members = {0};
    EACH_SLOT(index, &world->island_slots) {
        const Island *island = island_at(world, index);
        array_push(&rows, (IslandRow){island->body_count, island->boost, island->cut, island->restless});
        for (uint32_t body = island->first_body; body != NONE; body = node_at(world, body)->next)
            array_push(&members, body);
    }
    image_put_array(image, &island_table, &rows);
    image_put_array(image, &member_table, &members);
    export_slots(image, &slot_table, &world->island_slots);
    image_put(image, &awake_island_table, world->awake_islands.items, world->awake_islands.count);
    image_put(image, &awake_body_table, world->awake_bodies.items, world->awake_bodies.count);
    image_put(image, &moving_table, world->moving_kinematics.items, world->moving_kinematics.count);
}

// Returns how many bodies are dynamic.
static uint32_t dissolve_islands(World *world) {
    slots_free(&world->island_slots);
    world->awake_islands.count = world->awake_bodies.count = world->moving_kinematics.count = 0;
    uint32_t dynamic = 0;
    EACH_SLOT(body, &world->body_slots) {
        node_at(world, body)->island = node_at(world, body)->awake = NONE;
        dynamic += body_is_dynamic(world, body);
    }
    return dynamic;
}

static bool import_members(const Import *import) {
    World *world = import->world;
    uint32_t dynamic = dissolve_islands(world), count = 0, first = 0;
    const IslandRow *rows = image_get(import->image, &island_table, &count);
    const uint32_t *members = image_get_exactly(import->image, &member_table, dynamic);
    if (!members || !import_slots(import, &slot_table, &world->island_slots)) return false;
    for (uint32_t i = 0; i < count; first += rows[i++].body_count) {
        if (rows[i].body_count > dynamic - first)
            return image_refuse(import->image, &island_table, i, "it is too large");
        uint32_t index = island_create(world);
        island_at(world, index)->boost = rows[i].boost;
        island_at(world, index)->cut = rows[i].cut;
        if (rows[i].restless) island_mark_restless(island_at(world, index));
        for (uint32_t k = first + rows[i].body_count; k-- > first;) {
            uint32_t body = members[k];
            if (!slots_in_use(&world->body_slots, body) || !body_is_dynamic(world, body) ||
                node_at(world, body)->island != NONE)
                return image_refuse(import->image, &member_table, k, "it is not a dynamic body without an island");
            island_add_body(world, index, body);
        }
    }
    return first == dynamic || image_refuse(import->image, &island_table, NONE, "some dynamic bodies are in none");
}

static bool import_awake_bodies(const Import *import, const TableForm *form, BodyType type, IndexArray *list) {
    const World *world = import->world;
    uint32_t count = 0;
    const uint32_t *bodies = image_get(import->image, form, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!slots_in_use(&world->body_slots, bodies[i]) || node_at(world, bodies[i])->type != type ||
            body_is_awake(world, bodies[i]))
            return image_refuse(import->image, form, i, "it is no body of that type, or is listed twice");
        node_at(world, bodies[i])->awake = i;
        array_push(list, bodies[i]);
    }
    return image_is_sound(import->image);
}

bool import_islands(const Import *import) {
    World *world = import->world;
    if (!import_members(import) ||
        !import_awake_bodies(import, &awake_body_table, BODY_DYNAMIC, &world->awake_bodies) ||
        !import_awake_bodies(import, &moving_table, BODY_KINEMATIC, &world->moving_kinematics))
        return false;
    uint32_t count = 0;
    const uint32_t *islands = image_get(import->image, &awake_island_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!slots_in_use(&world->island_slots, islands[i]))
            return image_refuse(import->image, &awake_island_table, i, "there is no such island");
        island_list_awake(world, islands[i], true);
    }
    EACH_SLOT(body, &world->body_slots) {
        bool awake = body_is_awake(world, body);
        if (body_is_dynamic(world, body) ? awake != (island_at(world, node_at(world, body)->island)->awake != NONE)
                                         : !awake && detail_at(world, body)->target != NONE)
            return image_refuse(import->image, &awake_body_table, NONE, "it disagrees about the body in slot %u", body);
    }
    return image_is_sound(import->image);
}
