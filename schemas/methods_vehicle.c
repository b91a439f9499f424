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
    {LITERAL("vehicle.destroy"), "Destroy a vehicle, with its chassis and its wheels, on or off.",
     .params = PARAMS(TargetParams, target), .access = ACCESS_WRITE},
    {.summary = NULL},
};
