// What holds between two bodies, but for joints: blocks, following, and the encounters that events have told of.
#include "daemon/physics/image/parts.h"

typedef struct {
    BodyId a, b;
} BlockRow;

static const ColumnForm block_columns[] = {COLUMN(BlockRow, "a", a, U64, ANY_ID),
                                           COLUMN(BlockRow, "b", b, U64, ANY_ID)};
static const TableForm block_table = {TABLE(BlockRow, "blocks", block_columns, 1 << SLOT_BITS)};
static const TableForm block_slot_table = {ID_LIST("block_slots"), .cache = true};
static const TableForm block_order_table = {INDEX_LIST("block_order"), .cache = true};

typedef struct {
    BodyId body;
    FollowDef def;
} FollowRow;

#define FOLLOW(member, ...) COLUMN(FollowRow, #member, def.member, __VA_ARGS__)
static const ColumnForm follow_columns[] = {
    COLUMN(FollowRow, "body", body, U64, ANY_ID),
    FOLLOW(position_leader, U64, ANY_ID),
    FOLLOW(rotation_leader, U64, ANY_ID),
    FOLLOW(offset, F32, WITHIN(IMAGE_REACH)),
    FOLLOW(rotation_offset, F32, UNIT_LENGTH),
    FOLLOW(look_point, F32, WITHIN(IMAGE_REACH)),
    FOLLOW(forward, F32, UNIT_LENGTH),
    FOLLOW(up, F32, UNIT_LENGTH),
    FOLLOW(world_offset, BOOL, ANY_FLAG),
    FOLLOW(looks, BOOL, ANY_FLAG),
};
static const FollowRow plain_follow = {.def = {.rotation_offset = {0, 0, 0, 1}, .forward = {0, 0, 1}, .up = {0, 1, 0}}};
static const TableForm follow_table = {TABLE(FollowRow, "followers", follow_columns, WORLD_MAX_BODIES),
                                       .defaults = &plain_follow};
static const TableForm follow_slot_table = {ID_LIST("follower_slots"), .cache = true};
static const TableForm follow_order_table = {INDEX_LIST("follower_order"), .cache = true};

// In a row, `sensor` is an index within the body `a`.
#define TOUCH(member, ...) COLUMN(Encounter, #member, touch.member, __VA_ARGS__)
static const ColumnForm encounter_columns[] = {
    TOUCH(a, U64, ANY_ID),
    TOUCH(b, U64, ANY_ID),
    TOUCH(collider_a, U32, RANGE(0, WORLD_MAX_COLLIDERS)),
    TOUCH(collider_b, U32, RANGE(0, WORLD_MAX_COLLIDERS)),
    TOUCH(collider_user_id_a, U64, ANY_NUMBER),
    TOUCH(collider_user_id_b, U64, ANY_NUMBER),
    TOUCH(surface_a, U32, ANY_NUMBER),
    TOUCH(surface_b, U32, ANY_NUMBER),
    TOUCH(point, F64, ANY_FINITE),
    TOUCH(normal, F32, WITHIN(2)),
    COLUMN(Encounter, "sensor", sensor, U32, ANY_NUMBER),
    COLUMN(Encounter, "told", told, BOOL, ANY_FLAG),
};
static const Encounter plain_encounter = {.sensor = NONE, .told = true};
static const TableForm encounter_table = {TABLE(Encounter, "encounters", encounter_columns, 1 << SLOT_BITS),
                                          .defaults = &plain_encounter};
static const TableForm encounter_slot_table = {ID_LIST("encounter_slots"), .cache = true};
static const TableForm encounter_order_table = {INDEX_LIST("encounter_order"), .cache = true};

void export_relations(const World *world, Image *image) {
    const Slots *bodies = &world->body_slots;
    Array(BlockRow) blocks = {0};
    EACH_SLOT(index, &world->block_slots) {
        const GraphEnd *ends = &world->blocks.ends.items[(size_t)2 * index];
        array_push(&blocks, (BlockRow){slots_id(bodies, ends[0].node), slots_id(bodies, ends[1].node)});
    }
    image_put_array(image, &block_table, &blocks);
    export_slots(image, &block_slot_table, &world->block_slots);
    export_graph(image, &block_order_table, &world->blocks);

    Array(FollowRow) follows = {0};
    EACH_SLOT(index, &world->follows.slots) {
        const Follow *follow = &world->follows.records.items[index];
        array_push(&follows, (FollowRow){slots_id(bodies, follow->body), follow->def});
    }
    image_put_array(image, &follow_table, &follows);
    export_slots(image, &follow_slot_table, &world->follows.slots);
    export_graph(image, &follow_order_table, &world->follows.graph);

    Array(Encounter) encounters = {0};
    EACH_SLOT(index, &world->encounter_slots) {
        Encounter encounter = world->encounters.items[index];
        if (encounter.sensor != NONE) encounter.sensor = collider_rank(world, encounter.sensor);
        array_push(&encounters, encounter);
    }
    image_put_array(image, &encounter_table, &encounters);
    export_slots(image, &encounter_slot_table, &world->encounter_slots);
    export_graph(image, &encounter_order_table, &world->encounter_graph);
}

static bool are_two_bodies(const Import *import, const TableForm *form, uint32_t row, BodyId a, BodyId b) {
    return import_body(import, form, row, a) && import_body(import, form, row, b) &&
           (a != b || image_refuse(import->image, form, row, "it names one body twice"));
}

static bool import_blocks(const Import *import) {
    World *world = import->world;
    uint32_t count = 0;
    const BlockRow *rows = image_get(import->image, &block_table, &count);
    if (!import_slots(import, &block_slot_table, &world->block_slots)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!are_two_bodies(import, &block_table, i, rows[i].a, rows[i].b)) return false;
        uint32_t a = slot_of_id(rows[i].a), b = slot_of_id(rows[i].b);
        if (graph_seek(&world->blocks, graph_first_of_lesser(&world->blocks, a, b), a, b) != NONE)
            return image_refuse(import->image, &block_table, i, "its bodies are already blocked");
        graph_connect(&world->blocks, slots_take(&world->block_slots), a, b);
    }
    return import_graph(import, &block_order_table, &world->blocks);
}

static bool import_follow(const Import *import, const FollowRow *row, uint32_t index) {
    Follows *follows = &import->world->follows;
    BodyId leaders[] = {row->def.position_leader, row->def.rotation_leader};
    uint32_t body = import_body(import, &follow_table, index, row->body);
    BodyDetail *detail = detail_at(import->world, body);
    if (detail->type != BODY_KINEMATIC || detail->follow || (!leaders[0] && !leaders[1]))
        return image_refuse(import->image, &follow_table, index, "it needs a kinematic body of its own, and a leader");
    detail->follow = slots_take(&follows->slots);
    table_cover(&follows->records, detail->follow);
    follows->records.items[detail->follow] = (Follow){.body = body, .def = row->def};
    for (uint32_t half = 0; half < 2; half++) {
        if (!leaders[half]) continue;
        if (!are_two_bodies(import, &follow_table, index, row->body, leaders[half])) return false;
        graph_connect(&follows->graph, 2 * detail->follow + half, slot_of_id(leaders[half]), body);
    }
    return true;
}

// Visits each follower after its leaders. Those that are never reached lead each other in a circle.
static bool find_carriers(const Import *import) {
    const World *world = import->world;
    const Follows *follows = &world->follows;
    uint32_t *queue = image_allocate(import->image, world->bodies.count, sizeof *queue), count = 0;
    EACH_SLOT(body, &world->body_slots) {
        Follow *follow =
            detail_at(world, body)->follow ? &follows->records.items[detail_at(world, body)->follow] : NULL;
        if (follow) follow->waiting = (follow->def.position_leader != 0) + (follow->def.rotation_leader != 0);
        if (!follow) queue[count++] = body;
    }
    for (uint32_t i = 0; i < count; i++) {
        GRAPH_EACH(end, &follows->graph, queue[i]) {
            Follow *follow = &follows->records.items[graph_edge(end) / 2];
            if (end % 2 != 0 || --follow->waiting > 0) continue;
            uint32_t leader = slot_of_id(follow->def.position_leader);
            uint32_t above = follows->records.items[detail_at(world, leader)->follow].carrier;
            follow->carrier = above ? above : leader;
            queue[count++] = follow->body;
        }
    }
    return count == world->body_slots.live ||
           image_refuse(import->image, &follow_table, NONE, "some follow each other in a circle");
}

static bool import_follows(const Import *import) {
    Follows *follows = &import->world->follows;
    uint32_t count = 0;
    const FollowRow *rows = image_get(import->image, &follow_table, &count);
    if (!import_slots(import, &follow_slot_table, &follows->slots)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!import_follow(import, &rows[i], i)) return false;
    return find_carriers(import) && import_graph(import, &follow_order_table, &follows->graph);
}

static bool import_encounter(const Import *import, Encounter encounter, uint32_t row) {
    World *world = import->world;
    const Touch *touch = &encounter.touch;
    if (!are_two_bodies(import, &encounter_table, row, touch->a, touch->b)) return false;
    uint32_t a = slot_of_id(touch->a), b = slot_of_id(touch->b), index = slots_take(&world->encounter_slots);
    if (touch->surface_a >= world->surfaces.count || touch->surface_b >= world->surfaces.count)
        return image_refuse(import->image, &encounter_table, row, "there is no such surface");
    if (encounter.sensor != NONE && encounter.sensor >= detail_at(world, a)->collider_count)
        return image_refuse(import->image, &encounter_table, row, "there is no collider %u", encounter.sensor);
    if (encounter.sensor != NONE) encounter.sensor = collider_of_rank(world, a, encounter.sensor);
    table_cover(&world->encounters, index);
    world->encounters.items[index] = encounter;
    graph_connect(&world->encounter_graph, index, a, b);
    // The next tick ends it, unless it finds the two still together. It does not look at sleepers' contacts.
    if (!import->caches && (encounter.sensor != NONE || body_is_awake(world, a) || body_is_awake(world, b)))
        array_push(&world->unsettled, pair_key(a, b));
    return true;
}

static bool import_encounters(const Import *import) {
    uint32_t count = 0;
    const Encounter *rows = image_get(import->image, &encounter_table, &count);
    if (!import_slots(import, &encounter_slot_table, &import->world->encounter_slots)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!import_encounter(import, rows[i], i)) return false;
    return import_graph(import, &encounter_order_table, &import->world->encounter_graph);
}

bool import_relations(const Import *import) {
    return import_blocks(import) && import_follows(import) && import_encounters(import) &&
           image_is_sound(import->image);
}
