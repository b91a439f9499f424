// Between the files of the methods on soft bodies.
#pragma once

#include "daemon/physics/api/soft.h"
#include "daemon/service/command.h"
#include "schemas/entries.h"
#include "schemas/params_soft.h"

// Refuses a rigid body.
bool call_find_soft(const Call *call, const Value *body, BodyId *id);
// Refuses one that is not built, too.
bool call_find_built(const Call *call, const Value *body, BodyId *id);
// Refuses work of so many nanoseconds for each of a built body's particles, if the caller may not take that long.
bool call_affords_particles(const Call *call, BodyId id, uint32_t nanoseconds);

// The particles of a built body that a call names. A zeroed one is empty.
typedef struct {
    BodyId body;
    IndexArray particles;
    Array(Position) positions; // these two have one for each, if they were read and given
    Array(Vec3) velocities;
} Chosen;

// Chooses, acts unless that is refused, and answers with their count.
typedef bool ParticleAction(Call *call, const ParticleParams *params, Chosen *chosen);
bool call_on_particles(Call *call, const ParticleParams *params, ParticleAction *act);

bool chosen_find(Chosen *chosen, const Call *call, const ParticleParams *params);
bool chosen_read_positions(Chosen *chosen, const Call *call, const Value *positions);
bool chosen_read_velocities(Chosen *chosen, const Call *call, const Value *velocities);
// For an array that has not one item for each.
bool chosen_refuse_count(const Chosen *chosen, const Entries *entries, Refusal *refusal);
void chosen_free(Chosen *chosen);

// How many rows the page has that begins at `offset`, of so many in all; and where the next begins, or 0.
uint32_t soft_page_length(const Call *call, const ParticleParams *params, uint32_t all, uint32_t *next);

FabricKind soft_kind(const Realm *realm, BodyId id);
enum { SOFT_STATUS_ENTRIES = 3 };
void put_soft_status(msgpack_packer *out, const Realm *realm, BodyId id);
// The entry `soft` of a body's report.
void put_soft_summary(msgpack_packer *out, const Realm *realm, BodyId id);

Handler soft_get_command, soft_list_command, soft_topology_command;
Handler soft_pin_command, soft_unpin_command, soft_move_pins_command, soft_pins_command;
Handler soft_impulse_command, soft_force_command, soft_particles_command, soft_set_particles_command;
Handler soft_attach_command, soft_detach_command, soft_attachments_command;
