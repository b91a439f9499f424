#include "daemon/service/rigs/vehicle/type.h"

#include "daemon/base/copy.h"
#include "daemon/rigs/vehicle/image.h"

static_assert(VEHICLE_MAX_WHEELS + 1 <= RIG_MAX_BODIES, "its wheels, and the chassis");

enum { VEHICLES_IN_A_PIECE = 8 };

static void free_state(Rig *rig) {
    vehicle_free(vehicle_of(rig));
}

static void copy_state(Rig *to, const Rig *from) {
    Vehicle *vehicle = vehicle_of(to), old = *vehicle;
    *vehicle = *vehicle_of(from);
    array_copy(&old.wheels, &vehicle->wheels);
    vehicle->wheels = old.wheels;
    vehicle->controls = old.controls;
}

static size_t bytes(const Rig *rig) {
    return array_bytes(&vehicle_of(rig)->wheels);
}

static uint64_t hash(const Rig *rig, uint64_t seed) {
    return vehicle_hash(vehicle_of(rig), seed);
}

static uint32_t list_bodies(const Rig *rig, BodyId bodies[RIG_MAX_BODIES]) {
    const Vehicle *vehicle = vehicle_of(rig);
    bodies[0] = vehicle->chassis;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) bodies[1 + i] = vehicle->wheels.items[i].body;
    return 1 + vehicle->wheels.count;
}

static BodyId main_body(const Rig *rig) {
    return vehicle_of(rig)->chassis;
}

static void plan(const Realm *realm, const Rig *rig) {
    vehicle_plan(realm->world, vehicle_of(rig));
}

static void drive(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    rigs_share_out(realm, rigs, count, pool, VEHICLES_IN_A_PIECE, plan);
    for (uint32_t i = 0; i < count; i++) vehicle_act(realm->world, vehicle_of(&rigs[i]));
}

static void shed_wheels(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    (void)pool;
    for (uint32_t i = 0; i < count; i++) realm_shed_wheels(realm, &rigs[i]);
}

static void stop(Rig *rig) {
    vehicle_let_go(vehicle_of(rig));
}

// Its wheels are followers, which says all.
static const Restraint *restraint(const Rig *rig, bool disabled) {
    (void)rig, (void)disabled;
    return NULL;
}

static void export_states(const Rig *rigs, uint32_t count, Image *image) {
    Array(Vehicle) vehicles = {0};
    Array(VehicleWheel) wheels = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Vehicle *vehicle = vehicle_of(&rigs[i]);
        array_push(&vehicles, *vehicle);
        for (uint32_t k = 0; k < vehicle->wheels.count; k++) array_push(&wheels, vehicle->wheels.items[k]);
    }
    image_put_array(image, &vehicle_table, &vehicles);
    image_put_array(image, &vehicle_wheel_table, &wheels);
}

static bool import_states(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions) {
    (void)definitions;
    const Vehicle *vehicles = image_get_exactly(import->image, &vehicle_table, count);
    uint64_t total = 0;
    for (uint32_t i = 0; vehicles && i < count; i++) total += vehicles[i].wheels.count;
    const VehicleWheel *wheels =
        image_get_exactly(import->image, &vehicle_wheel_table, total < NONE ? (uint32_t)total : NONE);
    if (!vehicles || !wheels) return false;
    for (uint32_t i = 0; i < count; i++) {
        Vehicle *vehicle = vehicle_of(&rigs[i]);
        *vehicle = vehicles[i];
        vehicle->wheels.count = 0;
        for (uint32_t k = 0; k < vehicles[i].wheels.count; k++) array_push(&vehicle->wheels, *wheels++);
        const char *fault = vehicle_fault(import->realm->world, vehicle);
        if (fault) return image_refuse(import->image, &vehicle_table, i, "%s", fault);
    }
    return true;
}

const RigOperations vehicle_operations = {
    .noun = "vehicle",
    .state_size = sizeof(Vehicle),
    .free = free_state,
    .copy = copy_state,
    .bytes = bytes,
    .hash = hash,
    .list_bodies = list_bodies,
    .main_body = main_body,
    .before_step = drive,
    .after_step = shed_wheels,
    .stop = stop,
    .restraint = restraint,
    .report_entries = VEHICLE_REPORT_ENTRIES,
    .report = report_vehicle,
    .export_states = export_states,
    .import = import_states,
};
