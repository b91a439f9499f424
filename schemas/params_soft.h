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
    schema_particle_column, schema_pin_column;
extern const SchemaType schema_form, schema_selection, schema_soft_body, schema_soft_changes, schema_soft_summary;

typedef struct {
    Value type, points, segments, size, columns, rows, half_extents, divisions, radius, shape, cell_size, filled;
} FormParams;

#define SOFT_PARAM(name, ...) Value name;

// Of soft.create and soft.set.
typedef struct {
    BodyParams hub;
    Value form, pins, solver, wind;
    SOFT_NUMBERS(SOFT_PARAM)
    SOFT_FLAGS(SOFT_PARAM)
} SoftParams;

#undef SOFT_PARAM

// Of a selection, and of all the methods on particles.
typedef struct {
    Value body;
    Value particles, vertices, region, near, radius, frame;
    Value positions, velocities, seconds, impulse, force;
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
// clang-format on
