// A pair is two colliders whose bounds overlap. While they touch, it has a contact for each of its manifolds.
#pragma once

#include "daemon/geometry/collide.h"
#include "daemon/physics/body/body.h"
#include "daemon/physics/island/island.h"

// Surfaces this close have a contact, which lets them meet and no more.
#define CONTACT_MARGIN 0.02F

// The separation of a point that is not in use. It is too far off for the solver ever to give it an impulse.
#define UNUSED_SEPARATION 1e12F

typedef struct {
    double due;              // the sum of its bodies' odometers past which it must be looked at again
    uint32_t body_a, body_b; // a is dynamic; if both are, it has the smaller collider
    uint32_t collider_a, collider_b;
    uint32_t first_contact;
    uint32_t awake; // its index among the awake pairs, or NONE while neither body moves
    CollideCache cache;
} Pair;

// A manifold, made linear about the poses at which it was found. Its normal and its anchors keep their directions in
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
        float unused[3];
    } anchors;
    struct {
        float separation[MANIFOLD_POINTS];
        float impulse[MANIFOLD_POINTS]; // of the last substep
    } points;
    struct {
        Vec3 impulse; // of friction on b, in the last substep
        float twist;  // the same about the normal
        float unused[4];
    } grip;
    LinkHome home;
    uint32_t next; // of the same pair
    uint32_t point_count;
    uint32_t unused;
} Contact;

_Static_assert(sizeof(Contact) == 192, "a contact fills three cache lines");

static inline uint64_t pair_key(uint32_t collider_a, uint32_t collider_b) {
    return collider_a < collider_b ? (uint64_t)collider_a << 32 | collider_b : (uint64_t)collider_b << 32 | collider_a;
}

// pair.c

void pair_create(World *world, uint64_t key);
void pair_destroy(World *world, uint32_t pair);
// Lists or unlists it as awake, as its bodies require.
void pair_review(World *world, uint32_t pair);
void pairs_destroy_of_body(World *world, uint32_t body);

// contact.c

// Gives a contact new geometry, and hands its impulses on to the nearest new points. The manifold is in the world's
// axes, relative to a's centre of mass. Different pairs may be updated from different threads.
void contact_update(World *world, const Pair *pair, uint32_t contact, const Manifold *manifold);
// Adds a contact at the head of the pair's list, or removes one from anywhere in it.
void contact_create(World *world, uint32_t pair, const Manifold *manifold);
void contact_destroy(World *world, uint32_t pair, uint32_t contact);

// filter.c

bool filter_allows(const World *world, const Collider *a, const Collider *b);
// Call it when a rule about just these two bodies has changed.
void filter_review_bodies(World *world, uint32_t a, uint32_t b, WakeScope scope);
void filter_forget_body(World *world, uint32_t body);

// broad.c

// Puts the bounds that the workers have renewed into the trees.
void broad_phase_update(World *world, Stepper *stepper);
// Makes a pair for each new overlap of a moved collider.
void broad_phase_find_pairs(World *world, Stepper *stepper);

// narrow.c

// Brings the contacts of the awake pairs from `first` on up to date. Returns where the pairs that this woke begin.
uint32_t narrow_phase_collide(World *world, Stepper *stepper, uint32_t first);
