// Contact between soft bodies and rigid ones. It keeps nothing from tick to tick but its bonds.
//
// Once a tick, each particle near a collider is given a plane of that collider's to stay in front of: the one that its
// foreseen way will meet, or pass nearest. Where the collider bulges between particles, a point of the edge or the
// triangle there gets one too. A plane keeps its normal through the tick, and moves along it with its body.
//
// All is in the world's axes, and from the soft body's origin.
#pragma once

#include "daemon/geometry/gjk.h"
#include "daemon/geometry/mesh/triangles.h"
#include "daemon/physics/soft/proxy.h"
#include "daemon/physics/soft/reaction.h"

// m/s: how fast what is found inside a collider is pushed out.
#define EASING_SPEED 0.5F

// Edges and triangles keep this share of the radius clear. So those over a gentle curve need no planes of their own.
#define SPAN_CLEARANCE 0.5F

// A height that nothing reaches.
#define FAR_OFF 1e12F

// A mesh's edge is sharp if it turns away by more than about 10 degrees.
enum { SHARP_BEND = BEND_RIGHT_ANGLE / 7 };

// The planes of a target's that have pushed, over a tick. Impulses are on the soft body.
typedef struct {
    uint32_t count;
    Vec3 impulse, moment;
    float push;
    float hardest; // this and the next three are of one plane
    Vec3 normal, arm;
    uint32_t surface;
    float approach; // the fastest, and its normal
    Vec3 approach_normal;
} Tally;

// A collider that a soft body may meet in this tick, at its end-of-tick pose.
typedef struct {
    uint32_t collider, body;
    uint32_t proxy; // among the stage's, or NONE if it does not yield
    Pose pose;
    Vec3 centre; // of its body's mass
    Motion way;  // of that over the tick
    Vec3 belt, one_way;
    float margin; // beyond the radius, within which a particle gets a plane
    bool near;    // it has any planes
    bool yields;
    bool light; // its proxy would be thrown by a whole block of particles that each took it to be fixed
    float loan; // kg, to so many particles
    uint32_t borrowers;
    Tally tally;
    Motion recoil; // what bearings would add to its proxy's velocity
} Target;

// A convex shape, or else one triangle of a mesh.
typedef struct {
    const Shape *shape;
    Pose pose;
    const Triangle *triangle;
    Motion way; // as far as it moves the surface, about `centre`
    Vec3 centre;
} Solid;

// The plane that a solid has for a particle. The kernels write it as one row.
typedef struct {
    Vec3 normal;
    float least; // the particle's height over it, at the lower end of its way
    Vec3 point;  // on the solid
    float order; // below 1, about the share of the tick at which they meet
} Sighting;

// One plane for each of MOST_LANES particles in a row. A plane's height along its normal is level + rise * t, where t
// goes from 0 to 1 in the tick.
typedef struct {
    float normal[3][MOST_LANES], level[MOST_LANES], rise[MOST_LANES];
    float arm[3][MOST_LANES];      // from the target's centre
    float velocity[3][MOST_LANES]; // of its surface
    float friction[MOST_LANES], static_friction[MOST_LANES];
    float impulse[3][MOST_LANES]; // on the particle, so far in the tick
    float approach[MOST_LANES];   // m/s along the normal, as the tick began
    uint16_t surfaces[MOST_LANES];
    uint32_t first, target;
    uint32_t used, pressed; // a bit for each particle that has one, and that it has pushed
} PlaneBlock;

// The same for a point between particles, and for any particle that meets a light body.
typedef struct {
    uint32_t particles[3], count, target, surface;
    float weights[3];
    Vec3 normal, arm, velocity, impulse;
    float level, rise, friction, static_friction, approach;
} PlaneRow;

// See bearing.h.
typedef struct {
    Reaction reaction;
    uint32_t particles[3], count;
    float weights[3];
    Vec3 arm, velocity;
    uint32_t recoil; // the target that keeps its body's
    float sharers;   // how many soft bodies may be pushing that; 0 if it does not yield
    uint32_t source; // its row; or past those, its block
    bool is_stuck;   // through a fem body's passes
    Vec3 sliding;    // or else its impulse of friction through those
} Bearing;

// An attachment, for one tick.
typedef struct {
    uint32_t proxy; // or NONE
    Vec3 from, to;  // where its anchor is as the tick begins and ends, but for the proxy's own motion
    Vec3 arm_from, arm_to;
    float lent;    // kg of the rigid body's that the particle has while the soft body's elements are solved
    Vec3 velocity; // the particle's, as they began
    Vec3 impulse;  // on the particle, in this substep
    Vec3 moment;   // on the proxy, in the tick
} Grip;

// A particle that borrows inertia from a target.
typedef struct {
    uint32_t particle, target;
    float mass, own_mass;
    Vec3 arm;
    Vec3 velocity, last_velocity; // the loan's and the particle's, as the last substep ended
} Loan;

// What one awake soft body meets.
typedef struct Contacts {
    Soft *soft;
    Position origin;       // its own, as the tick began
    Vec3 fall;             // what gravity adds to a particle's way over the tick
    float seconds;         // of the tick
    float travel;          // the longest way that a particle is heading for
    Bounds reach;          // of all their ways
    Array(Target) targets; // the dynamic first, and the static last
    Array(PlaneBlock) blocks;
    Array(PlaneRow) rows;
    Array(Bearing) bearings;
    Array(Loan) loans;
    Array(Grip) grips;      // by attachment
    IndexArray own_proxies; // those that it was the first to meet, and so moves
    IndexArray unfelt;      // the bodies that one-way attachments spare
    Array(Motion) loads;    // what its bonds bore in the tick before
    KeyArray sensors;       // that it is in
} Contacts;

// A worker's.
typedef struct {
    _Alignas(CACHE_LINE) Array(Sighting) sightings; // by particle
    Array(Sighting) offers;                         // MOST_LANES from each of `triangles`
    Array(Triangle) triangles;
    Array(uint8_t) marks; // by particle
    KeyArray keys, key_scratch;
    Contacts glance; // for a body that is only being looked at
} TouchScratch;

// A moving rigid body as the tick began.
typedef struct {
    Position centre;
    Quat rotation;
    uint64_t stamp;
} Start;

typedef struct TouchStage {
    uint64_t stamp; // counts ticks, of whatever worlds
    Array(Start) starts;
    IndexArray were_moving, loaded; // the kinematic bodies among those; and the dynamic ones that forces are held on
    float fastest;                  // how far any point of a rigid body has moved in this tick
    Array(Contacts) contacts;       // by seat; they keep their memory when there are fewer seats
    Array(TouchScratch) scratch;
    Proxies proxies;
} TouchStage;

// Each does MOST_LANES particles in a row, and returns a bit for each that it has found near, or pushed.
typedef struct TouchKernels {
    uint32_t (*sight)(const Contacts *contacts, const Solid *solid, uint32_t first, float within, Sighting *sightings);
    // Fills all of a block but its surfaces and their friction.
    void (*lay)(const Contacts *contacts, const Target *target, const Sighting *sightings, PlaneBlock *block);
    // It leaves the proxy as it is. If there is one, it writes the impulses on the particles.
    uint32_t (*press)(const SoftRun *run, const Soft *soft, PlaneBlock *block, const Proxy *proxy,
                      float impulses[3][MOST_LANES]);
} TouchKernels;

// What finding one body's contacts needs.
typedef struct {
    const World *world;
    const TouchStage *stage;
    const TouchKernels *kernels;
    Contacts *contacts;
    TouchScratch *scratch;
    IndexArray *found;
} Finder;

static inline Vec3 lane_vec(const float parts[3][MOST_LANES], uint32_t lane) {
    return (Vec3){parts[0][lane], parts[1][lane], parts[2][lane]};
}

static inline Contacts *seat_contacts(const SoftRun *run, const SoftSeat *seat) {
    return &run->stage->touch->contacts.items[seat - run->stage->seats.items];
}

static inline Target *last_target(const Contacts *contacts) {
    return &contacts->targets.items[contacts->targets.count - 1];
}

// How far behind a plane a particle may start, and still be taken to have come from in front of it.
static inline float contacts_slack(const Contacts *contacts) {
    return float_min(contacts->soft->material.radius, EASING_SPEED * contacts->seconds) / 2;
}

static inline bool fits_between(const Shape *shape, const Soft *soft) {
    return shape->outer_radius < soft->fabric->longest_edge;
}

// A zero for each particle, until the next call.
static inline uint8_t *scratch_marks(const Finder *finder) {
    array_resize(&finder->scratch->marks, finder->contacts->soft->particles.count);
    return memset(finder->scratch->marks.items, 0, finder->scratch->marks.count);
}

// NULL for NONE.
static inline Proxy *stage_proxy(const SoftRun *run, uint32_t index) {
    return index == NONE ? NULL : &run->stage->touch->proxies.list.items[index];
}

// NULL for a body that lay still.
static inline const Start *body_start(const TouchStage *stage, uint32_t body) {
    return body < stage->starts.count && stage->starts.items[body].stamp == stage->stamp ? &stage->starts.items[body]
                                                                                         : NULL;
}

// Of the tick.
static inline float substep_end_share(const SoftRun *run) {
    return (float)(run->step + 1) / (float)run->substeps;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define EACH_RIGID_BOND(bond, world, hub)                                                                              \
    EACH_BOND(end, world, hub)                                                                                         \
    for (Bond *bond = bond_at(world, graph_edge(end)); bond && !body_is_hub(world, bond->b); bond = NULL)

#define EACH_LANE(lane, bits)                                                                                          \
    for (uint32_t left = (bits), lane = 0; left != 0 && (lane = (uint32_t)__builtin_ctz(left), true); left &= left - 1)
// NOLINTEND(bugprone-macro-parentheses)

// touch.c: the calls of the soft stage, in their order.

// Before the rigid solve: notes where the moving bodies are, and holds on them the forces of the last tick.
void touch_begin_tick(World *world, Stepper *stepper);
// Before bundles are formed: finds the planes, renews the bonds, and unites the bodies that share a proxy.
void touch_prepare(World *world, Stepper *stepper);
// After all bundles: moves the rigid bodies as their proxies have moved, and ends the bonds that no longer hold.
void touch_end_tick(World *world, Stepper *stepper);
void touch_stage_destroy(TouchStage *stage);

// With NULL for `contacts`, it fills the worker's glance.
Finder finder_of(const World *world, Stepper *stepper, uint32_t worker, Contacts *contacts);

// Finds or makes a body's proxy, and has the soft body solved with all others that share it.
uint32_t proxy_take(const World *world, SoftStage *stage, Contacts *contacts, uint32_t body);

// strut.c

// Call it once each body that a soft one meets has its proxy.
void struts_find(const World *world, SoftStage *stage);
// The first begins each substep, and the second comes after the contacts.
void struts_recall(const SoftRun *run, Proxy *proxy);
void struts_solve(const SoftRun *run, Proxy *proxy);

// touch_near.c

// Before the soft bodies are seated: wakes those that rigid ones have come to.
void touch_wake(World *world, Stepper *stepper);
// In rising order.
void sensors_find(const Finder *finder, Soft *soft, KeyArray *sensors);

// attachment_solve.c

Grip grip_of(const World *world, const TouchStage *stage, const Soft *soft, const Attachment *attachment);
void grips_begin_tick(const World *world, const TouchStage *stage, Contacts *contacts);
void grips_before_elements(const SoftRun *run, Contacts *contacts);
void grips_after_elements(const SoftRun *run, Contacts *contacts);

// touch_loan.c

// kg, for this tick.
float loan_from(const World *world, const Soft *soft, uint32_t body);
void loans_arrange(const Finder *finder);
// The particles have their loans between these two.
void loans_begin_substep(Contacts *contacts);
void loans_end_substep(const SoftRun *run, Contacts *contacts);

// touch_solve.c

// These go around the elements, in each iteration.
void touch_before_elements(const SoftRun *run);
void touch_after_elements(const SoftRun *run);
// After the last of those.
void touch_end_substep(const SoftRun *run);

// touch_find.c

// What the rules of collision see of a soft body.
Collider soft_collider(const World *world, const Soft *soft);
Motion body_way(const World *world, const TouchStage *stage, uint32_t body);
// Fills all of the contacts that does not depend on a target.
void contacts_begin(const Finder *finder, Soft *soft);
// Makes a collider the last target, unless it is out of reach.
bool contacts_add_target(const Finder *finder, uint32_t collider);
// Gives the last target its planes.
void contacts_meet_target(const Finder *finder);
void contacts_find(const Finder *finder, Soft *soft);
// From a sighting for each particle, and the target's surface for each or else NULL.
void contacts_add_block(const Finder *finder, uint32_t first, const Sighting *sightings, const uint16_t *surfaces);
// The two surfaces' mean frictions: sliding, and static.
void mix_frictions(const Finder *finder, uint32_t surface, float *friction, float *static_friction);

// touch_mesh.c

// Leaves in `triangles` those of the last target's that reach the bounds.
void mesh_gather(const Finder *finder, Bounds bounds);
void mesh_meet(const Finder *finder);

// touch_span.c

// Gives planes to the edges and triangles, from the sightings of their particles. `solid` is NULL for a mesh, whose
// sharp parts lie within `ridges`.
void spans_meet(const Finder *finder, const Solid *solid, Bounds ridges);

// touch_report.c

// Fills its targets' tallies. A worker may call it.
void contacts_tally(Contacts *contacts);
// Puts those and the attachments' forces in its bonds.
void contacts_report(World *world, Contacts *contacts);
