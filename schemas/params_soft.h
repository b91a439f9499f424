// What soft bodies are decoded into. The tables in softs.c and methods_soft.c say what each field means.
#pragma once

#include "schemas/params.h"
#include "schemas/soft_numbers.h"

enum {
    MAX_SOFT_BODIES = 1 << 16,
    MAX_UNBUILT_BODIES = 1 << 12, // that are pending or refused
    MAX_SOFT_GRIPS = 256,         // in `pins`, and in `attachments`
    MAX_ROPE_POINTS = 1 << 16,
    MAX_SELECTED = 1 << 20, // indices in one list
    MAX_SOFT_PAGE = 1 << 14,
};

// The orders of the choices.
typedef enum { AS_ROPE, AS_GRID, AS_BOX, AS_SPHERE, AS_MESH } FormChoice;
typedef enum { STATUS_PENDING, STATUS_BUILT, STATUS_REFUSED } SoftStatus;
typedef enum { FRAME_WORLD, FRAME_FORM } SelectionFrame;

extern const SchemaType schema_form_type, schema_soft_kind, schema_soft_status, schema_soft_solver,
    schema_particle_column, schema_pin_column, schema_attachment_column;
extern const SchemaType schema_form, schema_selection, schema_attachment, schema_soft_body, schema_soft_changes,
    schema_soft_summary;

typedef struct {
    Value type, points, segments, size, columns, rows, half_extents, divisions, radius, shape, cell_size, filled;
} FormParams;

#define SOFT_PARAM(name, ...) Value name;

// Of soft.create and soft.set.
typedef struct {
    BodyParams hub;
    Value form, pins, attachments, solver, wind;
    SOFT_NUMBERS(SOFT_PARAM)
    SOFT_FLAGS(SOFT_PARAM)
} SoftParams;

#undef SOFT_PARAM

// Of a selection, of an attachment, and of all the methods on particles.
typedef struct {
    Value body;
    Value particles, vertices, region, near, radius, frame;
    Value positions, velocities, seconds, impulse, force;
    Value to, in_parent, stiffness, damping, one_way, anchors;
    Value columns, packed, offset;
} ParticleParams;

// clang-format off
#define PARTICLE(...) FIELD(ParticleParams, __VA_ARGS__)
#define SELECTION_FIELDS \
    PARTICLE(particles, CELLS(u32, 1), "Indices of particles, each once; packed, uint32."), \
    PARTICLE(vertices, CELLS(u32, 1), "Or of a mesh's vertices. Each stands for the particle that moves it most."), \
    PARTICLE(region, LIST(&type_position, 2), "Or the particles in a box, by its low and high corners."), \
    PARTICLE(near, &type_position, "Or the particle that is nearest to a point. With none of these four, all."), \
    PARTICLE(radius, NUMBER(0, 1e5, "m"), "With `near`: and all within so far of that particle."), \
    PARTICLE(frame, TYPE(CHOICES("world", "form")), \
             "Of `region` and `near`. With `form`, they choose by where particles lie at rest.", \
             DEFAULT(.integer = FRAME_WORLD))
#define ATTACHMENT_FIELDS \
    PARTICLE(to, &type_reference, "A rigid body of any type, such as a ragdoll's bone.", REQUIRED), \
    SELECTION_FIELDS, \
    PARTICLE(in_parent, &type_boolean, "In a cosmetic world: `to` is one of the parent's bodies.", \
             DEFAULT(.flag = false)), \
    PARTICLE(stiffness, NUMBER(1e-6, 1e12, "N/m"), "For each particle. Left out, it does not give at all."), \
    PARTICLE(damping, NUMBER(0, 1e12, "N·s/m"), "With a `stiffness`."), \
    PARTICLE(one_way, &type_boolean, "The rigid body feels nothing of the soft one, as with a cape.", \
             DEFAULT(.flag = false))
// clang-format on
