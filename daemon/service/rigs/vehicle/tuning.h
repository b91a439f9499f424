// From params to a vehicle's specs and inputs. Each changes only what is given; after a refusal, throw away what it has
// changed.
#pragma once

#include "daemon/rigs/vehicle/vehicle.h"
#include "daemon/service/values.h"

// `given` is a record of this type, or NULL.
void change_wheel(WheelSpec *spec, const SchemaType *type, const msgpack_object *given);
// All but `wheels` and `every_wheel`.
bool change_vehicle_tuning(VehicleSpec *spec, WheelSpec *wheels, uint32_t count, const VehicleParams *params,
                           Refusal *refusal);

bool find_wheel(const WheelSpec *wheels, uint32_t count, Reference wheel, const char *field, uint32_t *index,
                Refusal *refusal);

// The refusal has no field.
bool check_gear(const GearboxSpec *gearbox, const Value *gear, Refusal *refusal);
bool check_vehicle_input(const VehicleSpec *spec, uint32_t wheel_count, const VehicleParams *params, Refusal *refusal);
// Once that has passed.
void change_vehicle_input(World *world, Vehicle *vehicle, const VehicleParams *params);
