// Vehicles, as scenes and methods give them.
#include "schemas/params_prediction.h"
#include "schemas/tables.h"

#define ZERO DEFAULT(.numbers = {0})
#define TORQUE NUMBER(0, 1e12, "N·m")
#define STIFFNESS NUMBER(0, 1e12, "N/m")
#define INERTIA NUMBER(1e-13, 1e12, "kg·m²")
#define IN_CHASSIS VECTOR(1e4, "m")

const SchemaType schema_differential = {CHOICES("open", "limited", "locked")};
const SchemaType schema_wheel_cast = {CHOICES("ray", "shape")};
const SchemaType schema_axis_input = {KIND_NUMBER, .low = -1, .high = 1};
const SchemaType schema_pedal = {KIND_NUMBER, .low = 0, .high = 1};
const SchemaType schema_torque_share = {KIND_NUMBER, .low = 0, .high = 1};
const SchemaType schema_gear = {KIND_NUMBER, .low = -1, .high = MAX_GEARS};
const SchemaType schema_gear_ratio = {KIND_NUMBER, .low = 1e-3, .high = 1e3};
const SchemaType schema_wheel_torque = {KIND_NUMBER, .low = -1e12, .high = 1e12, .unit = "N·m"};

// clang-format off
#define WHEEL(...) FIELD(WheelParams, __VA_ARGS__)
#define WHEEL_SIZES \
    WHEEL(radius, NUMBER(1e-3, 100, "m"), "Left out, 0.33."), \
    WHEEL(width, NUMBER(1e-3, 100, "m"), "Left out, 0.7 radii."), \
    WHEEL(mass, NUMBER(1e-7, 1e12, "kg"), "Part of the chassis's while it is on. Left out, they share 6% of that.")
#define WHEEL_TUNING \
    WHEEL(inertia, INERTIA, "About its axle. Left out, a solid disc's."), \
    WHEEL(cast, &schema_wheel_cast, "What finds the ground: a ray, or its body's first collider. Left out, a ray."), \
    WHEEL(solid, &type_boolean, "Whether dynamic bodies strike it, and so its chassis. Left out, they pass through."), \
    WHEEL(max_travel, NUMBER(0, 100, "m"), "From where it hangs up to its bump stop. Left out, 0.75 radii."), \
    WHEEL(stiffness, STIFFNESS, "Of its spring. Left out, it rests at 45% of `max_travel`."), \
    WHEEL(damping, NUMBER(0, 1e12, "N·s/m"), "Of its damper. Left out, 0.45 of critical."), \
    WHEEL(friction, NUMBER(0, 100, NULL), \
          "Of sliding on a surface of friction 0.6, and in proportion on others. Left out, 1."), \
    WHEEL(peak_grip, NUMBER(1, 10, NULL), "The peak of its slip curves, over `friction`. Left out, 1.15."), \
    WHEEL(peak_slip_ratio, NUMBER(1e-3, 1, NULL), "Of that peak, in braking and driving. Left out, 0.1."), \
    WHEEL(peak_slip_angle, NUMBER(1e-3, 1, "rad"), "Of that peak, in cornering. Left out, 0.12."), \
    WHEEL(rolling_resistance, NUMBER(0, 10, NULL), "A share of its load, beside the surface's. Left out, 0.015."), \
    WHEEL(max_steer, NUMBER(-1.5, 1.5, "rad"), "At full steering; negative to steer the other way. Left out, 0."), \
    WHEEL(drive, NUMBER(0, 1e3, NULL), "Its weight in sharing the engine's torque. Left out, 1."), \
    WHEEL(brake_torque, TORQUE, "At full `brake`. Left out, it suits its load."), \
    WHEEL(handbrake_torque, TORQUE, "At full `handbrake`. Left out, enough to lock it unless it steers."), \
    WHEEL(break_load, NUMBER(0, 1e12, "N"), "It comes off past this force. At 0, or left out, it never does.")
// clang-format on

static const SchemaField wheel_fields[] = {
    WHEEL(name, &type_name, "Unique in the vehicle, and at most 31 bytes. Left out, `wheel_` and its index."),
    WHEEL(position, IN_CHASSIS, "Of its centre as it hangs, in the chassis's frame.", REQUIRED),
    WHEEL_SIZES,
    WHEEL_TUNING,
};

static const SchemaField wheel_change_fields[] = {
    WHEEL(position, IN_CHASSIS, "Of its centre as it hangs, in the chassis's frame."),
    WHEEL_TUNING,
};

const SchemaType schema_wheel = {FIELDS(wheel_fields), .size = sizeof(WheelParams), .name = "wheel",
                                 .doc = "A vehicle's wheel, with its suspension, its tyre and its brakes."};
const SchemaType schema_every_wheel = {FIELDS_FROM(wheel_fields, 2), .size = sizeof(WheelParams),
                                       .name = "wheel_defaults", .doc = "A wheel without its name and its position."};
const SchemaType schema_wheel_changes = {FIELDS(wheel_change_fields), .size = sizeof(WheelParams),
                                         .name = "wheel_changes",
                                         .doc = "Changes to a wheel. What is left out stays as it is."};

static const SchemaField bar_fields[] = {
    FIELD(AntiRollParams, a, &type_reference, "A wheel's name or index. A wheel has at most one bar.", REQUIRED),
    FIELD(AntiRollParams, b, &type_reference, "Another's.", REQUIRED),
    FIELD(AntiRollParams, stiffness, STIFFNESS, "For the difference of their travels.", REQUIRED),
};

const SchemaType schema_anti_roll_bar = {FIELDS(bar_fields), .size = sizeof(AntiRollParams), .name = "anti_roll_bar",
                                         .doc = "A spring between two wheels' travels."};

#define ENGINE(...) FIELD(EngineParams, __VA_ARGS__)
static const SchemaField engine_fields[] = {
    ENGINE(max_torque, TORQUE, "At first it suits the vehicle's weight and its wheels' radius."),
    ENGINE(torque_curve, LIST(&schema_torque_share, MAX_TORQUE_POINTS),
           "Shares of that, at even steps from rest to `max_speed`. At first [0.6, 0.85, 1, 1, 0.95, 0.8]."),
    ENGINE(idle_speed, NUMBER(0, 1e5, "rad/s"), "Under it the clutch slips. At first 90."),
    ENGINE(max_speed, NUMBER(1e-3, 1e5, "rad/s"), "Its limiter. At first 680."),
    ENGINE(inertia, INERTIA, "Of its flywheel. At first it suits `max_torque`."),
    ENGINE(braking, &schema_torque_share,
           "With the throttle shut at `max_speed`, as a share of `max_torque`. At first 0.15."),
};

const SchemaType schema_engine = {FIELDS(engine_fields), .size = sizeof(EngineParams), .name = "engine",
                                  .doc = "A vehicle's engine. What is left out stays as it is."};

#define GEARBOX(...) FIELD(GearboxParams, __VA_ARGS__)
static const SchemaField gearbox_fields[] = {
    GEARBOX(gears, LIST(&schema_gear_ratio, MAX_GEARS),
            "The forward ratios, falling. At first [3.4, 2.1, 1.45, 1.1, 0.87]."),
    GEARBOX(reverse, &schema_gear_ratio, "At first 3.4."),
    GEARBOX(final_drive, &schema_gear_ratio, "It multiplies them all. At first 3.7."),
    GEARBOX(shift_time, NUMBER(0, 60, "s"), "Without torque, between two forward gears. At first 0.2."),
    GEARBOX(automatic, &type_boolean, "Whether it chooses its own gear. At first it does."),
};

const SchemaType schema_gearbox = {FIELDS(gearbox_fields), .size = sizeof(GearboxParams), .name = "gearbox",
                                   .doc = "A vehicle's gearbox. What is left out stays as it is."};

// clang-format off
#define VEHICLE(...) FIELD(VehicleParams, __VA_ARGS__)
#define THE_VEHICLE VEHICLE(vehicle, &type_reference, "The vehicle.", REQUIRED)
#define FRAME VEHICLE(frame, &type_rotation, "In the chassis's: its +Z is forward, and +Y up.", DEFAULT(.numbers = {0, 0, 0, 1}))
#define WHEELS VEHICLE(wheels, LIST(&schema_wheel, MAX_VEHICLE_WHEELS), "Left out, a car's four, fitted to the chassis.")
#define TUNING \
    VEHICLE(anti_roll_bars, LIST(&schema_anti_roll_bar, MAX_VEHICLE_WHEELS / 2), \
            "All of them. At first a car's four wheels have two, and others none."), \
    VEHICLE(engine, &schema_engine, "It drives the wheels that have a `drive`."), \
    VEHICLE(gearbox, &schema_gearbox, "Between the engine and the differential."), \
    VEHICLE(differential, &schema_differential, "Between all the driven wheels. At first `limited`."), \
    VEHICLE(locking_torque, TORQUE, "The most that a limited one makes two wheels' torques differ by, in gear."), \
    VEHICLE(steer_rate, NUMBER(0, 1e12, "1/s"), "How fast the wheels follow `steering`. At first 4."), \
    VEHICLE(ackermann, NUMBER(0, 1, NULL), "At 0 the steered wheels are parallel. At first 1: all turn about one point."), \
    VEHICLE(cornering_limit, NUMBER(0, 1e4, "m/s²"), \
            "Full steering asks for no more than this; 0 is no limit. At first 10 with a car's four wheels, or 0."), \
    VEHICLE(drag, NUMBER(0, 1e12, "kg/m"), "The air's force over the speed squared. At first 0.45 for the bundled chassis, or 0.")
#define INPUTS \
    VEHICLE(throttle, &schema_axis_input, "In an automatic, one against its motion brakes, and a negative one then reverses."), \
    VEHICLE(steering, &schema_axis_input, "Positive is to the left."), \
    VEHICLE(brake, &schema_pedal, "A share of each wheel's `brake_torque`."), \
    VEHICLE(handbrake, &schema_pedal, "A share of each wheel's `handbrake_torque`."), \
    VEHICLE(gear, &schema_gear, "Of a gearbox that is not automatic: -1 is reverse, and 0 neutral."), \
    VEHICLE(torques, LIST(&schema_wheel_torque, MAX_VEHICLE_WHEELS), "Beside the engine's: one for each wheel, or one for all.")
// clang-format on

static const SchemaField vehicle_fields[] = {
    VEHICLE(name, &type_name, "Unique among the world's rigs.", REQUIRED),
    VEHICLE(position, &type_position,
            "Of a new chassis. The bundled one's origin is on the ground, between its wheels."),
    VEHICLE(rotation, &type_rotation, "Of a new chassis."),
    VEHICLE(velocity, VECTOR(1e5, "m/s"), "Of a new chassis."),
    VEHICLE(layer, &type_name, "Of a new chassis. The wheels start on their chassis's."),
    VEHICLE(user_id, &type_count, "Yours. A new chassis starts with it, and the wheels with their chassis's.", ZERO),
    VEHICLE(chassis, &schema_body, "A new one. Without a shape or colliders, it is the bundled car's, of 1,200 kg."),
    VEHICLE(body, &type_reference, "Or a dynamic body that exists, and is in no rig."),
    FRAME,
    WHEELS,
    VEHICLE(every_wheel, &schema_every_wheel, "What each wheel has where it says nothing itself."),
    TUNING,
    INPUTS,
};

static const SchemaField change_fields[] = {
    THE_VEHICLE,
    VEHICLE(every_wheel, &schema_wheel_changes, "For all of them."),
    VEHICLE(wheels, TYPE(KIND_TABLE, .item = &schema_wheel_changes, .most = MAX_VEHICLE_WHEELS),
            "And then for some, by name."),
    TUNING,
};

static const SchemaField input_fields[] = {THE_VEHICLE, INPUTS};
static const SchemaField definition_fields[] = {FRAME, WHEELS, TUNING};

const SchemaType schema_vehicle = {FIELDS(vehicle_fields), .size = sizeof(VehicleParams), .name = "vehicle",
                                   .doc = "A chassis on wheels. With only a name, it is the bundled car."};
const SchemaType schema_vehicle_changes = {FIELDS(change_fields), .size = sizeof(VehicleParams), .partial = true};
const SchemaType schema_vehicle_input = {FIELDS(input_fields), .size = sizeof(VehicleParams), .partial = true};
const SchemaType schema_vehicle_tick_input = {FIELDS_FROM(input_fields, 1), .size = sizeof(VehicleParams),
                                              .partial = true};
const SchemaType schema_vehicle_definition = {FIELDS(definition_fields), .size = sizeof(VehicleParams)};
