#include "tests/worlds/crowd.h"

#include "tests/worlds/edits.h"

// In cubes.
enum { LENGTH = 38, WIDTH = 10, TREE_ROWS = 3, FIRST_JOINED = 9, TREE_SPAN = 3, TIES = 3 };

// The links that a body can have before the next is serial.
enum { MOST_COLOURED = 64 };

static BodyId add_weight(Lab *lab, Shape *shape, Position place, float mass, Vec3 velocity) {
    BodyDef def = lab_def(BODY_DYNAMIC, place);
    def.mass = mass;
    def.velocity = velocity;
    return lab_add(lab, def, shape);
}

static JointDef joint_between(const Lab *lab, JointType type, BodyId a, BodyId b) {
    JointDef joint = joint_default_def(type, a, b);
    joint.frame_a.position = vec_scale(vec_sub(lab_place(lab, b), lab_place(lab, a)), 0.5F);
    joint.frame_b.position = vec_negate(joint.frame_a.position);
    return joint;
}

static void add_cubes(Lab *lab, Random *random, double z, BodyId cubes[WIDTH][LENGTH]) {
    for (uint32_t row = 0; row < WIDTH; row++)
        for (uint32_t x = 0; x < LENGTH; x++) {
            Shape *shape = shape_box((Vec3){0.501F, 0.4F, 0.501F});
            float mass = row < TREE_ROWS && x == FIRST_JOINED ? 20 : 1;
            cubes[row][x] = add_weight(lab, shape, (Position){x, 0.4, z + row}, mass, random_vec(random, 0.02F));
        }
}

static void add_tree(Lab *lab, const BodyId *row) {
    for (uint32_t x = FIRST_JOINED; x + TREE_SPAN < LENGTH - FIRST_JOINED; x += TREE_SPAN) {
        JointDef joint = joint_between(lab, x % JOINT_DRIVE, row[x], row[x + TREE_SPAN]);
        if (x == FIRST_JOINED + 2 * TREE_SPAN) lab_load_axes(&joint);
        joint_create(lab->world, &joint);
    }
}

// Lone joints, each of which reaches across the middle of the row. Some are driven, and some break at once.
static void add_ties(Lab *lab, const BodyId *row, uint32_t shift) {
    for (uint32_t i = 0; i < TIES; i++) {
        uint32_t x = FIRST_JOINED + i, number = shift * TIES + i;
        JointDef joint = joint_between(lab, number % JOINT_TYPES, row[x], row[x + LENGTH / 2 - TIES]);
        if (number % 4 == 1) lab_load_axes(&joint);
        if (number % 5 == 2) joint.break_force = 0.001F;
        joint_create(lab->world, &joint);
    }
}

// They land one after another, hard enough to echo, and bounce.
static void add_hail(Lab *lab, Random *random, double z) {
    uint32_t lively = lab_surface(lab, (Surface){.friction = 0.5F, .restitution = 0.9F});
    for (uint32_t x = 0; x < LENGTH; x++) {
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){x + 0.3, random_between(random, 1.2F, 2), z + x % 4});
        def.mass = 1;
        def.velocity = vec_add((Vec3){0, -10, 0}, random_vec(random, 0.5F));
        ColliderDef ball = collider_default_def(shape_sphere(0.3F));
        ball.surface = lively;
        lab_add_with(lab, def, ball);
    }
}

static void add_island(Lab *lab, Random *random, double z, uint32_t first_row) {
    BodyId cubes[WIDTH][LENGTH];
    add_cubes(lab, random, z, cubes);
    for (uint32_t row = 0; row < TREE_ROWS; row++) add_tree(lab, cubes[row]);
    for (uint32_t row = TREE_ROWS; row < WIDTH; row++) add_ties(lab, cubes[row], first_row + row);
    // A plank that lies on three rows has more links than there are colours.
    Position middle = {(LENGTH - 1) / 2.0, 0.9, z + 1};
    add_weight(lab, shape_box((Vec3){LENGTH / 2.0F, 0.1F, 1.3F}), middle, 10, (Vec3){0, -1, 0});
    add_hail(lab, random, z + 3);
}

// Idle drives use up a hub's colours, so the joints that make it a tree are serial.
static void add_knot(Lab *lab, Position place) {
    Vec3 velocity = {0, -3, 0};
    BodyId hub = add_weight(lab, shape_sphere(0.3F), place, 20, velocity);
    JointDef drive = joint_default_def(JOINT_DRIVE, 0, hub);
    for (int i = 0; i < MOST_COLOURED; i++) joint_create(lab->world, &drive);
    BodyId last = hub;
    for (int i = 1; i <= 3; i++) {
        BodyId bead = add_weight(lab, shape_sphere(0.3F), position_add(place, (Vec3){(float)i, 0, 0}), 1, velocity);
        JointDef joint = joint_between(lab, JOINT_BALL, last, bead);
        joint_create(lab->world, &joint);
        last = bead;
    }
}

void add_crowd(Lab *lab, Random *random) {
    for (uint32_t island = 0; island < 2; island++) {
        double z = island * (WIDTH + 2);
        BodyDef floor =
            lab_def(island ? BODY_KINEMATIC : BODY_STATIC, (Position){LENGTH / 2.0, -1, z + (WIDTH - 1) / 2.0});
        if (island) floor.velocity = (Vec3){0.05F, 0.02F, 0};
        lab_add(lab, floor, shape_box((Vec3){LENGTH, 1, WIDTH / 2.0F + 0.5F}));
        add_island(lab, random, z, island * WIDTH);
    }
    add_knot(lab, (Position){LENGTH - 6, 1.68, WIDTH - 2});
}
