// What the commands on ragdolls share.
#pragma once

#include "daemon/service/rigs/commands.h"
#include "daemon/service/rigs/ragdoll/type.h"

// Refuses a mode that its bones, which may have been changed singly, cannot take.
bool check_ragdoll_mode(const Realm *realm, const Rig *rig, RagdollMode mode, Refusal *refusal);

// With where it is, and its bones.
void report_ragdoll_reading(msgpack_packer *out, const Realm *realm, const Rig *rig);
void report_get_up(msgpack_packer *out, const Ragdoll *ragdoll, const GetUp *plan, StandingRoom room);

Handler ragdoll_create_command, ragdoll_spawn_command;
Handler ragdoll_pose_command, ragdoll_poses_command;
Handler ragdoll_impulse_command, ragdoll_teleport_command, ragdoll_get_up_command;
Handler ragdoll_define_command, ragdoll_undefine_command, ragdoll_definition_command, ragdoll_definitions_command;
