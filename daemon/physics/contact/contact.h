// A pair is two colliders whose bounds overlap. While they touch, it has a contact for each of its manifolds.
#pragma once

#include "daemon/geometry/cast.h"
#include "daemon/geometry/collide.h"
#include "daemon/physics/body/body.h"
#include "daemon/physics/island/island.h"

// Surfaces this close have a contact, which lets them meet and no more.
#define CONTACT_MARGIN 0.02F

// Surfaces this close are touching.
#define TOUCH_GAP 0.001F

// A body this many times heavier than another can wedge it: see solver/wedge.c.
#define WEDGE_RATIO 8.0F

// A one-way collider holds on slopes of up to 60 degrees from its direction.
#define ONE_WAY_COSINE 0.5F

// Normals this close, about a quarter of a degree, are those of one plane.
#define SAME_PLANE_COSINE 0.99999F

// The separation of a point that is not in use. It is too far off for the solver ever to give it an impulse.
#define UNUSED_SEPARATION 1e12F

typedef enum { RELATION_NONE, RELATION_SOLID, RELATION_A_SENSES, RELATION_B_SENSES } Relation;

// What a pair needs beyond plain contacts.
enum {
    PAIR_WATCHED = 1,
    PAIR_BELT = 2,
    PAIR_CCD = 4,
    PAIR_ONE_WAY = 8,
    PAIR_JOINTED = 16, // a has joints, and b is not dynamic
    PAIR_WHEEL = 32,   // b is a wheel that passes its contacts on to its chassis
};

// Of a pair with a one-way collider.
typedef enum { PASSAGE_CLOSED, PASSAGE_OVERLAPPING, PASSAGE_DROPPING } Passage;

typedef struct {
    double due;              // the sum of its bodies' odometers past which it must be looked at again
    uint32_t body_a, body_b; // a is convex, and in a solid pair dynamic; if both are, it has the smaller collider
    uint32_t collider_a, collider_b;
    uint32_t first_contact;
    uint32_t awake; // its index among the awake pairs or sensings, or NONE while it cannot change
    CollideCache cache;
    uint8_t relation, passage, needs;
    bool met; // a sensing pair overlaps, or a watched one touches
} Pair;

// A manifold, made linear about the poses at which it touches. Its normal and its anchors keep their directions in
// the world, and the solver carries the separations forward, so a recycled contact costs nothing between ticks.
// The kernels read the first four parts as five rows of eight floats, and write `points` and `grip`.
typedef struct {
    struct {
        Vec3 normal; // from a toward b
        Vec3 offset; // from b's centre of mass to a's; zero if b is static
        float friction, restitution;
    } frame;
    struct {
        Vec3 at[MANIFOLD_POINTS]; // from a's centre of mass
        float deepest;            // the overlap at which the contact stops being soft
        float static_friction, rolling_resistance, spinning_resistance;
    } anchors;
    struct {
        float separation[MANIFOLD_POINTS];
        float impulse[MANIFOLD_POINTS]; // of the last substep
    } points;
    struct {
        Vec3 impulse; // of friction on b, in the last substep
        float twist;  // the same about the normal
        Vec3 roll;    // the same of the rolling resistance
        float total;  // along the normal, over the last tick
    } grip;
    LinkHome home;
    uint32_t pair, next; // of the same pair
    uint8_t point_count;
    uint8_t material; // of b
    bool on_belt, unused;
} Contact;

_Static_assert(sizeof(Contact) == 192, "a contact fills three cache lines");

// Where a pair's colliders meet, in the world's axes and relative to a's centre of mass.
typedef struct {
    Manifold manifolds[MESH_MANIFOLDS];
    float ahead[MESH_MANIFOLDS]; // each is as it will be after so many seconds at the present velocities
    uint32_t count;
    float gap;    // with no manifolds
    bool at_seam; // a neighbouring mesh bears what this one may have to at any moment
} Meeting;

static inline void meeting_remove(Meeting *meeting, uint32_t index) {
    if (index == --meeting->count) return;
    meeting->manifolds[index] = meeting->manifolds[meeting->count];
    meeting->ahead[index] = meeting->ahead[meeting->count];
}

static inline const ManifoldPoint *manifold_deepest(const Manifold *manifold) {
    const ManifoldPoint *deepest = manifold->points;
    for (uint32_t i = 1; i < manifold->count; i++)
        if (manifold->points[i].separation < deepest->separation) deepest = &manifold->points[i];
    return deepest;
}

static inline uint64_t pair_key(uint32_t collider_a, uint32_t collider_b) {
    return collider_a < collider_b ? (uint64_t)collider_a << 32 | collider_b : (uint64_t)collider_b << 32 | collider_a;
}

// pair.c

// What pair_create would make.
Pair pair_draft(const World *world, uint64_t key);
void pair_create(World *world, uint64_t key);
void pair_destroy(World *world, uint32_t pair);
// Lists or unlists it as awake, as its bodies require.
void pair_review(World *world, uint32_t pair);
void pairs_destroy_of_body(World *world, uint32_t body);
// Call it when an option or a surface velocity has changed what the body's pairs need.
void pairs_review_needs(World *world, uint32_t body);
// Of b's surface against a's, apart from their bodies' motion.
Vec3 pair_belt_velocity(const World *world, const Pair *pair);
// Of b against a, at a point given from a's centre of mass as the bodies will be after `ahead` seconds.
Vec3 pair_velocity(const World *world, const Pair *pair, Vec3 point, float ahead);

// meeting.c

// Collides a pair as if its bodies were these. It leaves `ahead` unset.
void pair_meet_as(const World *world, Pair *pair, const Body *body_a, const Body *body_b, float margin,
                  Meeting *meeting);
// Collides a pair as it will be after `ahead` seconds at the present velocities, with or without their turning.
void pair_meet(const World *world, Pair *pair, float margin, float ahead, bool turning, Meeting *meeting);
// The share of a sweep that it makes before it hits a collider. It is in the world's axes, and starts at `origin`.
float collider_stop_sweep(const World *world, const Collider *target, const Sweep *sweep, Position origin);
// A collider's sweep from where its body is.
Sweep collider_sweep(const World *world, const Collider *collider, Vec3 travel, Quat end_rotation);

// foresight.c

// How far the pair's surfaces can close in one tick at the present velocities.
float pair_tick_reach(const World *world, const Pair *pair);
// Whether both are dynamic, and one is heavy enough to wedge the other.
bool pair_is_lopsided(const World *world, const Pair *pair);
// Adds the manifolds of an impact that is coming within this tick. `found` is scratch.
void foresee_impact(const World *world, Pair *pair, Meeting *meeting, IndexArray *found);
// Drops the manifolds that the bodies will only graze or miss. Returns whether it dropped or moved any.
bool foresee_misses(const World *world, Pair *pair, float trust, Meeting *meeting);

// bend.c

// Whether a is a jointed ball, such as a small wheel, and b cannot yield.
bool pair_is_of_jointed_ball(const World *world, const Pair *pair);
// Adds the planes of the facets of a mesh that it will roll onto within this tick. Returns whether there are any.
bool foresee_bends(const World *world, Pair *pair, Meeting *meeting);

// one_way.c

// Drops the manifolds that a one-way collider lets pass.
void one_way_sift(const World *world, Pair *pair, Meeting *meeting);
// Whether a move by `travel` is stopped where it meets the target, when one of the two is one-way.
bool one_way_stops(const World *world, uint32_t mover, uint32_t target, Vec3 travel, float share);

// contact.c

// Gives a contact new geometry, and hands its impulses on to the nearest new points. The manifold and `ahead` are
// a Meeting's. Different pairs may be updated from different threads.
void contact_update(World *world, uint32_t contact, const Manifold *manifold, float ahead);
// Adds a contact at the head of the pair's list, or removes one from anywhere in it.
void contact_create(World *world, uint32_t pair, const Manifold *manifold, float ahead);
void contact_destroy(World *world, uint32_t pair, uint32_t contact);

// filter.c

typedef struct {
    Relation relation;
    Obstacle obstacle; // the rule that keeps them from being solid
} Ruling;

Ruling filter_rule(const World *world, const Collider *a, const Collider *b);

static inline Relation filter_judge(const World *world, const Collider *a, const Collider *b) {
    return filter_rule(world, a, b).relation;
}

// Whether a controller must keep `own` out of another collider, whatever the state of its own body.
bool filter_blocks(const World *world, const Collider *own, const Collider *other);
// A joint between two bodies that keeps them from colliding, or NONE.
uint32_t filter_parting_joint(const World *world, uint32_t a, uint32_t b);
// False for one that no rule could make solid.
bool filter_may_be_solid(const World *world, const Collider *collider);
// Destroys those of a body's pairs that the rules now judge otherwise, and has it search for new ones.
void filter_review_body(World *world, uint32_t body);
// Call it when a rule about just these two bodies has changed.
void filter_review_bodies(World *world, uint32_t a, uint32_t b, WakeScope scope);
void filter_forget_body(World *world, uint32_t body);

// broad.c

// Puts the bounds that the workers have renewed into the trees.
void broad_phase_update(World *world, Stepper *stepper);
// In a world with any `ccd`, stretches the moving bodies' bounds over the coming tick.
void broad_phase_reach_ahead(World *world, Stepper *stepper);
// Makes a pair for each new overlap of a moved collider.
void broad_phase_find_pairs(World *world, Stepper *stepper);

// collide.c

// `reach` is how far ahead its impacts are foreseen. Returns false if it has parted. That, and the contacts that begin
// and end, are left in the worker's list of changes.
bool pair_collide(World *world, uint32_t index, float reach, struct Worker *worker);

// narrow.c

// Brings the contacts of the awake pairs from `first` on up to date. Returns where the pairs that this woke begin.
uint32_t narrow_phase_collide(World *world, Stepper *stepper, uint32_t first);
