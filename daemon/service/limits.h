// The limits that the configuration can lower, and what things are taken to cost in memory.
#pragma once

#include "daemon/physics/physics.h"
#include "daemon/service/budget.h"
#include "ipc/server.h"
#include "schemas/schema.h"

// Bytes, or counts. docs/operation.md explains each.
typedef struct {
    uint64_t message_size, message_values, nesting;
    uint64_t connections, reply_backlog, queued_replies;
    uint64_t worlds, cosmetic_worlds;
    uint64_t bodies, contacts; // in each world
    uint64_t memory;
} Limits;

Limits limits_default(void);
// Takes those that a map of `schema_limits` gives. It has been checked, or is NULL.
void limits_change(Limits *limits, const msgpack_object *map);
void limits_pack(msgpack_packer *out, const Limits *limits);

ServerLimits limits_for_server(const Limits *limits);

// Those of a new world.
WorldSettings limits_default_settings(const Limits *limits);
// `limits` may be NULL, for none.
bool limits_check_settings(const Limits *limits, const WorldSettings *settings, Refusal *refusal);

// Resident bytes at their peak, as measured and rounded up.
enum {
    WORLD_COST = 8 << 20, // with its thread's stack
    BODY_COST = 1024,     // with its rows in the ring
    COLLIDER_COST = 768,  // with a contact
    JOINT_COST = 768,
    PAIR_COST = 2048,    // with a contact and its events, and room for their arrays to double
    CONTACT_COST = 1024, // of that, what is taken once the contact has formed
    GROWTH_COST = 512,   // for each body that a world has already, since its arrays may double
    BUILD_COST = 12,     // for each byte of a message that holds a hull, a mesh or a heightfield
};

static inline uint64_t objects_cost(uint64_t bodies, uint64_t colliders, uint64_t joints) {
    return bodies * BODY_COST + colliders * COLLIDER_COST + joints * JOINT_COST;
}

// Refuses a method that writes, if memory has all but run out and it is not one that frees some.
bool limits_check_write(Budget *budget, const SchemaMethod *method, Refusal *refusal);
