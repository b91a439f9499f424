// Bodies and their colliders. Inside the engine, each is named by its index.
#pragma once

#include "daemon/base/array.h"
#include "daemon/physics/physics.h"

struct Worker;

// The kernels read each of the next four as one row of eight floats.

typedef struct {
    Vec3 linear, angular;
    float linear_damping, angular_damping;
} BodyVelocity;

typedef struct {
    Quat rotation;
    Vec3 arm;         // from the origin to the centre of mass, in the world's axes
    float spin_scale; // multiplies the world's max_spin
} BodyAttitude;

// With principal moments I1 <= I2 <= I3. Only `principal` is nonzero for a body that is not dynamic.
typedef struct {
    Quat principal; // the axes of the moments, in the body's frame
    float inverse_mass;
    float inverse_moment;     // 1 / I2
    float excess_x, excess_z; // I2 / I1 - 1 and I2 / I3 - 1: zero for a body that turns like a ball
} BodyInertia;

typedef struct {
    Vec3 force, torque; // the sum of those held for this tick
    float gravity_scale;
    float locks; // of a dynamic body: those of translation, plus eight times those of rotation
} BodyLoad;

// What every tick touches.
typedef struct {
    BodyVelocity velocity;
    BodyAttitude attitude;
    BodyInertia inertia;
    BodyLoad load;
    Position position;
    double bounds_due; // the odometer reading at which a collider might leave its bounds
    Vec3 centre;       // of mass, in the body's frame
    float reach;       // from the centre of mass to the farthest point
    float turn_reach;  // how far a turn of one radian can move the surface: 0 for a ball
    float thickness;   // the least inner radius among its colliders
    float still_time;
    uint32_t first_collider;
} Body;

_Static_assert(sizeof(Body) == 192, "a body fills three cache lines");

// A body's place in the islands and the colouring.
typedef struct {
    uint64_t colours;                // a bit for each colour that one of its links has
    uint32_t island, next, previous; // of a dynamic body: its island, and its neighbours in that island's list
    uint32_t awake;                  // its index among the awake dynamic or the moving kinematic bodies, or NONE
    uint8_t type;                    // as the step sees it: a disabled body is static, and in no tree
    bool changed, teleported;        // since world_forget_changes
    bool disabled;
    bool slept;     // its sleep has been told of, and its waking not yet
    bool own_sleep; // its options differ from the world's settings
    bool ghost;
    uint8_t region; // of the solver's; it only shares out work, and is no part of the state
} BodyNode;

// What only commands touch.
typedef struct {
    uint64_t user_id;
    uint64_t born;    // the tick on which it was made
    float given_mass; // or 0
    uint32_t layer;
    uint32_t target;              // the index of a kinematic body's MoveTarget, or NONE
    uint32_t held_count;          // of its HeldForces
    uint32_t lifetime, overrides; // the indices of its Lifetime and its MassOverrides, or NONE
    uint32_t follow;              // the index of its Follow, or 0
    uint32_t wheel;               // the index of its Wheel, or 0
    uint32_t soft;                // the index of a hub's Soft, or 0
    uint32_t collider_count;
    BodyType type;
    BodyOptions options;
    enum { REVIEW_NONE, REVIEW_DUE, REVIEW_DONE } review; // of its assembly
} BodyDetail;

// What pairs and queries need of a collider.
typedef struct {
    Bounds bounds; // loose: they are renewed only when the shape nears their edge
    Pose pose;
    uint32_t shape; // an index into the world's shapes
    uint32_t body, next;
    uint32_t groups, filter;
    uint16_t surface, tag;
    uint8_t layer, channels;
    bool moved;           // it is waiting to search for new pairs
    bool own_layer : 1;   // or else it follows its body's
    bool centred : 1;     // its pose is the identity
    bool enabled : 1;     // it is in its body's tree, if the body is enabled too
    bool sensor : 1;      // by its own say; a liquid surface makes one too
    bool has_palette : 1; // these three say what its ColliderDetail holds
    bool is_belt : 1;
    bool is_one_way : 1;
} Collider;

// The surfaces of a mesh's materials.
typedef struct {
    uint32_t surfaces[MATERIALS]; // those past `count` are the collider's own
    uint32_t count;
    MaterialSet liquids;
} Palette;

typedef struct {
    uint64_t user_id;
    float density;
    Vec3 surface_velocity, one_way;
    uint32_t palette; // an index into the world's palettes
    uint32_t rank;    // its place among its body's colliders
} ColliderDetail;

typedef struct {
    Shape *shape;
    uint32_t uses;
} SharedShape;

// The share of a tick under which a time that is left counts as none: sixty sixtieths do not quite make a second.
#define TIME_TOLERANCE 1e-5

typedef struct {
    Position position;
    Quat rotation;
} Placement;

// A kinematic body's destination.
typedef struct {
    Position position;
    double seconds; // that are left
    Quat rotation;
    uint32_t body;
} MoveTarget;

typedef struct {
    double seconds; // that are left; 0 for exactly one tick
    Vec3 force, torque;
    Vec3 point; // in the body's frame
    uint32_t body;
    bool at_point;
    uint32_t particle; // on a hub, in place of the point
} HeldForce;

typedef struct {
    double end; // in simulated time
    uint32_t body;
    Expiry expiry;
} Lifetime;

// In the world's axes, relative to the body's origin.
static inline Pose collider_pose(const Collider *collider, Quat body_rotation) {
    Pose body = {{0, 0, 0}, body_rotation};
    return collider->centred ? body : pose_compose(body, collider->pose);
}

// The same relative to any place.
static inline Pose collider_pose_from(const Collider *collider, const Body *body, Position origin) {
    Pose pose = collider_pose(collider, body->attitude.rotation);
    return (Pose){position_sub(position_add(body->position, pose.position), origin), pose.rotation};
}

// A collider's own frame as seen from a place in the world. It is exact however far the place is from its origin.
typedef struct {
    Position place; // in the collider's frame
    Quat to_world, to_local;
} ColliderView;

static inline ColliderView collider_view(const Collider *collider, const Body *body, Position place) {
    Pose pose = collider_pose(collider, body->attitude.rotation);
    Position origin = position_add(body->position, pose.position);
    Position offset = {place.x - origin.x, place.y - origin.y, place.z - origin.z};
    Quat to_local = quat_inverse(pose.rotation);
    return (ColliderView){position_rotate(to_local, offset), pose.rotation, to_local};
}

// body.c

// Makes body 0, which stands for the world: static, unturned and without colliders.
void bodies_begin(World *world);
void body_place(Body *body, Position position, Quat rotation);
// Moves the centre of mass by `travel`, and turns the body about it.
void body_carry(Body *body, Vec3 travel, Quat rotation);
// Has all of the body's manifolds found afresh.
void body_outdate_contacts(World *world, uint32_t body);
// Enters a body into the trees, the islands and its joints' links, as its type requires; or takes it out of them.
void body_enter(World *world, uint32_t body);
void body_leave(World *world, uint32_t body);

// changes.c

// For any change of its BodyState but the step's moving of an awake dynamic body.
void body_note_change(World *world, uint32_t body);

// edit.c

// Keeps the options, and the copies of them that a step reads.
void body_take_options(World *world, uint32_t body, const BodyOptions *options);
// Takes away any velocity along its locked axes.
void body_obey_locks(Body *body);

// collider.c

// Makes a body's last collider. These functions neither put a collider in a tree, nor take one out.
uint32_t collider_create(World *world, uint32_t body, const ColliderDef *def);
uint32_t collider_of_rank(const World *world, uint32_t body, uint32_t rank);
// `def` may borrow from the collider.
void collider_redefine(World *world, uint32_t collider, const ColliderDef *def);
ColliderDef collider_definition(const World *world, uint32_t collider);
// Call it when one of the palette's surfaces has changed.
void palette_review(const World *world, Palette *palette);
// Those after them close up.
void colliders_destroy(World *world, uint32_t body, uint32_t first_rank, uint32_t count);

// bounds.c

// These do nothing to a collider that is disabled, or is a disabled body's.
void collider_enter_tree(World *world, uint32_t collider);
void collider_leave_tree(World *world, uint32_t collider);
// Has the body's colliders search for new pairs.
void colliders_mark_moved(World *world, uint32_t body);
void collider_mark_moved(World *world, uint32_t collider);
// After a move by `travel`, renews the bounds that need it and lists their colliders. It touches no other body.
void colliders_follow(World *world, uint32_t body, Vec3 travel, IndexArray *escaped);
// The same before a move, so that the bounds hold all that the body's velocity would take it through.
void colliders_reach_ahead(World *world, uint32_t body, IndexArray *escaped);

// lifetime.c

void lifetime_drop(World *world, uint32_t body);
// Ends the lifetimes that are up when this tick ends. `ended` is scratch.
void lifetimes_end_tick(World *world, IndexArray *ended);

// mass.c

typedef struct {
    float mass;
    Vec3 centre;
    Mat3 inertia;
} MassProperties;

MassProperties mass_of_body(const World *world, uint32_t body);
// Call it after a change of the body's colliders, given mass, overrides or type.
void mass_update(World *world, uint32_t index);
// NULL for none.
void mass_override(World *world, uint32_t body, const MassOverrides *overrides);
// The change of angular velocity that an angular impulse makes.
Vec3 mass_spin_from(const Body *body, Vec3 angular_impulse);

// force.c

// Adds `change` times `scale`, and shortens the sum to `most`.
Vec3 velocity_add_within(Vec3 velocity, Vec3 change, float scale, float most);
// The share of this tick for which it acts.
float force_share(const World *world, const HeldForce *held);
// All of its torque about the centre of mass.
Vec3 force_torque(const Body *body, const HeldForce *held);
// Sums the held forces into their bodies' loads, and later clears those and drops the forces that are spent.
void forces_begin_tick(World *world);
void forces_end_tick(World *world);
void forces_release(World *world, uint32_t body);

// kinematic.c

// Sets the velocities that lead to the targets, and wakes what the moving bodies touch or hold.
void kinematics_begin_tick(World *world);
void kinematics_advance(World *world, struct Worker *worker);
// Lists or unlists a kinematic body as moving, as its velocity and its target require.
void kinematic_review(World *world, uint32_t body);
void kinematic_drop_target(World *world, uint32_t body);
// Sets the velocity that covers a share of the way to a place in one tick, and returns that tick's turn.
Vec3 kinematic_aim(World *world, uint32_t index, Placement place, float share);
// Where this tick would leave a body: by its target alone, and by its velocity alone.
Placement kinematic_waypoint(const World *world, uint32_t index);
Placement kinematic_coast(const World *world, uint32_t index);
void kinematic_wake_riders(World *world, uint32_t body);
// Counts a tick off its target, which ends with its last.
void kinematic_spend_tick(World *world, uint32_t body);
void kinematic_end_move(World *world, uint32_t body, Vec3 travel, struct Worker *worker);

// sweep.c

typedef struct {
    float share;   // of the move that is made; 1 if nothing stops it
    uint64_t pair; // otherwise the key of the colliders that meet
} Stop;

// The share of a move that a body can make before it hits something static, or kinematic and still. `found` is scratch.
// One-way colliders count only with `one_ways`, which must wait until the narrow phase has ended.
Stop body_sweep(const World *world, uint32_t body, Vec3 travel, Quat end_rotation, bool one_ways, IndexArray *found);
// For a dynamic body that has been carried as far as its stop: it makes the rest of `travel` along what stopped it.
void body_slide(World *world, uint32_t index, Stop stop, Vec3 travel, IndexArray *found);
