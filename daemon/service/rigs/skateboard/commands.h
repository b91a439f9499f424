// What the commands on skateboards share.
#pragma once

#include "daemon/service/rigs/commands.h"
#include "daemon/service/rigs/skateboard/tuning.h"
#include "daemon/service/rigs/skateboard/type.h"

// Refuses any name but that of its controller's owner, if that has one.
bool check_owner(const Realm *realm, const Rig *rig, const Value *owner, Refusal *refusal);

Handler skateboard_inputs_command, skateboard_states_command;
