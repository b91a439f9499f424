// Vehicles, as `get`, `list`, `definition` and `world.describe` give them.
#include "daemon/service/commands/reports.h"
#include "daemon/service/realm/public_id.h"
#include "daemon/service/rigs/vehicle/commands.h"

void report_vehicle(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const Vehicle *vehicle = vehicle_of(rig);
    uint32_t count = 0;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++)
        count += vehicle->wheels.items[i].fit == WHEEL_ON && realm_has_body(realm, vehicle->wheels.items[i].body);
    put_id(out, "chassis", realm_has_body(realm, vehicle->chassis) ? vehicle->chassis : 0);
    put_list(out, "wheel_bodies", count);
    for (const VehicleWheel *wheel = vehicle->wheels.items; wheel < vehicle->wheels.items + vehicle->wheels.count;
         wheel++)
        if (wheel->fit == WHEEL_ON && realm_has_body(realm, wheel->body)) msgpack_pack_uint64(out, wheel->body);
}

// A body that is gone reads as at rest at the origin.
BodyState vehicle_part_state(const World *world, BodyId body) {
    return body_exists(world, body) ? body_state(world, body) : (BodyState){.rotation = QUAT_IDENTITY};
}

static void put_ground(msgpack_packer *out, const Realm *realm, const WheelReading *reading) {
    put_flag(out, "contact", reading->ground);
    put_id(out, "ground", public_id(realm, reading->ground));
    put_flag(out, "ground_in_parent", is_in_parent(realm, reading->ground));
    if (reading->ground) {
        put_text(out, "surface", directory_name(&realm->catalog.surfaces, reading->surface));
        put_position(out, "point", reading->point);
        put_vec(out, "normal", reading->normal);
    } else {
        put_nil(out, "surface");
        put_nil(out, "point");
        put_nil(out, "normal");
    }
}

static void pack_wheel(msgpack_packer *out, const Realm *realm, const VehicleWheel *wheel) {
    WheelStatus status = vehicle_wheel_status(realm->world, wheel);
    BodyState body = vehicle_part_state(realm->world, wheel->body);
    msgpack_pack_map(out, 20);
    put_string(out, "name", wheel->spec.name);
    put_id(out, "body", body.id);
    put_flag(out, "attached", vehicle_has_wheel_on(realm->world, wheel));
    put_position(out, "position", body.position);
    put_quat(out, "rotation", body.rotation);
    put_ground(out, realm, &status.reading);
    put_float(out, "travel", status.reading.travel);
    put_float(out, "load", status.reading.load);
    put_float(out, "traction", status.reading.along);
    put_float(out, "side_force", status.reading.across);
    put_float(out, "slip_ratio", status.slip_ratio);
    put_float(out, "slip_angle", status.slip_angle);
    put_float(out, "spin", status.spin);
    put_float(out, "steer", status.steer);
    put_float(out, "torque", wheel->torque);
}

void report_vehicle_reading(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    const Vehicle *vehicle = vehicle_of(rig);
    BodyState chassis = vehicle_part_state(realm->world, vehicle->chassis);
    report_rig(out, realm, rig->id, 14);
    put_position(out, "position", chassis.position);
    put_quat(out, "rotation", chassis.rotation);
    put_vec(out, "velocity", chassis.velocity);
    put_vec(out, "angular_velocity", chassis.angular_velocity);
    put_float(out, "speed", vehicle_speed(realm->world, vehicle));
    put_flag(out, "asleep", chassis.asleep);
    put_float(out, "throttle", vehicle->input.throttle);
    put_float(out, "steering", vehicle->input.steering);
    put_float(out, "brake", vehicle->input.brake);
    put_float(out, "handbrake", vehicle->input.handbrake);
    pack_string(out, "gear");
    msgpack_pack_int32(out, vehicle->motion.gear);
    put_flag(out, "shifting", vehicle->motion.shift_left > 0);
    put_float(out, "engine_speed", vehicle->motion.engine_speed);
    put_list(out, "wheels", vehicle->wheels.count);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) pack_wheel(out, realm, &vehicle->wheels.items[i]);
}

// NOLINTBEGIN(bugprone-macro-parentheses): they are parts of a sum, and of a list of statements
#define COUNT(name) +1
#define PUT(name) put_float(out, #name, spec->name);
// NOLINTEND(bugprone-macro-parentheses)

static void pack_wheel_spec(msgpack_packer *out, const WheelSpec *spec) {
    msgpack_pack_map(out, 4 EACH_WHEEL_NUMBER(COUNT));
    put_string(out, "name", spec->name);
    put_vec(out, "position", spec->position);
    put_string(out, "cast", schema_wheel_cast.choices[spec->by_shape]);
    put_flag(out, "solid", spec->solid);
    EACH_WHEEL_NUMBER(PUT)
}

static void put_engine(msgpack_packer *out, const EngineSpec *spec) {
    put_map(out, "engine", 1 EACH_ENGINE_NUMBER(COUNT));
    put_floats(out, "torque_curve", spec->torque_curve, spec->curve_count);
    EACH_ENGINE_NUMBER(PUT)
}

static void put_gearbox(msgpack_packer *out, const GearboxSpec *spec) {
    put_map(out, "gearbox", 2 EACH_GEARBOX_NUMBER(COUNT));
    put_floats(out, "gears", spec->gears, spec->gear_count);
    put_flag(out, "automatic", spec->automatic);
    EACH_GEARBOX_NUMBER(PUT)
}

// Each is given with its later wheel.
static void put_bars(msgpack_packer *out, const VehicleWheel *wheels, uint32_t wheel_count) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < wheel_count; i++) count += wheels[i].spec.partner < i;
    put_list(out, "anti_roll_bars", count);
    for (uint32_t i = 0; i < wheel_count; i++) {
        if (wheels[i].spec.partner >= i) continue;
        msgpack_pack_map(out, 3);
        put_string(out, "a", wheels[wheels[i].spec.partner].spec.name);
        put_string(out, "b", wheels[i].spec.name);
        put_float(out, "stiffness", wheels[i].spec.anti_roll);
    }
}

void report_vehicle_definition(msgpack_packer *out, const Vehicle *vehicle) {
    const VehicleSpec *spec = &vehicle->spec;
    msgpack_pack_map(out, 6 EACH_VEHICLE_NUMBER(COUNT));
    put_quat(out, "frame", spec->frame);
    put_list(out, "wheels", vehicle->wheels.count);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) pack_wheel_spec(out, &vehicle->wheels.items[i].spec);
    put_bars(out, vehicle->wheels.items, vehicle->wheels.count);
    put_engine(out, &spec->engine);
    put_gearbox(out, &spec->gearbox);
    put_string(out, "differential", schema_differential.choices[spec->differential]);
    EACH_VEHICLE_NUMBER(PUT)
}
