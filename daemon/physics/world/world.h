// All of a world's state: arrays, and indices into them. Only the shapes and the trees are held by pointer, and
// neither decides anything that the arrays do not.
#pragma once

#include "daemon/base/graph.h"
#include "daemon/base/map.h"
#include "daemon/base/prefetch.h"
#include "daemon/base/slots.h"
#include "daemon/base/sort.h"
#include "daemon/geometry/tree.h"
#include "daemon/physics/body/body.h"
#include "daemon/physics/body/follow.h"
#include "daemon/physics/contact/contact.h"
#include "daemon/physics/event/event.h"
#include "daemon/physics/island/bond.h"
#include "daemon/physics/island/island.h"
#include "daemon/physics/joint/joint.h"
#include "daemon/physics/wheel/wheel.h"

#include <string.h>

enum { BODY_TYPES = BODY_DYNAMIC + 1 };

// When the bodies were last given their regions, how many, and for how many links. It is no part of the state.
typedef struct {
    uint64_t tick;
    uint32_t regions, links;
} RegionCut;

struct World {
    WorldSettings settings;
    uint64_t tick;
    double clock_time; // the time at clock_tick, when the tick rate was last set
    uint64_t clock_tick;
    bool stepping;

    Slots body_slots;
    Array(Body) bodies;
    Array(BodyNode) nodes;
    Array(BodyDetail) details;
    // How far any point of each body can have travelled in its life. Two bodies cannot have closed a gap, or
    // outdated a manifold, until their readings have grown by that much.
    Array(double) odometers;
    IndexArray awake_bodies, moving_kinematics, changed_bodies;
    Array(MoveTarget) targets;
    Follows follows;
    Array(HeldForce) held_forces;
    Array(Lifetime) lifetimes;
    double first_end; // no lifetime ends sooner
    Slots override_slots;
    Array(MassOverrides) overrides;

    Slots collider_slots;
    Array(Collider) colliders;
    Array(ColliderDetail) collider_details;
    Map ranked_colliders; // by body and rank, for every rank but the first
    Slots palette_slots;
    Array(Palette *) palettes; // each stays put, so that a ColliderDef can borrow it
    Tree *trees[BODY_TYPES];
    IndexArray moved_colliders;

    Slots shape_slots;
    Array(SharedShape) shapes;
    Map shape_indices; // by address

    Array(Surface) surfaces;
    uint64_t layer_blocks[WORLD_LAYERS]; // a bit for each layer that this one does not collide with
    Slots block_slots;
    Graph blocks;        // between bodies
    Map tag_rules;       // by pair_key; TAG_SOLID is left out
    uint64_t tag_digest; // of those rules, in any order

    // Where one of these counts is zero, a step skips the work that it stands for.
    uint32_t lively_surfaces; // with any restitution
    uint32_t belts;           // colliders with a surface velocity
    uint32_t sensings;        // sensors, liquid surfaces and TAG_SENSOR rules
    uint32_t ccd_users;       // bodies with `ccd`, and kinematic meshes in the tree
    uint32_t steered_bodies;

    // Only for world_totals.
    uint32_t enabled_bodies[BODY_TYPES], disabled_bodies[BODY_TYPES], sensors;

    Slots pair_slots;
    Array(Pair) pairs;
    Map pair_indices; // by pair_key
    Graph pair_graph;
    IndexArray awake_pairs, awake_sensings; // the solid pairs, and the others
    uint64_t pairs_refused;

    Slots contact_slots;
    Array(Contact) contacts;

    Slots joint_slots;
    Array(Joint) joints;
    Array(Position) joint_origins; // of those that hang on the world
    Graph joint_graph;
    Slots joint_axes_slots;
    Array(JointAxes) joint_axes;
    uint32_t drives; // among the joints

    Slots wheel_slots;
    Array(Wheel) wheels;
    Graph wheel_graph; // from each one's chassis to its ground

    struct Softs *softs; // NULL until it has had a soft body

    Slots island_slots;
    Array(Island) islands;
    IndexArray awake_islands;
    Array(Link) awake_links;
    Bonds bonds;
    RegionCut last_cut;
    uint32_t ordered_bodies; // with a solver order
    IndexArray unreviewed;   // bodies whose assemblies have changed

    Slots encounter_slots;
    Array(Encounter) encounters;
    Graph encounter_graph;
    KeyArray unsettled; // by pair_key: bodies whose encounters may no longer agree with their pairs
    EventSink *event_sink;
    void *event_context;
    Pilot *pilot;
    void *pilot_context;
    IndexArray *pilot_escapes; // while it runs: for the colliders that it gives new bounds

    // Scratch for an edit's searches.
    IndexArray found;
    KeyArray keys, key_scratch;
};

// Makes room in a table for a slot that has just been taken. New records, and so record 0, are zeroed.
#define table_cover(table, index)                                                                                      \
    while ((table)->count <= (index)) {                                                                                \
        array_reserve(table, (table)->count + 1);                                                                      \
        memset(&(table)->items[(table)->count++], 0, sizeof(__typeof__(*(table)->items)));                             \
    }

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define EACH_COLLIDER(index, world, body)                                                                              \
    for (uint32_t index = body_at(world, body)->first_collider; index != NONE; index = collider_at(world, index)->next)

#define EACH_CONTACT(index, world, pair)                                                                               \
    for (uint32_t index = (pair)->first_contact; index != NONE; index = contact_at(world, index)->next)

#define EACH_SLOT(index, slots)                                                                                        \
    for (uint32_t index = 1; index < slots_end(slots); index++)                                                        \
        if (slots_in_use(slots, index))
// NOLINTEND(bugprone-macro-parentheses)

static inline Body *body_at(const World *world, uint32_t index) {
    return &world->bodies.items[index];
}

static inline BodyNode *node_at(const World *world, uint32_t body) {
    return &world->nodes.items[body];
}

static inline BodyDetail *detail_at(const World *world, uint32_t body) {
    return &world->details.items[body];
}

static inline Collider *collider_at(const World *world, uint32_t index) {
    return &world->colliders.items[index];
}

static inline Pair *pair_at(const World *world, uint32_t index) {
    return &world->pairs.items[index];
}

static inline Contact *contact_at(const World *world, uint32_t index) {
    return &world->contacts.items[index];
}

static inline Joint *joint_at(const World *world, uint32_t index) {
    return &world->joints.items[index];
}

static inline Wheel *wheel_at(const World *world, uint32_t index) {
    return &world->wheels.items[index];
}

static inline Bond *bond_at(const World *world, uint32_t index) {
    return &world->bonds.records.items[index];
}

// NULL for a body that is not one.
static inline Wheel *wheel_of(const World *world, uint32_t body) {
    return detail_at(world, body)->wheel ? wheel_at(world, detail_at(world, body)->wheel) : NULL;
}

// The place that its first frame is given from.
static inline Position joint_origin(const World *world, const Joint *joint) {
    return joint->a == 0 ? world->joint_origins.items[joint - world->joints.items] : body_at(world, joint->a)->position;
}

static inline JointAxes *joint_axes(const World *world, const Joint *joint) {
    return &world->joint_axes.items[joint->axes];
}

static inline bool body_is_jointed(const World *world, uint32_t body) {
    return graph_first(&world->joint_graph, body) != NONE;
}

static inline bool body_is_bonded(const World *world, uint32_t body) {
    EACH_BOND(end, world, body) return true;
    return false;
}

static inline uint32_t body_order(const World *world, uint32_t body) {
    return detail_at(world, body)->options.solver_order;
}

static inline Island *island_at(const World *world, uint32_t index) {
    return &world->islands.items[index];
}

static inline Shape *collider_shape(const World *world, const Collider *collider) {
    return world->shapes.items[collider->shape].shape;
}

static inline ColliderDetail *collider_detail(const World *world, const Collider *collider) {
    return &world->collider_details.items[collider - world->colliders.items];
}

// NULL if all of the collider has its one surface.
static inline Palette *collider_palette(const World *world, const Collider *collider) {
    return collider->has_palette ? world->palettes.items[collider_detail(world, collider)->palette] : NULL;
}

static inline uint32_t collider_surface(const World *world, const Collider *collider, uint32_t material) {
    return collider->has_palette ? collider_palette(world, collider)->surfaces[material] : collider->surface;
}

// The materials that are liquid, in a collider that is not liquid as a whole; or NULL.
static inline const MaterialSet *collider_liquids(const World *world, const Collider *collider) {
    return collider->has_palette ? &collider_palette(world, collider)->liquids : NULL;
}

static inline bool collider_is_liquid(const World *world, const Collider *collider) {
    return !collider->has_palette && world->surfaces.items[collider->surface].liquid;
}

static inline uint32_t collider_rank(const World *world, uint32_t collider) {
    return world->collider_details.items[collider].rank;
}

static inline bool body_is_dynamic(const World *world, uint32_t body) {
    return node_at(world, body)->type == BODY_DYNAMIC;
}

// Whether it stands for a soft body.
static inline bool body_is_hub(const World *world, uint32_t body) {
    return world->softs && detail_at(world, body)->soft != 0;
}

static inline bool body_is_steered(const World *world, uint32_t body) {
    return world->steered_bodies > 0 && detail_at(world, body)->options.steered && body_is_dynamic(world, body);
}

static inline bool body_is_awake(const World *world, uint32_t body) {
    return node_at(world, body)->awake != NONE;
}

static inline double pair_odometers(const World *world, const Pair *pair) {
    return world->odometers.items[pair->body_a] + world->odometers.items[pair->body_b];
}

static inline bool collider_in_tree(const World *world, const Collider *collider) {
    return collider->enabled && !node_at(world, collider->body)->disabled;
}

static inline bool body_is_restless(const World *world, uint32_t body) {
    float delay = world->settings.sleep_delay;
    if (node_at(world, body)->own_sleep) {
        const BodyOptions *options = &detail_at(world, body)->options;
        if (options->never_sleep) return true;
        if (options->sleep_delay >= 0) delay = options->sleep_delay;
    }
    return body_at(world, body)->still_time <= delay;
}

static inline bool world_bounds_hold(const World *world, Position p) {
    const Bounds *bounds = &world->settings.bounds;
    return bounds->low.x <= p.x && p.x <= bounds->high.x && bounds->low.y <= p.y && p.y <= bounds->high.y &&
           bounds->low.z <= p.z && p.z <= bounds->high.z;
}

static inline Position body_centre(const Body *body) {
    return position_add(body->position, body->attitude.arm);
}

// At the start of the tick, during a step.
static inline double world_time(const World *world) {
    return world->clock_time + (double)(world->tick - world->clock_tick) / world->settings.tick_rate;
}

static inline double world_tick_seconds(const World *world) {
    return 1.0 / world->settings.tick_rate;
}
