// world_prepare changes nothing but when the work is done.
#include "tests/physics/lab.h"

typedef enum { PLAIN, OLD_SENSOR, SENSING_TAG, ALL_SENSING, CASES } Case;

// Sleepers arrive around a ball that is already rolling, and inside a zone that is already there.
static uint64_t load_and_run(Case kind, bool prepared) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyDef ball = lab_def(BODY_DYNAMIC, (Position){-1.01, 0.5, 0});
    ball.velocity.x = 0.2F;
    lab_add(&lab, ball, shape_sphere(0.5F));
    BodyId zone = lab_static(&lab, lab_cube(), (Position){8, 1.2, 0});
    if (kind == OLD_SENSOR) LAB_SET_COLLIDER(&lab, zone, sensor, true);
    if (kind == SENSING_TAG) LAB_SET_COLLIDER(&lab, zone, tag, 1);
    lab_run(&lab, 1);
    if (kind == SENSING_TAG || kind == ALL_SENSING) tag_set_rule(lab.world, 0, kind == SENSING_TAG, TAG_SENSOR);
    for (int i = 0; i < 10; i++) {
        BodyDef crate = lab_def(BODY_DYNAMIC, (Position){2 * i, 0.5, 0});
        crate.asleep = true;
        lab_add(&lab, crate, lab_cube());
    }
    if (prepared) world_prepare(lab.world);
    lab_run(&lab, 5);
    EXPECT(kind == ALL_SENSING || world_counts(lab.world).awake == 2);
    EXPECT((lab_count(&lab, EVENT_SENSOR_ENTER) > 0) == (kind != PLAIN));
    uint64_t hash = world_hash(lab.world);
    lab_close(&lab);
    return hash;
}

TEST_ROUNDS(a_prepared_world_finds_the_same_pairs, CASES) {
    EXPECT(load_and_run((Case)_i, true) == load_and_run((Case)_i, false));
}
