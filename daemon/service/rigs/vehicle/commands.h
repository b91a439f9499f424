// What the commands on vehicles share.
#pragma once

#include "daemon/service/rigs/commands.h"
#include "daemon/service/rigs/vehicle/tuning.h"
#include "daemon/service/rigs/vehicle/type.h"

// With its motion, its inputs and its wheels.
void report_vehicle_reading(msgpack_packer *out, const Realm *realm, const Rig *rig);
void report_vehicle_definition(msgpack_packer *out, const Vehicle *vehicle);
// Of a chassis or a wheel, which may have been destroyed.
BodyState vehicle_part_state(const World *world, BodyId body);

bool vehicle_inputs_command(Call *call, const void *given);
bool vehicle_states_command(Call *call, const void *given);
bool vehicle_wheels_command(Call *call, const void *given);
