// A world to try things in, and short ways to fill it. Like all of this folder, it needs no library but the engine.
#pragma once

#include "daemon/base/array.h"
#include "daemon/base/turn.h"
#include "daemon/physics/physics.h"

#define GRAVITY 9.81

typedef Array(Event) EventLog;

typedef struct {
    World *world;
    Pool *pool;
    Stepper *stepper;
    EventLog *log;     // all that has happened
    uint32_t surfaces; // added by lab_surface
} Lab;

// At the default settings, on one thread.
Lab lab_open(void);
Lab lab_open_with(uint32_t threads, Simd simd);
// Without sleep, and so without its help in keeping things still.
Lab lab_open_sleepless(void);
Lab lab_open_weightless(void);
void lab_free(Lab *lab);
void lab_run(Lab *lab, uint32_t ticks);

// These take over the shape's reference.
BodyId lab_add(Lab *lab, BodyDef def, Shape *shape);
BodyId lab_dynamic(Lab *lab, Shape *shape, Position position);
BodyId lab_static(Lab *lab, Shape *shape, Position position);
BodyId lab_add_with(Lab *lab, BodyDef def, ColliderDef collider);

// Adds a surface, and returns its index.
uint32_t lab_surface(Lab *lab, Surface surface);

// Changes one field of a body's options, or of its first collider.
#define LAB_SET_OPTION(lab, body, field, ...)                                                                          \
    do {                                                                                                               \
        BodyOptions edited = body_options((lab)->world, body);                                                         \
        edited.field = __VA_ARGS__;                                                                                    \
        body_set_options((lab)->world, body, &edited);                                                                 \
    } while (0)
#define LAB_SET_COLLIDER(lab, body, field, ...)                                                                        \
    do {                                                                                                               \
        ColliderDef edited = body_collider((lab)->world, body, 0);                                                     \
        edited.field = __VA_ARGS__;                                                                                    \
        body_set_collider((lab)->world, body, 0, &edited);                                                             \
    } while (0)

// The event sink of a lab's world, with its log.
void lab_note_event(void *log, const Event *event);
uint32_t lab_count(const Lab *lab, EventType type);

// A wide slab whose top is the plane y = 0.
BodyId lab_floor(Lab *lab);
// One metre on a side.
Shape *lab_cube(void);
// A level square of cells * cells, about the origin.
Shape *lab_grid(uint32_t cells, float cell_size);

// Gives each open axis a motor and, unless it is a drive's, limits, friction and a spring.
void lab_load_axes(JointDef *def);

BodyDef lab_def(BodyType type, Position position);
BodyState lab_state(const Lab *lab, BodyId body);
// From the world's origin.
Vec3 lab_place(const Lab *lab, BodyId body);
Vec3 lab_angular_momentum(const Lab *lab, BodyId body);
double lab_kinetic_energy(const Lab *lab, BodyId body);
