// Wheels. All that they carry is named state, so that a sleeping chassis keeps its ground without the caches.
#include "daemon/physics/image/parts.h"

typedef struct {
    BodyId body, ground;
    Wheel wheel;
} WheelRow;

#define DEF(title, member, ...) COLUMN(WheelRow, title, wheel.def.member, __VA_ARGS__)
#define TYRE(member, ...) COLUMN(WheelRow, #member, wheel.def.tyre.member, F32, __VA_ARGS__)
#define ROW(member) COLUMN(WheelRow, #member, wheel.member, F32, ANY_FINITE)
static const ColumnForm wheel_columns[] = {
    COLUMN(WheelRow, "body", body, U64, ANY_ID),
    COLUMN(WheelRow, "ground", ground, U64, ANY_ID),
    DEF("chassis", chassis, U64, ANY_ID),
    DEF("position", mount.position, F32, WITHIN(1e6)),
    DEF("rotation", mount.rotation, F32, UNIT_LENGTH),
    DEF("radius", radius, F32, RANGE(1e-4, 1e4)),
    DEF("inertia", inertia, F32, RANGE(1e-20, 1e30)),
    DEF("max_travel", max_travel, F32, RANGE(0, 1e4)),
    DEF("stiffness", stiffness, F32, RANGE(0, 1e20)),
    DEF("damping", damping, F32, RANGE(0, 1e20)),
    TYRE(friction, RANGE(0, 1e3)),
    TYRE(peak_grip, RANGE(1, 1e3)),
    TYRE(peak_slip_ratio, RANGE(0, 1e3)),
    TYRE(peak_slip_angle, RANGE(0, 1e3)),
    TYRE(rolling_resistance, RANGE(0, 1e3)),
    COLUMN(WheelRow, "surface", wheel.surface, U32, ANY_NUMBER),
    COLUMN(WheelRow, "angle", wheel.angle, F32, WITHIN(8)),
    COLUMN(WheelRow, "steer", wheel.steer, F32, WITHIN(8)),
    COLUMN(WheelRow, "travel", wheel.state.travel, F32, ANY_FINITE),
    COLUMN(WheelRow, "spin", wheel.state.spin, F32, WITHIN(2 * WHEEL_MAX_SPIN)),
    COLUMN(WheelRow, "impulses", wheel.state.impulses, F32, ANY_FINITE),
    ROW(footing),
    ROW(heading),
    ROW(drift),
    ROW(strut),
    ROW(shaft),
    ROW(effort),
};
static const TableForm wheel_table = {TABLE(WheelRow, "wheels", wheel_columns, WORLD_MAX_BODIES)};
static const TableForm slot_table = {ID_LIST("wheel_slots"), .cache = true};
static const TableForm order_table = {INDEX_LIST("wheel_order"), .cache = true};

void export_wheels(const World *world, Image *image) {
    Array(WheelRow) rows = {0};
    EACH_SLOT(index, &world->wheel_slots) {
        const Wheel *wheel = wheel_at(world, index);
        BodyId ground = wheel->ground ? slots_id(&world->body_slots, wheel->ground) : 0;
        array_push(&rows, (WheelRow){slots_id(&world->body_slots, wheel->body), ground, *wheel});
    }
    image_put_array(image, &wheel_table, &rows);
    export_slots(image, &slot_table, &world->wheel_slots);
    export_graph(image, &order_table, &world->wheel_graph);
}

// Returns what is wrong with it, or NULL.
static const char *add_wheel(World *world, const WheelRow *row) {
    BodyId chassis = row->wheel.def.chassis;
    if (!body_exists(world, row->body) || !body_exists(world, chassis)) return "there is no such body";
    FollowDef follow = body_following(world, row->body);
    if (follow.position_leader != chassis || follow.rotation_leader != chassis || body_is_wheel(world, row->body))
        return "it needs a body of its own, which follows its chassis";
    if (row->wheel.surface >= world->surfaces.count) return "there is no such surface";
    uint32_t body = slot_of_id(row->body), ground = slot_of_id(row->ground);
    bool linked = body_is_dynamic(world, slot_of_id(chassis)) && !node_at(world, body)->disabled;
    if (row->ground && (!linked || !body_exists(world, row->ground) || row->ground == chassis))
        return "it cannot be on that ground";

    Wheel *wheel = wheel_create(world, body, &row->wheel.def);
    memcpy(wheel, &row->wheel, offsetof(Wheel, def));
    wheel->angle = row->wheel.angle;
    wheel->steer = row->wheel.steer;
    wheel->surface = row->wheel.surface;
    wheel->linked = linked;
    if (!linked) return NULL;
    link_add(world, &wheel->home, LINK_WHEEL, detail_at(world, body)->wheel, wheel->chassis, 0);
    wheel_change_ground(world, wheel, ground);
    return NULL;
}

bool import_wheels(const Import *import) {
    uint32_t count = 0;
    const WheelRow *rows = image_get(import->image, &wheel_table, &count);
    if (!import_slots(import, &slot_table, &import->world->wheel_slots)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = add_wheel(import->world, &rows[i]);
        if (fault) return image_refuse(import->image, &wheel_table, i, "%s", fault);
    }
    return import_graph(import, &order_table, &import->world->wheel_graph);
}
