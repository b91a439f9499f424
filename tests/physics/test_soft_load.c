// Soft bodies and dynamic rigid ones, which push and pull each other.
#include "daemon/physics/api/touch.h"
#include "tests/physics/softs.h"

static BodyId add_weight(Lab *lab, Shape *shape, Position position, float mass) {
    BodyDef def = lab_def(BODY_DYNAMIC, position);
    def.mass = mass;
    return lab_add(lab, def, shape);
}

// It is 2 m square and level at y = 0, weighs 1.2 kg, and is pinned along two sides.
static BodyId add_hammock(Lab *lab, uint32_t segments) {
    BodyId cloth =
        add_soft(lab->world, grid_fabric(2, segments), soft_default_material(FABRIC_SHEET), (Position){0, 0, 0});
    for (uint32_t row = 0; row <= segments; row++) {
        pin_particle(lab->world, cloth, row * (segments + 1));
        pin_particle(lab->world, cloth, row * (segments + 1) + segments);
    }
    return cloth;
}

// It falls asleep with a slight swing left, so the forces are the means over a few of those.
static void expect_borne(Lab *lab, BodyId cloth, double load) {
    enum { TICKS = 120 };
    EXPECT(all_sleep_within(lab, 3000));
    Vec3 on_pins = {0, 0, 0}, on_cloth = {0, 0, 0};
    for (int tick = 0; tick < TICKS; tick++) {
        body_set_asleep(lab->world, cloth, false);
        lab_run(lab, 1);
        on_pins = vec_add_scaled(on_pins, soft_read(lab->world, cloth).pin_force, 1.0F / TICKS);
        on_cloth = vec_add_scaled(on_cloth, contact_force(lab, cloth), 1.0F / TICKS);
    }
    double weight = load + weight_of(lab, cloth);
    EXPECT_VEC_NEAR(on_pins, ((Vec3){0, (float)-weight, 0}), 0.01 * weight);
    EXPECT_NEAR(on_cloth.y, -load, 0.01 * load);
    EXPECT(all_sleep_within(lab, 600));
}

TEST_ROUNDS(a_hammock_s_pins_carry_a_crate_s_whole_weight, 3) {
    Lab lab = lab_open();
    BodyId cloth = add_hammock(&lab, 12);
    float mass = 1.2F * (const float[]){1, 10, 100}[_i];
    BodyId crate = add_weight(&lab, shape_box((Vec3){0.3F, 0.2F, 0.3F}), (Position){0.02, 0.25, 0.03}, mass);
    expect_borne(&lab, cloth, mass * GRAVITY);
    EXPECT(lab_place(&lab, crate).y > -0.3);
    lab_close(&lab);
}
END_TEST

TEST(crates_stack_in_a_hammock) {
    Lab lab = lab_open();
    BodyId cloth = add_hammock(&lab, 12);
    BodyId lower = add_weight(&lab, shape_box((Vec3){0.4F, 0.15F, 0.4F}), (Position){0, 0.17, 0}, 8);
    BodyId upper = add_weight(&lab, shape_box((Vec3){0.2F, 0.15F, 0.2F}), (Position){0.02, 0.48, 0}, 12);
    expect_borne(&lab, cloth, 20 * GRAVITY);
    EXPECT_NEAR(lab_place(&lab, upper).y - lab_place(&lab, lower).y, 0.3, 0.005);

    // They wake together, and part when one goes.
    body_apply_impulse(lab.world, upper, (Vec3){0, 0.1F, 0}, NULL, (Vec3){0, 0, 0});
    EXPECT(!lab_state(&lab, cloth).asleep);
    body_destroy(lab.world, upper);
    expect_borne(&lab, cloth, 8 * GRAVITY);
    lab_close(&lab);
}
END_TEST

TEST(a_follower_keeps_up_with_a_body_that_cloth_stops) {
    Lab lab = lab_open();
    add_hammock(&lab, 6);
    BodyId ball = add_weight(&lab, shape_sphere(0.2F), (Position){0, 0.6, 0}, 2);
    BodyId marker = lab_add(&lab, lab_def(BODY_KINEMATIC, (Position){0, 0, 0}), shape_sphere(0.1F));
    FollowDef follow = follow_default_def();
    follow.position_leader = ball, follow.offset = (Vec3){0, 1, 0}, follow.world_offset = true;
    body_follow(lab.world, marker, &follow);
    for (int tick = 0; tick < 40; tick++) {
        lab_run(&lab, 1);
        EXPECT_VEC_NEAR(vec_sub(lab_place(&lab, marker), lab_place(&lab, ball)), follow.offset, 1e-6);
    }
    EXPECT(lab_place(&lab, ball).y > -0.3);
    lab_close(&lab);
}
END_TEST

// The squares are 33 cm wide.
TEST_ROUNDS(a_small_body_does_not_slip_between_particles, 3) {
    Lab lab = lab_open();
    BodyId cloth = add_hammock(&lab, 6);
    for (uint32_t i = 1; i < 6; i++) pin_particle(lab.world, cloth, i), pin_particle(lab.world, cloth, 42 + i);
    EXPECT(all_sleep_within(&lab, 600));
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0.1, 0.8, 0.08});
    def.mass = 0.3F;
    if (_i == 2) def.rotation = quat_from_turn((Vec3){0.7F, 0.1F, 0.6F});
    BodyId body = lab_add(&lab, def, _i ? shape_box((Vec3){0.04F, 0.04F, 0.04F}) : shape_sphere(0.03F));
    // It may bounce off over the rim.
    for (int tick = 0; tick < 240 && hypotf(lab_place(&lab, body).x, lab_place(&lab, body).z) < 1; tick++) {
        lab_run(&lab, 1);
        EXPECT(lab_place(&lab, body).y > soft_read(lab.world, cloth).low.y);
    }
    lab_close(&lab);
}
END_TEST

static Vec3 momentum_of(const Lab *lab, BodyId body) {
    return vec_scale(lab_state(lab, body).velocity, body_properties(lab->world, body).mass);
}

TEST_ROUNDS(a_collision_with_a_free_body_conserves_momentum, 3) {
    Lab lab = lab_open_weightless();
    Fabric *fabric = _i == 2 ? box_fabric((Vec3){0.4F, 0.4F, 0.4F}, 3, 3, 3) : grid_fabric(1, 10);
    BodyId soft = add_soft(lab.world, fabric, airless(fabric->kind), (Position){0, 0, 0});
    float mass = _i == 0 ? 0.05F : 5;
    BodyId ball = add_weight(&lab, shape_sphere(0.15F), (Position){0.05, 0.6, 0}, mass);
    body_set_velocity(lab.world, ball, (Vec3){0, -4, 0.5F}, (Vec3){0, 0, 0});
    for (int tick = 0; tick < 40; tick++) {
        lab_run(&lab, 1);
        EXPECT_VEC_NEAR(vec_add(momentum_of(&lab, soft), momentum_of(&lab, ball)), ((Vec3){0, -4 * mass, mass / 2}),
                        0.002 * mass);
    }
    EXPECT(lab_state(&lab, soft).velocity.y < -0.3);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_heavy_box_does_not_crush_a_soft_body_through_the_floor, 4) {
    Lab lab = lab_open();
    _i % 2 ? lab_floor(&lab) : lab_static(&lab, lab_grid(8, 0.5F), (Position){0, 0, 0});
    Fabric *fabric = _i < 2 ? box_fabric((Vec3){0.3F, 0.2F, 0.3F}, 3, 2, 3) : grid_fabric(1, 6);
    BodyId soft = add_soft(lab.world, fabric, airless(fabric->kind), (Position){0, _i < 2 ? 0.11 : 0.01, 0});
    add_weight(&lab, shape_box((Vec3){0.4F, 0.2F, 0.4F}), (Position){0, 0.6, 0}, 2000);
    for (int tick = 0; tick < 90; tick++) {
        lab_run(&lab, 1);
        EXPECT(soft_read(lab.world, soft).low.y > -0.001);
    }
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_light_board_on_the_floor_bears_a_heavy_soft_body, 2) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab),
           board = add_weight(&lab, shape_box((Vec3){0.3F, 0.03F, 0.3F}), (Position){0, 0.03, 0}, 0.5F);
    BodyId cube = add_soft(lab.world, box_fabric((Vec3){0.4F, 0.4F, 0.4F}, 3, 3, 3),
                           solid_under(_i ? SOFT_FEM : SOFT_CONSTRAINTS), (Position){0, 0.3, 0});
    EXPECT(all_sleep_within(&lab, 600));
    // It falls asleep with a slight bounce left, so the force is the mean over a second.
    double force = 0, weight = weight_of(&lab, cube) + weight_of(&lab, board);
    for (int tick = 0; tick < 60; tick++) {
        body_set_asleep(lab.world, cube, false);
        lab_run(&lab, 1);
        Touch touch;
        EXPECT(bodies_touch(lab.world, board, floor, &touch));
        force += touch.impulse;
    }
    EXPECT_NEAR(force, weight, 0.03 * weight);
    EXPECT_VEC_NEAR(lab_place(&lab, board), ((Vec3){0, 0.03F, 0}), 0.01);
    lab_close(&lab);
}
END_TEST

// A rope of 1 m and 10 g, pinned at the origin, with a small ball at its end.
static BodyId add_pendulum(Lab *lab, float angle, float mass, AttachmentOptions options, BodyId *ball) {
    SoftMaterial material = airless(FABRIC_ROPE);
    material.density = 0.01F, material.damping = 0;
    Position end = {sinf(angle), -cosf(angle), 0};
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){end.x / 2, end.y / 2, 0});
    def.rotation = quat_from_turn((Vec3){0, 0, angle - PI / 2});
    Fabric *fabric = rope_fabric(1, 8);
    BodyId rope = soft_create(lab->world, &def, &material, fabric);
    fabric_release(fabric);
    pin_particle(lab->world, rope, 0);
    *ball = add_weight(lab, shape_sphere(0.02F), end, mass);
    soft_attach(lab->world, rope, (uint32_t[]){8}, 1, *ball, NULL, &options);
    return rope;
}

TEST_ROUNDS(a_weight_on_a_rope_swings_with_a_pendulum_s_period, 2) {
    Lab lab = lab_open_sleepless();
    BodyId ball = 0, rope = add_pendulum(&lab, 0.2F, _i ? 10 : 0.5F, (AttachmentOptions){0}, &ball);
    double first = 0, last = 0, before = lab_place(&lab, ball).x;
    int crossings = 0;
    for (int tick = 1; tick <= 300; tick++) {
        lab_run(&lab, 1);
        double now = lab_place(&lab, ball).x;
        if (now * before < 0) last = (tick - now / (now - before)) / 60, first = crossings++ ? first : last;
        before = now;
        EXPECT_VEC_NEAR(particle_at(&lab, rope, 8), lab_place(&lab, ball), 1e-4);
        EXPECT_NEAR(vec_length(lab_place(&lab, ball)), 1, 0.01);
    }
    double period = 2 * PI / sqrt(GRAVITY) * (1 + 0.2 * 0.2 / 16);
    EXPECT_NEAR(2 * (last - first) / (crossings - 1), period, 0.01 * period);
    lab_close(&lab);
}
END_TEST

// The load is twenty times as heavy as what the rope holds. It hangs from that by a joint, or lies on it.
TEST_ROUNDS(a_load_that_a_light_body_passes_to_a_rope_comes_to_rest, 2) {
    Lab lab = lab_open_sleepless();
    BodyId rope = add_soft(lab.world, rope_fabric(1, 8), soft_default_material(FABRIC_ROPE), (Position){0, 0.5, 0});
    body_teleport(lab.world, rope, (Position){0, 0.5, 0}, quat_from_turn((Vec3){0, 0, -PI / 2}), false);
    pin_particle(lab.world, rope, 0);
    LAB_SET_OPTION(&lab, rope, ghost, true);
    BodyId tray = add_weight(&lab, shape_box((Vec3){0.3F, 0.05F, 0.3F}), (Position){0, -0.6, 0}, 1);
    BodyId load = add_weight(&lab, shape_box((Vec3){0.1F, 0.1F, 0.1F}), (Position){0, _i ? -0.45 : -0.9, 0}, 20);
    soft_attach(lab.world, rope, (uint32_t[]){8}, 1, tray, NULL, &(AttachmentOptions){0});
    if (_i == 0) {
        JointDef def = joint_default_def(JOINT_BALL, tray, load);
        def.frame_b.position = (Vec3){0, 0.3F, 0};
        joint_create(lab.world, &def);
    }
    lab_run(&lab, 300);
    double weight = 21 * GRAVITY + weight_of(&lab, rope);
    for (int tick = 0; tick < 20; tick++) {
        lab_run(&lab, 1);
        EXPECT_NEAR(soft_read(lab.world, rope).pin_force.y, -weight, 0.02 * weight);
    }
    lab_close(&lab);
}
END_TEST

TEST(a_weight_that_is_teleported_past_its_rope_s_reach_is_reeled_in) {
    Lab lab = lab_open();
    BodyId ball = 0, rope = add_pendulum(&lab, 0, 2, (AttachmentOptions){0}, &ball);
    body_teleport(lab.world, ball, (Position){0, -6, 0}, QUAT_IDENTITY, false);
    for (int tick = 0; tick < 32; tick++) {
        lab_run(&lab, 1);
        EXPECT(vec_length(lab_state(&lab, ball).velocity) < 20);
    }
    EXPECT_VEC_NEAR(particle_at(&lab, rope, 8), lab_place(&lab, ball), 1e-4);
    lab_close(&lab);
}
END_TEST

// It is moved by teleports of both bodies that hold it, by a prediction's correction, or by being given far anchors.
TEST_ROUNDS(a_cape_keeps_its_shape_when_its_wearer_jumps, 3) {
    Lab lab = lab_open_weightless();
    BodyId cape = add_soft(lab.world, grid_fabric(0.8F, 4), soft_default_material(FABRIC_SHEET), (Position){0, 0, 0});
    BodyId chest = add_weight(&lab, shape_sphere(0.1F), (Position){0, 1, 0}, 1);
    BodyId arm = add_weight(&lab, shape_sphere(0.1F), (Position){0, 2, 0}, 1);
    AttachmentOptions options = {.one_way = true};
    Vec3 first = particle_at(&lab, cape, 0), last = particle_at(&lab, cape, 24), jump = {30, 0, 0};
    soft_attach(lab.world, cape, NULL, _i == 2 ? 1 : 2, chest, NULL, &options);
    if (_i == 0) {
        soft_attach(lab.world, cape, (uint32_t[]){4}, 1, arm, NULL, &options);
        body_teleport(lab.world, arm, (Position){30, 2, 0}, QUAT_IDENTITY, false);
        body_teleport(lab.world, chest, (Position){30, 1, 0}, QUAT_IDENTITY, false);
    } else if (_i == 1) {
        body_recall(lab.world, chest, &(BodyMemory){.motion = {.position = {30, 1, 0}, .rotation = QUAT_IDENTITY}});
    } else {
        soft_attach(lab.world, cape, NULL, 1, chest, &(Vec3){first.x + 30, -1, first.z}, &options);
    }
    lab_run(&lab, 2);
    EXPECT_VEC_NEAR(particle_at(&lab, cape, 24), vec_add(last, jump), 1e-3);
    EXPECT_NEAR(soft_read(lab.world, cape).greatest_load, 0, 1e-3);
    lab_close(&lab);
}
END_TEST

TEST(a_compliant_attachment_gives_by_its_load_and_ends_with_its_body) {
    Lab lab = lab_open();
    BodyId ball = 0, rope = add_pendulum(&lab, 0, 2, (AttachmentOptions){.stiffness = 400, .damping = 40}, &ball);
    pair_set_collide(lab.world, rope, ball, false);
    LAB_SET_OPTION(&lab, ball, sleep_speed, 0.001F);
    EXPECT(all_sleep_within(&lab, 300));
    AttachmentReading reading;
    EXPECT(soft_read_attachments(lab.world, rope, &reading, 1) == 1 && reading.body == ball && reading.particle == 8);
    EXPECT_VEC_NEAR(reading.force, ((Vec3){0, 2 * GRAVITY, 0}), 0.1);
    EXPECT_NEAR(particle_at(&lab, rope, 8).y - lab_place(&lab, ball).y, 2 * GRAVITY / 400, 0.001);
    body_destroy(lab.world, ball);
    EXPECT(!soft_is_attached(lab.world, rope, 8) && !lab_state(&lab, rope).asleep);
    lab_run(&lab, 5);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_weight_falls_when_its_rope_lets_go, 3) {
    Lab lab = lab_open();
    BodyId ball = 0, rope = add_pendulum(&lab, 0, 2, (AttachmentOptions){0}, &ball);
    pair_set_collide(lab.world, rope, ball, false);
    EXPECT(all_sleep_within(&lab, 300));
    if (_i == 0) soft_detach(lab.world, rope, NULL, 0);
    if (_i == 1) body_destroy(lab.world, rope);
    if (_i == 2) body_set_enabled(lab.world, rope, false);
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_state(&lab, ball).velocity.y, -GRAVITY / 2, 0.01);
    lab_close(&lab);
}
END_TEST

TEST_ROUNDS(a_one_way_cape_follows_its_wearer_and_does_not_tug_it, 2) {
    Lab lab = lab_open();
    BodyDef def = lab_def(_i ? BODY_KINEMATIC : BODY_DYNAMIC, (Position){0, -0.3, -0.5});
    def.mass = 1, def.velocity = (Vec3){0, 0, -3}, def.angular_velocity = (Vec3){0, 1, 0};
    BodyId wearer = lab_add(&lab, def, shape_sphere(0.25F));
    LAB_SET_OPTION(&lab, wearer, gravity_scale, 0);
    BodyId cape = add_soft(lab.world, grid_fabric(0.8F, 6), soft_default_material(FABRIC_SHEET), (Position){0, 0, 0});
    soft_attach(lab.world, cape, NULL, 7, wearer, NULL, &(AttachmentOptions){.one_way = true});
    Vec3 anchor = vec_sub(particle_at(&lab, cape, 0), lab_place(&lab, wearer));
    for (int tick = 0; tick < 90; tick++) {
        if (tick == 45)
            body_teleport(lab.world, wearer, (Position){50, 5, 0}, quat_from_turn((Vec3){0, 2, 0}), true);
        else
            lab_run(&lab, 1);
        Vec3 place = vec_add(lab_place(&lab, wearer), quat_rotate(lab_state(&lab, wearer).rotation, anchor));
        EXPECT_VEC_NEAR(particle_at(&lab, cape, 0), place, 1e-4);
        EXPECT(vec_length(vec_sub(particle_at(&lab, cape, 42), place)) < 0.85);
    }
    EXPECT_VEC_NEAR(lab_state(&lab, wearer).velocity, def.velocity, 1e-6);
    lab_close(&lab);
}
END_TEST

static uint64_t hash_of_busy_hammock(uint32_t threads, Simd simd, bool by_copy) {
    Lab lab = lab_open_with(threads, simd);
    BodyId ball = 0;
    lab_static(&lab, lab_grid(4, 0.4F), (Position){0, -0.15, 0});
    add_hammock(&lab, 10);
    add_weight(&lab, shape_box((Vec3){0.2F, 0.1F, 0.3F}), (Position){0.4, 0.2, 0}, 30);
    add_weight(&lab, shape_cylinder(0.1F, 0.05F), (Position){-0.5, 0.2, 0.3}, 0.1F);
    add_weight(&lab, shape_sphere(0.1F), (Position){-0.5, 0.37, 0.3}, 5);
    add_pendulum(&lab, 2, 1, (AttachmentOptions){0}, &ball);
    lab_run(&lab, 20);
    Lab other = lab_open_with(threads, simd), *going = by_copy ? &other : &lab;
    if (by_copy) world_copy(other.world, lab.world);
    lab_run(going, 20);
    uint64_t hash = world_hash(going->world);
    lab_close(&lab);
    lab_close(&other);
    return hash;
}

TEST(neither_threads_nor_lanes_nor_a_copy_change_the_hash) {
    uint64_t hash = hash_of_busy_hammock(1, SIMD_SCALAR, false);
    EXPECT(hash == hash_of_busy_hammock(3, simd_best(), false) && hash == hash_of_busy_hammock(1, simd_best(), true));
}
END_TEST
