// Solver orders.
#include "tests/physics/joints.h"

enum { PARTS = 12, JOINTED = 8 };

static void shuffle(Random *random, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(random, i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

typedef enum { UNORDERED, ORDERED, ORDERED_LATER } Ordering;

// A branched chain and some loose boxes fall in a heap. The seed decides only the order of making, and so the ids.
static void drop_assembly(uint64_t seed, Ordering ordering, Vec3 places[PARTS]) {
    Lab lab = lab_open();
    Random random = {seed};
    lab_floor(&lab);
    uint32_t order[PARTS];
    BodyId bodies[PARTS];
    JointId joints[JOINTED];
    shuffle(&random, order, PARTS);
    for (uint32_t i = 0; i < PARTS; i++) {
        uint32_t part = order[i];
        Position place = {0.15 * (part % 3), 0.3 + 0.45 * part, 0.1 * (part % 2)};
        bodies[part] = lab_dynamic(&lab, shape_box((Vec3){0.3F, 0.2F, 0.2F}), place);
        if (ordering == ORDERED) LAB_SET_OPTION(&lab, bodies[part], solver_order, part + 1);
    }
    shuffle(&random, order, JOINTED);
    for (uint32_t i = 0; i < JOINTED; i++) {
        uint32_t part = order[i] + 1;
        JointDef def = joint_at_place(&lab, part % 2 ? JOINT_BALL : JOINT_HINGE, bodies[part / 2], bodies[part],
                                      lab_place(&lab, bodies[part]));
        def.solver_order = ordering == ORDERED ? part : 0;
        joints[part - 1] = joint_create(lab.world, &def);
    }
    for (uint32_t i = 0; ordering == ORDERED_LATER && i < PARTS; i++) {
        LAB_SET_OPTION(&lab, bodies[i], solver_order, i + 1);
        if (i < JOINTED) LAB_SET_JOINT(&lab, joints[i], solver_order, i + 1);
    }
    lab_run(&lab, 150);
    for (uint32_t i = 0; i < PARTS; i++) places[i] = lab_place(&lab, bodies[i]);
    lab_close(&lab);
}

static float difference(const Vec3 a[PARTS], const Vec3 b[PARTS]) {
    float sum = 0;
    for (int i = 0; i < PARTS; i++) sum += vec_length(vec_sub(a[i], b[i]));
    return sum;
}

TEST_ROUNDS(an_ordered_assembly_behaves_the_same_whatever_ids_it_gets, 4) {
    Vec3 first[PARTS], second[PARTS];
    drop_assembly(100, ORDERED, first);
    drop_assembly((uint64_t)_i, _i % 2 ? ORDERED_LATER : ORDERED, second);
    EXPECT(difference(first, second) == 0);
    drop_assembly(100, UNORDERED, first);
    drop_assembly((uint64_t)_i, UNORDERED, second);
    EXPECT(difference(first, second) > 0);
}
