// Contact between soft bodies, and of one with itself.
//
// Two bodies that could meet in this tick are a *pairing*, and are bonded. Within the substeps each body has a *plan*:
// where its particles would go at their present velocities. The plans give each pairing its *brushes*: a particle and
// a face, or two edges, that may come within the two radii. Particles that stray from the plan get *fresh* ones, and
// only their brushes are found again. Each substep then finds where each brush comes nearest, and keeps it apart.
//
// Where either of two surfaces is flat, they come nearest at a particle. So only edges that are *keen* have brushes.
#pragma once

#include "daemon/geometry/figure/figure.h"
#include "daemon/geometry/mesh/layout.h"
#include "daemon/geometry/nearest.h"
#include "daemon/physics/soft/reaction.h"
#include "daemon/physics/soft/stage.h"

// These bound a tick's work, however tangled things are. The last three are for each face of a pairing: its brushes,
// the steps of one search, and those of all its searches after which it starts no more.
enum { MOST_PARTNERS = 31, BRUSHES_PER_FACE = 16, SEARCH_PER_FACE = 128, TICK_SEARCH_PER_FACE = 256 };

typedef enum {
    BRUSH_FACE,   // particle 0, and the face of the other three
    BRUSH_EDGES,  // from particle 0 to 1, and from 2 to 3
    BRUSH_BURIED, // as BRUSH_FACE, but the particle is inside a solid, and that face is its way out
} BrushKind;

typedef struct {
    uint32_t particles[4];
    Vec3 normal; // toward the first from the second, when it was last looked at
    float reach; // how far apart they are kept
    uint8_t kind;
    uint8_t first; // which of the pairing's bodies has the first of the two
    bool faced;    // they lay across each other then, so `normal` says which side the first belongs on
} Brush;

// A brush that may push in this substep.
typedef struct {
    const Brush *brush;
    Particle *particles[4];
    float weights[4];
    Reaction reaction; // on the first of its two
    float gap;
    Vec3 velocity; // of that one against the second, before any push
} Press;

typedef struct {
    Soft *softs[2]; // by rising hub; they are the same for a body with itself
    Vec3 offset;    // of the second's origin from the first's
    float friction, static_friction;
    uint32_t colour;        // those of one colour share no body
    uint32_t buried;        // how many of its brushes are; they come first, and last all through the tick
    uint32_t room;          // for brushes
    bool is_full;           // or has been, in this tick
    int64_t searched;       // steps, in this tick
    bool easing;            // they started in each other, and have not yet come apart
    bool overlaps;          // in the last sweep
    BondTouch touch;        // of the second by the first, with impulses for forces
    float hardest, fastest; // the push and the closing speed that `touch` has the details of

    // These keep their memory from tick to tick.
    Array(Brush) brushes;
    Array(Press) presses;
    KeyArray snags, key_scratch; // the keys of the brushes that have been pushed through each other, rising
} Pairing;

// The kernel reads the first eight floats as one row.
typedef struct {
    Vec3 position;
    float rounding; // about the sine of the angle by which the surface turns here; 1 on a rim or a rope
    Vec3 goal;      // where the particle would end the tick
    float area;     // twice that of the triangles around it
    Vec3 velocity;
    uint32_t faces; // the number of those
    Vec3 outward;   // of a solid's surface; otherwise zero
    bool fresh;     // in this substep
} Waypoint;

// What a plan has for each face.
typedef struct {
    Vec3 normal;  // at the plan's end
    uint8_t keen; // of the edges that it claims, those that have been so in this tick
} Facing;

enum { SIEVE_ROOM = 256 };

// What may become brushes of one kind, waiting to be sifted. Its places past `count` name particles too.
typedef struct Sieve {
    const Waypoint *waypoints[2]; // of the first and the second of each
    Vec3 offset;                  // of the second's origin from the first's
    float reach, margin;
    BrushKind kind;
    uint32_t count;
    uint32_t particles[4][SIEVE_ROOM];
} Sieve;

// What the stage keeps for each seated body.
typedef struct {
    Bounds pace; // holds each of its particles' velocities, and zero
    Vec3 drift;  // its mean velocity. Its tree is fitted in a frame that moves so
    uint64_t colours;
    uint32_t partners, sunk_in; // the second counts those that it is being eased far out of
    uint32_t first_waypoint;    // or NONE if it is in no pairing
    uint32_t first_facing, first_mark;
    float flatness; // an edge is keen if the cosine between its faces' normals is less
    bool replanned; // in this substep
} Clinger;

typedef struct Cling {
    Array(Clinger) clingers; // by seat
    Array(Waypoint) waypoints;
    Array(Facing) facings;
    Array(FlexMarks) marks;  // by node of each body's tree; a face is wanted if it has a keen edge
    KeyArray near;           // by pair_key
    Array(uint8_t) verdicts; // on those
    Array(Pairing) pairings; // the first `pairing_count` are this tick's
    uint32_t pairing_count;
    RankedArray order; // of the pairings: by bundle, and then by colour
    IndexArray starts; // of each bundle's in that order, and the end
} Cling;

static inline Clinger *clinger_of(const Cling *cling, const Soft *soft) {
    return &cling->clingers.items[soft->seat];
}

static inline Waypoint *waypoints_of(const Cling *cling, const Soft *soft) {
    return &cling->waypoints.items[clinger_of(cling, soft)->first_waypoint];
}

static inline Facing *facings_of(const Cling *cling, const Soft *soft) {
    return &cling->facings.items[clinger_of(cling, soft)->first_facing];
}

static inline FlexMarks *marks_of(const Cling *cling, const Soft *soft) {
    return &cling->marks.items[clinger_of(cling, soft)->first_mark];
}

// How far each particle of a body may stray from its plan. More makes idle brushes, and less makes more plans.
static inline float cling_margin(const Soft *soft) {
    return float_min(soft->fabric->mean_edge / 16, 0.02F);
}

// A surface's particles and faces keep it apart well enough. Its edges, which would make many times the brushes, are
// thinner, and only stop what gets past.
static inline float edge_radius(const Soft *soft) {
    float radius = soft->material.radius;
    return soft->fabric->kind == FABRIC_ROPE ? radius : float_min(radius / 2, soft->fabric->mean_edge / 8);
}

static inline float seconds_left(const SoftRun *run) {
    return (float)(run->substeps - run->step) * run->substep;
}

// The box that a particle goes through, in a frame whose origin goes from one place to another.
static inline Span waypoint_span(const Waypoint *waypoint, Quad origin_now, Quad origin_at_end) {
    Quad from = quad_load(&waypoint->position) - origin_now, to = quad_load(&waypoint->goal) - origin_at_end;
    return (Span){quad_min(from, to), quad_max(from, to)};
}

// Among a body's snags, this says that it is being eased out of another.
static inline uint64_t easing_key(const Soft *other) {
    return other->body;
}

static inline bool keys_have(const KeyArray *keys, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t left = keys->count; left > 1; left -= left / 2)
        low += keys->items[low + left / 2] <= key ? left / 2 : 0;
    return keys->count > 0 && keys->items[low] == key;
}

static inline uint32_t pairing_faces(const Pairing *pairing) {
    return pairing->softs[0]->fabric->shell->tree.leaf_count + pairing->softs[1]->fabric->shell->tree.leaf_count;
}

static inline bool pairing_has_room(const Pairing *pairing) {
    return pairing->brushes.count < pairing->room;
}

static inline void pairing_add(Pairing *pairing, Brush brush) {
    if (pairing_has_room(pairing)) array_push(&pairing->brushes, brush);
    pairing->is_full |= !pairing_has_room(pairing);
}

static inline uint32_t brush_split(const Brush *brush) {
    return brush->kind == BRUSH_EDGES ? 2 : 1;
}

// Which of the pairing's bodies has one of a brush's particles.
static inline uint32_t brush_side(const Brush *brush, uint32_t nth) {
    return brush->first ^ (nth >= brush_split(brush));
}

// From the first body's origin.
static inline Vec3 pairing_place(const Pairing *pairing, uint32_t side, Vec3 position) {
    return side ? vec_add(position, pairing->offset) : position;
}

static inline void brush_places(const Pairing *pairing, const Brush *brush, Vec3 places[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t side = brush_side(brush, i);
        places[i] = pairing_place(pairing, side, pairing->softs[side]->particles.items[brush->particles[i]].position);
    }
}

static inline Approach brush_approach(const Brush *brush, const Vec3 places[4]) {
    return brush->kind == BRUSH_EDGES ? approach_edges(places) : approach_point_triangle(places);
}

// How far all of the first is beyond all of the second, along the normal.
static inline float brush_clearance(const Brush *brush, const Vec3 places[4]) {
    float heights[4];
    for (int i = 0; i < 4; i++) heights[i] = vec_dot(vec_sub(places[i], places[0]), brush->normal);
    float second = float_max(heights[2], heights[3]);
    return brush->kind == BRUSH_EDGES ? float_min(0, heights[1]) - second : -float_max(heights[1], second);
}

// cling_pairs.c, on one thread

// Seats the awake bodies, and those that they could meet, which it wakes. Each such two are bonded and united.
void cling_seat(World *world, Stepper *stepper);
// Call it once the bundles have formed.
void cling_begin_tick(World *world, SoftStage *stage);
void cling_end_tick(World *world, SoftStage *stage);
void cling_destroy(Cling *cling);

// cling_plan.c

// Gives a body room for a plan, if it has none yet, and makes that fit for meeting another.
void cling_prepare_plan(const World *world, Cling *cling, const Soft *soft, const Soft *other);
// Renews a body's plan if it needs it, and says so in its Clinger.
void cling_plan(const SoftRun *run, const Soft *soft);

// cling_find.c

void pairing_find_brushes(const SoftRun *run, Pairing *pairing);
// Lists the brushes that are now on their wrong sides.
void pairing_find_snags(Pairing *pairing);

// cling_buried.c

// Gives a pairing that has no brushes one for each particle of either body that is inside the other.
void pairing_find_buried(const SoftRun *run, Pairing *pairing);

// cling_press.c

// Finds the impulses of its presses, gives them, and takes note of them in `touch`.
void pairing_press(Pairing *pairing);

// cling_solve.c

// One iteration over the bundle's pairings.
void cling_solve(const SoftRun *run);
// Call it after the last substep, before the bodies end their ticks.
void cling_end_bundle(const SoftRun *run);
