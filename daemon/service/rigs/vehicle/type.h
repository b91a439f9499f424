// The vehicle as a type of rig.
#pragma once

#include "daemon/rigs/vehicle/vehicle.h"
#include "daemon/service/rigs/operations.h"
#include "schemas/params_vehicle.h"

static inline Vehicle *vehicle_of(const Rig *rig) {
    return rig->state;
}

// The chassis is the realm's, and in no rig.
Rig *realm_add_vehicle(Realm *realm, Vehicle vehicle, Text name, uint64_t user_id);
// It logs the event, with the force that broke it off.
void realm_detach_wheel(Realm *realm, Rig *rig, uint32_t index, Vec3 force);
void realm_attach_wheel(Realm *realm, Rig *rig, uint32_t index);
// Takes off the wheels that broke in the last tick, or that something else has unmounted.
void realm_shed_wheels(Realm *realm, Rig *rig);

// The refusal's field is `wheel`.
bool find_wheel_of(const Vehicle *vehicle, Reference wheel, uint32_t *index, Refusal *refusal);

// The operations that its other files have.

enum { VEHICLE_REPORT_ENTRIES = 2 };
void report_vehicle(msgpack_packer *out, const Realm *realm, const Rig *rig);
