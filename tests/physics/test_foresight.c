// Contacts across a gap: none for a miss or a seam, and one for an impact however fast.
#include "tests/physics/lab.h"

static Shape *cube_hull(float half) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++) corners[i] = (Vec3){i & 1 ? half : -half, i & 2 ? half : -half, i & 4 ? half : -half};
    ShapeError error;
    return shape_hull(corners, 8, &error);
}

// Ten phases each of a ball, a capsule lying across its way, and a hull.
TEST_ROUNDS(nothing_hops_at_the_seam_between_two_boxes, 3) {
    for (int phase = 0; phase < 10; phase++) {
        Lab lab = lab_open();
        surface_set(lab.world, 0, (Surface){0});
        for (int side = -1; side <= 1; side += 2) lab_static(&lab, shape_box((Vec3){1, 1, 1}), (Position){side, -1, 0});
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){-1.5 + phase / 120.0, 0.1, 0});
        def.rotation = quat_from_turn((Vec3){PI / 2, 0, 0});
        def.velocity.x = 5;
        BodyId body = lab_add(&lab, def,
                              _i == 0   ? shape_sphere(0.1F)
                              : _i == 1 ? shape_capsule(0.1F, 0.2F)
                                        : cube_hull(0.1F));
        for (int tick = 0; tick < 36; tick++) {
            lab_run(&lab, 1);
            EXPECT_NEAR(lab_state(&lab, body).velocity.x, 5, 0.025);
            EXPECT_NEAR(lab_state(&lab, body).velocity.y, 0, 0.02);
            EXPECT_NEAR(lab_place(&lab, body).y, 0.1, 0.002);
        }
        lab_close(&lab);
    }
}

// Past the edge of a static box, a dynamic box and a mesh.
TEST_ROUNDS(a_near_miss_is_neither_deflected_nor_reported, 12) {
    bool small = _i % 2;
    float radius = small ? 0.0135F : 0.25F, clear = small ? 0.003F : 0.05F, speed = small ? 5 : 30;
    for (int phase = 0; phase < 10; phase++) {
        Lab lab = lab_open_weightless();
        if (_i / 4 == 2) {
            lab_static(&lab, lab_grid(1, 1), (Position){-0.5, 0, 0});
        } else {
            lab_add(&lab, lab_def(_i / 4 ? BODY_DYNAMIC : BODY_STATIC, (Position){-0.5, -0.5, 0}), lab_cube());
        }
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){radius + clear, speed * (2 + phase / 10.0) / 60, 0});
        def.velocity.y = -speed;
        BodyId ball = lab_add(&lab, def, shape_sphere(radius));
        LAB_SET_OPTION(&lab, ball, contact_events, true);
        LAB_SET_OPTION(&lab, ball, ccd, _i / 2 % 2);
        lab_run(&lab, 20);
        EXPECT_VEC_NEAR(lab_state(&lab, ball).velocity, def.velocity, 0.001);
        EXPECT(lab_count(&lab, EVENT_CONTACT_BEGIN) == 0);
        lab_close(&lab);
    }
}

TEST_ROUNDS(a_box_that_falls_from_100_m_is_never_buried_and_stays_put, 5) {
    Lab lab = lab_open();
    lab_static(&lab, shape_box((Vec3){10, 10, 10}), (Position){0, -10, 0});
    BodyId box = lab_dynamic(&lab, shape_box((Vec3){0.1F, 0.1F, 0.1F}), (Position){0, 100.1 + 0.15 * _i, 0});
    for (int tick = 0; tick < 400; tick++) {
        lab_run(&lab, 1);
        EXPECT(lab_place(&lab, box).y > 0.09F);
    }
    EXPECT_NEAR(lab_place(&lab, box).y, 0.1, 0.005);
    EXPECT_NEAR(hypotf(lab_place(&lab, box).x, lab_place(&lab, box).z), 0, 0.02);
    lab_close(&lab);
}

// Either has `ccd`, and either or both are fast.
TEST_ROUNDS(a_bullet_and_a_thin_plate_share_their_momentum, 6) {
    for (int phase = 0; phase < 5; phase++) {
        Lab lab = lab_open_weightless();
        float bullet_speed = _i / 2 == 0 ? 0 : 400, plate_speed = _i / 2 == 1 ? 0 : -300;
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){-10 - 1.3 * phase, 0, 0});
        def.mass = 0.01F;
        def.velocity.x = bullet_speed;
        BodyId bullet = lab_add(&lab, def, shape_sphere(0.005F));
        def = lab_def(BODY_DYNAMIC, (Position){0, 0, 0});
        def.mass = 0.99F;
        def.velocity.x = plate_speed;
        BodyId plate = lab_add(&lab, def, shape_box((Vec3){0.005F, 0.5F, 0.5F}));
        LAB_SET_OPTION(&lab, _i % 2 ? plate : bullet, ccd, true);
        lab_run(&lab, 10);
        Vec3 shared = {0.01F * bullet_speed + 0.99F * plate_speed, 0, 0};
        EXPECT_VEC_NEAR(lab_state(&lab, bullet).velocity, shared, 0.02);
        EXPECT_VEC_NEAR(lab_state(&lab, plate).velocity, shared, 0.02);
        EXPECT_NEAR(lab_place(&lab, plate).x - lab_place(&lab, bullet).x, 0.01, 0.005);
        lab_close(&lab);
    }
}

TEST(a_wall_shields_what_is_behind_it_from_a_bullet) {
    Lab lab = lab_open_weightless();
    lab_static(&lab, shape_box((Vec3){0.01F, 1, 1}), (Position){0, 0, 0});
    BodyId crate = lab_dynamic(&lab, shape_box((Vec3){0.1F, 0.1F, 0.1F}), (Position){0.3, 0, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){-2, 0, 0});
    def.velocity.x = 400;
    BodyId bullet = lab_add(&lab, def, shape_sphere(0.02F));
    LAB_SET_OPTION(&lab, bullet, ccd, true);
    lab_run(&lab, 5);
    EXPECT(vec_is_zero(lab_state(&lab, crate).velocity));
    EXPECT_NEAR(lab_place(&lab, bullet).x, -0.03, 0.002);
    lab_close(&lab);
}

// Off centre by one radius, the line of centres is 30 degrees from the shot.
TEST_ROUNDS(a_fast_cut_shot_leaves_along_the_line_of_centres, 5) {
    Lab lab = lab_open_weightless();
    surface_set(lab.world, 0, (Surface){.restitution = 1});
    BodyId object = lab_dynamic(&lab, shape_sphere(0.03F), (Position){0, 0, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){-1 - 0.033 * _i, 0, -0.03});
    def.velocity.x = 10;
    BodyId cue = lab_add(&lab, def, shape_sphere(0.03F));
    LAB_SET_OPTION(&lab, cue, ccd, true);
    lab_run(&lab, 12);
    EXPECT_VEC_NEAR(lab_state(&lab, object).velocity, ((Vec3){7.5F, 0, 2.5F * sqrtf(3)}), 0.2);
    lab_close(&lab);
}

TEST_ROUNDS(a_swinging_bat_hits_a_ball_that_it_would_have_skipped, 5) {
    Lab lab = lab_open_weightless();
    surface_set(lab.world, 0, (Surface){0});
    BodyDef def = lab_def(BODY_KINEMATIC, (Position){0, 0, 0});
    def.rotation = quat_from_turn((Vec3){0, -0.7F - 0.1F * (float)_i, 0});
    def.angular_velocity.y = 30;
    lab_add(&lab, def, shape_box((Vec3){1, 0.1F, 0.01F}));
    BodyId ball = lab_dynamic(&lab, shape_sphere(0.02F), (Position){0.8, 0, -0.03});
    LAB_SET_OPTION(&lab, ball, ccd, true);
    int ticks = 0;
    for (; ticks < 5 && vec_is_zero(lab_state(&lab, ball).velocity); ticks++) lab_run(&lab, 1);
    EXPECT_VEC_NEAR(lab_state(&lab, ball).velocity, ((Vec3){0, 0, -30 * 0.8F}), 2);
    lab_close(&lab);
}
