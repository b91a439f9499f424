// The types of rig. Snapshot files give a type by its place here, so a new one goes last.
#pragma once

// clang-format off
#define EACH_RIG_TYPE(X) \
    X(RIG_RAGDOLL, ragdoll_operations) \
    X(RIG_VEHICLE, vehicle_operations) \
    X(RIG_CHARACTER, character_operations) \
    X(RIG_SKATEBOARD, skateboard_operations)
// clang-format on

#define RIG_ENUMERATOR(type, operations) type,
typedef enum { EACH_RIG_TYPE(RIG_ENUMERATOR) RIG_TYPES } RigType;
#undef RIG_ENUMERATOR
