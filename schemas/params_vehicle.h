// What vehicles are decoded into. The tables in vehicles.c and methods_vehicle.c say what each field means.
#pragma once

#include "schemas/schema.h"

enum {
    MAX_VEHICLE_WHEELS = 256,
    MAX_WHEEL_NAME_SIZE = 31,
    MAX_GEARS = 16,
    MAX_TORQUE_POINTS = 16,
    MAX_PAGE_WHEELS = 1 << 18,
};

extern const SchemaType schema_vehicle, schema_vehicle_changes, schema_vehicle_input, schema_wheel, schema_every_wheel,
    schema_wheel_changes, schema_anti_roll_bar, schema_engine, schema_gearbox, schema_differential, schema_wheel_cast,
    schema_vehicle_definition, schema_vehicle_reading, schema_vehicle_column, schema_wheel_column;
extern const SchemaType schema_axis_input, schema_pedal, schema_gear, schema_gear_ratio, schema_torque_share,
    schema_wheel_torque;

// Those that are plain numbers of the same names in the specs.
// clang-format off
#define EACH_WHEEL_NUMBER(DO) \
    DO(radius) DO(width) DO(mass) DO(inertia) DO(max_travel) DO(stiffness) DO(damping) DO(friction) DO(peak_grip) \
    DO(peak_slip_ratio) DO(peak_slip_angle) DO(rolling_resistance) DO(max_steer) DO(drive) DO(brake_torque) \
    DO(handbrake_torque) DO(break_load)
#define EACH_ENGINE_NUMBER(DO) DO(max_torque) DO(inertia) DO(idle_speed) DO(max_speed) DO(braking)
#define EACH_GEARBOX_NUMBER(DO) DO(reverse) DO(final_drive) DO(shift_time)
#define EACH_VEHICLE_NUMBER(DO) DO(locking_torque) DO(steer_rate) DO(ackermann) DO(cornering_limit) DO(drag)
#define DECLARE_VALUE(name) Value name;

typedef struct {
    Value name, position, cast, solid;
    EACH_WHEEL_NUMBER(DECLARE_VALUE)
} WheelParams;

typedef struct {
    Value torque_curve;
    EACH_ENGINE_NUMBER(DECLARE_VALUE)
} EngineParams;

typedef struct {
    Value gears, automatic;
    EACH_GEARBOX_NUMBER(DECLARE_VALUE)
} GearboxParams;

// Of vehicle.create, vehicle.set and vehicle.drive.
typedef struct {
    Value vehicle;
    Value name, position, rotation, velocity, layer, user_id, body, chassis, frame;
    Value wheels, every_wheel, anti_roll_bars, engine, gearbox, differential;
    Value throttle, steering, brake, handbrake, gear, torques;
    EACH_VEHICLE_NUMBER(DECLARE_VALUE)
} VehicleParams;

#undef DECLARE_VALUE
// clang-format on

typedef struct {
    Value a, b, stiffness;
} AntiRollParams;

typedef struct {
    Value vehicle, wheel;
} VehicleWheelParams;

typedef struct {
    Value vehicle, position, rotation, upright, keep_velocity;
} VehicleTeleportParams;

// Each method on many vehicles has some of these.
typedef struct {
    Value vehicles, columns, packed, offset;
    Value throttles, steerings, brakes, handbrakes, gears, torques;
} VehicleBatchParams;
