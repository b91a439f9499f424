#include "daemon/rigs/vehicle/image.h"

#include "daemon/physics/api/image.h"

#include <string.h>

#define SIZE RANGE(0, 1e12)
#define SHARE RANGE(0, 1)

#define VEHICLE(title, member, ...) COLUMN(Vehicle, title, member, __VA_ARGS__)
#define SPEC(member, ...) VEHICLE(#member, spec.member, __VA_ARGS__)
#define ENGINE(member, ...) VEHICLE("engine_" #member, spec.engine.member, __VA_ARGS__)
#define GEARBOX(member, ...) VEHICLE(#member, spec.gearbox.member, __VA_ARGS__)
#define INPUT(member, ...) VEHICLE(#member, input.member, __VA_ARGS__)
static const ColumnForm vehicle_columns[] = {
    VEHICLE("chassis", chassis, U64, ANY_ID),
    VEHICLE("wheels", wheels.count, U32, RANGE(1, VEHICLE_MAX_WHEELS)),
    SPEC(frame, F32, UNIT_LENGTH),
    SPEC(differential, U32, RANGE(0, DIFFERENTIAL_LOCKED)),
    SPEC(locking_torque, F32, SIZE),
    SPEC(steer_rate, F32, SIZE),
    SPEC(ackermann, F32, SHARE),
    SPEC(cornering_limit, F32, RANGE(0, 1e4)),
    SPEC(drag, F32, SIZE),
    ENGINE(max_torque, F32, SIZE),
    ENGINE(inertia, F32, RANGE(1e-13, 1e12)),
    ENGINE(idle_speed, F32, RANGE(0, 1e5)),
    ENGINE(max_speed, F32, RANGE(1e-3, 1e5)),
    ENGINE(braking, F32, SHARE),
    ENGINE(curve_count, U32, RANGE(1, TORQUE_CURVE_POINTS)),
    ENGINE(torque_curve, F32, SHARE),
    GEARBOX(reverse, F32, RANGE(1e-3, 1e3)),
    GEARBOX(final_drive, F32, RANGE(1e-3, 1e3)),
    GEARBOX(shift_time, F32, RANGE(0, 60)),
    GEARBOX(automatic, U32, ANY_FLAG),
    GEARBOX(gear_count, U32, RANGE(1, VEHICLE_MAX_GEARS)),
    GEARBOX(gears, F32, RANGE(0, 1e3)),
    INPUT(throttle, F32, WITHIN(1)),
    INPUT(steering, F32, WITHIN(1)),
    INPUT(brake, F32, SHARE),
    INPUT(handbrake, F32, SHARE),
    INPUT(gear, U32, ANY_NUMBER),
    VEHICLE("steered", motion.steering, F32, WITHIN(1)),
    VEHICLE("engaged_gear", motion.gear, U32, ANY_NUMBER),
    VEHICLE("shift_left", motion.shift_left, F32, RANGE(0, 60)),
    VEHICLE("engine_speed", motion.engine_speed, F32, RANGE(0, 1e5)),
};
const TableForm vehicle_table = {TABLE(Vehicle, "vehicles", vehicle_columns, WORLD_MAX_BODIES)};

#define WHEEL(member, ...) COLUMN(VehicleWheel, #member, member, __VA_ARGS__)
#define PART(member, ...) COLUMN(VehicleWheel, #member, spec.member, __VA_ARGS__)
static const ColumnForm wheel_columns[] = {
    WHEEL(body, U64, ANY_ID),
    WHEEL(fit, U32, RANGE(0, WHEEL_OFF)),
    WHEEL(torque, F32, WITHIN(1e12)),
    WHEEL(shed_mass, F32, SIZE),
    PART(name, U8, ANY_NUMBER),
    PART(position, F32, WITHIN(1e4)),
    PART(radius, F32, RANGE(1e-3, 100)),
    PART(width, F32, RANGE(1e-3, 100)),
    PART(mass, F32, RANGE(1e-7, 1e12)),
    PART(inertia, F32, RANGE(1e-13, 1e12)),
    PART(max_travel, F32, RANGE(0, 100)),
    PART(stiffness, F32, SIZE),
    PART(damping, F32, SIZE),
    PART(friction, F32, RANGE(0, 100)),
    PART(peak_grip, F32, RANGE(1, 10)),
    PART(peak_slip_ratio, F32, RANGE(1e-3, 1)),
    PART(peak_slip_angle, F32, RANGE(1e-3, 1)),
    PART(rolling_resistance, F32, RANGE(0, 10)),
    PART(max_steer, F32, WITHIN(1.5)),
    PART(drive, F32, RANGE(0, 1e3)),
    PART(brake_torque, F32, SIZE),
    PART(handbrake_torque, F32, SIZE),
    PART(break_load, F32, SIZE),
    PART(anti_roll, F32, SIZE),
    PART(partner, U32, ANY_NUMBER),
    PART(by_shape, U32, ANY_FLAG),
    PART(solid, U32, ANY_FLAG),
};
const TableForm vehicle_wheel_table = {TABLE(VehicleWheel, "vehicle_wheels", wheel_columns, WORLD_MAX_COLLIDERS)};

static const char *drivetrain_fault(const Vehicle *vehicle) {
    const GearboxSpec *gearbox = &vehicle->spec.gearbox;
    if (vehicle->spec.engine.idle_speed >= vehicle->spec.engine.max_speed) return "its engine idles at its limit";
    for (uint32_t i = 0; i < gearbox->gear_count; i++)
        if (gearbox->gears[i] < 1e-4F) return "a gear has no ratio";
    int32_t top = (int32_t)gearbox->gear_count, asked = vehicle->input.gear, engaged = vehicle->motion.gear;
    return asked < -1 || asked > top || engaged < -1 || engaged > top ? "it has no such gear" : NULL;
}

const char *vehicle_fault(const World *world, const Vehicle *vehicle) {
    if (!body_is_or_was(world, vehicle->chassis)) return "it has a chassis that the world never had";
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        const VehicleWheel *wheel = &vehicle->wheels.items[i];
        uint32_t partner = wheel->spec.partner;
        if (!body_is_or_was(world, wheel->body)) return "a wheel has a body that the world never had";
        if (!memchr(wheel->spec.name, 0, WHEEL_NAME_ROOM)) return "a wheel's name is too long";
        if (partner != NONE && (partner >= vehicle->wheels.count || partner == i)) return "a bar has no other end";
        if (!body_exists(world, wheel->body) || !body_is_wheel(world, wheel->body)) continue;
        if (wheel->fit != WHEEL_ON || body_following(world, wheel->body).position_leader != vehicle->chassis)
            return "a wheel is not mounted as it says";
    }
    return drivetrain_fault(vehicle);
}
