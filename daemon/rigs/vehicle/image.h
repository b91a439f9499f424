// Vehicles in an image.
#pragma once

#include "daemon/base/image.h"
#include "daemon/rigs/vehicle/vehicle.h"

// A row is a Vehicle, of whose arrays it has only the count of wheels; and a VehicleWheel, in the vehicles' order.
extern const TableForm vehicle_table, vehicle_wheel_table;

// What those tables cannot check of one that was read from them. Returns NULL if it is sound.
const char *vehicle_fault(const World *world, const Vehicle *vehicle);
