// The methods of vehicles.
#include "schemas/tables.h"

#define NO DEFAULT(.flag = false)

static const SchemaField target[] = {{LITERAL("vehicle"), &type_reference, "The vehicle.", REQUIRED}};

static const SchemaField create_result[] = {
    OUT("id", &type_count, "The new vehicle.", REQUIRED),
    OUT("bodies", LIST(&type_count, 0), "Its chassis's id, and then its wheels'.", REQUIRED),
};

static const SchemaField list_params[] = {PAGE_OFFSET};
static const SchemaField list_result[] = {
    OUT("vehicles", LIST(&schema_rig_report, 0), "In no fixed order.", REQUIRED),
    PAGE_NEXT,
};

static const SchemaField wheel_params[] = {
    FIELD(VehicleWheelParams, vehicle, &type_reference, "The vehicle.", REQUIRED),
    FIELD(VehicleWheelParams, wheel, &type_reference, "A name or an index.", REQUIRED),
};

static const SchemaField detach_result[] = {OUT("body", &type_count, "The wheel's id.", REQUIRED)};

#define TELEPORT(...) FIELD(VehicleTeleportParams, __VA_ARGS__)
static const SchemaField teleport_params[] = {
    TELEPORT(vehicle, &type_reference, "The vehicle.", REQUIRED),
    TELEPORT(position, &type_position, "Of its chassis."),
    TELEPORT(rotation, &type_rotation, "Of its chassis."),
    TELEPORT(upright, &type_boolean, "Then turn it about its centre of mass until its wheels are down, on its heading.",
             NO),
    TELEPORT(keep_velocity, &type_boolean, "Otherwise it stops, wheels and all. Its velocities turn with it.", NO),
};

#define BATCH(...) FIELD(VehicleBatchParams, __VA_ARGS__)
static const SchemaField inputs_params[] = {
    BATCH(vehicles, CELLS(u64, 1), "Names or ids; packed, uint64.", REQUIRED),
    BATCH(throttles, CELLS(f32, 1), "A float32 each."),
    BATCH(steerings, CELLS(f32, 1), "A float32 each."),
    BATCH(brakes, CELLS(f32, 1), "A float32 each."),
    BATCH(handbrakes, CELLS(f32, 1), "A float32 each."),
    BATCH(gears, CELLS(f32, 1), "A float32 each, which is a whole number."),
    BATCH(torques, CELLS(f32, 1), "A float32 for each wheel of each, in order."),
};

// These are in the order of their methods' results.
const SchemaType schema_vehicle_column = {CHOICES("vehicle", "exists", "chassis", "position", "rotation", "velocity",
                                                  "angular_velocity", "speed", "asleep", "contact", "gear",
                                                  "engine_speed")};
const SchemaType schema_wheel_column = {CHOICES("vehicle", "body", "attached", "position", "rotation", "contact",
                                                "ground", "surface", "point", "normal", "travel", "load", "traction",
                                                "side_force", "slip_ratio", "slip_angle", "spin", "steer")};

#define READ_PARAMS(names)                                                                                             \
    BATCH(vehicles, CELLS(u64, 1), "Names or ids; packed, uint64. Left out, all of the world's."),                     \
        BATCH(columns, LIST(names, 64), "The arrays of the result that are wanted. Left out, all."),                   \
        BATCH(packed, &type_boolean, "Whether to give them as `bin`, rather than as lists.", NO),                      \
        BATCH(offset, INTEGER(0, 1 << 24), "The `next` of the page before.", DEFAULT(.numbers = {0}))

static const SchemaField states_params[] = {READ_PARAMS(&schema_vehicle_column)};
static const SchemaField wheels_params[] = {READ_PARAMS(&schema_wheel_column)};

static const SchemaField states_result[] = {
    PAGE_OF("vehicle"),
    OUT("chassis", CELLS(u64, 1), "uint64. This and the rest are as in `vehicle.get`, with zeros for nil."),
    MOTION_COLUMNS,
    OUT("contact", CELLS(bool, 1), "uint8, or boolean: whether any wheel has contact."),
    OUT("gear", CELLS(i8, 1), "int8: that it is in."),
    OUT("engine_speed", CELLS(f32, 1), "float32."),
};

static const SchemaField wheels_result[] = {
    OUT("tick", &type_count, "That the answer is from.", REQUIRED),
    OUT("count", &type_count, "Of the wheels on this page.", REQUIRED),
    PAGE_NEXT,
    OUT("vehicle", CELLS(u64, 1), "uint64: the id of the wheel's vehicle."),
    OUT("body", CELLS(u64, 1), "uint64. This and the rest are as in `vehicle.get`, with zeros for nil."),
    OUT("attached", CELLS(bool, 1), "uint8, or boolean."),
    OUT("position", CELLS(f64, 3), "3 float64."),
    OUT("rotation", CELLS(f32, 4), "4 float32."),
    OUT("contact", CELLS(bool, 1), "uint8, or boolean."),
    OUT("ground", CELLS(u64, 1), "uint64."),
    OUT("surface", CELLS(u32, 1), "uint32: its index, as `surface.list` gives it."),
    OUT("point", CELLS(f64, 3), "3 float64."),
    OUT("normal", CELLS(f32, 3), "3 float32."),
    OUT("travel", CELLS(f32, 1), "float32."),
    OUT("load", CELLS(f32, 1), "float32."),
    OUT("traction", CELLS(f32, 1), "float32."),
    OUT("side_force", CELLS(f32, 1), "float32."),
    OUT("slip_ratio", CELLS(f32, 1), "float32."),
    OUT("slip_angle", CELLS(f32, 1), "float32."),
    OUT("spin", CELLS(f32, 1), "float32."),
    OUT("steer", CELLS(f32, 1), "float32."),
};

const SchemaMethod vehicle_methods[] = {
    {LITERAL("vehicle.create"), "Make a vehicle.",
     "Its chassis and its wheels are bodies, with names such as `NAME.chassis` and `NAME.front_left`.", &schema_vehicle,
     RESULT(create_result), .access = ACCESS_WRITE},
    {LITERAL("vehicle.drive"), "Work a vehicle's throttle, steering, brakes, gear or wheels' torques.",
     "Each holds until it is changed, and starts at 0.", &schema_vehicle_input, .access = ACCESS_WRITE},
    {LITERAL("vehicle.get"), "Get a vehicle's motion, inputs, engine and wheels.",
     .params = PARAMS(TargetParams, target), .result = &schema_vehicle_reading},
    {LITERAL("vehicle.list"), "List the vehicles.", .params = PARAMS(ListParams, list_params),
     .result = RESULT(list_result), .heavy = true},
    {LITERAL("vehicle.set"), "Tune a vehicle, or its wheels.", "Only the fields that are given change.",
     &schema_vehicle_changes, .access = ACCESS_WRITE},
    {LITERAL("vehicle.definition"), "Get a vehicle's wheels and tuning, as `vehicle.create` takes them.",
     .params = PARAMS(TargetParams, target), .result = &schema_vehicle_definition},
    {LITERAL("vehicle.teleport"), "Move a vehicle at once, or put it back on its wheels.",
     .params = PARAMS(VehicleTeleportParams, teleport_params), .access = ACCESS_WRITE},
    {LITERAL("vehicle.detach_wheel"), "Take a wheel off.",
     "Its body turns dynamic, keeps its spin, and takes its mass from the chassis.",
     PARAMS(VehicleWheelParams, wheel_params), RESULT(detach_result), .access = ACCESS_WRITE},
    {LITERAL("vehicle.attach_wheel"), "Put a wheel back, from wherever it is.",
     .params = PARAMS(VehicleWheelParams, wheel_params), .access = ACCESS_WRITE},
    {LITERAL("vehicle.set_inputs"), "Drive many vehicles.",
     "Each array is a list, little-endian `bin` or base64, with an item for each of up to 65,536 entries or one for "
     "all. What is left out stays as it is. If any entry is refused, none is applied.",
     PARAMS(VehicleBatchParams, inputs_params), .access = ACCESS_WRITE},
    {LITERAL("vehicle.states"), "Get many vehicles' motions, as columns.",
     "With authority a page has the vehicles of about 262,144 wheels; without, it can be shorter.",
     PARAMS(VehicleBatchParams, states_params), RESULT(states_result), .heavy = true},
    {LITERAL("vehicle.wheels"), "Get many vehicles' wheels, as columns.",
     "Each vehicle's are together and in order. Its pages are those of `vehicle.states`.",
     PARAMS(VehicleBatchParams, wheels_params), RESULT(wheels_result), .heavy = true},
    {LITERAL("vehicle.destroy"), "Destroy a vehicle, with its chassis and its wheels, on or off.",
     .params = PARAMS(TargetParams, target), .access = ACCESS_WRITE},
    {.summary = NULL},
};
