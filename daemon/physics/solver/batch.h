// The solver works on batches: whole islands or regions of large ones, copied into dense rows and lane-wide blocks for
// one tick. A batch may hold islands of several worlds, since one small world leaves most lanes empty.
#pragma once

#include "daemon/physics/world/world.h"

// A body's index in its batch is its seat. Seat 0 is all that stands still; a batch's own bodies start on the next
// cache line.
enum { STILL_SEAT = 0, FIRST_SEAT = 2 };

// A velocity, or what it has added up to since the tick began.
typedef struct {
    Vec3 linear, angular;
    float unused[2];
} MotionRow;

// How far a body has come since the tick began.
typedef struct {
    Vec3 travel;
    Quat turn;
    float unused;
} PoseRow;

typedef struct {
    float inverse_mass;
    float inverse_inertia[6]; // in the world's axes
    float translation_locks;  // LOCK_ bits, as a number
} MassRow;

typedef struct {
    uint32_t sweep;  // the last in which a far heavier body struck this one
    uint32_t solves; // of its island in this tick
} Wedging;

// What a chassis's wheels have done to its driveshaft since the tick began. See kernels/wheels.c.
typedef struct {
    float carry, speed;
    float unused[6];
} ShaftRow;

// By seat.
typedef struct {
    IndexArray bodies;
    Array(MotionRow) velocities, travels;
    Array(PoseRow) poses;
    Array(MassRow) masses;
    IndexArray shaken; // the last sweep in which one link changed a body's velocity enough to upset its others
    Array(Wedging) wedgings;
    Array(ShaftRow) shafts; // set only for worlds with wheels
} Rows;

// A spring and damper, as they bear on one substep (Erin Catto's soft step).
typedef struct {
    float rate; // 1/s: the share of an error that is corrected in a second
    float keep; // the share of a rigid constraint's impulse that the soft one gives
} Softness;

// A tick's constants.
typedef struct {
    Vec3 gravity;
    uint32_t substeps;
    float substep, inverse_substep;
    float boost; // multiplies the world's substeps. The impulses that are kept are those of an unboosted one
    Softness contact, static_contact, joint;
    float max_push_speed, bounce_threshold, max_speed, max_spin;
    // m/s: a link that changes a velocity by more than the first has met an impact, whose echo lasts down to the
    // second.
    float shaking_speed, echo_speed;
} Tuning;

// As many links of one colour as there are lanes.
typedef struct {
    uint32_t first_lane; // in the batch's lane arrays
    uint16_t kind;       // of its first link; later contacts may have fewer points
    uint16_t solved;     // a bit for each lane whose tree has left this sweep nothing to do
    size_t data;         // where the kernels keep its numbers, in floats from the start of link_data
} Block;

typedef enum {
    PASS_PREPARE,
    PASS_WARM_START, // applies the last substep's impulses
    PASS_PUSH,       // solves with the bias that corrects errors of position
    PASS_REFRESH,    // has the joints follow their bodies, which PASS_RELAX does itself unless there are trees
    PASS_RELAX,      // solves without it, at the new positions, which takes the bias back out of the velocities
    PASS_BOUNCE,
    PASS_STORE,
} LinkPass;

typedef enum { BODIES_PREPARE, BODIES_ACCELERATE, BODIES_ADVANCE } BodyPass;

// Trees have the same form if this is the same for each of their joints, in the order of elimination.
typedef struct {
    uint16_t size, parent; // as in its Branch
    uint8_t kind, colour;
    bool child_is_a, unused;
} TreeForm;

// A lone tree, or up to as many of one form as there are lanes.
typedef struct {
    uint32_t count, joints; // of its trees; in each
    uint32_t first_link;    // in the batch's tree_links
    size_t data;            // where its factors are kept, in floats from the start of link_data
} TreeBlock;

// One joint of each tree in a TreeBlock.
typedef struct {
    TreeForm form;
    size_t data;           // where its first number is in link_data
    uint32_t stride, lane; // between its numbers, in Wides; its first in the batch's lane arrays
    uint32_t block;
    bool shared; // by several trees, and so it has a Block to itself
    bool on_seam;
} TreeLink;

// One joint of one tree, while its batch is laid out.
typedef struct {
    TreeForm form;
    uint32_t link; // in the batch's tree_links
    uint8_t lane;  // of that link's
    bool on_seam;
} TreeMember;

typedef struct Batch Batch;

// One build of the kernels.
typedef struct {
    uint32_t lanes;
    size_t body_floats, link_floats[LINK_KINDS]; // in one block
    size_t tree_floats, tree_scratch_bytes;      // for each joint of a TreeBlock, whose root needs scratch too
    // Each does blocks [begin, end).
    void (*run_bodies)(const Batch *batch, BodyPass pass, uint32_t begin, uint32_t end);
    // Returns whether it shook a body or, in PASS_STORE, found a joint broken.
    bool (*run_links)(const Batch *batch, LinkPass pass, uint32_t begin, uint32_t end);
    // For PASS_PREPARE, PASS_PUSH and PASS_RELAX. Returns whether it shook a body.
    bool (*run_trees)(const Batch *batch, LinkPass pass, const TreeBlock *trees, void *scratch);
    const struct SoftKernels *soft;
} Kernels;

extern const Kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;
// NULL if they cannot run here.
const Kernels *kernels_for(Simd simd);

// One world's share of a batch: the portions [first, end) of its plan.
typedef struct {
    World *world;
    struct Plan *plan;
    struct Worker *worker; // that keeps what the batch has to report of it
    uint32_t first, end;
    uint32_t end_seat; // of its dynamic bodies
} BatchPart;

struct Batch {
    BatchPart *parts;
    uint32_t part_count;
    World *world; // the first part's. The others have the same tuning and tick rate, and belts and bounce if it has
    // By seat and by lane, if it has several parts: whose records they stand for.
    Array(World *) seat_worlds, lane_worlds;
    const Kernels *kernels;
    Tuning tuning;
    bool has_joints, has_contacts; // wheels count as contacts; in a team, any member has
    float foresight;               // m: the widest gap that PASS_RELAX slows bodies for
    uint32_t substep;
    uint32_t sweep; // counts the sweeps over the links
    bool echoing;   // this sweep repeats the last, for the links of the bodies that it shook

    // Its own bodies on a seam have the first of its seats, each on a cache line to itself. Then come its other dynamic
    // bodies, and then a copy of a moving kinematic body for each link to it, so that no two links of a colour share a
    // seat. Body 0 fills the gaps.
    Rows rows; // borrowed, and in a team shared
    uint32_t first_seat, inner_seat, kinematic_seat, end_seat;

    // By lane. Record 0 fills up each colour's blocks.
    IndexArray records, seats_a, seats_b;
    Array(Block) blocks;
    // A bit for each colour in use, and for each with links on a seam. After the last colour come the serial links, in
    // blocks of one lane.
    uint64_t colours, seam_colours;
    struct {
        uint32_t seam, inner;
    } colour_ends[COLOURS]; // among the blocks
    uint32_t wide_blocks;

    float *body_data, *link_data; // borrowed
    size_t floats;                // in both

    Array(TreeBlock) trees;
    Array(TreeLink) tree_links;     // block by block, each in the order of elimination
    Array(TreeMember) tree_members; // in the order in which the batch meets its links
    KeyArray tree_keys, form_keys, key_scratch;

    KeyArray wedge_keys; // empty until the tick's first wedge
};

// So many floats, rounded up to fill cache lines.
static inline size_t whole_lines(size_t floats) {
    enum { LINE = CACHE_LINE / sizeof(float) };
    return (floats + LINE - 1) / LINE * LINE;
}

static inline World *batch_seat_world(const Batch *batch, uint32_t seat) {
    return batch->part_count > 1 ? batch->seat_worlds.items[seat] : batch->world;
}

static inline World *batch_lane_world(const Batch *batch, uint32_t lane) {
    return batch->part_count > 1 ? batch->lane_worlds.items[lane] : batch->world;
}

static inline uint32_t batch_part_of(const Batch *batch, const World *world) {
    uint32_t part = 0;
    while (batch->parts[part].world != world) part++;
    return part;
}

// The blocks of bodies before one of its seats.
static inline uint32_t batch_blocks_to(const Batch *batch, uint32_t seat) {
    return (seat - batch->first_seat) / batch->kernels->lanes;
}

// Whether the link in a lane has a body that was shaken in this sweep or the last.
static inline bool batch_echoes_in(const Batch *batch, uint32_t lane) {
    const uint32_t *shaken = batch->rows.shaken.items;
    return shaken[batch->seats_a.items[lane]] + 1 >= batch->sweep ||
           shaken[batch->seats_b.items[lane]] + 1 >= batch->sweep;
}

static inline bool batch_has_other_links(const Batch *batch, uint32_t seat) {
    uint64_t colours = node_at(batch_seat_world(batch, seat), batch->rows.bodies.items[seat])->colours;
    return (colours & (colours - 1)) != 0;
}

static inline const Kernels *batch_tree_kernels(const Batch *batch, const TreeBlock *trees) {
    return trees->count > 1 ? batch->kernels : &kernels_scalar;
}

// Where a lane's numbers are in link_data.
typedef struct {
    const Block *block;
    size_t data;     // the first
    uint32_t stride; // between them
} LanePlace;

static inline LanePlace batch_place_of(const Batch *batch, uint32_t lane) {
    uint32_t lanes = batch->kernels->lanes, wide_lanes = batch->wide_blocks * lanes;
    bool wide = lane < wide_lanes;
    const Block *block = &batch->blocks.items[wide ? lane / lanes : batch->wide_blocks + lane - wide_lanes];
    return (LanePlace){block, block->data + lane - block->first_lane, wide ? lanes : 1};
}

// tuning.c

Tuning tuning_of(const WorldSettings *settings, uint32_t rung);
Give tuning_give(const WorldSettings *settings);

// trees.c

void trees_add_joint(Batch *batch, const BatchPart *part, const Link *link, bool on_seam);
// Makes the batch's trees and tree_links from the joints that were added. Those have no lanes yet.
void trees_form_blocks(Batch *batch);
// Once they have, finds their places in link_data, of which so many floats are taken. Returns how many then are.
size_t trees_take_floats(Batch *batch, size_t taken);

// wedge.c

size_t wedge_scratch_bytes(void);
// Call it when a sweep has jolted a contact between lopsided bodies. Returns whether wedges_solve is needed.
bool wedge_note(const Batch *batch, uint32_t seat_a, uint32_t seat_b);
// Finishes the sweep for the islands that were noted in it.
void wedges_solve(Batch *batch, LinkPass pass, void *scratch);

// anchors.c

// Carries the anchors of jointed bodies on static and kinematic ones through the tick's turning.
void batch_turn_anchors(const Batch *batch);

// finish.c

// Moves the dynamic bodies to where the solver has brought them.
void batch_finish_bodies(const Batch *batch);
void batch_note_breaks(const Batch *batch);
// Counts a tick of rest for a dynamic body whose fastest point has this speed, or starts the count anew.
void body_note_speed(World *world, uint32_t index, float speed);

// solve.c

void solver_advance(World *world, Stepper *stepper);
// Solves parts that are one portion each, and of one rung, in the first one's worker.
void solver_run_batch(BatchPart *parts, uint32_t count, const Kernels *kernels, uint32_t rung);

// convoy.c

// As solver_advance, for each world and its stepper.
void solver_advance_convoy(World *const *worlds, Stepper *const *steppers, uint32_t count);
